// A call of a macro stands for its body, with the syntax trees of the arguments in the places of the parameters.

import type { Expr } from '../../expr/expr.js';
import type { Call, Expression, MacroOverload, Query, WindowExpression } from '../../sql/ast.js';
import { firstNameOf, isSubquery, nodesOf, type Replace, rewriteTree } from '../../sql/rewrite-tree.js';
import type { Macro } from '../../storage/definition.js';
import { foldName } from '../../storage/schema.js';
import { MorselError } from '../../types/errors.js';
import type { Clause } from '../bind/clause.js';
import { spell } from '../bind/column-name.js';
import { type Scope, sameName } from '../bind/scope.js';
import type { PlanContext } from '../plan-context.js';
import { chooseOverload } from './macro-arguments.js';
import { bindWithCommonRights } from './makers-rights.js';

type Bind = (expression: Expression) => Expr;

/** An alias or a position binds its expression again, and must mean the same volatile calls and subqueries. */
const expansions: WeakMap<Scope, Map<Expression, Expression>> = new WeakMap();

function mentions(tree: object, name: string): boolean {
  return nodesOf(tree).some((node) => node.kind === 'column' && sameName(firstNameOf(node), name));
}

/** Whether a `FROM` clause of the tree has a table of this name, so that `name.x` is no field of a parameter. */
function hasTable(tree: object, name: string): boolean {
  return nodesOf(tree).some(
    (node) =>
      ('alias' in node && node.alias && 'columns' in node.alias && sameName(node.alias.name.text, name)) ||
      (node.kind === 'table' && sameName(node.name.text, name)),
  );
}

/** `values` has the arguments by their parameters' folded names. Each use gets its own copy, so `random()` is drawn anew. */
function substitute<Tree extends object>(
  context: PlanContext,
  body: Tree,
  values: ReadonlyMap<string, Expression>,
  callText: string,
  at: number,
): Tree {
  const within = <Part extends object>(part: Part): Part => rewriteTree(part, replace, at);
  const replace: Replace = (node) => {
    context.bindingSize.countMacroNode();
    if (node.kind === 'column') {
      const value = values.get(foldName(firstNameOf(node)));
      if (!value || !node.owner) return value && rewriteTree(value, () => context.bindingSize.countMacroNode());
      if (hasTable(body, firstNameOf(node))) return undefined;
      return { kind: 'field', operand: within(node.owner), name: { ...node.name, at }, at };
    }
    if (node.kind === 'lambda') {
      // A lambda's parameter hides the macro's, and is renamed if it would hide a name in an argument.
      const inner = new Map(values);
      const parameters = node.parameters.map(({ text }) => {
        const name = {
          text: mentions([...values.values()], text) ? `${text} ${context.bindingSize.macroNodeCount}` : text,
          at,
        };
        inner.set(foldName(text), { kind: 'column', name, at });
        return name;
      });
      return { ...node, parameters, body: substitute(context, node.body, inner, callText, at), at };
    }
    // Subqueries of one text are taken for the same.
    if (node.kind === 'scalar' || node.kind === 'exists' || node.kind === 'any')
      return { ...node, ...within({ ...node, kind: undefined }), kind: node.kind, text: `${node.text} of ${callText}` };
    return undefined;
  };
  return within(body);
}

/** Ties the columns of an argument to the caller's tables, so that a subquery in the body does not take them for its own. */
function qualified<Tree extends object>(tree: Tree, scope: Scope, clause: Clause, hidden: string[] = []): Tree {
  return rewriteTree(tree, (node) => {
    if (isSubquery(node)) return node;
    if (node.kind === 'lambda')
      return {
        ...node,
        body: qualified(node.body, scope, clause, [...hidden, ...node.parameters.map(({ text }) => text)]),
      };
    if (node.kind !== 'column') return undefined;
    if (node.table || hidden.some((text) => sameName(text, node.name.text)) || clause.column?.(node)) return node;
    const column = scope.find(undefined, node.name);
    if (column?.table === undefined) return column ? { ...node, id: column.id } : node;
    return { ...node, table: { text: column.table, at: node.at } };
  });
}

function expand(
  context: PlanContext,
  macro: Macro,
  args: readonly Expression[],
  bind: Bind,
  at: number,
): MacroOverload['body'] {
  const { overload, given } = chooseOverload(macro, args, (arg) => bind(arg).type);
  const values = overload.parameters.map(({ name, type, default: fallback }, position): [string, Expression] => {
    const operand = given[position] ?? rewriteTree(fallback as Expression, () => undefined, at);
    return [foldName(name.text), type ? { kind: 'cast', operand, type, orNull: false, at } : operand];
  });
  const hasSubquery = nodesOf(overload.body).some(isSubquery);
  const callText = hasSubquery ? `${macro.name}(${args.map((arg) => spell(arg) ?? '?').join(', ')})` : '';
  return substitute(context, overload.body, new Map(values), callText, at);
}

/** `macro(x) OVER (...)` puts the window on the one aggregate in the body. */
function overWindow(context: PlanContext, body: Expression, { over, call }: WindowExpression): Expression {
  let count = 0;
  const windowed = rewriteTree(body, (node) => {
    if (isSubquery(node) || node.kind === 'window') return node;
    if (node.kind !== 'call' || !context.request.functions.find('aggregate', node.name)) return undefined;
    count++;
    const { distinct, filter = node.filter, orderBy = node.orderBy } = call;
    return {
      kind: 'window',
      call: { ...node, distinct: distinct || node.distinct, filter, orderBy },
      over,
      at: call.at,
    };
  });
  if (count === 1) return windowed;
  throw new MorselError('BINDER', `The macro "${call.name}" needs exactly one aggregate in its body to take OVER`);
}

export function bindMacroCall(
  context: PlanContext,
  scope: Scope,
  clause: Clause,
  node: Call | WindowExpression,
  macro: Macro,
  args: Expression[],
  bind: Bind,
): Expr {
  const call = node.kind === 'call' ? node : node.call;
  if (call.star || (call === node && (call.distinct || call.filter || call.orderBy)))
    throw new MorselError('BINDER', `"${macro.name}" is a macro, and takes only plain arguments`);
  const known = expansions.get(scope) ?? new Map<Expression, Expression>();
  expansions.set(scope, known);
  let expanded = known.get(node);
  if (!expanded) {
    const body = expand(context, macro, qualified(args, scope, clause), bind, node.at) as Expression;
    expanded = node.kind === 'window' ? overWindow(context, body, node) : body;
    known.set(node, expanded);
  }
  return context.bindingSize.inMacro(macro.name, () =>
    bindWithCommonRights(context, macro, () => bind(expanded), node.at),
  );
}

export function bindTableMacro<Result>(
  context: PlanContext,
  macro: Macro,
  { args, at }: { args: readonly Expression[]; at: number },
  bindArgument: Bind,
  bindQuery: (query: Query) => Result,
): Result {
  return context.located(at, () =>
    context.bindingSize.inMacro(macro.name, () =>
      bindWithCommonRights(
        context,
        macro,
        () => bindQuery(expand(context, macro, args, bindArgument, at) as Query),
        at,
      ),
    ),
  );
}
