import { CHECKED } from '../memory/checked';
import { assertLive } from '../memory/guards';
import { OrdinalRange } from '../vector/ordinal';
import { Physical } from '../vector/physical';

export const BLOCK_ROWS: u32 = 2048;
/** Values are stored a lane at a time, so the last one spills over. */
export const SPILL_BYTES: u32 = 16;

export enum Encoding {
  /** `data` holds each value less `low`, in the narrowest width that fits. */
  Offsets,
  /** `data` holds the values as a vector does: doubles, and decimals past 64 bits. */
  Raw,
  /** Row i is entry i. */
  Strings,
  /** `data` holds entry numbers. NULL rows have the number `entryCount`, an extra and empty entry. */
  Dictionary,
}

/** One column of a rowset. Its block owns all that it points to, and several rowsets may share it. */
@unmanaged
export class Segment {
  /** The range of its ordinals. These come first, so a segment can be read as an `OrdinalRange`. */
  low: i64;
  high: i64;
  rowCount: u32;
  physical: Physical;
  encoding: Encoding;
  /** Bytes for each row in `data`. */
  width: u32;
  data: usize;
  validity: usize;
  /** An `OrdinalRange` for each block of rows. */
  blocks: usize;
  entryCount: u32;
  /** Entry i is the bytes from `entryOffsets[i]` to `entryOffsets[i + 1]`. */
  entryOffsets: usize;
  entryBytes: usize;
  /** This is 1 if an entry has a character of several bytes. */
  hasWideCharacters: u32;
  /** The address of a sketch of the segment's distinct numbers, or 0. */
  sketch: usize;
  /** While its values are only in a file, this is their size there, and it has no array but the sketch. Otherwise 0. */
  absentBytes: u32;
}

/** In memory this is followed by the address of a `Segment` for each column. It never changes, but for `readers`. */
@unmanaged
export class Rowset {
  rowCount: u32;
  columnCount: u32;
  /** The scans and joins that have captured it. */
  readers: u32;
  /** Whether it belongs to a table, and so outlives the query. A sort's run may be freed while the query goes on. */
  isInTable: u32;
}

export function segmentOf(rowset: usize, column: u32): Segment {
  if (CHECKED) assertLive(rowset);
  return changetype<Segment>(load<usize>(rowset + (column << 2), offsetof<Rowset>()));
}

export function blockOf(segment: Segment, row: u32): OrdinalRange {
  return changetype<OrdinalRange>(segment.blocks + (row / BLOCK_ROWS) * offsetof<OrdinalRange>());
}

/** Selects the low `width` bytes of a word. With it, one loop reads every stored width. */
export function maskOf(width: u32): u64 {
  return u64.MAX_VALUE >> (64 - (width << 3));
}

/** Names a stored row. As a 64-bit number it orders the rows of a rowset, and 0 stands for a row of NULLs. */
@unmanaged
export class RowRef {
  row: u32;
  rowset: usize;
}

export function refAt(refs: usize, index: u32): RowRef {
  return changetype<RowRef>(refs + index * offsetof<RowRef>());
}

/** A `RowRef` as a number. */
export function rowRef(rowset: usize, row: u32): u64 {
  return ((<u64>rowset) << 32) | row;
}
