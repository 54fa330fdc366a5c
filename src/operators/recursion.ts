import { type DriverContext, Operator, type OperatorFactory, type OperatorSpec } from '../pipeline/operator.js';
import { openParcel, packParcel } from '../pipeline/parcel.js';
import type { Round } from '../pipeline/query-context.js';
import { BLOB, hasDistinctEquals, isNested, type SqlType } from '../types/sql-type.js';
import { Chunk } from '../wasm/chunk.js';
import type { Pointer } from '../wasm/heap.js';
import { equalityKeysOf } from '../wasm/nested-keys.js';
import { writeWordList } from '../wasm/word-list.js';
import { GroupCounter } from './group-limit.js';
import { keptParcels } from './shared-sink.js';

/**
 * `WITH RECURSIVE`. Its input is the first rows. It then runs the pipelines of its loop in rounds, each over the rows
 * that the last one added, until one adds none. Rows go on as they come, so a limit can end it. It runs on the calling thread.
 */
export interface RecursionSpec extends OperatorSpec {
  readonly kind: 'recursion';
  readonly loop: number;
  readonly types: readonly SqlType[];
  /** Whether a row that has come before is left out. */
  readonly isDistinct: boolean;
  /** A round reads its working table from the first slot, and leaves its rows in the second, as a shared plan does. */
  readonly workingSlot: number;
  readonly resultSlot: number;
}

class Recursion extends Operator {
  override readonly counters = { rounds: 0 };
  private readonly seen?: GroupCounter;
  private input?: Chunk;
  /** The next round's working table, and the arena that it lies in. */
  private added: Pointer[] = [];
  private addedArena: Pointer = 0;
  private workingArena: Pointer = 0;
  private round?: Round;
  /** What is left of the rows of a round that is over, the last first. */
  private results?: Pointer[];
  private isDone = false;

  constructor(
    private readonly spec: RecursionSpec,
    driver: DriverContext,
  ) {
    super(driver);
    const keyTypes = spec.types.map((type) => (isNested(type) && hasDistinctEquals(type) ? BLOB : type));
    this.seen = spec.isDistinct ? new GroupCounter(keyTypes, this.query) : undefined;
  }

  override hasOutput(): boolean {
    return this.input !== undefined || (this.isFinishing && !this.isDone && this.round?.isOver !== false);
  }

  override isFinished(): boolean {
    return this.isDone;
  }

  override pushChunk(chunk: Chunk): void {
    this.scratch.reset();
    this.take(chunk);
  }

  override pullChunk(): Chunk | undefined {
    const { input, round, spec, scratch } = this;
    this.input = undefined;
    if (input) return this.add(input);
    this.results ??= round ? keptParcels(round.query, spec.resultSlot).reverse() : [];
    const parcel = this.results.pop();
    scratch.reset();
    if (parcel) this.take(openParcel(parcel, spec.types, scratch));
    else this.startRound();
    return undefined;
  }

  private take(chunk: Chunk): void {
    this.input = chunk;
    this.work = this.seen?.reserve(chunk.rowCount);
  }

  /** Lazy columns are read here, since the rows of each round may be of another table. */
  private add({ columns, rowCount }: Chunk): Chunk | undefined {
    const { heap, scratch, seen } = this;
    const values = columns.map((column) => column.flat());
    const keys = seen && values.map((vector) => equalityKeysOf(vector, rowCount, scratch));
    const all = new Chunk(values, rowCount);
    const rows = keys ? all.select(seen.select(keys, rowCount, { start: 0, end: 1 }, scratch)) : all;
    if (rows.rowCount === 0) return undefined;
    this.addedArena ||= heap.createArena(this.query.arena);
    this.added.push(packParcel(heap, this.addedArena, rows, 0));
    return rows;
  }

  private startRound(): void {
    const { heap, query, spec, added, addedArena } = this;
    this.round?.free();
    if (this.workingArena) heap.free(this.workingArena);
    this.round = this.results = undefined;
    this.workingArena = addedArena;
    this.addedArena = 0;
    this.added = [];
    this.isDone = added.length === 0;
    if (this.isDone) return;
    query.setSlot(spec.workingSlot, writeWordList(heap, addedArena, [writeWordList(heap, addedArena, added)]));
    this.counters.rounds++;
    this.round = query.startRound?.(spec.loop);
  }
}

export const recursionFactory: OperatorFactory<RecursionSpec> = {
  create: (spec, driver) => new Recursion(spec, driver),
};
