import type { Rows } from '../answers.js';

/** By shape, since DuckDB-Wasm brings its own version of apache-arrow. */
interface ArrowTable {
  readonly numRows: number;
  readonly numCols: number;
  getChildAt(column: number): Iterable<unknown> | null;
}

/** A column at a time, which is quicker than Arrow's row proxies. */
export function arrowRows(table: ArrowTable): Rows {
  const rows = Array.from({ length: table.numRows }, (): unknown[] => []);
  for (let column = 0; column < table.numCols; column++) {
    let row = 0;
    for (const cell of table.getChildAt(column) ?? []) rows[row++].push(cell);
  }
  return rows;
}
