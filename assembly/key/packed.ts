// A packed key is a number in mixed radix. Each column is one digit: its value's place in the range that occurs.

import { isValid, putBit } from '../vector/bitmap';
import { areOrdinalsExact, clearRange, measureValues, OrdinalRange, ordinalAt } from '../vector/ordinal';
import { Physical } from '../vector/physical';
import { Edge } from './rowkey';

/** One column of a key. */
@unmanaged
export class KeyField {
  /** The least ordinal of the column, as an `OrdinalRange` holds it. */
  low: i64;
  high: i64;
  /** What one step of this digit adds to the key. */
  stride: u64;
  physical: Physical;
  hasNulls: bool;
  descending: bool;
  nullsFirst: bool;
}

export const KEY_FIELD_STRIDE: u32 = 32;

export function fieldAt(fields: usize, position: u32): KeyField {
  return changetype<KeyField>(fields + position * KEY_FIELD_STRIDE);
}

function valueCountOf(field: KeyField): u64 {
  return field.low > field.high ? 0 : <u64>(field.high - field.low) + 1;
}

export function startKeyField(field: KeyField, physical: Physical, descending: bool, nullsFirst: bool): void {
  clearRange(changetype<OrdinalRange>(field));
  field.physical = physical;
  field.hasNulls = false;
  field.descending = descending;
  field.nullsFirst = nullsFirst;
}

export function coverValues(field: KeyField, values: usize, validity: usize, count: u32): void {
  if (measureValues(changetype<OrdinalRange>(field), field.physical, values, validity, count)) field.hasNulls = true;
}

/** Sets the strides. Returns about how many keys there can be, or 0 when they do not fit one word and must be wide. */
export function packKeyFields(fields: usize, fieldCount: u32): f64 {
  let stride: u64 = 1;
  for (let index = <i32>fieldCount - 1; index >= 0; index--) {
    const field = fieldAt(fields, index);
    if (!areOrdinalsExact(field.physical, field.low, field.high)) return 0;
    if (field.low <= field.high && <u64>(field.high - field.low) >= u64.MAX_VALUE - 2) return 0;
    const radix = max<u64>(1, valueCountOf(field) + <u64>field.hasNulls);
    if (radix > (u64.MAX_VALUE - 1) / stride) return 0;
    field.stride = stride;
    stride *= radix;
  }
  return <f64>stride;
}

/** Adds one column's digit to each key. The field covers the values. */
export function addKeyDigits(field: KeyField, values: usize, validity: usize, count: u32, keys: usize): void {
  const physical = field.physical;
  const stride = field.stride;
  const nullDigit = field.nullsFirst ? 0 : valueCountOf(field);
  const firstDigit = <u64>(field.nullsFirst && field.hasNulls);
  const origin = field.descending ? field.high : field.low;
  const direction: i64 = field.descending ? -1 : 1;
  for (let row: u32 = 0; row < count; row++) {
    const place = <u64>((inline.always(ordinalAt(physical, values, row)) - origin) * direction);
    const digit = isValid(validity, row) ? firstDigit + place : nullDigit;
    store<u64>(keys + (row << 3), load<u64>(keys + (row << 3)) + digit * stride);
  }
}

// Probes go to indexes, whose fields ascend with NULLs last. Their values may be wider integers than the field's.

function addFourDigits(digits: v128, outside: v128, strides: v128, row: u32, keys: usize, candidates: usize): void {
  if (v128.any_true(outside))
    store<u8>(candidates + (row >> 3), load<u8>(candidates + (row >> 3)) & ~(i32x4.bitmask(outside) << (row & 4)));
  const pair = keys + (row << 3);
  v128.store(pair, i64x2.add(v128.load(pair), i64x2.extmul_low_i32x4_u(digits, strides)));
  v128.store(pair, i64x2.add(v128.load(pair, 16), i64x2.extmul_high_i32x4_u(digits, strides)), 16);
}

/** Adds one column's digit to each probe. A value out of the field's range clears its bit in `candidates`. */
export function addProbeDigits(
  field: KeyField,
  physical: Physical,
  values: usize,
  count: u32,
  keys: usize,
  candidates: usize,
): void {
  const low = field.low;
  const stride = field.stride;
  const valueCount = valueCountOf(field);
  let row: u32 = 0;
  // The commonest keys go four at a time.
  if (physical === Physical.I32 && low === <i32>low && field.high === <i32>field.high && stride <= u32.MAX_VALUE) {
    const lows = i32x4.splat(<i32>low);
    const highs = i32x4.splat(<i32>field.high);
    const strides = i32x4.splat(<i32>stride);
    for (; row + 4 <= count; row += 4) {
      const lanes = v128.load(values + (row << 2));
      const outside = v128.or(i32x4.lt_s(lanes, lows), i32x4.gt_s(lanes, highs));
      inline.always(addFourDigits(i32x4.sub(lanes, lows), outside, strides, row, keys, candidates));
    }
  }
  if (physical === Physical.I64 && stride <= u32.MAX_VALUE && valueCount <= u32.MAX_VALUE) {
    const lows = i64x2.splat(low);
    const counts = i32x4.splat(<i32>valueCount);
    const strides = i32x4.splat(<i32>stride);
    for (; row + 4 <= count; row += 4) {
      const first = i64x2.sub(v128.load(values + (row << 3)), lows);
      const second = i64x2.sub(v128.load(values + (row << 3), 16), lows);
      const digits = i32x4.shuffle(first, second, 0, 2, 4, 6);
      const isFar = i32x4.ne(i32x4.shuffle(first, second, 1, 3, 5, 7), i32x4.splat(0));
      inline.always(addFourDigits(digits, v128.or(isFar, i32x4.ge_u(digits, counts)), strides, row, keys, candidates));
    }
  }
  for (; row < count; row++) {
    const digit = <u64>(inline.always(ordinalAt(physical, values, row)) - low);
    if (digit >= valueCount) putBit(candidates, row, 0);
    store<u64>(keys + (row << 3), load<u64>(keys + (row << 3)) + digit * stride);
  }
}

/** Completes each prefix to one end of an interval on the field, clamped to its range. */
export function addEdgeDigits(
  field: KeyField,
  edge: Edge,
  physical: Physical,
  values: usize,
  count: u32,
  prefixes: usize,
  keys: usize,
): void {
  const low = field.low;
  const high = field.high;
  const stride = field.stride;
  const valueCount = valueCountOf(field);
  const hasValues = edge === Edge.BeforeValue || edge === Edge.AfterValue;
  let digit: u64 = edge === Edge.BeforeNulls ? valueCount : 0;
  for (let row: u32 = 0; row < count; row++) {
    if (hasValues) {
      const ordinal = inline.always(ordinalAt(physical, values, row));
      digit = <u64>(ordinal - low) + <u64>(edge === Edge.AfterValue);
      digit = select<u64>(0, digit, ordinal < low);
      digit = select<u64>(valueCount, digit, ordinal > high);
    }
    store<u64>(keys + (row << 3), load<u64>(prefixes + (row << 3)) + digit * stride);
  }
}

/** Gives each key with one more in the field's digit, which ends the keys that agree with it up to that field. */
export function followingKeys(field: KeyField, keys: usize, count: u32, following: usize): void {
  const stride = field.stride;
  for (let row: u32 = 0; row < count; row++) store<u64>(following + (row << 3), load<u64>(keys + (row << 3)) + stride);
}
