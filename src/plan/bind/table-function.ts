import { type Expr, isRowIndependent } from '../../expr/expr.js';
import { elementTypeOf, fieldExprs } from '../../expr/nested.js';
import type { TableExpression } from '../../sql/ast.js';
import { BIGINT } from '../../types/sql-type.js';
import { copyOf } from '../computed.js';
import { type ColumnId, type Computed, extended } from '../logical.js';
import { rare } from '../rare.js';
import type { Binder } from './binder.js';
import { ExpressionBinder } from './expression-binder.js';
import { type NamedColumn, ONE_EMPTY_ROW, type OuterScope, type Relation, Scope } from './scope.js';
import { Subqueries } from './subquery.js';
import { unnested } from './unnests.js';

/** A series of integers that is known before the query starts has a scan of its own. All else is a list, unnested. */
export function bindTableFunction(
  binder: Binder,
  from: TableExpression & { kind: 'function' },
  outer: OuterScope | undefined,
): Relation | undefined {
  const { context } = binder;
  const { args, hasOrdinality, alias, at } = from;
  const { text } = from.name;
  const name = text.toLowerCase();
  const scope = new Scope(context, [], outer);
  const subqueries = new Subqueries(binder, scope);
  const expressions = new ExpressionBinder(context, scope, { name: `the arguments of ${name}`, subqueries });
  const macro = context.findDefinition('table macro', from.name);
  if (macro && hasOrdinality) throw context.error('BINDER', 'A macro cannot take WITH ORDINALITY', at);
  if (macro)
    return rare(context)?.bindTableMacro(
      context,
      macro,
      from,
      (arg) => expressions.bind(arg),
      (query) => binder.query(query, outer),
    );
  // The rare part brings functions too.
  if (!context.tableFunctions.find('table', name) && !rare(context)) return undefined;
  const entry = context.tableFunction({ text, at });
  const { source } = entry;
  if (context.lacksCodeOf(entry)) return undefined;
  if (source.kind === 'planned') return rare(context)?.bindPlannedTable(binder, source, from, outer);
  if (source.kind === 'files') throw context.error('UNSUPPORTED', `Not supported: a schema before ${name}.`, at);
  const bound = args.map((arg) => expressions.bind(arg));
  if (context.need) return undefined;
  if (source.kind === 'user') return rare(context)?.bindUserTable(context, source, from, bound);
  const soleColumn = (id: ColumnId): NamedColumn => {
    if (!alias || alias.columns.length > 0) return { name, id };
    return source.columns === 'alias'
      ? { name: alias.name.text, otherName: name, id }
      : { name, otherName: alias.name.text, id };
  };
  const range = !hasOrdinality && bound.every(isRowIndependent) && source.integerRange?.(bound);
  if (range) {
    const id = context.addColumn({ name, type: BIGINT });
    return { node: { kind: 'range', args: range, ids: [id] }, columns: [soleColumn(id)] };
  }

  const list: Expr = context.located(at, () => source.list(bound));
  const id = context.addColumn({ name, type: elementTypeOf(list) });
  const ordinal = { name: 'ordinality', id: context.addColumn({ name: 'position', type: BIGINT }) };
  const fields: Computed[] = [];
  const columns =
    source.columns === 'fields'
      ? fieldExprs(context.exprOf(id)).map(({ name, expr }) => ({ name, id: copyOf(context, fields, expr) }))
      : [soleColumn(id)];
  const node = unnested(context, subqueries.extend(ONE_EMPTY_ROW.node), [{ id, expr: list }], ordinal.id);
  return { node: extended(node, fields), columns: hasOrdinality ? [...columns, ordinal] : columns };
}
