// PIVOT is two groupings. The first has a group for each cell, and the second lays a row's cells side by side. So the
// work for each row of the source does not grow with the number of columns.

import type { Expression, PivotKey, SelectItem, TableExpression } from '../../sql/ast.js';
import { isSubquery, nodesOf, rewriteTree, type TreeNode } from '../../sql/rewrite-tree.js';
import { checkColumnCount, MAX_COLUMNS } from '../../types/limits.js';
import { VARCHAR } from '../../types/sql-type.js';
import type { Binder } from '../bind/binder.js';
import { columnNameOf } from '../bind/column-name.js';
import { type OuterScope, type Relation, Scope } from '../bind/scope.js';
import { Stars } from './stars.js';
import { callOf, columnsNamedIn, fetchRows, itemOf, referenceTo, selectFrom, textOf } from './steps.js';

type Pivot = TableExpression & { kind: 'pivot' };

/** The values of the keys that a column is for. */
interface Heading {
  readonly name: string;
  readonly values: readonly Expression[];
}

/** These aggregates give 0 for a cell without rows. */
const COUNTS = /^(count|approx_count_distinct|regr_count)$/;

function asText(operand: Expression): Expression {
  return { kind: 'cast', operand, type: VARCHAR, orNull: false, at: operand.at };
}

/** If the key lists no values, there is a column for each value that occurs. */
function headingsOf(binder: Binder, source: Relation, { keys, values, query }: PivotKey): Heading[] | undefined {
  const { context } = binder;
  const [{ at }] = keys;
  if (values) {
    const stars = new Stars(context, new Scope(context, []));
    return values.map(({ expressions, alias }) => {
      if (expressions.length !== keys.length)
        throw context.error('BINDER', `Each value of this PIVOT must have ${keys.length} parts`, expressions[0].at);
      // A bare name stands for its text.
      const constants = expressions.map((value) =>
        value.kind === 'column' ? textOf(value.name.text, value.at) : value,
      );
      return {
        name: alias?.text ?? constants.map((value) => stars.evaluate(asText(value)).value ?? 'NULL').join('_'),
        values: constants,
      };
    });
  }
  if (keys.length > 1) throw context.error('BINDER', 'A PIVOT on a row of keys needs IN with their values', at);
  const from = query
    ? binder.query(query, undefined)
    : selectFrom(binder, source, { distinct: true, items: [itemOf(keys[0], 'key')], at });
  if (!from) return undefined;
  const key = referenceTo(from.columns[0], at);
  const orderBy = query ? [] : [{ expression: asText(key), descending: false, nullsFirst: false }];
  const limit: Expression = { kind: 'number', text: String(MAX_COLUMNS + 1), at };
  const listed = selectFrom(binder, from, { items: [itemOf(asText(key), 'text')], orderBy, limit, at });
  const rows = listed && fetchRows(context, listed, 'PIVOT without a list of values', at);
  const texts = rows?.flatMap(([text]) => (text === null ? [] : String(text)));
  return texts && [...new Set(texts)].map((name) => ({ name, values: [textOf(name, at)] }));
}

function combined(left: readonly Heading[], right: readonly Heading[]): Heading[] {
  checkColumnCount(left.length * right.length);
  return left.flatMap((first) =>
    right.map((second) => ({ name: `${first.name}_${second.name}`, values: [...first.values, ...second.values] })),
  );
}

export function bindPivot(
  binder: Binder,
  { on, using, groupBy, at }: Pivot,
  source: Relation,
  outer: OuterScope | undefined,
): Relation | undefined {
  const { context } = binder;
  const stars = new Stars(context, new Scope(context, source.columns));
  const measures: (SelectItem & { kind: 'expression' })[] =
    using.length > 0
      ? using.flatMap((item) => stars.expand(item.expression).map(({ expression }) => ({ ...item, expression })))
      : [{ kind: 'expression', expression: callOf('count', [], at), text: 'count' }];
  const keys = on.flatMap((key) => key.keys);
  const used = columnsNamedIn(context, [...keys, ...measures.map(({ expression }) => expression)], source);
  const rowKeys =
    groupBy ??
    source.columns
      .filter((column) => !column.isHidden && !used.includes(column))
      .map((column) => referenceTo(column, at));
  const rowItems = rowKeys.map((key) =>
    itemOf(
      key,
      key.kind === 'column' ? key.name.text : columnNameOf({ kind: 'expression', expression: key, text: 'key' }),
    ),
  );
  if (on.length === 0)
    return selectFrom(binder, source, { items: [...rowItems, ...measures], groupBy: rowKeys, at }, outer);

  const isAggregate = (node: TreeNode): boolean =>
    node.kind === 'call' && !!context.request.functions.find('aggregate', node.name);
  // A macro may hide its aggregate.
  const aggregates = measures.flatMap(({ expression }) => {
    const found = nodesOf(expression, (node) => isSubquery(node) || isAggregate(node)).filter(isAggregate);
    return (found.length > 0 ? found : [expression]) as Expression[];
  });
  const parts = [...rowKeys, ...keys, ...aggregates];
  const cells = selectFrom(
    binder,
    source,
    {
      items: parts.map((part, position) => itemOf(part, `cell ${position}`)),
      groupBy: [...rowKeys, ...keys].map((_, position) => ({ kind: 'number', text: String(position + 1), at })),
      at,
    },
    outer,
  );
  if (!cells) return undefined;
  const partAt = (position: number): Expression => referenceTo(cells.columns[position], at);

  const headingsByKey = on.map((key) => headingsOf(binder, source, key));
  if (!headingsByKey.every((ofKey) => ofKey !== undefined)) return undefined;
  const headings = headingsByKey.reduce(combined);
  checkColumnCount(headings.length * measures.length);
  const items = headings.flatMap(({ name, values }) => {
    const args = values.map(
      (right, key): Expression => ({
        kind: 'compare',
        operator: 'IS NOT DISTINCT FROM',
        left: partAt(rowKeys.length + key),
        right,
        at,
      }),
    );
    return measures.map((measure) => {
      const expression = rewriteTree(measure.expression, (node) => {
        if (!aggregates.includes(node as Expression)) return isSubquery(node) ? node : undefined;
        const cell: Expression = {
          ...callOf('any_value', [partAt(parts.lastIndexOf(node as Expression))], at),
          filter: { kind: 'and', args, at },
        };
        return node.kind === 'call' && COUNTS.test(node.name)
          ? callOf('coalesce', [cell, { kind: 'number', text: '0', at }], at)
          : cell;
      });
      return itemOf(expression, measures.length > 1 || measure.alias ? `${name}_${columnNameOf(measure)}` : name);
    });
  });
  const rows = rowItems.map((item, position) => ({ ...item, expression: partAt(position) }));
  if (rows.length + items.length === 0)
    throw context.error('BINDER', 'This PIVOT has no columns, since its source has no rows', at);
  return selectFrom(
    binder,
    cells,
    { items: [...rows, ...items], groupBy: rows.map(({ expression }) => expression), at },
    outer,
  );
}
