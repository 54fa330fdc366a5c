import { ChainColumnLayout, ChainEntryLayout, IndexRangeLayout, JoinTableLayout } from '../../bindings/generated.js';
import { RUN_ROWS } from '../../storage/sort-keys.js';
import { physicalOf } from '../../types/sql-type.js';
import type { Steps } from '../../types/steps.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import type { Vector } from '../../wasm/vector.js';
import { allocateInSteps } from './allocate-in-steps.js';
import { type HashTable, SharedTable } from './hash-table.js';

type Slice = (first: number, count: number) => void;

function* forwards(total: number, take: Slice): Steps {
  for (let first = 0; first < total; first += RUN_ROWS, yield) take(first, Math.min(RUN_ROWS, total - first));
}

function backwards(total: number, take: Slice): Steps {
  return forwards(total, (first, count) => take(total - first - count, count));
}

/** The kernels' `ChainColumn` for one of the table's ordered columns. */
export function chainColumnOf({ shared }: HashTable, index: number, heap: Heap): Pointer {
  return heap.get(shared + SharedTable.chainColumns) + index * ChainColumnLayout.byteLength;
}

/** Makes the chains of a range join searchable, once all its rows are linked. `columns` are those of the rows. */
export function* layOutChains(table: HashTable, columns: readonly Vector[], heap: Heap): Steps {
  const { kernels } = heap;
  const { shared, rowCount } = table;
  const { ordered = [] } = table.spec;
  const links = heap.get(table.chains + JoinTableLayout.links);
  const rests = yield* allocateInSteps(heap, shared, (rowCount + 1) * IndexRangeLayout.byteLength);
  heap.set(shared + SharedTable.rests, rests);
  heap.set(shared + SharedTable.chainColumns, heap.allocate(shared, ordered.length * ChainColumnLayout.byteLength));
  yield* backwards(rowCount, (first, count) => kernels.measureChains(links, first, count, rests));
  let taken = 0;
  yield* forwards(rowCount, (first, count) => {
    taken = kernels.placeChains(links, first, count, rests, taken);
  });
  for (const [index, { position, descending }] of ordered.entries()) {
    const { type, data } = columns[position].flat();
    const column = chainColumnOf(table, index, heap);
    const nodeCount = index === 0 ? 0 : 2 ** Math.ceil(Math.log2(rowCount + 1));
    const bytes = (2 * nodeCount || rowCount + 2) * ChainEntryLayout.byteLength;
    heap.set(column + ChainColumnLayout.entries, yield* allocateInSteps(heap, shared, bytes));
    heap.set(column + ChainColumnLayout.nodeCount, nodeCount);
    heap.set(column + ChainColumnLayout.physical, physicalOf(type));
    heap.set(column + ChainColumnLayout.isDescending, Number(descending));
    yield* forwards(rowCount, (first, count) => kernels.fillChainEntries(column, data, first, count, rests));
    yield* backwards(nodeCount - 1, (first, count) => kernels.fillChainTree(column, first, count));
  }
  const sorted = chainColumnOf(table, 0, heap);
  heap.set(sorted + ChainColumnLayout.buckets, yield* allocateInSteps(heap, shared, (rowCount + 2) * 4));
  let start = 1;
  yield* forwards(rowCount, (first, count) => {
    start = kernels.fillChainBuckets(sorted, first, count, rests, start);
  });
}
