import type { Expr } from '../../expr/expr.js';
import { partsOf } from '../../storage/names.js';
import { STAND_IN } from '../need.js';
import type { PlanContext } from '../plan-context.js';
import { rare } from '../rare.js';

/** Binds a default, a check or a generated column of the table with this full name. */
export function bindOfTable(context: PlanContext, name: string, bind: () => Expr): Expr {
  const { catalog } = context;
  const schema = catalog.findTable(name)?.schema;
  const isOwn = !schema || !(schema.madeBy || catalog.confinement);
  return context.within(partsOf(name).schema, () =>
    isOwn ? bind() : (rare(context)?.bindWithCommonRights(context, schema, bind) ?? STAND_IN),
  );
}
