import type { Expr } from '../../expr/expr.js';
import { isStruct } from '../../types/sql-type.js';
import { columnUnder } from '../access/column-comparison.js';
import { hashKeysIn, sidesOf } from '../access/hash-keys.js';
import type { ColumnId, JoinNode, LogicalNode, RuntimeFilter } from '../logical.js';
import { mapChildren, mapNodes, rowRefOf } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { outputOf } from '../properties/columns.js';

/** Whether a row of the probing side that has no match leaves no trace in the join's result. */
function dropsUnmatched({ type, method }: JoinNode): boolean {
  return method === 'hashLeft' ? type !== 'full' : type === 'inner' || type === 'semi';
}

/** The columns of the join's other side that equal this one in every row that it gives. */
function equalsOf({ type, conditions }: JoinNode, id: ColumnId): ColumnId[] {
  if (type !== 'inner' && type !== 'semi') return [];
  return conditions.flatMap((condition) => {
    if (condition.kind !== 'compare' || condition.operator !== '=') return [];
    const [left, right] = condition.args.map(columnUnder);
    return (left === id ? right : right === id ? left : undefined) ?? [];
  });
}

function intoJoin(join: JoinNode, id: ColumnId, filter: RuntimeFilter): LogicalNode {
  if (join.type === 'full') return join;
  const ids = [id, ...equalsOf(join, id)];
  const into = (side: LogicalNode): LogicalNode => {
    const output = outputOf(side);
    const own = ids.find((other) => output.has(other));
    return own === undefined ? side : withFilter(side, own, filter);
  };
  const reachesRight = !join.probe && (join.type === 'inner' || join.type === 'semi');
  return { ...join, left: into(join.left), right: reachesRight ? into(join.right) : join.right };
}

/** The plan with the filter in each scan whose values become those of the column, where dropping them drops nothing else. */
function withFilter(node: LogicalNode, id: ColumnId, filter: RuntimeFilter): LogicalNode {
  const through = (expr: Expr | undefined): LogicalNode => {
    const source = expr && columnUnder(expr);
    return source === undefined ? node : mapChildren(node, (child) => withFilter(child, source, filter));
  };
  switch (node.kind) {
    case 'scan': {
      if (id === rowRefOf(node) || !node.ids.includes(id)) return node;
      const index = node.table.schema.indexes.findIndex(({ columns }) => node.ids[columns[0]] === id);
      const added = { id, filter, index: index < 0 ? undefined : index };
      return { ...node, runtimeFilters: [...(node.runtimeFilters ?? []), added] };
    }
    case 'filter':
    case 'repeat':
    case 'sort':
      return { ...node, child: withFilter(node.child, id, filter) };
    case 'extend': {
      const computed = node.computed.find((column) => column.id === id);
      return computed ? through(computed.expr) : { ...node, child: withFilter(node.child, id, filter) };
    }
    case 'aggregate':
      return through(node.keys.find((key) => key.id === id)?.expr);
    case 'window':
      return through(node.partitionBy.find((key) => key.kind === 'column' && key.index === id));
    case 'union': {
      const column = node.ids.indexOf(id);
      const branches = node.branches.map(({ node, ids }) => ({ node: withFilter(node, ids[column], filter), ids }));
      return { ...node, branches };
    }
    case 'join':
      return intoJoin(node, id, filter);
    case 'input':
      return node.isParquet && node.ids.includes(id)
        ? { ...node, runtimeFilters: [...(node.runtimeFilters ?? []), { id, filter }] }
        : node;
    case 'range':
    case 'values':
    case 'recursion':
    case 'working':
    case 'shared':
    case 'write':
    case 'deduplicate':
    case 'groupLimit':
    case 'limit':
      return node;
  }
}

/** Lets a hash join hand its keys to the scans under its probing side, which can then drop rows without a match. */
export function addRuntimeFilters(_: PlanContext, root: LogicalNode): LogicalNode {
  return mapNodes(root, 'join', (join) => {
    if (join.probe || !dropsUnmatched(join)) return join;
    const { probe } = sidesOf(join);
    let side = join[probe];
    const runtimeFilters = hashKeysIn(join).keys.flatMap(({ [probe]: expr, matchesNull }, key) => {
      const id = columnUnder(expr);
      if (matchesNull || id === undefined || isStruct(expr.type)) return [];
      const filter = { key };
      side = withFilter(side, id, filter);
      return filter;
    });
    return { ...join, [probe]: side, runtimeFilters };
  });
}
