// The rowkey merge. Node n of the tree, from 1, holds the loser of the match between the winners of nodes 2n and
// 2n + 1; the runs are the nodes from `runCount` on. So the next row costs one match for each level.
//
// A node is one word, a contender: the first word of a run's next key, with the run's number in its lowest bits. The
// smaller contender wins, so a match is a minimum and a maximum with no branch, and equal keys leave in the order of
// their runs. Packed keys mostly have room to shift up. Where key bits had to go, a tie looks at the keys themselves.

import { gallop, isLess, keyAt } from '../key/rowkey';
import { copyBytes } from '../memory/bytes';

/** A window on a sorted run: its keys, and a row ref for each. An empty window is the end of the run. */
@unmanaged
export class MergeRun {
  keys: usize;
  refs: usize;
  position: u32;
  end: u32;
  /** The contender for the key after the next. Made ahead, it is off the path from one winner to the next. */
  upcoming: u64;
  unused: u64;
}

@unmanaged
export class Merge {
  runCount: u32;
  runs: usize;
  /** Room for a word for each run. */
  nodes: usize;
  /** The run that gave the last row. It is the only one whose window may be replaced between calls. */
  lastRun: u32;
  /** How far keys move up. It shrinks when a window brings a key that would not fit. */
  shift: u32;
}

/** The contender of a run that has ended. No run's number is all ones. */
const ENDED: u64 = u64.MAX_VALUE;
// After this many wins in a row, runs probably do not interleave here, and a search for the streak's end pays.
const STREAK_BEFORE_COPYING: u32 = 6;

function runBitsOf(merge: Merge): u32 {
  return 32 - clz(merge.runCount);
}

function runMaskOf(merge: Merge): u64 {
  return ((<u64>1) << runBitsOf(merge)) - 1;
}

function runAt(runs: usize, run: u32): MergeRun {
  return changetype<MergeRun>(runs + run * offsetof<MergeRun>());
}

function nextKeyOf<Key>(merge: Merge, contender: u64): usize {
  const run = runAt(merge.runs, <u32>(contender & runMaskOf(merge)));
  return keyAt<Key>(run.keys, run.position);
}

/** Needed whenever a run's position has jumped. */
function enter<Key>(merge: Merge, run: u32): u64 {
  const window = runAt(merge.runs, run);
  if (window.position === window.end) return ENDED;
  const key = keyAt<Key>(window.keys, window.position);
  window.upcoming = ((load<u64>(key, sizeof<Key>()) << merge.shift) & ~runMaskOf(merge)) | run;
  return ((load<u64>(key) << merge.shift) & ~runMaskOf(merge)) | run;
}

/** Right for any two contenders, and needed only where they agree in all their key bits. */
function beats<Key>(merge: Merge, contender: u64, rival: u64): bool {
  if ((contender ^ rival) > runMaskOf(merge) || contender === ENDED || rival === ENDED) return contender < rival;
  const key = nextKeyOf<Key>(merge, contender);
  const rivalKey = nextKeyOf<Key>(merge, rival);
  return contender < rival ? !isLess<Key>(rivalKey, key) : isLess<Key>(key, rivalKey);
}

/** Plays every match under the node, and returns the winner. */
function playAll<Key>(merge: Merge, node: u32): u64 {
  if (node >= merge.runCount) return enter<Key>(merge, node - merge.runCount);
  const left = playAll<Key>(merge, node << 1);
  const right = playAll<Key>(merge, (node << 1) + 1);
  const leftWins = beats<Key>(merge, left, right);
  store<u64>(merge.nodes + (node << 3), leftWins ? right : left);
  return leftWins ? left : right;
}

/** Leaves the loser at the node's address, and returns the winner. */
function play<Key>(merge: Merge, address: usize, contender: u64, hasWholeKeys: bool): u64 {
  const rival = load<u64>(address);
  let rivalWins = rival < contender;
  if (!hasWholeKeys && (rival ^ contender) <= runMaskOf(merge)) rivalWins = beats<Key>(merge, rival, contender);
  const winner = select<u64>(rival, contender, rivalWins);
  store<u64>(address, rival ^ contender ^ winner);
  return winner;
}

/** Plays the matches from a run up to the root, and returns the winner. */
function replay<Key>(merge: Merge, nodes: usize, leaf: u32, contender: u64, hasWholeKeys: bool): u64 {
  let winner = contender;
  let node = leaf >> 1;
  // Three matches at a time, since the turns of a loop cost as much as they do.
  for (; node >= 4; node >>= 3) {
    winner = inline.always(play<Key>(merge, nodes + (node << 3), winner, hasWholeKeys));
    winner = inline.always(play<Key>(merge, nodes + ((node >> 1) << 3), winner, hasWholeKeys));
    winner = inline.always(play<Key>(merge, nodes + ((node >> 2) << 3), winner, hasWholeKeys));
    if (node < 8) return winner;
  }
  if (node > 1) winner = inline.always(play<Key>(merge, nodes + (node << 3), winner, hasWholeKeys));
  return node > 0 ? inline.always(play<Key>(merge, nodes + 8, winner, hasWholeKeys)) : winner;
}

/** Copies the rows of the winner's window, up to `limit`, that come before the next row of every other run. */
function copyStreak<Key>(merge: Merge, winner: u32, limit: u32, keys: usize, refs: usize): u32 {
  let rival = ENDED;
  for (let node = (winner + merge.runCount) >> 1; node > 0; node >>= 1) {
    const loser = load<u64>(merge.nodes + (node << 3));
    if (beats<Key>(merge, loser, rival)) rival = loser;
  }
  const run = runAt(merge.runs, winner);
  const start = run.position;
  const end = min(run.end, start + limit);
  const winsTies = <u64>winner < (rival & runMaskOf(merge));
  run.position = rival === ENDED ? end : gallop<Key>(run.keys, start, end, nextKeyOf<Key>(merge, rival), winsTies);
  copyBytes(keys, keyAt<Key>(run.keys, start), (run.position - start) * sizeof<Key>());
  copyBytes(refs, run.refs + (start << 3), (run.position - start) << 3);
  return run.position - start;
}

/** Takes rows one by one. It stops when it is full, at the end of a window, and after a streak of one run. */
function takeRows<Key>(merge: Merge, first: u64, capacity: u32, keys: usize, refs: usize, hasWholeKeys: bool): u32 {
  const runs = merge.runs;
  const nodes = merge.nodes;
  const runCount = merge.runCount;
  const shift = <u64>merge.shift;
  const mask = runMaskOf(merge);
  let winner = <u32>(first & mask);
  let streak: u32 = 0;
  let count: u32 = 0;
  while (true) {
    const run = runAt(runs, winner);
    const position = run.position;
    const key = keyAt<Key>(run.keys, position);
    store<Key>(keyAt<Key>(keys, count), load<Key>(key));
    store<usize>(refs + (count++ << 3), run.refs + (position << 3));
    run.position = position + 1;
    if (count === capacity || position + 1 === run.end || streak === STREAK_BEFORE_COPYING) break;

    const contender = run.upcoming;
    const shifted = load<u64>(key, 2 * sizeof<Key>()) << shift;
    run.upcoming = (hasWholeKeys ? shifted : shifted & ~mask) | winner;
    const next = <u32>(inline.always(replay<Key>(merge, nodes, winner + runCount, contender, hasWholeKeys)) & mask);
    streak = select<u32>(streak + 1, 0, next === winner);
    winner = next;
  }
  merge.lastRun = winner;
  // The merge noted only the addresses of the refs, so that no comparison had to wait for a ref's cache miss.
  for (let ref = refs; ref < refs + (count << 3); ref += 8) store<u64>(ref, load<u64>(load<usize>(ref)));
  return count;
}

/** Returns whether the shift had to shrink for the run's window. */
function makeRoomFor<Key>(merge: Merge, run: MergeRun): bool {
  if (run.position === run.end) return false;
  const room = <u32>clz(load<u64>(keyAt<Key>(run.keys, run.end - 1)));
  if (room >= merge.shift) return false;
  merge.shift = room;
  return true;
}

function start<Key>(merge: Merge): void {
  merge.shift = runBitsOf(merge);
  for (let run: u32 = 0; run < merge.runCount; run++) makeRoomFor<Key>(merge, runAt(merge.runs, run));
  const winner = playAll<Key>(merge, 1);
  merge.lastRun = winner === ENDED ? 0 : <u32>(winner & runMaskOf(merge));
}

function mergeRows<Key>(merge: Merge, capacity: u32, keys: usize, refs: usize): u32 {
  if (makeRoomFor<Key>(merge, runAt(merge.runs, merge.lastRun))) start<Key>(merge);
  const hasWholeKeys = sizeof<Key>() === 8 && merge.shift === runBitsOf(merge);
  let count: u32 = 0;
  let run: MergeRun;
  do {
    const previous = merge.lastRun;
    const winner = replay<Key>(merge, merge.nodes, previous + merge.runCount, enter<Key>(merge, previous), false);
    if (winner === ENDED) break;
    const nextKeys = keyAt<Key>(keys, count);
    const nextRefs = refs + (count << 3);
    const room = capacity - count;
    if (<u32>(winner & runMaskOf(merge)) === previous)
      count += copyStreak<Key>(merge, previous, room, nextKeys, nextRefs);
    // Inlined with a constant, the common case has no call in its loop.
    else if (hasWholeKeys) count += inline.always(takeRows<Key>(merge, winner, room, nextKeys, nextRefs, true));
    else count += takeRows<Key>(merge, winner, room, nextKeys, nextRefs, false);
    run = runAt(merge.runs, merge.lastRun);
  } while (count < capacity && run.position < run.end);
  return count;
}

/** Starts the merge. Every run must have its first window by now. */
export function startMerge(wide: bool, merge: Merge): void {
  if (wide) start<v128>(merge);
  else start<u64>(merge);
}

/**
 * Writes up to `capacity` keys and refs in order, and returns how many: 0 at the end. It stops early when the window
 * of `lastRun` is used up, so that the caller can bring the next one.
 */
export function mergeRuns(wide: bool, merge: Merge, capacity: u32, keys: usize, refs: usize): u32 {
  return wide ? mergeRows<v128>(merge, capacity, keys, refs) : mergeRows<u64>(merge, capacity, keys, refs);
}
