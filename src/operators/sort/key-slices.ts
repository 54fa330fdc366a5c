// Sorted runs are cut at the same keys into slices, each of which one driver can merge alone. A cut is the ref of a row:
// rows whose keys are less lie before it.

import { KeyCodec, type KeyColumn } from '../../storage/key-codec.js';
import type { RowRef } from '../../storage/row-ref.js';
import { REF_BYTES, writeRef } from '../../storage/row-ref.js';
import { rowCountOf } from '../../storage/rowset.js';
import { sortKeys } from '../../storage/sort-keys.js';
import { StoredRows } from '../../storage/stored-rows.js';
import type { Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';

/** With this many samples, slices differ in size by about a fifth. */
const SAMPLES_PER_SLICE = 32;
/** The fractions of this number's multiples never repeat, so the samples of different runs fall at different ranks. */
const GOLDEN_RATIO = 1.618_033_988_749_895;

/** The positions of the rows, in the order of their keys. It is stable, and resets `scratch`. */
function orderOf(rows: readonly RowRef[], key: readonly KeyColumn[], scratch: Scratch): Uint32Array {
  const { heap } = scratch;
  const { length: count } = rows;
  scratch.reset();
  const refs = scratch.allocate(count * REF_BYTES);
  for (let position = 0; position < count; position++) writeRef(heap, refs, position, rows[position]);
  const stored = StoredRows.fromRefs(refs, count, scratch);
  const values = key.map((column) => stored.read(column));
  const codec = KeyCodec.forValues(heap, scratch, key, values, count);
  const keys = scratch.allocate(count * codec.keyBytes);
  codec.encode(values, count, keys, scratch);
  const order = sortKeys(scratch, codec.isWide, keys, count) >>> 2;
  return heap.u32.subarray(order, order + count);
}

/** The cuts between `sliceCount` slices of like size, as far as the keys differ. */
export function chooseCuts(
  runs: readonly Pointer[],
  key: readonly KeyColumn[],
  sliceCount: number,
  scratch: Scratch,
): RowRef[] {
  const sizes = runs.map((run) => rowCountOf(scratch.heap, run));
  const stride = sizes.reduce((sum, size) => sum + size, 0) / (sliceCount * SAMPLES_PER_SLICE);
  const samples: RowRef[] = [];
  for (let run = 0, rowsBefore = 0; samples.length < sliceCount * SAMPLES_PER_SLICE; ) {
    const row = Math.floor((samples.length + ((samples.length * GOLDEN_RATIO) % 1)) * stride) - rowsBefore;
    if (row < sizes[run]) samples.push({ rowset: runs[run], row });
    else rowsBefore += sizes[run++];
  }
  const order = orderOf(samples, key, scratch);
  return Array.from({ length: sliceCount - 1 }, (_, cut) => samples[order[(cut + 1) * SAMPLES_PER_SLICE]]);
}

/** How many rows of each run lie before the cut, by a binary search in all of them at once. */
export function rowsBeforeCut(
  runs: readonly Pointer[],
  key: readonly KeyColumn[],
  cut: RowRef,
  scratch: Scratch,
): number[] {
  const searches = runs.map((run) => ({ run, low: 0, high: rowCountOf(scratch.heap, run) }));
  for (let open = searches; open.length > 0; open = open.filter(({ low, high }) => low < high)) {
    const middles = open.map(({ run, low, high }): RowRef => ({ rowset: run, row: (low + high) >>> 1 }));
    let isBefore = true;
    for (const position of orderOf([cut, ...middles], key, scratch)) {
      if (position === 0) isBefore = false;
      else if (isBefore) open[position - 1].low = middles[position - 1].row + 1;
      else open[position - 1].high = middles[position - 1].row;
    }
  }
  return searches.map(({ low }) => low);
}
