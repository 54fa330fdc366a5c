import { type DriverContext, Operator, type OperatorFactory, type OperatorSpec } from '../pipeline/operator.js';
import { packParcel } from '../pipeline/parcel.js';
import type { Steps } from '../types/steps.js';
import type { Chunk } from '../wasm/chunk.js';
import type { Pointer } from '../wasm/heap.js';
import { writeWordList } from '../wasm/word-list.js';

/** Keeps the rows of a shared plan, in order, as a list of parcels in the slot. It has one driver. */
export interface SharedSinkSpec extends OperatorSpec {
  readonly kind: 'sharedSink';
  readonly slot: number;
}

class SharedSink extends Operator {
  private readonly parcels: Pointer[] = [];

  constructor(
    private readonly slot: number,
    driver: DriverContext,
  ) {
    super(driver);
  }

  override pushChunk(chunk: Chunk): void {
    this.parcels.push(packParcel(this.heap, this.query.arena, chunk, 0));
  }

  override setFinishing(): void {
    super.setFinishing();
    this.work = this.publish();
  }

  private *publish(): Steps {
    this.query.setSlot(this.slot, writeWordList(this.heap, this.query.arena, this.parcels));
    yield;
  }
}

export const sharedSinkFactory: OperatorFactory<SharedSinkSpec> = {
  create: ({ slot }, driver) => new SharedSink(slot, driver),
};
