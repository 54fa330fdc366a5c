import type { Expr } from '../../expr/expr.js';
import type { Matches, MatchOptions } from '../../storage/match-cursor.js';
import type { FetchCounters } from '../../storage/stored-rows.js';
import type { Steps } from '../../types/steps.js';
import type { Chunk } from '../../wasm/chunk.js';
import type { Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import type { Vector } from '../../wasm/vector.js';

export interface JoinCounters extends FetchCounters {
  probeBatches: number;
  tabletsSkipped: number;
  rowsetsSkipped: number;
  candidates: number;
}

/** The inner rows that may match a batch of outer rows, in pieces and in the outer order. */
export interface Candidates {
  /** The outer rows before this one have given all their matches. */
  readonly completedLookups: number;
  readonly isDone: boolean;
  next(capacity: number, scratch: Scratch): Matches;
  /** Marks the outer rows for which a missing match is unknown rather than false. */
  markUnknown?(matched: Pointer): void;
}

/** Where a join finds its inner rows. A ref names one, and the ref 0 is a row of NULLs. */
export interface InnerSide {
  readonly isEmpty: boolean;
  /** No outer row gets two candidates, and one that has got its candidate counts as completed. */
  readonly hasUniqueKeys: boolean;
  /** What candidates must pass, besides the join's own conditions. */
  readonly conditions: readonly Expr[];
  /** Gives the steps that must come before `locate`, if the rows may have to be loaded from a file. */
  loadFor?(outer: Chunk, scratch: Scratch): Steps | undefined;
  locate(outer: Chunk, options: MatchOptions, scratch: Scratch): Candidates;
  /** Reads nothing: stored columns are lazy, and are fetched by one multi-get each when asked for. */
  columnsOf(refs: Pointer, count: number, scratch: Scratch): readonly Vector[];
  /** Hears of the rows that have a match, if it keeps track. */
  noteMatches?(refs: Pointer, count: number): void;
  close(): void;
}
