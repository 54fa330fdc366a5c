import { Rounding } from '../bindings/generated.js';
import type { SqlType } from '../types/sql-type.js';
import { isBoolean, isFloating, isSinglePrecision, isUhugeint, physicalOf, widthOf } from '../types/sql-type.js';
import type { Value } from '../types/value.js';
import { FlatVector } from '../wasm/vector.js';
import { compareVectors } from '../wasm/vector-operations.js';
import type { Conversion } from './conversion.js';
import { byKernel, byValue, relabel } from './conversion.js';
import { alwaysFits, bitsOf, formatOf, holds, POWERS_OF_TEN, scaleOf } from './exact-type.js';
import type { Invocation } from './invocation.js';

function canFail(from: SqlType, to: SqlType): boolean {
  if (isFloating(to)) return isFloating(from) && bitsOf(to) < bitsOf(from);
  return !isBoolean(to) && (isFloating(from) || !alwaysFits(from, to));
}

function isSameForm(from: SqlType, to: SqlType): boolean {
  return physicalOf(from) === physicalOf(to) && scaleOf(from) === scaleOf(to) && !isBoolean(to) && !canFail(from, to);
}

/** Returns the row that failed, or -1. */
function convertNumbers({ kernels, args, type, validity, count, out, scratch }: Invocation, orNull: boolean): number {
  const [{ type: from, data }] = args;
  if (isBoolean(type)) {
    const zeros = scratch.allocateZeroed(count * widthOf(from));
    compareVectors('<>', args[0], new FlatVector(from, zeros, 0), count, out, scratch.heap);
    return -1;
  }
  if (isFloating(type)) {
    if (isFloating(from)) return kernels.roundToFloats(data, true, validity, orNull, count, out);
    kernels.exactToDoubles(formatOf(from), scaleOf(from), POWERS_OF_TEN[scaleOf(from)], data, count, out);
    return isSinglePrecision(type) ? kernels.roundToFloats(out, false, 0, false, count, out) : -1;
  }
  const format = formatOf(type);
  if (isFloating(from)) {
    return kernels.doublesToExact(format, POWERS_OF_TEN[scaleOf(type)], data, validity, orNull, count, out);
  }
  const dropped = Math.max(scaleOf(from) - scaleOf(type), 0);
  const added = Math.max(scaleOf(type) - scaleOf(from), 0);
  return kernels.rescaleExact(
    formatOf(from),
    format,
    dropped,
    added,
    Rounding.HalfAway,
    data,
    validity,
    orNull,
    count,
    out,
  );
}

/** As the kernels do, it rounds the halves of a floating number to even, and those of a DECIMAL away from zero. */
function wholeOf(value: number | bigint, type: SqlType): bigint {
  if (typeof value === 'number')
    return BigInt(Math.abs(value % 1) === 0.5 ? 2 * Math.round(value / 2) : Math.round(value));
  return ((2n * value) / 10n ** BigInt(scaleOf(type)) + (value < 0n ? -1n : 1n)) / 2n;
}

/** Converts between two number types, one of which is UHUGEINT. */
function convertOnHost(value: number | bigint, from: SqlType, to: SqlType): Value | undefined {
  const number = Number(value);
  if (isBoolean(to)) return Number(number !== 0);
  if (isFloating(to)) return isSinglePrecision(to) ? Math.fround(number) : number;
  if (!Number.isFinite(number)) return undefined;
  const scaled = wholeOf(value, from) * 10n ** BigInt(scaleOf(to));
  if (!holds(to, scaled)) return undefined;
  return widthOf(to) > 4 ? scaled : Number(scaled);
}

const runKernel = byKernel(convertNumbers);
const runOnHost = byValue(convertOnHost).run;

/** The conversion among numbers of all kinds and BOOLEAN. */
export const BETWEEN_NUMBERS: Conversion = {
  canFail,
  canLose: () => true,
  failure: 'it is out of range',
  run(source, type, ...rest) {
    if (isUhugeint(source.type) || isUhugeint(type)) return runOnHost(source, type, ...rest);
    return isSameForm(source.type, type) ? relabel(source, type) : runKernel(source, type, ...rest);
  },
};
