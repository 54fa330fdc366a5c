import type { DriverContext, OperatorFactory } from '../pipeline/operator.js';
import { packParcel } from '../pipeline/parcel.js';
import { BLOB, hasDistinctEquals, isNested } from '../types/sql-type.js';
import type { Chunk } from '../wasm/chunk.js';
import type { Pointer } from '../wasm/heap.js';
import { equalityKeysOf } from '../wasm/nested-keys.js';
import { GroupCounter } from './group-limit.js';
import { Rounds, type RoundsSpec } from './rounds.js';

/** A recursion whose result is the rows of all its rounds. They go on as they come, so a limit can end it. */
export interface RecursionSpec extends RoundsSpec {
  readonly kind: 'recursion';
}

class Recursion extends Rounds<RecursionSpec> {
  private readonly seen?: GroupCounter;
  private readonly recurring: Pointer[] = [];
  private input?: Chunk;

  constructor(spec: RecursionSpec, driver: DriverContext) {
    super(spec, driver);
    const keyTypes = spec.types.map((type) => (isNested(type) && hasDistinctEquals(type) ? BLOB : type));
    this.seen = spec.isDistinct ? new GroupCounter(keyTypes, this.query) : undefined;
  }

  override hasOutput(): boolean {
    return this.input !== undefined || super.hasOutput();
  }

  override isFinished(): boolean {
    return this.hasEnded;
  }

  override pullChunk(): Chunk | undefined {
    const { input, heap, scratch, seen } = this;
    if (!input) return super.pullChunk();
    this.input = undefined;
    const keys = seen && input.columns.map((vector) => equalityKeysOf(vector.flat(), input.rowCount, scratch));
    const rows = keys ? input.select(seen.select(keys, input.rowCount, { start: 0, end: 1 }, scratch)) : input;
    if (rows.rowCount === 0) return undefined;
    this.added.push(this.forNextRound(rows));
    if (this.spec.recurringSlot !== undefined) this.recurring.push(packParcel(heap, this.query.arena, rows, 0));
    return rows;
  }

  protected take(chunk: Chunk): void {
    this.input = chunk;
    this.work = this.seen?.reserve(chunk.rowCount);
  }

  protected endRound(): void {
    this.startRound(this.recurring);
  }
}

export const recursionFactory: OperatorFactory<RecursionSpec> = {
  create: (spec, driver) => new Recursion(spec, driver),
};
