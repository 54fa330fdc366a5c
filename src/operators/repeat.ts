import { type DriverContext, Operator, type OperatorFactory, type OperatorSpec } from '../pipeline/operator.js';
import { type Chunk, MAX_CHUNK_ROWS } from '../wasm/chunk.js';
import type { Pointer } from '../wasm/heap.js';
import { Selection } from '../wasm/selection.js';

/** Gives each row as many times as one of its columns says. */
export interface RepeatSpec extends OperatorSpec {
  readonly kind: 'repeat';
  /** The position of a BIGINT column without NULLs. */
  readonly times: number;
}

class Repeat extends Operator {
  private input?: Chunk;
  /** How often each row of the input is still to come. */
  private counts: Pointer = 0;
  private row = 0;

  constructor(
    private readonly times: number,
    driver: DriverContext,
  ) {
    super(driver);
  }

  override prepare(): void {
    this.counts = this.heap.allocate(this.query.arena, MAX_CHUNK_ROWS * 8);
  }

  override hasOutput(): boolean {
    return this.input !== undefined;
  }

  override pushChunk(chunk: Chunk): void {
    this.heap.copy(this.counts, chunk.columns[this.times].flat().data, chunk.rowCount * 8);
    this.input = chunk;
    this.row = 0;
  }

  override pullChunk(): Chunk | undefined {
    const { input, heap, scratch } = this;
    if (!input) return undefined;
    const capacity = this.query.settings.chunk_rows;
    scratch.reset();
    const indices = scratch.allocate(capacity * 4);
    const count = heap.kernels.takeRepeats(this.counts, this.row, input.rowCount, capacity, indices);
    if (count < capacity) this.input = undefined;
    else this.row = heap.get(indices + (count - 1) * 4);
    return input.select(new Selection(indices, count, scratch));
  }
}

export const repeatFactory: OperatorFactory<RepeatSpec> = { create: ({ times }, driver) => new Repeat(times, driver) };
