import { FormatField, FormatStepLayout, MomentLayout } from '../bindings/generated.js';
import { MorselError } from '../types/errors.js';
import { hasNanoseconds } from '../types/sql-type.js';
import type { Pointer } from '../wasm/heap.js';
import type { Scratch } from '../wasm/scratch.js';
import type { FlatVector } from '../wasm/vector.js';
import { storeTextZones } from '../wasm/zones.js';

/** One field of a format, or one byte of its literal text. */
export type Step = readonly [field: FormatField, size: number, isPadded: number];

const SPECIFIERS: Readonly<Record<string, readonly [FormatField, size: number] | undefined>> = {
  Y: [FormatField.Year, 4],
  y: [FormatField.YearOfCentury, 2],
  m: [FormatField.Month, 2],
  d: [FormatField.Day, 2],
  j: [FormatField.DayOfYear, 3],
  H: [FormatField.Hour, 2],
  I: [FormatField.HourOfTwelve, 2],
  M: [FormatField.Minute, 2],
  S: [FormatField.Second, 2],
  g: [FormatField.Fraction, 3],
  f: [FormatField.Fraction, 6],
  n: [FormatField.Fraction, 9],
  w: [FormatField.Weekday, 1],
  u: [FormatField.IsoWeekday, 1],
  G: [FormatField.IsoYear, 4],
  V: [FormatField.IsoWeek, 2],
  U: [FormatField.WeekFromSunday, 2],
  W: [FormatField.WeekFromMonday, 2],
  z: [FormatField.Offset, 0],
  Z: [FormatField.Zone, 0],
  b: [FormatField.MonthName, 3],
  h: [FormatField.MonthName, 3],
  B: [FormatField.MonthName, 9],
  a: [FormatField.DayName, 3],
  A: [FormatField.DayName, 9],
  p: [FormatField.Meridiem, 2],
  '%': [FormatField.Literal, 0x25],
};
const SHORTHANDS: Readonly<Record<string, string | undefined>> = { c: '%x %X', x: '%Y-%m-%d', X: '%H:%M:%S', T: '%X' };

const encoder = new TextEncoder();

/** `zone` is what `%Z` prints. Without it the format is one to read by. */
export function compileFormat(format: string, zone?: string): Step[] {
  return [...format.matchAll(/%(-?)(.?)|[^%]+/gsu)].flatMap(([text, dash, letter]): Step[] => {
    if (letter === undefined) return Array.from(encoder.encode(text), (byte) => [FormatField.Literal, byte, 0]);
    const shorthand = letter === 'Z' ? zone : SHORTHANDS[letter];
    if (shorthand !== undefined && !dash) return compileFormat(shorthand, zone);
    const specifier = SPECIFIERS[letter];
    if (!specifier || (dash && !'ymdjHIMS'.includes(letter))) {
      throw new MorselError('CONVERSION', `Unknown specifier "${text}" in the format '${format}'`);
    }
    return [[...specifier, Number(!dash)]];
  });
}

export function storeFormat(scratch: Scratch, format: string, zone?: string): [steps: Pointer, stepCount: number] {
  const steps = compileFormat(format, zone);
  const pointer = scratch.allocate(steps.length * FormatStepLayout.byteLength);
  const { u8 } = scratch.heap;
  for (const [index, [field, size, isPadded]] of steps.entries()) {
    const step = pointer + index * FormatStepLayout.byteLength;
    u8[step + FormatStepLayout.field] = field;
    u8[step + FormatStepLayout.size] = size;
    u8[step + FormatStepLayout.isPadded] = isPadded;
  }
  return [pointer, steps.length];
}

/** Reads string views into `target`, whose validity is theirs. Returns the row that does not fit the format, or -1. */
export function scanFormatted(
  format: string,
  texts: Pointer,
  { type, data, validity }: FlatVector,
  orNull: boolean,
  count: number,
  scratch: Scratch,
): number {
  const steps = storeFormat(scratch, format);
  const moment = scratch.allocate(MomentLayout.byteLength);
  const zones = storeTextZones(scratch, count, type);
  const areFine = hasNanoseconds(type);
  return scratch.heap.kernels.scanTimestamps(...steps, moment, zones, areFine, texts, validity, orNull, count, data);
}
