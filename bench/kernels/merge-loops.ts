/** Follows each run, and is above every key. */
export const END_OF_RUN = 2 ** 31 - 1;

/** Keys take 4 bytes here, half of what the kernel moves. A ref takes 8 in both. */
export interface KeyedRefs {
  readonly keys: Int32Array;
  readonly refs: Float64Array;
}

/** Merges the runs that begin at `positions`, which it uses up. No keys are equal, so unlike the kernel it breaks no ties. */
export type MergeLoop = (input: KeyedRefs, positions: Int32Array, output: KeyedRefs) => void;

const binaryHeap: MergeLoop = ({ keys, refs }, positions, { keys: mergedKeys, refs: mergedRefs }) => {
  const size = positions.length;
  positions.sort((left, right) => keys[left] - keys[right]);
  const heads = positions.map((position) => keys[position]);
  for (let row = 0; row < mergedKeys.length; row++) {
    mergedKeys[row] = heads[0];
    mergedRefs[row] = refs[positions[0]];
    const position = positions[0] + 1;
    const key = keys[position];
    let node = 0;
    for (let child = 1; child < size; child = 2 * node + 1) {
      if (child + 1 < size) child += (heads[child + 1] - heads[child]) >>> 31;
      if (key <= heads[child]) break;
      heads[node] = heads[child];
      positions[node] = positions[child];
      node = child;
    }
    heads[node] = key;
    positions[node] = position;
  }
};

/** Fills the nodes under `node` with their losers, and returns the run that wins. */
function playAll(heads: Int32Array, losers: Int32Array, node: number): number {
  if (node >= heads.length) return node - heads.length;
  const left = playAll(heads, losers, 2 * node);
  const right = playAll(heads, losers, 2 * node + 1);
  losers[node] = heads[left] < heads[right] ? right : left;
  return left + right - losers[node];
}

/** Swaps by masks, since a branch on random keys cannot be predicted. */
const loserTree: MergeLoop = ({ keys, refs }, positions, { keys: mergedKeys, refs: mergedRefs }) => {
  const size = positions.length;
  const heads = positions.map((position) => keys[position]);
  const losers = new Int32Array(size);
  let winner = playAll(heads, losers, 1) | 0;
  const loserKeys = losers.map((run) => heads[run]);
  for (let row = 0; row < mergedKeys.length; row++) {
    const position = positions[winner]++;
    mergedKeys[row] = keys[position];
    mergedRefs[row] = refs[position];
    let key = keys[position + 1];
    for (let node = (winner + size) >> 1; node > 0; node >>= 1) {
      const loserKey = loserKeys[node];
      const loser = losers[node];
      const swap = (loserKey - key) >> 31;
      const keyChange = (loserKey ^ key) & swap;
      const runChange = (loser ^ winner) & swap;
      loserKeys[node] = loserKey ^ keyChange;
      losers[node] = loser ^ runChange;
      key ^= keyChange;
      winner ^= runChange;
    }
  }
};

const linearMinimum: MergeLoop = ({ keys, refs }, positions, { keys: mergedKeys, refs: mergedRefs }) => {
  const heads = positions.map((position) => keys[position]);
  for (let row = 0; row < mergedKeys.length; row++) {
    let winner = 0;
    let key = heads[0];
    for (let run = 1; run < heads.length; run++) {
      const head = heads[run];
      const isLess = (head - key) >> 31;
      key ^= (key ^ head) & isLess;
      winner ^= (winner ^ run) & isLess;
    }
    const position = positions[winner]++;
    mergedKeys[row] = key;
    mergedRefs[row] = refs[position];
    heads[winner] = keys[position + 1];
  }
};

export const MERGE_LOOPS: Record<string, MergeLoop> = {
  heap: binaryHeap,
  'loser tree': loserTree,
  'linear minimum': linearMinimum,
};
