import type { Expression, Query, Select, SelectItem, SetOperation } from '../../sql/ast.js';
import { foldName } from '../../storage/schema.js';
import type { Binder } from './binder.js';
import { alignByName, combine } from './combine.js';
import { type OuterScope, type Relation, sameName } from './scope.js';
import { SelectBinder } from './select-binder.js';

function spellingOf(expression: Expression): string {
  return JSON.stringify(expression, (key, value) =>
    key === 'at' ? undefined : key === 'text' ? foldName(value) : value,
  );
}

function selectsOf(query: Query): Select[] {
  if (query.kind === 'setOperation') return query.byName ? [] : query.operands.flatMap(selectsOf);
  return query.kind === 'select' && query.items.every(({ kind }) => kind !== 'star') ? [query] : [];
}

/** The position of the item that the key repeats or names by its alias, in the first of the queries that has one. */
function positionIn(queries: readonly Query[], key: Expression, name: string | undefined): number {
  const spellings = [spellingOf(key), key.kind === 'column' && spellingOf({ kind: 'column', name: key.name, at: 0 })];
  const isMeant = (item: SelectItem): boolean =>
    item.kind === 'expression' &&
    (spellings.includes(spellingOf(item.expression)) || (!!item.alias && sameName(name, item.alias.text)));
  return firstFound(queries.flatMap(selectsOf).map(({ items }) => items.findIndex(isMeant)));
}

function firstFound(positions: readonly number[]): number {
  return positions.find((position) => position >= 0) ?? -1;
}

/** A sort key may name a column as any operand does, or repeat its expression. Gives -1 for any other. */
function positionOf(key: Expression, operation: SetOperation, given: readonly Relation[], result: Relation): number {
  if (key.kind === 'number') return -1;
  const name = key.kind === 'column' && !key.table ? key.name.text : undefined;
  const named = ({ columns }: Relation, text = name): number =>
    columns.findIndex((column) => sameName(text, column.name));
  if (!operation.byName)
    return firstFound([...given.map((operand) => named(operand)), positionIn(operation.operands, key, name)]);
  const byOperands = operation.operands.map((operand, index) => {
    const column = given[index].columns[positionIn([operand], key, name)];
    return column ? named(result, column.name) : -1;
  });
  return firstFound([named(result), ...byOperands]);
}

/** The operation's `ORDER BY` and `LIMIT` are bound as those of a `SELECT *` over the combined rows. */
export function bindSetOperation(
  binder: Binder,
  operation: SetOperation,
  outer: OuterScope | undefined,
): Relation | undefined {
  const { orderByAll, limit, limitsShare, offset, hasStars, at } = operation;
  const given = operation.operands.map((operand) => binder.query(operand, outer));
  if (!given.every((operand) => operand !== undefined)) return undefined;
  const operands = operation.byName ? alignByName(binder.context, operation, given) : given;
  const combined = combine(binder.context, operation, operands);
  const orderBy = operation.orderBy.map((ordering) => {
    const position = positionOf(ordering.expression, operation, given, combined);
    const numbered: Expression = { kind: 'number', text: String(position + 1), at: ordering.expression.at };
    return position < 0 ? ordering : { ...ordering, expression: numbered };
  });
  const items: Select['items'] = [{ kind: 'star', at }];
  const select: Select = {
    kind: 'select',
    distinct: false,
    items,
    groupBy: [],
    orderBy,
    orderByAll,
    limit,
    limitsShare,
    offset,
    hasStars,
    at,
  };
  return SelectBinder.over(combined, binder, select, outer)?.bind();
}
