// How far apart two strings are. As in DuckDB, all count bytes. Each function leaves the work space's table as zeros.

import { clearBytes } from '../memory/bytes';
import { isValid } from '../vector/bitmap';
import { bytesOf, viewAt } from '../vector/string-view';

/** The first three distances are BIGINTs, and the others DOUBLEs. */
export enum TextDistance {
  Levenshtein,
  Damerau,
  Hamming,
  Jaccard,
  Jaro,
  JaroWinkler,
}

/** The work space begins with a table of a word for each value of a byte. It also has 16 bytes for each of a string. */
export const DISTANCE_TABLE_BYTES: u32 = 2048;
/** The steps that one row may take, which are about a second's. */
const MAX_STEPS: u64 = 1 << 28;
const FAR: i32 = 1 << 30;

function entryOf(table: usize, byte: usize): usize {
  return table + ((<u32>load<u8>(byte)) << 3);
}

/** Myers' method: a word holds the differences down 64 cells of a column. A byte for each column joins those strips. */
function levenshtein(left: usize, height: u32, right: usize, width: u32, table: usize): i32 {
  const carries = table + DISTANCE_TABLE_BYTES;
  let distance = width;
  for (let top: u32 = 0; top < height; top += 64) {
    const rows = min(height - top, 64);
    for (let row: u32 = 0; row < rows; row++) {
      const entry = entryOf(table, left + top + row);
      store<u64>(entry, load<u64>(entry) | ((<u64>1) << row));
    }
    let rises = u64.MAX_VALUE;
    let falls: u64 = 0;
    for (let column: u32 = 0; column < width; column++) {
      const carry: u64 = top ? load<u8>(carries + column) : 1;
      const matches = load<u64>(entryOf(table, right + column)) | (carry >> 1);
      const level = (((matches & rises) + rises) ^ rises) | matches | falls;
      const risesAcross = falls | ~(level | rises);
      const fallsAcross = rises & level;
      store<u8>(carries + column, <u8>((risesAcross >> 63) | ((fallsAcross >> 63) << 1)));
      const shifted = (risesAcross << 1) | (carry & 1);
      rises = (fallsAcross << 1) | (carry >> 1) | ~(level | shifted);
      falls = level & shifted;
    }
    distance += <u32>(popcnt(rises << (64 - rows)) - popcnt(falls << (64 - rows)));
    for (let row: u32 = 0; row < rows; row++) store<u64>(entryOf(table, left + top + row), 0);
  }
  return distance;
}

/** One column of the matrix: its cells in the last two rows, and the cost of a swap from its last match, less that row. */
@unmanaged
class SwapColumn {
  above: i32;
  twoAbove: i32;
  swap: i32;
}

/** A swap pays only if nothing lies between the pair in one of the strings, so two rows are enough (Zhao and Sahni). */
function damerau(left: usize, height: i32, right: usize, width: i32, columns: usize): i32 {
  for (let position = 0; position < width; position++) {
    const column = changetype<SwapColumn>(columns + (position << 4));
    column.above = position + 1;
    column.twoAbove = column.swap = FAR;
  }
  let cell = width;
  let byteAbove = -1;
  for (let row = 0; row < height; row++) {
    const byte = <i32>load<u8>(left + row);
    let diagonal = row;
    let beforeDiagonal = FAR;
    let aboveDiagonal = row ? row - 1 : FAR;
    let swap = FAR;
    let otherBefore = -1;
    cell = row + 1;
    for (let position = 0; position < width; position++) {
      const column = changetype<SwapColumn>(columns + (position << 4));
      const other = <i32>load<u8>(right + position);
      const above = column.above;
      if (other === byte) {
        cell = diagonal;
        column.swap = beforeDiagonal - row;
        swap = aboveDiagonal - position;
      } else {
        cell = min(cell, min(above, diagonal)) + 1;
        if (otherBefore === byte) cell = min(cell, column.swap + row);
        if (byteAbove === other) cell = min(cell, swap + position);
      }
      aboveDiagonal = column.twoAbove;
      column.twoAbove = above;
      column.above = cell;
      beforeDiagonal = diagonal;
      diagonal = above;
      otherBefore = other;
    }
    byteAbove = byte;
  }
  return cell;
}

/** Marks the entries of the string's bytes. Returns how many of them had the mark `counted`. */
function markBytes(bytes: usize, length: u32, table: usize, mark: u32, counted: u32): u32 {
  let found: u32 = 0;
  for (let offset: u32 = 0; offset < length; offset++) {
    const entry = entryOf(table, bytes + offset);
    found += <u32>(load<u32>(entry) === counted);
    store<u32>(entry, mark);
  }
  return found;
}

function jaccard(left: usize, leftLength: u32, right: usize, rightLength: u32, table: usize): f64 {
  const inLeft = markBytes(left, leftLength, table, 1, 0);
  const onlyInRight = markBytes(right, rightLength, table, 2, 0);
  const onlyInLeft = markBytes(left, leftLength, table, 0, 1);
  markBytes(right, rightLength, table, 0, 0);
  return <f64>(inLeft - onlyInLeft) / <f64>(inLeft + onlyInRight);
}

function jaro(left: usize, leftLength: i32, right: usize, rightLength: i32, taken: usize): f64 {
  const reach = max((max(leftLength, rightLength) >> 1) - 1, 0);
  const matched = taken + leftLength + 16;
  clearBytes(taken, (leftLength + 15) & ~15);
  let matches = 0;
  for (let position = 0; position < rightLength; position++) {
    const wanted = v128.load8_splat(right + position);
    const end = min(position + reach + 1, leftLength);
    for (let at = max(position - reach, 0); at < end; at += 16) {
      const free = i8x16.bitmask(v128.andnot(i8x16.eq(v128.load(left + at), wanted), v128.load(taken + at)));
      if (!free) continue;
      if (at + ctz(free) < end) {
        store<u8>(taken + at + ctz(free), 0xff);
        store<u8>(matched + matches++, load<u8>(right + position));
      }
      break;
    }
  }
  if (!matches) return 0;
  let misplaced = 0;
  for (let position = 0, next = matched; position < leftLength; position++) {
    if (load<u8>(taken + position)) misplaced += <i32>(load<u8>(left + position) !== load<u8>(next++));
  }
  const size = <f64>matches;
  return (size / <f64>leftLength + size / <f64>rightLength + <f64>(matches - (misplaced >> 1)) / size) / 3;
}

/** Returns the first row whose strings are too long, or of lengths that the distance does not take, or -1. */
export function measureDistances(
  distance: TextDistance,
  lefts: usize,
  rights: usize,
  validity: usize,
  count: u32,
  table: usize,
  out: usize,
): i32 {
  const rest = table + DISTANCE_TABLE_BYTES;
  for (let row: u32 = 0; row < count; row++) {
    if (!isValid(validity, row)) continue;
    const left = bytesOf(viewAt(lefts, row));
    const right = bytesOf(viewAt(rights, row));
    const leftLength = viewAt(lefts, row).length;
    const rightLength = viewAt(rights, row).length;
    const cells = <u64>leftLength * rightLength;
    const result = out + (row << 3);
    if (distance === TextDistance.Hamming) {
      if (!cells || leftLength !== rightLength) return row;
      let differing: u32 = 0;
      for (let at: u32 = 0; at < leftLength; at++) differing += <u32>(load<u8>(left + at) !== load<u8>(right + at));
      store<i64>(result, differing);
    } else if (distance === TextDistance.Jaccard) {
      if (!cells) return row;
      store<f64>(result, jaccard(left, leftLength, right, rightLength, table));
    } else if (cells > (distance === TextDistance.Damerau ? MAX_STEPS : MAX_STEPS << 6)) return row;
    else if (distance === TextDistance.Damerau) store<i64>(result, damerau(left, leftLength, right, rightLength, rest));
    else if (distance === TextDistance.Levenshtein)
      store<i64>(result, levenshtein(left, leftLength, right, rightLength, table));
    else {
      let similarity = jaro(left, leftLength, right, rightLength, rest);
      if (distance === TextDistance.JaroWinkler && similarity > 0.7) {
        const common = <u32>ctz(load<u32>(left) ^ load<u32>(right)) >> 3;
        similarity += <f64>min(common, min(leftLength, rightLength)) * 0.1 * (1 - similarity);
      }
      store<f64>(result, similarity);
    }
  }
  return -1;
}
