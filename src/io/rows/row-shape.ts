import type { Column } from '../../types/sql-type.js';
import { isNested, isText, type SqlType } from '../../types/sql-type.js';
import { type CellReader, cellReaderOf } from './cell-readers.js';

/** What is the same for every result with these columns. */
export interface RowShape {
  /** The columns' names, made distinct. */
  readonly keys: readonly string[];
  /** Rows are copies of this, so that they share a hidden class and `__proto__` is already their own property. */
  readonly blankObject: Readonly<Record<string, null>>;
  readonly blankArray: readonly null[];
  readonly textColumns: readonly number[];
  readonly nestedColumns: readonly number[];
  readonly otherColumns: readonly number[];
  /** There is a reader for each column, for a call that leaves the forms of values as they are by default. */
  readonly defaultReaders: readonly CellReader[];
}

const shapes = new WeakMap<readonly Column[], RowShape>();

/** A repeated name gets the first of `_1`, `_2`, ... that no other column has. */
function distinctNames(columns: readonly Column[]): string[] {
  const unclaimed = new Set(columns.map(({ name }) => name));
  const taken = new Set(unclaimed);
  return columns.map(({ name }) => {
    if (unclaimed.delete(name)) return name;
    let suffix = 1;
    while (taken.has(`${name}_${suffix}`)) suffix++;
    taken.add(`${name}_${suffix}`);
    return `${name}_${suffix}`;
  });
}

export function rowShapeOf(columns: readonly Column[]): RowShape {
  let shape = shapes.get(columns);
  if (!shape) {
    const keys = distinctNames(columns);
    const positionsOf = (test: (type: SqlType) => boolean): number[] =>
      columns.flatMap(({ type }, index) => (test(type) ? index : []));
    shape = {
      keys,
      blankObject: Object.fromEntries(keys.map((key) => [key, null])),
      blankArray: keys.map(() => null),
      textColumns: positionsOf(isText),
      nestedColumns: positionsOf(isNested),
      otherColumns: positionsOf((type) => !isText(type) && !isNested(type)),
      defaultReaders: columns.map(({ type }) => cellReaderOf(type, {})),
    };
    shapes.set(columns, shape);
  }
  return shape;
}
