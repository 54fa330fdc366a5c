import { inspect } from 'node:util';
import type { Query } from './dataset.js';

type Row = readonly unknown[];
export type Rows = readonly Row[];

/** The last digits of a floating-point sum depend on its order. No two INTEGERs are as close as this. */
const RELATIVE_TOLERANCE = 1e-12;

/**
 * A number, a bigint and a decimal with the same digits are the same cell. So are a date and its midnight, since versions
 * of DuckDB differ in which `date_trunc` gives. Text is quoted, so that it equals none.
 */
function cellText(cell: unknown): string {
  return typeof cell === 'string' ? JSON.stringify(cell) : String(cell).replace(/ 00:00:00$/, '');
}

function lineOf(row: Row | undefined): string {
  return row ? row.map(cellText).join(', ') : 'no row';
}

function isSameCell(given: unknown, wanted: unknown): boolean {
  if (cellText(given) === cellText(wanted)) return true;
  return typeof given === 'number' && typeof wanted === 'number' && Math.abs(given / wanted - 1) <= RELATIVE_TOLERANCE;
}

function isSameRow(given: Row | undefined, wanted: Row | undefined): boolean {
  if (!given || given.length !== wanted?.length) return false;
  return given.every((cell, column) => isSameCell(cell, wanted[column]));
}

function inOrder({ sql }: Query, rows: Rows): Rows {
  if (/ORDER BY[^()]*$/.test(sql)) return rows;
  const lines = rows.map((row) => ({ row, text: lineOf(row) }));
  return lines.sort((a, b) => Number(a.text > b.text) - Number(a.text < b.text)).map(({ row }) => row);
}

/** Throws unless each execution gave the expected rows: in order too, if the query ends with ORDER BY. */
export function checkAnswers(engine: string, query: Query, actual: readonly Rows[], expected: readonly Rows[]): void {
  const subject = `Wrong answer from ${engine} to ${query.name}`;
  if (actual.length !== expected.length) throw new Error(`${subject}: ${actual.length} of ${expected.length} results`);
  for (const [execution, rows] of actual.entries()) {
    const given = inOrder(query, rows);
    const wanted = inOrder(query, expected[execution]);
    for (let row = 0; row < Math.max(given.length, wanted.length); row++) {
      if (isSameRow(given[row], wanted[row])) continue;
      const parameters = inspect(query.parameters?.[execution] ?? []);
      throw new Error(`${subject} ${parameters}: (${lineOf(given[row])}) in place of (${lineOf(wanted[row])})`);
    }
  }
}
