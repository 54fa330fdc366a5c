import { type DriverContext, Operator, type OperatorSpec } from '../pipeline/operator.js';
import { openParcel, packParcel } from '../pipeline/parcel.js';
import type { Round } from '../pipeline/query-context.js';
import type { SqlType } from '../types/sql-type.js';
import { Chunk } from '../wasm/chunk.js';
import type { Pointer } from '../wasm/heap.js';
import { writeWordList } from '../wasm/word-list.js';
import { keptParcels } from './shared-sink.js';

/**
 * `WITH RECURSIVE`. Its input is the first rows. It then runs the pipelines of its loop in rounds, each over the rows
 * that the last one added, until one adds none. It runs on the calling thread.
 */
export interface RoundsSpec extends OperatorSpec {
  readonly loop: number;
  /** The column types of the input, and of each round's rows. */
  readonly types: readonly SqlType[];
  /** Whether a row that changes nothing is left out of the next round. */
  readonly isDistinct: boolean;
  /** A round reads its working table from the first slot, and leaves its rows in the second, as a shared plan does. */
  readonly workingSlot: number;
  readonly resultSlot: number;
  /** The slot in which the step finds the result so far, if it reads that. */
  readonly recurringSlot?: number;
}

/** Lazy columns are read at once, since the rows of each round may be of another table. */
function flattened({ columns, rowCount }: Chunk): Chunk {
  return new Chunk(
    columns.map((column) => column.flat()),
    rowCount,
  );
}

/** Runs a recursion's rounds, and frees what each needed once the next has its rows. */
export abstract class Rounds<Spec extends RoundsSpec> extends Operator {
  override readonly counters = { rounds: 0 };
  /** The next round's working table, and the arena of what that round reads. */
  protected added: Pointer[] = [];
  private nextArena: Pointer = 0;
  private workingArena: Pointer = 0;
  private round?: Round;
  /** What is left of the rows of a round that is over, the last first. */
  private results?: Pointer[];
  protected hasEnded = false;

  constructor(
    protected readonly spec: Spec,
    driver: DriverContext,
  ) {
    super(driver);
  }

  /** Gets each chunk of the first rows, and of every round. It is flat, and valid until the next. */
  protected abstract take(chunk: Chunk): void;

  /** All of a round's rows have been taken. This must lead to `startRound`. */
  protected abstract endRound(): void;

  override hasOutput(): boolean {
    return this.isFinishing && !this.hasEnded && this.round?.isOver !== false;
  }

  override pushChunk(chunk: Chunk): void {
    this.scratch.reset();
    this.take(flattened(chunk));
  }

  override pullChunk(): Chunk | undefined {
    const { round, spec, scratch } = this;
    this.results ??= round ? keptParcels(round.query, spec.resultSlot).reverse() : [];
    const parcel = this.results.pop();
    scratch.reset();
    if (parcel) this.take(flattened(openParcel(parcel, spec.types, scratch)));
    else this.endRound();
    return undefined;
  }

  /** A copy that lasts until the next round is over. */
  protected forNextRound(rows: Chunk): Pointer {
    this.nextArena ||= this.heap.createArena(this.query.arena);
    return packParcel(this.heap, this.nextArena, rows, 0);
  }

  protected startRound(recurring: readonly Pointer[]): void {
    const { heap, query, spec, added, nextArena } = this;
    this.round?.free();
    if (this.workingArena) heap.free(this.workingArena);
    this.round = this.results = undefined;
    this.workingArena = nextArena;
    this.nextArena = 0;
    this.added = [];
    this.hasEnded = added.length === 0;
    if (this.hasEnded) return;
    this.publish(spec.workingSlot, added);
    if (spec.recurringSlot !== undefined) this.publish(spec.recurringSlot, recurring);
    this.counters.rounds++;
    this.round = query.startRound?.(spec.loop);
  }

  private publish(slot: number, parcels: readonly Pointer[]): void {
    const { heap, workingArena } = this;
    this.query.setSlot(slot, writeWordList(heap, workingArena, [writeWordList(heap, workingArena, parcels)]));
  }
}
