import type { ErrorCode, MorselError } from '../types/errors.js';
import type { Name } from './ast.js';
import { isLabel, isName, wordSet } from './keywords.js';
import { type Token, tokenize } from './lexer.js';
import { errorAt } from './source-error.js';
import type { Features } from './unsupported.js';

/** Longer tokens are cut in messages. */
const SHOWN_LENGTH = 40;

/** What may follow a list's trailing comma. */
const AFTER_LIST = wordSet(`
  end ; ) FROM WHERE GROUP HAVING WINDOW QUALIFY ORDER LIMIT OFFSET FETCH UNION INTERSECT EXCEPT ON RETURNING`);

/** A position in a script's tokens. Tokens are matched by their `key`. */
export class TokenCursor {
  readonly sql: string;
  /** The next one to be read. */
  token: Token;
  private readonly tokens: Token[];
  private index: number = 0;

  constructor(sql: string) {
    this.sql = sql;
    this.tokens = tokenize(sql);
    this.token = this.tokens[0];
  }

  peek(ahead: number): Token {
    return this.tokens[Math.min(this.index + ahead, this.tokens.length - 1)];
  }

  next(): Token {
    const { token } = this;
    if (token.kind !== 'end') this.token = this.tokens[++this.index];
    return token;
  }

  /** The text from `at` to the end of the last token read. */
  textFrom(at: number): string {
    return this.sql.slice(at, this.peek(-1).end);
  }

  sees(...keys: string[]): boolean {
    for (let i = 0; i < keys.length; i++) if (this.peek(i).key !== keys[i]) return false;
    return true;
  }

  /** Reads all of the phrase or none of it. */
  accept(...keys: string[]): boolean {
    if (this.token.key !== keys[0] || !this.sees(...keys)) return false;
    this.index += keys.length;
    this.token = this.tokens[this.index];
    return true;
  }

  expect(...keys: string[]): void {
    for (const key of keys) {
      if (this.token.key !== key) throw this.expected(/\w/.test(key) ? key : `"${key}"`);
      this.next();
    }
  }

  name(what: string, isAllowed: (token: Token) => boolean = isName): Name {
    if (!isAllowed(this.token)) throw this.expected(what);
    const { text, at } = this.next();
    return { text, at };
  }

  /** After `AS`, any keyword is a name, and so is a string. */
  label(): Name {
    return this.name('an alias', (token) => isLabel(token) || (token.kind === 'string' && token.text !== ''));
  }

  /** Strings with a line break between them are one string. */
  string(): string {
    if (this.token.kind !== 'string') throw this.expected('a string');
    let { text } = this.next();
    while (this.sees('string') && /[\r\n]/.test(this.sql.slice(this.peek(-1).end, this.token.at))) {
      text += this.next().text;
    }
    return text;
  }

  wholeNumber(): number {
    if (!this.sees('number') || /\D/.test(this.token.text)) throw this.expected('a whole number');
    return Number(this.next().text);
  }

  /** One item or more, with commas between them and perhaps one after. */
  list<Item>(parseItem: () => Item): Item[] {
    const items = [parseItem()];
    while (this.accept(',') && !AFTER_LIST.has(this.token.key)) items.push(parseItem());
    return items;
  }

  parenthesizedList<Item>(parseItem: () => Item): Item[] {
    this.expect('(');
    const items = this.list(parseItem);
    if (!this.accept(')')) throw this.expected('"," or ")"');
    return items;
  }

  columnNames(): Name[] {
    return this.parenthesizedList(() => this.name('a column name'));
  }

  /** Fails if one of the features begins here. */
  refuse(features: Features): void {
    const feature = features.get(this.token.key)?.find(({ keys }) => this.sees(...keys));
    if (feature) throw this.unsupported(feature.name);
  }

  unsupported(feature: string, at: number = this.token.at): MorselError {
    return this.error('UNSUPPORTED', `Not supported: ${feature}.`, at);
  }

  expected(what: string): MorselError {
    const { kind, at, end } = this.token;
    const text = end - at > SHOWN_LENGTH ? `${this.sql.slice(at, at + SHOWN_LENGTH)}...` : this.sql.slice(at, end);
    const found = kind === 'end' ? 'the end of the text' : /^['"]/.test(text) ? text : `"${text}"`;
    return this.error('SYNTAX', `Expected ${what}, but found ${found}.`);
  }

  error(code: ErrorCode, message: string, at: number = this.token.at): MorselError {
    return errorAt(code, message, this.sql, at);
  }
}
