import type { Steps } from '../../types/steps.js';
import type { Input } from '../../wasm/chunk-reader.js';
import type { Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import type { Vector } from '../../wasm/vector.js';

/** A chunk on its way into what a watch keeps. */
export interface SignedRows {
  readonly columns: readonly Vector[];
  /** The signs are laid out as in assembly/watch/signs.ts. The rows from which a state is first built have none. */
  readonly signs: Pointer;
  readonly count: number;
  /** The scratch is the same for all the chunks of one run. */
  readonly scratch: Scratch;
}

/** What a watch keeps of one part of its query. Rows go in with their signs, and plans read it as an input. */
export interface Kept extends Input {
  /** Whether rows that bear on the result have come since this was last cleared. */
  isTouched: boolean;
  add(rows: SignedRows): Steps;
  /**
   * Comes after the first rows, and after each change once all the states have had it. If too little is left to give the
   * result, this returns the depth with which to start again.
   */
  settle(): number | undefined;
}
