import type { Steps } from '../types/steps.js';
import { type Chunk, MAX_CHUNK_ROWS } from '../wasm/chunk.js';
import type { Heap, Pointer } from '../wasm/heap.js';
import { RowBuffer } from '../wasm/row-buffer.js';
import { Scratch } from '../wasm/scratch.js';
import { Selection } from '../wasm/selection.js';
import { Cutoff } from './cutoff.js';
import { type RowsetFormat, RowsetWriter } from './rowset-writer.js';
import { RUN_ROWS } from './sort-keys.js';

/** Very long strings end a run early, so that their unencoded copies stay small. */
const MAX_BUFFERED_STRING_BYTES = 2 ** 25;

/** A top-N of a few rows waits for this many before it sorts, so that a short query sorts once. */
const MIN_ROWS_TO_CUT = 512;

/** Turns chunks into sorted runs, each a small rowset. This is the first phase of a load and of a sort. */
export class RunCollector {
  runs: Pointer[] = [];
  /** Those that the cutoff kept out of the buffer. */
  rowsDropped = 0;
  private cutoff?: Cutoff;
  private buffer: RowBuffer;
  private readonly writer: RowsetWriter;
  private readonly scratch: Scratch;

  /** Only the first `keptRows` rows in key order are wanted. */
  constructor(
    private readonly heap: Heap,
    private readonly owner: Pointer,
    private readonly format: RowsetFormat,
    private readonly keptRows: number = Infinity,
  ) {
    this.buffer = new RowBuffer(heap, owner);
    this.writer = new RowsetWriter(heap, owner, format);
    this.scratch = new Scratch(heap, owner);
  }

  /** `makeRoom` must run before the next `append`. */
  get isFull(): boolean {
    const { rowCount, stringBytes } = this.buffer;
    if (rowCount >= Math.max(2 * this.keptRows, MIN_ROWS_TO_CUT)) return true;
    return rowCount + MAX_CHUNK_ROWS > RUN_ROWS || stringBytes > MAX_BUFFERED_STRING_BYTES;
  }

  append(chunk: Chunk): void {
    const contenders = this.cutoff?.select(chunk, this.scratch);
    const count = contenders?.count ?? chunk.rowCount;
    this.rowsDropped += chunk.rowCount - count;
    if (count > 0) this.buffer.append(contenders && count < chunk.rowCount ? chunk.select(contenders) : chunk);
    this.scratch.reset();
  }

  *makeRoom(): Steps {
    if (this.keptRows <= this.buffer.rowCount / 2) this.dropUnwantedRows();
    else yield* this.writeRun();
  }

  *finish(): Steps {
    yield* this.writeRun();
    this.buffer.free();
    this.scratch.release();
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
    this.scratch.reset();
  }

  /** If they are as many as are wanted, the last becomes the cutoff. */
  private wantedInOrder(rows: Chunk): Selection {
    const { scratch, keptRows, format } = this;
    const order = this.writer.sort(rows, scratch);
    if (keptRows > 0 && keptRows <= rows.rowCount && format.key.length > 0) {
      this.cutoff = new Cutoff(format.key, rows.select(new Selection(order + (keptRows - 1) * 4, 1, scratch)), scratch);
    }
    return new Selection(order, Math.min(rows.rowCount, keptRows), scratch);
  }
}
