// What the functions of a TIMESTAMPTZ have in common, and `AT TIME ZONE`.

import { castTo } from '../../../expr/coercion.js';
import { callExpr, constantExpr, type Expr, isRowIndependent } from '../../../expr/expr.js';
import type { Invocation } from '../../../expr/invocation.js';
import { changeClock } from '../../../expr/zone-conversion.js';
import { isInstant, type SqlType, TIMESTAMP, TIMESTAMPTZ, VARCHAR } from '../../../types/sql-type.js';
import { findZone, sessionZone, UTC } from '../../../types/time-zone.js';
import type { Pointer } from '../../../wasm/heap.js';
import { checkZones, storeZones } from '../../../wasm/zones.js';
import { doc } from '../../entry.js';
import { type ScalarFunction, type ScalarOverload, scalar } from '../scalar-function.js';

/** Runs a kernel in the zones that one of the arguments names. It returns the row that failed, or -1. */
export function inZonesOf(call: Invocation, position: number, kernel: (zones: Pointer) => number): number {
  const { expr, args, count, scratch } = call;
  const zones = storeZones(scratch, count, args[position].data, !isRowIndependent(expr.args[position]));
  const failedRow = kernel(zones);
  checkZones(scratch.heap, zones);
  return failedRow;
}

/** The local times of a call's instants. */
export function localTimesOf(call: Invocation, zones: Pointer, instants: Pointer): Pointer {
  const { kernels, validity, count, scratch } = call;
  const locals = scratch.allocate(count * 8);
  call.check(kernels.toLocalTimes(zones, instants, validity, false, count, locals));
  return locals;
}

function namesUtc(zone: Expr): boolean {
  return zone.kind === 'constant' && findZone(String(zone.value))?.isUtc === true;
}

/** Converts a TIMESTAMP to a TIMESTAMPTZ in the zone, or back. */
export function atZone(zone: Expr, moment: Expr): Expr {
  const type = isInstant(moment.type) ? TIMESTAMP : TIMESTAMPTZ;
  return namesUtc(zone) && sessionZone().isUtc ? castTo(moment, type) : callExpr('timezone', type, [zone, moment]);
}

/** Converts between TIMESTAMP and TIMESTAMPTZ without changing the number, whatever the session's zone. */
export function atUtc(moment: Expr): Expr {
  return atZone(constantExpr(UTC.name, VARCHAR), moment);
}

function changingClock({ name }: SqlType): ScalarOverload {
  return {
    parameters: ['VARCHAR', name],
    result: ([zone, moment]) => atZone(zone, moment),
    run(call) {
      const { data } = call.args[1];
      if (namesUtc(call.expr.args[0])) call.out = data;
      else call.check(inZonesOf(call, 0, (zones) => changeClock(call, zones, data, false)));
    },
    canFail: ({ args }) => !namesUtc(args[0]),
  };
}

export const AT_TIME_ZONE: ScalarFunction = scalar(
  'timezone',
  doc(
    'The instant at which the clocks of a zone show a TIMESTAMP, or what they show at a TIMESTAMPTZ. Also `value AT TIME ZONE zone`.',
    "timezone('Asia/Tokyo', to_timestamp(0))",
  ),
  [TIMESTAMP, TIMESTAMPTZ].map(changingClock),
);
