import { RoundRobinBuffer } from '../pipeline/chunk-buffer.js';
import { type DriverContext, Operator, type OperatorFactory, type OperatorSpec } from '../pipeline/operator.js';
import { RowBuffer } from '../storage/row-buffer.js';
import { routeToTablets } from '../storage/tablet-router.js';
import type { SqlType } from '../types/sql-type.js';
import { Chunk } from '../wasm/chunk.js';
import { Selection } from '../wasm/selection.js';

/** Brings all the rows that agree on one column to the same driver, in no order. */
export interface ShuffleSpec extends OperatorSpec {
  readonly kind: 'shuffle';
  readonly slot: number;
  readonly types: readonly SqlType[];
  readonly column: number;
}

/** An outbox is sent once it holds this many chunks, so that even the last is seldom short. */
const CHUNKS_PER_OUTBOX = 3.5;

class Shuffle extends Operator {
  override readonly counters = { multiGets: 0, valuesFetched: 0 };
  private readonly buffer: RoundRobinBuffer;
  /** For each driver, this one too. */
  private outboxes: RowBuffer[] = [];
  /** The outbox that is being sent, and its first row that has not been. */
  private sending?: { readonly receiver: number; next: number };
  private isInputActive = true;
  /** A lone driver hands its chunks straight on. */
  private passing?: Chunk;

  constructor(
    private readonly spec: ShuffleSpec,
    driver: DriverContext,
  ) {
    super(driver);
    this.buffer = new RoundRobinBuffer(driver, this.query.getSlot(spec.slot), spec.types, this.counters);
  }

  override prepare(): void {
    this.outboxes = Array.from({ length: this.driver.dop }, () => new RowBuffer(this.heap, this.query.arena));
  }

  override hasOutput(): boolean {
    if (this.passing || this.buffer.hasChunk) return true;
    return this.sending ? this.buffer.hasRoom : this.isFinishing && this.isInputActive;
  }

  override needsInput(): boolean {
    return !this.sending;
  }

  override isFinished(): boolean {
    return this.buffer.isDrained;
  }

  override pushChunk(chunk: Chunk): void {
    if (this.driver.dop === 1) this.passing = chunk;
    else this.route(chunk);
  }

  /** Sending comes first, so that siblings are fed before this driver turns to its own share. */
  override pullChunk(): Chunk | undefined {
    const { passing, sending, buffer } = this;
    this.passing = undefined;
    if (passing) return passing;
    this.scratch.reset();
    if (sending && buffer.reserve()) this.sendChunk(sending);
    else if (buffer.hasChunk) return buffer.take(this.scratch);
    else if (!sending && this.isFinishing) this.sendRest();
    return undefined;
  }

  private route({ columns, rowCount }: Chunk): void {
    const { scratch, outboxes } = this;
    const key = columns[this.spec.column].flat();
    const chunk = new Chunk(columns.with(this.spec.column, key), rowCount);
    scratch.reset();
    // Hashed twice, or a driver's keys would crowd one part of a table that goes by their plain hashes.
    for (const [receiver, rows] of routeToTablets([key, key], rowCount, outboxes.length, scratch).entries())
      if (rows) outboxes[receiver].append(chunk.select(rows));
    this.chooseOutbox();
  }

  private chooseOutbox(): void {
    const minRows = this.isFinishing ? 1 : CHUNKS_PER_OUTBOX * this.query.settings.chunk_rows;
    const receiver = this.outboxes.findIndex(({ rowCount }) => rowCount >= minRows);
    this.sending = receiver < 0 ? undefined : { receiver, next: 0 };
  }

  private sendChunk(sending: NonNullable<Shuffle['sending']>): void {
    const { scratch } = this;
    const outbox = this.outboxes[sending.receiver];
    const count = Math.min(this.query.settings.chunk_rows, outbox.rowCount - sending.next);
    this.buffer.put(outbox.view(scratch).select(Selection.range(sending.next, count, scratch)), sending.receiver);
    sending.next += count;
    if (sending.next < outbox.rowCount) return;
    outbox.clear();
    this.chooseOutbox();
  }

  private sendRest(): void {
    this.chooseOutbox();
    if (this.sending || !this.isInputActive) return;
    this.isInputActive = false;
    this.buffer.finishInput();
  }
}

export const shuffleFactory: OperatorFactory<ShuffleSpec> = {
  share: ({ slot }, query, dop) => query.setSlot(slot, RoundRobinBuffer.share(query, dop)),
  create: (spec, driver) => new Shuffle(spec, driver),
};
