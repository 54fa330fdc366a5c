// The rowkey merge. Node n of the tree, from 1, holds the loser of the match between the winners of nodes 2n and
// 2n + 1; the runs are the nodes from `runCount` on. So the next row costs one comparison for each level.
// Equal keys leave in the order of their runs.

import { compareWideKeys, gallop, keyAt } from '../key/rowkey';
import { copyBytes } from '../memory/bytes';

/** A window on a sorted run: its keys, and a row ref for each. An empty window is the end of the run. */
@unmanaged
export class MergeRun {
  keys: usize;
  refs: usize;
  position: u32;
  end: u32;
}

/** A run's entry in a match. It keeps the first word of the run's next key, which saves a dependent load. */
@unmanaged
export class MergeNode {
  word: u64;
  run: u32;
  unused: u32;
}

@unmanaged
export class Merge {
  runCount: u32;
  runs: usize;
  /** Room for `runCount` nodes. */
  nodes: usize;
  /** The run that gave the last row. It is the only one whose window may be replaced between calls. */
  lastRun: u32;
}

const ENDED: u64 = u64.MAX_VALUE;
// After this many wins in a row, runs probably do not interleave here, and a search for the stretch's end pays.
const STREAK_BEFORE_COPYING: u32 = 6;

function runAt(merge: Merge, run: u32): MergeRun {
  return changetype<MergeRun>(merge.runs + run * offsetof<MergeRun>());
}

function nodeAt(nodes: usize, node: u32): MergeNode {
  return changetype<MergeNode>(nodes + node * offsetof<MergeNode>());
}

function nextKeyOf<Key>(run: MergeRun): usize {
  return keyAt<Key>(run.keys, run.position);
}

function nextWordOf<Key>(run: MergeRun): u64 {
  return run.position < run.end ? load<u64>(nextKeyOf<Key>(run)) : ENDED;
}

function beats<Key>(merge: Merge, word: u64, run: u32, otherWord: u64, otherRun: u32): bool {
  if (sizeof<Key>() === 16 && word === otherWord && word !== ENDED) {
    const order = compareWideKeys(nextKeyOf<Key>(runAt(merge, run)), nextKeyOf<Key>(runAt(merge, otherRun)));
    if (order !== 0) return order < 0;
  }
  // Without a branch, which could not be predicted.
  return <bool>(<u32>(word < otherWord) | (<u32>(word === otherWord) & <u32>(run < otherRun)));
}

/** Plays every match under the node, and returns the run that wins them. */
function playAll<Key>(merge: Merge, node: u32): u32 {
  if (node >= merge.runCount) return node - merge.runCount;
  const left = playAll<Key>(merge, node << 1);
  const right = playAll<Key>(merge, (node << 1) + 1);
  const leftWord = nextWordOf<Key>(runAt(merge, left));
  const rightWord = nextWordOf<Key>(runAt(merge, right));
  const leftWins = beats<Key>(merge, leftWord, left, rightWord, right);
  nodeAt(merge.nodes, node).word = leftWins ? rightWord : leftWord;
  nodeAt(merge.nodes, node).run = leftWins ? right : left;
  return leftWins ? left : right;
}

/** How many rows of the winner's window, up to `limit`, come before the next row of every other run. */
function stretchOf<Key>(merge: Merge, winner: u32, limit: u32): u32 {
  let rivalWord = ENDED;
  let rival: u32 = 0;
  for (let node = (winner + merge.runCount) >> 1; node > 0; node >>= 1) {
    const loser = nodeAt(merge.nodes, node);
    if (!beats<Key>(merge, loser.word, loser.run, rivalWord, rival)) continue;
    rivalWord = loser.word;
    rival = loser.run;
  }
  const run = runAt(merge, winner);
  const end = min(run.end, run.position + limit);
  if (rivalWord === ENDED) return end - run.position;
  return gallop<Key>(run.keys, run.position, end, nextKeyOf<Key>(runAt(merge, rival)), winner < rival) - run.position;
}

function mergeRows<Key>(merge: Merge, capacity: u32, keys: usize, refs: usize): u32 {
  const nodes = merge.nodes;
  const runCount = merge.runCount;
  let winner = merge.lastRun;
  let run = runAt(merge, winner);
  let streak: u32 = 0;
  let count: u32 = 0;
  do {
    const previous = winner;
    let word = nextWordOf<Key>(run);
    for (let node = (winner + runCount) >> 1; node > 0; node >>= 1) {
      const loser = nodeAt(nodes, node);
      const loserWord = loser.word;
      const loserRun = loser.run;
      const swap = -(<i64>inline.always(beats<Key>(merge, loserWord, loserRun, word, winner)));
      const wordChange = (loserWord ^ word) & swap;
      const runChange = (loserRun ^ winner) & <u32>swap;
      loser.word = loserWord ^ wordChange;
      loser.run = loserRun ^ runChange;
      word ^= wordChange;
      winner ^= runChange;
    }
    if (word === ENDED) break;

    run = runAt(merge, winner);
    streak = (streak + 1) & -(<i32>(winner === previous));
    if (streak < STREAK_BEFORE_COPYING) {
      store<Key>(keyAt<Key>(keys, count), load<Key>(nextKeyOf<Key>(run)));
      store<u64>(refs + (count++ << 3), load<u64>(run.refs + (run.position++ << 3)));
    } else {
      const length = stretchOf<Key>(merge, winner, capacity - count);
      copyBytes(keyAt<Key>(keys, count), nextKeyOf<Key>(run), length * sizeof<Key>());
      copyBytes(refs + (count << 3), run.refs + (run.position << 3), length << 3);
      run.position += length;
      count += length;
    }
  } while (count < capacity && run.position < run.end);
  merge.lastRun = winner;
  return count;
}

/** Once every run has its first window. */
export function startMerge(wide: bool, merge: Merge): void {
  merge.lastRun = wide ? playAll<v128>(merge, 1) : playAll<u64>(merge, 1);
}

/**
 * Writes up to `capacity` keys and refs in order, and returns how many: 0 at the end. It stops early when the window
 * of `lastRun` is used up, so that the caller can bring the next one.
 */
export function mergeRuns(wide: bool, merge: Merge, capacity: u32, keys: usize, refs: usize): u32 {
  return wide ? mergeRows<v128>(merge, capacity, keys, refs) : mergeRows<u64>(merge, capacity, keys, refs);
}
