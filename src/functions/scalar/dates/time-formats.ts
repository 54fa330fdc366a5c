import { FormatField, MAX_STEP_BYTES } from '../../../bindings/generated.js';
import { coalesce } from '../../../expr/conditions.js';
import { callExpr, constantExpr, type Expr, isRowIndependent } from '../../../expr/expr.js';
import type { Invocation } from '../../../expr/invocation.js';
import type { Step } from '../../../expr/time-format.js';
import { compileFormat, scanFormatted, storeFormat } from '../../../expr/time-format.js';
import { MorselError } from '../../../types/errors.js';
import { hasNanoseconds, isInstant, TIMESTAMP, TIMESTAMP_NS, TIMESTAMPTZ, VARCHAR } from '../../../types/sql-type.js';
import { sessionZone } from '../../../types/time-zone.js';
import { readValue } from '../../../wasm/values.js';
import { FlatVector } from '../../../wasm/vector.js';
import { storeZones } from '../../../wasm/zones.js';
import { doc } from '../../entry.js';
import { constantTexts } from '../nested/lists.js';
import type { ScalarFunction, ScalarOverload } from '../scalar-function.js';
import { scalar } from '../scalar-function.js';
import { checked, inEitherOrder, ofFinite } from './time-calls.js';
import { localTimesOf } from './zones.js';

/** The format of a call whose second argument is the same in every row. */
function formatOf({ args, scratch }: Invocation): string {
  return String(readValue(scratch.heap, args[1], 0) ?? '');
}

function print(call: Invocation, format: string): void {
  const { kernels, args, count, out, scratch } = call;
  const [{ type, data }] = args;
  const zone = isInstant(type) ? sessionZone() : undefined;
  const [steps, stepCount] = storeFormat(scratch, format, zone?.name ?? '');
  const locals = zone && !zone.isUtc ? localTimesOf(call, storeZones(scratch, count), data) : data;
  const bytes = scratch.allocate(count * Math.max(stepCount, 1) * MAX_STEP_BYTES);
  kernels.printTimestamps(steps, stepCount, locals, data, hasNanoseconds(type), count, bytes, out);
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
  const [, format] = args;
  if (format.kind === 'constant' && format.value === '')
    throw new MorselError('BINDER', `The format of ${name} is empty`);
  const steps = checkFormat(format, name);
  const hasZone = steps.some(([field]) => field === FormatField.Offset || field === FormatField.Zone);
  const isFine = steps.some(([field, digits]) => field === FormatField.Fraction && digits > 6);
  return callExpr(name, hasZone ? TIMESTAMPTZ : isFine ? TIMESTAMP_NS : TIMESTAMP, args);
}

/** The first format that fits is taken. Only the last can fail. */
function bindScans([text, list]: readonly Expr[], name: string): Expr {
  const formats = constantTexts(list, `The formats of ${name}`);
  return coalesce(
    formats.map((format, index) =>
      bindScan([text, constantExpr(format, VARCHAR)], index < formats.length - 1 ? 'try_strptime' : name),
    ),
  );
}

function scanning(orNull: boolean): ScalarOverload[] {
  const scan = (call: Invocation): number => {
    const { type, args, count, out, scratch } = call;
    const validity = orNull ? call.writableValidity() : call.validity;
    return scanFormatted(formatOf(call), args[0].data, new FlatVector(type, out, validity), orNull, count, scratch);
  };
  return [
    checked(['VARCHAR', 'VARCHAR'], bindScan, scan, 'the text is no timestamp in that format'),
    { parameters: ['VARCHAR', 'LIST'], result: bindScans },
  ];
}

export const TIME_FORMATS: readonly ScalarFunction[] = [
  scalar(
    'strftime',
    doc('As text, by a format.', "strftime(DATE '2024-02-29', '%d %b %Y')"),
    inEitherOrder(
      [TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS].map(({ name }) => ({
        parameters: [name, 'VARCHAR'],
        result: bindPrint,
        run: (call) => print(call, formatOf(call)),
        canFail: ({ args }) => args[1].kind !== 'constant' || (name === 'TIMESTAMPTZ' && !sessionZone().isUtc),
      })),
    ),
  ),
  scalar(
    'strptime',
    doc('From text, by a format, or by the first of a list that fits.', "strptime('29/02/24', '%d/%m/%y')"),
    scanning(false),
  ),
  scalar(
    'try_strptime',
    doc('`strptime`, but NULL for text that does not fit.', "try_strptime('soon', '%Y') IS NULL"),
    scanning(true),
  ),
  scalar('dayname', doc("The day's name in English.", "dayname(DATE '2024-02-29')"), [
    ofFinite(VARCHAR, (call) => print(call, '%A')),
  ]),
  scalar('monthname', doc("The month's name in English.", "monthname(DATE '2024-02-29')"), [
    ofFinite(VARCHAR, (call) => print(call, '%B')),
  ]),
];
