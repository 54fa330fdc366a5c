import { type DriverContext, Operator, type OperatorFactory, type OperatorSpec } from '../pipeline/operator.js';
import { BIGINT } from '../types/sql-type.js';
import { Chunk, MAX_CHUNK_ROWS } from '../wasm/chunk.js';
import type { Pointer } from '../wasm/heap.js';
import { Selection } from '../wasm/selection.js';
import { FlatVector } from '../wasm/vector.js';

/** Gives each row as many times as one of its columns says. */
export interface RepeatSpec extends OperatorSpec {
  readonly kind: 'repeat';
  /** The position of a BIGINT column without NULLs. */
  readonly times: number;
  /** Whether to add a BIGINT column: how many copies of the row are left, with this one. */
  readonly countsDown: boolean;
}

class Repeat extends Operator {
  private input?: Chunk;
  /** How often each row of the input is still to come. */
  private counts: Pointer = 0;
  private row = 0;

  constructor(
    private readonly spec: RepeatSpec,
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
    this.heap.copy(this.counts, chunk.columns[this.spec.times].flat().data, chunk.rowCount * 8);
    this.input = chunk;
    this.row = 0;
  }

  override pullChunk(): Chunk | undefined {
    const { input, heap, scratch } = this;
    if (!input) return undefined;
    const capacity = this.query.settings.chunk_rows;
    scratch.reset();
    const indices = scratch.allocate(capacity * 4);
    const countdown = scratch.allocate(capacity * 8);
    const count = heap.kernels.takeRepeats(this.counts, this.row, input.rowCount, capacity, indices, countdown);
    if (count < capacity) this.input = undefined;
    else this.row = heap.get(indices + (count - 1) * 4);
    const rows = input.select(new Selection(indices, count, scratch));
    return this.spec.countsDown ? new Chunk([...rows.columns, new FlatVector(BIGINT, countdown, 0)], count) : rows;
  }
}

export const repeatFactory: OperatorFactory<RepeatSpec> = { create: (spec, driver) => new Repeat(spec, driver) };
