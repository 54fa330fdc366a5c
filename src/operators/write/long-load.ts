// The loading of many rows, which itself loads on first use.

import type { QueryContext } from '../../pipeline/query-context.js';
import { formatOf } from '../../storage/entry-writer.js';
import type { MergedColumn } from '../../storage/merged-column.js';
import type { RowsetEntry } from '../../storage/rowset.js';
import { MAX_BUFFERED_STRING_BYTES } from '../../storage/run-collector.js';
import type { TableSchema } from '../../storage/schema.js';
import { RUN_ROWS } from '../../storage/sort-keys.js';
import { TEXT_NUMBER } from '../../storage/text-pool.js';
import { isString } from '../../types/sql-type.js';
import type { Steps } from '../../types/steps.js';
import { Chunk } from '../../wasm/chunk.js';
import type { Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import { type LoadJob, loadJobsFactory, startJobs } from './load-jobs.js';
import { PooledColumn } from './pooled-column.js';
import { RowsetLoad } from './rowset-load.js';

/** Fewer rows are not worth a message to a worker. */
const MIN_SHARED_ROWS = RUN_ROWS / 2;

/** A load that pools each column of strings outside the key, and shares its work with the workers. */
export class LongLoad extends RowsetLoad {
  private readonly workspace: Pointer;
  /** `byColumn` is indexed by the columns' positions, and `pooled` has the same without the gaps. */
  private readonly byColumn: readonly (PooledColumn | undefined)[];
  private readonly pooled: readonly PooledColumn[];
  /** The steps that see the last batches into their pools. */
  private pooling?: Steps;

  constructor(query: QueryContext, schema: TableSchema) {
    const { heap, arena, data } = query;
    const format = formatOf(schema);
    const isPooled = format.types.map(
      (type, column) => isString(type) && !format.key.some((key) => key.column === column),
    );
    super(query, schema, {
      ...format,
      types: format.types.map((type, column) => (isPooled[column] ? TEXT_NUMBER : type)),
    });
    this.workspace = heap.createArena(arena);
    this.byColumn = isPooled.map((is) =>
      is ? new PooledColumn(heap, arena, this.workspace, data.threads > 1) : undefined,
    );
    this.pooled = this.byColumn.filter((column) => column !== undefined);
  }

  override append({ columns, rowCount }: Chunk, scratch: Scratch): void {
    const numbered = columns.map(
      (vector, column) => this.byColumn[column]?.number(vector, rowCount, scratch) ?? vector,
    );
    super.append(new Chunk(numbered, rowCount), scratch);
  }

  override *makeRoom(): Steps {
    const { pooled } = this;
    // A lone thread takes the texts in while they are in its cache.
    if (this.query.data.threads === 1) yield* this.startPooling();
    const textBytes = pooled.reduce((bytes, { newBytes }) => bytes + newBytes, 0);
    if (textBytes <= MAX_BUFFERED_STRING_BYTES && !this.isRunFull(textBytes)) return;
    if (this.pooling) yield* this.pooling;
    const pooledBytes = pooled.reduce((bytes, { pool, waitingBytes }) => bytes + pool.bytes + waitingBytes, 0);
    for (const column of pooled) column.newBytes = 0;
    // Workers pool the run's texts while this thread writes the run, and goes on to the next.
    this.pooling = this.startPooling();
    yield* this.endRun(pooledBytes);
  }

  override *finish(version: number): Steps<RowsetEntry> {
    const { collector } = this;
    if (this.pooling) yield* this.pooling;
    const pooling = this.startPooling();
    yield* collector.finish();
    yield* pooling;
    this.query.heap.free(this.workspace);
    return yield* this.writer.fromRuns(collector.runs, version, (columns) => this.writeColumns(columns));
  }

  private start(jobs: readonly LoadJob[]): Steps {
    return startJobs(jobs, this.query.data.threads > 1 && this.rowCount >= MIN_SHARED_ROWS, this.query);
  }

  /** The longest jobs go first, here and in `writeColumns`, so that the threads end together. */
  private startPooling(): Steps {
    const columns = this.pooled.toSorted((left, right) => right.waitingBytes - left.waitingBytes);
    return this.start(columns.flatMap((column) => column.takeBatch()));
  }

  private writeColumns(columns: readonly MergedColumn[]): Steps {
    const bytes = this.byColumn.map((pooled) => pooled?.pool.bytes ?? 0);
    const jobs = columns.map((merged) => ({ ...merged, pool: this.byColumn[merged.column]?.pool.address }));
    return this.start(jobs.sort((left, right) => bytes[right.column] - bytes[left.column]));
  }
}

export const LONG_LOAD_FACTORIES = { loadJobs: loadJobsFactory };
