import { columnsOf, type Expr } from '../../expr/expr.js';
import { compareWithQueryRow } from '../../expr/row-values.js';
import type { SubqueryExpression } from '../../sql/ast.js';
import { BOOLEAN, isStruct } from '../../types/sql-type.js';
import { sameExprs } from '../computed.js';
import {
  type ColumnId,
  conjunctsOf,
  exprsOf,
  filtered,
  type JoinNode,
  type LogicalNode,
  readsAny,
} from '../logical.js';
import { mapAllExprs, mapExprs } from '../map-exprs.js';
import { partition } from '../partition.js';
import { isCorrelated, outerColumnsOf, outputOf } from '../properties/columns.js';
import { rare } from '../rare.js';
import type { Binder } from './binder.js';
import { listOfRows } from './list-of-rows.js';
import { ONE_EMPTY_ROW, type OuterScope } from './scope.js';

/** An error quotes this much of a subquery's text, which must fit a line with the rest of the message. */
const MAX_SUBJECT_LENGTH = 60;

interface Subquery {
  readonly source: SubqueryExpression;
  readonly operand?: Expr;
  /** The column that holds its value. */
  readonly id: ColumnId;
  /** The join's left side is a stand-in until the rows that it is joined to are known. */
  readonly join: JoinNode;
}

function isSame(known: Subquery, source: SubqueryExpression, operand: Expr | undefined): boolean {
  const operatorOf = (node: SubqueryExpression): string => (node.kind === 'any' ? node.operator : node.kind);
  // Each `?` is another parameter, so equal text need not be the same query.
  const isSameQuery = known.source === source || (known.source.text === source.text && !source.text.includes('?'));
  const isSameOperand = sameExprs(known.operand ? [known.operand] : [], operand ? [operand] : []);
  return isSameQuery && isSameOperand && operatorOf(known.source) === operatorOf(source);
}

function inputsOf({ join }: Subquery): ColumnId[] {
  return [...outerColumnsOf(join.right), ...exprsOf(join).flatMap((expr) => [...columnsOf(expr)])];
}

function joined(node: LogicalNode, subqueries: readonly Subquery[]): LogicalNode {
  return subqueries.reduce<LogicalNode>((left, { join }) => ({ ...join, left }), node);
}

/** If a conjunct is just a mark or its negation, this gives the join that filters by it, and needs no column. */
function filteringJoin(conjunct: Expr, join: JoinNode, isNegated = false): JoinNode | undefined {
  if (conjunct.kind === 'not') return filteringJoin(conjunct.args[0], join, !isNegated);
  if (conjunct.kind !== 'column' || conjunct.index !== join.mark) return undefined;
  const { kind, left, right, test } = join;
  if (isNegated) return { kind, type: 'anti', left, right, conditions: [], test };
  return { kind, type: 'semi', left, right, conditions: test ? conjunctsOf(test) : [] };
}

/** The subqueries in the expressions of a clause. Each stands for a column, which a join will add to the clause's rows. */
export class Subqueries {
  private pending: Subquery[] = [];

  constructor(
    private readonly binder: Binder,
    private readonly scope: OuterScope,
  ) {}

  /** The column of the same subquery, if that has been added. */
  find(source: SubqueryExpression, operand: Expr | undefined): ColumnId | undefined {
    return this.pending.find((known) => isSame(known, source, operand))?.id;
  }

  add(source: SubqueryExpression, operand: Expr | undefined): ColumnId | undefined {
    return this.find(source, operand) ?? this.bind(source, operand);
  }

  has(id: ColumnId): boolean {
    return this.pending.some((subquery) => subquery.id === id);
  }

  /** Rewrites what the subqueries read of the rows around them, once those rows are grouped. */
  rewrite(map: (expr: Expr) => Expr): void {
    this.pending = this.pending.map((subquery) => ({
      ...subquery,
      join: { ...mapExprs(subquery.join, map), right: mapAllExprs(subquery.join.right, map) },
    }));
  }

  /** The rows, with a column for each subquery. */
  extend(node: LogicalNode): LogicalNode {
    return joined(node, this.pending);
  }

  /** The rows that pass the conjuncts. The cheap ones come first, so that the subqueries have few rows to answer. */
  filter(node: LogicalNode, conjuncts: readonly Expr[]): LogicalNode {
    const [withSubqueries, plain] = partition(conjuncts, (conjunct) => readsAny(conjunct, (id) => this.has(id)));
    const steps = withSubqueries.map((conjunct) => {
      const needed = this.neededBy(conjunct);
      const last = needed[needed.length - 1];
      const join = filteringJoin(conjunct, last.join);
      const rank = Number(needed.some(({ join }) => isCorrelated(join.right))) * 2 + Number(!join);
      return { conjunct, needed, last, join, rank };
    });
    const done = new Set<Subquery>();
    let rows = filtered(node, plain);
    for (const { conjunct, needed, last, join } of steps.toSorted((first, second) => first.rank - second.rank)) {
      const missing = needed.filter((subquery) => !done.has(subquery));
      for (const subquery of missing) done.add(subquery);
      const isOnlyUse = steps.filter((step) => step.needed.includes(last)).length === 1;
      rows =
        join && isOnlyUse
          ? { ...join, left: joined(rows, missing.slice(0, -1)) }
          : filtered(joined(rows, missing), [conjunct]);
    }
    return rows;
  }

  /** Joins in the subqueries of a join's conditions. Each goes to the side whose columns it reads. */
  join(join: JoinNode, at: number): LogicalNode | undefined {
    if (this.pending.length === 0) return join;
    if (join.type === 'inner') return this.filter({ ...join, conditions: [] }, join.conditions);
    const [leftIds, rightIds] = [outputOf(join.left), outputOf(join.right)];
    const [onRight, onLeft] = partition(this.pending, (subquery) => {
      const readsRight = inputsOf(subquery).some((id) => rightIds.has(id));
      (readsRight ? rightIds : leftIds).add(subquery.id);
      return readsRight;
    });
    if (!onRight.flatMap(inputsOf).some((id) => leftIds.has(id)))
      return {
        ...join,
        left: joined(join.left, onLeft),
        right: joined(join.right, onRight),
      };
    if (join.type !== 'full') return { ...join, right: this.filter(join.right, join.conditions), conditions: [] };
    const { context } = this.binder;
    return rare(context)?.fullJoinOnSubqueries(context, join, (pairs) => this.filter(pairs, join.conditions), at);
  }

  /** The subqueries come in the order in which they must be joined, since the operand of one may hold another. */
  private neededBy(expr: Expr): Subquery[] {
    const ids = columnsOf(expr);
    for (const { id, operand } of this.pending.toReversed()) if (operand && ids.has(id)) columnsOf(operand, ids);
    return this.pending.filter(({ id }) => ids.has(id));
  }

  private bind(source: SubqueryExpression, operand: Expr | undefined): ColumnId | undefined {
    const { context } = this.binder;
    const rows = this.binder.query(source.query, this.scope);
    if (!rows) return undefined;
    const { node: right, columns } = rows;
    const sides = { kind: 'join', left: ONE_EMPTY_ROW.node, right, conditions: [] } as const;
    const text = source.text.replace(/\s+/g, ' ');
    const name = text.length > MAX_SUBJECT_LENGTH ? `${text.slice(0, MAX_SUBJECT_LENGTH)}...)` : text;
    const width = operand && isStruct(operand.type) && columns.length > 1 ? operand.type.fields.length : 1;
    if (source.kind !== 'exists' && columns.length !== width) {
      const message = `The subquery ${name} must give ${width === 1 ? 'one column' : `${width} columns`}, but gives ${columns.length}`;
      throw context.error('BINDER', message, source.query.at);
    }
    const [{ id: value }] = columns;
    if (source.kind === 'scalar') {
      const subject = context.withPlace(name, source.at);
      const { node, id } = source.asList ? listOfRows(context, right, value) : { node: right, id: value };
      this.pending.push({ source, id, join: { ...sides, right: node, type: 'single', subject } });
      return id;
    }
    const values = columns.map(({ id }) => context.exprOf(id));
    const test = source.kind === 'any' && operand ? compareWithQueryRow(source.operator, operand, values) : undefined;
    const mark = context.addColumn({ name: source.kind, type: BOOLEAN });
    this.pending.push({ source, operand, id: mark, join: { ...sides, type: 'mark', mark, test } });
    return mark;
  }
}
