// The expressions that a table keeps: its checks and its generated columns. They name its columns.

import { type Expr, isVolatileCall, STATEMENT_TIME } from '../../expr/expr.js';
import type { Expression, ExpressionOf, Formula } from '../../sql/ast.js';
import { isName } from '../../sql/keywords.js';
import { tokenize } from '../../sql/lexer.js';
import { parseFormula } from '../../sql/parser.js';
import { nodesOf, rewriteTree } from '../../sql/rewrite-tree.js';
import { partsOf } from '../../storage/names.js';
import type { TableSchema } from '../../storage/schema.js';
import { MorselError } from '../../types/errors.js';
import { quoteName } from '../../types/nested-text.js';
import { ExpressionBinder } from '../bind/expression-binder.js';
import { bindOfTable } from '../bind/of-table.js';
import { Scope, sameName } from '../bind/scope.js';
import type { ColumnId } from '../logical.js';
import type { PlanContext } from '../plan-context.js';

type Named = Pick<TableSchema, 'name' | 'columns'>;

/** A column's name in a formula, which begins at `start` if the table's name is before it. */
interface Use {
  readonly column: number;
  readonly start: number;
  readonly at: number;
  /** The parameters of the lambdas around it. */
  readonly hidden: readonly string[];
}

function namesOf(node: ExpressionOf<'column'>): ExpressionOf<'column'>['name'][] {
  return [...(node.owner?.kind === 'column' ? namesOf(node.owner) : []), node.name];
}

function usesIn(expression: Expression, schema: Named, hidden: readonly string[] = []): Use[] {
  const positionOf = (text: string): number => schema.columns.findIndex(({ name }) => sameName(name, text));
  return nodesOf(expression, ({ kind }) => kind === 'column' || kind === 'lambda').flatMap((node): Use[] => {
    if (node.kind === 'lambda')
      return usesIn(node.body, schema, [...hidden, ...node.parameters.map(({ text }) => text)]);
    if (node.kind !== 'column') return [];
    const names = namesOf(node);
    if (hidden.some((text) => sameName(text, names[0].text))) return [];
    const table = names.findIndex(
      ({ text }, place) => sameName(text, partsOf(schema.name).name) && positionOf(names[place + 1]?.text ?? '') >= 0,
    );
    const { text, at } = names[table > 0 && positionOf(names[0].text) >= 0 ? 0 : table + 1];
    return positionOf(text) < 0 ? [] : [{ column: positionOf(text), start: node.at, at, hidden }];
  });
}

function spelled(name: string): string {
  const plain = quoteName(name);
  return isName(tokenize(plain)[0]) ? plain : `"${name}"`;
}

/** The positions of the columns that it names. */
export function columnsIn(formula: Formula, schema: Named): number[] {
  return [...new Set(mentionsIn(formula, schema))];
}

/** The positions of the columns that the formula names, each as often as it is named. */
export function mentionsIn({ expression }: Formula, schema: Named): number[] {
  return usesIn(expression, schema).map(({ column }) => column);
}

/**
 * The formula as a table keeps it: parsed from its own text, in which no column has the table's name before it. A
 * column that `renamed` names otherwise gets that name.
 */
export function keptFormula({ text }: Formula, schema: Named, renamed: Named = schema): Formula {
  const ends = new Map(tokenize(text).map(({ at, end }) => [at, end]));
  const uses = usesIn(parseFormula(text).expression, schema).sort((first, second) => second.at - first.at);
  const respelled = uses.reduce((edited, { column, start, at, hidden }) => {
    const { name } = renamed.columns[column];
    if (hidden.some((parameter) => sameName(parameter, name)))
      throw new MorselError('BINDER', `In ${text}, column "${name}" would be taken for the parameter of a lambda`);
    const spelling = name === schema.columns[column].name ? edited.slice(at, ends.get(at)) : spelled(name);
    return edited.slice(0, start) + spelling + edited.slice(ends.get(at));
  }, text);
  return parseFormula(respelled);
}

/** Binds an expression over a table's columns, which `ids` hold. */
export function bindOverColumns(
  context: PlanContext,
  schema: Named,
  ids: readonly ColumnId[],
  expression: Expression,
  name: string,
): Expr {
  const { schema: home, name: table } = partsOf(schema.name);
  const scope = new Scope(
    context,
    schema.columns.map((column, position) => ({ name: column.name, id: ids[position], table, schema: home })),
  );
  return bindOfTable(context, schema.name, () => new ExpressionBinder(context, scope, { name }).bind(expression));
}

/** A kept formula was written in another text, so its errors point at the statement. */
export function bindFormula(
  context: PlanContext,
  schema: Named,
  ids: readonly ColumnId[],
  { expression }: Formula,
  name: string,
): Expr {
  return bindOverColumns(
    context,
    schema,
    ids,
    rewriteTree(expression, () => undefined, 0),
    name,
  );
}

/** Whether its value depends on when it is computed. */
export function isUnstable(expr: Expr): boolean {
  if (isVolatileCall(expr) || (expr.kind === 'parameter' && expr.index === STATEMENT_TIME)) return true;
  return expr.args.some(isUnstable) || (expr.kind === 'call' && expr.body !== undefined && isUnstable(expr.body));
}

/** The generated columns, each after those that it uses. Any that depend on themselves are left out. */
export function generationOrder(schema: Named): number[] {
  const waiting = new Map(
    schema.columns.flatMap(({ generated }, position) =>
      generated ? [[position, columnsIn(generated, schema)] as const] : [],
    ),
  );
  const order: number[] = [];
  for (let done = -1; done < order.length; ) {
    done = order.length;
    for (const [position, used] of waiting)
      if (!used.some((column) => waiting.has(column)) && waiting.delete(position)) order.push(position);
  }
  return order;
}
