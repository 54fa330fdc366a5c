import type { Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';

/** Groups whose records lie side by side. */
export interface Records {
  readonly first: Pointer;
  readonly stride: number;
  readonly count: number;
}

/** Where rows are aggregated: row i into the record at `groups[i]`, or all into `onlyRecord`. The other is 0. */
export interface Targets {
  readonly groups: Pointer;
  readonly onlyRecord: Pointer;
  readonly count: number;
}

/** Groups whose records lie anywhere. */
export interface RecordList {
  readonly addresses: Pointer;
  readonly count: number;
}

export interface HashedList extends RecordList {
  /** The hash of each record's group. */
  readonly hashes: Pointer;
}

/** Copies of the first `stride` bytes of each. */
export function gatherRecords({ addresses, count }: RecordList, stride: number, scratch: Scratch): Records {
  const first = scratch.allocate(count * stride);
  scratch.heap.kernels.gatherRecords(addresses, count, stride, first);
  return { first, stride, count };
}
