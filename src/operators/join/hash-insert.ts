import type { OperatorFactory, OperatorSpec } from '../../pipeline/operator.js';
import { MAX_CHUNK_ROWS } from '../../wasm/chunk.js';
import { sliceOf } from '../../wasm/vector-operations.js';
import { taskFactory } from '../task-operator.js';
import { HashTable, SharedTable } from './hash-table.js';
import type { HashTableSpec } from './join-spec.js';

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
    const keys = spec.table.keys.map(({ position }) => columns[position].flat());
    // Slices are taken from the last to the first, so that on one thread each chain is in the order of its rows.
    const nextSlice = (): number =>
      Math.ceil(table.rowCount / MAX_CHUNK_ROWS) - 1 - heap.atomicAdd(table.shared + SharedTable.insertedSlices, 1);
    for (let slice = nextSlice(); slice >= 0; slice = nextSlice(), yield) {
      scratch.reset();
      const first = slice * MAX_CHUNK_ROWS;
      const count = Math.min(MAX_CHUNK_ROWS, table.rowCount - first);
      const { words, candidates } = table.encode(
        keys.map((key) => sliceOf(key, first)),
        count,
        scratch,
      );
      heap.kernels.insertRows(table.chains, first, words, candidates, count, dop > 1);
    }
  }),
  // Without keys there is one chain, which threads would only fight over.
  parallelism: ({ table }, query) =>
    table.keys.length > 0 ? Math.ceil(new HashTable(table, query).rowCount / query.settings.morsel_rows) : 1,
};
