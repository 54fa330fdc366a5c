import { partsOf } from '../../storage/names.js';
import type { PlanContext } from '../plan-context.js';
import { rare } from '../rare.js';

/** Binds a default, a check or a generated column of the table with this full name. */
export function bindOfTable<Result>(context: PlanContext, name: string, bind: () => Result): Result {
  const { catalog } = context;
  const schema = catalog.findTable(name)?.schema;
  return context.within(partsOf(name).schema, () =>
    schema && (schema.madeBy || catalog.confinement) ? rare().bindWithCommonRights(context, schema, bind) : bind(),
  );
}
