import { prefetch } from '../memory/bytes';
import { copyBits, countBits, gatherBitsBetween, getBit, putBit } from '../vector/bitmap';
import { gatherFour, gatherTwo } from '../vector/gather';
import { Physical, widthOf } from '../vector/physical';
import { makeString, viewAt } from '../vector/string-view';
import { Encoding, maskOf, refAt, rowRef, Segment, segmentOf } from './layout';

/** Row numbers come from an array of refs or, where that is 0, count up from `first`. */
function rowAt(refs: usize, first: u32, index: u32): u32 {
  return refs ? load<u32>(refs + (index << 3)) : first + index;
}

function baseOf(segment: Segment): i64 {
  return segment.encoding === Encoding.Offsets ? segment.low : 0;
}

/** The swizzle that spreads packed values of `from` bytes over lanes of `to` bytes. */
function wideningPattern(from: u32, to: u32): v128 {
  const positions = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  const byteInLane = v128.and(positions, i8x16.splat(<i8>(to - 1)));
  const source = i8x16.add(i8x16.shl(i8x16.shr_u(positions, ctz(to)), ctz(from)), byteInLane);
  return v128.or(source, i8x16.ge_u(byteInLane, i8x16.splat(<i8>from)));
}

function widenRows<Out>(segment: Segment, first: u32, count: u32, out: usize): void {
  const pattern = wideningPattern(segment.width, sizeof<Out>());
  const base = v128.splat<Out>(<Out>baseOf(segment));
  const step = (16 / sizeof<Out>()) * segment.width;
  let source = segment.data + first * segment.width;
  for (let offset: u32 = 0; offset < count * sizeof<Out>(); offset += 16) {
    v128.store(out + offset, v128.add<Out>(i8x16.swizzle(v128.load(source), pattern), base));
    source += step;
  }
}

function gatherNumbers<Out>(segment: Segment, refs: usize, count: u32, out: usize): void {
  const data = segment.data;
  const width = segment.width;
  const mask = maskOf(width);
  const base = baseOf(segment);
  const shift = ctz(width);
  const masks = v128.splat<Out>(<Out>mask);
  const bases = v128.splat<Out>(<Out>base);
  let index: u32 = 0;
  for (; index + 4 <= count; index += 4) {
    const four = refs + (index << 3);
    const target = out + index * sizeof<Out>();
    if (sizeof<Out>() === 4) {
      v128.store(target, i32x4.add(v128.and(inline.always(gatherFour<u64>(data, shift, four)), masks), bases));
    } else {
      v128.store(target, i64x2.add(v128.and(inline.always(gatherTwo<u64>(data, shift, four)), masks), bases));
      v128.store(target, i64x2.add(v128.and(inline.always(gatherTwo<u64>(data, shift, four + 16)), masks), bases), 16);
    }
  }
  for (; index < count; index++) {
    const stored = load<u64>(data + load<u32>(refs + (index << 3)) * width) & mask;
    store<Out>(out + index * sizeof<Out>(), <Out>(base + <i64>stored));
  }
}

function readWideNumbers(segment: Segment, refs: usize, first: u32, count: u32, out: usize): void {
  for (let index: u32 = 0; index < count; index++) {
    const address = segment.data + rowAt(refs, first, index) * segment.width;
    if (segment.encoding === Encoding.Raw) {
      v128.store(out + (index << 4), v128.load(address));
    } else {
      const value = segment.low + <i64>(load<u64>(address) & maskOf(segment.width));
      store<i64>(out + (index << 4), value);
      store<i64>(out + (index << 4), value >> 63, 8);
    }
  }
}

function readEntry(segment: Segment, entry: u32, views: usize, index: u32): void {
  const start = load<u32>(segment.entryOffsets + (entry << 2));
  const end = load<u32>(segment.entryOffsets + (entry << 2), 4);
  const bytes = segment.entryBytes + start;
  inline.always(makeString(viewAt(views, index), bytes, end - start));
}

/** Writes two words for each row: where its bytes start among the entries, and where they end. */
function findEntries(segment: Segment, refs: usize, first: u32, count: u32, bounds: usize): void {
  const entryOffsets = segment.entryOffsets;
  const data = segment.data;
  const width = segment.width;
  const mask = <u32>maskOf(width);
  const isCoded = segment.encoding === Encoding.Dictionary;
  for (let index: u32 = 0; index < count; index++) {
    const row = rowAt(refs, first, index);
    const entry = isCoded ? load<u32>(data + row * width) & mask : row;
    store<u64>(bounds + (index << 3), load<u64>(entryOffsets + (entry << 2)));
  }
}

/** Finds all the entries before it reads any. Each loop is then so short that many cache misses overlap. */
function readStrings(segment: Segment, refs: usize, first: u32, count: u32, out: usize): void {
  const entryBytes = segment.entryBytes;
  // The bounds wait in the second half of the views, which overwrite each only after it has been read.
  const bounds = out + (count << 3);
  findEntries(segment, refs, first, count, bounds);
  for (let index: u32 = 0; index < count; index++) {
    const start = entryBytes + load<u32>(bounds + (index << 3));
    const end = entryBytes + load<u32>(bounds + (index << 3), 4);
    prefetch(end);
    inline.always(makeString(viewAt(out, index), start, <u32>(end - start)));
  }
}

/**
 * Writes as BIGINTs how many bytes each string has, in the rows that `refs` names or, where that is 0, from `first` on.
 * Returns whether it wrote `validity`.
 */
export function readLengths(segment: Segment, refs: usize, first: u32, count: u32, out: usize, validity: usize): bool {
  findEntries(segment, refs, first, count, out);
  for (let pair = out, end = out + (count << 3); pair < end; pair += 16) {
    const bounds = v128.load(pair);
    v128.store(pair, i64x2.shr_u(i64x2.sub(bounds, i64x2.shl(bounds, 32)), 32));
  }
  if (!segment.validity) return false;
  if (refs) gatherBitsBetween<u64>(segment.validity, refs, 0, count, validity);
  else copyBits(segment.validity, first, count, validity, 0);
  return true;
}

function readValues(segment: Segment, refs: usize, first: u32, count: u32, out: usize): void {
  if (segment.physical === Physical.String) readStrings(segment, refs, first, count, out);
  else if (segment.physical === Physical.I128 || segment.physical === Physical.Interval)
    readWideNumbers(segment, refs, first, count, out);
  else if (segment.physical === Physical.I32 && refs) gatherNumbers<i32>(segment, refs, count, out);
  else if (segment.physical === Physical.I32) widenRows<i32>(segment, first, count, out);
  else if (refs) gatherNumbers<i64>(segment, refs, count, out);
  else widenRows<i64>(segment, first, count, out);
}

/** Reads neighbouring rows. Returns whether it wrote `validity`. */
export function readRows(rowset: usize, column: u32, first: u32, count: u32, out: usize, validity: usize): bool {
  const segment = segmentOf(rowset, column);
  readValues(segment, 0, first, count, out);
  if (segment.validity) copyBits(segment.validity, first, count, validity, 0);
  return segment.validity !== 0;
}

/** Where the refs from `start` on leave their rowset. */
export function endOfRowset(refs: usize, start: u32, count: u32): u32 {
  const rowset = <u32>refAt(refs, start).rowset;
  const same = i32x4.splat(rowset);
  let end = start;
  for (; end + 8 <= count; end += 8) {
    const address = refs + (end << 3);
    const first = v128.or(v128.xor(v128.load(address), same), v128.xor(v128.load(address, 16), same));
    const second = v128.or(v128.xor(v128.load(address, 32), same), v128.xor(v128.load(address, 48), same));
    if (v128.any_true(i64x2.shr_u(v128.or(first, second), 32))) break;
  }
  while (end < count && refAt(refs, end).rowset === rowset) end++;
  return end;
}

/** If the refs change rowset more often than every this many rows, as after a merge, each row finds its own segment. */
const MIN_RUN_ROWS: u32 = 8;
/** After this many such rows, it looks for a long run again. */
const INTERLEAVED_ROWS: u32 = 128;

/** Reads rows one by one. A value's width is 4, 8, or a view's. */
function readInterleaved<Out>(refs: usize, column: u32, start: u32, end: u32, out: usize, validity: usize): void {
  for (let index = start; index < end; index++) {
    const rowset = <u32>refAt(refs, index).rowset;
    if (!rowset) {
      for (let word: u32 = 0; word < sizeof<Out>(); word += 4) store<u32>(out + index * sizeof<Out>() + word, 0);
      putBit(validity, index, 0);
      continue;
    }
    const row = refAt(refs, index).row;
    const segment = inline.always(segmentOf(rowset, column));
    if (segment.validity && !getBit(segment.validity, row)) putBit(validity, index, 0);
    if (sizeof<Out>() === 16 && segment.encoding === Encoding.Strings) {
      inline.always(readEntry(segment, row, out, index));
      continue;
    }
    const stored = load<u64>(segment.data + row * segment.width) & maskOf(segment.width);
    if (sizeof<Out>() === 16) inline.always(readEntry(segment, <u32>stored, out, index));
    else if (sizeof<Out>() === 8) store<i64>(out + (index << 3), inline.always(baseOf(segment)) + stored);
    else store<i32>(out + (index << 2), <i32>(inline.always(baseOf(segment)) + stored));
  }
}

/** The multi-get: reads rows of any rowsets of one table, in any order. Returns whether any is NULL. */
export function readRefs(refs: usize, column: u32, physical: Physical, count: u32, out: usize, validity: usize): bool {
  const width = widthOf(physical);
  copyBits(0, 0, count, validity, 0);
  for (let start: u32 = 0, end: u32 = 0; start < count; start = end) {
    const rowset = <u32>refAt(refs, start).rowset;
    end = endOfRowset(refs, start, count);
    if (!rowset) {
      for (let word = start * width; word < end * width; word += 4) store<u32>(out + word, 0);
      for (let index = start; index < end; index++) putBit(validity, index, 0);
      continue;
    }
    if (end - start < MIN_RUN_ROWS && end < count && (width < 16 || physical === Physical.String)) {
      end = min(count, start + INTERLEAVED_ROWS);
      if (width === 4) readInterleaved<i32>(refs, column, start, end, out, validity);
      else if (width === 8) readInterleaved<i64>(refs, column, start, end, out, validity);
      else readInterleaved<v128>(refs, column, start, end, out, validity);
      continue;
    }
    const segment = segmentOf(rowset, column);
    readValues(segment, refs + (start << 3), 0, end - start, out + start * width);
    if (segment.validity) gatherBitsBetween<u64>(segment.validity, refs, start, end, validity);
  }
  return countBits(validity, count) < count;
}

/** The entry numbers of a segment of strings, in the rows that `refs` names or, where that is 0, from `first` on. */
export function readCodes(segment: Segment, refs: usize, first: u32, count: u32, out: usize): void {
  if (segment.encoding === Encoding.Strings) {
    for (let index: u32 = 0; index < count; index++) store<u32>(out + (index << 2), rowAt(refs, first, index));
  } else if (refs) gatherNumbers<i32>(segment, refs, count, out);
  else widenRows<i32>(segment, first, count, out);
}

/**
 * Writes views of the entries with these `codes` or, if `codes` is 0, of the first `count` entries. Returns the index
 * of NULL's code, or -1.
 */
export function readDictionary(segment: Segment, codes: usize, count: u32, views: usize): i32 {
  let nullIndex = -1;
  for (let index: u32 = 0; index < count; index++) {
    const code = codes ? load<u32>(codes + (index << 2)) : index;
    readEntry(segment, code, views, index);
    if (code === segment.entryCount) nullIndex = index;
  }
  return nullIndex;
}

/** The refs of rows `first + offsets[i]` or, where `offsets` is 0, of `first + i`. It writes whole 16-byte lanes. */
export function makeRefs(rowset: usize, first: u32, offsets: usize, count: u32, refs: usize): void {
  const base = i64x2.splat(rowRef(rowset, first));
  const end = refs + (count << 3);
  if (offsets) {
    for (; refs < end; refs += 16, offsets += 8) v128.store(refs, i64x2.add(base, v128.load32x2_u(offsets)));
    return;
  }
  for (let pair = i64x2.add(base, i64x2(0, 1)); refs < end; refs += 16, pair = i64x2.add(pair, i64x2.splat(2)))
    v128.store(refs, pair);
}

export function rowNumbersOf(refs: usize, count: u32, rows: usize): void {
  for (let index: u32 = 0; index < count; index++) store<u32>(rows + (index << 2), load<u32>(refs + (index << 3)));
}

/** A ref read as a value is NULL where it names no row. */
export function refValidity(refs: usize, count: u32, validity: usize): void {
  for (let index: u32 = 0; index < count; index++) putBit(validity, index, <u32>(load<u64>(refs + (index << 3)) !== 0));
}
