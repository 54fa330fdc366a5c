import type { RowGroup } from 'hyparquet';
import type { Pointer } from '../../wasm/heap.js';
import { CODECS } from '../compression/codecs.js';
import type { Source } from '../files/source.js';
import type { ParquetColumn } from './columns.js';

/** A range of bytes or of rows, which does not include `end`. */
export interface Range {
  readonly start: number;
  readonly end: number;
}

/** Bytes of the file in a block of their own. */
export interface Window extends Range {
  readonly block: Pointer;
}

export interface PageLocation extends Range {
  readonly firstRow: number;
}

/** How one leaf is read in one row group. It is plain data, so any thread can do that. */
export interface ChunkPlan {
  readonly codec: string;
  readonly entryCount: number;
  readonly expandedBytes: number;
  /** The bytes that will be needed, in order. The first are the chunk's first, if it has a dictionary. */
  readonly ranges: readonly Range[];
  /** Where the chunk's data pages start, or 0 unless its offset index has told, and the pages that follow a gap in `ranges`. */
  readonly dataStart: number;
  readonly jumps: readonly PageLocation[];
  /** What has been read already, in order. */
  readonly windows: Window[];
}

export function lengthOf(ranges: readonly Range[]): number {
  return ranges.reduce((length, { start, end }) => length + end - start, 0);
}

/** The ranges must be in order. Those that touch become one. */
export function joinRanges(ranges: readonly Range[]): Range[] {
  const joined: { start: number; end: number }[] = [];
  for (const { start, end } of ranges) {
    const last = joined.at(-1);
    if (last?.end === start) last.end = end;
    else if (start < end) joined.push({ start, end });
  }
  return joined;
}

function unsupported(source: Source, { name }: ParquetColumn, what: string): Error {
  return source.error('UNSUPPORTED', `column "${name}" is ${what}, which is not supported`);
}

/** The plan for the whole chunk. */
export function planChunk(source: Source, fileSize: number, group: RowGroup, column: ParquetColumn): ChunkPlan {
  const { name, element, leaf, depth } = column;
  const { meta_data: chunk, file_path, crypto_metadata } = group.columns[leaf] ?? {};
  if (crypto_metadata) throw unsupported(source, column, 'encrypted');
  if (file_path) throw unsupported(source, column, 'in another file');
  // An offset of 0 stands for none.
  const start = Math.min(
    Number(chunk?.dictionary_page_offset || Infinity),
    Number(chunk?.data_page_offset || Infinity),
  );
  const end = Math.min(start + Number(chunk?.total_compressed_size), fileSize);
  if (
    !chunk ||
    chunk.type !== element.type ||
    !(depth > 0 ? chunk.num_values >= group.num_rows : chunk.num_values === group.num_rows) ||
    !(Number.isInteger(start + end) && start > 0 && start <= end)
  )
    throw source.error('IO', `column "${name}" cannot be read (its metadata is damaged)`);
  if (!(chunk.codec in CODECS)) throw unsupported(source, column, `compressed with ${chunk.codec}`);
  return {
    codec: chunk.codec,
    entryCount: Number(chunk.num_values),
    expandedBytes: Number(chunk.total_uncompressed_size) || 0,
    dataStart: 0,
    ranges: [{ start, end }],
    jumps: [],
    windows: [],
  };
}

/** The plan for the pages that hold these rows. `pages` are all the chunk's data pages. */
export function narrowChunk(plan: ChunkPlan, pages: readonly PageLocation[], rows: readonly Range[]): ChunkPlan {
  let next = 0;
  const needed = pages.filter(({ firstRow }, page) => {
    while (next < rows.length && rows[next].end <= firstRow) next++;
    return next < rows.length && rows[next].start < (pages[page + 1]?.firstRow ?? Infinity);
  });
  const dataStart = pages[0].start;
  return {
    ...plan,
    dataStart,
    ranges: joinRanges([{ start: plan.ranges[0].start, end: dataStart }, ...needed]),
    jumps: needed.filter(({ start }, at) => start !== (needed[at - 1]?.end ?? dataStart)),
  };
}
