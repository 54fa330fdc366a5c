import { EntryWriter, formatOf } from '../../storage/entry-writer.js';
import { MAX_ROWSET_ROWS, type RowsetEntry, rowCountOf } from '../../storage/rowset.js';
import { RunCollector } from '../../storage/run-collector.js';
import type { TableSchema } from '../../storage/schema.js';
import { RUN_ROWS } from '../../storage/sort-keys.js';
import type { Steps } from '../../types/steps.js';
import type { Chunk } from '../../wasm/chunk.js';
import type { Heap, Pointer } from '../../wasm/heap.js';

/** Turns the chunks for one tablet into sorted runs, and the runs into rowsets with their indexes. */
export class TabletLoader {
  private readonly entries: RowsetEntry[] = [];
  private readonly collector: RunCollector;

  constructor(
    private readonly heap: Heap,
    private readonly owner: Pointer,
    private readonly schema: TableSchema,
    private readonly version: number,
  ) {
    this.collector = new RunCollector(heap, owner, formatOf(schema));
  }

  *append(chunk: Chunk): Steps {
    const { collector } = this;
    collector.append(chunk);
    if (!collector.isFull) return;
    yield* collector.makeRoom();
    const rowCount = collector.runs.reduce((rows, run) => rows + rowCountOf(this.heap, run), 0);
    if (rowCount + RUN_ROWS > MAX_ROWSET_ROWS) yield* this.addRowset();
  }

  *finish(): Steps<RowsetEntry[]> {
    yield* this.collector.finish();
    if (this.collector.runs.length > 0) yield* this.addRowset();
    return this.entries;
  }

  private *addRowset(): Steps {
    const writer = new EntryWriter(this.heap, this.owner, this.schema);
    this.entries.push(yield* writer.fromRuns(this.collector.runs.splice(0), this.version));
  }
}
