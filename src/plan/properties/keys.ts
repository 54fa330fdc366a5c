import { columnsOf, type Expr, isRowIndependent, isVolatile } from '../../expr/expr.js';
import { hasDistinctEquals } from '../../types/sql-type.js';
import { columnUnder } from '../access/column-comparison.js';
import { type ColumnId, givesPairs, type LogicalNode, type ScanNode, scanUnder } from '../logical.js';
import type { PlanContext } from '../plan-context.js';

/** Rows that agree in the columns `from` agree in the columns `to`, where NULL agrees with NULL. */
interface Dependency {
  readonly from: readonly ColumnId[];
  readonly to: readonly ColumnId[];
  /** The dependency still holds once an outer join has added rows of NULLs. */
  readonly survivesPadding?: boolean;
}

/** The column to which the conjunct leaves a single value. */
export function fixedColumn(conjunct: Expr): ColumnId | undefined {
  const isEquality = conjunct.kind === 'compare' ? conjunct.operator === '=' : conjunct.kind === 'in';
  if (!isEquality || conjunct.args.length !== 2) return undefined;
  const [left, right] = conjunct.args;
  return isRowIndependent(right) ? columnUnder(left) : isRowIndependent(left) ? columnUnder(right) : undefined;
}

function ofCondition(conjunct: Expr): Dependency[] {
  const fixed = fixedColumn(conjunct);
  if (fixed !== undefined) return [{ from: [], to: [fixed] }];
  if (conjunct.kind !== 'compare' || conjunct.operator !== '=') return [];
  const pair = conjunct.args.flatMap((arg) => columnUnder(arg) ?? []);
  return pair.length === 2 ? pair.map((id) => ({ from: [id], to: pair, survivesPadding: true })) : [];
}

/** A unique key may hold NULL any number of times. */
function ofKeys({ table: { schema }, ids }: ScanNode): Dependency[] {
  return schema.indexes
    .filter(({ isUnique, columns }) => isUnique && columns.every((column) => schema.columns[column].notNull))
    .map(({ columns }) => ({ from: columns.map((column) => ids[column]), to: ids, survivesPadding: true }));
}

function dependenciesOf(node: LogicalNode): Dependency[] {
  switch (node.kind) {
    case 'scan':
      return ofKeys(node);
    case 'filter':
      return [...node.conjuncts.flatMap(ofCondition), ...dependenciesOf(node.child)];
    case 'extend':
      return [
        ...dependenciesOf(node.child),
        ...node.computed
          .filter(({ expr }) => !isVolatile(expr))
          .map(({ id, expr }) => ({ from: [...columnsOf(expr)], to: [id] })),
      ];
    case 'aggregate':
      return [{ from: node.keys.map(({ id }) => id), to: node.aggregates.map(({ id }) => id) }];
    case 'sort':
    case 'limit':
      return dependenciesOf(node.child);
    case 'join': {
      const { type } = node;
      const side = (child: LogicalNode, isPadded: boolean): Dependency[] =>
        dependenciesOf(child).filter(({ survivesPadding }) => survivesPadding || !isPadded);
      return [
        ...side(node.left, type === 'full'),
        ...(type === 'inner' ? node.conditions.flatMap(ofCondition) : []),
        ...(givesPairs(type) ? side(node.right, type !== 'inner') : []),
      ];
    }
    case 'input':
    case 'range':
    case 'values':
    case 'shared':
    case 'recursion':
    case 'working':
    case 'union':
    case 'write':
    case 'deduplicate':
    case 'groupLimit':
    case 'window':
    case 'repeat':
      return [];
  }
}

/** A column determines nothing if its values can agree, as 0 and -0 do, while an expression tells them apart. */
export function canDetermine(context: PlanContext, id: ColumnId): boolean {
  return !hasDistinctEquals(context.columns[id].type);
}

/** A function from some of the node's columns to all that they determine, themselves included. */
export function determinedIn(context: PlanContext, node: LogicalNode): (ids: readonly ColumnId[]) => Set<ColumnId> {
  const all = dependenciesOf(node).filter(({ from }) => from.every((id) => canDetermine(context, id)));
  return (ids) => {
    const determined = new Set(ids);
    for (let size = -1; size < determined.size; ) {
      size = determined.size;
      for (const { from, to } of all)
        if (from.every((id) => determined.has(id))) for (const id of to) determined.add(id);
    }
    return determined;
  };
}

/** The keys of the grouping whose groups the node's rows are, if they are. The order of groups depends on the threads. */
export function groupKeysOf(node: LogicalNode): readonly ColumnId[] {
  switch (node.kind) {
    case 'aggregate':
      return node.keys.map(({ id }) => id);
    case 'filter':
    case 'extend':
    case 'window':
      return groupKeysOf(node.child);
    case 'scan':
    case 'input':
    case 'range':
    case 'values':
    case 'shared':
    case 'recursion':
    case 'working':
    case 'union':
    case 'join':
    case 'sort':
    case 'write':
    case 'deduplicate':
    case 'groupLimit':
    case 'repeat':
    case 'limit':
      return [];
  }
}

/** The sets of columns in which no two of the node's rows agree, unless they hold a NULL. */
export function uniqueKeysOf(node: LogicalNode): (readonly ColumnId[])[] {
  const scan = scanUnder(node);
  if (!scan) return [groupKeysOf(node)].filter((ids) => ids.length > 0);
  const unique = scan.table.schema.indexes.filter(({ isUnique }) => isUnique);
  return unique.map(({ columns }) => columns.map((column) => scan.ids[column]));
}

/** Whether the node surely gives one row. With `orNone`, it may also give none. */
export function hasOneRow(node: LogicalNode, orNone = false): boolean {
  switch (node.kind) {
    case 'values':
      return node.rows.length === 1;
    case 'aggregate':
      return node.keys.length === 0;
    case 'join': {
      const keepsEachRow = node.type === 'single' || node.type === 'mark';
      return (keepsEachRow || (orNone && !givesPairs(node.type))) && hasOneRow(node.left, orNone);
    }
    case 'extend':
    case 'sort':
      return hasOneRow(node.child, orNone);
    case 'filter':
    case 'limit':
      return orNone && hasOneRow(node.child, orNone);
    case 'scan':
    case 'input':
    case 'range':
    case 'shared':
    case 'recursion':
    case 'working':
    case 'union':
    case 'write':
    case 'deduplicate':
    case 'groupLimit':
    case 'window':
    case 'repeat':
      return false;
  }
}
