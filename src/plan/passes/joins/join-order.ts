import { partition } from '../../partition.js';
import type { InputSet, JoinGraph, PartialJoin } from './join-graph.js';

/** Enough for a chain of 17 tables, a star of 8, or 7 that all meet. It takes some milliseconds. */
const MAX_EXHAUSTIVE_PLANS = 160;

/** The greedy search prices every pair that can meet, and takes the cube of this many steps where all can. */
const MAX_GREEDY_INPUTS = 64;

function cheaper(known: PartialJoin | undefined, plan: PartialJoin | undefined): PartialJoin | undefined {
  return plan && (!known || plan.cost < known.cost) ? plan : known;
}

function areTied(left: PartialJoin, right: PartialJoin): boolean {
  return (left.inputs & right.inputs) === 0n && (left.neighbours & right.inputs) !== 0n;
}

/** The best plan for every connected set of inputs, from the small sets up. Gives up on a large or unconnected graph. */
function searchExhaustively(graph: JoinGraph): PartialJoin | undefined {
  // No connected graph has fewer such sets than a chain.
  if ((graph.leaves.length * (graph.leaves.length - 1)) / 2 > MAX_EXHAUSTIVE_PLANS) return undefined;
  const bySize: PartialJoin[][] = [[], graph.leaves];
  let planCount = 0;
  for (let size = 2; size <= graph.leaves.length; size++) {
    const best = new Map<InputSet, PartialJoin>();
    for (let leftSize = size - 1; leftSize > 0; leftSize--) {
      for (const left of bySize[leftSize]) {
        for (const right of bySize[size - leftSize]) {
          if (!areTied(left, right)) continue;
          const known = best.get(left.inputs | right.inputs);
          // A join costs at least as much as its left input, so it is skipped if the best known plan costs no more. The
          // right input gives no such bound, since an index join does not scan it.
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

interface Step {
  readonly plan: PartialJoin;
  readonly addedCost: number;
}

function stepsFrom(graph: JoinGraph, left: PartialJoin, right: PartialJoin): Step[] {
  const plan = areTied(left, right) ? graph.join(left, right) : undefined;
  return plan ? [{ plan, addedCost: plan.cost - left.cost - right.cost }] : [];
}

/** Gives the cross product of the two smallest plans that can be joined. */
function crossProduct(graph: JoinGraph, plans: readonly PartialJoin[]): PartialJoin {
  const bySize = plans.toSorted((left, right) => left.rowCount - right.rowCount);
  for (const [position, larger] of bySize.entries()) {
    for (const smaller of bySize.slice(0, position)) {
      const plan = cheaper(graph.join(larger, smaller), graph.join(smaller, larger));
      if (plan) return plan;
    }
  }
  throw new Error('a join graph has no order');
}

/** Again and again, makes the join that adds the least cost. Cross products come last. */
function searchGreedily(graph: JoinGraph): PartialJoin {
  let plans = graph.leaves;
  let steps = plans.flatMap((left) => plans.flatMap((right) => stepsFrom(graph, left, right)));
  while (plans.length > 1) {
    const joined =
      steps.length > 0
        ? steps.reduce((best, step) => (step.addedCost < best.addedCost ? step : best)).plan
        : crossProduct(graph, plans);
    const isUntouched = ({ inputs }: PartialJoin): boolean => (inputs & joined.inputs) === 0n;
    const others = plans.filter(isUntouched);
    plans = [joined, ...others];
    steps = [
      ...others.flatMap((other) => [...stepsFrom(graph, joined, other), ...stepsFrom(graph, other, joined)]),
      ...steps.filter(({ plan }) => isUntouched(plan)),
    ];
  }
  return plans[0];
}

/** Starts from the smallest input, and keeps adding the smallest that is tied to the plan so far, or else any. */
function chainBySize(graph: JoinGraph): PartialJoin {
  const rest = graph.leaves.toSorted((left, right) => left.rowCount - right.rowCount);
  const takeFirst = (candidates: PartialJoin[], join: (leaf: PartialJoin) => PartialJoin | undefined): PartialJoin => {
    for (const leaf of candidates) {
      const joined = join(leaf);
      if (!joined) continue;
      rest.splice(rest.indexOf(leaf), 1);
      return joined;
    }
    throw new Error('a join graph has no order');
  };
  let plan = takeFirst(rest, (leaf) => (graph.isTest(leaf) ? undefined : leaf));
  while (rest.length > 0) {
    plan = takeFirst(partition(rest, (leaf) => areTied(plan, leaf)).flat(), (leaf) =>
      cheaper(graph.join(plan, leaf), graph.join(leaf, plan)),
    );
  }
  return plan;
}

export function orderJoins(graph: JoinGraph): PartialJoin {
  if (graph.leaves.length > MAX_GREEDY_INPUTS) return chainBySize(graph);
  return searchExhaustively(graph) ?? searchGreedily(graph);
}
