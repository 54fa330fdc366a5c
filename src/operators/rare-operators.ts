// These operators load on first use.

import { groupLimitFactory } from './group-limit.js';
import { keyedRecursionFactory } from './keyed-recursion.js';
import { recursionFactory } from './recursion.js';
import { flattenFactory } from './sealed.js';
import { partitionTopNFactory } from './window/partition-top-n.js';
import { windowFactory } from './window/window.js';
import { reshapeFactory } from './write/reshape.js';

export { sealing } from './sealed.js';

export const RARE_FACTORIES = {
  flatten: flattenFactory,
  groupLimit: groupLimitFactory,
  keyedRecursion: keyedRecursionFactory,
  partitionTopN: partitionTopNFactory,
  recursion: recursionFactory,
  reshape: reshapeFactory,
  window: windowFactory,
};
