import type { Heap } from '../wasm/heap.js';
import type { Ticket } from './ticket.js';

/** Up to this share of the memory that tables leave, all streams grow as they like. */
const FREE_GROWTH_SHARE = 1 / 4;
/** A hash table that doubles holds its old and its new form at once. */
const ROOM_PER_HELD_BYTE = 3;

/**
 * A stream that has handed over rows cannot start again, so it pauses each time that it has grown by a step. Were many
 * to grow together, each could be left with a part of what it needs. So beyond a point one leads, and the rest wait.
 */
export class StreamGrowth {
  private leader?: Ticket;

  /** Nobody waits for a stream that has not grown for `patienceMs`. */
  constructor(
    private readonly heap: Heap,
    private readonly running: ReadonlySet<Ticket>,
    private readonly patienceMs: number,
  ) {}

  /** A stream with work still to come, as in a later branch of a `UNION`, keeps its first rows while others grow. */
  mayBegin(stream: Ticket): boolean {
    const willGrow = (other: Ticket): boolean => other.hasWorkAhead && (other.isPaused || this.isGrowing(other));
    return !stream.hasWorkAhead || !this.isTight(willGrow);
  }

  /** Lets streams go on where it is safe. Returns whether any still wait. */
  review(): boolean {
    const isTight = this.isTight(() => true);
    let someWait = false;
    for (const stream of this.running) {
      if (stream.isWithheld) {
        if (this.mayBegin(stream)) stream.request.reader?.wake();
        someWait = true;
      } else if (stream.isPaused) {
        if ((!isTight || this.takeLead(stream)) && this.makeRoom(stream)) stream.allowGrowth();
        else someWait = true;
      }
    }
    return someWait;
  }

  private isGrowing({ isDone, grewAt }: Ticket): boolean {
    return !isDone && performance.now() - grewAt < this.patienceMs;
  }

  private isTight(counts: (stream: Ticket) => boolean): boolean {
    let held = 0;
    for (const ticket of this.running) if (ticket.hasDelivered && counts(ticket)) held += ticket.heldAtNextPause;
    return held > (this.heap.limit - this.heap.kernels.storedBytes()) * FREE_GROWTH_SHARE;
  }

  private takeLead(stream: Ticket): boolean {
    const { leader } = this;
    if (leader && leader !== stream && leader.hasWorkAhead && this.isGrowing(leader)) return false;
    this.leader = stream;
    stream.grewAt = performance.now();
    return true;
  }

  /** Returns false while statements that can start again still have to give their memory back. The latest go first. */
  private makeRoom(stream: Ticket): boolean {
    let lacking = stream.held * ROOM_PER_HELD_BYTE - (this.heap.limit - this.heap.kernels.usedBytes());
    let hasRoom = true;
    for (const other of [...this.running].reverse()) {
      if (lacking <= 0 || !other.canRestart || other.held <= stream.held / this.running.size) continue;
      lacking -= other.held;
      hasRoom = false;
      other.evict();
    }
    return hasRoom;
  }
}
