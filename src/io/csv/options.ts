import type { OptionValue } from '../../sql/ast.js';
import { MorselError } from '../../types/errors.js';
import { quoted } from '../text/faults.js';
import type { TextFile } from '../text/piece-reader.js';
import { flag, invalid, type OptionReaders, readOptions, type TextOptions, text } from '../text/text-options.js';

/** An option that is undefined is detected from the file. */
export interface CsvOptions extends TextOptions {
  header?: boolean;
  delimiter?: string;
  /** The quote is empty if nothing is quoted. By default it is the double quote. */
  quote?: string;
  /** What stands before a quote inside quotes, if not another quote. */
  escape?: string;
  /** What a line starts with to be passed over. */
  comment?: string;
  /**
   * The texts that stand for NULL. By default those are the empty field and, in a column that is not text, the usual
   * placeholders.
   */
  nullTexts?: readonly string[];
  /** The mark between thousands. It is empty if numbers are only plain. */
  thousands?: string;
  /** A quoted field is never NULL. */
  keepsQuoted?: boolean;
  /** A quoted formula keeps the apostrophe before it. */
  keepsApostrophes?: boolean;
  padsRows?: boolean;
  skip?: number;
  /** The names of the first columns. */
  names?: readonly string[];
}

export interface CsvFile extends TextFile {
  readonly options: CsvOptions;
}

const OTHER_DUCKDB_OPTIONS = `allow_empty auto_type_candidates file_row_number files_to_sniff force_not_null
  hive_partitioning hive_types hive_types_autocast max_line_size maximum_line_size normalize_names
  strict_mode`;

function character(value: OptionValue, name: string): string {
  const given = value === '\\t' ? '\t' : text(value, name);
  if (/^[\0\n\r]?$/.test(given)) invalid(name, value, 'a character other than a line break');
  if (given.length === 1 && given < '\x80') return given;
  throw new MorselError('UNSUPPORTED', `A CSV ${name} of more than one byte is not supported: ${quoted(given)}`);
}

function characterOrNone(value: OptionValue, name: string): string {
  return value === '' ? '' : character(value, name);
}

function texts(value: OptionValue, name: string): string[] {
  return [value].flat().map((each) => text(each, name));
}

const READERS: OptionReaders<CsvOptions> = {
  header: (value, name) => ({ header: flag(value, name) }),
  'delim delimiter sep separator': (value, name) => ({ delimiter: character(value, name) }),
  quote: (value, name) => ({ quote: characterOrNone(value, name) }),
  escape: (value, name) => ({ escape: characterOrNone(value, name) }),
  comment: (value, name) => ({ comment: characterOrNone(value, name) }),
  'nullstr null': (value, name) => ({ nullTexts: texts(value, name) }),
  allow_quoted_nulls: (value, name) => ({ keepsQuoted: !flag(value, name) }),
  escape_formulas: (value, name) => ({ keepsApostrophes: !flag(value, name) }),
  null_padding: (value, name) => ({ padsRows: flag(value, name) }),
  'names column_names': (value, name) => ({ names: texts(value, name) }),
  skip: (value, name) => ({
    skip: /^\d{1,9}$/.test(String(value)) ? Number(value) : invalid(name, value, 'a number of lines'),
  }),
  decimal_separator: (value, name) => ({
    decimalMark: value === '.' || value === ',' ? value : invalid(name, value, "'.' or ','"),
  }),
  thousands: (value, name) => ({ thousands: characterOrNone(value, name) }),
  new_line: (value, name) => (/^(\\[rn]|[\r\n])+$/.test(String(value)) ? {} : invalid(name, value, 'a line break')),
};

export function quoteOf({ quote = '"' }: CsvOptions): string {
  return quote;
}

export function readCsvOptions(given: ReadonlyMap<string, OptionValue>): CsvOptions {
  const options = readOptions('CSV', given, READERS, OTHER_DUCKDB_OPTIONS);
  for (const name of ['quote', 'comment'] as const) {
    const value = name === 'quote' ? quoteOf(options) : options.comment;
    if (value && value === options.delimiter) invalid(name, value, 'different from the delimiter');
  }
  if (options.thousands)
    options.decimalMark ??= options.thousands === '.' ? ',' : options.thousands === ',' ? '.' : undefined;
  if (options.thousands && options.thousands === options.decimalMark)
    invalid('thousands', options.thousands, 'different from decimal_separator');
  return options;
}
