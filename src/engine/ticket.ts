import type { Execution } from '../pipeline/execution.js';
import type { Manifest } from '../storage/manifest.js';
import type { Refusal } from '../wasm/memory-account.js';
import { outOfMemory } from '../wasm/memory-errors.js';
import type { Cancellation } from './cancellation.js';

/** The reader of a stream, which takes rows while their statement still runs. */
export interface StreamReader {
  /** The time since which the statement has been as far ahead of its reader as it may be. */
  readonly idleSince?: number;
  /** Asked before rows are handed over. */
  mayDeliver?: () => boolean;
  /** Makes a reader that was turned away ask again. */
  wake(): void;
  /** Resolves when the reader asks for rows. Gives no promise if it is waiting for them already. */
  whenWanted(): Promise<void> | undefined;
}

/** Work that needs memory, and can be started again if it gets none. */
export interface AdmissionRequest {
  readonly cancellation: Cancellation;
  /** The most that it may hold, however much is free. */
  readonly ceiling?: number;
  /** The version that it keeps alive. */
  readonly manifest?: Manifest;
  readonly reader?: StreamReader;
  /** Forgets the rows of an attempt that failed. Without this there is only one attempt. */
  readonly rewind?: () => void;
  /** This is called when waiting cannot help. It merges deleted rows away, and resolves to whether it did. */
  readonly reclaim?: () => Promise<boolean>;
}

/** A stream may grow by this share, and by this many bytes more, before it has to ask again. */
const GROWTH_STEP_SHARE = 1 / 4;
const GROWTH_STEP_BYTES = 2 ** 16;
/** A driver pauses only between chunks, and the first chunk of a grouping or a sort takes about half of this. */
const UNPAUSED_BYTES_PER_THREAD = 2 ** 20;

/** What `Admission` knows of one statement, over all its attempts. */
export class Ticket {
  /** What is set aside for it. Nothing is known, and nothing set aside, before its first failure. */
  claim = 0;
  /** The allowance of the statement's next attempt, as `assembly/memory/account.ts` describes it. */
  allowance = Infinity;
  margin = 0;
  /** Why its last attempt failed. */
  error?: unknown;
  refusal?: Refusal;
  wasEvicted = false;
  /**
   * The statement was admitted without room for its claim, since no statement that would end by itself was in its way.
   */
  isLastResort = false;
  /** Whether its last attempt failed while streams held the memory, so that it waits for a stream to end. */
  awaitsStreams = false;
  /** It has had a last attempt beside streams that nobody reads. */
  triedBesideIdleStreams = false;
  /** The statements whose old versions are in its way. */
  awaited?: readonly Ticket[];
  /** The statements that held the columns of a file which are in its way. */
  columnHolders?: readonly Ticket[];
  hasEvicted = false;
  /** The time at which a later statement first took memory that this one was waiting for. */
  overtakenAt?: number;
  hasDelivered = false;
  /** Whether the reader has asked for its first rows, but may not be given them yet. */
  isWithheld = false;
  grewAt = 0;
  isDone = false;
  private execution?: Execution;

  constructor(
    readonly request: AdmissionRequest,
    /** The statement's place in the order of arrival. */
    readonly number: number,
  ) {}

  get held(): number {
    return this.execution?.query.account.held ?? 0;
  }

  get canRestart(): boolean {
    return this.request.rewind !== undefined && !this.hasDelivered;
  }

  get idleSince(): number | undefined {
    return this.execution && this.request.reader?.idleSince;
  }

  /** Whether an attempt is under way, and has neither failed nor come to its end. */
  get isLive(): boolean {
    return this.execution?.query.isCancelled === false;
  }

  get hasWorkAhead(): boolean {
    return (this.execution?.pipelinesLeft ?? 0) > 1;
  }

  /** What a stream may come to hold before it next pauses. */
  get heldAtNextPause(): number {
    const threads = this.hasWorkAhead ? (this.execution?.query.data.threads ?? 0) : 0;
    return this.held + threads * UNPAUSED_BYTES_PER_THREAD;
  }

  get isPaused(): boolean {
    return this.execution?.query.account.isPaused ?? false;
  }

  /** Call this before the execution starts, and `leave` before it is freed. */
  enter(execution: Execution): void {
    this.execution = execution;
    const { ceiling } = this.request;
    if (this.canRestart) execution.query.account.restrict(Math.min(this.allowance, ceiling ?? Infinity), this.margin);
    else if (ceiling) execution.query.account.restrict(ceiling, 0);
  }

  leave(): void {
    this.refusal ??= this.execution?.query.account.refusal;
    this.execution = undefined;
    this.isWithheld = false;
  }

  /** Stops the attempt, so that it gives its memory back and starts again later. */
  evict(): void {
    if (!this.isLive) return;
    this.wasEvicted = true;
    this.refusal = { wanted: this.held, bytesHeldByOthers: Infinity };
    this.execution?.cancel(outOfMemory('another statement needed it'));
  }

  allowGrowth(): void {
    this.grantStep();
    this.execution?.query.wake();
  }

  /** Rows cannot be taken back, so from the first on the statement may use the margin that others leave. */
  beginDelivery(): void {
    this.hasDelivered = true;
    this.claim = 0;
    this.allowance = Infinity;
    this.execution?.query.account.restrict(this.request.ceiling ?? Infinity, 0);
    this.grantStep();
  }

  private grantStep(): void {
    this.grewAt = performance.now();
    this.execution?.query.account.pauseAbove(this.held * (1 + GROWTH_STEP_SHARE) + GROWTH_STEP_BYTES);
  }
}
