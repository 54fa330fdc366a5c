// These functions follow IEEE 754: an argument outside a function's domain gives NaN, so none can fail.

import { mapLogarithms } from './logarithm';
import * as host from './Math';

export enum RealFunction {
  Sqrt,
  Cbrt,
  Exp,
  Ln,
  Log2,
  Log10,
  Sin,
  Cos,
  Tan,
  Asin,
  Acos,
  Atan,
  Sinh,
  Cosh,
  Tanh,
  Asinh,
  Acosh,
  Atanh,
  Atan2,
  Power,
}

/** Powers are not the host's, which are inexact even for powers of ten. */
function apply(operation: RealFunction, value: f64, other: f64): f64 {
  switch (operation) {
    case RealFunction.Sqrt:
      return sqrt(value);
    case RealFunction.Cbrt:
      return host.cbrt(value);
    case RealFunction.Exp:
      return Math.exp(value);
    case RealFunction.Log10:
      return host.log10(value);
    case RealFunction.Sin:
      return host.sin(value);
    case RealFunction.Cos:
      return host.cos(value);
    case RealFunction.Tan:
      return host.tan(value);
    case RealFunction.Asin:
      return host.asin(value);
    case RealFunction.Acos:
      return host.acos(value);
    case RealFunction.Atan:
      return host.atan(value);
    case RealFunction.Sinh:
      return host.sinh(value);
    case RealFunction.Cosh:
      return host.cosh(value);
    case RealFunction.Tanh:
      return host.tanh(value);
    case RealFunction.Asinh:
      return host.asinh(value);
    case RealFunction.Acosh:
      return host.acosh(value);
    case RealFunction.Atanh:
      return host.atanh(value);
    case RealFunction.Atan2:
      return host.atan2(value, other);
    default:
      // C's `pow` gives 1 in these two cases, where JavaScript's gives NaN.
      return value === 1 || (value === -1 && abs(other) === Infinity) ? 1 : value ** other;
  }
}

/** A function of one argument ignores `others`. */
export function mapReals(operation: RealFunction, values: usize, others: usize, count: u32, out: usize): void {
  if (operation === RealFunction.Ln || operation === RealFunction.Log2) {
    mapLogarithms(operation === RealFunction.Log2, values, count, out);
    return;
  }
  for (let offset: u32 = 0; offset < count << 3; offset += 8) {
    const value = load<f64>(values + offset);
    const other = load<f64>(others + offset);
    store<f64>(out + offset, inline.always(apply(operation, value, other)));
  }
}

export enum DoubleTest {
  Sign,
  IsNan,
  IsInfinite,
  IsFinite,
}

/** Writes 32 bits for each row. */
export function testDoubles(test: DoubleTest, values: usize, count: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row++) {
    const value = load<f64>(values + (row << 3));
    let result = <i32>isFinite(value);
    if (test === DoubleTest.Sign) result = <i32>(value > 0) - <i32>(value < 0);
    else if (test === DoubleTest.IsNan) result = <i32>isNaN(value);
    else if (test === DoubleTest.IsInfinite) result = <i32>(abs(value) === Infinity);
    store<i32>(out + (row << 2), result);
  }
}

/** Writes doubles from 0 up to 1, by SplitMix64. `seed` is itself a double in that range. */
export function fillRandom(seed: f64, count: u32, out: usize): void {
  let state = reinterpret<u64>(seed);
  for (let row: u32 = 0; row < count; row++) {
    state += 0x9e3779b97f4a7c15;
    let bits = (state ^ (state >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    store<f64>(out + (row << 3), <f64>(<i64>((bits ^ (bits >> 31)) >> 11)) / <f64>((<i64>1) << 53));
  }
}
