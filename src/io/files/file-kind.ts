import type { OptionValue } from '../../sql/ast.js';
import { harmless } from '../../sql/source-error.js';
import { MorselError } from '../../types/errors.js';
import { didYouMean } from '../../types/nearest-match.js';
import { extensionOf, GZIP_EXTENSION } from './extension.js';
import { FORMATS, type Format } from './formats.js';

const OTHER_COMPRESSION = /\.(zst|bz2|xz|lz4|br|zip)$/i;
/** Reading these formats as CSV would only give a puzzling message. */
const OTHER_FORMATS = ['xls', 'xlsb', 'ods', 'avro', 'orc', 'db', 'duckdb', 'sqlite'];

/** `named` is the format that the SQL asks for. */
export function formatOf(path: string, named: string | undefined): Format {
  const name = named ?? extensionOf(path);
  const format = FORMATS.find(({ names }) => names.includes(name));
  if (OTHER_FORMATS.includes(name)) throw new MorselError('UNSUPPORTED', `The format ${name} is not supported`);
  if (format || named === undefined) return format ?? FORMATS[0];
  const known = FORMATS.map(({ names }) => names[0]);
  throw new MorselError('BINDER', harmless(`Unknown format "${name}".${didYouMean(name, known)}`));
}

/** Any file may be named as CSV, so that says no more than an unknown extension. */
export function namesFormat(path: string): boolean {
  return formatOf(path, undefined) !== FORMATS[0];
}

/** The name of the format that a file's first bytes show, for one whose extension says nothing. */
export function formatByContent(head: Uint8Array): string | undefined {
  const text = new TextDecoder().decode(head);
  if (text.startsWith('PAR1\x15')) return 'parquet';
  if (text.startsWith('ARROW1\0')) return 'arrow';
  if (text.startsWith('PK\x03\x04')) return 'xlsx';
  // An object with a tab after it is the first field of a row.
  return /^\s*(\[\s*)?\{\s*"/.test(text) && !/^.*\}\t+\S/.test(text) ? 'json' : undefined;
}

export function isGzipped(path: string, compression: OptionValue = 'auto'): boolean {
  const given = String(compression).toLowerCase();
  const kind = given.startsWith('auto') ? OTHER_COMPRESSION.exec(path)?.[1] : given;
  if (kind === undefined) return GZIP_EXTENSION.test(path);
  if (kind === 'gzip' || kind === 'none' || kind === 'uncompressed') return kind === 'gzip';
  throw new MorselError('UNSUPPORTED', harmless(`${path}: the compression ${kind} is not supported, but gzip is`));
}
