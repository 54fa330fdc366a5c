import type { RowsetEntry, Tablet } from '../storage/rowset.js';
import type { TableSchema } from '../storage/schema.js';
import type { StoredRead } from '../storage/stored-read.js';
import type { Steps } from '../types/steps.js';
import type { Chunk } from '../wasm/chunk.js';
import type { Input, Progress } from '../wasm/chunk-reader.js';
import type { Scratch } from '../wasm/scratch.js';
import type { FlatVector } from '../wasm/vector.js';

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

/** What an operator on the calling thread asks of a database whose tables lie in a file. The query is woken when a wait is over. */
export interface FileAccess {
  /** Runs the work once what it reads has been loaded. */
  whileLoaded<Result>(reads: readonly StoredRead[], work: Steps<Result>, query: Wakeable): Steps<Result>;
  /**
   * Whether the inner tables of index joins are too large to be loaded ahead. The query then has one thread, and such
   * joins call `loadForProbes` for each batch.
   */
  readonly loadsForProbes: boolean;
  /** Loads the rowsets that may hold these values of the index's first column, until the query ends. Gives their ids. */
  loadForProbes(read: StoredRead, keys: FlatVector, count: number, query: Wakeable): Steps<ReadonlySet<number>>;
  /** Starts to write a full rowset to the file, so that the disk works while the load goes on. `spill` must follow. */
  saveAhead(schema: TableSchema, entry: RowsetEntry, query: Wakeable): Steps;
  /** Waits for that. Then, if memory is getting short, it writes the rowsets to the file, and may evict them. */
  spill(schema: TableSchema, entries: readonly RowsetEntry[], query: Wakeable): Steps;
  /** Whether all the rowset's columns are in memory, where they then stay. */
  holdsForMerge(schema: TableSchema, entry: RowsetEntry): boolean;
}

export interface Wakeable {
  wake(): void;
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
  /** The engine sets this where the tables lie in a file. */
  file?: FileAccess;
  /** A write that changes nothing leaves this unset. */
  written?: WriteOutcome;
}
