import { type DriverContext, Operator, type OperatorFactory, type OperatorSpec } from '../../pipeline/operator.js';
import type { QueryContext } from '../../pipeline/query-context.js';
import type { KeyColumn } from '../../storage/key-codec.js';
import { mergeInputs } from '../../storage/merging-reader.js';
import { rowsPerStep } from '../../storage/rows-per-step.js';
import { RowsetReader, type RowsReader } from '../../storage/rows-reader.js';
import { rowCountOf } from '../../storage/rowset.js';
import type { StoredColumn } from '../../storage/stored-rows.js';
import type { Chunk } from '../../wasm/chunk.js';
import type { Pointer } from '../../wasm/heap.js';
import { Scratch } from '../../wasm/scratch.js';
import { readWordList, wordAddress, writeWordList } from '../../wasm/word-list.js';
import { chooseCuts, rowsBeforeCut } from './key-slices.js';
import { type PublishedRuns, publishedRuns, type RunsSpec } from './shared-runs.js';

/** The last phase of a sort: merges the runs that a `RunSink` left in the slot. Its morsels are slices by key. */
export interface MergeSourceSpec extends OperatorSpec, RunsSpec {
  readonly kind: 'mergeSource';
  /** With several drivers, this slot holds a list of words: how many slices they have taken, and then the cuts. */
  readonly slicesSlot: number;
  readonly columns: readonly StoredColumn[];
  readonly key: readonly KeyColumn[];
  /** Leading columns of the key. Rows that agree on them stay in one morsel. */
  readonly sliceKey: readonly KeyColumn[];
}

/** Slices are few, since all their cuts are chosen in one step. */
const MAX_SLICES = 64;

function runsOf(spec: MergeSourceSpec, query: QueryContext): PublishedRuns {
  return publishedRuns(query, spec, spec.columns.length);
}

function chunkRowsOf({ columns }: MergeSourceSpec, { heap, settings }: QueryContext, runs: readonly Pointer[]): number {
  return runs.reduce((rows, run) => Math.min(rows, rowsPerStep(heap, run, columns)), settings.chunk_rows);
}

/** A slice fits a gather's window, unless that leaves it too few rows of each run. Long texts are not sliced. */
function sliceCountOf(spec: MergeSourceSpec, query: QueryContext): number {
  const { runs } = runsOf(spec, query);
  const { morsel_rows, chunk_rows } = query.settings;
  const rowCount = runs.reduce((rows, run) => rows + rowCountOf(query.heap, run), 0);
  if (rowCount <= morsel_rows || chunkRowsOf(spec, query, runs) < chunk_rows) return 1;
  return Math.min(MAX_SLICES, Math.ceil((2 * rowCount) / Math.max(morsel_rows, runs.length * chunk_rows)));
}

class MergeSource extends Operator {
  override readonly counters = { runs: 0, slices: 0 };
  private published!: PublishedRuns;
  private chunkRows = 0;
  /** The row and the run of each cut. */
  private cutWords: number[] = [];
  private merge?: { readonly arena: Pointer; readonly reader: RowsReader };
  private isDone = false;

  constructor(
    private readonly spec: MergeSourceSpec,
    driver: DriverContext,
  ) {
    super(driver);
  }

  override prepare(): void {
    const { heap, query, spec } = this;
    this.published = runsOf(spec, query);
    this.chunkRows = chunkRowsOf(spec, query, this.published.runs);
    this.cutWords = readWordList(heap, query.getSlot(spec.slicesSlot)).slice(1);
    if (this.driver.index === 0) this.counters.runs = this.published.runs.length;
  }

  override hasOutput(): boolean {
    return !this.isDone;
  }

  override isFinished(): boolean {
    return this.isDone;
  }

  override pullChunk(): Chunk | undefined {
    const reader = this.merge?.reader;
    this.scratch.reset();
    if (reader?.isDone === false) return reader.read(this.scratch, this.chunkRows)?.toChunk(this.spec.columns);
    this.takeSlice();
    return undefined;
  }

  private takeSlice(): void {
    const { heap, query, spec } = this;
    const { runs, tieBreaker } = this.published;
    const slices = query.getSlot(spec.slicesSlot);
    const slice = slices ? heap.atomicAdd(wordAddress(slices, 0), 1) : this.counters.slices;
    if (this.merge) heap.free(this.merge.arena);
    this.isDone = slice > this.cutWords.length / 2;
    if (this.isDone) return;
    this.morsel = slice;
    this.counters.slices++;
    const [starts, ends] = [this.rowsBefore(slice - 1), this.rowsBefore(slice)];
    const inputs = runs
      .map((rowset, run) => ({ rowset, reader: new RowsetReader(heap, rowset, 0, starts?.[run], ends?.[run]) }))
      .filter(({ reader }) => !reader.isDone);
    const arena = heap.createArena(query.arena);
    const key = [...spec.key, ...tieBreaker];
    this.merge = { arena, reader: mergeInputs({ heap, arena, inputs, key, windowRows: this.chunkRows }) };
  }

  /** Nothing before the first slice and after the last. */
  private rowsBefore(cut: number): number[] | undefined {
    const { [2 * cut]: row, [2 * cut + 1]: rowset } = this.cutWords;
    return rowset ? rowsBeforeCut(this.published.runs, this.spec.sliceKey, { rowset, row }, this.scratch) : undefined;
  }
}

export const mergeSourceFactory: OperatorFactory<MergeSourceSpec> = {
  parallelism: sliceCountOf,
  share(spec, query, dop) {
    if (dop === 1) return;
    const scratch = new Scratch(query.heap, query.arena);
    const cuts = chooseCuts(runsOf(spec, query).runs, spec.sliceKey, sliceCountOf(spec, query), scratch);
    query.setSlot(
      spec.slicesSlot,
      writeWordList(query.heap, query.arena, [0, ...cuts.flatMap(({ row, rowset }) => [row, rowset])]),
    );
    scratch.release();
  },
  create: (spec, driver) => new MergeSource(spec, driver),
};
