import type { Name, Query, Statement } from '../../../sql/ast.js';
import { isBuiltInType } from '../../../sql/parse-type.js';
import { definitionKey } from '../../../storage/definition.js';
import { enumOf } from '../../../types/enum-labels.js';
import type { SqlType } from '../../../types/sql-type.js';
import { bindQuery } from '../../bind/bind-query.js';
import { sameName } from '../../bind/scope.js';
import { resolveType, typeNamed } from '../../named-types.js';
import { NOTHING, type PipelinePlan, type Plan } from '../../plan.js';
import type { PlanContext } from '../../plan-context.js';
import { planResult } from '../../plan-into.js';
import { planDefine } from './plan-definition.js';

function planLabels(context: PlanContext, query: Query): PipelinePlan | undefined {
  const labels = bindQuery(context, query);
  if (labels && labels.columns.length !== 1)
    throw context.error('BINDER', 'The query of an ENUM must have one column', query.at);
  return labels && planResult(context, labels);
}

function usersOf(context: PlanContext, full: string): string[] {
  return context.catalog.definitions
    .filter((other) => other.kind === 'type' && other.uses.some((used) => sameName(used, full)))
    .map((user) => user.name);
}

function refuseUsers(context: PlanContext, full: string, { at }: Name): void {
  const [user] = usersOf(context, full);
  if (user)
    throw context.error('BINDER', `The type "${user}" is made from "${full}". DROP TYPE ... CASCADE drops both`, at);
}

export function planCreateType(context: PlanContext, statement: Statement & { kind: 'createType' }): Plan | undefined {
  const { name, type: declared, query, at } = statement;
  if (isBuiltInType(name.text)) {
    if (statement.ifNotExists) return NOTHING;
    throw context.error('BINDER', `The type "${name.text}" is built in`, name.at);
  }
  const define = (typeOf: () => SqlType): Plan =>
    planDefine(context, 'type', statement, (full) => {
      const type = context.located(at, typeOf);
      const parts = 'shape' in declared ? declared.names : [];
      const uses = parts
        .map((part) => typeNamed(context, part, name.schema).name)
        .filter((used) => !sameName(used, full));
      refuseUsers(context, full, name);
      return { kind: 'type', name: full, type, uses };
    });
  const plan = define(() => resolveType(context, declared, name.schema));
  if (!query || plan.kind === 'nothing') return plan;
  if (context.isExplained) throw context.error('UNSUPPORTED', 'EXPLAIN of an ENUM from a query is not supported', at);
  const ofLabels = planLabels(context, query);
  return ofLabels && { ...ofLabels, withLabels: (labels) => define(() => enumOf(labels)) };
}

export function planDropType(context: PlanContext, { name, ifExists, cascades }: Statement & { kind: 'drop' }): Plan {
  const found = context.findDefinition('type', name);
  if (found) {
    if (!cascades) refuseUsers(context, found.name, name);
    const dropped = new Set([found.name]);
    for (const each of dropped) for (const user of usersOf(context, each)) dropped.add(user);
    return { kind: 'catalog', definitions: Array.from(dropped, (each) => [definitionKey('type', each)]) };
  }
  if (isBuiltInType(name.text)) throw context.error('BINDER', `The type "${name.text}" is built in`, name.at);
  if (ifExists) return NOTHING;
  throw context.unknownName(`Unknown type "${name.text}"`, name.at);
}
