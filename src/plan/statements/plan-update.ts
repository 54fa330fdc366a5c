import type { SelectItem, Statement } from '../../sql/ast.js';
import { TableVersion } from '../../storage/table-version.js';
import { bindFrom, scanOf, withRowids } from '../bind/bind-from.js';
import { binderFor, bindRowwise } from '../bind/bind-query.js';
import type { Relation } from '../bind/scope.js';
import { rowRefOf, type ScanNode } from '../logical.js';
import type { Plan } from '../plan.js';
import type { PlanContext } from '../plan-context.js';
import { rare } from '../rare.js';
import { orDefault, planChange, tableRowsOf, touches, uniqueIndexesOf, withGenerated } from './change.js';
import { referrersOf } from './references.js';
import { resolveWritable } from './resolve-columns.js';

/** The rows that a write changes, each once however many rows of its `FROM` or `USING` it matches, and the items for each. */
function bindChanged(
  context: PlanContext,
  scan: Relation & { node: ScanNode },
  statement: Statement & { kind: 'update' | 'delete' },
  items: readonly SelectItem[],
): Relation | undefined {
  const { kind, from, where } = statement;
  const target = withRowids(context, scan);
  if (!target) return undefined;
  if (target.node !== scan.node) rare(context)?.checkRowidsOfWrite(context, statement);
  if (!from) return bindRowwise(context, target, items, where, kind.toUpperCase());
  const other = bindFrom(binderFor(context), from, undefined);
  if (!other) return undefined;
  const pairs: Relation = {
    node: { kind: 'join', type: 'inner', left: target.node, right: other.node, conditions: [] },
    columns: [...target.columns, ...other.columns],
  };
  const matches = bindRowwise(context, pairs, items, where, kind.toUpperCase());
  if (!matches) return undefined;
  const { node, columns } = matches;
  return { node: { kind: 'deduplicate', child: node, uniqueKeys: [[rowRefOf(scan.node)]], keptRow: 'last' }, columns };
}

/** Rowsets never change, so an update deletes each row and adds its new form. */
export function planUpdate(context: PlanContext, statement: Statement & { kind: 'update' }): Plan | undefined {
  const { assignments, alias } = statement;
  const table = context.table(statement.table);
  const { schema } = table;
  const scan = scanOf(context, table, alias?.text);
  const assigned = resolveWritable(
    context,
    schema,
    assignments.map(({ column }) => column),
  );
  const items = assignments.map(
    ({ value }, place): SelectItem => ({
      kind: 'expression',
      expression: orDefault(value, schema, assigned[place]),
      text: '',
    }),
  );
  const updated = bindChanged(context, scan, statement, items);
  if (!updated) return undefined;
  const values = schema.columns.map((_, position) =>
    context.exprOf(updated.columns[assigned.indexOf(position)]?.id ?? scan.node.ids[position]),
  );
  const rows = tableRowsOf(context, schema, updated.node, values);
  const changed = withGenerated(schema, assigned);
  const checkedIndexes = uniqueIndexesOf(schema).filter((index) => touches(schema, index, changed));
  return planChange(
    context,
    rows,
    { schema, table: scan.node.tablePosition, deleted: rowRefOf(scan.node), added: rows.ids, checkedIndexes, changed },
    statement,
  );
}

export function planDelete(context: PlanContext, statement: Statement & { kind: 'delete' }): Plan | undefined {
  const { from, where, alias, returning } = statement;
  const table = context.table(statement.table);
  const { schema } = table;
  if (
    !from &&
    !where &&
    returning.length === 0 &&
    referrersOf(context, schema).every(({ child }) => child === schema)
  ) {
    const emptied = new TableVersion(
      schema,
      table.tablets.map(() => []),
    );
    return { kind: 'catalog', tables: [[schema.name, emptied]], changes: table.rowCount };
  }
  const scan = scanOf(context, table, alias?.text);
  const deleted = bindChanged(context, scan, statement, []);
  if (!deleted) return undefined;
  return planChange(
    context,
    { node: deleted.node, ids: scan.node.ids },
    { schema, table: scan.node.tablePosition, deleted: rowRefOf(scan.node), checkedIndexes: [] },
    statement,
  );
}
