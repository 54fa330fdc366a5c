import { REPEATED_KEY } from '../../bindings/generated.js';
import { TEXT_TO_JSON } from '../../expr/json/check.js';
import { fromJson } from '../../expr/json/from-json.js';
import { MorselError } from '../../types/errors.js';
import { isJson, isNested, JSON_TYPE, widthOf } from '../../types/sql-type.js';
import type { ReadRequest } from '../../wasm/chunk-reader.js';
import { JsonValues, NOT_NULL } from '../../wasm/json-values.js';
import type { Scratch } from '../../wasm/scratch.js';
import { readValue } from '../../wasm/values.js';
import type { FlatVector } from '../../wasm/vector.js';
import type { SurveyedColumn } from '../text/column-types.js';
import { faultAt, quoted } from '../text/faults.js';
import { TextReader } from '../text/text-reader.js';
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

  protected override convert(index: number, rowCount: number, scratch: Scratch): FlatVector {
    const { records } = this;
    const { type, spelling } = this.columns[index];
    if (!isNested(type) && !isJson(type)) return super.convert(index, rowCount, scratch);
    const written = records.written(index, scratch);
    const { failedRow } = TEXT_TO_JSON.run(written, JSON_TYPE, false, rowCount, scratch);
    if (failedRow >= 0) {
      const text = quoted(String(readValue(scratch.heap, written, failedRow)));
      throw faultAt('IO', records.placeOf(failedRow, index), `${text} is malformed JSON`);
    }
    const values = new JsonValues(written.data, rowCount, scratch);
    if (isJson(type) && records.isWhole) return values.only(NOT_NULL);
    const attempt = (first: number, count: number): FlatVector | MorselError => {
      try {
        return fromJson(new JsonValues(values.views + first * widthOf(type), count, scratch), type, RULES, spelling);
      } catch (error) {
        if (error instanceof MorselError && error.code === 'CONVERSION') return error;
        throw error;
      }
    };
    const converted = attempt(0, rowCount);
    if (!(converted instanceof MorselError)) return converted;
    // An error names only the part that failed, so the row is found by trying each.
    for (let row = 0; row < rowCount; row++) {
      const error = attempt(row, 1);
      if (error instanceof MorselError)
        throw faultAt('CONVERSION', records.placeOf(row, index), error.message.replace(/^C/, 'c'));
    }
    throw converted;
  }
}
