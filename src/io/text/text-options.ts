import type { OptionValue } from '../../sql/ast.js';
import { parseType, unknownTypeMessage } from '../../sql/parse-type.js';
import { TokenCursor } from '../../sql/token-cursor.js';
import { MorselError } from '../../types/errors.js';
import { didYouMean } from '../../types/nearest-match.js';
import type { Column, SqlType } from '../../types/sql-type.js';
import { quoted } from './faults.js';

/** What CSV and JSON have in common. What is undefined is detected. */
export interface TextOptions {
  encoding?: string;
  datePattern?: string;
  timestampFormat?: string;
  decimalMark?: string;
  /** The names and types of all the columns. */
  columns?: readonly Column[];
  /** The types of some columns, by name or, where the name is empty, by position. */
  types?: readonly Column[];
  allVarchar?: boolean;
  /** A row that cannot be read is left out. */
  ignoresErrors?: boolean;
}

/** Each key holds all the names of one option, with spaces between. */
export type OptionReaders<Options> = Readonly<Record<string, (value: OptionValue, name: string) => Partial<Options>>>;

export function invalid(name: string, value: OptionValue, wanted: string): never {
  const shown = quoted(typeof value === 'object' ? JSON.stringify(value) : String(value));
  throw new MorselError('BINDER', `The option ${name} must be ${wanted}, not ${shown}`);
}

export function flag(value: OptionValue, name: string): boolean {
  if (/^(true|1)$/i.test(String(value))) return true;
  return /^(false|0)$/i.test(String(value)) ? false : invalid(name, value, 'true or false');
}

export function text(value: OptionValue, name: string): string {
  return typeof value === 'string' ? value : invalid(name, value, 'a string');
}

function datePattern(value: OptionValue, name: string): string {
  const pattern = text(value, name).replace(/%-([dm])/g, '%$1');
  const other = pattern.match(/%(?![Yymbd]).?/);
  if (other) throw new MorselError('UNSUPPORTED', `${name} supports %Y, %y, %m, %b and %d, not ${quoted(other[0])}`);
  const isWhole = [/%[Yy]/, /%[mb]/, /%d/].every((part) => part.test(pattern));
  return isWhole ? pattern : invalid(name, value, 'a pattern with a year, a month and a day');
}

function encoding(value: OptionValue, name: string): string {
  try {
    // DuckDB's name for it is not among the labels.
    return new TextDecoder(String(value).replace(/^latin-1$/i, 'latin1')).encoding;
  } catch {
    return invalid(name, value, "a label that TextDecoder knows, such as 'latin1' or 'utf-16le'");
  }
}

function sqlType(value: OptionValue, name: string): SqlType {
  const cursor = new TokenCursor(text(value, name));
  const type = parseType(cursor);
  if ('shape' in type) throw new MorselError('BINDER', unknownTypeMessage(type.names[0].text));
  return cursor.token.kind === 'end' ? type : invalid(name, value, 'made of types');
}

function namedTypes(value: OptionValue, name: string): Column[] {
  const entries = typeof value === 'object' && !Array.isArray(value) ? value.entries : [];
  const names = new Set(entries.map(([key]) => key.toLowerCase()));
  if (names.size === 0 || names.size < entries.length || names.has(''))
    invalid(name, value, "different names with their types, as in {id: 'INTEGER'}");
  return entries.map(([key, type]) => ({ name: key, type: sqlType(type, name) }));
}

const TEXT_READERS: OptionReaders<TextOptions> = {
  encoding: (value, name) => ({ encoding: encoding(value, name) }),
  'dateformat date_format': (value, name) => ({ datePattern: datePattern(value, name) }),
  'timestampformat timestamp_format': (value, name) => ({ timestampFormat: text(value, name) }),
  columns: (value, name) => ({ columns: namedTypes(value, name) }),
  'types dtypes column_types': (value, name) => ({
    types: Array.isArray(value)
      ? value.map((type) => ({ name: '', type: sqlType(type, name) }))
      : namedTypes(value, name),
  }),
  all_varchar: (value, name) => ({ allVarchar: flag(value, name) }),
  ignore_errors: (value, name) => ({ ignoresErrors: flag(value, name) }),
  // These options tune how DuckDB guesses and buffers. Here the whole file is looked at, so there is nothing to tune.
  'auto_detect sample_size buffer_size parallel': () => ({}),
};

/** `others` has the names of DuckDB's options that are not built. */
export function readOptions<Options extends TextOptions>(
  format: string,
  given: ReadonlyMap<string, OptionValue>,
  ownReaders: OptionReaders<Options>,
  others: string,
): Partial<Options> {
  const readers = new Map(
    Object.entries({ ...TEXT_READERS, ...ownReaders }).flatMap(([names, reader]) =>
      names.split(' ').map((name) => [name, reader]),
    ),
  );
  const options = {};
  for (const [name, value] of given) {
    const reader = readers.get(name);
    if (reader) Object.assign(options, reader(value, name));
    else if (/^(store_rejects|rejects_\w+)$/.test(name))
      throw new MorselError(
        'UNSUPPORTED',
        `The option ${name} is not supported. To list the rows, give rejects = true`,
      );
    else if (others.split(/\s+/).includes(name))
      throw new MorselError('UNSUPPORTED', `The ${format} option ${name} is not supported`);
    else
      throw new MorselError('BINDER', `Unknown ${format} option ${quoted(name)}.${didYouMean(name, readers.keys())}`);
  }
  return options;
}

/** The columns of the table that `COPY` fills, or else of the option. Either leaves nothing for other options to say. */
export function declaredColumns(
  { columns, types, names }: TextOptions & { readonly names?: unknown },
  table: readonly Column[] | undefined,
): readonly Column[] | undefined {
  if (table ? columns || types || names : columns && (types || names))
    throw new MorselError(
      'BINDER',
      `${table ? 'The table' : 'The option columns'} gives the names and types, so no other option can`,
    );
  return table ?? columns;
}
