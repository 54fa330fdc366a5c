import type { QueryContext } from '../../pipeline/query-context.js';
import { EntryWriter, formatOf } from '../../storage/entry-writer.js';
import { MERGE_BYTES_PER_ROW, mergeRoomOf } from '../../storage/memory-budget.js';
import { MAX_ROWSET_ROWS, type RowsetEntry } from '../../storage/rowset.js';
import type { RowsetFormat } from '../../storage/rowset-writer.js';
import { RunCollector } from '../../storage/run-collector.js';
import type { TableSchema } from '../../storage/schema.js';
import { RUN_ROWS } from '../../storage/sort-keys.js';
import type { Steps } from '../../types/steps.js';
import type { Chunk } from '../../wasm/chunk.js';
import type { Scratch } from '../../wasm/scratch.js';

/**
 * A rowset must stay small enough to rewrite within the merge reserve. If it has indexes, its rows may use this share,
 * and the indexes the rest.
 */
const ROOM_SHARE_BESIDE_INDEXES = 3 / 4;

/** The rows of one rowset while they arrive, as sorted runs. */
export class RowsetLoad {
  /** The rowset can take no further run. */
  isFull = false;
  readonly collector: RunCollector;
  protected rowCount = 0;
  protected readonly writer: EntryWriter;
  private runBytes = 0;

  /** `format` is that of the runs. */
  constructor(
    protected readonly query: QueryContext,
    private readonly schema: TableSchema,
    format: RowsetFormat = formatOf(schema),
  ) {
    this.collector = new RunCollector(query.heap, query.arena, format);
    this.writer = new EntryWriter(query.heap, query.arena, schema);
  }

  /** The chunk has a column for each segment. `makeRoom` must follow while it lives. */
  append(rows: Chunk, _scratch: Scratch): void {
    this.collector.append(rows);
    this.rowCount += rows.rowCount;
  }

  *makeRoom(): Steps {
    if (this.isRunFull(0)) yield* this.endRun(0);
  }

  *finish(version: number): Steps<RowsetEntry> {
    yield* this.collector.finish();
    return yield* this.writer.fromRuns(this.collector.runs, version);
  }

  /** `otherBytes` is what the run's rows take outside the collector. */
  protected isRunFull(otherBytes: number): boolean {
    const { isFull, bufferedBytes, bufferedRows } = this.collector;
    return isFull || bufferedBytes + otherBytes + bufferedRows * MERGE_BYTES_PER_ROW >= this.room;
  }

  /** `otherBytes` is what all the rows take outside the runs. */
  protected *endRun(otherBytes: number): Steps {
    const { rowCount } = this;
    const { runs } = this.collector;
    yield* this.collector.makeRoom();
    this.runBytes += this.query.heap.kernels.ownedBytes(runs[runs.length - 1]);
    const cost = this.runBytes + otherBytes + rowCount * MERGE_BYTES_PER_ROW;
    // The next run is likely to cost as much as the earlier ones did on average.
    this.isFull = rowCount + RUN_ROWS > MAX_ROWSET_ROWS || cost + cost / runs.length > this.room;
  }

  private get room(): number {
    return mergeRoomOf(this.query.heap) * (this.schema.indexes.length > 0 ? ROOM_SHARE_BESIDE_INDEXES : 1);
  }
}
