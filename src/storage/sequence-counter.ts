import { MorselError } from '../types/errors.js';
import type { Heap, Pointer } from '../wasm/heap.js';
import { COUNTER } from './counter-block.js';

/** `value` is the number that was given last if `isTaken` is set, and else the next. */
export interface CounterState {
  readonly value: bigint;
  readonly isTaken: boolean;
}

export class SequenceCounter {
  constructor(
    private readonly heap: Heap,
    private readonly address: Pointer,
    private readonly name: string,
  ) {}

  get state(): CounterState {
    const { heap, address } = this;
    return this.locked(() => ({
      value: this.number(COUNTER.value),
      isTaken: heap.get(address + COUNTER.isTaken) !== 0,
    }));
  }

  /** Gives nothing until a number has been taken. */
  get last(): bigint | undefined {
    const { value, isTaken } = this.state;
    return isTaken ? value : undefined;
  }

  /** Fills `out` with the last number. */
  repeat(count: number, out: Pointer): void {
    const { last } = this;
    if (last === undefined) throw new MorselError('CONSTRAINT', `Sequence "${this.name}" has not given a number yet`);
    this.heap.kernels.fillSeries(last, 0n, count, out);
  }

  /** Writes the next numbers to `out`, in one run for each time round. */
  take(count: number, out: Pointer): void {
    const { heap, address } = this;
    const [min, max, increment] = [COUNTER.min, COUNTER.max, COUNTER.increment].map((field) => this.number(field));
    const [first, end] = increment > 0 ? [min, max] : [max, min];
    this.locked(() => {
      for (let done = 0; done < count; ) {
        let next = this.number(COUNTER.value) + (heap.get(address + COUNTER.isTaken) ? increment : 0n);
        if (next < min || next > max) {
          if (!heap.get(address + COUNTER.cycles))
            throw new MorselError('LIMIT', `Sequence "${this.name}" has reached its end, ${end}`);
          next = first;
        }
        const length = Math.min(count - done, Number((end - next) / increment) + 1);
        heap.kernels.fillSeries(next, increment, length, out + done * 8);
        this.store(next + BigInt(length - 1) * increment, true);
        done += length;
      }
    });
  }

  set(value: bigint, isTaken: boolean): void {
    if (value < this.number(COUNTER.min) || value > this.number(COUNTER.max))
      throw new MorselError('CONSTRAINT', `${value} is beyond the bounds of sequence "${this.name}"`);
    this.locked(() => this.store(value, isTaken));
  }

  private number(field: number): bigint {
    return this.heap.getInt64(this.address + field);
  }

  private store(value: bigint, isTaken: boolean): void {
    this.heap.setInt64(this.address + COUNTER.value, value);
    this.heap.set(this.address + COUNTER.isTaken, Number(isTaken));
  }

  /** The lock is held for at most one chunk's numbers, so a thread spins for it. */
  private locked<Result>(work: () => Result): Result {
    while (!this.heap.atomicReplace(this.address + COUNTER.lock, 0, 1));
    try {
      return work();
    } finally {
      this.heap.atomicSet(this.address + COUNTER.lock, 0);
    }
  }
}
