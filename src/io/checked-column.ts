import { describeValue } from '../expr/describe.js';
import { isExact, scaleOf } from '../expr/exact-type.js';
import { canLose } from '../expr/lossless.js';
import { firstLossByParts } from '../expr/nested-loss.js';
import { MorselError } from '../types/errors.js';
import { isBoolean, isInteger, isNested, type SqlType, typeText } from '../types/sql-type.js';
import type { Scratch } from '../wasm/scratch.js';
import { readValue } from '../wasm/values.js';
import type { FlatVector } from '../wasm/vector.js';
import { badValue, type DataColumn, type Target } from './data-column.js';

/** `first` is the number of the first row among all the column's. */
type Check = (values: FlatVector, first: number, count: number, scratch: Scratch) => void;

function withCheck(column: DataColumn, check: Check): DataColumn {
  return {
    ...column,
    open(request) {
      const cursor = column.open(request);
      let next = 0;
      return {
        prepare: () => cursor.prepare(),
        read(count, scratch) {
          const values = cursor.read(count, scratch);
          check(values.flat(), next, count, scratch);
          next += count;
          return values;
        },
      };
    },
  };
}

/** Whoever declares a DECIMAL, a FLOAT or a DATE asks for its rounding. Nobody chose an inferred type. */
function mustBeExact(from: SqlType, type: SqlType, { inferred }: Target): boolean {
  if (!canLose(from, type)) return false;
  if (inferred || isBoolean(type)) return true;
  // A whole number can only be out of range, which the cast reports.
  return isInteger(type) && !(isExact(from) && scaleOf(from) === 0);
}

/** The column, whose reading fails at a value that the cast to its target would change. */
export function refusingLosses(column: DataColumn, target: Target): DataColumn {
  if (![column.type, target.type].some(isNested) && !mustBeExact(column.type, target.type, target)) return column;
  return withCheck(column, (values, first, count, scratch) => {
    const row = firstLossByParts(values, target.type, count, scratch, (from, to) => mustBeExact(from, to, target));
    if (row < 0) return;
    const value = describeValue(values.type, readValue(scratch.heap, values, row));
    throw badValue(column.name, first + row, `is ${value}, which ${typeText(target.type)} cannot hold exactly`);
  });
}

/** The column, whose reading fails at a NULL. A row that `isGiven` has a 0 for gives no value, and so no NULL. */
export function refusingNulls(column: DataColumn, isGiven: Uint8Array | undefined): DataColumn {
  return withCheck(column, ({ validity }, first, count, { heap }) => {
    if (!validity) return;
    for (let row = 0; row < count; row++) {
      if (isGiven?.[first + row] === 0 || heap.u8[validity + (row >>> 3)] & (1 << (row & 7))) continue;
      throw new MorselError('CONSTRAINT', `Row ${first + row + 1} of column "${column.name}" cannot be NULL`);
    }
  });
}
