/** What commits as one: a statement, or a whole transaction. */
export interface Step {
  /** Where it lies in the script, with its semicolon. */
  readonly from: number;
  readonly to: number;
  /** The keyword that says what each of its statements does, in upper case. */
  readonly verbs: readonly string[];
}

const SPACE = /\s\u200b\u2060/.source;
/** Any character beyond ASCII may be in a name. */
const LETTER = `(?:[A-Za-z_]|[^\\0-\\x7f${SPACE}])`;
/** A comment or its start; a string or a quoted name; a string in dollar signs; a word; any other character. */
const TOKEN = [
  /--[^\r\n]*|\/\*/.source,
  /[eE]'(?:[^'\\]|\\.|'')*'|'[^']*'|"[^"]*"/.source,
  `(\\$(?:${LETTER}(?:${LETTER}|\\d)*)?\\$).*?\\1`,
  `${LETTER}(?:${LETTER}|[\\d$])*`,
  `[^${SPACE}]`,
].join('|');

const QUERIES = new Set('( SELECT FROM VALUES TABLE PIVOT UNPIVOT DESCRIBE DESC SHOW SUMMARIZE'.split(' '));
const ROW_WRITES = new Set('INSERT UPDATE DELETE MERGE TRUNCATE COPY'.split(' '));
const BEGINNINGS = new Set(['BEGIN', 'START']);
const ROLLBACKS = new Set(['ROLLBACK', 'ABORT']);
const ENDINGS = new Set(['COMMIT', 'END', ...ROLLBACKS]);
const HARMLESS = new Set([...QUERIES, ...BEGINNINGS, ...ENDINGS, 'SET', 'RESET', 'USE', 'PRAGMA']);

function* tokensOf(script: string): Generator<{ text: string; at: number }> {
  const token = new RegExp(TOKEN, 'gs');
  const commentMark = /\/\*|\*\//g;
  for (let match = token.exec(script); match; match = token.exec(script)) {
    if (match[0] === '/*') {
      // Such comments nest.
      commentMark.lastIndex = token.lastIndex;
      for (let depth = 1; depth > 0; ) {
        const mark = commentMark.exec(script);
        if (!mark) return yield { text: '/*', at: match.index };
        depth += mark[0] === '/*' ? 1 : -1;
      }
      token.lastIndex = commentMark.lastIndex;
    } else if (!match[0].startsWith('--')) {
      yield { text: match[0], at: match.index };
    }
  }
}

/** After `WITH`, the verb is the first one that follows a closing bracket and lies outside all of them. */
function verbOf(words: readonly string[]): string {
  if (words[0] !== 'WITH') return words[0];
  let depth = 0;
  for (const [at, word] of words.entries()) {
    if (depth === 0 && words[at - 1] === ')' && (QUERIES.has(word) || ROW_WRITES.has(word))) return word;
    depth += Number(word === '(') - Number(word === ')');
  }
  return 'WITH';
}

function* statementsOf(script: string): Generator<Step> {
  let words: string[] = [];
  let from = 0;
  for (const { text, at } of tokensOf(script)) {
    if (words.length === 0) from = at;
    if (text !== ';') {
      words.push(text.toUpperCase());
    } else if (words.length > 0) {
      yield { from, to: at + 1, verbs: [verbOf(words)] };
      words = [];
    }
  }
  if (words.length > 0) yield { from, to: script.length, verbs: [verbOf(words)] };
}

export function splitScript(script: string): Step[] {
  const steps: Step[] = [];
  let begun: { from: number; to: number; verbs: string[] } | undefined;
  for (const {
    from,
    to,
    verbs: [verb],
  } of statementsOf(script)) {
    const step = begun ?? { from, to, verbs: [] };
    if (!begun) steps.push(step);
    step.to = to;
    step.verbs.push(verb);
    begun = BEGINNINGS.has(step.verbs[0]) && !ENDINGS.has(verb) ? step : undefined;
  }
  return steps;
}

export function isQuery({ verbs }: Step): boolean {
  return QUERIES.has(verbs[0]);
}

/** Whether the number of rows that it changed is worth telling even when it is 0. */
export function writesRows({ verbs }: Step): boolean {
  return verbs.some((verb) => ROW_WRITES.has(verb));
}

/** Whether to run it a second time might do harm. */
export function mayWrite({ verbs }: Step): boolean {
  return verbs.some((verb) => !HARMLESS.has(verb)) && !verbs.some((verb) => ROLLBACKS.has(verb));
}
