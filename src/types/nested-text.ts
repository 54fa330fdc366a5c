// Nested values and their types as text. assembly/nested/text-parts.ts reads a value's text back.

import type { TextOfType, TextOfValue, TypeArguments } from './type-traits.js';
import type { Value } from './value.js';

type Fields = NonNullable<TypeArguments['fields']>;

const NEEDS_QUOTES = /^$|^[\t-\r ]|[\t-\r ]$|^null$|["'()[\]{},:=\\]/i;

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
