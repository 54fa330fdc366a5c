import { REPEATED_KEY } from '../../bindings/generated.js';
import { TEXT_TO_JSON } from '../../expr/json/check.js';
import { fromJson } from '../../expr/json/from-json.js';
import { type ErrorCode, MorselError } from '../../types/errors.js';
import { isJson, isNested, JSON_TYPE, widthOf } from '../../types/sql-type.js';
import type { ReadRequest } from '../../wasm/chunk-reader.js';
import { JsonValues, NOT_NULL } from '../../wasm/json-values.js';
import type { Scratch } from '../../wasm/scratch.js';
import { readValue } from '../../wasm/values.js';
import { FlatVector } from '../../wasm/vector.js';
import type { SurveyedColumn } from '../text/column-types.js';
import { quoted } from '../text/faults.js';
import { type Attempt, TextReader } from '../text/text-reader.js';
import type { JsonRecords } from './json-records.js';

/** As with columns, a key that names no field is passed over. An inferred type has a field for each. */
const RULES = { orNull: false, refusedKeys: REPEATED_KEY };

/** Converts the columns of nested types and of JSON from their JSON, and the others from their text. */
export class JsonReader extends TextReader {
  constructor(
    protected override readonly records: JsonRecords,
    columns: readonly SurveyedColumn[],
    request: ReadRequest,
  ) {
    super(records, columns, request);
  }

  protected override textOf(index: number, scratch: Scratch): FlatVector {
    const { type } = this.columns[index];
    return isNested(type) || isJson(type) ? this.records.written(index, scratch) : super.textOf(index, scratch);
  }

  protected override attempt(index: number, written: FlatVector, rowCount: number, scratch: Scratch): Attempt {
    const { records } = this;
    const { type, spelling } = this.columns[index];
    if (!isNested(type) && !isJson(type)) return super.attempt(index, written, rowCount, scratch);
    const failure = (row: number, code: ErrorCode, problem: string): Attempt => ({
      row,
      fault: (inBatch) => ({ code, place: records.placeOf(inBatch, index), problem }),
    });
    const { failedRow } = TEXT_TO_JSON.run(written, JSON_TYPE, false, rowCount, scratch);
    const values = new JsonValues(written.data, rowCount, scratch);
    if (failedRow < 0 && isJson(type) && records.isWhole) return values.only(NOT_NULL);
    const tryRows = (first: number, count: number): FlatVector | MorselError => {
      try {
        return fromJson(new JsonValues(values.views + first * widthOf(type), count, scratch), type, RULES, spelling);
      } catch (error) {
        if (error instanceof MorselError && error.code === 'CONVERSION') return error;
        throw error;
      }
    };
    const converted = failedRow < 0 ? tryRows(0, rowCount) : undefined;
    if (converted instanceof FlatVector) return converted;
    // An error names only the part that failed, so the row is found by trying each.
    for (let row = 0; row < (converted ? rowCount : failedRow); row++) {
      const error = tryRows(row, 1);
      if (error instanceof MorselError) return failure(row, 'CONVERSION', error.message.replace(/^C/, 'c'));
    }
    if (converted) throw converted;
    return failure(failedRow, 'IO', `${quoted(String(readValue(scratch.heap, written, failedRow)))} is malformed JSON`);
  }
}
