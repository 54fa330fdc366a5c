import { AccountLayout } from '../bindings/generated.js';
import type { RowsetEntry, Tablet } from '../storage/rowset.js';
import type { Value } from '../types/value.js';
import type { Heap, Pointer } from '../wasm/heap.js';
import { MemoryAccount } from '../wasm/memory-account.js';
import type { Caller } from './caller.js';
import type { Settings } from './settings.js';

/** What every thread knows of one run of a query. Plain data. */
export interface QueryData {
  /** The block that `QueryContext.allocateState` gave. It is the query's arena too. */
  readonly state: Pointer;
  /** A round of a recursion has an arena of its own, which starts with its own copy of the slots. */
  readonly roundArena?: Pointer;
  readonly settings: Settings;
  readonly parameters: readonly Value[];
  /** The tablets of each table in the plan, at the version that the query has pinned. */
  readonly tables: readonly (readonly Tablet[])[];
  /** The ids of the rowsets that have been left in their file, since no scan or lookup could find a row there. */
  readonly unreadRowsets?: ReadonlySet<number>;
  /** How many threads may run its drivers. */
  readonly threads: number;
  /** The query is a `DirectRun`, whose rows are few. */
  readonly isDirect?: boolean;
}

// The state: its account, a cancel flag, a count of wake-ups, then the slots.
const CANCELLED = AccountLayout.byteLength;
const WAKE_COUNT = CANCELLED + 4;
const SLOTS = CANCELLED + 8;

/** One run of the pipelines of a loop. Its end wakes the query. */
export interface Round {
  readonly query: QueryContext;
  readonly isOver: boolean;
  free(): void;
}

/** One thread's view of a running query. */
export class QueryContext {
  /** Freed whole once every thread has left the query, however it ends. */
  arena!: Pointer;
  settings!: Settings;
  parameters!: readonly Value[];
  data!: QueryData;
  runNumber = 0;
  /** Starts a round of a loop. Only the calling thread has this and the next three. */
  startRound?: (loop: number) => Round;
  /** Keeps the query's memory until the work has ended, however the query ends. */
  outlast?: (work: Promise<unknown>) => void;
  /** Works as `wake` does, but this thread's drivers go on only after the events that are due. */
  wakeAfterEvents?: () => void;
  /**
   * Has up to `count` workers each run the operator, which does its work and gives no rows. Its failure is the query's.
   * The function that this gives takes the work back from workers that have not begun.
   */
  enlist?: (operator: { readonly kind: string; readonly title: string }, count: number) => () => void;
  private slots!: Pointer;
  private knownAccount?: MemoryAccount;
  private localCaller?: Caller;

  /** `wakeLocalDrivers` stands in for a notification that this thread would send to itself. */
  constructor(
    readonly heap: Heap,
    data: QueryData,
    private readonly wakeLocalDrivers: () => void,
    localCaller?: Caller,
  ) {
    this.beginRun(data, localCaller);
  }

  /** A small statement keeps its context, for the operators that it keeps. */
  beginRun(data: QueryData, localCaller?: Caller): void {
    this.runNumber++;
    this.data = data;
    this.localCaller = localCaller;
    this.arena = data.roundArena ?? data.state;
    this.slots = data.roundArena ?? data.state + SLOTS;
    this.knownAccount = undefined;
    this.settings = data.settings;
    this.parameters = data.parameters;
  }

  static allocateState(heap: Heap, slotCount: number): Pointer {
    return MemoryAccount.allocateArena(heap, SLOTS + slotCount * 4);
  }

  /** Allocates the arena of a round, which starts with a copy of this context's slots. */
  allocateRoundArena(slotCount: number): Pointer {
    const arena = this.heap.allocate(this.arena, slotCount * 4);
    this.heap.copy(arena, this.slots, slotCount * 4);
    return arena;
  }

  get account(): MemoryAccount {
    this.knownAccount ??= new MemoryAccount(this.heap, this.data.state);
    return this.knownAccount;
  }

  /** Only drivers on the calling thread may ask. */
  get caller(): Caller {
    if (!this.localCaller) throw new Error("a worker asked for the calling thread's objects");
    return this.localCaller;
  }

  /** The rowsets, among these, in which a scan or a lookup may find a row. */
  toRead(entries: readonly RowsetEntry[]): readonly RowsetEntry[] {
    const { unreadRowsets } = this.data;
    return unreadRowsets ? entries.filter(({ id }) => !unreadRowsets.has(id)) : entries;
  }

  /** Operators find what they share through numbered slots, which the plan hands out. A slot is 0 at first. */
  getSlot(slot: number): Pointer {
    return this.heap.atomicGet(this.slots + slot * 4);
  }

  setSlot(slot: number, shared: Pointer): void {
    this.heap.atomicSet(this.slots + slot * 4, shared);
  }

  get isCancelled(): boolean {
    return this.heap.atomicGet(this.data.state + CANCELLED) !== 0;
  }

  cancel(): void {
    this.heap.atomicSet(this.data.state + CANCELLED, 1);
    this.wake();
  }

  /** Whether the query has outgrown what it was granted. Its drivers then block until the calling thread wakes them. */
  pauseIfOutgrown(): boolean {
    if (!this.account.mustPause) return false;
    if (this.account.pause()) this.wake();
    this.localCaller?.onPause?.();
    return true;
  }

  /** Call this after any change that a blocked driver of the query may be waiting for. */
  wake(): void {
    this.wakeOtherThreads();
    this.wakeLocalDrivers();
  }

  wakeOtherThreads(): void {
    this.heap.atomicAdd(this.data.state + WAKE_COUNT, 1);
    if (this.data.threads > 1) Atomics.notify(this.heap.i32, (this.data.state + WAKE_COUNT) >>> 2);
  }

  get wakeCount(): number {
    return Atomics.load(this.heap.i32, (this.data.state + WAKE_COUNT) >>> 2);
  }

  /** Resolves at the next `wake` on any thread. Gives nothing if there has been one since `wakeCount` was read. */
  nextWake(wakeCount: number): Promise<unknown> | undefined {
    const wait = Atomics.waitAsync(this.heap.i32, (this.data.state + WAKE_COUNT) >>> 2, wakeCount);
    return wait.async ? wait.value : undefined;
  }
}
