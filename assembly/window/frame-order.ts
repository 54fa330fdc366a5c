// A call with an ORDER BY of its own sees each frame in that order, from a wavelet matrix. `order` lists the rows so, and
// a row's key is its place there, or that of its first peer. A position counts the rows of one frame in that order, from 0.

import { isValid } from '../vector/bitmap';
import { spanAt } from './frames';
import { DEFAULT_ROW } from './navigation';
import { entryAt, placeAt } from './partitions';
import { levelOf, queryAt, rankKeys, selectRankedKeys, WaveletMatrix, zerosIn } from './wavelet-matrix';

/**
 * Writes the `keys` of the rows in part of `order`, and those for the matrix, where a row that is not `counted` has the
 * highest bit. Given `starts`, a `RowStart` for each place of this part, peers get one key.
 */
export function assignOrderKeys(
  matrix: WaveletMatrix,
  order: usize,
  starts: usize,
  counted: usize,
  first: u32,
  count: u32,
  keys: usize,
  matrixKeys: usize,
): void {
  for (let place = first; place < first + count; place++) {
    const row = entryAt(order, place);
    const key = starts && !load<u8>(starts + place - first) ? entryAt(keys, entryAt(order, place - 1)) : place;
    store<u32>(keys + (row << 2), key);
    store<u32>(matrixKeys + (row << 2), isValid(counted, row) ? key : 1 << (matrix.levelCount - 1));
  }
}

/** Writes each frame as one span of positions. */
export function measureFrames(matrix: WaveletMatrix, spans: usize, pieceCount: u32, count: u32, out: usize): void {
  const uncounted = levelOf(matrix, matrix.levelCount - 1);
  for (let index: u32 = 0; index < count; index++) {
    spanAt(out, index).start = 0;
    spanAt(out, index).end = zerosIn(uncounted, spans, pieceCount, count, index);
  }
}

/**
 * Writes each row's place in positions, with its frame for a partition. A row outside its frame stands where it would be
 * sorted in. The frames are one piece each, and `work` is room for 16 bytes a row.
 */
export function placeInFrames(
  matrix: WaveletMatrix,
  keys: usize,
  places: usize,
  spans: usize,
  measured: usize,
  count: u32,
  work: usize,
  out: usize,
): void {
  const queries = work + (count << 3);
  for (let isEnd: u32 = 0; isEnd < 2; isEnd++) {
    for (let index: u32 = 0; index < count; index++) {
      store<u64>(work + (index << 3), load<u64>(spans + (index << 3)));
      queryAt(queries, index).rank = 0;
      queryAt(queries, index).key = entryAt(keys, placeAt(places, index).row) + isEnd;
    }
    rankKeys(matrix, work, count, queries);
    for (let index: u32 = 0; index < count; index++) {
      const place = placeAt(out, index);
      const position = queryAt(queries, index).rank;
      if (isEnd) place.nextRow = place.peersEnd = position;
      else place.row = place.peersStart = position;
      place.partitionStart = 0;
      place.partitionEnd = spanAt(measured, index).end;
    }
  }
}

/**
 * Turns positions into rows, and leaves alone the numbers that stand for no row. Each is in the frame at its own index
 * or, given `frames`, at `(frames[index] - base) / stride`. `work` is room for 8 bytes a position, and 8 more a piece.
 */
export function findRowsAtPositions(
  matrix: WaveletMatrix,
  order: usize,
  spans: usize,
  pieceCount: u32,
  frameCount: u32,
  frames: usize,
  base: u32,
  stride: u32,
  count: u32,
  work: usize,
  positions: usize,
): void {
  const copies = work + (count << 3);
  for (let index: u32 = 0; index < count; index++) {
    const frame = frames ? (entryAt(frames, index) - base) / stride : index;
    for (let piece: u32 = 0; piece < pieceCount; piece++)
      store<u64>(copies + ((piece * count + index) << 3), load<u64>(spans + ((piece * frameCount + frame) << 3)));
    queryAt(work, index).rank = entryAt(positions, index);
    queryAt(work, index).key = 0;
  }
  selectRankedKeys(matrix, copies, pieceCount, count, work);
  for (let index: u32 = 0; index < count; index++) {
    const key = queryAt(work, index).key;
    if (key < matrix.rowCount) store<u32>(positions + (index << 2), entryAt(order, key));
    else store<u32>(positions + (index << 2), max(entryAt(positions, index), DEFAULT_ROW));
  }
}
