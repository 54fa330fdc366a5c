import type { Expr } from '../../expr/expr.js';
import type { Expression, ExpressionOf, Located, Name, SelectItem, StarChange } from '../../sql/ast.js';
import { foldName } from '../../storage/schema.js';
import { checkColumnCount } from '../../types/limits.js';
import { hasFieldNames } from '../../types/sql-type.js';
import type { ColumnId } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import type { Clause } from './clause.js';
import { columnNameOf } from './column-name.js';
import { columnPositions, ExpressionBinder } from './expression-binder.js';
import { isUnder, type NamedColumn, Scope, sameName } from './scope.js';
import { spreadColumns } from './unnests.js';

type Item = { readonly name: string; readonly isAliased: boolean } & (
  | { readonly expression: Expression }
  | { readonly id: ColumnId; readonly at: number }
  | { readonly expr: Expr }
);

const LITERALS: readonly Expression['kind'][] = ['null', 'boolean', 'number', 'string'];

/** The select list with its stars expanded. Other clauses reach its items by alias or by position. */
export class SelectList {
  readonly aliases: readonly string[];
  private items: Item[];
  private readonly aliasPositions = new Map<string, number[]>();
  /** While an item is being bound, only the aliases before it can be used, so none can refer to itself. */
  private visibleCount = 0;

  constructor(
    private readonly context: PlanContext,
    items: readonly SelectItem[],
    private readonly scope: Scope,
  ) {
    let count = 0;
    this.items = items.flatMap((item) => {
      const expanded = this.expand(item);
      count += expanded.length;
      checkColumnCount(count);
      return expanded;
    });
    if (this.items.length === 0 && items.length > 0)
      throw context.error('BINDER', 'EXCLUDE has left no column to select', (items[0] as Located).at);
    this.aliases = this.items.flatMap(({ name, isAliased }) => (isAliased ? name : []));
    this.findAliases();
  }

  get names(): string[] {
    return this.items.map(({ name }) => name);
  }

  /** Each item as syntax, before any is bound. */
  asExpressions(): { readonly name: string; readonly expression: Expression }[] {
    return this.items.flatMap((item) => {
      const { name } = item;
      if ('id' in item)
        return { name, expression: { kind: 'column', name: { text: name, at: item.at }, id: item.id, at: item.at } };
      return 'expression' in item ? item : [];
    });
  }

  /** From now on, the `unnest` of a struct is an item for each field. */
  bindAll(clause: Clause): Expr[] {
    const exprs = this.items.map((_, position) => this.bindItem(position, clause));
    const spreads = exprs.map((expr) => spreadColumns.get(expr));
    if (!spreads.some(Boolean)) return exprs;
    this.items = this.items.flatMap(
      (item, position) => spreads[position]?.map((field) => ({ ...field, isAliased: false })) ?? item,
    );
    checkColumnCount(this.items.length);
    this.findAliases();
    return exprs.flatMap((expr, position) => spreads[position]?.map((field) => field.expr) ?? expr);
  }

  private findAliases(): void {
    this.visibleCount = this.items.length;
    this.aliasPositions.clear();
    for (const [position, { name, isAliased }] of this.items.entries()) {
      if (!isAliased) continue;
      const positions = this.aliasPositions.get(foldName(name)) ?? [];
      positions.push(position);
      this.aliasPositions.set(foldName(name), positions);
    }
  }

  bindGroupKey(key: Expression, clause: Clause): Expr {
    const position = this.numberedPosition(key, 'GROUP BY');
    return position >= 0
      ? this.bindItem(position, clause)
      : new ExpressionBinder(this.context, this.scope, clause).bind(key);
  }

  /** The item that a key of `GROUP BY` names by its position or its alias, or -1. */
  positionOfGroupKey(key: Expression): number {
    if (key.kind !== 'column' || key.table || key.id !== undefined) return this.numberedPosition(key, 'GROUP BY');
    return this.scope.findOwn(undefined, key.name)
      ? -1
      : (this.aliasPositions.get(foldName(key.name.text))?.at(-1) ?? -1);
  }

  /** From now on the item stands for this column. */
  redirect(position: number, id: ColumnId, at: number): void {
    const { name, isAliased } = this.items[position];
    this.items[position] = { name, isAliased, id, at };
  }

  /** In `ORDER BY` and `DISTINCT ON` a bare name is an item of the list before it is a column. Gives -1 for any other expression. */
  positionOfSortKey(key: Expression, clause: string): number {
    if (key.kind !== 'column' || key.table || key.id !== undefined) {
      const position = this.numberedPosition(key, clause);
      if (position >= 0 || !LITERALS.includes(key.kind)) return position;
      throw this.context.error('BINDER', `${clause} a constant has no effect: name a column or a position`, key.at);
    }
    const aliased = this.items.findLastIndex(({ name, isAliased }) => isAliased && sameName(name, key.name.text));
    const plain = this.items.filter(({ name }) => sameName(name, key.name.text));
    return aliased < 0 && plain.length === 1 ? this.items.indexOf(plain[0]) : aliased;
  }

  /** Lets the clause use an alias where no column has that name, or where that column is out of its reach. */
  withAliases(plain: Clause, isOutOfReach?: (id: ColumnId) => boolean): Clause {
    const clause: Clause = {
      ...plain,
      aliases: this.aliases,
      column: ({ table, name }) => {
        // `alias.name` means the alias even where a column has that name.
        const isMeant = sameName(table?.text, 'alias') && !this.scope.find(table, name);
        const positions =
          (table && !isMeant) || this.aliases.length === 0 ? [] : this.aliasPositions.get(foldName(name.text));
        const position = positions?.findLast((index) => index < this.visibleCount);
        if (position === undefined) return undefined;
        const column = isMeant ? undefined : this.scope.findOwn(undefined, name);
        return !column || isOutOfReach?.(column.id) ? this.bindItem(position, clause) : undefined;
      },
    };
    return clause;
  }

  bindItem(position: number, clause: Clause): Expr {
    const item = this.items[position];
    if ('expr' in item) return item.expr;
    if ('id' in item) {
      const expr = this.context.exprOf(item.id);
      columnPositions.set(expr, item.at);
      return expr;
    }
    const { visibleCount } = this;
    this.visibleCount = position;
    const expr = new ExpressionBinder(this.context, this.scope, clause).bind(item.expression);
    this.visibleCount = visibleCount;
    return expr;
  }

  private numberedPosition(key: Expression, clause: string): number {
    if (key.kind !== 'number' || !/^-?\d+$/.test(key.text)) return -1;
    const position = Number(key.text) - 1;
    if (position >= 0 && position < this.items.length) return position;
    throw this.context.error('BINDER', `${clause} ${key.text} is not between 1 and ${this.items.length}`, key.at);
  }

  /** What `name.*` stands for, where that is no table but a column of structs. Each field has the column's id. */
  private fieldsUnder(name: Name): NamedColumn[] | undefined {
    const column = this.scope.columnsUnder(name).length === 0 ? this.scope.find(undefined, name) : undefined;
    const type = column && this.context.columns[column.id].type;
    return column && type && hasFieldNames(type)
      ? type.fields.map((field) => ({ name: field.name, id: column.id }))
      : undefined;
  }

  private expandStar({ table, changes = [], at }: SelectItem & { kind: 'star' }): Item[] {
    const { context } = this;
    const fields = table && this.fieldsUnder(table);
    const columns = fields ?? this.scope.expand(table, at);
    if (columns.length === 0) throw context.error('BINDER', 'There are no columns for * to stand for', at);
    const changed = new Map<NamedColumn, StarChange>();
    for (const change of changes) {
      const { text, at } = change.name;
      const matches = columns.filter(
        (column) => sameName(column.name, text) && (!change.table || isUnder(column, change.table)),
      );
      if (matches.length === 0) throw new Scope(context, columns).unknownColumn(change.table, change.name);
      if (matches.some((column) => changed.has(column))) throw context.error('BINDER', `* changes "${text}" twice`, at);
      // One replacement stands for all the columns of its name.
      for (const column of matches)
        changed.set(column, change.expression && column !== matches[0] ? { name: change.name } : change);
    }
    return columns.flatMap((column): Item | [] => {
      const { alias, expression } = changed.get(column) ?? {};
      if (changed.has(column) && !alias) return [];
      const named = { name: alias?.text ?? column.name, isAliased: alias !== undefined };
      if (expression || !fields) return expression ? { ...named, expression } : { ...named, id: column.id, at };
      const operand: Expression = { kind: 'column', name: table, at };
      return { ...named, expression: { kind: 'field', operand, name: { text: column.name, at }, at } };
    });
  }

  private declaredName({ table, name, id }: ExpressionOf<'column'>): string {
    const found = id === undefined ? this.scope.find(table, name)?.name : undefined;
    return found && sameName(found, name.text) ? found : name.text;
  }

  private expand(item: SelectItem): Item[] {
    if (item.kind === 'star') return this.expandStar(item);
    const { alias, expression } = item;
    if (!alias && expression.kind === 'field') return [{ name: expression.name.text, isAliased: false, expression }];
    const column = !alias && expression.kind === 'column' ? this.declaredName(expression) : undefined;
    return [{ name: column ?? columnNameOf(item), isAliased: alias !== undefined, expression }];
  }
}
