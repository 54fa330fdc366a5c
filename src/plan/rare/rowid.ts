// `rowid` is a row's position in its table. Numbering rows keeps filters from the scan, so only a statement that asks
// for it pays for that.

import { call } from '../../functions/scalar/call.js';
import { whole } from '../../functions/table/series.js';
import type { Name, Statement } from '../../sql/ast.js';
import { isSubquery, nodesOf } from '../../sql/rewrite-tree.js';
import { type NamedColumn, type Scope, sameName } from '../bind/scope.js';
import { type ColumnId, extended, type LogicalNode } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { numbered } from './steps.js';

export function withRowids(context: PlanContext, scan: LogicalNode): LogicalNode {
  const { node, number } = numbered(context, scan, 0);
  const id = context.addColumn({ name: 'rowid', type: number.type });
  const rows = extended(node, [{ id, expr: call('-', [number, whole(1)]) }]);
  context.rowids.set(rows, id);
  return rows;
}

/** Gives nothing if no table is in reach. */
export function findRowid(
  context: PlanContext,
  scope: Scope,
  table: Name | undefined,
  at: number,
): ColumnId | undefined {
  const tablesOf = (columns: readonly NamedColumn[]): LogicalNode[] =>
    [...new Set(columns.flatMap(({ source }) => source ?? []))].filter(
      (source) => source.kind === 'scan' || context.rowids.has(source),
    );
  const own = tablesOf(table ? scope.columnsUnder(table) : scope.columns);
  if (own.length > 1) throw context.error('BINDER', 'rowid is ambiguous: write the name of its table before it', at);
  const [source] = own.length > 0 || table ? own : tablesOf(scope.visible());
  if (source?.kind !== 'scan') return source && context.rowids.get(source);
  const { id } = source.table.schema;
  const { numberedTables = [] } = context.request;
  if (numberedTables.includes(id)) return undefined;
  return context.lack({ kind: 'amendment', amendment: { numberedTables: [...numberedTables, id] } });
}

/** A number that an earlier statement gave may stand for another row by now, which must not be changed in its place. */
export function checkRowidsOfWrite(
  context: PlanContext,
  { from, where }: Statement & { kind: 'update' | 'delete' },
): void {
  const nodes = where && !from ? nodesOf(where) : [];
  const use = nodes.find((node) => node.kind === 'column' && sameName(node.name.text, 'rowid'));
  if (use?.kind && !nodes.some(isSubquery))
    throw context.error(
      'UNSUPPORTED',
      'rowid holds only within a statement, so a write cannot choose rows by its value',
      use.at,
    );
}
