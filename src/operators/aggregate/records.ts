import type { Pointer } from '../../wasm/heap.js';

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
