import { compare } from '../../../expr/conditions.js';
import type { Expr } from '../../../expr/expr.js';
import { columnsOf, columnsOfAll } from '../../../expr/expr.js';
import { isString } from '../../../types/sql-type.js';
import { sameExpr } from '../../computed.js';
import type { ColumnId, LogicalNode } from '../../logical.js';
import { exprsOf, readsAny, readsOnly } from '../../logical.js';
import { partition } from '../../partition.js';
import type { PlanContext } from '../../plan-context.js';
import { outputOf } from '../../properties/columns.js';
import { combinationCountOf, distinctDraws } from '../../properties/combinations.js';
import { distinctCountOf } from '../../properties/distinct-count.js';
import { canDetermine } from '../../properties/keys.js';
import { estimateRows } from '../../properties/row-count.js';
import type { InputSet, JoinRegion, PartialJoin } from '../joins/join-graph.js';
import { isPlainEquality, JoinGraph, setOf } from '../joins/join-graph.js';

// Costs are in nanoseconds for each row, roughly.
const JOIN = 12;
const GROUP_LOOKUP = 4;
/** A key of fixed width, or a string with so few values that it has a dictionary, and any other string. */
const NARROW_KEY = 2;
const STRING_KEY = 25;
const MAX_CODED_VALUES = 4096;
/** Groups that do not fit the cache cost more for each row, and so does each group that is made. */
const CACHED_GROUPS = 2 ** 16;
const CACHE_MISS = 20;
const NEW_GROUP = 30;
/** Each call costs this much, and each CASE in its argument as much again. */
const CALL = 3;
const CASE = 10;
/** Estimates are rough, so the cost must fall to this share. */
const WORTHWHILE_SHARE = 0.7;
/** The search is quadratic in the number of inputs. */
const MAX_INPUTS = 16;

/** What a grouping over a region of joins asks of it. */
export interface Demand {
  readonly keys: readonly Expr[];
  readonly callCount: number;
  /** The columns that the first step must see, and the columns that the second reads from the joined rows. */
  readonly measures: ReadonlySet<ColumnId>;
  readonly readAfterwards: ReadonlySet<ColumnId>;
  /** How many of the calls have a CASE that the second step can take over. */
  readonly caseCount: number;
}

/** Whether a join's condition, or a semi or anti join, reads only these columns of the region. */
export function isWithin(exprs: readonly Expr[], ids: ReadonlySet<ColumnId>, all: ReadonlySet<ColumnId>): boolean {
  return !exprs.some((expr) => readsAny(expr, (id) => all.has(id) && !ids.has(id)));
}

export function columnsIn(inputs: readonly LogicalNode[]): Set<ColumnId> {
  return inputs.reduce((ids, input) => outputOf(input, ids), new Set<ColumnId>());
}

/**
 * The region's conditions, in which each class of equal columns is joined through one of those that are `own`. So the
 * own columns are equated among themselves, however the query wrote it, and one stands for them all.
 */
export function conditionsAround({ conditions }: JoinRegion, own: ReadonlySet<ColumnId>): Expr[] {
  const [equalities, others] = partition(conditions, isPlainEquality);
  let classes: Expr[][] = [];
  for (const { args } of equalities) {
    const [met, rest] = partition(classes, (members) =>
      members.some((member) => args.some((arg) => sameExpr(arg, member))),
    );
    const members = met.flat();
    classes = [...rest, [...members, ...args.filter((arg) => !members.some((member) => sameExpr(arg, member)))]];
  }
  const equated = classes.flatMap((members) => {
    const [first, ...rest] = partition(members, (member) => readsOnly(member, own)).flat();
    return rest.map((member) => compare('=', first, member));
  });
  return [...equated, ...others];
}

/** The keys of a first step over these inputs: their columns that the other joins or the second step read. */
export function firstStepKeys(region: JoinRegion, inputs: readonly LogicalNode[], demand: Demand): ColumnId[] {
  const [own, all] = [columnsIn(inputs), columnsIn(region.inputs)];
  const read = new Set(demand.readAfterwards);
  for (const exprs of [...conditionsAround(region, own).map((condition) => [condition]), ...region.tests.map(exprsOf)])
    if (!isWithin(exprs, own, all)) columnsOfAll(exprs, read);
  return [...read].filter((id) => own.has(id));
}

interface Choice {
  readonly inputs: LogicalNode[];
  /** The estimated number of groups that their first step makes. */
  readonly groupCount: number;
}

interface Option {
  readonly leaves: readonly PartialJoin[];
  readonly cost: number;
  readonly groupCount: number;
}

class Search {
  private readonly graph: JoinGraph;
  private readonly leaves: readonly PartialJoin[];
  private readonly all: InputSet;

  constructor(
    private readonly context: PlanContext,
    private readonly region: JoinRegion,
    private readonly demand: Demand,
  ) {
    this.graph = new JoinGraph(context, region);
    this.leaves = this.graph.leaves.filter((leaf) => !this.graph.isTest(leaf));
    this.all = setOf(this.leaves);
  }

  /** Starts from the inputs that hold the measures, and keeps adding the neighbour that leaves the least cost. */
  best(): Choice | undefined {
    const { leaves, demand } = this;
    const largest = leaves.reduce((most, leaf) => (leaf.rowCount > most.rowCount ? leaf : most));
    let chosen = leaves.filter((leaf) => [...demand.measures].some(leaf.hasColumn));
    if (chosen.length === 0) chosen = [largest];
    let best: Choice | undefined;
    let least = WORTHWHILE_SHARE * this.costAfter([], this.graph.rowCountOf(this.all));
    for (let option: Option | undefined = this.optionOf(chosen); option; ) {
      const { leaves: taken, cost, groupCount }: Option = option;
      if (cost < least) [least, best] = [cost, { inputs: taken.map(({ node }) => node), groupCount }];
      [option] = leaves
        .filter((leaf) => !taken.includes(leaf) && leaf.neighbours & setOf(taken))
        .map((leaf) => this.optionOf([...taken, leaf]))
        .sort((left, right) => left.cost - right.cost);
    }
    return best;
  }

  private optionOf(chosen: readonly PartialJoin[]): Option {
    const { context, graph, demand } = this;
    const nodes = chosen.map(({ node }) => node);
    const keys = firstStepKeys(this.region, nodes, demand);
    // Without keys a first step gives a row even for no input. Equal values that can be told apart must stay apart.
    if (keys.length === 0 || !keys.every((id) => canDetermine(context, id)))
      return { leaves: chosen, cost: Infinity, groupCount: Infinity };
    const rowCount = graph.rowCountOf(setOf(chosen));
    const groupCount = this.groupCountOf(keys, setOf(chosen), rowCount);
    const perRow = JOIN * (chosen.length - 1) + this.groupingCost(keys, groupCount);
    const joinedGroups = (graph.rowCountOf(this.all) * groupCount) / rowCount;
    const cost =
      rowCount * perRow + groupCount * NEW_GROUP + this.costAfter(chosen, Math.max(groupCount, joinedGroups));
    return { leaves: chosen, cost, groupCount };
  }

  /** The cost of the joins that are left, and of the grouping itself, over `rowCount` rows. */
  private costAfter(chosen: readonly PartialJoin[], rowCount: number): number {
    const { keys, caseCount } = this.demand;
    const ids = keys.flatMap((key) => [...columnsOf(key)]);
    const joinCount = this.leaves.length - Math.max(1, chosen.length);
    const groupCount = this.groupCountOf(ids, this.all, this.graph.rowCountOf(this.all));
    return rowCount * (JOIN * joinCount + CASE * caseCount + this.groupingCost(ids, groupCount));
  }

  private groupCountOf(ids: readonly ColumnId[], inputs: InputSet, rowCount: number): number {
    const combinations = this.leaves.reduce((product, { node, hasColumn, inputs: own }) => {
      const held = ids.filter(hasColumn);
      return held.length === 0
        ? product
        : product * combinationCountOf(this.context, node, held, this.graph.reachedRowsOf(own, inputs));
    }, 1);
    return distinctDraws(combinations, rowCount);
  }

  private groupingCost(ids: readonly ColumnId[], groupCount: number): number {
    const { context } = this;
    const isCostly = (id: ColumnId): boolean =>
      isString(context.columns[id].type) &&
      (groupCount > CACHED_GROUPS || distinctCountOf(context, id) > MAX_CODED_VALUES);
    const keyCost = ids.reduce((cost, id) => cost + (isCostly(id) ? STRING_KEY : NARROW_KEY), 0);
    return GROUP_LOOKUP + keyCost + CALL * this.demand.callCount + (groupCount > CACHED_GROUPS ? CACHE_MISS : 0);
  }
}

/** The inputs whose join is best grouped before it meets the others, if that saves much. */
export function chooseInputs(context: PlanContext, region: JoinRegion, demand: Demand): Choice | undefined {
  const { inputs } = region;
  const isLarge = (input: LogicalNode): boolean => estimateRows(context, input) > context.request.settings.morsel_rows;
  if (inputs.length > MAX_INPUTS || !inputs.some(isLarge)) return undefined;
  return new Search(context, region, demand).best();
}
