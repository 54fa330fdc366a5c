import type { Steps } from '../types/steps.js';
import type { Heap, Pointer } from '../wasm/heap.js';
import { IndexWriter } from './index-writer.js';
import { RowsetReader } from './rows-reader.js';
import { createEntry, liveRowsIn, type RowsetEntry, rowCountOf } from './rowset.js';
import { type ColumnsWriter, type RowsetFormat, RowsetWriter } from './rowset-writer.js';
import { allStoredColumns, primaryKeyOf, storedColumns, type TableSchema } from './schema.js';
import { segmentTypeOf } from './struct-columns.js';

export interface MergedEntry {
  readonly entry: RowsetEntry;
  /** For each row, the ref of the row that it is a copy of. */
  readonly origins: Pointer;
}

export function formatOf(schema: TableSchema): RowsetFormat {
  const key = storedColumns(schema, primaryKeyOf(schema)?.columns ?? []);
  return { types: allStoredColumns(schema).map(segmentTypeOf), key, isInTable: true };
}

/** Makes rowsets of one table, with a run of each of its indexes. They belong to `owner` until a commit retains them. */
export class EntryWriter {
  private readonly rowsets: RowsetWriter;

  constructor(
    private readonly heap: Heap,
    private readonly owner: Pointer,
    private readonly schema: TableSchema,
  ) {
    this.rowsets = new RowsetWriter(heap, owner, formatOf(schema));
  }

  /** Uses up the sorted runs of a load. A lone run is the rowset, unless there is a `write` for the merged columns. */
  *fromRuns(runs: readonly Pointer[], version: number, write?: ColumnsWriter): Steps<RowsetEntry> {
    const { heap } = this;
    if (runs.length === 1 && !write) return yield* this.withIndexes(runs[0], version, version);
    const inputs = runs.map((rowset) => ({ rowset, reader: new RowsetReader(heap, rowset) }));
    const rowCount = runs.reduce((rows, run) => rows + rowCountOf(heap, run), 0);
    const { rowset, origins } = yield* this.rowsets.merge(inputs, rowCount, write);
    for (const block of [origins, ...runs]) heap.free(block);
    return yield* this.withIndexes(rowset, version, version);
  }

  /** One rowset of the live rows of these neighbours. */
  *merge(entries: readonly RowsetEntry[]): Steps<MergedEntry> {
    const inputs = entries.map(({ rowset, deletes }) => ({
      rowset,
      reader: new RowsetReader(this.heap, rowset, deletes),
    }));
    const { rowset, origins } = yield* this.rowsets.merge(inputs, liveRowsIn(entries));
    const entry = yield* this.withIndexes(rowset, entries[0].firstVersion, entries[entries.length - 1].lastVersion);
    return { entry, origins };
  }

  private *withIndexes(rowset: Pointer, firstVersion: number, lastVersion: number): Steps<RowsetEntry> {
    const { heap, schema } = this;
    const indexes: Pointer[] = [];
    for (const { columns, isPrimary } of schema.indexes) {
      const writer = new IndexWriter(heap, this.owner, rowset, storedColumns(schema, columns));
      indexes.push(yield* isPrimary ? writer.writePrimary() : writer.writeSecondary());
    }
    return createEntry(heap, rowset, indexes, firstVersion, lastVersion);
  }
}
