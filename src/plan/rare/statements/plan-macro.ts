import { castTo } from '../../../expr/coercion.js';
import { isRowIndependent } from '../../../expr/expr.js';
import type { MacroOverload, Name, Statement } from '../../../sql/ast.js';
import { firstNameOf, isSubquery, nodesOf } from '../../../sql/rewrite-tree.js';
import { typeText } from '../../../types/sql-type.js';
import { bindSystemView } from '../../bind/bind-from.js';
import { ExpressionBinder, isKeywordCall } from '../../bind/expression-binder.js';
import { Scope, sameName } from '../../bind/scope.js';
import { resolveType } from '../../named-types.js';
import type { Plan } from '../../plan.js';
import type { PlanContext } from '../../plan-context.js';
import { planDefine } from './plan-definition.js';

type CreateMacro = Statement & { kind: 'createMacro' };

function isAmong(names: readonly Name[], text: string): boolean {
  return names.some((name) => sameName(name.text, text));
}

function checkParameters(context: PlanContext, { parameters }: MacroOverload): void {
  const binder = new ExpressionBinder(context, new Scope(context, []), { name: 'a default' });
  const seen: Name[] = [];
  for (const { name, type, default: fallback } of parameters) {
    if (isAmong(seen, name.text)) throw context.error('BINDER', `Parameter "${name.text}" is named twice`, name.at);
    seen.push(name);
    const value = fallback && binder.bind(fallback);
    if (value && !isRowIndependent(value))
      throw context.error('BINDER', `The default of "${name.text}" must be a constant`, name.at);
    if (value && type) context.constantOf(castTo(value, type), 'A default');
  }
}

/** A body can only be bound once its arguments are known, but what it names must be there now. */
function checkNames(
  context: PlanContext,
  { name: own, isTable }: CreateMacro,
  { parameters, body }: MacroOverload,
): void {
  const { functions } = context.request;
  const nodes = nodesOf(body);
  const commonTables = nodes.flatMap((node) => (node.kind === 'with' ? node.tables.map(({ name }) => name) : []));
  for (const node of nodes) {
    if (node.kind === 'table' && !isAmong(commonTables, node.name.text) && !context.exists(node.name)) {
      if (!bindSystemView(context, node.name)) context.table(node.name);
    } else if (node.kind === 'function' && !sameName(node.name.text, own.text)) {
      if (!context.findDefinition('table macro', node.name)) context.tableFunction(node.name);
    } else if (node.kind === 'call' && !node.isMethod && !functions.has(node.name) && !sameName(node.name, own.text)) {
      if (context.findDefinition('macro', { text: node.name })) continue;
      new ExpressionBinder(context, new Scope(context, []), { name: 'a macro' }).bind({ ...node, args: [] });
    }
  }
  if (isTable) return;
  const known = [
    ...parameters.map(({ name }) => name),
    ...nodes.flatMap((node) => (node.kind === 'lambda' ? node.parameters : [])),
  ];
  for (const node of nodesOf(body, isSubquery)) {
    if (node.kind !== 'column') continue;
    const text = firstNameOf(node);
    const isOther =
      isKeywordCall(context, text.toLowerCase()) || context.catalog.findSchema(text) || sameName(text, 'memory');
    if (!isAmong(known, text) && !isOther)
      throw context.error('BINDER', `"${text}" is no parameter of the macro "${own.text}"`, node.at);
  }
}

export function planCreateMacro(context: PlanContext, statement: CreateMacro): Plan {
  const { isTable, text } = statement;
  const kind = isTable ? 'table macro' : 'macro';
  return planDefine(context, kind, statement, (name) => {
    const overloads = statement.overloads.map(({ parameters, ...overload }) => ({
      ...overload,
      parameters: parameters.map((parameter) => ({
        ...parameter,
        type: parameter.type && resolveType(context, parameter.type),
      })),
    }));
    const signatures = new Set<string>();
    for (const overload of overloads) {
      checkParameters(context, overload);
      checkNames(context, statement, overload);
      const types = JSON.stringify(overload.parameters.map(({ type }) => type && typeText(type)));
      if (signatures.size === signatures.add(types).size)
        throw context.error('BINDER', `Two overloads of "${name}" take the same arguments`, overload.body.at);
    }
    return { kind, name, overloads, text, madeBy: context.catalog.permissions.rights };
  });
}
