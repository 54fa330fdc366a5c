// To skip NULLs, kernels here take `ranks`, how many values come before each row, and `valueRows`, the row of each
// value. Both are 0 where every row counts.

import { isValid, putBit } from '../vector/bitmap';
import { spanAt } from './frames';
import { entryAt, placeAt } from './partitions';

const NULL_ROW: u32 = 0xffffffff;
export const DEFAULT_ROW: u32 = 0xfffffffe;

function through(list: usize, index: u32): u32 {
  return list ? entryAt(list, index) : index;
}

/** Goes on from the rank of row `first`. */
export function indexValues(validity: usize, first: u32, count: u32, ranks: usize, valueRows: usize): void {
  let rank = first ? entryAt(ranks, first) : 0;
  for (let row = first; row < first + count; row++) {
    store<u32>(ranks + (row << 2), rank);
    if (isValid(validity, row)) store<u32>(valueRows + (rank++ << 2), row);
  }
  store<u32>(ranks + ((first + count) << 2), rank);
}

/** Finds the rows of `lead` or, with a `direction` of -1, of `lag`. */
export function findShiftedRows(
  places: usize,
  ranks: usize,
  valueRows: usize,
  direction: i32,
  offsets: usize,
  validity: usize,
  count: u32,
  found: usize,
): void {
  for (let index: u32 = 0; index < count; index++) {
    const place = placeAt(places, index);
    const shift =
      max<i64>(min<i64>(load<i64>(offsets + (index << 3)), u32.MAX_VALUE), -(<i64>u32.MAX_VALUE)) * direction;
    const rank = shift > 0 ? shift - 1 + through(ranks, place.nextRow) : shift + through(ranks, place.row);
    let row = DEFAULT_ROW;
    if (!isValid(validity, index)) row = NULL_ROW;
    else if (shift === 0) row = place.row;
    else if (rank >= <i64>through(ranks, place.partitionStart) && rank < <i64>through(ranks, place.partitionEnd))
      row = through(valueRows, <u32>rank);
    store<u32>(found + (index << 2), row);
  }
}

/**
 * Finds the nth value of each frame, from its start or its end. A frame is `pieceCount` spans: `spans` holds the first
 * of every frame, then the second of every frame, and so on.
 */
export function findNthRows(
  spans: usize,
  pieceCount: u32,
  ranks: usize,
  valueRows: usize,
  fromEnd: bool,
  positions: usize,
  validity: usize,
  count: u32,
  found: usize,
): void {
  for (let index: u32 = 0; index < count; index++) {
    let left = isValid(validity, index) ? load<i64>(positions + (index << 3)) : 0;
    let row = NULL_ROW;
    for (let piece: u32 = 0; piece < pieceCount && left > 0; piece++) {
      const span = spanAt(spans, (fromEnd ? pieceCount - 1 - piece : piece) * count + index);
      const start = through(ranks, span.start);
      const end = through(ranks, span.end);
      if (left <= <i64>(end - start)) row = through(valueRows, fromEnd ? end - <u32>left : start + <u32>left - 1);
      left -= end - start;
    }
    store<u32>(found + (index << 2), row);
  }
}

/** Copies the values of the rows that were found. Where none was, it copies the default, which is readable even if NULL. */
export function takeFoundRows(
  width: u32,
  values: usize,
  validity: usize,
  defaults: usize,
  defaultValidity: usize,
  found: usize,
  count: u32,
  out: usize,
  outValidity: usize,
): void {
  for (let index: u32 = 0; index < count; index++) {
    const row = entryAt(found, index);
    const isFound = row < DEFAULT_ROW;
    const source = isFound ? values + row * width : defaults + index * width;
    const target = out + index * width;
    if (width === 4) store<u32>(target, load<u32>(source));
    else if (width === 8) store<u64>(target, load<u64>(source));
    else v128.store(target, v128.load(source));
    putBit(
      outValidity,
      index,
      <u32>(isFound ? isValid(validity, row) : row !== NULL_ROW && isValid(defaultValidity, index)),
    );
  }
}
