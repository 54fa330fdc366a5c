import { inspect } from 'node:util';
import type { Query } from './dataset.js';

export type Rows = readonly (readonly unknown[])[];

/** A number and a bigint of one value are the same cell. Text is quoted, so that it never equals either, or NULL. */
function lineOf(row: readonly unknown[]): string {
  return row
    .map((cell) => (typeof cell === 'string' || typeof cell === 'object' ? JSON.stringify(cell) : String(cell)))
    .join(', ');
}

function linesOf({ sql }: Query, rows: Rows): string[] {
  const lines = rows.map(lineOf);
  return /ORDER BY[^()]*$/.test(sql) ? lines : lines.sort();
}

/** Throws unless each execution gave exactly the expected rows: in order too, if the query ends with ORDER BY. */
export function checkAnswers(engine: string, query: Query, actual: readonly Rows[], expected: readonly Rows[]): void {
  const subject = `Wrong answer from ${engine} to ${query.name}`;
  if (actual.length !== expected.length) throw new Error(`${subject}: ${actual.length} of ${expected.length} results`);
  for (const [execution, rows] of actual.entries()) {
    const given = linesOf(query, rows);
    const wanted = linesOf(query, expected[execution]);
    for (let row = 0; row < Math.max(given.length, wanted.length); row++) {
      if (given[row] === wanted[row]) continue;
      const parameters = inspect(query.parameters?.[execution] ?? []);
      throw new Error(`${subject} ${parameters}: (${given[row] ?? 'no row'}) in place of (${wanted[row] ?? 'no row'})`);
    }
  }
}
