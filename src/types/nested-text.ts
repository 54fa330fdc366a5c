// Nested values and their types as text. What is printed here is parsed back to the same value.

import type { TextOfType, TextOfValue, TypeArguments } from './type-traits.js';
import type { Value } from './value.js';

type Fields = NonNullable<TypeArguments['fields']>;

const NEEDS_QUOTES = /^$|^[\t-\r ]|[\t-\r ]$|^null$|["'()[\]{},:=\\]/i;
const SPACE = /[\t-\r ]/;
const CLOSERS: Readonly<Record<string, string>> = { '[': ']', '{': '}', '(': ')' };

export function quoteName(name: string): string {
  return /^[a-z_]\w*$/i.test(name) ? name : `"${name.replaceAll('"', '""')}"`;
}

/** The key and the value of a map's entries. */
function entryOf({ element }: TypeArguments): Fields {
  return element?.fields ?? [];
}

export function listTypeText({ element, size }: TypeArguments, textOf: TextOfType): string {
  return `${textOf(element as TypeArguments)}[${size ?? ''}]`;
}

export function mapTypeText(type: TypeArguments, textOf: TextOfType): string {
  return `MAP(${entryOf(type)
    .map((field) => textOf(field.type))
    .join(', ')})`;
}

export function structTypeText(
  { name, fields = [] }: TypeArguments,
  textOf: TextOfType,
  quote: (name: string) => string,
): string {
  const declared = fields.map((field) => `${field.name && `${quote(field.name)} `}${textOf(field.type)}`);
  return fields.length === 0 ? name : `${name}(${declared.join(', ')})`;
}

function quoted(text: string): string {
  return `'${text.replace(/['\\]/g, '\\$&')}'`;
}

function formatPart(type: TypeArguments, value: Value, textOf: TextOfValue): string {
  const text = textOf(type, value);
  return typeof value !== 'object' && NEEDS_QUOTES.test(text) ? quoted(text) : text;
}

export function formatList(elements: readonly Value[], { element }: TypeArguments, textOf: TextOfValue): string {
  const type = element as TypeArguments;
  // JSON needs no quotes to show where it ends.
  const parts = elements.map((value) => (type.name === 'JSON' ? textOf(type, value) : formatPart(type, value, textOf)));
  return `[${parts.join(', ')}]`;
}

export function formatMap(entries: readonly Value[][], type: TypeArguments, textOf: TextOfValue): string {
  const formatEntry = (entry: readonly Value[]): string =>
    entryOf(type)
      .map((field, index) => formatPart(field.type, entry[index], textOf))
      .join('=');
  return `{${entries.map(formatEntry).join(', ')}}`;
}

export function formatStruct(values: readonly Value[], { fields = [] }: TypeArguments, textOf: TextOfValue): string {
  const parts = fields.map(({ name, type }, index) => `${quoted(name)}: ${formatPart(type, values[index], textOf)}`);
  return `{${parts.join(', ')}}`;
}

export function formatTuple(values: readonly Value[], { fields = [] }: TypeArguments, textOf: TextOfValue): string {
  const parts = fields.map(({ type }, index) => formatPart(type, values[index], textOf));
  return `(${parts.join(', ')}${parts.length === 1 ? ',' : ''})`;
}

/** Reads the parts of one level. Their quotes and escapes are taken off, but not those inside brackets of their own. */
class PartReader {
  private at = 1;

  constructor(private readonly text: string) {}

  /** Whether only the closing bracket is left. */
  get isAtEnd(): boolean {
    this.skipSpaces();
    return this.at === this.text.length - 1;
  }

  /** Whether the closing bracket has been read too. */
  get isPastEnd(): boolean {
    return this.at >= this.text.length;
  }

  /**
   * Reads a part and the `stop` after it. With `mayEnd`, the closing bracket can take the place of that. In the name of
   * a field, which a colon stops, brackets mean nothing.
   */
  part(stop: string, mayEnd: boolean): string | null | undefined {
    const { text } = this;
    const closers: string[] = [];
    const hasBrackets = stop !== ':';
    this.skipSpaces();
    const start = this.at;
    let [part, keptLength, quote] = ['', 0, ''];
    for (; this.at < text.length; this.at++) {
      const character = text[this.at];
      const isOwn = closers.length === 0;
      if (isOwn && !quote && (character === stop || (hasBrackets && character === text.at(-1)))) {
        const isLast = this.at++ === text.length - 1;
        if (character !== stop && !(mayEnd && isLast)) return undefined;
        return /^null\s*$/i.test(text.slice(start, this.at - 1)) ? null : part.slice(0, keptLength);
      }
      if (character === '\\' && (quote || /["']/.test(text[this.at + 1]))) {
        part += (isOwn ? '' : character) + text[++this.at];
      } else if (quote ? character === quote : character === '"' || character === "'") {
        quote = quote ? '' : character;
        if (!isOwn) part += character;
      } else {
        if (!quote && character === closers.at(-1)) closers.pop();
        else if (!quote && hasBrackets && character in CLOSERS) closers.push(CLOSERS[character]);
        part += character;
        if (!quote && SPACE.test(character)) continue;
      }
      keptLength = part.length;
    }
    return undefined;
  }

  private skipSpaces(): void {
    while (SPACE.test(this.text[this.at] ?? '')) this.at++;
  }
}

/** The items between a pair of brackets. With a `separator`, each is a pair of parts, and otherwise one. */
function parseItems(given: string, opener: string, separator?: string): (string | null)[][] | undefined {
  const text = given.trim();
  if (text[0] !== opener || text.at(-1) !== CLOSERS[opener]) return undefined;
  const reader = new PartReader(text);
  const items: (string | null)[][] = [];
  // A tuple of one is printed with a comma at its end.
  while (!reader.isPastEnd && !(reader.isAtEnd && (items.length === 0 || opener === '('))) {
    const item = separator ? [reader.part(separator, false), reader.part(',', true)] : [reader.part(',', true)];
    if (!item.every((part) => part !== undefined)) return undefined;
    items.push(item);
  }
  return items;
}

export function parseList(text: string): Value | undefined {
  return parseItems(text, '[')?.flat();
}

export function parseMap(text: string): Value | undefined {
  const entries = parseItems(text, '{', '=');
  return entries?.every(([key]) => key !== null) ? entries : undefined;
}

/** Takes the fields by name or, in parentheses, by position. Those that the text lacks are NULL. */
export function parseStruct(text: string, { fields = [] }: TypeArguments): Value | undefined {
  const values: Value[] = fields.map(() => null);
  const byPosition = parseItems(text, '(');
  const items = byPosition ?? parseItems(text, '{', ':');
  for (const [index, [key, value = key]] of items?.entries() ?? []) {
    const position = byPosition ? index : fields.findIndex(({ name }) => name === key);
    if (!fields[position]) return undefined;
    values[position] = value;
  }
  return items && values;
}
