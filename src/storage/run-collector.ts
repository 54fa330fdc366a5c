import { widthOf } from '../types/sql-type.js';
import type { Steps } from '../types/steps.js';
import { type Chunk, MAX_CHUNK_ROWS } from '../wasm/chunk.js';
import type { Heap, Pointer } from '../wasm/heap.js';
import { Scratch } from '../wasm/scratch.js';
import { Selection } from '../wasm/selection.js';
import { Cutoff } from './cutoff.js';
import { RepeatFilter } from './repeat-filter.js';
import { RowBuffer } from './row-buffer.js';
import { readRef } from './row-ref.js';
import { meanTextBytes } from './rows-per-step.js';
import { type RowsetFormat, RowsetWriter } from './rowset-writer.js';
import { RUN_ROWS } from './sort-keys.js';
import { LazyVector } from './stored-rows.js';

/** Very long strings end a run early, so that their unencoded copies stay small. */
export const MAX_BUFFERED_STRING_BYTES = 2 ** 25;

/** A run is sorted in one step, and each comparison of texts this long on average may read them whole. */
const LONG_TEXT_BYTES = 2 ** 12;
const MAX_BUFFERED_LONG_TEXT_BYTES = 2 ** 22;

/** A top-N of a few rows waits for this many before it sorts, so that a short query sorts once. */
const MIN_ROWS_TO_CUT = 512;

/** Runs this long make the merge's tree at most three levels deeper than full ones. */
const MIN_ENDED_RUN_ROWS = RUN_ROWS / 8;

/** Turns chunks into sorted runs, each a small rowset. This is the first phase of a load and of a sort. */
export class RunCollector {
  runs: Pointer[] = [];
  /** The rows that the cutoff kept out of the buffer. */
  rowsDropped = 0;
  /** An estimate for the lazy columns, which the buffer does not count. */
  private longTextBytes = 0;
  private lazyTextBytes = 0;
  private chunkCount = 0;
  private spansMorsels = false;
  private cutoff?: Cutoff;
  private readonly losers: RepeatFilter;
  /** The rows that are in no run yet. */
  buffer: RowBuffer;
  private readonly writer: RowsetWriter;
  private readonly scratch: Scratch;

  /** Only the first `keptRows` rows in key order are wanted. */
  constructor(
    private readonly heap: Heap,
    private readonly owner: Pointer,
    private readonly format: RowsetFormat,
    private readonly keptRows: number = Infinity,
    private readonly onCutoff?: (cutoff: Cutoff) => void,
  ) {
    this.buffer = new RowBuffer(heap, owner);
    this.losers = new RepeatFilter(owner);
    this.writer = new RowsetWriter(heap, owner, format);
    this.scratch = new Scratch(heap, owner);
  }

  /** `makeRoom` must run before the next `append`. */
  get isFull(): boolean {
    const { rowCount, stringBytes } = this.buffer;
    // A scan that waits for the cutoff may read very many rows for each that comes here.
    const fewestRows = this.onCutoff && this.chunkCount > 1 ? 1 : MIN_ROWS_TO_CUT;
    if (rowCount >= Math.max(2 * this.keptRows, fewestRows)) return true;
    if (stringBytes + this.longTextBytes > Math.max(MAX_BUFFERED_LONG_TEXT_BYTES, rowCount * LONG_TEXT_BYTES))
      return true;
    return rowCount + MAX_CHUNK_ROWS > RUN_ROWS || stringBytes > MAX_BUFFERED_STRING_BYTES;
  }

  get bufferedRows(): number {
    return this.buffer.rowCount;
  }

  /** About the most that the next run will take. */
  get bufferedBytes(): number {
    const rowBytes = this.format.types.reduce((bytes, type) => bytes + widthOf(type), 0);
    return this.buffer.rowCount * rowBytes + this.buffer.stringBytes + this.lazyTextBytes;
  }

  append(chunk: Chunk): void {
    this.chunkCount++;
    const contenders = this.cutoff?.select(chunk, this.scratch, this.losers);
    const count = contenders?.count ?? chunk.rowCount;
    this.rowsDropped += chunk.rowCount - count;
    // A top-N reads lazy columns for its winners alone.
    if (count > 0 && this.keptRows === Infinity) this.countLongTexts(chunk);
    if (count > 0) this.buffer.append(contenders && count < chunk.rowCount ? chunk.select(contenders) : chunk);
    this.scratch.reset();
  }

  *makeRoom(): Steps {
    if (this.keptRows <= this.buffer.rowCount / 2) this.dropUnwantedRows();
    else yield* this.writeRun();
  }

  /** Ends the run at the end of a morsel. That is of no more use once a short one, or a top-N, has had to go on. */
  *endMorsel(): Steps {
    const { rowCount } = this.buffer;
    this.spansMorsels ||= rowCount > 0 && (rowCount < MIN_ENDED_RUN_ROWS || this.keptRows < rowCount);
    if (!this.spansMorsels) yield* this.writeRun();
  }

  *finish(): Steps {
    yield* this.writeRun();
    this.buffer.free();
    this.scratch.release();
  }

  /** Judges by the rowset of the first row. */
  private countLongTexts({ columns, rowCount }: Chunk): void {
    for (const vector of columns) {
      if (!(vector instanceof LazyVector)) continue;
      const { rowset } = readRef(this.heap, vector.rows.refs, 0);
      const meanBytes = rowset && meanTextBytes(this.heap, rowset, vector.source);
      this.lazyTextBytes += meanBytes * rowCount;
      if (meanBytes > LONG_TEXT_BYTES) this.longTextBytes += meanBytes * rowCount;
    }
  }

  /** Lazy columns stay lazy, so a top-N reads them for its winners alone. */
  private dropUnwantedRows(): void {
    const rows = this.buffer.view(this.scratch);
    const kept = new RowBuffer(this.heap, this.owner);
    kept.append(rows.select(this.wantedInOrder(rows)));
    this.buffer.free();
    this.buffer = kept;
    this.scratch.reset();
  }

  private *writeRun(): Steps {
    if (Math.min(this.buffer.rowCount, this.keptRows) === 0) return;
    const rows = this.buffer.view(this.scratch);
    this.runs.push(yield* this.writer.writeSelected(rows, this.wantedInOrder(rows), this.runs.length > 0));
    this.buffer.clear();
    this.longTextBytes = this.lazyTextBytes = 0;
    this.scratch.reset();
  }

  /** If they are as many as are wanted, the last becomes the cutoff. */
  private wantedInOrder(rows: Chunk): Selection {
    const { scratch, keptRows, format } = this;
    const order = this.writer.sort(rows, scratch);
    if (keptRows > 0 && keptRows <= rows.rowCount && format.key.length > 0) {
      this.cutoff = new Cutoff(format.key, rows.select(new Selection(order + (keptRows - 1) * 4, 1, scratch)), scratch);
      this.onCutoff?.(this.cutoff);
    }
    return new Selection(order, Math.min(rows.rowCount, keptRows), scratch);
  }
}
