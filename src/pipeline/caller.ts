import type { RowsetEntry, Tablet } from '../storage/rowset.js';
import type { Steps } from '../types/steps.js';
import type { Chunk } from '../wasm/chunk.js';
import type { Input, Progress } from '../wasm/chunk-reader.js';
import type { Scratch } from '../wasm/scratch.js';

export interface ResultConsumer {
  /** While this is true the query waits. */
  readonly isFull?: boolean;
  /** Gets the function to call when it has room again. */
  attach?(wake: () => void): void;
  /** A consumer that has long work to do with the chunk leaves that in `work`. */
  append(chunk: Chunk, scratch: Scratch): void;
  readonly work?: Steps;
}

/** A table as a write leaves it. Its new blocks belong to the query's arena until a commit retains them. */
export interface WriteOutcome {
  readonly tablets: readonly Tablet[];
  /** The tablets as they were before the write merged small rowsets, if it may have. */
  readonly unmerged?: readonly Tablet[];
  readonly changes: number;
}

/** The JavaScript objects of a query, which only its calling thread can reach. */
export interface Caller {
  readonly inputs: readonly Input[];
  readonly result: ResultConsumer;
  readonly onProgress?: (progress: Progress) => void;
  /** The query waits for leave to take more memory. */
  readonly onPause?: () => void;
  /** The version that a write will commit as. */
  readonly nextVersion: number;
  /** Whether a write may merge this rowset with its neighbours. */
  readonly mayMerge: (entry: RowsetEntry) => boolean;
  /** A write that changes nothing leaves this unset. */
  written?: WriteOutcome;
}
