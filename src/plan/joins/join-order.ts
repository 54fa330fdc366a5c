import type { InputSet, JoinGraph, PartialJoin } from './join-graph.js';

/** Enough for a chain of 17 tables, a star of 8, or 7 that all meet. It takes some milliseconds. */
const MAX_EXHAUSTIVE_PLANS = 160;

function cheaper(known: PartialJoin | undefined, plan: PartialJoin | undefined): PartialJoin | undefined {
  return plan && (!known || plan.cost < known.cost) ? plan : known;
}

function areTied(left: PartialJoin, right: PartialJoin): boolean {
  return (left.inputs & right.inputs) === 0n && (left.neighbours & right.inputs) !== 0n;
}

/** The best plan for every connected set of inputs, from the small sets up. Gives up on a large or unconnected graph. */
function searchExhaustively(graph: JoinGraph): PartialJoin | undefined {
  const bySize: PartialJoin[][] = [[], graph.leaves];
  let planCount = 0;
  for (let size = 2; size <= graph.leaves.length; size++) {
    const best = new Map<InputSet, PartialJoin>();
    for (let leftSize = size - 1; leftSize > 0; leftSize--) {
      for (const left of bySize[leftSize]) {
        for (const right of bySize[size - leftSize]) {
          if (!areTied(left, right)) continue;
          const known = best.get(left.inputs | right.inputs);
          // An index join need not read its right side, but every join makes its left.
          const plan = known && known.cost <= left.cost ? known : cheaper(known, graph.join(left, right));
          if (plan) best.set(plan.inputs, plan);
          if (planCount + best.size > MAX_EXHAUSTIVE_PLANS) return undefined;
        }
      }
    }
    planCount += best.size;
    bySize.push([...best.values()]);
  }
  return bySize[graph.leaves.length][0];
}

/** Again and again, makes the join that adds the least cost. Cross products come last. */
function searchGreedily(graph: JoinGraph): PartialJoin {
  let plans = graph.leaves;
  const joined = new Map<PartialJoin, Map<PartialJoin, PartialJoin | undefined>>();
  const join = (left: PartialJoin, right: PartialJoin): PartialJoin | undefined => {
    const known = joined.get(left) ?? new Map();
    joined.set(left, known);
    if (!known.has(right)) known.set(right, graph.join(left, right));
    return known.get(right);
  };
  const bestStep = (isAllowed: (left: PartialJoin, right: PartialJoin) => boolean): PartialJoin | undefined => {
    let [best, least]: [PartialJoin | undefined, number] = [undefined, Infinity];
    for (const left of plans) {
      for (const right of plans) {
        const plan = isAllowed(left, right) ? join(left, right) : undefined;
        if (plan && plan.cost - left.cost - right.cost < least)
          [best, least] = [plan, plan.cost - left.cost - right.cost];
      }
    }
    return best;
  };
  while (plans.length > 1) {
    const step = bestStep(areTied) ?? bestStep((left, right) => left !== right);
    if (!step) throw new Error('a join graph has no order');
    plans = [step, ...plans.filter(({ inputs }) => (inputs & step.inputs) === 0n)];
  }
  return plans[0];
}

export function orderJoins(graph: JoinGraph): PartialJoin {
  return searchExhaustively(graph) ?? searchGreedily(graph);
}
