// The syntax is RE2's, and so are the words of the errors.

import {
  ANY_CHARACTER,
  type CharacterSet,
  codeOf,
  complement,
  rangesOf,
  unicodeClass,
  union,
  withAllCases,
} from './character-set.js';
import type { Assertion, Pattern } from './pattern.js';

const MAX_REPEATS = 1000;
const MAX_DEPTH = 1000;

export const WORD_CHARACTERS = '09AZ__az';
const PERL_CLASSES: Readonly<Record<string, string>> = { d: '09', s: '\t\n\f\r  ', w: WORD_CHARACTERS };
const POSIX_CLASSES: ReadonlyMap<string, string> = new Map(
  Object.entries({
    alnum: '09AZaz',
    alpha: 'AZaz',
    ascii: '\0\x7f',
    blank: '\t\t  ',
    cntrl: '\0\x1f\x7f\x7f',
    digit: '09',
    graph: '!~',
    lower: 'az',
    print: ' ~',
    punct: '!/:@[`{~',
    space: '\t\r  ',
    upper: 'AZ',
    word: WORD_CHARACTERS,
    xdigit: '09AFaf',
  }),
);
const CONTROLS: Readonly<Record<string, number>> = { a: 7, t: 9, n: 10, v: 11, f: 12, r: 13 };
const ASSERTIONS: Readonly<Record<string, Assertion>> = {
  A: 'textStart',
  z: 'textEnd',
  b: 'wordEdge',
  B: 'noWordEdge',
};

/** The greatest product of the counts of repetitions that lie inside each other. */
function repeatsIn(pattern: Pattern): number {
  if ('items' in pattern) return pattern.items.reduce((most, item) => Math.max(most, repeatsIn(item)), 1);
  if (pattern.kind !== 'repetition') return 'item' in pattern ? repeatsIn(pattern.item) : 1;
  return Math.max(pattern.most < Infinity ? pattern.most : pattern.least, 1) * repeatsIn(pattern.item);
}

class PatternParser {
  groupCount = 0;
  private position = 0;

  /** `flags` has the letters of the flags that are on. */
  constructor(
    private readonly source: string,
    private flags: string,
  ) {}

  /** Reads to the end of the pattern or, at any depth but 0, through the parenthesis that closes the group. */
  choice(depth: number): Pattern {
    if (depth > MAX_DEPTH) throw new SyntaxError('expression nests too deeply');
    const branches: Pattern[][] = [[]];
    while (this.position < this.source.length && this.source[this.position] !== ')') {
      const items = branches[branches.length - 1];
      const plain = this.take(/\\Q(.*?)(?:\\E|$)|[^$(-+.?[\\^{|]+/sy);
      if (plain) for (const literal of this.literals(plain[1] ?? plain[0])) items.push(literal);
      else if (this.take(/\|/y)) branches.push([]);
      else if (!this.repetition(items)) this.atom(items, depth);
    }
    if (!this.take(/\)/y) !== (depth === 0)) throw new SyntaxError(depth ? 'missing closing )' : 'unexpected )');
    const items = branches.map((branch): Pattern => ({ kind: 'sequence', items: branch }));
    return items.length === 1 ? items[0] : { kind: 'choice', items };
  }

  literals(text: string): Pattern[] {
    return [...text].map((character) => ({ kind: 'set', set: this.range(codeOf(character)) }));
  }

  private take(token: RegExp): RegExpExecArray | null {
    token.lastIndex = this.position;
    const match = token.exec(this.source);
    if (match) this.position = token.lastIndex;
    return match;
  }

  private repetitionOperator(): RegExpExecArray | null {
    return this.take(/(?:([*+?])|\{(0|[1-9]\d{0,8})(,(0|[1-9]\d{0,8})?)?\})(\??)/y);
  }

  /** Applies an operator, if one comes next, to the last item. */
  private repetition(items: Pattern[]): boolean {
    const operator = this.repetitionOperator();
    if (!operator) return false;
    const [text, sign, first, comma, second, lazy] = operator;
    const item = items.pop();
    if (!item) throw new SyntaxError(`missing argument to repetition operator: ${text}`);
    const another = this.repetitionOperator();
    if (another) throw new SyntaxError(`invalid nested repetition operator: ${text}${another[0]}`);
    const least = Number(first ?? sign === '+');
    const most = sign === '?' ? 1 : sign || comma ? Number(second ?? Infinity) : least;
    const repetition: Pattern = { kind: 'repetition', item, least, most, isGreedy: !lazy !== this.flags.includes('U') };
    if (most < least || (!sign && repeatsIn(repetition) > MAX_REPEATS))
      throw new SyntaxError(`invalid repeat count: ${text}`);
    items.push(repetition);
    return true;
  }

  private atom(items: Pattern[], depth: number): void {
    if (this.take(/\(/y)) items.push(...this.group(depth + 1));
    else items.push(this.assertion() ?? { kind: 'set', set: this.set() });
  }

  /** Gives nothing for parentheses that only set flags. */
  private group(depth: number): Pattern[] {
    const outerFlags = this.flags;
    const setting = this.take(/\?([imsU]*)(?:-([imsU]+))?([:)])/y);
    if (setting) {
      const [, on, off = '', end] = setting;
      this.flags = [...'imsU'].filter((flag) => (outerFlags + on).includes(flag) && !off.includes(flag)).join('');
      if (end === ')') return [];
    } else if (!this.take(/\?P<[\p{L}\p{Mn}\p{Mc}\p{Nd}\p{Nl}\p{Pc}]+>/uy) && this.take(/\?/y)) {
      throw new SyntaxError(`invalid or unsupported Perl syntax: (?${this.source.charAt(this.position)}`);
    }
    const number = setting ? 0 : ++this.groupCount;
    const item = this.choice(depth);
    this.flags = outerFlags;
    return [number ? { kind: 'group', number, item } : item];
  }

  private assertion(): Pattern | undefined {
    const match = this.take(/[$^]|\\([AzbB])/y);
    if (!match) return undefined;
    const unit = this.flags.includes('m') ? 'line' : 'text';
    return { kind: 'assertion', assertion: ASSERTIONS[match[1]] ?? `${unit}${match[0] === '^' ? 'Start' : 'End'}` };
  }

  private set(): CharacterSet {
    if (this.take(/\./y)) return this.flags.includes('s') ? ANY_CHARACTER : complement(rangesOf('\n\n'));
    const bracket = this.take(/\[(\^?)/y);
    if (!bracket) return this.escapedClass() ?? this.range(this.character());
    const members: CharacterSet[] = [];
    do members.push(this.posixClass() ?? this.escapedClass() ?? this.bracketedRange());
    while (!this.take(/\]/y));
    return bracket[1] ? complement(union(members)) : union(members);
  }

  private bracketedRange(): CharacterSet {
    const start = this.position;
    if (start === this.source.length) throw new SyntaxError('missing closing ]');
    const first = this.character();
    const last = this.take(/-(?=[^\]])/y) ? this.character() : first;
    if (last < first)
      throw new SyntaxError(`invalid character class range: ${this.source.slice(start, this.position)}`);
    return this.range(first, last);
  }

  private posixClass(): CharacterSet | undefined {
    const match = this.take(/\[:(\^?)(.*?):\]/sy);
    if (!match) return undefined;
    const ranges = POSIX_CLASSES.get(match[2]);
    if (!ranges) throw new SyntaxError(`invalid character class range: ${match[0]}`);
    return this.cased(rangesOf(ranges), match[1] === '^');
  }

  private escapedClass(): CharacterSet | undefined {
    const match = this.take(/\\(?:([dswDSW])|([pP])(?:\{(\^?)(.*?)\}|(.)))/sy);
    if (!match) return undefined;
    const [text, letter, p, caret, name, initial] = match;
    if (letter) return this.cased(rangesOf(PERL_CLASSES[letter.toLowerCase()]), letter < 'a');
    const set = unicodeClass(name ?? initial);
    if (!set) throw new SyntaxError(`invalid character class range: ${text}`);
    return this.cased(set, (p === 'P') !== (caret === '^'));
  }

  private character(): number {
    const plain = this.take(/[^\\]/uy);
    if (plain) return codeOf(plain[0]);
    // A lone digit other than 0 would be a backreference.
    const [text, octal, pair, braced, other = ''] =
      this.take(/\\(?:(0[0-7]{0,2}|[1-7][0-7]{1,2})|x([\da-fA-F]{2})|x\{([\da-fA-F]+)\}|(.?))/suy) ?? [];
    const code = octal ? parseInt(octal, 8) : (CONTROLS[other] ?? parseInt(pair ?? braced, 16));
    if (code < ANY_CHARACTER[1]) return code;
    if (/[^\da-zA-Z\x80-\uffff]/.test(other)) return codeOf(other);
    throw new SyntaxError(`invalid escape sequence: ${text}`);
  }

  private range(first: number, last: number = first): CharacterSet {
    return this.cased([first, last + 1], false);
  }

  private cased(set: CharacterSet, isNegated: boolean): CharacterSet {
    const members = this.flags.includes('i') ? withAllCases(set) : set;
    return isNegated ? complement(members) : members;
  }
}

/** `flags` may have `i` and `s`, and `l` to take the source as plain text. It throws a `SyntaxError`. */
export function parsePattern(source: string, flags: string): { pattern: Pattern; groupCount: number } {
  const parser = new PatternParser(source, flags);
  const pattern: Pattern = flags.includes('l')
    ? { kind: 'sequence', items: parser.literals(source) }
    : parser.choice(0);
  return { pattern, groupCount: parser.groupCount };
}
