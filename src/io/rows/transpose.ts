import { MorselError } from '../../types/errors.js';
import { classOf } from '../js-values.js';

/** Arrays, Maps and the like keep their contents where `Object.keys` would miss or misname them. `Row` is Arrow's. */
function isRow(row: unknown): row is Record<string, unknown> {
  if (typeof row !== 'object' || row === null) return false;
  return Object.getPrototypeOf(row) === Object.prototype || ['Object', 'Row'].includes(classOf(row));
}

/** The values under each key, in the order in which keys first appear. A missing key leaves undefined. */
export function transpose(rows: readonly unknown[]): Map<string, unknown[]> {
  const columns = new Map<string, unknown[]>();
  // Most rows have the same keys as the one before, and then need no look-up.
  const lastKeys: string[] = [];
  const lastColumns: unknown[][] = [];
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index];
    if (!isRow(row)) {
      throw new MorselError('CONVERSION', `Row ${index + 1} must be an object, but is of type ${classOf(row)}`);
    }
    const keys = Object.keys(row);
    for (let place = 0; place < keys.length; place++) {
      const key = keys[place];
      if (lastKeys[place] !== key) {
        lastKeys[place] = key;
        lastColumns[place] = columns.get(key) ?? new Array(rows.length);
        columns.set(key, lastColumns[place]);
      }
      lastColumns[place][index] = row[key];
    }
  }
  return columns;
}
