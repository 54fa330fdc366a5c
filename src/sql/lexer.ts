import { errorAt } from './source-error.js';

/**
 * A `word` may be a keyword. A `name` cannot: it is quoted, or has letters outside ASCII. An `unclosed` quote or comment
 * takes the rest of the text.
 */
export type TokenKind = 'word' | 'symbol' | 'name' | 'string' | 'number' | 'parameter' | 'unclosed' | 'end';

export interface Token {
  readonly kind: TokenKind;
  /** What the grammar matches: a word in upper case, a symbol itself, or else the kind. */
  readonly key: string;
  /** The text as written, but without quotes and their escapes. */
  readonly text: string;
  readonly at: number;
  readonly end: number;
}

/** A script is parsed whole, and its tokens, tree and plan take some hundred bytes of JavaScript's memory for each. */
const MAX_TOKENS = 4_000_000;
/** This limits the length of a number, or of a name without quotes. */
const MAX_WORD_LENGTH = 10_000;

const SPACE = /[\s\u200b\u2060]+|--[^\r\n]*/y;
const WORD = /[A-Za-z_][\w$]*/y;
const UNICODE_WORD = /[^\0-#%-/:-@[-^`{-\x7f\s\u200b\u2060]+/y;
/** Each group of digits takes stack, so their count is bounded, beyond what `MAX_WORD_LENGTH` allows. */
const NUMBER =
  /(?:\d+(?:_\d+){0,9999}(?:\.(?:\d+(?:_\d+){0,9999})?)?|\.\d+(?:_\d+){0,9999})(?:e[+-]?\d+(?:_\d+){0,9999})?/iy;
const PARAMETER = /\?\d*|\$(?:\d+|[a-z_]\w*)/iy;
const SYMBOL =
  /[(),;]|<[-=]>|->>?|!?~[~*]*|::|:=|=>|[<>!=]=|<[<>@]|>>|\|\||\/\/|\*\*|&&|@>|\^@|[-+*/%<>=.:[\]{}^&|!@#]/y;
const STRING_PREFIX = /[ebnx](?=')|u&(?=['"])/iy;
const DOLLAR_QUOTE = /\$(?:[a-z_\x80-\uffff][\w\x80-\uffff]*)?\$/iy;
const ESCAPE = /\\(?:x([\da-f]{1,2})|([0-7]{1,3})|u([\da-f]{4})|([\s\S]))|''/gi;
const ESCAPED: Readonly<Record<string, string>> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' };

/** Where the match at `at` ends, or 0 if there is none. */
function matchEnd(pattern: RegExp, sql: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(sql) ? pattern.lastIndex : 0;
}

/** The token for a quote or a comment that is never closed. Its text says what is missing. */
function unclosed(what: string, expected: string, sql: string, at: number): Token {
  const text = `This ${what} is never closed: expected ${expected}.`;
  return { kind: 'unclosed', key: 'unclosed', text, at, end: sql.length };
}

/** Gives 0 if it has no end. */
function blockCommentEnd(sql: string, at: number): number {
  const marks = /\/\*|\*\//g;
  marks.lastIndex = at;
  let depth = 0;
  for (let mark = marks.exec(sql); mark; mark = marks.exec(sql)) {
    depth += mark[0] === '/*' ? 1 : -1;
    if (depth === 0) return marks.lastIndex;
  }
  return 0;
}

function readQuoted(kind: 'name' | 'string', sql: string, at: number): Token {
  const quote = sql[at];
  let close = sql.indexOf(quote, at + 1);
  while (close >= 0 && sql[close + 1] === quote) close = sql.indexOf(quote, close + 2);
  if (close < 0) return unclosed(kind, quote, sql, at);
  const text = sql.slice(at + 1, close).replaceAll(quote + quote, quote);
  if (kind === 'name' && text === '') throw errorAt('SYNTAX', 'A quoted name cannot be empty.', sql, at);
  return { kind, key: kind, text, at, end: close + 1 };
}

function readMatch(kind: TokenKind, pattern: RegExp, sql: string, at: number): Token | undefined {
  const end = matchEnd(pattern, sql, at);
  if (end === 0) return undefined;
  if (end - at > MAX_WORD_LENGTH)
    throw errorAt('LIMIT', `A number or a word can have at most ${MAX_WORD_LENGTH} characters.`, sql, at);
  const text = sql.slice(at, end);
  return { kind, key: kind === 'word' ? text.toUpperCase() : kind === 'symbol' ? text : kind, text, at, end };
}

/** `E'...'`, in which a backslash escapes as in C. `at` is that of the letter. */
function readEscaped(sql: string, at: number): Token {
  let close = at + 2;
  while (close < sql.length && (sql[close] !== "'" || sql[close + 1] === "'"))
    close += /['\\]/.test(sql[close]) ? 2 : 1;
  if (close >= sql.length) return unclosed('string', "'", sql, at);
  const text = sql.slice(at + 2, close).replace(ESCAPE, (_, hex, octal, unit, other = "'") => {
    const code = Number.parseInt(hex ?? octal ?? unit, octal ? 8 : 16);
    if (code > 0x7f && !unit)
      throw errorAt('SYNTAX', 'Beyond ASCII, write a character as itself or as \\uXXXX.', sql, at);
    return Number.isNaN(code) ? (ESCAPED[other] ?? other) : String.fromCharCode(code);
  });
  return { kind: 'string', key: 'string', text, at, end: close + 1 };
}

/** `$tag$...$tag$`, in which nothing is escaped. */
function readDollarQuoted(sql: string, at: number): Token | undefined {
  const start = matchEnd(DOLLAR_QUOTE, sql, at);
  if (start === 0) return undefined;
  const quote = sql.slice(at, start);
  const close = sql.indexOf(quote, start);
  if (close < 0) return unclosed('string', 'its dollar quote again', sql, at);
  return { kind: 'string', key: 'string', text: sql.slice(start, close), at, end: close + quote.length };
}

function readWord(sql: string, at: number): Token | undefined {
  if (matchEnd(STRING_PREFIX, sql, at)) {
    if (/e/i.test(sql[at])) return readEscaped(sql, at);
    if (/n/i.test(sql[at])) return { ...readQuoted('string', sql, at + 1), at };
    // Together with the string that follows, this word makes a typed literal.
    if (/b/i.test(sql[at])) return { kind: 'word', key: 'BIT', text: 'BIT', at, end: at + 1 };
    throw errorAt('UNSUPPORTED', 'Not supported: strings after X or U&.', sql, at);
  }
  const word = readMatch('word', WORD, sql, at);
  const end = word?.end ?? at;
  return sql.charCodeAt(end) > 0x7f && matchEnd(UNICODE_WORD, sql, end)
    ? readMatch('name', UNICODE_WORD, sql, at)
    : word;
}

function readToken(sql: string, at: number): Token {
  if (sql.startsWith('/*', at)) return unclosed('comment', '"*/"', sql, at);
  if (sql[at] === "'") return readQuoted('string', sql, at);
  if (sql[at] === '"') return readQuoted('name', sql, at);
  const token =
    readMatch('number', NUMBER, sql, at) ??
    readMatch('symbol', SYMBOL, sql, at) ??
    readWord(sql, at) ??
    readDollarQuoted(sql, at) ??
    readMatch('parameter', PARAMETER, sql, at);
  if (!token) throw errorAt('SYNTAX', `Expected SQL, but found the character ${JSON.stringify(sql[at])}.`, sql, at);
  return token;
}

/** The last token is an `end`, which stands directly after the one before it. */
export function tokenizePartial(sql: string): Token[] {
  const tokens: Token[] = [];
  for (let at = 0; at < sql.length; ) {
    const skipped = sql.startsWith('/*', at) ? blockCommentEnd(sql, at) : matchEnd(SPACE, sql, at);
    if (skipped) {
      at = skipped;
    } else {
      const token = readToken(sql, at);
      if (tokens.push(token) > MAX_TOKENS)
        throw errorAt('LIMIT', `A script can have at most ${MAX_TOKENS} words, values and symbols.`, sql, at);
      at = token.end;
    }
  }
  const end = tokens.at(-1)?.end ?? 0;
  tokens.push({ kind: 'end', key: 'end', text: '', at: end, end });
  return tokens;
}

/** The tokens of a text that must have closed its quotes and comments. */
export function tokenize(sql: string): Token[] {
  const tokens = tokenizePartial(sql);
  const last = tokens.at(-2);
  if (last?.kind === 'unclosed') throw errorAt('SYNTAX', last.text, sql, last.at);
  return tokens;
}
