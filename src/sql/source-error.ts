import { type ErrorCode, MorselError } from '../types/errors.js';

/** Characters shown on each side of the spot, so that the excerpt fits 80 columns. */
const CONTEXT = 35;

/** Control characters and direction marks would act on the terminal that prints them. */
export function harmless(text: string): string {
  return text.replace(/[\t\n\r]/g, ' ').replace(/[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}\p{Cs}]/gu, '\uFFFD');
}

function countOf(pattern: RegExp, text: string): number {
  let count = 0;
  while (pattern.test(text)) count++;
  return count;
}

/** Columns count code points. It makes no list of characters, since a line that a tool wrote can be megabytes long. */
function placeOf(sql: string, at: number): { line: number; column: number; lineStart: number } {
  const before = sql.slice(0, at);
  const line = 1 + countOf(/\r\n?|\n/g, before);
  const lineStart = line > 1 ? Math.max(before.lastIndexOf('\n'), before.lastIndexOf('\r')) + 1 : 0;
  const pairCount = countOf(/[\ud800-\udbff][\udc00-\udfff]/g, before.slice(lineStart));
  return { line, column: before.length - lineStart - pairCount + 1, lineStart };
}

/** The text, made fit to print, and where the offset `at` of `sql` is. */
export function withPosition(text: string, sql: string, at: number): string {
  const { line, column } = placeOf(sql, at);
  return `${harmless(text)} (line ${line}, column ${column})`;
}

/** An error about the offset `at` of `sql`, which shows the spot. */
export function errorAt(code: ErrorCode, message: string, sql: string, at: number): MorselError {
  const { line, column, lineStart } = placeOf(sql, at);
  // More than `CONTEXT` code points, even if each takes two units.
  const reach = 2 * CONTEXT + 2;
  const before = Array.from(sql.slice(Math.max(lineStart, at - reach), at));
  const after = Array.from(sql.slice(at, at + reach).split(/[\r\n]/, 1)[0]);
  const left = harmless((before.length > CONTEXT ? '...' : '') + before.slice(-CONTEXT).join(''));
  const right = harmless(after.slice(0, CONTEXT).join('') + (after.length > CONTEXT ? '...' : ''));
  const excerpt = `  ${left}${right}\n  ${' '.repeat(Array.from(left).length)}^`;
  return new MorselError(code, `${withPosition(message, sql, at)}\n${excerpt}`, { line, column });
}
