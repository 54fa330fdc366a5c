// `rows` holds the chunk's row number for each value. The address 0 stands for 0, 1, 2, ...

import { copyBytes } from '../memory/bytes';
import { appendFourRows } from '../scan/select';
import { isValid, putBit } from '../vector/bitmap';
import { gatherValues } from '../vector/copy';

// A set of these flags says which rows to keep.
export const IS_FALSE: u32 = 1;
export const IS_TRUE: u32 = 2;
export const IS_NULL: u32 = 4;

function rowAt(rows: usize, index: u32): u32 {
  return rows ? load<u32>(rows + (index << 2)) : index;
}

/** A mask with a bit for each of the next four BOOLEANs. */
function truthsAt(values: usize): u32 {
  return i32x4.bitmask(i32x4.shl(v128.load(values), 31));
}

/** Lists the rows whose BOOLEAN is one of `wanted`, and returns their number. `out` has room for `count`. */
export function keepRows(wanted: u32, values: usize, validity: usize, rows: usize, count: u32, out: usize): u32 {
  const ifTrue: u32 = wanted & IS_TRUE ? 0xff : 0;
  const ifFalse: u32 = wanted & IS_FALSE ? 0xff : 0;
  const ifNull: u32 = wanted & IS_NULL ? 0xff : 0;
  let next = out;
  for (let index: u32 = 0; index < count; index += 8) {
    const truths = truthsAt(values + (index << 2)) | (truthsAt(values + (index << 2) + 16) << 4);
    let bits = (truths & ifTrue) | (~truths & ifFalse);
    if (validity) {
      const valid = <u32>load<u8>(validity + (index >> 3));
      bits = (bits & valid) | (~valid & ifNull);
    }
    if (count - index < 8) bits &= (1 << (count - index)) - 1;
    next = appendFourRows(next, bits & 15, i32x4.splat(index));
    if (count - index > 4) next = appendFourRows(next, bits >> 4, i32x4.splat(index + 4));
  }
  const kept = <u32>(next - out) >> 2;
  if (rows) gatherValues(4, rows, out, kept, out);
  return kept;
}

/** Puts each value that is not NULL into `out`, where its BOOLEAN in `wins` is true or `out` is NULL. */
export function takeWinners(
  width: u32,
  wins: usize,
  values: usize,
  validity: usize,
  count: u32,
  out: usize,
  outValidity: usize,
): void {
  if (!validity && !outValidity && width < 16) {
    for (let offset: u32 = 0; offset < count * width; offset += 16) {
      const truths = width === 4 ? v128.load(wins + offset) : v128.load32x2_u(wins + (offset >> 1));
      const takes = width === 4 ? i32x4.neg(truths) : i64x2.neg(truths);
      v128.store(out + offset, v128.bitselect(v128.load(values + offset), v128.load(out + offset), takes));
    }
    return;
  }
  for (let row: u32 = 0; row < count; row++) {
    if (!isValid(validity, row)) continue;
    const takes = load<u32>(wins + (row << 2)) | <u32>!isValid(outValidity, row);
    const source = select<usize>(values, out, takes) + row * width;
    if (width === 4) store<u32>(out + (row << 2), load<u32>(source));
    else if (width === 8) store<u64>(out + (row << 3), load<u64>(source));
    else v128.store(out + (row << 4), v128.load(source));
    if (outValidity) putBit(outValidity, row, 1);
  }
}

function scatter<T>(values: usize, rows: usize, count: u32, out: usize): void {
  for (let index: u32 = 0; index < count; index++) {
    store<T>(out + load<u32>(rows + (index << 2)) * sizeof<T>(), load<T>(values + index * sizeof<T>()));
  }
}

/** out[rows[i]] = values[i]. `outValidity` may be 0 only if `validity` is. */
export function scatterValues(
  width: u32,
  values: usize,
  validity: usize,
  rows: usize,
  count: u32,
  out: usize,
  outValidity: usize,
): void {
  if (!rows) copyBytes(out, values, count * width);
  else if (width === 4) scatter<u32>(values, rows, count, out);
  else if (width === 8) scatter<u64>(values, rows, count, out);
  else scatter<v128>(values, rows, count, out);
  if (!outValidity) return;
  for (let index: u32 = 0; index < count; index++)
    putBit(outValidity, rowAt(rows, index), <u32>isValid(validity, index));
}

export function negateBooleans(values: usize, count: u32, out: usize): void {
  for (let offset: u32 = 0; offset < count << 2; offset += 16) {
    v128.store(out + offset, v128.xor(v128.load(values + offset), i32x4.splat(1)));
  }
}
