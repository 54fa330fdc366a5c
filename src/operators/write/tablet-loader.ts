import { EntryWriter, formatOf } from '../../storage/entry-writer.js';
import { MERGE_BYTES_PER_ROW, mergeRoomOf } from '../../storage/memory-budget.js';
import { MAX_ROWSET_ROWS, type RowsetEntry, rowCountOf } from '../../storage/rowset.js';
import { RunCollector } from '../../storage/run-collector.js';
import type { TableSchema } from '../../storage/schema.js';
import { allStoredColumns } from '../../storage/schema.js';
import { SmallRowsetWriter } from '../../storage/small-rowsets.js';
import { RUN_ROWS } from '../../storage/sort-keys.js';
import { StoredRows } from '../../storage/stored-rows.js';
import { inSegmentOrder, segmentValuesOf } from '../../storage/struct-columns.js';
import { MAX_BUFFERED_ROWS } from '../../storage/write-buffer.js';
import type { Steps } from '../../types/steps.js';
import { Chunk } from '../../wasm/chunk.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import type { Vector } from '../../wasm/vector.js';

/**
 * A rowset must stay small enough to rewrite within the merge reserve. Its rows may use this share, and its indexes the
 * rest.
 */
const ROOM_SHARE = 3 / 4;

/** Turns the chunks for one tablet into sorted runs, and the runs into rowsets with their indexes. */
export class TabletLoader {
  private readonly entries: RowsetEntry[] = [];
  /** There is none for as long as the rows are one short chunk, which becomes a rowset at once. */
  private collector?: RunCollector;

  constructor(
    private readonly heap: Heap,
    private readonly owner: Pointer,
    private readonly schema: TableSchema,
    private readonly version: number,
    /** Gets each full rowset, while more rows may follow. */
    private readonly onFull?: (entry: RowsetEntry) => Steps,
  ) {}

  *append({ columns, rowCount: addedRows }: Chunk, scratch: Scratch): Steps {
    const hasStructs = allStoredColumns(this.schema).length > columns.length;
    const segments = hasStructs
      ? inSegmentOrder(columns.map((column) => segmentValuesOf(column, addedRows, scratch)))
      : columns;
    if (!this.collector && this.entries.length === 0 && this.tryAtOnce(segments, addedRows, scratch)) return;
    this.collector ??= this.startCollector(scratch);
    const { collector } = this;
    collector.append(new Chunk(segments, addedRows));
    const room = mergeRoomOf(this.heap) * ROOM_SHARE;
    if (!collector.isFull && collector.bufferedBytes + collector.bufferedRows * MERGE_BYTES_PER_ROW < room) return;
    yield* collector.makeRoom();
    const { runs } = collector;
    const rowCount = runs.reduce((rows, run) => rows + rowCountOf(this.heap, run), 0);
    const cost = runs.reduce((bytes, run) => bytes + this.heap.kernels.ownedBytes(run), rowCount * MERGE_BYTES_PER_ROW);
    // The next run is likely to cost what these did.
    if (rowCount + RUN_ROWS <= MAX_ROWSET_ROWS && cost + cost / runs.length <= room) return;
    yield* this.addRowset(collector);
    if (this.onFull) yield* this.onFull(this.entries[this.entries.length - 1]);
  }

  *finish(): Steps<RowsetEntry[]> {
    const { collector } = this;
    if (collector) yield* collector.finish();
    if (collector?.runs.length) yield* this.addRowset(collector);
    return this.entries;
  }

  private tryAtOnce(segments: readonly Vector[], count: number, scratch: Scratch): boolean {
    if (count > MAX_BUFFERED_ROWS) return false;
    const vectors = segments.map((vector) => vector.flat());
    const entry = new SmallRowsetWriter(this.schema, this.owner, scratch).fromValues(vectors, count, this.version);
    if (entry) this.entries.push(entry);
    return entry !== undefined;
  }

  /** If the first chunk has been written and was not the last, its rows are taken back. */
  private startCollector(scratch: Scratch): RunCollector {
    const format = formatOf(this.schema);
    const collector = new RunCollector(this.heap, this.owner, format);
    for (const { rowset, rowCount, indexes } of this.entries.splice(0)) {
      const rows = StoredRows.span(rowset, 0, rowCount, scratch);
      collector.append(
        new Chunk(
          format.types.map((type, column) => rows.read({ column, type })),
          rowCount,
        ),
      );
      for (const block of [rowset, ...indexes]) this.heap.free(block);
    }
    return collector;
  }

  private *addRowset({ runs }: RunCollector): Steps {
    const writer = new EntryWriter(this.heap, this.owner, this.schema);
    this.entries.push(yield* writer.fromRuns(runs.splice(0), this.version));
  }
}
