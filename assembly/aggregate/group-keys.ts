// In a record, a key is a value as vectors hold it, then one byte that is 1 for NULL.
// `fields` is the address of a field in the first of some records that lie `stride` bytes apart.

import { getBit, isValid, putBit } from '../vector/bitmap';
import { ordinalOfDouble, Physical, widthOf } from '../vector/physical';
import { StringView, stringsEqual } from '../vector/string-view';

function copyStrided<T>(source: usize, sourceStride: u32, count: u32, target: usize, targetStride: u32): void {
  for (let row: u32 = 0; row < count; row++)
    store<T>(target + row * targetStride, load<T>(source + row * sourceStride));
}

/** Copies values of 4, 8 or 16 bytes from a vector to a field of records, or back. */
export function copyFields(
  width: u32,
  source: usize,
  sourceStride: u32,
  count: u32,
  target: usize,
  targetStride: u32,
): void {
  if (width === 4) copyStrided<u32>(source, sourceStride, count, target, targetStride);
  else if (width === 8) copyStrided<u64>(source, sourceStride, count, target, targetStride);
  else copyStrided<v128>(source, sourceStride, count, target, targetStride);
}

export function writeNullFlags(validity: usize, count: u32, fields: usize, stride: u32): void {
  for (let row: u32 = 0; row < count; row++) store<u8>(fields + row * stride, getBit(validity, row) ^ 1);
}

/** Returns whether any is NULL. If none is, `validity` is left as it was. */
export function readNullFlags(fields: usize, stride: u32, count: u32, validity: usize): bool {
  let anyNull: u32 = 0;
  for (let row: u32 = 0; row < count; row++) anyNull |= load<u8>(fields + row * stride);
  if (!anyNull) return false;
  for (let row: u32 = 0; row < count; row++) putBit(validity, row, <u32>load<u8>(fields + row * stride) ^ 1);
  return true;
}

function areIdentical(width: u32, left: usize, right: usize): bool {
  if (width === 4) return load<u32>(left) === load<u32>(right);
  if (width === 8) return load<u64>(left) === load<u64>(right);
  return !v128.any_true(v128.xor(v128.load(left), v128.load(right)));
}

/** Compares values that are not identical. */
function valuesEqual<T>(physical: Physical, left: usize, right: usize): bool {
  if (isInteger<T>()) return false;
  if (isFloat<T>()) return ordinalOfDouble(load<f64>(left)) === ordinalOfDouble(load<f64>(right));
  if (isReference<T>()) return stringsEqual(changetype<StringView>(left), changetype<StringView>(right));
  return physical === Physical.Interval && load<u64>(left, 8) === load<u64>(right, 8);
}

/**
 * Tells whether every row's value equals its group's key, for values without NULLs. Its loop is short and has no
 * branch, so that the records' cache misses overlap.
 */
function areAllSame<Bits>(values: usize, count: u32, groups: usize, offset: u32): bool {
  let differences: u64 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const key = load<usize>(groups + (row << 2)) + offset;
    differences |= <u64>(load<Bits>(key) ^ load<Bits>(values + row * sizeof<Bits>())) | load<u8>(key, sizeof<Bits>());
  }
  return differences === 0;
}

function rejectAll<T>(
  physical: Physical,
  values: usize,
  validity: usize,
  count: u32,
  groups: usize,
  offset: u32,
  rejected: usize,
): u32 {
  const width: u32 = isReference<T>() ? offsetof<StringView>() : sizeof<T>();
  let rejectedCount: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const record = load<usize>(groups + (row << 2));
    if (!record) continue;
    const key = record + offset;
    const value = values + row * width;
    const isNull = <u32>load<u8>(key + width);
    const hasValue = <u32>isValid(validity, row);
    // Nearly every row is identical to its key, so this one branch is easy to predict even among NULLs.
    if ((hasValue ^ isNull) & (isNull | <u32>inline.always(areIdentical(width, value, key)))) continue;
    if (hasValue && !isNull && valuesEqual<T>(physical, value, key)) continue;
    store<usize>(groups + (row << 2), 0);
    store<u32>(rejected + (rejectedCount++ << 2), row);
  }
  return rejectedCount;
}

/**
 * Finds the rows whose value is distinct from the key at `offset` of their record. It lists them, sets their group to
 * 0 so that no other column lists them again, and returns their number.
 */
export function rejectGroups(
  physical: Physical,
  values: usize,
  validity: usize,
  count: u32,
  groups: usize,
  offset: u32,
  rejected: usize,
): u32 {
  const width = widthOf(physical);
  if (!validity && width === 4 && areAllSame<u32>(values, count, groups, offset)) return 0;
  if (!validity && width === 8 && areAllSame<u64>(values, count, groups, offset)) return 0;
  if (physical === Physical.I32) return rejectAll<u32>(physical, values, validity, count, groups, offset, rejected);
  if (physical === Physical.I64) return rejectAll<u64>(physical, values, validity, count, groups, offset, rejected);
  if (physical === Physical.F64) return rejectAll<f64>(physical, values, validity, count, groups, offset, rejected);
  if (physical !== Physical.String) return rejectAll<v128>(physical, values, validity, count, groups, offset, rejected);
  return rejectAll<StringView>(physical, values, validity, count, groups, offset, rejected);
}

/** Replaces each record's address by the one written at the start of that record. */
export function followForwards(groups: usize, count: u32): void {
  for (let row: u32 = 0; row < count; row++)
    store<usize>(groups + (row << 2), load<usize>(load<usize>(groups + (row << 2))));
}
