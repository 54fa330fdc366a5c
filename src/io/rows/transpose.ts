import { MorselError } from '../../types/errors.js';
import type { Pacer } from '../files/pacer.js';
import { classOf } from '../js-values.js';

/** About a millisecond, for rows of ten values. */
export const ROWS_PER_STEP = 4096;

/** Arrays, Maps and the like keep their contents where `Object.keys` would miss or misname them. `Row` is Arrow's. */
function isRow(row: unknown): row is Record<string, unknown> {
  if (typeof row !== 'object' || row === null) return false;
  return Object.getPrototypeOf(row) === Object.prototype || ['Object', 'Row'].includes(classOf(row));
}

/** The values under each key, in the order in which keys first appear. A missing key leaves undefined. */
export async function transpose(rows: readonly unknown[], pacer: Pacer): Promise<Map<string, unknown[]>> {
  const columns = new Map<string, unknown[]>();
  for (let first = 0; first < rows.length; first += ROWS_PER_STEP) {
    if (first > 0) await pacer.untilReady();
    addRows(columns, rows, first, Math.min(first + ROWS_PER_STEP, rows.length));
  }
  return columns;
}

function addRows(columns: Map<string, unknown[]>, rows: readonly unknown[], first: number, end: number): void {
  // Most rows have the same keys as the one before, and then need no look-up.
  const lastKeys: string[] = [];
  const lastColumns: unknown[][] = [];
  for (let index = first; index < end; index++) {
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
}
