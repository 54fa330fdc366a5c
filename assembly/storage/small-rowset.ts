// For a few rows, the calls that write a rowset in steps cost far more than the work. So this makes the same calls from
// within one kernel. It leaves out what pays only for many rows: dictionaries, sketches and buckets.

import { addToBloom, KEYS_PER_BLOOM_WORD } from '../join/bloom';
import { IndexRun } from '../join/index-run';
import { addKeyDigits, coverValues, fieldAt, KEY_FIELD_STRIDE, packKeyFields, startKeyField } from '../key/packed';
import { Edge } from '../key/rowkey';
import { appendWideKeys, measureWideKeys, placeWideKeys, sealWideKeys, WIDE_KEY_SPARE_BYTES } from '../key/wide';
import { allocate, free } from '../memory/allocator';
import { clearBytes } from '../memory/bytes';
import { sortKeys } from '../merge/sort';
import { copyBits, gatherBits } from '../vector/bitmap';
import { ColumnValues, columnAt } from '../vector/column-values';
import { gatherValues } from '../vector/copy';
import { clearRange, OrdinalRange } from '../vector/ordinal';
import { Physical, widthOf } from '../vector/physical';
import { Encoding, Rowset, Segment, SPILL_BYTES } from './layout';
import { readRefs } from './read';
import { chooseNumberEncoding, measureBlock, stringBytes, writeEntries, writeNumbers } from './write';

/**
 * In memory this is followed by the `ColumnValues` of each column. Then comes, for each index, the number of its
 * columns and their positions.
 */
@unmanaged
export class SmallFormat {
  columnCount: u32;
  indexCount: u32;
  /** The first index is the primary key. */
  isKeyed: u32;
}

/** The room for a vector of any type has this much for each row and for one more: the values, and then the validity. */
export const VECTOR_ROOM_BYTES: u32 = 32;

function allocateZeroed(owner: usize, bytes: u32): usize {
  const block = allocate(owner, bytes);
  if (block) clearBytes(block, bytes);
  return block;
}

function keyColumnAt(columns: usize, key: usize, position: u32): ColumnValues {
  return columnAt(columns, load<u32>(key + (position << 2), 4));
}

function encodeKeys(index: IndexRun, columns: usize, key: usize): bool {
  const count = index.count;
  const keys = index.keys;
  if (index.isWide) {
    let length = count + WIDE_KEY_SPARE_BYTES;
    for (let position: u32 = 0; position < load<u32>(key); position++) {
      const values = keyColumnAt(columns, key, position);
      length += <u32>measureWideKeys(values.physical, values.data, count, keys);
    }
    const bytes = allocate(changetype<usize>(index), length);
    if (!bytes) return false;
    placeWideKeys(keys, count, bytes);
  }
  for (let position: u32 = 0; position < load<u32>(key); position++) {
    const values = keyColumnAt(columns, key, position);
    const field = fieldAt(index.fields, position);
    if (index.isWide) appendWideKeys(field, values.physical, values.data, values.validity, count, keys);
    else addKeyDigits(field, values.data, values.validity, count, keys);
  }
  if (index.isWide) sealWideKeys(keys, count, Edge.BeforeValue);
  return true;
}

/** Writes the index as a secondary one. */
function writeIndex(columns: usize, key: usize, count: u32, owner: usize, spare: usize): usize {
  const address = allocateZeroed(owner, offsetof<IndexRun>());
  const fields = address && allocate(address, load<u32>(key) * KEY_FIELD_STRIDE);
  if (!fields) return 0;
  for (let position: u32 = 0; position < load<u32>(key); position++) {
    const values = keyColumnAt(columns, key, position);
    startKeyField(fieldAt(fields, position), values.physical, false, false);
    coverValues(fieldAt(fields, position), values.data, values.validity, count);
  }
  const index = changetype<IndexRun>(address);
  index.count = count;
  index.fields = fields;
  index.isWide = <u32>!packKeyFields(fields, load<u32>(key));
  index.keys = allocateZeroed(address, count << (3 + index.isWide));
  index.rows = allocate(address, count << 2);
  if (!index.keys || !index.rows || !encodeKeys(index, columns, key)) return 0;
  sortKeys(index.isWide !== 0, index.keys, count, index.rows, spare);
  return address;
}

/** Puts the columns in the order of the index, which then needs no row numbers. */
function makePrimary(index: IndexRun, columns: usize, columnCount: u32, room: usize): void {
  const count = index.count;
  for (let position: u32 = 0; position < columnCount && count > 1; position++) {
    const values = columnAt(columns, position);
    gatherValues(widthOf(values.physical), values.data, index.rows, count, room);
    values.data = room;
    if (values.validity) {
      gatherBits(values.validity, index.rows, count, room + (count << 4));
      values.validity = room + (count << 4);
    }
    room += (count + 1) * VECTOR_ROOM_BYTES;
  }
  free(index.rows);
  index.rows = 0;
  if (index.isWide) return;
  const wordCount = (count + KEYS_PER_BLOOM_WORD - 1) / KEYS_PER_BLOOM_WORD;
  index.bloom = allocateZeroed(changetype<usize>(index), wordCount << 3);
  if (!index.bloom) return;
  index.bloomWords = wordCount;
  addToBloom(index.bloom, wordCount, index.keys, count);
}

function writeSegment(values: ColumnValues, count: u32, rowset: usize): usize {
  const address = allocateZeroed(rowset, offsetof<Segment>());
  const block = address && allocate(address, offsetof<OrdinalRange>());
  if (!block) return 0;
  const segment = changetype<Segment>(address);
  segment.rowCount = count;
  segment.physical = values.physical;
  segment.blocks = block;
  clearRange(changetype<OrdinalRange>(segment));
  if (measureBlock(segment, 0, values.data, values.validity, count)) {
    segment.validity = allocate(address, ((count + 63) >> 6) << 3);
    if (!segment.validity) return 0;
    copyBits(values.validity, 0, count, segment.validity, 0);
  }
  if (values.physical === Physical.String) {
    segment.encoding = Encoding.Strings;
    segment.entryOffsets = allocate(address, (count + 1) << 2);
    segment.entryBytes = allocate(address, <u32>stringBytes(values.data, values.validity, count) + SPILL_BYTES);
    if (!segment.entryOffsets || !segment.entryBytes) return 0;
    writeEntries(segment, 0, values.data, values.validity, count);
  } else {
    chooseNumberEncoding(segment);
    segment.data = allocate(address, count * segment.width + SPILL_BYTES);
    if (!segment.data) return 0;
    writeNumbers(segment, 0, values.data, count);
  }
  return address;
}

/**
 * Writes a rowset of at most one block, and the address of each of its indexes to `indexes`. All belong to `owner`. The
 * rows are those that `refs` names or, where that is 0, those of the format's columns. `room` holds two vectors for
 * each column, and then the spare bytes of a sort. Returns 0 if memory is short, or the texts are longer than allowed.
 */
export function writeSmallRowset(
  format: SmallFormat,
  refs: usize,
  count: u32,
  maxTextBytes: f64,
  room: usize,
  owner: usize,
  indexes: usize,
): usize {
  const columnCount = format.columnCount;
  const columns = changetype<usize>(format) + offsetof<SmallFormat>();
  const vectorBytes = (count + 1) * VECTOR_ROOM_BYTES;
  for (let position: u32 = 0; position < columnCount; position++, room += vectorBytes) {
    const values = columnAt(columns, position);
    if (refs) {
      const validity = room + (count << 4);
      values.data = room;
      values.validity = readRefs(refs, position, values.physical, count, room, validity) ? validity : 0;
    }
    if (values.physical === Physical.String) maxTextBytes -= stringBytes(values.data, values.validity, count);
  }
  if (maxTextBytes < 0) return 0;

  let key = changetype<usize>(columnAt(columns, columnCount));
  for (let position: u32 = 0; position < format.indexCount; position++, key += (1 + load<u32>(key)) << 2) {
    const index = writeIndex(columns, key, count, owner, room + columnCount * vectorBytes);
    if (!index) return 0;
    store<usize>(indexes + (position << 2), index);
    if (position < format.isKeyed) makePrimary(changetype<IndexRun>(index), columns, columnCount, room);
  }

  const address = allocateZeroed(owner, offsetof<Rowset>() + (columnCount << 2));
  if (!address) return 0;
  const rowset = changetype<Rowset>(address);
  rowset.rowCount = count;
  rowset.columnCount = columnCount;
  rowset.isInTable = 1;
  for (let position: u32 = 0; position < columnCount; position++) {
    const segment = writeSegment(columnAt(columns, position), count, address);
    if (!segment) return 0;
    store<usize>(address + (position << 2), segment, offsetof<Rowset>());
  }
  return address;
}
