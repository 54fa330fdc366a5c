import { type DriverContext, Operator, type OperatorFactory, type OperatorSpec } from '../pipeline/operator.js';
import { Parcel, packParcel } from '../pipeline/parcel.js';
import type { QueryContext } from '../pipeline/query-context.js';
import type { Steps } from '../types/steps.js';
import type { Chunk } from '../wasm/chunk.js';
import type { Pointer } from '../wasm/heap.js';
import { readWordList, wordAddress, writeWordList } from '../wasm/word-list.js';

/** Keeps the rows of a shared plan as parcels. The slot has a list for each driver, which `keptParcels` puts in order. */
export interface SharedSinkSpec extends OperatorSpec {
  readonly kind: 'sharedSink';
  readonly slot: number;
}

/** The sort is stable, and one driver took all of a morsel, so the rows are in the order that one thread would give. */
export function keptParcels(query: QueryContext, slot: number): Pointer[] {
  const { heap } = query;
  const lists = readWordList(heap, query.getSlot(slot)).map((list) => readWordList(heap, list));
  const parcels = lists.length === 1 ? lists[0] : lists.flat();
  return parcels.length < 2
    ? parcels
    : parcels.sort((left, right) => heap.get(left + Parcel.morsel) - heap.get(right + Parcel.morsel));
}

class SharedSink extends Operator {
  private readonly parcels: Pointer[] = [];
  private currentMorsel = 0;

  constructor(
    private readonly slot: number,
    driver: DriverContext,
  ) {
    super(driver);
  }

  override beginMorsel(morsel: number): void {
    this.currentMorsel = morsel;
  }

  override pushChunk(chunk: Chunk): void {
    this.parcels.push(packParcel(this.heap, this.query.arena, chunk, this.currentMorsel));
  }

  override setFinishing(): void {
    super.setFinishing();
    this.work = this.publish();
  }

  private *publish(): Steps {
    const { heap, query } = this;
    heap.set(wordAddress(query.getSlot(this.slot), this.driver.index), writeWordList(heap, query.arena, this.parcels));
    yield;
  }
}

export const sharedSinkFactory: OperatorFactory<SharedSinkSpec> = {
  share: ({ slot }, query, dop) => query.setSlot(slot, writeWordList(query.heap, query.arena, new Array(dop).fill(0))),
  create: ({ slot }, driver) => new SharedSink(slot, driver),
};
