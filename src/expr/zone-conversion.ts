// The casts that go by the session's time zone.

import { BIGINT, isInstant, type SqlType } from '../types/sql-type.js';
import { sessionZone } from '../types/time-zone.js';
import { presentOffset } from '../types/zoned-time.js';
import type { Pointer } from '../wasm/heap.js';
import { vectorOf } from '../wasm/values.js';
import { ConstantVector } from '../wasm/vector.js';
import { storeZones } from '../wasm/zones.js';
import { byKernel, type Conversion, relabel } from './conversion.js';
import type { Invocation } from './invocation.js';

/** Converts instants to local times, or back, as the type of `call` asks. Returns the row that fails, or -1. */
export function changeClock(call: Invocation, zones: Pointer, moments: Pointer, orNull: boolean): number {
  const { kernels, type, validity, count, out } = call;
  return isInstant(type)
    ? kernels.toInstants(zones, moments, 0, validity, orNull, count, out)
    : kernels.toLocalTimes(zones, moments, validity, orNull, count, out);
}

const changeToSessionClock = byKernel((cast, orNull) =>
  changeClock(cast, storeZones(cast.scratch, cast.count), cast.args[0].data, orNull),
);

function changesClock(from: SqlType, to: SqlType): boolean {
  return from.name !== to.name && !sessionZone().isUtc;
}

/** Between TIMESTAMP and TIMESTAMPTZ. Outside UTC, the first and last hours of their range can fail. */
export const BETWEEN_CLOCKS: Conversion = {
  canFail: changesClock,
  canLose: () => false,
  failure: 'it is out of range',
  run: (source, type, ...rest) =>
    changesClock(source.type, type) ? changeToSessionClock(source, type, ...rest) : relabel(source, type),
};

export const TIME_TO_ZONED: Conversion = {
  canFail: () => false,
  canLose: () => false,
  run: byKernel(({ kernels, args, validity, count, out, scratch }) => {
    const offsets = new ConstantVector(vectorOf(scratch, BIGINT, [presentOffset(sessionZone())]), count, scratch);
    return kernels.packZonedTimes(args[0].data, offsets.flat().data, validity, count, out);
  }),
};

export const ZONED_TO_TIME: Conversion = {
  canFail: () => false,
  canLose: () => true,
  run: byKernel(({ kernels, args, count, out }) => {
    kernels.unpackZonedTimes(false, args[0].data, count, out);
    return -1;
  }),
};

/** A TIMESTAMPTZ keeps the offset that the zone has at that instant, and a TIMESTAMP is taken to be in UTC. */
export const TIMESTAMP_TO_ZONED: Conversion = {
  canFail: () => true,
  canLose: () => true,
  run: byKernel(({ kernels, args: [{ type, data }], validity, count, out, scratch }, orNull) => {
    const zones = isInstant(type) ? storeZones(scratch, count) : 0;
    return kernels.timestampsToZonedTimes(zones, data, validity, orNull, count, out);
  }),
};
