// A column chunk may have an offset index, with the place and the first row of each page, and a column index, with the
// statistics of each.

import type { ColumnChunk } from 'hyparquet';
import { deserializeTCompactProtocol } from 'hyparquet/src/thrift.js';
import type { StoredFile } from '../../types/platform.js';
import { viewOf } from '../files/file-window.js';
import type { ChunkPlan, PageLocation } from './chunk-plan.js';
import type { RawStatistics } from './statistics.js';

interface RawOffsetIndex {
  /** The offset, the size and the first row of each page. */
  readonly field_1: { field_1: bigint; field_2: number; field_3: bigint }[];
}

interface RawColumnIndex {
  /** For each page: whether it has only NULLs, its minimum, its maximum, and its counts of NULLs and of NaNs. */
  readonly field_1: boolean[];
  readonly field_2: Uint8Array[];
  readonly field_3: Uint8Array[];
  readonly field_5?: bigint[];
  readonly field_8?: bigint[];
}

/** An index or a filter is only an aid, so one that cannot be parsed is ignored. */
export function unlessDamaged<Result>(parse: () => Result): Result | undefined {
  try {
    return parse();
  } catch {
    return undefined;
  }
}

async function readIndex<Raw, Index>(
  file: StoredFile,
  offset: bigint | undefined,
  length: number | undefined,
  convert: (raw: Raw) => Index | undefined,
): Promise<Index | undefined> {
  const start = Number(offset);
  if (!(length && Number.isInteger(start + length) && length > 0 && start > 0 && start + length <= file.size))
    return undefined;
  const view = viewOf(await file.read(start, start + length));
  return unlessDamaged(() => convert(deserializeTCompactProtocol({ view, offset: 0 }) as Raw));
}

/** `plan` is for the whole chunk, of a leaf that lies in no list. */
export function readPageLocations(
  file: StoredFile,
  { offset_index_offset, offset_index_length }: ColumnChunk,
  { ranges: [chunk], entryCount }: ChunkPlan,
): Promise<PageLocation[] | undefined> {
  return readIndex(file, offset_index_offset, offset_index_length, (raw: RawOffsetIndex) => {
    const pages = raw.field_1.map(({ field_1: offset, field_2: size, field_3: firstRow }) => ({
      start: Number(offset),
      end: Number(offset) + Number(size),
      firstRow: Number(firstRow),
    }));
    const follows = ({ start, end, firstRow }: PageLocation, at: number): boolean =>
      Number.isInteger(start + end + firstRow) &&
      start < end &&
      firstRow < entryCount &&
      (at > 0 ? start === pages[at - 1].end && firstRow > pages[at - 1].firstRow : start >= chunk.start && !firstRow);
    return pages.every(follows) && pages[pages.length - 1].end === chunk.end ? pages : undefined;
  });
}

/** Some writers mark any page without bounds as all NULL, so only its count of NULLs is believed. */
export function readPageStatistics(
  file: StoredFile,
  { column_index_offset, column_index_length }: ColumnChunk,
): Promise<RawStatistics[] | undefined> {
  return readIndex(file, column_index_offset, column_index_length, (raw: RawColumnIndex) =>
    raw.field_1.map((isAllNull, page) => ({
      field_3: raw.field_5?.[page],
      field_5: isAllNull ? undefined : raw.field_3[page],
      field_6: isAllNull ? undefined : raw.field_2[page],
      field_9: raw.field_8?.[page],
    })),
  );
}
