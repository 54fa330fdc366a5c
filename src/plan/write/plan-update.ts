import type { SelectItem, Statement } from '../../sql/ast.js';
import { TableVersion } from '../../storage/table-version.js';
import { scanOf } from '../bind/bind-from.js';
import { bindRowwise } from '../bind/bind-query.js';
import { rowRefOf } from '../logical.js';
import type { Plan } from '../plan.js';
import type { PlanContext } from '../plan-context.js';
import { resolveColumns } from '../resolve-columns.js';
import { orDefault, planChange, tableRowsOf, touches, uniqueIndexesOf } from './change.js';

/** Rowsets never change, so an update deletes each row and adds its new form. */
export function planUpdate(context: PlanContext, statement: Statement & { kind: 'update' }): Plan {
  const { assignments, where, alias } = statement;
  const table = context.table(statement.table);
  const { schema } = table;
  const scan = scanOf(context, table, alias?.text);
  const assigned = resolveColumns(
    context,
    schema,
    assignments.map(({ column }) => column),
  );
  const items = assignments.map(
    ({ value }, place): SelectItem => ({
      kind: 'expression',
      expression: orDefault(value, schema.columns[assigned[place]]),
      text: '',
    }),
  );
  const updated = bindRowwise(context, scan, items, where, 'UPDATE');
  const values = schema.columns.map((_, position) =>
    context.exprOf(updated.columns[assigned.indexOf(position)]?.id ?? scan.node.ids[position]),
  );
  const rows = tableRowsOf(context, schema, updated.node, values);
  const checkedIndexes = uniqueIndexesOf(schema).filter((index) => touches(schema, index, assigned));
  return planChange(
    context,
    rows,
    { schema, table: scan.node.tablePosition, deleted: rowRefOf(scan.node), added: rows.ids, checkedIndexes },
    statement,
  );
}

export function planDelete(context: PlanContext, statement: Statement & { kind: 'delete' }): Plan {
  const { where, alias, returning } = statement;
  const table = context.table(statement.table);
  const { schema } = table;
  if (!where && returning.length === 0) {
    return {
      kind: 'catalog',
      name: schema.name,
      table: new TableVersion(
        schema,
        table.tablets.map(() => []),
      ),
      changes: table.rowCount,
    };
  }
  const scan = scanOf(context, table, alias?.text);
  const rows = { node: bindRowwise(context, scan, [], where, 'DELETE').node, ids: scan.node.ids };
  return planChange(
    context,
    rows,
    { schema, table: scan.node.tablePosition, deleted: rowRefOf(scan.node), checkedIndexes: [] },
    statement,
  );
}
