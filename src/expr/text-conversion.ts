import { MomentLayout, NumeralLayout, TextParserLayout, TextSyntax } from '../bindings/generated.js';
import { formatValue } from '../types/format-value.js';
import { parseInterval } from '../types/interval-text.js';
import { type SqlType, VARCHAR } from '../types/sql-type.js';
import { encodeStrings } from '../wasm/encode-strings.js';
import type { Pointer } from '../wasm/heap.js';
import { widthOf } from '../wasm/physical.js';
import type { Scratch } from '../wasm/scratch.js';
import { readValue, vectorOf } from '../wasm/values.js';
import { FlatVector } from '../wasm/vector.js';
import { storeFormat } from './time-format.js';

/** How a file writes its values, where that differs from SQL. */
export interface Spelling {
  readonly decimalMark?: string;
  /** Made of %Y, %y, %m, %b, %d and literal text, or %F for year, month and day with the year in full. */
  readonly datePattern?: string;
  /** As for `strptime`. It takes the place of the others. */
  readonly timestampFormat?: string;
  readonly trimsBooleans?: boolean;
}

export interface ParsedText {
  readonly vector: FlatVector;
  /** The first row that does not convert, or -1. */
  readonly failedRow: number;
}

const encoder = new TextEncoder();

function syntaxOf(type: SqlType): [syntax: TextSyntax, greatest?: bigint] {
  switch (type.name) {
    case 'TINYINT':
      return [TextSyntax.Integer, 0x7fn];
    case 'SMALLINT':
      return [TextSyntax.Integer, 0x7fffn];
    case 'INTEGER':
      return [TextSyntax.Integer, 0x7fff_ffffn];
    case 'BIGINT':
      return [TextSyntax.Integer, 0x7fff_ffff_ffff_ffffn];
    case 'DECIMAL':
      return [TextSyntax.Decimal, 10n ** BigInt(type.precision) - 1n];
    case 'FLOAT':
    case 'DOUBLE':
      return [TextSyntax.Double];
    case 'DATE':
      return [TextSyntax.Date];
    case 'TIMESTAMP':
      return [TextSyntax.Timestamp];
    case 'TIMESTAMPTZ':
      return [TextSyntax.TimestampTz];
    case 'TIME':
      return [TextSyntax.Time];
    default:
      return [TextSyntax.Boolean];
  }
}

/** The text's UTF-8 bytes, and a 0 after them. */
export function zeroTerminated(scratch: Scratch, text: string): Pointer {
  const bytes = encoder.encode(`${text}\0`);
  const pointer = scratch.allocate(bytes.length);
  scratch.heap.u8.set(bytes, pointer);
  return pointer;
}

function createParser(scratch: Scratch, type: SqlType, spelling: Spelling): Pointer {
  const { decimalMark = '.', datePattern, trimsBooleans = false } = spelling;
  const { heap } = scratch;
  const [syntax, greatest = 0n] = syntaxOf(type);
  const parser = scratch.allocate(TextParserLayout.byteLength);
  const setWide = (offset: number, value: bigint): void => heap.i64.set([value, value >> 64n], (parser + offset) >>> 3);
  setWide(TextParserLayout.greatestPositive, greatest);
  setWide(TextParserLayout.greatestNegative, syntax === TextSyntax.Integer ? greatest + 1n : greatest);
  heap.set(parser + TextParserLayout.trimsBooleans, Number(trimsBooleans));
  heap.set(parser + TextParserLayout.syntax, syntax);
  heap.set(parser + TextParserLayout.width, widthOf(type));
  heap.set(parser + TextParserLayout.scale, type.name === 'DECIMAL' ? type.scale : 0);
  heap.set(parser + TextParserLayout.decimalMark, decimalMark.charCodeAt(0));
  heap.set(parser + TextParserLayout.datePattern, datePattern ? zeroTerminated(scratch, datePattern) : 0);
  heap.set(parser + TextParserLayout.numeral, scratch.allocate(NumeralLayout.byteLength));
  heap.set(parser + TextParserLayout.moment, scratch.allocate(MomentLayout.byteLength));
  return parser;
}

/** ASCII, in which any byte may be written as `\xFF`. */
function parseBlob(text: string): string | undefined {
  if (/[^\0-\x7f]|\\(?!x[\da-fA-F]{2})/.test(text)) return undefined;
  return text.replace(/\\x(..)/g, (_, digits) => String.fromCharCode(Number.parseInt(digits, 16)));
}

/** For the types whose text is rarely more than a literal. */
function parseEach(text: FlatVector, count: number, type: SqlType, scratch: Scratch, orNull: boolean): ParsedText {
  const parse = type.name === 'BLOB' ? parseBlob : parseInterval;
  const parsed = Array.from({ length: count }, (_, row) => {
    const value = readValue(scratch.heap, text, row);
    return value === null ? null : parse(String(value));
  });
  const values = parsed.map((value) => value ?? null);
  return { vector: vectorOf(scratch, type, values), failedRow: orNull ? -1 : parsed.indexOf(undefined) };
}

/** The cast from VARCHAR. With `orNull`, what does not convert becomes NULL. */
export function parseText(
  text: FlatVector,
  count: number,
  type: SqlType,
  scratch: Scratch,
  orNull: boolean,
  spelling: Spelling = {},
): ParsedText {
  if (type.name === 'VARCHAR') return { vector: text, failedRow: -1 };
  if (type.name === 'BLOB' || type.name === 'INTERVAL') return parseEach(text, count, type, scratch, orNull);
  const { heap } = scratch;
  const validity = orNull ? scratch.allocateBitmap(count) : text.validity;
  if (orNull) heap.kernels.copyBits(text.validity, 0, count, validity, 0);
  const bytes = count * widthOf(type);
  const data = validity ? scratch.allocateZeroed(bytes) : scratch.allocate(bytes);
  if (spelling.timestampFormat) {
    const steps = storeFormat(scratch, spelling.timestampFormat);
    const moment = scratch.allocate(MomentLayout.byteLength);
    const failedRow = heap.kernels.scanTimestamps(...steps, moment, text.data, validity, orNull, count, data);
    return { vector: new FlatVector(type, data, validity), failedRow };
  }
  const parser = createParser(scratch, type, spelling);
  let row = -1;
  for (;;) {
    row = heap.kernels.parseValues(parser, text.data, validity, row + 1, count, orNull, data);
    if (!heap.get(parser + TextParserLayout.isDeferred)) break;
    const numeral = String(readValue(heap, text, row));
    heap.f64[(data >>> 3) + row] = Number(numeral.replaceAll('_', '').replace(spelling.decimalMark ?? '.', '.'));
  }
  if (type.name === 'FLOAT') heap.kernels.roundToFloats(data, false, 0, false, count, data);
  return { vector: new FlatVector(type, data, validity), failedRow: row };
}

/** The cast to VARCHAR. */
export function formatText(vector: FlatVector, count: number, scratch: Scratch): FlatVector {
  if (vector.type.name === 'VARCHAR') return vector;
  const texts = Array.from({ length: count }, (_, row) => {
    const value = readValue(scratch.heap, vector, row);
    return value === null ? '' : formatValue(vector.type, value);
  });
  return new FlatVector(VARCHAR, encodeStrings(texts, scratch), vector.validity);
}
