import { CHECKED } from '../memory/checked';
import { assertLive } from '../memory/guards';
import { OrdinalRange } from '../vector/ordinal';
import { Physical } from '../vector/physical';

export const BLOCK_ROWS: u32 = 2048;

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

/** One column of one rowset. */
@unmanaged
export class Segment {
  /** The range of its ordinals. These come first, so a segment can be read as an `OrdinalRange`. */
  low: i64;
  high: i64;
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
  /** Of its distinct numbers, or 0. */
  sketch: usize;
}

/** Followed by a `Segment` for each column, `SEGMENT_STRIDE` bytes apart. It never changes, but for `readers`. */
@unmanaged
export class Rowset {
  rowCount: u32;
  /** The scans and joins that have captured it. */
  readers: u32;
  /** A table's, and not a run that a query may free while it goes on. */
  isLasting: u32;
}

export const SEGMENTS_OFFSET: u32 = 16;
export const SEGMENT_STRIDE: u32 = 64;

export function segmentOf(rowset: usize, column: u32): Segment {
  if (CHECKED) assertLive(rowset);
  return changetype<Segment>(rowset + SEGMENTS_OFFSET + column * SEGMENT_STRIDE);
}

export function blockOf(segment: Segment, row: u32): OrdinalRange {
  return changetype<OrdinalRange>(segment.blocks + (row / BLOCK_ROWS) * offsetof<OrdinalRange>());
}

/** Selects the low `width` bytes of a word. With it, one loop reads every stored width. */
export function maskOf(width: u32): u64 {
  return u64.MAX_VALUE >> (64 - (width << 3));
}

/** A stored row is named by 64 bits: its rowset's address above its row number. 0 is a row of NULLs. */
export function rowRef(rowset: usize, row: u32): u64 {
  return ((<u64>rowset) << 32) | row;
}
