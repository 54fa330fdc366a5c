// An object in a confined connection's schema may name one outside it. The system views leave those parts out.

import type { Expression } from '../../../sql/ast.js';
import type { Rights } from '../../../storage/rights.js';
import type { TableSchema } from '../../../storage/schema.js';
import { MorselError } from '../../../types/errors.js';
import type { PlanContext } from '../../plan-context.js';
import { bindOverColumns } from '../../statements/formulas.js';

/** Whether the SQL of a view or a macro may be listed. */
export function showsTextOf({ catalog }: PlanContext, { madeBy }: { readonly madeBy?: Rights }): boolean {
  return !catalog.confinement || madeBy?.schema !== undefined;
}

/**
 * The schema as a confined connection may see it: without the defaults, checks and foreign keys that name something
 * outside its own schema.
 */
export function disclosed(context: PlanContext, schema: TableSchema): TableSchema {
  const { catalog, request } = context;
  const ids = schema.columns.map(({ name, type }) => context.addColumn({ name, type }));
  const isInside = (expression: Expression | undefined): boolean => {
    try {
      if (expression) bindOverColumns(context, schema, ids, expression, 'a table');
    } catch (error) {
      if (!(error instanceof MorselError) || error.code === 'OUT_OF_MEMORY') throw error;
      return error.code === 'DENIED';
    }
    return true;
  };
  return {
    ...schema,
    columns: schema.columns.map((column) =>
      isInside(column.default) && isInside(column.generated?.expression)
        ? column
        : { ...column, default: undefined, defaultText: undefined, generated: undefined },
    ),
    checks: schema.checks?.filter(({ expression }) => isInside(expression)),
    foreignKeys: schema.foreignKeys?.filter(({ table }) =>
      catalog.shows(request.manifest.tableWithId(table)?.schema.name ?? schema.name),
    ),
  };
}
