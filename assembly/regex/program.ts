// A regular expression arrives as a nondeterministic automaton over code points. Each of its threads is the number of
// an instruction, and an earlier thread is preferred to a later one, which gives the leftmost-first match.

import { StringView } from '../vector/string-view';

export enum RegexOpcode {
  /** Takes one character of the set at the address `operand`. */
  Take,
  /** Goes on at `next` and, with less preference, at `operand`. */
  Split,
  /** Notes the position in the slot `operand`. Group n has the slots 2n and 2n + 1. */
  Save,
  /** Holds where `operand` has the bit `4 * before + after`, of the two neighbours. */
  Assert,
  Match,
}

/** What an assertion can tell of one side of a position. */
export enum Neighbour {
  Other,
  /** The start or the end of the text. */
  Edge,
  LineFeed,
  Word,
}

@unmanaged
export class RegexInstruction {
  opcode: RegexOpcode;
  next: u32;
  operand: u32;
  /** The last `Regex.visit` that came here. */
  visit: u32;
}

/** A program, and the working memory of the one thread that runs it. */
@unmanaged
export class Regex {
  /**
   * The program starts at its first instruction. Where a match may begin anywhere, a loop over any character comes back
   * to it.
   */
  instructions: usize;
  /** This is 0 where it only matters whether there is a match. */
  slotCount: u32;
  /** Whether any assertion looks at the character before a position. */
  looksBehind: u32;
  /** Whether a match can begin only at the start of the text. */
  isAnchored: u32;
  /** Every match lies within this many bytes of the end of the text. */
  tailBytes: u32;
  /** Every match begins with `prefix` and holds `required`. Either may be empty. */
  prefix: StringView;
  required: StringView;

  /** Characters that the program cannot tell apart share a column in each state. Columns are given as byte offsets. */
  columnCount: u32;
  /** A column for each byte. Those beyond ASCII have `WIDE_COLUMN`. */
  byteColumns: usize;
  /** A list of bounds, and a column for each interval of code points that they leave. */
  bounds: usize;
  intervalColumns: usize;

  /** The states lie from `cache` to `cacheNext`, after their hash table. Any one step fits if it starts by `cacheLimit`. */
  cache: usize;
  cacheNext: usize;
  cacheLimit: usize;
  bucketCount: u32;
  /** How often the cache has been emptied. */
  clearCount: u32;
  visit: u32;
  /** These two arrays have room for a `RegexLink` and for a thread for each instruction. */
  stack: usize;
  threads: usize;

  /** The trail has room for `TRAIL_STEPS` steps. */
  trail: usize;
  /** The slots of each thread as they were where the trail begins, and as much room again. */
  settled: usize;
  spare: usize;
  /** The slots of the match: addresses in the text, or 0 for a group that took no part. */
  slots: usize;
}

/** No state has a transition in this column, so a character of several bytes leaves the fast loop. */
export const WIDE_COLUMN: u32 = 0;
export const END_COLUMN: u32 = 8;
export const END_OF_TEXT: i32 = -1;

/**
 * How many bounds are at most `code`. A list of bounds is their number and then the ascending code points. As a set, it
 * holds the characters of odd rank.
 */
export function rankIn(bounds: usize, code: i32): u32 {
  let low: u32 = 0;
  for (let high = load<u32>(bounds); low < high; ) {
    const middle = (low + high) >> 1;
    if (load<i32>(bounds + (middle << 2), 4) <= code) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function neighbourOf(code: i32): Neighbour {
  if (code === END_OF_TEXT) return Neighbour.Edge;
  if (code === 0x0a) return Neighbour.LineFeed;
  const isWord = <u32>((code | 0x20) - 0x61) < 26 || <u32>(code - 0x30) < 10 || code === 0x5f;
  return isWord ? Neighbour.Word : Neighbour.Other;
}
