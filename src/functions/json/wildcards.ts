import { TOO_DEEP } from '../../bindings/generated.js';
import { checkNestingDepth, MAX_NESTING_DEPTH } from '../../types/nested-type.js';
import { BOOLEAN, JSON_TYPE, widthOf } from '../../types/sql-type.js';
import { ARRAYS, CONTAINERS, JsonValues, OBJECTS, PRESENT } from '../../wasm/json-values.js';
import { allocateOffsets, checkElementCount, keepElements, type ListOffsets } from '../../wasm/lists.js';
import { Selection } from '../../wasm/selection.js';
import { FlatVector } from '../../wasm/vector.js';
import { isWildcard, type Step, type Wildcard } from './path.js';

/** A list of values for each row. */
export interface Matches extends ListOffsets {
  readonly values: JsonValues;
}

/** Takes what a kernel that walks all levels returned. */
export function checkNodeCount(count: number): number {
  if (count === TOO_DEEP) checkNestingDepth(Infinity);
  return checkElementCount(count);
}

function treesOf(roots: JsonValues, capacity: number): Matches {
  const { views, count, scratch } = roots;
  const offsets = allocateOffsets(count, scratch);
  const out = scratch.allocate(capacity * widthOf(JSON_TYPE));
  const total = scratch.heap.kernels.listDescendants(views, count, MAX_NESTING_DEPTH, capacity, offsets, out);
  if (checkNodeCount(total) > capacity) return treesOf(roots, Math.max(total, capacity * 4));
  return { offsets, count, elementCount: total, values: new JsonValues(out, total, scratch) };
}

/** `inner` has a list for each value of `outer`. */
function flattened({ offsets, count, values: { scratch } }: Matches, inner: Matches): Matches {
  return { ...inner, count, offsets: new Selection(offsets, count + 1, scratch).pick(inner.offsets, 4) };
}

function expand(values: JsonValues, wildcard: Wildcard): Matches {
  if (wildcard === 'members' || wildcard === 'elements')
    return values.children(wildcard === 'members' ? OBJECTS : ARRAYS);
  const trees = treesOf(values, values.count * 16);
  return wildcard === 'tree' ? trees : flattened(trees, trees.values.children(CONTAINERS, trees.elementCount));
}

function withoutMissing(matches: Matches): Matches {
  const { values, elementCount } = matches;
  const { scratch } = values;
  const elements = values.only(PRESENT);
  if (!elements.validity) return matches;
  const trues = scratch.allocate(elementCount * 4);
  scratch.heap.kernels.fillSteps(1, 0, elementCount, trues);
  const kept = keepElements({ ...matches, elements }, new FlatVector(BOOLEAN, trues, elements.validity), scratch);
  return { ...kept, values: new JsonValues(kept.elements.data, kept.elementCount, scratch) };
}

/** Finds every value that a path with wildcards leads to. */
export function matchPath(roots: JsonValues, steps: readonly (Step | Wildcard)[]): Matches {
  const { count, scratch } = roots;
  const offsets = Selection.range(0, count + 1, scratch).indices;
  let matches: Matches = { offsets, count, elementCount: count, values: roots };
  for (const step of steps) {
    const { values } = matches;
    matches = isWildcard(step)
      ? flattened(matches, expand(values, step))
      : { ...matches, values: values.follow([step]) };
  }
  return withoutMissing(matches);
}
