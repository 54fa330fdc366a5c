import type { Converted } from '../../expr/conversion.js';
import { conversionOf } from '../../expr/conversions.js';
import { parseText } from '../../expr/text-conversion.js';
import { aheadOfRows } from '../../types/errors.js';
import { isNested, isNumeric, type SqlType, widthOf } from '../../types/sql-type.js';
import type { Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import { FlatVector } from '../../wasm/vector.js';
import { isNullAt } from '../../wasm/vector-operations.js';
import type { SurveyedColumn } from './column-types.js';
import { storeNotation, tidied } from './notation.js';

/** The cast names a part that fails, but not its row, which is then found by trying each. */
function parseNested(text: FlatVector, count: number, type: SqlType, scratch: Scratch): Converted {
  const { run } = conversionOf(text.type, type);
  const whole = aheadOfRows(() => run(text, type, false, count, scratch));
  if (whole) return whole;
  for (let row = 0; row < count; row++) {
    const one = new FlatVector(text.type, text.data + row * widthOf(text.type), 0);
    if (!isNullAt(text, row, scratch.heap) && aheadOfRows(() => run(one, type, false, 1, scratch))?.failedRow !== -1)
      return { vector: text, failedRow: row };
  }
  return run(text, type, false, count, scratch);
}

/** Turns one column's text into values. Text is tidied only once some has needed it, so a clean file pays nothing. */
export class ColumnConverter {
  private notation: Pointer = 0;

  /** `storage` lasts as long as the converter. */
  constructor(
    private readonly column: SurveyedColumn,
    private readonly isEmptyNull: boolean,
    private readonly storage: Scratch,
  ) {}

  convert(text: FlatVector, count: number, scratch: Scratch, orNull: boolean = false): Converted {
    const { type, spelling, notation = {}, isDeclared = false } = this.column;
    const parse = (fields: FlatVector, nullsFailures: boolean): Converted =>
      isNested(type)
        ? parseNested(fields, count, type, scratch)
        : parseText(fields, count, type, scratch, nullsFailures, spelling);
    if (!this.notation) {
      const plain = parse(text, false);
      if (plain.failedRow < 0) return plain;
      const hasMonthNames = notation.hasMonthNames && spelling.datePattern === '%F';
      this.notation = storeNotation({ ...notation, hasMonthNames }, this.storage)(isDeclared);
    }
    const mark = isNumeric(type) ? (spelling.decimalMark ?? '.') : undefined;
    return parse(tidied(text, count, scratch, this.notation, mark, this.isEmptyNull), orNull);
  }
}
