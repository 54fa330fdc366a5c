import { tokenize, tokenizePartial } from '../sql/lexer.js';

/** Whether the shell should run the text, or wait for more. A transaction runs only once it has its end. */
export function isComplete(sql: string): boolean {
  let keys: string[];
  try {
    keys = tokenizePartial(sql).map(({ key }) => key);
  } catch {
    // The text counts as complete, since running it shows the error.
    return true;
  }
  if (keys.includes('unclosed')) return false;
  const firstWords = keys.filter((_, index) => index === 0 || keys[index - 1] === ';');
  const control = firstWords.findLast((word) => /^(BEGIN|START|COMMIT|END|ROLLBACK|ABORT)$/.test(word));
  return firstWords.at(-1) === 'end' && control !== 'BEGIN' && control !== 'START';
}

/** The lines as one, for the history, unless a comment or a line break in quotes would change its meaning. */
export function asOneLine(lines: readonly string[]): string | undefined {
  const joined = lines.map((line) => line.trim()).join(' ');
  const meaningOf = (sql: string): string => JSON.stringify(tokenize(sql).map(({ text }) => text));
  try {
    return meaningOf(joined) === meaningOf(lines.join('\n')) ? joined : undefined;
  } catch {
    return undefined;
  }
}
