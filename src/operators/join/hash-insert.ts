import type { OperatorFactory, OperatorSpec } from '../../pipeline/operator.js';
import { MAX_CHUNK_ROWS } from '../../wasm/chunk.js';
import type { FlatVector } from '../../wasm/vector.js';
import { sliceOf } from '../../wasm/vector-operations.js';
import { taskFactory } from '../task-operator.js';
import { HashTable, SharedTable } from './hash-table.js';
import type { HashTableSpec } from './join-spec.js';
import { layOutChains } from './sorted-chains.js';

/** Links the collected rows into their chains. Its drivers take slices of them, and insert with atomics. */
export interface HashInsertSpec extends OperatorSpec {
  readonly kind: 'hashInsert';
  readonly table: HashTableSpec;
}

export const hashInsertFactory: OperatorFactory<HashInsertSpec> = {
  ...taskFactory<HashInsertSpec>(function* (spec, query, scratch, dop) {
    const { heap } = query;
    const table = new HashTable(spec.table, query);
    if (table.rowCount === 0) return;
    const { columns } = table.rows(scratch);
    const { alternatives, ordered = [] } = spec.table;
    const live = table.shared + SharedTable.liveAlternatives;
    // Slices are taken from the last to the first, so that on one thread each chain is in the order of its rows.
    const nextSlice = (): number =>
      Math.ceil(table.rowCount / MAX_CHUNK_ROWS) - 1 - heap.atomicAdd(table.shared + SharedTable.insertedSlices, 1);
    for (let slice = nextSlice(); slice >= 0; slice = nextSlice(), yield) {
      scratch.reset();
      const first = slice * MAX_CHUNK_ROWS;
      const count = Math.min(MAX_CHUNK_ROWS, table.rowCount - first);
      const valuesOf = ({ position }: { position: number }): FlatVector => sliceOf(columns[position].flat(), first);
      for (let alternative = 0; alternative < (alternatives?.length ?? 1); alternative++) {
        const keys = table.keysOf(alternative).map(valuesOf);
        const encoded = table.encode(keys, ordered.map(valuesOf), alternative, count, scratch);
        if (!encoded) continue;
        const { words, candidates } = encoded;
        heap.set(live, heap.get(live) | (1 << alternative));
        heap.kernels.insertRows(table.chains, alternative * table.rowCount + first, words, candidates, count, dop > 1);
      }
    }
    if (ordered.length > 0) yield* layOutChains(table, columns, heap);
  }),
  // Without keys there is one chain, which threads would only fight over. Chains that are merged or searched must ascend.
  parallelism: ({ table }, query) =>
    table.keys.length > 0 && !table.alternatives && !table.ordered
      ? Math.ceil(new HashTable(table, query).rowCount / query.settings.morsel_rows)
      : 1,
};
