import type { QueryContext } from '../../pipeline/query-context.js';
import { RowBuffer } from '../../storage/row-buffer.js';
import type { Chunk } from '../../wasm/chunk.js';
import type { Scratch } from '../../wasm/scratch.js';

/** Regroups a join's outer chunks into batches, with all their columns. */
export class OuterBatches {
  private buffer?: RowBuffer;
  /** The rows in the buffer that await a probe. The buffer itself is cleared late, since the last output points into it. */
  private waitingRows = 0;
  private input?: Chunk;
  private inputRowsTaken = 0;
  private mustFlush = false;

  /** If `batchRows` is not given, each chunk is a batch. */
  constructor(
    private readonly query: QueryContext,
    private readonly batchRows: number | undefined,
  ) {}

  /** Whether `take` would get anywhere. */
  get hasWork(): boolean {
    return this.input !== undefined || (this.mustFlush && this.waitingRows > 0);
  }

  push(chunk: Chunk): void {
    this.input = chunk;
    this.inputRowsTaken = 0;
    this.mustFlush = false;
  }

  /** The waiting rows become a batch, however few. */
  flush(): void {
    this.mustFlush = true;
  }

  /** The next batch, if it is complete. It is valid until the next call. */
  take(scratch: Scratch): Chunk | undefined {
    const { input, batchRows } = this;
    if (batchRows === undefined) {
      this.input = undefined;
      return input;
    }
    if (input) this.fill(input, batchRows);
    if (!this.mustFlush && this.waitingRows < batchRows) return undefined;
    this.waitingRows = 0;
    return this.buffer?.view(scratch);
  }

  free(): void {
    this.buffer?.free();
    this.buffer = this.input = undefined;
    this.waitingRows = 0;
  }

  private fill(input: Chunk, batchRows: number): void {
    this.buffer ??= new RowBuffer(this.query.heap, this.query.arena);
    if (this.waitingRows === 0) this.buffer.clear();
    const count = Math.min(input.rowCount - this.inputRowsTaken, batchRows - this.waitingRows);
    this.buffer.append(input, this.inputRowsTaken, count);
    this.waitingRows += count;
    this.inputRowsTaken += count;
    if (this.inputRowsTaken === input.rowCount) this.input = undefined;
  }
}
