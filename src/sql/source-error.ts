import { type ErrorCode, MorselError } from '../types/errors.js';

/** Characters shown on each side of the spot, so that the excerpt fits 80 columns. */
const CONTEXT = 35;

/** Control characters and direction marks would act on the terminal that prints them. */
export function harmless(text: string): string {
  return text.replace(/[\t\n\r]/g, ' ').replace(/[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}\p{Cs}]/gu, '\uFFFD');
}

/** The text, made fit to print, and where the offset `at` of `sql` is. */
export function withPosition(text: string, sql: string, at: number): string {
  const lines = sql.slice(0, at).split(/\r\n?|\n/);
  return `${harmless(text)} (line ${lines.length}, column ${Array.from(lines[lines.length - 1]).length + 1})`;
}

/** An error about the offset `at` of `sql`, which shows the spot. Columns count code points. */
export function errorAt(code: ErrorCode, message: string, sql: string, at: number): MorselError {
  const lines = sql.slice(0, at).split(/\r\n?|\n/);
  const before = Array.from(lines[lines.length - 1]);
  const after = Array.from(sql.slice(at).split(/[\r\n]/, 1)[0]);
  const [line, column] = [lines.length, before.length + 1];
  const left = harmless((before.length > CONTEXT ? '...' : '') + before.slice(-CONTEXT).join(''));
  const right = harmless(after.slice(0, CONTEXT).join('') + (after.length > CONTEXT ? '...' : ''));
  const excerpt = `  ${left}${right}\n  ${' '.repeat(Array.from(left).length)}^`;
  return new MorselError(code, `${withPosition(message, sql, at)}\n${excerpt}`, { line, column });
}
