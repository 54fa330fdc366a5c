// Nobody knows what a statement needs before it has run. So each starts at once, and one that is refused memory frees
// all that it took, and waits here until a larger claim fits. It fails only once it has had the memory to itself.

import type { Manifest } from '../storage/manifest.js';
import type { Platform } from '../types/platform.js';
import type { Heap } from '../wasm/heap.js';
import { overOwnLimit, Shortage } from '../wasm/memory-errors.js';
import type { Store } from './store.js';
import { StreamGrowth } from './stream-growth.js';
import { type AdmissionRequest, Ticket } from './ticket.js';

/** How long a statement waits for a stream that nobody reads, and lets later statements go ahead of it. */
const PATIENCE_MS = 2000;
/**
 * Nothing signals when a running statement frees memory or a stream goes idle, so waiters are checked at this interval.
 */
const POLL_MS = 10;
/** Each failure multiplies a small claim by this, so that the failed attempts together cost about as much as the last. */
const CLAIM_GROWTH = 4;

// These are shares of the memory that tables leave.
/** What a statement that can start again leaves free, for short queries and for streams. */
const MARGIN_SHARE = 1 / 4;
/** A statement counts as alone while others hold no more. Short queries can so go on beside the largest. */
const NEGLIGIBLE_SHARE = 1 / 32;

/** What admission needs of its database. */
export interface AdmissionHost {
  readonly heap: Heap;
  readonly platform: Platform;
  readonly head: Manifest;
  readonly store?: Pick<Store, 'evictAll' | 'heldBytes'>;
  /** The memory of table versions that the head no longer lists. */
  supersededBytes(): number;
}

/** Memory that its holder can do without, as a watch can without its state. */
export interface Cache {
  readonly bytes: number;
  evict(): void;
}

/** The working memory that is taken, in bytes. */
interface Load {
  /** The bytes in use, and the bytes that are set aside for the statements that run. */
  readonly claimed: number;
  /** The same, but counting only what is set aside for statements with small claims. */
  readonly claimedBySmall: number;
  /** The bytes held by the streams that cannot start again. */
  readonly streams: number;
  readonly abandonedStreams: number;
}

type Attempt<Result> = (ticket: Ticket) => Promise<Result>;

interface Waiter {
  readonly resolve: () => void;
  readonly reject: (reason: unknown) => void;
}

function sumOf(tickets: Iterable<Ticket>, bytesOf: (ticket: Ticket) => number): number {
  let bytes = 0;
  for (const ticket of tickets) bytes += bytesOf(ticket);
  return bytes;
}

function unusedClaimOf({ claim, held }: Ticket): number {
  return Math.max(0, claim - held);
}

function isAbandoned({ idleSince }: Ticket): boolean {
  return idleSince !== undefined && performance.now() - idleSince >= PATIENCE_MS;
}

/** Shares the memory among statements. */
export class Admission {
  /** This is called while statements wait, so that background work can step aside. */
  onShortage?: () => void;
  /** These caches give their memory up to any statement that is refused some. */
  readonly caches: Set<Cache> = new Set();
  private readonly heap: Heap;
  private readonly running = new Set<Ticket>();
  private readonly waiting = new Map<Ticket, Waiter>();
  private readonly growth: StreamGrowth;
  /**
   * The waiter that later statements have overtaken for too long. Until its next attempt ends, others start only with a
   * small allowance.
   */
  private favoured?: Ticket;
  private ticketCount = 0;
  private isReviewDue = false;
  private timer?: ReturnType<typeof setTimeout>;

  constructor(private readonly host: AdmissionHost) {
    this.heap = host.heap;
    this.growth = new StreamGrowth(this.heap, this.running, PATIENCE_MS);
  }

  /** The first attempt starts within this call. An attempt that fails must leave nothing behind. */
  run<Result>(request: AdmissionRequest, attempt: Attempt<Result>): Promise<Result> {
    const ticket = new Ticket(request, this.ticketCount++);
    if (request.reader) request.reader.mayDeliver = (): boolean => this.mayDeliver(ticket);
    this.start(ticket, this.favoured ? this.spareAllowance() / 2 : Infinity);
    return this.runAttempt(ticket, attempt);
  }

  /** Evicts all the caches, and returns whether there were any. */
  evictCaches(): boolean {
    const caches = [...this.caches];
    this.caches.clear();
    for (const cache of caches) cache.evict();
    return caches.length > 0;
  }

  /** Every statement comes through here, and a chain of promises costs it less than an async function. */
  private runAttempt<Result>(ticket: Ticket, attempt: Attempt<Result>): Promise<Result> {
    const retry = (error: unknown): Promise<Result> => this.retry(ticket, attempt, error);
    try {
      return attempt(ticket).then((result) => {
        this.finish(ticket);
        return result;
      }, retry);
    } catch (error) {
      return retry(error);
    }
  }

  private async retry<Result>(ticket: Ticket, attempt: Attempt<Result>, error: unknown): Promise<Result> {
    const { ceiling = Infinity } = ticket.request;
    try {
      if (error instanceof Shortage && (ticket.refusal?.wanted ?? 0) > ceiling) throw overOwnLimit(ceiling);
      if (!ticket.canRestart || !(ticket.wasEvicted || error instanceof Shortage)) throw error;
      ticket.error = error;
      this.stop(ticket);
      await this.prepareRetry(ticket);
    } catch (failure) {
      this.finish(ticket);
      throw failure;
    }
    return this.runAttempt(ticket, attempt);
  }

  private stop(ticket: Ticket): void {
    this.running.delete(ticket);
    if (this.favoured === ticket) this.favoured = undefined;
    if (this.timer) this.reviewSoon();
  }

  private finish(ticket: Ticket): void {
    ticket.isDone = true;
    this.stop(ticket);
  }

  private get available(): number {
    return this.heap.limit - this.heap.kernels.storedBytes();
  }

  private get negligible(): number {
    return this.available * NEGLIGIBLE_SHARE;
  }

  private heldByStreams(counts: (stream: Ticket) => boolean = () => true): number {
    return sumOf(this.running, (ticket) => (ticket.hasDelivered && counts(ticket) ? ticket.held : 0));
  }

  /** The memory that other statements may still be granted while the favoured one counts as running alone. */
  private spareAllowance(): number {
    return Math.max(
      0,
      this.negligible - sumOf(this.running, ({ allowance }) => (allowance < Infinity ? allowance : 0)),
    );
  }

  private start(ticket: Ticket, allowance: number, isLastResort = false): void {
    ticket.allowance = allowance;
    ticket.margin = isLastResort ? this.lastMarginOf(ticket) : this.available * MARGIN_SHARE;
    ticket.isLastResort = isLastResort;
    ticket.wasEvicted = false;
    ticket.refusal = undefined;
    this.running.add(ticket);
  }

  /** The memory that a last attempt must leave free for streams. It is small once those streams are abandoned. */
  private lastMarginOf({ triedBesideIdleStreams }: Ticket): number {
    const free = this.heap.limit - this.heap.kernels.usedBytes();
    return Math.min(free / 2, triedBesideIdleStreams ? this.negligible : this.available * MARGIN_SHARE);
  }

  /** Resolves once the next attempt has been admitted, and rejects if none could succeed. */
  private async prepareRetry(ticket: Ticket): Promise<void> {
    const { cancellation, reader, rewind, reclaim } = ticket.request;
    cancellation.throwIfCancelled();
    rewind?.();
    if (this.findsRoomInStore(ticket)) {
      // Its next attempt needs no larger claim.
    } else if (this.evictCaches() || this.wasCrowdedOut(ticket)) {
      const need = Math.max(ticket.refusal?.wanted ?? 0, ticket.claim, this.negligible / CLAIM_GROWTH ** 2);
      // A claim that is far too large would wait for statements that are not in its way.
      ticket.claim = Math.max(2 * need, Math.min(need * CLAIM_GROWTH, this.available * MARGIN_SHARE));
      const streams = this.heldByStreams();
      const others = (ticket.refusal?.bytesHeldByOthers ?? 0) - streams;
      ticket.awaitsStreams = ticket.isLastResort && streams > 0 && others <= this.negligible;
    } else if (!this.awaitOldVersions(ticket)) {
      if (!(await reclaim?.())) throw ticket.error;
      ticket.awaited = undefined;
      // What has just been merged away may be kept by statements too.
      this.awaitOldVersions(ticket);
    }
    const wanted = reader?.whenWanted();
    if (wanted) await wanted;
    cancellation.throwIfCancelled();
    await new Promise<void>((resolve, reject) => {
      this.waiting.set(ticket, { resolve, reject });
      cancellation.onCancel((reason) => this.dismiss(ticket, reason));
      this.reviewSoon();
    });
  }

  /** Evicts a file's columns, or makes the ticket wait for the statements that hold them. Returns whether either helps. */
  private findsRoomInStore(ticket: Ticket): boolean {
    const { store } = this.host;
    if (!store) return false;
    // After the first time, what is evicted may be just what the failed attempt had loaded.
    const isFirstEviction = store.evictAll() && !ticket.hasEvicted;
    ticket.hasEvicted = true;
    const { heldBytes } = store;
    const wouldFit = heldBytes > this.negligible && (ticket.refusal?.wanted ?? 0) <= this.available + heldBytes;
    ticket.columnHolders = wouldFit && !isFirstEviction ? [...this.running].filter((other) => !isAbandoned(other)) : [];
    return isFirstEviction || ticket.columnHolders.length > 0;
  }

  private wasCrowdedOut({ refusal, allowance, isLastResort }: Ticket): boolean {
    // Planning has no account to note a refusal in.
    if (!refusal) return this.heap.kernels.workingBytes() > this.negligible || (this.running.size > 0 && !isLastResort);
    return (
      refusal.wanted <= this.available && (refusal.bytesHeldByOthers > this.negligible || refusal.wanted > allowance)
    );
  }

  /**
   * Makes the ticket wait for statements that pin old table versions, and returns whether it will. A ticket that
   * already waits is never waited for, which prevents deadlock.
   */
  private awaitOldVersions(ticket: Ticket): boolean {
    if (ticket.awaited) return false;
    const { host } = this;
    const holders = [...this.running, ...this.waiting.keys()].filter(
      ({ request: { manifest }, awaited }) => manifest && manifest !== host.head && !awaited,
    );
    if (holders.length === 0 || host.supersededBytes() <= this.negligible) return false;
    ticket.awaited = holders;
    return true;
  }

  private mayDeliver(ticket: Ticket): boolean {
    if (ticket.hasDelivered || ticket.isDone) return true;
    if (!ticket.isLive) return false;
    ticket.isWithheld = !this.growth.mayBegin(ticket);
    if (ticket.isWithheld) this.reviewSoon();
    else ticket.beginDelivery();
    return ticket.hasDelivered;
  }

  private dismiss(ticket: Ticket, reason: unknown): void {
    this.waiting.get(ticket)?.reject(reason);
    this.waiting.delete(ticket);
  }

  /** One review serves a burst of events, and comes after the results of the calls that ended have been let go. */
  readonly reviewSoon = (): void => {
    if (this.isReviewDue) return;
    this.isReviewDue = true;
    this.host.platform.yieldToHost(() => {
      this.isReviewDue = false;
      this.review();
    });
  };

  private review(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.heap.isRetired) return;
    const streamsWait = this.growth.review();
    if (this.waiting.size > 0) this.admitWaiters(streamsWait);
    if (streamsWait || this.waiting.size > 0) this.timer = setTimeout(this.reviewSoon, POLL_MS);
  }

  /** Small claims go first, unless a larger one has been overtaken for too long. */
  private admitWaiters(streamsWait: boolean): void {
    const ready = [...this.waiting.keys()].filter(
      ({ awaited = [], columnHolders = [] }) =>
        !awaited.some((other) => !other.isDone && !other.awaited && !isAbandoned(other)) &&
        !columnHolders.some((other) => this.running.has(other) && !isAbandoned(other)),
    );
    this.favourOldest(ready);
    const rank = (ticket: Ticket): number => (ticket === this.favoured ? -1 : ticket.claim);
    let load = this.measureLoad();
    for (const ticket of ready.sort((one, other) => rank(one) - rank(other))) {
      if (streamsWait && ticket.claim > this.negligible) continue;
      this.consider(ticket, load);
      if (this.running.has(ticket)) load = this.measureLoad();
    }
    if (this.waiting.size === 0) return;
    this.onShortage?.();
    // A stream that nobody has begun to read would keep its memory for ever.
    for (const ticket of this.running) if (ticket.canRestart && ticket.idleSince !== undefined) ticket.evict();
  }

  private favourOldest(ready: readonly Ticket[]): void {
    let oldest: Ticket | undefined;
    for (const ticket of ready)
      if (!ticket.awaitsStreams && ticket.number < (oldest?.number ?? Infinity)) oldest = ticket;
    if (!oldest) return;
    const now = performance.now();
    for (const { number } of this.running) if (number > oldest.number) oldest.overtakenAt ??= now;
    // While earlier statements are in its way, the oldest waiter gains nothing from holding up the later ones.
    const { number, overtakenAt = now } = oldest;
    const earlier = sumOf(this.running, (other) => (other.number < number && other.canRestart ? other.held : 0));
    if (now - overtakenAt > PATIENCE_MS && earlier <= this.negligible) this.favoured ??= oldest;
  }

  private measureLoad(): Load {
    const { running, negligible } = this;
    const working = this.heap.kernels.workingBytes();
    return {
      claimed: working + sumOf(running, unusedClaimOf),
      claimedBySmall: working + sumOf(running, (ticket) => (ticket.claim <= negligible ? unusedClaimOf(ticket) : 0)),
      streams: this.heldByStreams(),
      abandonedStreams: this.heldByStreams(isAbandoned),
    };
  }

  /** Admits the waiter, dismisses it, or leaves it to wait. */
  private consider(ticket: Ticket, load: Load): void {
    const { available, negligible, favoured } = this;
    const { claim } = ticket;
    if (favoured && favoured !== ticket) {
      if (claim <= this.spareAllowance() && load.claimedBySmall + claim <= available) this.admit(ticket, claim, false);
      return;
    }
    // A small statement ends before large ones use what they reserved, so their unused claims do not count against it.
    const fits =
      claim <= negligible
        ? load.claimedBySmall + claim <= available
        : load.claimed + claim <= available * (1 - MARGIN_SHARE);
    if (load.streams < (ticket.refusal?.bytesHeldByOthers ?? 0) / 2) ticket.awaitsStreams = false;
    // A stream need never end, so a statement first tries what the streams leave.
    const immovable = ticket.awaitsStreams ? load.abandonedStreams : load.streams;
    if (fits) {
      this.admit(ticket, Infinity, false);
    } else if (load.claimed - immovable <= negligible) {
      const outwaits = ticket.awaitsStreams && immovable > negligible;
      const isHopeless = outwaits && ticket.triedBesideIdleStreams;
      ticket.triedBesideIdleStreams = outwaits;
      if (isHopeless) this.dismiss(ticket, ticket.error);
      else this.admit(ticket, Infinity, true);
    }
  }

  private admit(ticket: Ticket, allowance: number, isLastResort: boolean): void {
    this.start(ticket, allowance, isLastResort);
    this.waiting.get(ticket)?.resolve();
    this.waiting.delete(ticket);
  }
}
