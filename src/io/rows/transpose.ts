import { foldName } from '../../storage/schema.js';
import { MorselError } from '../../types/errors.js';
import type { Pacer } from '../files/pacer.js';
import { classOf } from '../js-values.js';
import { FieldFinder } from './fields.js';

/** About a millisecond, for rows of ten values. */
export const ROWS_PER_STEP = 4096;

type Row = Record<string, unknown>;

/** Chooses the keys to read of each row. */
class RowKeys {
  private readonly finder = new FieldFinder();
  private folded?: ReadonlySet<string>;

  /** `columns` are the names of the table's, or none for a table that is yet to be made. */
  constructor(private readonly columns: readonly string[]) {}

  of(row: unknown, index: number): readonly string[] {
    const prototype = typeof row === 'object' && row !== null ? Object.getPrototypeOf(row) : undefined;
    const kind = prototype === Object.prototype ? 'Object' : classOf(row);
    // Arrays, Maps and the like keep their contents where keys would miss or misname them. `Row` is Arrow's.
    if (kind !== 'Object' && kind !== 'Row')
      throw new MorselError('CONVERSION', `Row ${index + 1} must be an object, but is of type ${kind}`);
    const listsAll = prototype === Object.prototype || prototype === null || kind === 'Row';
    const keys = listsAll ? Object.keys(row as Row) : this.ofInstance(row as Row);
    return keys.length > 0 ? keys : this.unlisted(row as Row, index);
  }

  /** A getter that names no column is passed over, unless it may be the misspelt field of a column that gets nothing. */
  private ofInstance(row: Row): readonly string[] {
    const { listed, getters } = this.finder.fieldsOf(row);
    if (getters.length === 0) return listed;
    this.folded ??= new Set(this.columns.map(foldName));
    const { folded } = this;
    const known = getters.filter((name) => folded.has(foldName(name)));
    const takesAll = folded.size === 0 || (listed.length === 0 && known.length < folded.size);
    return [...listed, ...(takesAll ? getters : known)];
  }

  /** A proxy may answer for keys that it does not list. Only an object without a class can mean "all the defaults". */
  private unlisted(row: Row, index: number): readonly string[] {
    const answered = this.columns.filter((name) => row[name] !== undefined && !(name in Object.prototype));
    const keys = answered.length > 0 ? answered : Object.getOwnPropertyNames(row);
    const prototype = Object.getPrototypeOf(row);
    if (keys.length > 0 || !prototype || !Object.getPrototypeOf(prototype)) return keys;
    throw new MorselError('CONVERSION', `Row ${index + 1} has no field that can be read`);
  }
}

/** The values under each key, in the order in which keys first appear. A missing key leaves undefined. */
export async function transpose(
  rows: readonly unknown[],
  columnNames: readonly string[],
  pacer: Pacer,
): Promise<Map<string, unknown[]>> {
  const columns = new Map<string, unknown[]>();
  const keys = new RowKeys(columnNames);
  for (let first = 0; first < rows.length; first += ROWS_PER_STEP) {
    if (first > 0) await pacer.untilReady();
    addRows(columns, rows, keys, first, Math.min(first + ROWS_PER_STEP, rows.length));
  }
  if (rows.length > 1) uniteSpellings(columns);
  return columns;
}

function addRows(
  columns: Map<string, unknown[]>,
  rows: readonly unknown[],
  rowKeys: RowKeys,
  first: number,
  end: number,
): void {
  // Most rows have the same keys as the one before, and then need no look-up.
  const lastKeys: string[] = [];
  const lastColumns: unknown[][] = [];
  for (let index = first; index < end; index++) {
    const row = rows[index] as Row;
    const keys = rowKeys.of(row, index);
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

/** Keys that differ only in case are one column, unless a row gives both. */
function uniteSpellings(columns: Map<string, unknown[]>): void {
  const byFoldedName = new Map<string, unknown[]>();
  for (const [name, values] of columns) {
    const united = byFoldedName.get(foldName(name));
    if (!united) byFoldedName.set(foldName(name), values);
    if (!united || values.some((value, row) => value !== undefined && united[row] !== undefined)) continue;
    for (const [row, value] of values.entries()) if (value !== undefined) united[row] = value;
    columns.delete(name);
  }
}
