import { castTo } from '../../expr/coercion.js';
import { caseWhen, compare } from '../../expr/conditions.js';
import { constantExpr, type Expr } from '../../expr/expr.js';
import { MorselError } from '../../types/errors.js';
import {
  BIGINT,
  DOUBLE,
  HUGEINT,
  INTERVAL,
  isAnyTimestamp,
  isDateType,
  isInstant,
  isInteger,
  isInterval,
  isNullType,
  isPlainText,
  TIMESTAMP,
  TIMESTAMPTZ,
} from '../../types/sql-type.js';
import { sessionZone } from '../../types/time-zone.js';
import type { Doc } from '../entry.js';
import { doc } from '../entry.js';
import { call } from '../scalar/call.js';
import { listOfSequence, type Sequence } from '../scalar/nested/sequence.js';
import { type ScalarFunction, scalar } from '../scalar/scalar-function.js';
import type { TableFunction } from './table-function.js';

export function whole(number: number): Expr {
  return constantExpr(BigInt(number), BIGINT);
}

/** Months and years differ in length, but this many steps of them show their mean. */
const STEPS_MEASURED = 1200;

function signOf(step: Expr): Expr {
  return call('least', [call('greatest', [step, whole(-1)]), whole(1)]);
}

/** The start, stop and step of the same numbers as a `range`, if the arguments are integers. */
function integerRange(includesStop: boolean, args: readonly Expr[]): Expr[] | undefined {
  if (args.length < 1 || args.length > 3 || !args.every(({ type }) => isInteger(type) || isNullType(type)))
    return undefined;
  const [start, stop, step = whole(1)] = (args.length === 1 ? [whole(0), ...args] : args).map((arg) =>
    castTo(arg, BIGINT),
  );
  // No BIGINT lies beyond the last.
  const isLast = stop.kind === 'constant' && Math.abs(Number(stop.value)) === 2 ** 63;
  return [start, includesStop ? call('+', [isLast ? castTo(stop, HUGEINT) : stop, signOf(step)]) : stop, step];
}

function timeSeries(includesStop: boolean, args: readonly Expr[]): Sequence {
  const type = args.some((arg) => isInstant(arg.type)) ? TIMESTAMPTZ : TIMESTAMP;
  const [start, stop, step] = [castTo(args[0], type), castTo(args[1], type), castTo(args[2], INTERVAL)];
  const itemAt = (position: Expr): Expr => call('+', [start, call('*', [step, position])]);
  const microsecondsTo = (moment: Expr): Expr => call('-', [call('epoch_us', [moment]), call('epoch_us', [start])]);
  const span = microsecondsTo(stop);
  // A step is measured on a clock that never changes, or else the error would grow with the series.
  const first = sessionZone().isUtc ? start : castTo(start, TIMESTAMP);
  const last = call('+', [first, call('*', [step, whole(STEPS_MEASURED)])]);
  const measured = call('-', [call('epoch_us', [last]), call('epoch_us', [first])]);
  const stride = call('/', [call('nullif', [measured, whole(0)]), whole(STEPS_MEASURED)]);
  const steps = call('greatest', [
    castTo(call('floor', [call('/', [castTo(span, DOUBLE), stride])]), BIGINT),
    whole(0),
  ]);
  // The estimate may be a step out, so the two items next to it are tested.
  const tested = [steps, call('+', [steps, whole(1)])].map((position) => {
    const left = call('*', [call('-', [span, microsecondsTo(itemAt(position))]), signOf(measured)]);
    return castTo(compare(includesStop ? '>=' : '>', left, whole(0)), BIGINT);
  });
  const length = call('+', [steps, call('+', tested)]);
  return { length: caseWhen([{ when: compare('=', measured, whole(0)), result: whole(0) }], length), itemAt };
}

function seriesOf(name: string, includesStop: boolean, args: readonly Expr[]): Sequence {
  const range = integerRange(includesStop, args);
  if (range) {
    const [start, stop, step] = range;
    const reach = call('+', [call('-', [stop, start]), call('-', [step, signOf(step)])]);
    return {
      length: caseWhen(
        [{ when: compare('=', step, whole(0)), result: whole(0) }],
        castTo(call('//', [reach, step]), BIGINT),
      ),
      itemAt: (position) => call('+', [start, call('*', [position, step])]),
    };
  }
  const isMoment = ({ type }: Expr): boolean => isAnyTimestamp(type) || isDateType(type);
  if (args.length === 3 && args.some(isMoment) && [isInterval, isPlainText, isNullType].some((is) => is(args[2].type)))
    return timeSeries(includesStop, args);
  const forms = `${name}(stop), ${name}(start, stop) or ${name}(start, stop, step)`;
  throw new MorselError('BINDER', `${name} takes integers: ${forms}. It also takes two timestamps and an interval`);
}

function seriesList(name: string, doc: Doc, includesStop: boolean): ScalarFunction {
  const result = (args: readonly Expr[]): Expr => listOfSequence(seriesOf(name, includesStop, args));
  return scalar(name, doc, [{ parameters: ['ANY'], isVariadic: true, result }]);
}

function series(name: string, doc: Doc, includesStop: boolean): TableFunction {
  return {
    kind: 'table',
    names: [name],
    doc,
    signatures: ['BIGINT', 'BIGINT, BIGINT', 'BIGINT, BIGINT, BIGINT', 'TIMESTAMP, TIMESTAMP, INTERVAL'],
    source: {
      kind: 'list',
      columns: 'function',
      list: (args) => call(name, args),
      integerRange: (args) => integerRange(includesStop, args),
    },
  };
}

export const SERIES_LISTS: readonly ScalarFunction[] = [
  seriesList('range', doc('The rows of the table function `range`, as a list.', 'range(1, 7, 2)'), false),
  seriesList('generate_series', doc('`range`, with the stop.', 'generate_series(1, 7, 2)'), true),
];

export const SERIES: readonly TableFunction[] = [
  series(
    'range',
    doc('From a start, by default 0, in steps up to a stop, which is left out.', 'range(1, 7, 2)'),
    false,
  ),
  series('generate_series', doc('`range`, with the stop.', 'generate_series(1, 7, 2)'), true),
];
