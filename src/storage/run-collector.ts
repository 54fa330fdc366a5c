import type { Steps } from '../types/steps.js';
import { type Chunk, MAX_CHUNK_ROWS } from '../wasm/chunk.js';
import type { Heap, Pointer } from '../wasm/heap.js';
import { RowBuffer } from '../wasm/row-buffer.js';
import { Scratch } from '../wasm/scratch.js';
import { Selection } from '../wasm/selection.js';
import { type RowsetFormat, RowsetWriter } from './rowset-writer.js';
import { RUN_ROWS } from './sort-keys.js';

/** Very long strings end a run early, so that their unencoded copies stay small. */
const MAX_BUFFERED_STRING_BYTES = 2 ** 25;

/** Turns chunks into sorted runs, each a small rowset. This is the first phase of a load and of a sort. */
export class RunCollector {
  runs: Pointer[] = [];
  private buffer: RowBuffer;
  private readonly writer: RowsetWriter;
  private readonly scratch: Scratch;

  /** Only the first `keptRows` rows in key order are wanted. */
  constructor(
    private readonly heap: Heap,
    private readonly owner: Pointer,
    format: RowsetFormat,
    private readonly keptRows: number = Infinity,
  ) {
    this.buffer = new RowBuffer(heap, owner);
    this.writer = new RowsetWriter(heap, owner, format);
    this.scratch = new Scratch(heap, owner);
  }

  /** `makeRoom` must run before the next `append`. */
  get isFull(): boolean {
    return this.buffer.rowCount + MAX_CHUNK_ROWS > RUN_ROWS || this.buffer.stringBytes > MAX_BUFFERED_STRING_BYTES;
  }

  append(chunk: Chunk): void {
    this.buffer.append(chunk);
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
    this.runs.push(yield* this.writer.writeSelected(rows, this.wantedInOrder(rows)));
    this.buffer.clear();
    this.scratch.reset();
  }

  private wantedInOrder(rows: Chunk): Selection {
    return new Selection(this.writer.sort(rows, this.scratch), Math.min(rows.rowCount, this.keptRows), this.scratch);
  }
}
