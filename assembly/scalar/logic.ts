// `rows` holds the chunk's row number for each value. The address 0 stands for 0, 1, 2, ...

import { getBit, isValid, putBit } from '../vector/bitmap';

// Sets of these say which rows to keep.
export const IS_FALSE: u32 = 1;
export const IS_TRUE: u32 = 2;
export const IS_NULL: u32 = 4;

function rowAt(rows: usize, index: u32): u32 {
  return rows ? load<u32>(rows + (index << 2)) : index;
}

/** Lists the rows whose BOOLEAN is one of `wanted`, and returns their number. `out` has room for `count`. */
export function keepRows(wanted: u32, values: usize, validity: usize, rows: usize, count: u32, out: usize): u32 {
  let kept: u32 = 0;
  for (let index: u32 = 0; index < count; index++) {
    let state = load<u32>(values + (index << 2)) & 1;
    if (validity) state = select<u32>(state, 2, getBit(validity, index));
    store<u32>(out + (kept << 2), rowAt(rows, index));
    kept += (wanted >> state) & 1;
  }
  return kept;
}

function copyValue(width: u32, values: usize, index: u32, out: usize, row: u32): void {
  if (width === 8) store<u64>(out + (row << 3), load<u64>(values + (index << 3)));
  else if (width === 4) store<u32>(out + (row << 2), load<u32>(values + (index << 2)));
  else v128.store(out + (row << 4), v128.load(values + (index << 4)));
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
  for (let row: u32 = 0; row < count; row++) {
    if (!isValid(validity, row)) continue;
    const takes = load<u32>(wins + (row << 2)) | <u32>!isValid(outValidity, row);
    copyValue(width, select<usize>(values, out, takes), row, out, row);
    if (outValidity) putBit(outValidity, row, 1);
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
  for (let index: u32 = 0; index < count; index++) {
    const row = rowAt(rows, index);
    copyValue(width, values, index, out, row);
    if (outValidity) putBit(outValidity, row, <u32>isValid(validity, index));
  }
}

/**
 * Takes one more operand of an AND (`decisive` is 0) or an OR (1) into the result, at rows that are still undecided.
 * `outValidity` starts with every bit set, and may be 0 only if `validity` is.
 */
export function foldOperand(
  decisive: u32,
  values: usize,
  validity: usize,
  rows: usize,
  count: u32,
  out: usize,
  outValidity: usize,
): void {
  for (let index: u32 = 0; index < count; index++) {
    const row = rowAt(rows, index);
    const value = load<u32>(values + (index << 2));
    store<u32>(out + (row << 2), value);
    if (!outValidity) continue;
    putBit(outValidity, row, <u32>isValid(validity, index) & (<u32>(value === decisive) | getBit(outValidity, row)));
  }
}

export function negateBooleans(values: usize, count: u32, out: usize): void {
  for (let offset: u32 = 0; offset < count << 2; offset += 16) {
    v128.store(out + offset, v128.xor(v128.load(values + offset), i32x4.splat(1)));
  }
}

export function markNulls(validity: usize, count: u32, out: usize): void {
  for (let row: u32 = 0; row < count; row++) store<u32>(out + (row << 2), <u32>!isValid(validity, row));
}
