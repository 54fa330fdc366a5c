import { compare } from '../../../expr/conditions.js';
import { columnsOf, columnsOfAll, type Expr } from '../../../expr/expr.js';
import { canFail } from '../../../functions/properties.js';
import { describeIn } from '../../describe.js';
import { type ColumnId, exprsOf, givesPairs, type JoinNode, type LogicalNode, scanUnder } from '../../logical.js';
import type { PlanContext } from '../../plan-context.js';
import { allowedCountOf } from '../../properties/allowed-values.js';
import { outputOf } from '../../properties/columns.js';
import { combinationCountOf } from '../../properties/combinations.js';
import { distinctCountOf } from '../../properties/distinct-count.js';
import { keptShareOf, MAX_ROW_ESTIMATE } from '../../properties/row-count.js';
import { jointSelectivity, selectivityOf } from '../../properties/selectivity.js';
import { sortedBy } from '../../sorted-by.js';
import { impliedFilters } from '../disjunctions.js';
import { type CostedPlan, costInput } from './costed-plan.js';
import { joinPlans } from './join-method.js';

/** A bit for each input of the graph. */
export type InputSet = bigint;

export interface PartialJoin extends CostedPlan {
  readonly inputs: InputSet;
  /** The inputs that some condition ties to these. */
  readonly neighbours: InputSet;
}

/** Neighbouring inner, semi, anti, mark and left joins, which may run in any order. Their inputs are planned already. */
export interface JoinRegion {
  readonly inputs: LogicalNode[];
  readonly conditions: Expr[];
  /** All the joins that are not inner. They test rows against their right sides. Their left sides mean nothing here. */
  readonly tests: JoinNode[];
}

interface Member {
  readonly id: ColumnId;
  readonly input: InputSet;
  /** How many values the filters on the column itself leave it, and at most how many its input's rows have. */
  readonly distinctCount: number;
  readonly presentCount: number;
}

interface Condition {
  readonly expr: Expr;
  readonly inputs: InputSet;
  readonly share: number;
}

export function setOf(leaves: readonly PartialJoin[]): InputSet {
  return leaves.reduce((set, { inputs }) => set | inputs, 0n);
}

/** The columns that a join adds to its left side's. */
export function addedBy({ type, right, mark }: JoinNode): Set<ColumnId> {
  return givesPairs(type) ? outputOf(right) : new Set(mark === undefined ? [] : [mark]);
}

export function isPlainEquality(expr: Expr): boolean {
  return expr.kind === 'compare' && expr.operator === '=' && expr.args.every(({ kind }) => kind === 'column');
}

function has(set: InputSet, subset: InputSet): boolean {
  return (set & subset) === subset;
}

/**
 * What a join order is chosen over. Columns that equalities connect form a class, any two of which can be joined.
 * Everything is sorted by name, so that the order in which a query was written cannot decide a tie.
 */
export class JoinGraph {
  /** The right side of each test comes after the real inputs. */
  readonly leaves: PartialJoin[];
  private readonly nodes: readonly LogicalNode[];
  private readonly inputOf = new Map<ColumnId, InputSet>();
  private readonly classes: Member[][] = [];
  /** The inputs of each class. */
  private readonly classInputs: InputSet[];
  private readonly conditions: Condition[] = [];
  private readonly tests = new Map<
    InputSet,
    { readonly join: JoinNode; readonly needs: InputSet; readonly share: number }
  >();
  private readonly rowCounts = new Map<InputSet, number>();

  constructor(
    private readonly context: PlanContext,
    region: JoinRegion,
  ) {
    const nameOf = (id: ColumnId): string => context.columns[id].name;
    const nodes = sortedBy(region.inputs, (node) => Array.from(outputOf(node), nameOf).join());
    this.nodes = nodes;
    const tests = sortedBy(region.tests, (join) =>
      exprsOf(join)
        .map((expr) => describeIn(context, expr))
        .join(),
    );
    const plans = [...nodes, ...tests.map(({ right }) => right)].map((node) => costInput(context, node));
    for (const [position, node] of nodes.entries())
      for (const id of outputOf(node)) this.inputOf.set(id, 1n << BigInt(position));
    for (const [position, test] of tests.entries())
      for (const id of addedBy(test)) this.inputOf.set(id, 1n << BigInt(nodes.length + position));
    const rowsOf = (inputs: InputSet): number =>
      Math.max(
        1,
        ...plans.filter((_, position) => has(inputs, 1n << BigInt(position))).map(({ rowCount }) => rowCount),
      );

    // Conditions that can fail keep the order that they were written in, since one may guard the next.
    for (const expr of sortedBy(region.conditions, (term) => (canFail(term) ? '' : describeIn(context, term)))) {
      const inputs = this.inputsOf([expr]);
      if (isPlainEquality(expr)) this.unite([...columnsOf(expr)], rowsOf);
      else this.conditions.push({ expr, inputs, share: this.shareOf(expr, inputs, rowsOf(inputs)) });
    }
    for (const [position, join] of tests.entries()) {
      const input = 1n << BigInt(nodes.length + position);
      const needs = this.inputsOf(exprsOf(join)) & ~input;
      this.tests.set(input, {
        join,
        needs,
        share: keptShareOf(context, join, rowsOf(needs)),
      });
    }
    this.classInputs = this.classes.map((members) => members.reduce((inputs, { input }) => inputs | input, 0n));
    const ties = [
      ...this.classInputs,
      ...this.conditions.map(({ inputs }) => inputs),
      ...Array.from(this.tests, ([input, { needs }]) => input | (needs || -1n)),
    ];
    this.leaves = plans.map((plan, position) => {
      const inputs = 1n << BigInt(position);
      return { ...plan, inputs, neighbours: ties.reduce((all, tie) => (tie & inputs ? all | tie : all), 0n) };
    });
  }

  /** Gives nothing when a test would be on the left, or would lack its columns. */
  join(left: PartialJoin, right: PartialJoin): PartialJoin | undefined {
    const test = this.tests.get(right.inputs);
    if (this.tests.has(left.inputs) || (test && !has(left.inputs, test.needs))) return undefined;
    const inputs = left.inputs | right.inputs;
    const join = test?.join ?? { type: 'inner', conditions: this.conditionsBetween(left, right) };
    const rowCount = test ? Math.max(1, left.rowCount * test.share) : this.rowCountOf(inputs);
    const { node, cost, source } = joinPlans(this.context, join, left, right, rowCount);
    const hasColumn = (id: ColumnId): boolean => ((this.inputOf.get(id) ?? 0n) & inputs) !== 0n;
    const neighbours =
      test?.join.type === 'semi' || test?.join.type === 'anti' ? left.neighbours : left.neighbours | right.neighbours;
    return { node, rowCount, cost, source, hasColumn, inputs, neighbours };
  }

  /** Whether it is the right side of a test. */
  isTest({ inputs }: PartialJoin): boolean {
    return this.tests.has(inputs);
  }

  private inputsOf(exprs: readonly Expr[]): InputSet {
    const ids = columnsOfAll(exprs);
    return [...ids].reduce((inputs, id) => inputs | (this.inputOf.get(id) ?? 0n), 0n);
  }

  /** The inputs have been filtered by what an OR implies for each, so that part of its selectivity is spent. */
  private shareOf(condition: Expr, inputs: InputSet, rowCount: number): number {
    const { context, nodes } = this;
    const share = selectivityOf(context, condition, rowCount);
    if (condition.kind !== 'or') return share;
    const implied = nodes.flatMap((node, position) =>
      has(inputs, 1n << BigInt(position)) ? impliedFilters([condition], outputOf(node)) : [],
    );
    return Math.min(1, share / jointSelectivity(context, implied, rowCount));
  }

  private unite(ids: readonly ColumnId[], rowsOf: (inputs: InputSet) => number): void {
    const { context, classes } = this;
    const members = ids.flatMap((id) => {
      const known = classes.findIndex((members) => members.some((member) => member.id === id));
      if (known >= 0) return classes.splice(known, 1)[0];
      const input = this.inputOf.get(id) ?? 0n;
      const node = this.nodes[input.toString(2).length - 1];
      const count = Math.min(distinctCountOf(context, id), allowedCountOf(context, node, id));
      const rowCount = rowsOf(input);
      return {
        id,
        input,
        distinctCount: count === Infinity ? rowCount : count,
        presentCount: combinationCountOf(context, node, [id], rowCount),
      };
    });
    classes.push(
      sortedBy(
        [...new Map(members.map((member) => [member.id, member])).values()],
        ({ id }) => context.columns[id].name,
      ),
    );
  }

  private conditionsBetween(left: PartialJoin, right: PartialJoin): Expr[] {
    const equal = (first: Member, second: Member): Expr =>
      compare('=', this.context.exprOf(first.id), this.context.exprOf(second.id));
    const conditions: Expr[] = [];
    for (let position = 0; position < this.classes.length; position++) {
      if (!(this.classInputs[position] & right.inputs && this.classInputs[position] & left.inputs)) continue;
      const members = this.classes[position];
      const [outer, ...otherOuter] = unequatedOf(members, left);
      const inner = unequatedOf(members, right);
      conditions.push(
        ...inner.map((member) => equal(member, outer)),
        ...otherOuter.map((member) => equal(inner[0], member)),
      );
    }
    const inputs = left.inputs | right.inputs;
    for (const { expr, inputs: needs } of this.conditions) {
      if (has(inputs, needs) && !has(left.inputs, needs) && !has(right.inputs, needs)) conditions.push(expr);
    }
    return conditions;
  }

  /** How many rows of one input find a partner among the others, leaving aside the equalities of one column. */
  reachedRowsOf(input: InputSet, inputs: InputSet, except?: Member): number {
    let rowCount = this.leaves[input.toString(2).length - 1].rowCount;
    for (const members of this.classes) {
      const own = members.find((member) => member.input === input);
      if (!own || own === except) continue;
      const fewest = members.reduce(
        (least, other) => (has(inputs, other.input) ? Math.min(least, other.presentCount) : least),
        own.presentCount,
      );
      rowCount *= fewest / own.presentCount;
    }
    return Math.max(1, rowCount);
  }

  /** How many of a column's values are left once the other joins of its input have dropped rows. */
  private reachedCountOf(member: Member, inputs: InputSet): number {
    return Math.min(member.presentCount, this.reachedRowsOf(member.input, inputs, member));
  }

  /** The estimate is the same whichever way the inputs are joined. */
  rowCountOf(inputs: InputSet): number {
    const known = this.rowCounts.get(inputs);
    if (known !== undefined) return known;
    // The size is kept as a logarithm, since the product of many tables' sizes could overflow before the conditions
    // bring it down.
    let size = 0;
    for (const leaf of this.leaves) {
      if (has(inputs, leaf.inputs))
        size += Math.log((this.tests.get(leaf.inputs)?.share ?? leaf.rowCount) * this.keyCorrection(leaf, inputs));
    }
    for (const condition of this.conditions) if (has(inputs, condition.inputs)) size += Math.log(condition.share);
    for (let position = 0; position < this.classes.length; position++) {
      if (!(this.classInputs[position] & inputs)) continue;
      const members = this.classes[position].filter(({ input }) => has(inputs, input));
      // Only values of the narrowest column can match. What a filter leaves of a wider one is taken to lie among them,
      // as a year of a long calendar lies among the days of its facts.
      const narrowest = Math.min(...members.map(({ distinctCount }) => distinctCount));
      const counts = members.map((member) =>
        Math.log(
          member.presentCount <= narrowest ? narrowest : Math.max(narrowest, this.reachedCountOf(member, inputs)),
        ),
      );
      if (counts.length > 1) size -= counts.reduce((sum, count) => sum + count) - Math.min(...counts);
    }
    const rowCount = Math.min(MAX_ROW_ESTIMATE, Math.max(1, Math.exp(size)));
    this.rowCounts.set(inputs, rowCount);
    return rowCount;
  }

  /**
   * Treating a composite key's columns as independent underestimates a join on that key. This returns the correction:
   * the product of their distinct counts over the table's rows.
   */
  private keyCorrection({ node, inputs: own }: PartialJoin, inputs: InputSet): number {
    const scan = scanUnder(node);
    const key = scan?.table.schema.indexes.find(({ isUnique, columns }) => isUnique && columns.length > 1);
    if (!scan || !key) return 1;
    const ids = key.columns.map((column) => scan.ids[column]);
    const partnersOf = (id: ColumnId): InputSet =>
      (this.classes.find((members) => members.some((member) => member.id === id)) ?? []).reduce(
        (all, { input }) => all | input,
        0n,
      );
    // If two tables share the key, only the later one is corrected.
    const referrers = ids.reduce((common, id) => common & partnersOf(id), inputs & ~own);
    const isSameTable = (leaf: PartialJoin): boolean =>
      has(referrers, leaf.inputs) && leaf.inputs > own && leaf.source?.table === scan.table;
    if (referrers === 0n || this.leaves.some(isSameTable)) return 1;
    return Math.max(
      1,
      ids.reduce((product, id) => product * distinctCountOf(this.context, id), 1) / Math.max(1, scan.table.rowCount),
    );
  }
}

/**
 * The members on one side that still need an equality. Once two inputs have met, all theirs are equal and one stands
 * for them: one that its scan holds, if possible, so that a runtime filter or a merge can use it.
 */
function unequatedOf(members: readonly Member[], side: PartialJoin): Member[] {
  const own = members.filter(({ input }) => has(side.inputs, input));
  if (own.every(({ input }) => input === own[0].input)) return own;
  return [own.find(({ id }) => side.source?.ids.includes(id)) ?? own[0]];
}
