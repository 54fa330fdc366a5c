import type { Expression, ExpressionOf, Select, SelectItem } from '../../sql/ast.js';
import { isSubquery, nodesOf, rewriteTree, type TreeNode } from '../../sql/rewrite-tree.js';
import { isList, isText, type TypedValue } from '../../types/sql-type.js';
import { ExpressionBinder } from '../bind/expression-binder.js';
import { Scope, sameName } from '../bind/scope.js';
import { SelectList } from '../bind/select-list.js';
import type { PlanContext } from '../plan-context.js';
import { callOf, referenceTo, textOf, valueNow } from './steps.js';

type Star = ExpressionOf<'star'>;

/** What one expression became for one column. `pattern` is the regular expression that chose the column, if one did. */
export interface Expansion {
  readonly expression: Expression;
  readonly name?: string;
  readonly pattern?: string;
}

function spellingOf(star: Star): string {
  return JSON.stringify(star, (key, value) => (key === 'at' ? undefined : value));
}

function isStar(node: TreeNode): node is Star {
  return node.kind === 'star';
}

/** The pattern of `* SIMILAR TO 'pattern'`. */
function patternAfterStar(expression: Expression): string | undefined {
  const [star, pattern] = expression.kind === 'call' && expression.name.startsWith('regexp_') ? expression.args : [];
  return star?.kind === 'star' && pattern?.kind === 'string' ? pattern.value : undefined;
}

export class Stars {
  constructor(
    private readonly context: PlanContext,
    private readonly scope: Scope,
  ) {}

  /** A copy of the expression for each column that its `COLUMNS` stands for. Without one it is itself, and has no name. */
  expand(given: Expression): Expansion[] {
    const expression = this.withoutLike(this.unpacked(given));
    const stars = nodesOf(expression, (node) => isSubquery(node) || isStar(node)).filter(isStar);
    if (stars.length === 0) return [{ expression }];
    const [star] = stars;
    if (!star.columns && star !== expression) throw this.error('* can only stand alone, or in COLUMNS(...)', star);
    if (stars.some((other) => spellingOf(other) !== spellingOf(star)))
      throw this.error('The COLUMNS of one expression must be the same', stars[1]);
    const pattern = patternAfterStar(given);
    return this.columnsOf(star).map((column) => ({
      pattern,
      ...column,
      expression: rewriteTree(expression, (node) =>
        isSubquery(node) ? node : isStar(node) ? column.expression : undefined,
      ),
    }));
  }

  expandAll(expressions: readonly Expression[]): Expression[] {
    return expressions.flatMap((expression) => this.expand(expression)).map(({ expression }) => expression);
  }

  /** In an alias, `\0` is the column's name and `\1` to `\9` are the groups of the pattern. */
  aliasOf({ name, pattern = '', expression: { at } }: Expansion & { name: string }, alias: string = '\\0'): string {
    const groupOf = (number: string): string =>
      String(
        this.evaluate(
          callOf('regexp_extract', [textOf(name, at), textOf(pattern, at), { kind: 'number', text: number, at }], at),
        ).value,
      );
    return alias.replace(/\\([\d\\])/g, (_, next) => (next === '\\' ? next : next === '0' ? name : groupOf(next)));
  }

  /** Writes out `*COLUMNS(...)` among arguments, and `#1`. */
  private unpacked(expression: Expression): Expression {
    // DuckDB names the result after the columns with their tables.
    const qualified = (node: Expression): Expression => {
      if (node.kind !== 'column' || node.id === undefined) return node;
      const text = this.scope.columns.find(({ id }) => id === node.id)?.table;
      return text === undefined ? node : { ...node, table: { text, at: node.at } };
    };
    const spread = (args: readonly Expression[]): Expression[] =>
      args.flatMap((arg) =>
        arg.kind === 'unpack' ? this.expandAll([arg.operand]).map(qualified) : this.unpacked(arg),
      );
    return rewriteTree(expression, (node) => {
      if (isSubquery(node)) return node;
      if (node.kind === 'positional') return this.columnAt(node);
      if (node.kind === 'inList') return { ...node, operand: this.unpacked(node.operand), list: spread(node.list) };
      return node.kind === 'call' && node.args.some(({ kind }) => kind === 'unpack')
        ? { ...node, args: spread(node.args) }
        : undefined;
    });
  }

  private columnAt(node: ExpressionOf<'positional'>): Expression {
    const columns = this.scope.expand(undefined, node.at);
    if (columns[node.number - 1]) return referenceTo(columns[node.number - 1], node.at);
    throw this.error(`#${node.number} is not between 1 and ${columns.length}`, node);
  }

  /** `* LIKE pattern` tests the names, and not the values. */
  private withoutLike(expression: Expression): Expression {
    const test = expression.kind === 'not' ? expression.operand : expression;
    const [star] = 'args' in test && /like$|^regexp_|^glob$/i.test('name' in test ? test.name : '') ? test.args : [];
    if (star?.kind !== 'star' || star.columns) return expression;
    const { at } = star;
    const name = { text: 'name of a column', at };
    const body = rewriteTree(expression, (node) => (node === star ? { kind: 'column', name, at } : undefined));
    return { ...star, columns: { kind: 'lambda', parameters: [name], body, at } };
  }

  private columnsOf({ columns: choice, ...star }: Star): (Expansion & { name: string })[] {
    const { at } = star;
    const all = (from: Star): (Expansion & { name: string })[] =>
      new SelectList(this.context, [from], this.scope).asExpressions();
    const namesIn = (from: Star): Expression =>
      callOf(
        'list_value',
        all(from).map(({ name }) => textOf(name, at)),
        at,
      );
    if (!choice || (isStar(choice) && !choice.columns)) return all(choice ?? star);
    const { type, value } = this.evaluate(
      choice.kind === 'lambda'
        ? callOf('list_filter', [namesIn(star), choice], at)
        : rewriteTree(choice, (node) => (isStar(node) ? namesIn(node) : undefined)),
    );
    if (value === null || !(isText(type) || isList(type)))
      throw this.error('COLUMNS takes *, a regular expression, a list of names or a lambda', star);
    const pattern = isText(type) ? String(value) : undefined;
    const candidates = all(star);
    const names = pattern === undefined ? (value as unknown[]).map(String) : [];
    const missing = names.find((text) => !candidates.some(({ name }) => sameName(name, text)));
    if (missing !== undefined) throw this.scope.unknownColumn(undefined, { text: missing, at });
    const chosen = candidates.filter(({ name }) =>
      pattern === undefined
        ? names.some((text) => sameName(name, text))
        : this.evaluate(callOf('regexp_matches', [textOf(name, at), textOf(pattern, at)], at)).value,
    );
    if (chosen.length === 0) throw this.error('No column matches', star);
    return pattern === undefined ? chosen : chosen.map((column) => ({ ...column, pattern }));
  }

  evaluate(expression: Expression): TypedValue {
    const { context } = this;
    const expr = new ExpressionBinder(context, new Scope(context, []), { name: 'COLUMNS' }).bind(expression);
    return { type: expr.type, value: valueNow(context, expr, expression.at) };
  }

  private error(message: string, { at }: Expression): Error {
    return this.context.error('BINDER', message, at);
  }
}

export function expandStars(context: PlanContext, select: Select, scope: Scope): Select {
  const stars = new Stars(context, scope);
  const items = select.items.flatMap((item): SelectItem | SelectItem[] => {
    if (item.kind === 'star') return item;
    return stars.expand(item.expression).map((expansion) => {
      const { expression, name } = expansion;
      if (name === undefined) return { ...item, expression };
      return {
        ...item,
        expression,
        alias: { text: stars.aliasOf({ ...expansion, name }, item.alias?.text), at: expression.at },
      };
    });
  });
  const allOf = (condition?: Expression): Expression | undefined =>
    condition && {
      kind: 'and',
      args: stars.expandAll(condition.kind === 'and' ? condition.args : [condition]),
      at: condition.at,
    };
  return {
    ...select,
    items,
    where: allOf(select.where),
    having: allOf(select.having),
    qualify: allOf(select.qualify),
    groupBy: select.groupingSets ? select.groupBy : stars.expandAll(select.groupBy),
    distinctOn: select.distinctOn && stars.expandAll(select.distinctOn),
    orderBy: select.orderBy.flatMap((ordering) =>
      stars.expandAll([ordering.expression]).map((expression) => ({ ...ordering, expression })),
    ),
  };
}
