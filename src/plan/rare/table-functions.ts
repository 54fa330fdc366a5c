// The table functions whose columns or rows the planner works out from the values of their arguments.

import { castTo } from '../../expr/coercion.js';
import { constantExpr, type Expr, isRowIndependent } from '../../expr/expr.js';
import { type Doc, doc } from '../../functions/entry.js';
import { whole } from '../../functions/table/series.js';
import type { PlannedSource, TableFunction } from '../../functions/table/table-function.js';
import type { Expression, Query, TableExpression } from '../../sql/ast.js';
import type { MorselError } from '../../types/errors.js';
import { listOf } from '../../types/nested-type.js';
import { BIGINT, BOOLEAN, formatValue, isList, type SqlType, VARCHAR } from '../../types/sql-type.js';
import type { Value } from '../../types/value.js';
import type { Binder } from '../bind/binder.js';
import { type OuterScope, type Relation, sameName } from '../bind/scope.js';
import { copyOf } from '../computed.js';
import { type Computed, extended } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { bindWithNamesAsText } from './bind-file.js';
import { DUCKDB_FUNCTIONS } from './catalog/duckdb-listings.js';
import { bindListing, type Listings } from './catalog/listing.js';
import { describeRelation, PRAGMAS, showTables, tableInfo } from './catalog/pragmas.js';
import { queryIn, tableIn } from './inner-sql.js';
import { numbered, valueNow } from './steps.js';

type FunctionCall = TableExpression & { kind: 'function' };

/** One call, whose arguments must be constants. */
class TableCall {
  readonly context: PlanContext;

  constructor(
    private readonly binder: Binder,
    readonly from: FunctionCall,
    private readonly outer: OuterScope | undefined,
  ) {
    this.context = binder.context;
  }

  fail(rule: string): MorselError {
    return this.context.error('BINDER', `${this.from.name.text} ${rule}`, this.from.at);
  }

  expect(what: string, ...counts: number[]): Expression[] {
    if (!counts.includes(this.from.args.length)) throw this.fail(`takes ${what}`);
    return this.from.args;
  }

  constant(argument: Expression): Expr {
    const expr = bindWithNamesAsText(this.context, `the arguments of ${this.from.name.text}`, argument);
    if (!isRowIndependent(expr)) throw this.fail('takes only constants');
    return expr;
  }

  value(argument: Expression, type: SqlType): NonNullable<Value> {
    const { context } = this;
    const expr = context.located(argument.at, () => castTo(this.constant(argument), type));
    const value = valueNow(context, expr, argument.at);
    if (value === null || (Array.isArray(value) && value.includes(null))) throw this.fail('takes no NULL');
    return value;
  }

  text(argument: Expression): string {
    return this.value(argument, VARCHAR) as string;
  }

  /** The query may make this very call again, and so counts as a macro does. */
  query(query: Query): Relation | undefined {
    const { binder, context, from, outer } = this;
    return context.bindingSize.inMacro(from.name.text, () => binder.query(query, outer));
  }
}

type Bind = (call: TableCall) => Relation | undefined;

function query(call: TableCall): Relation | undefined {
  const [text] = call.expect('the text of a query', 1);
  return call.query(queryIn(call.context, call.text(text), call.from.at));
}

function queryTable(call: TableCall): Relation | undefined {
  const [tables, byName] = call.expect('a name, or a list of names and whether to unite them by name', 1, 2);
  const isSeveral = isList(call.constant(tables).type);
  const names = isSeveral ? (call.value(tables, listOf(VARCHAR)) as string[]) : [call.text(tables)];
  if (names.length === 0) throw call.fail('needs at least one table');
  const {
    context,
    from: { at },
  } = call;
  const operands = names.map((name) => tableIn(context, name, at));
  const union = { operator: 'UNION', all: true, byName: byName && Boolean(call.value(byName, BOOLEAN)) } as const;
  return call.query(
    operands.length === 1 ? operands[0] : { kind: 'setOperation', ...union, operands, orderBy: [], at },
  );
}

function repeated(call: TableCall, values: readonly (readonly [name: string, Expr])[], count: Expression): Relation {
  const { context } = call;
  const rowCount = call.value(count, BIGINT) as bigint;
  if (rowCount < 0) throw call.fail('cannot give fewer than 0 rows');
  const computed: Computed[] = [];
  const columns = values.map(([name, expr]) => ({ name, id: copyOf(context, computed, expr) }));
  const args = [whole(0), constantExpr(rowCount, BIGINT), whole(1)];
  const ids = [context.addColumn({ name: 'position', type: BIGINT })];
  return { node: extended({ kind: 'range', args, ids }, computed), columns };
}

function repeat(call: TableCall): Relation {
  const [argument, count] = call.expect('a value and a number of rows', 2);
  const expr = call.constant(argument);
  const value = valueNow(call.context, expr, argument.at);
  return repeated(call, [[value === null ? 'NULL' : formatValue(expr.type, value), expr]], count);
}

/** A table function's named argument may be written with `=` too. */
function operandNamed(name: string, argument: Expression | undefined): Expression | undefined {
  if (argument?.kind === 'named') return sameName(argument.name.text, name) ? argument.operand : undefined;
  if (argument?.kind !== 'compare' || argument.operator !== '=' || argument.left.kind !== 'column') return undefined;
  return sameName(argument.left.name.text, name) ? argument.right : undefined;
}

function repeatRow(call: TableCall): Relation {
  const { args } = call.from;
  const count = operandNamed('num_rows', args.at(-1));
  if (!count || args.length < 2) throw call.fail('takes the values of a row, and then num_rows');
  const values = args.slice(0, -1).map((argument, position) => [`column${position}`, call.constant(argument)] as const);
  return repeated(call, values, count);
}

function ofTable(describe: typeof tableInfo): Bind {
  return (call) => {
    const [name] = call.expect('the name of a table', 1);
    const { context } = call;
    const { expansionCount } = context;
    const relation = call.query(tableIn(context, call.text(name), name.at));
    return relation && describe(context, relation, context.expansionCount > expansionCount);
  };
}

function showTablesIn(call: TableCall): Relation {
  const parts = call.expect('at most a database and a schema', 0, 1, 2).map((part) => call.text(part));
  return call.context.located(call.from.at, () => showTables(call.context, parts));
}

function planned(name: string, signatures: readonly string[], bind: Bind, doc?: Doc): TableFunction {
  return { kind: 'table', names: [name], doc, signatures, source: { kind: 'planned', bind } };
}

const LISTINGS: Listings = {
  ...DUCKDB_FUNCTIONS,
  ...PRAGMAS,
  pragma_show_variables: DUCKDB_FUNCTIONS.duckdb_variables,
};

/** docs/catalog.md describes the functions that list the catalog, with their columns. */
export const PLANNED_TABLES: readonly TableFunction[] = [
  planned(
    'query',
    ['VARCHAR'],
    query,
    doc('The rows of one query that is given as text. It has no parameters of its own.', "query('SELECT 42')"),
  ),
  planned(
    'query_table',
    ['VARCHAR', 'VARCHAR[]', 'VARCHAR[], BOOLEAN'],
    queryTable,
    doc(
      'The rows of a table, view or file, or the `UNION ALL` of several, by name if the flag is set. A name is never read as SQL, so it can be a parameter.',
      "(WITH w AS (SELECT 42) FROM query_table('w'))",
    ),
  ),
  planned('repeat', ['ANY, BIGINT'], repeat, doc('One value, a given number of times.', 'repeat(7, 3)')),
  planned(
    'repeat_row',
    ['ANY, ..., num_rows = BIGINT'],
    repeatRow,
    doc('One row, a given number of times.', "repeat_row(7, 'a', num_rows = 2)"),
  ),
  planned('pragma_table_info', ['VARCHAR'], ofTable(tableInfo)),
  planned('pragma_show', ['VARCHAR'], ofTable(describeRelation)),
  planned('pragma_show_tables', ['', 'VARCHAR', 'VARCHAR, VARCHAR'], showTablesIn),
  ...Object.entries(LISTINGS).map(([name, listing]) =>
    planned(name, [''], (call) => {
      call.expect('no arguments', 0);
      return bindListing(call.context, listing);
    }),
  ),
];

export function bindPlannedTable(
  binder: Binder,
  source: PlannedSource,
  from: FunctionCall,
  outer: OuterScope | undefined,
): Relation | undefined {
  const { context } = binder;
  const relation = (source.bind as Bind)(new TableCall(binder, from, outer));
  if (!relation || !from.hasOrdinality) return relation;
  const { node, number } = numbered(context, relation.node, from.at);
  const computed: Computed[] = [];
  const ordinal = { name: 'ordinality', id: copyOf(context, computed, number) };
  return { node: extended(node, computed), columns: [...relation.columns, ordinal] };
}
