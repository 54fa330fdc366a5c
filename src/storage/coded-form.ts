import { Encoding, RowsetLayout, SegmentLayout } from '../bindings/generated.js';
import type { Heap, Pointer } from '../wasm/heap.js';
import type { Scratch } from '../wasm/scratch.js';
import { DictionaryVector, PassingEntries, type Vector } from '../wasm/vector.js';
import { rowCountOf, segmentOf } from './rowset.js';
import { LazyVector } from './stored-rows.js';

/** A vector whose values can be told by small numbers, without being read. Two codes may stand for one value. */
export interface CodedForm {
  /** Wherever this is the same, a code means the same. */
  readonly dictionary: Pointer | PassingEntries;
  readonly codeCount: number;
  /** Each stored row has a code of its own, so a code repeats only where a join repeats its row. */
  readonly isByRow?: boolean;
  codes(): Pointer;
}

/**
 * A table with an entry for each code is made only once there is a row for every this many codes, so that a point query
 * pays for no table.
 */
const CODES_PER_ROW = 16;

/** Whether `rowCount` rows justify a table with an entry for each code. */
export function justifiesTable({ codeCount, isByRow }: CodedForm, rowCount: number): boolean {
  return isByRow ? rowCount > codeCount : rowCount * CODES_PER_ROW >= codeCount;
}

/** The rowset of a table that all the values lie in, or 0. It stays for as long as the query. */
export function tableRowsetOf(vector: Vector, heap: Heap): Pointer {
  const rowset = vector instanceof LazyVector && !vector.source.firstField ? vector.rows.soleRowset : 0;
  return rowset && heap.get(rowset + RowsetLayout.isInTable) ? rowset : 0;
}

/** Strings that are stored one for each row are coded by their row, which suits the small side of a join. */
export function codedFormOf(vector: Vector, scratch: Scratch): CodedForm | undefined {
  if (vector instanceof DictionaryVector && vector.stableEntryCount > 0) {
    const { entries, stableEntryCount: codeCount, codes } = vector;
    return { dictionary: entries instanceof PassingEntries ? entries : entries.data, codeCount, codes: () => codes };
  }
  const { heap } = scratch;
  const rowset = tableRowsetOf(vector, heap);
  if (!rowset || !(vector instanceof LazyVector)) return undefined;
  const segment = segmentOf(heap, rowset, vector.source.column);
  const encoding = heap.get(segment + SegmentLayout.encoding);
  if (encoding !== Encoding.Dictionary && encoding !== Encoding.Strings) return undefined;
  const isByRow = encoding === Encoding.Strings;
  const nullCodes = heap.get(segment + SegmentLayout.validity) ? 1 : 0;
  const codeCount = isByRow ? rowCountOf(heap, rowset) : heap.get(segment + SegmentLayout.entryCount) + nullCodes;
  return { dictionary: segment, codeCount, isByRow, codes: () => vector.rows.readCodes(segment) };
}
