import { asCondition } from '../../expr/conditions.js';
import { columnExpr, replaceColumns } from '../../expr/expr.js';
import type { Rules } from '../../operators/write/constraints.js';
import type { TableSchema } from '../../storage/schema.js';
import type { PlanContext } from '../plan-context.js';
import { bindFormula } from './formulas.js';
import { referenceOf, referrersOf } from './references.js';

export function boundChecks(
  context: PlanContext,
  schema: TableSchema,
  checks: TableSchema['checks'] = [],
): Rules['checks'] {
  const ids = checks.length > 0 ? schema.columns.map(({ name, type }) => context.addColumn({ name, type })) : [];
  return checks.map((check) => {
    const condition = asCondition(bindFormula(context, schema, ids, check, 'CHECK'));
    return {
      failure: `A row of table "${schema.name}" fails ${check.name ? `"${check.name}", ` : ''}CHECK (${check.text})`,
      condition: replaceColumns(condition, (id, type) => columnExpr(ids.indexOf(id), type)),
    };
  });
}

/** What a write must check. `changed` are the only columns in which its new rows differ from those that they replace. */
export function rulesOf(
  context: PlanContext,
  schema: TableSchema,
  adds: boolean,
  deletes: boolean,
  changed?: readonly number[],
): Rules {
  const isTouched = (columns: readonly number[]): boolean =>
    !changed || columns.some((column) => changed.includes(column));
  const own = adds ? (schema.foreignKeys ?? []).filter(({ columns }) => isTouched(columns)) : [];
  const referrers = deletes ? referrersOf(context, schema) : [];
  return {
    checks: adds ? boundChecks(context, schema, schema.checks) : [],
    references: own.map((key) => referenceOf(context, schema, key)),
    referrers: referrers
      .map(({ child, key }) => referenceOf(context, child, key, schema))
      .filter(({ parent }) => isTouched(parent.columns)),
  };
}
