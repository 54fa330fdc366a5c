import type { OptionValue } from '../../sql/ast.js';
import { MorselError } from '../../types/errors.js';
import { didYouMean } from '../../types/nearest-match.js';
import { quoted } from './faults.js';

/** What is undefined is detected. */
export interface CsvOptions {
  header?: boolean;
  delimiter?: string;
  /** Empty for none. */
  quote: string;
  nullText: string;
  skip?: number;
  allVarchar: boolean;
  datePattern?: string;
  decimalMark?: string;
  encoding: string;
}

const OTHER_DUCKDB_OPTIONS = `allow_empty allow_quoted_nulls auto_detect auto_type_candidates buffer_size column_names
  column_types columns comment compression dtypes escape file_row_number filename files_to_sniff force_not_null
  hive_partitioning hive_types hive_types_autocast ignore_errors max_line_size maximum_line_size names new_line
  normalize_names null_padding parallel rejects_limit rejects_scan rejects_table sample_size store_rejects strict_mode
  thousands timestamp_format timestampformat types union_by_name`.split(/\s+/);

function invalid(name: string, value: OptionValue, wanted: string): never {
  throw new MorselError('BINDER', `The CSV option ${name} must be ${wanted}, not ${quoted(String(value))}`);
}

function flag(value: OptionValue, name: string): boolean {
  if (/^(true|1)$/i.test(String(value))) return true;
  return /^(false|0)$/i.test(String(value)) ? false : invalid(name, value, 'true or false');
}

function text(value: OptionValue, name: string): string {
  return typeof value === 'string' ? value : invalid(name, value, 'a string');
}

function character(value: OptionValue, name: string): string {
  const given = value === '\\t' ? '\t' : text(value, name);
  if (/^[\0\n\r]?$/.test(given)) invalid(name, value, 'a character other than a line break');
  if (given.length === 1 && given < '\x80') return given;
  throw new MorselError('UNSUPPORTED', `A CSV ${name} of more than one byte is not supported: ${quoted(given)}`);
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
    return new TextDecoder(String(value)).encoding;
  } catch {
    return invalid(name, value, "a label that TextDecoder knows, such as 'latin1' or 'utf-16le'");
  }
}

type OptionReader = (value: OptionValue, name: string) => Partial<CsvOptions>;

const READERS: Readonly<Record<string, OptionReader>> = {
  header: (value, name) => ({ header: flag(value, name) }),
  'delim delimiter sep separator': (value, name) => ({ delimiter: character(value, name) }),
  quote: (value, name) => ({ quote: value === '' ? '' : character(value, name) }),
  'nullstr null': (value, name) => ({ nullText: text(value, name) }),
  skip: (value, name) => ({
    skip: /^\d{1,9}$/.test(String(value)) ? Number(value) : invalid(name, value, 'a number of lines'),
  }),
  all_varchar: (value, name) => ({ allVarchar: flag(value, name) }),
  'dateformat date_format': (value, name) => ({ datePattern: datePattern(value, name) }),
  decimal_separator: (value, name) => ({
    decimalMark: value === '.' || value === ',' ? value : invalid(name, value, "'.' or ','"),
  }),
  encoding: (value, name) => ({ encoding: encoding(value, name) }),
};

export function readOptions(given: ReadonlyMap<string, OptionValue>): CsvOptions {
  const options: CsvOptions = { quote: '"', nullText: '', allVarchar: false, encoding: 'utf-8' };
  for (const [written, value] of given) {
    const name = written.toLowerCase();
    const names = Object.keys(READERS).find((synonyms) => synonyms.split(' ').includes(name));
    if (names) Object.assign(options, READERS[names](value, name));
    else if (OTHER_DUCKDB_OPTIONS.includes(name))
      throw new MorselError('UNSUPPORTED', `The CSV option ${name} is not supported`);
    else {
      const known = Object.keys(READERS).flatMap((synonyms) => synonyms.split(' '));
      throw new MorselError('BINDER', `Unknown CSV option ${quoted(written)}.${didYouMean(name, known)}`);
    }
  }
  if (options.delimiter === options.quote) invalid('quote', options.quote, 'different from the delimiter');
  return options;
}
