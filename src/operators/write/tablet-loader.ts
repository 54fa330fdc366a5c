import { EntryWriter, formatOf } from '../../storage/entry-writer.js';
import { MERGE_BYTES_PER_ROW, mergeRoomOf } from '../../storage/memory-budget.js';
import { MAX_ROWSET_ROWS, type RowsetEntry, rowCountOf } from '../../storage/rowset.js';
import { RunCollector } from '../../storage/run-collector.js';
import type { TableSchema } from '../../storage/schema.js';
import { RUN_ROWS } from '../../storage/sort-keys.js';
import { inSegmentOrder, segmentValuesOf } from '../../storage/struct-columns.js';
import type { Steps } from '../../types/steps.js';
import { Chunk } from '../../wasm/chunk.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';

/**
 * A rowset must stay small enough to rewrite within the merge reserve. Its rows may use this share, and its indexes the
 * rest.
 */
const ROOM_SHARE = 3 / 4;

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

  *append({ columns, rowCount: addedRows }: Chunk, scratch: Scratch): Steps {
    const { collector } = this;
    collector.append(
      new Chunk(inSegmentOrder(columns.map((column) => segmentValuesOf(column, addedRows, scratch))), addedRows),
    );
    const room = mergeRoomOf(this.heap) * ROOM_SHARE;
    if (!collector.isFull && collector.bufferedBytes + collector.bufferedRows * MERGE_BYTES_PER_ROW < room) return;
    yield* collector.makeRoom();
    const { runs } = collector;
    const rowCount = runs.reduce((rows, run) => rows + rowCountOf(this.heap, run), 0);
    const cost = runs.reduce((bytes, run) => bytes + this.heap.kernels.ownedBytes(run), rowCount * MERGE_BYTES_PER_ROW);
    // The next run is likely to cost what these did.
    if (rowCount + RUN_ROWS > MAX_ROWSET_ROWS || cost + cost / runs.length > room) yield* this.addRowset();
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
