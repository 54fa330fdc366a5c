import { MorselError } from '../../types/errors.js';
import { TIMESTAMP, TIMESTAMPTZ, VARCHAR } from '../../types/sql-type.js';
import { FormatField, FormatStepLayout, MAX_STEP_BYTES, MomentLayout } from '../../wasm/generated.js';
import type { Pointer } from '../../wasm/heap.js';
import { readValue } from '../../wasm/values.js';
import { type Expr, isRowIndependent } from '../expr.js';
import type { Invocation } from '../invocation.js';
import { callExpr, type FunctionGroup, type Overload } from './overload.js';
import { checked, inEitherOrder, ofFinite } from './time-calls.js';

/** Laid out as a `FormatStep`. */
type Step = readonly [field: FormatField, size: number, isPadded: number];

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
function compileFormat(format: string, zone?: string): Step[] {
  return [...format.matchAll(/%(-?)(.?)|[^%]+/gsu)].flatMap(([text, dash, letter]): Step[] => {
    if (letter === undefined) return Array.from(encoder.encode(text), (byte) => [FormatField.Literal, byte, 0]);
    const printed = zone === undefined ? undefined : { z: '+00', Z: zone }[letter];
    const shorthand = SHORTHANDS[letter] ?? printed;
    if (shorthand !== undefined && !dash) return compileFormat(shorthand, zone);
    const specifier = SPECIFIERS[letter];
    if (!specifier || (dash && !'ymdjHIMS'.includes(letter))) {
      throw new MorselError('CONVERSION', `Unknown specifier "${text}" in the format '${format}'`);
    }
    if (zone === undefined && 'GVUW'.includes(letter))
      throw new MorselError('UNSUPPORTED', `Not supported: reading ${text}`);
    return [[...specifier, Number(!dash)]];
  });
}

export function storeFormat(
  { scratch }: Pick<Invocation, 'scratch'>,
  format: string,
  zone?: string,
): [steps: Pointer, stepCount: number] {
  const steps = compileFormat(format, zone);
  const pointer = scratch.allocate(steps.length * FormatStepLayout.byteLength);
  scratch.heap.u8.set(steps.flat(), pointer);
  return [pointer, steps.length];
}

/** Of a call whose second argument is the same in every row. */
function formatOf({ args, scratch }: Invocation): string {
  return String(readValue(scratch.heap, args[1], 0) ?? '');
}

function print(call: Invocation, format: string): void {
  const { kernels, args, count, out, scratch } = call;
  const [steps, stepCount] = storeFormat(call, format, args[0].type.name === 'TIMESTAMPTZ' ? 'UTC' : '');
  const bytes = scratch.allocate(count * Math.max(stepCount, 1) * MAX_STEP_BYTES);
  kernels.printTimestamps(steps, stepCount, args[0].data, count, bytes, out);
}

/** Gives the format's steps, if it is known yet. */
function checkFormat(format: Expr, name: string, zone?: string): Step[] {
  if (!isRowIndependent(format)) throw new MorselError('BINDER', `The format of ${name} must be the same in every row`);
  return format.kind === 'constant' ? compileFormat(String(format.value ?? ''), zone) : [];
}

function bindPrint(args: readonly Expr[], name: string): Expr {
  checkFormat(args[1], name, '');
  return callExpr(name, VARCHAR, args);
}

function bindScan(args: readonly Expr[], name: string): Expr {
  const hasZone = checkFormat(args[1], name).some(
    ([field]) => field === FormatField.Offset || field === FormatField.Zone,
  );
  return callExpr(name, hasZone ? TIMESTAMPTZ : TIMESTAMP, args);
}

function scanning(orNull: boolean): Overload[] {
  const scan = (call: Invocation): number => {
    const { kernels, args, count, out, scratch } = call;
    const moment = scratch.allocate(MomentLayout.byteLength);
    const validity = orNull ? call.writableValidity() : call.validity;
    return kernels.scanTimestamps(
      ...storeFormat(call, formatOf(call)),
      moment,
      args[0].data,
      validity,
      orNull,
      count,
      out,
    );
  };
  return [checked(['VARCHAR', 'VARCHAR'], bindScan, scan, 'the text is no timestamp in that format')];
}

export const TIME_FORMATS: FunctionGroup = {
  strftime: inEitherOrder(
    [TIMESTAMP, TIMESTAMPTZ].map(({ name }) => ({
      parameters: [name, 'VARCHAR'],
      result: bindPrint,
      run: (call) => print(call, formatOf(call)),
      canFail: ({ args }) => args[1].kind !== 'constant',
    })),
  ),
  strptime: scanning(false),
  try_strptime: scanning(true),
  dayname: [ofFinite(VARCHAR, (call) => print(call, '%A'))],
  monthname: [ofFinite(VARCHAR, (call) => print(call, '%B'))],
};
