import { MomentLayout, NumeralLayout, PRINTED_BYTES, TextParserLayout, TextSyntax } from '../bindings/generated.js';
import {
  formatValue,
  isDecimal,
  isJson,
  isRescaledTimestamp,
  isSinglePrecision,
  isText,
  type NestedType,
  type SqlType,
  TIMESTAMP,
  traitsOf,
  VARCHAR,
  widthOf,
} from '../types/sql-type.js';
import type { Value } from '../types/value.js';
import { encodeStrings } from '../wasm/encode-strings.js';
import type { Pointer } from '../wasm/heap.js';
import type { Scratch } from '../wasm/scratch.js';
import { Selection } from '../wasm/selection.js';
import { readValue, readValues, vectorOf } from '../wasm/values.js';
import { FlatVector } from '../wasm/vector.js';
import { scatterVector } from '../wasm/vector-operations.js';
import { storeSessionZone, storeTextZones } from '../wasm/zones.js';
import type { Converted } from './conversion.js';
import { findLabels, hasFewLabels, labelsOf } from './enum-conversion.js';
import { isExact, rangeOf, scaleOf } from './exact-type.js';
import { TEXT_TO_JSON } from './json/check.js';
import { splitTexts } from './text-parts.js';
import { scanFormatted } from './time-format.js';
import { RESCALE_TIMESTAMPS } from './timestamp-conversion.js';

/** How a file writes its values, where that differs from SQL. */
export interface Spelling {
  readonly decimalMark?: string;
  /**
   * The pattern is made of %Y, %y, %m, %b, %d and literal text, or is %F for year, month and day with the year in full.
   */
  readonly datePattern?: string;
  /** A format such as `strptime` takes. It takes the place of the others. */
  readonly timestampFormat?: string;
  readonly trimsBooleans?: boolean;
}

const encoder = new TextEncoder();

/** The text's UTF-8 bytes, and a 0 after them. */
export function zeroTerminated(scratch: Scratch, text: string): Pointer {
  const bytes = encoder.encode(`${text}\0`);
  const pointer = scratch.allocate(bytes.length);
  scratch.heap.u8.set(bytes, pointer);
  return pointer;
}

function createParser(scratch: Scratch, type: SqlType, syntax: TextSyntax, spelling: Spelling): Pointer {
  const { decimalMark = '.', datePattern, trimsBooleans = false } = spelling;
  const { heap } = scratch;
  const [least, greatest] = isExact(type) ? rangeOf(type) : [0n, 0n];
  const parser = scratch.allocate(TextParserLayout.byteLength);
  const setWide = (offset: number, value: bigint): void => heap.i64.set([value, value >> 64n], (parser + offset) >>> 3);
  setWide(TextParserLayout.greatestPositive, greatest);
  setWide(TextParserLayout.greatestNegative, -least);
  heap.set(parser + TextParserLayout.trimsBooleans, Number(trimsBooleans));
  heap.set(parser + TextParserLayout.syntax, syntax);
  heap.set(parser + TextParserLayout.width, widthOf(type));
  heap.set(parser + TextParserLayout.scale, scaleOf(type));
  heap.set(parser + TextParserLayout.decimalMark, decimalMark.charCodeAt(0));
  heap.set(parser + TextParserLayout.datePattern, datePattern ? zeroTerminated(scratch, datePattern) : 0);
  heap.set(parser + TextParserLayout.numeral, scratch.allocate(NumeralLayout.byteLength));
  heap.set(parser + TextParserLayout.moment, scratch.allocate(MomentLayout.byteLength));
  return parser;
}

/** Parses a value at a time in TypeScript, for the types that no kernel reads. */
function parseEach(
  parse: (text: string, type: SqlType) => Value | undefined,
  text: FlatVector,
  count: number,
  type: SqlType,
  scratch: Scratch,
  orNull: boolean,
): Converted {
  const parsed = Array.from({ length: count }, (_, row) => {
    const value = readValue(scratch.heap, text, row);
    return value === null ? null : parse(String(value), type);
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
): Converted {
  if (isJson(type)) return TEXT_TO_JSON.run(text, type, orNull, count, scratch);
  if (isText(type)) return { vector: text, failedRow: -1 };
  if (hasFewLabels(type, count)) return findLabels(text, type, orNull, count, scratch);
  const { parse } = traitsOf(type);
  if (isRescaledTimestamp(type) && parse === TextSyntax.Timestamp) {
    const parsed = parseText(text, count, TIMESTAMP, scratch, orNull, spelling);
    return parsed.failedRow < 0 ? RESCALE_TIMESTAMPS.run(parsed.vector, type, orNull, count, scratch) : parsed;
  }
  if (parse === 'parts') return splitTexts(text, count, type as NestedType, scratch, orNull);
  if (typeof parse === 'function') return parseEach(parse, text, count, type, scratch, orNull);
  const { heap } = scratch;
  const validity = orNull ? scratch.allocateBitmap(count) : text.validity;
  if (orNull) heap.kernels.copyBits(text.validity, 0, count, validity, 0);
  const bytes = count * widthOf(type);
  const data = validity ? scratch.allocateZeroed(bytes) : scratch.allocate(bytes);
  if (spelling.timestampFormat) {
    const vector = new FlatVector(type, data, validity);
    return { vector, failedRow: scanFormatted(spelling.timestampFormat, text.data, vector, orNull, count, scratch) };
  }
  const parser = createParser(scratch, type, parse, spelling);
  if (parse >= TextSyntax.Date) heap.set(parser + TextParserLayout.zones, storeTextZones(scratch, count, type));
  let row = -1;
  for (;;) {
    row = heap.kernels.parseValues(parser, text.data, validity, row + 1, count, orNull, data);
    if (!heap.get(parser + TextParserLayout.isDeferred)) break;
    const numeral = String(readValue(heap, text, row));
    heap.f64[(data >>> 3) + row] = Number(numeral.replaceAll('_', '').replace(spelling.decimalMark ?? '.', '.'));
  }
  if (isSinglePrecision(type)) heap.kernels.roundToFloats(data, false, 0, false, count, data);
  return { vector: new FlatVector(type, data, validity), failedRow: row };
}

/** Prints a value at a time in TypeScript, for the types and the values that no kernel prints. */
function printEach(vector: FlatVector, count: number, scratch: Scratch): FlatVector {
  const texts = readValues(vector, count, scratch).map((value) =>
    value === null ? '' : formatValue(vector.type, value),
  );
  return new FlatVector(VARCHAR, encodeStrings(texts, scratch), vector.validity);
}

/** The cast to VARCHAR. */
export function formatText(vector: FlatVector, count: number, scratch: Scratch): FlatVector {
  const { type, data, validity } = vector;
  if (isText(type)) return vector;
  if (hasFewLabels(type, count)) return labelsOf(vector, count, scratch);
  const { parse: syntax } = traitsOf(type);
  if (isRescaledTimestamp(type) && syntax === TextSyntax.Timestamp)
    return formatText(RESCALE_TIMESTAMPS.run(vector, TIMESTAMP, false, count, scratch).vector, count, scratch);
  if (typeof syntax !== 'number') return printEach(vector, count, scratch);
  const scale = scaleOf(type);
  // A DECIMAL that is all fraction has no zero before its point.
  const fewestDigits = isDecimal(type) && type.precision === scale ? scale : scale + 1;
  const bytes = scratch.allocate(count * PRINTED_BYTES);
  const out = scratch.allocate(count * widthOf(VARCHAR));
  const rows = scratch.allocate(count * 4);
  const left = scratch.heap.kernels.printValues(
    syntax,
    isSinglePrecision(type),
    widthOf(type),
    scale,
    fewestDigits,
    syntax === TextSyntax.TimestampTz ? storeSessionZone(scratch, count) : 0,
    data,
    validity,
    count,
    bytes,
    out,
    rows,
  );
  if (left > 0) {
    const others = new FlatVector(type, data, 0).select(new Selection(rows, left, scratch)).flat();
    scatterVector(printEach(others, left, scratch), rows, left, new FlatVector(VARCHAR, out, 0), scratch.heap);
  }
  return new FlatVector(VARCHAR, out, validity);
}
