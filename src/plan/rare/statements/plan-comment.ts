import type { Name, Statement } from '../../../sql/ast.js';
import { definitionKey } from '../../../storage/definition.js';
import type { Plan } from '../../plan.js';
import type { PlanContext } from '../../plan-context.js';
import { indexNamed, withSchema } from '../../statements/plan-index.js';
import { viewNamed } from '../../statements/plan-view.js';
import { resolveColumns } from '../../statements/resolve-columns.js';

function onColumn(context: PlanContext, owner: Name, column: Name, comment: string | undefined): Plan {
  const commented = <Column extends { name: string }>(name: string, columns: readonly Column[]): Column[] => {
    const [position] = resolveColumns(context, { name, columns }, [column]);
    return columns.with(position, { ...columns[position], comment });
  };
  const view = context.catalog.findView(context.fullName(context.resolve(owner)));
  if (view)
    return {
      kind: 'catalog',
      views: [[view.name, { ...view, firstColumns: commented(view.name, view.firstColumns) }]],
    };
  const table = context.table(owner);
  return withSchema(table, { columns: commented(table.schema.name, table.schema.columns) });
}

export function planComment(
  context: PlanContext,
  { object, name, column, comment }: Statement & { kind: 'comment' },
): Plan {
  if (column) return onColumn(context, name, column, comment);
  switch (object) {
    case 'table':
      return withSchema(context.table(name), { comment });
    case 'view': {
      const view = viewNamed(context, name);
      return { kind: 'catalog', views: [[view.name, { ...view, comment }]] };
    }
    case 'index': {
      const { table, position } = indexNamed(context, name);
      const { indexes } = table.schema;
      return withSchema(table, { indexes: indexes.with(position, { ...indexes[position], comment }) });
    }
    case 'schema':
      throw context.error('UNSUPPORTED', 'A comment on a schema is not supported', name.at);
    default: {
      const definition = context.definition(object, name);
      return { kind: 'catalog', definitions: [[definitionKey(object, definition.name), { ...definition, comment }]] };
    }
  }
}
