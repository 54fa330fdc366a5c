import { columnsOf, type Expr } from '../../expr/expr.js';
import { canFail } from '../../functions/properties.js';
import { type ColumnId, type Computed, childrenOf, type JoinNode, type LogicalNode, mapChildren } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { outputOf } from '../properties/columns.js';
import { nodeCanFail } from '../properties/failure.js';
import { hasOneRow } from '../properties/keys.js';
import { isNullWhere, rejectsNulls } from '../properties/nulls.js';

/** Whether the conditions above a node drop each of its rows in which all these columns are NULL. */
type Rejects = (ids: ReadonlySet<ColumnId>) => boolean;

const NEVER: Rejects = () => false;

function hasOuterJoin(node: LogicalNode): boolean {
  return (
    (node.kind === 'join' && ['left', 'full', 'single'].includes(node.type)) || childrenOf(node).some(hasOuterJoin)
  );
}

/** An uncorrelated scalar subquery is first made into exactly one row, and that can be joined in any order. */
function asInnerJoin(join: JoinNode): JoinNode {
  const value: JoinNode = { ...join, left: { kind: 'values', rows: [[]], ids: [] } };
  return { kind: 'join', type: 'inner', left: join.left, right: value, conditions: [] };
}

class OuterJoins {
  /** The columns that conditions read, and whether any of those conditions can fail. */
  private readonly tested = new Map<ColumnId, boolean>();

  constructor(private readonly context: PlanContext) {}

  visit(node: LogicalNode, above: Rejects): LogicalNode {
    switch (node.kind) {
      case 'filter':
        return { ...node, child: this.visit(node.child, this.underConditions(node.conjuncts, above)) };
      case 'extend':
        return { ...node, child: this.visit(node.child, this.underColumns(node.computed, above, true)) };
      case 'aggregate': {
        const rejects = node.keys.length > 0 ? this.underColumns(node.keys, above, false) : NEVER;
        return { ...node, child: this.visit(node.child, rejects) };
      }
      case 'sort':
        return { ...node, child: this.visit(node.child, above) };
      case 'union': {
        const branches = node.branches.map(({ node: branch, ids }) => {
          const columns = node.ids.map((id, column) => ({ id, expr: this.context.exprOf(ids[column]) }));
          return { node: this.visit(branch, this.underColumns(columns, above, false)), ids };
        });
        return { ...node, branches };
      }
      case 'join':
        return this.visitJoin(this.narrowed(node, above), above);
      case 'scan':
      case 'input':
      case 'range':
      case 'values':
      case 'recursion':
      case 'working':
      case 'shared':
      case 'write':
      case 'deduplicate':
      case 'groupLimit':
      case 'window':
      case 'repeat':
      case 'limit':
        return mapChildren(node, (child) => this.visit(child, NEVER));
    }
  }

  private visitJoin(join: JoinNode, above: Rejects): JoinNode {
    const { type, conditions } = join;
    const own = type === 'full' ? NEVER : this.underConditions(conditions, NEVER);
    const both: Rejects = (ids) => own(ids) || above(ids);
    const left = this.visit(join.left, type === 'inner' || type === 'semi' ? both : type === 'full' ? NEVER : above);
    return { ...join, left, right: this.visit(join.right, type === 'inner' ? both : own) };
  }

  /** An inner join lets conditions see rows that have no match, so it is not chosen where one of them can fail. */
  private narrowed(join: JoinNode, rejects: Rejects): JoinNode {
    const isScalar = join.type === 'single' && join.conditions.length === 0 && !hasOneRow(join.left);
    if (
      (join.type !== 'left' && join.type !== 'full' && !isScalar) ||
      join.isAsOf ||
      rejects === NEVER ||
      nodeCanFail(join)
    )
      return join;
    const rightIds = outputOf(join.right);
    const leftIds = join.type === 'full' ? outputOf(join.left) : undefined;
    if ([...rightIds, ...(leftIds ?? [])].some((id) => this.tested.get(id))) return join;
    if (isScalar) return rejects(rightIds) ? asInnerJoin(join) : join;
    const needsLeft = !leftIds || rejects(leftIds);
    if (!rejects(rightIds)) return needsLeft ? { ...join, type: 'left' } : join;
    return needsLeft ? { ...join, type: 'inner' } : { ...join, type: 'left', left: join.right, right: join.left };
  }

  private noteTested(expr: Expr, isInFailing: boolean): void {
    const fails = isInFailing || canFail(expr);
    for (const id of columnsOf(expr)) this.tested.set(id, fails || this.tested.get(id) === true);
  }

  private underConditions(conditions: readonly Expr[], above: Rejects): Rejects {
    for (const condition of conditions) this.noteTested(condition, false);
    return (ids) => conditions.some((condition) => rejectsNulls(condition, (id) => ids.has(id))) || above(ids);
  }

  private underColumns(computed: readonly Computed[], above: Rejects, keepsOthers: boolean): Rejects {
    if (above === NEVER) return NEVER;
    const read = computed.filter(({ id }) => this.tested.has(id));
    for (const { id, expr } of read) this.noteTested(expr, this.tested.get(id) === true);
    return (ids) => {
      const nulls = read.filter(({ expr }) => isNullWhere(expr, (id) => ids.has(id))).map(({ id }) => id);
      return above(new Set(keepsOthers ? [...ids, ...nulls] : nulls));
    };
  }
}

/** Makes left joins inner, and full joins left or inner, where the rows that they pad with NULLs are dropped anyway. */
export function narrowOuterJoins(context: PlanContext, root: LogicalNode): LogicalNode {
  return hasOuterJoin(root) ? new OuterJoins(context).visit(root, NEVER) : root;
}
