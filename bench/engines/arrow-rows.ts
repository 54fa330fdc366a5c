import { DuckDBDateValue, DuckDBDecimalValue, DuckDBTimestampValue } from '@duckdb/node-api';
import { Type } from 'apache-arrow';
import type { Rows } from '../answers.js';

const DAY_MS = 86_400_000;

interface ArrowType {
  readonly typeId: number;
  readonly precision?: number;
  readonly scale?: number;
}

/** By shape, since DuckDB-Wasm brings its own version of apache-arrow. */
interface ArrowTable {
  readonly numRows: number;
  readonly numCols: number;
  getChildAt(column: number): (Iterable<unknown> & { readonly type: ArrowType }) | null;
}

/** Decimals, dates and timestamps become what native DuckDB gives, so that they can be compared exactly. */
function exactCell(cell: unknown, { typeId, precision = 0, scale = 0 }: ArrowType): unknown {
  if (cell === null) return null;
  if (typeId === Type.Date) return new DuckDBDateValue(Number(cell) / DAY_MS);
  if (typeId === Type.Timestamp) return new DuckDBTimestampValue(BigInt(Math.round(Number(cell) * 1000)));
  if (typeId !== Type.Decimal) return cell;
  const bits = (cell as Uint32Array).reduceRight((high, word) => (high << 32n) | BigInt(word), 0n);
  return new DuckDBDecimalValue(BigInt.asIntN(128, bits), precision, scale);
}

/** A column at a time, which is quicker than Arrow's row proxies. */
export function arrowRows(table: ArrowTable): Rows {
  const rows = Array.from({ length: table.numRows }, (): unknown[] => []);
  for (let column = 0; column < table.numCols; column++) {
    const cells = table.getChildAt(column);
    let row = 0;
    if (cells) for (const cell of cells) rows[row++].push(exactCell(cell, cells.type));
  }
  return rows;
}
