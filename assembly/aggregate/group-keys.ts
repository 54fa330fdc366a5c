// In a record, a key is a value as vectors hold it, then one byte that is 1 for NULL.
// `fields` is the address of a field in the first of some records that lie `stride` bytes apart.

import { getBit, isValid } from '../vector/bitmap';
import { ordinalOfDouble, Physical, widthOf } from '../vector/physical';
import { prefetchString, StringView, stringsEqual, viewAt } from '../vector/string-view';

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

function pickStrided<T>(
  source: usize,
  sourceStride: u32,
  rows: usize,
  count: u32,
  target: usize,
  targetStride: u32,
): void {
  for (let index: u32 = 0; index < count; index++)
    store<T>(target + index * targetStride, load<T>(source + load<u32>(rows + (index << 2)) * sourceStride));
}

/** Works as `copyFields` does, for the listed rows of the source. */
export function pickFields(
  width: u32,
  source: usize,
  sourceStride: u32,
  rows: usize,
  count: u32,
  target: usize,
  targetStride: u32,
): void {
  if (width === 4) pickStrided<u32>(source, sourceStride, rows, count, target, targetStride);
  else if (width === 8) pickStrided<u64>(source, sourceStride, rows, count, target, targetStride);
  else pickStrided<v128>(source, sourceStride, rows, count, target, targetStride);
}

/** Sets the flags of the listed rows of a vector. */
export function writeNullFlags(validity: usize, rows: usize, count: u32, fields: usize, stride: u32): void {
  for (let index: u32 = 0; index < count; index++)
    store<u8>(fields + index * stride, getBit(validity, load<u32>(rows + (index << 2))) ^ 1);
}

/** Reads the flags of the records that `rows` lists or, where that is 0, of all. Returns whether any is NULL. */
export function readNullFlags(fields: usize, stride: u32, rows: usize, count: u32, validity: usize): bool {
  let anyNull: u64 = 0;
  for (let first: u32 = 0; first < count; first += 64) {
    let nulls: u64 = 0;
    for (let index = min(count, first + 64); index-- > first; )
      nulls = (nulls << 1) | load<u8>(fields + (rows ? load<u32>(rows + (index << 2)) : index) * stride);
    store<u64>(validity + (first >> 3), ~nulls);
    anyNull |= nulls;
  }
  return anyNull !== 0;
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
  // The rows that are not identical to their keys are listed without a branch, so that cache misses overlap.
  let suspects: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const record = load<usize>(groups + (row << 2));
    const isNull = <u32>load<u8>(record + offset + width);
    const isSame = isNull | <u32>inline.always(areIdentical(width, values + row * width, record + offset));
    store<u32>(rejected + (suspects << 2), row);
    suspects += <u32>(record !== 0) & ~((<u32>isValid(validity, row) ^ isNull) & isSame);
  }
  for (let index: u32 = 0; isReference<T>() && index < suspects; index++) {
    const row = load<u32>(rejected + (index << 2));
    inline.always(prefetchString(changetype<StringView>(load<usize>(groups + (row << 2)) + offset)));
    inline.always(prefetchString(viewAt(values, row)));
  }
  let rejectedCount: u32 = 0;
  for (let index: u32 = 0; index < suspects; index++) {
    const row = load<u32>(rejected + (index << 2));
    const key = load<usize>(groups + (row << 2)) + offset;
    if (isValid(validity, row) && !load<u8>(key + width) && valuesEqual<T>(physical, values + row * width, key))
      continue;
    store<usize>(groups + (row << 2), 0);
    store<u32>(rejected + (rejectedCount++ << 2), row);
  }
  return rejectedCount;
}

/**
 * Finds the rows whose value is distinct from the key at `offset` of their record. It lists them, sets their group to
 * 0 so that no other column lists them again, and returns their number. The list needs room for one row more.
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
