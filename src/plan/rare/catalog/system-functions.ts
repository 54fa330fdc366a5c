// The scalar functions that tell of the session or the catalog. Each is worked out while its statement is planned.

import { castTo } from '../../../expr/coercion.js';
import { caseWhen, compare, conjunction } from '../../../expr/conditions.js';
import { constantExpr, type Expr, isRowIndependent } from '../../../expr/expr.js';
import { type Doc, doc } from '../../../functions/entry.js';
import { call } from '../../../functions/scalar/call.js';
import { LENIENT, type ScalarFunction, scalar } from '../../../functions/scalar/scalar-function.js';
import { ofSession } from '../../../functions/scalar/session.js';
import { whole } from '../../../functions/table/series.js';
import { DATABASE_NAME, MAIN_SCHEMA, TEMP_SCHEMA } from '../../../storage/names.js';
import { MorselError, UnknownName } from '../../../types/errors.js';
import { didYouMean } from '../../../types/nearest-match.js';
import { listOf, mapOf } from '../../../types/nested-type.js';
import { BIGINT, BOOLEAN, INTEGER, NULL_TYPE, VARCHAR } from '../../../types/sql-type.js';
import type { PlanContext } from '../../plan-context.js';
import { valueNow } from '../steps.js';
import { constraintsOf } from './constraints.js';
import { createIndexText, createViewText } from './create-text.js';
import { indexesOf, PG_CATALOG, SYSTEM_DATABASE, USER_NAME, viewsOf } from './objects.js';
import { descriptions, PRECISION_UNIT, pgTypes } from './pg-catalog.js';
import { findSetting, settingsOf } from './setting-rows.js';

type Bind = (context: PlanContext, args: readonly Expr[]) => Expr;

/** Makes a function that takes arguments of any type, as many as one of the `counts`. */
function system(names: string, doc: Doc, counts: readonly number[], bind: Bind): ScalarFunction {
  const overloads = counts.map((count) =>
    ofSession(Array(count).fill('ANY'), (session, args) => bind(session as PlanContext, args)),
  );
  return scalar(names, doc, overloads, LENIENT);
}

function text(value: string): Expr {
  return constantExpr(value, VARCHAR);
}

function fixed(value: Expr): Bind {
  return () => value;
}

/** The text that the catalog has for the number. */
function lookUp(context: PlanContext, key: Expr, entries: readonly (readonly [number, string | undefined])[]): Expr {
  context.readsCatalog = true;
  const pairs = entries.map(([number, value]) => [BigInt(number), value ?? null]);
  return call('map_extract_value', [constantExpr(pairs, mapOf(BIGINT, VARCHAR)), castTo(key, BIGINT)]);
}

function currentSetting(context: PlanContext, [argument]: readonly Expr[]): Expr {
  const name = isRowIndependent(argument) ? valueNow(context, castTo(argument, VARCHAR)) : null;
  if (typeof name !== 'string')
    throw new MorselError('BINDER', 'current_setting takes the name of a setting, as a constant');
  const setting = findSetting(context, name);
  if (!setting) {
    const names = settingsOf(context).map((other) => other.name);
    throw new UnknownName(`Unknown setting "${name}".${didYouMean(name, names)}`);
  }
  const { value, type } = setting;
  return constantExpr(
    typeof value === 'string' ? value : typeof value === 'number' ? BigInt(value) : Number(value),
    type,
  );
}

/** Each schema in which a name is looked for, with its database. */
function searchPath(context: PlanContext): (readonly [database: string, schema: string])[] {
  return [
    [TEMP_SCHEMA, MAIN_SCHEMA],
    ...[...context.searchPath, ...(context.catalog.confinement ? [] : [MAIN_SCHEMA])].map(
      (schema) => [DATABASE_NAME, schema] as const,
    ),
    [SYSTEM_DATABASE, MAIN_SCHEMA],
    [SYSTEM_DATABASE, PG_CATALOG],
  ];
}

function currentSchemas(context: PlanContext, [withImplicit]: readonly Expr[]): Expr {
  const lists = [searchPath(context).map(([, schema]) => schema), context.searchPath];
  return caseWhen(
    lists.map((list, position) => ({
      when: compare('=', castTo(withImplicit, BOOLEAN), constantExpr(Number(position === 0), BOOLEAN)),
      result: constantExpr(list, listOf(VARCHAR)),
    })),
  );
}

function inSearchPath(context: PlanContext, args: readonly Expr[]): Expr {
  const isAt = (place: readonly string[]): Expr =>
    conjunction(
      'and',
      args.map((arg, position) => compare('=', call('lower', [arg]), text(place[position].toLowerCase()))),
    );
  return conjunction('or', searchPath(context).map(isAt));
}

function formatType(context: PlanContext, [oid, given]: readonly Expr[]): Expr {
  const name = lookUp(
    context,
    oid,
    pgTypes(context).map((type) => [type.oid, type.typname]),
  );
  const modifier = castTo(given, BIGINT);
  const [precision, scale] = ['//', '%'].map((operator) => call(operator, [modifier, whole(PRECISION_UNIT)]));
  const result = call('concat', [text('('), precision, text(','), scale, text(')')]);
  return call('||', [name, caseWhen([{ when: compare('>', modifier, whole(0)), result }], text(''))]);
}

/** More than a relation can have columns. */
const COLUMN_UNIT = 2 ** 20;

function description(context: PlanContext, oid: Expr, column: Expr): Expr {
  const key = call('+', [call('*', [castTo(oid, BIGINT), whole(COLUMN_UNIT)]), castTo(column, BIGINT)]);
  const entries = descriptions(context).map(
    (row) => [row.objoid * COLUMN_UNIT + row.objsubid, row.description] as const,
  );
  return lookUp(context, key, entries);
}

function definitionBy<Listed extends { oid: number }>(
  list: (context: PlanContext) => Listed[],
  textOf: (object: Listed) => string | undefined,
): Bind {
  return (context, [oid]) =>
    lookUp(
      context,
      oid,
      list(context).map((object) => [object.oid, textOf(object)]),
    );
}

const TRUE = fixed(constantExpr(1, BOOLEAN));
const PRIVILEGED = 'any_column database foreign_data_wrapper function language schema sequence server table tablespace';
const VISIBLE =
  'collation conversion function opclass operator opfamily table ts_config ts_dict ts_parser ts_template type';

const NOTHING = fixed(constantExpr(null, NULL_TYPE));

export const SYSTEM_FUNCTIONS: readonly ScalarFunction[] = [
  system(
    'current_database current_catalog',
    doc('The name of the database.', 'current_database()'),
    [0],
    fixed(text(DATABASE_NAME)),
  ),
  system('current_schema', doc('The first schema of the search path.', 'current_schema()'), [0], (context) =>
    text(context.searchPath[0] ?? MAIN_SCHEMA),
  ),
  system(
    'current_schemas',
    doc('The search path, with or without the schemas that are always searched.', 'current_schemas(false)'),
    [1],
    currentSchemas,
  ),
  system(
    'in_search_path',
    doc('Whether the schema of the database is searched.', "in_search_path('memory', 'main')"),
    [2],
    inSearchPath,
  ),
  system(
    'current_user current_role session_user user',
    doc('A fixed name, as there are no users.', 'current_user()'),
    [0],
    fixed(text(USER_NAME)),
  ),
  system(
    'current_setting',
    doc('A setting, in its own type.', "current_setting('integer_division')"),
    [1],
    currentSetting,
  ),
  system('current_query', doc('The text of the script.', 'length(current_query())'), [0], ({ request }) =>
    text(request.isOfAnother ? '' : request.sql),
  ),
  system(
    'format_type',
    doc("PostgreSQL's name for the type with this oid and modifier.", 'format_type(-1, 0) IS NULL'),
    [2],
    formatType,
  ),
  system('pg_typeof', doc('`typeof` in lower case.', 'pg_typeof(1)'), [1], (_, args) =>
    call('lower', [call('typeof', args)]),
  ),
  system(
    'pg_get_expr',
    doc('Its first argument, since the catalog holds expressions as text.', "pg_get_expr('x > 0', 0)"),
    [2, 3],
    (_, [expression]) => expression,
  ),
  system(
    'pg_get_viewdef',
    doc('The SQL of the view with this oid.', 'pg_get_viewdef(0) IS NULL'),
    [1, 2],
    definitionBy(viewsOf, createViewText),
  ),
  system(
    'pg_get_indexdef',
    doc('The SQL of the index with this oid.', 'pg_get_indexdef(0) IS NULL'),
    [1],
    definitionBy(indexesOf, createIndexText),
  ),
  system(
    'pg_get_constraintdef',
    doc('The SQL of the constraint with this oid.', 'pg_get_constraintdef(0) IS NULL'),
    [1, 2],
    definitionBy(constraintsOf, (constraint) => constraint.text),
  ),
  system(
    'obj_description',
    doc('The comment on the object with this oid.', "obj_description(0, 'pg_class') IS NULL"),
    [1, 2],
    (context, [oid]) => description(context, oid, whole(0)),
  ),
  system(
    'col_description',
    doc("The comment on a column, by its table's oid and its position.", 'col_description(0, 1) IS NULL'),
    [2],
    (context, [oid, column]) => description(context, oid, column),
  ),
  system(
    'shobj_description',
    doc('NULL, as no object is shared between databases.', "shobj_description(0, 'pg_database') IS NULL"),
    [2],
    NOTHING,
  ),
  system(
    `${PRIVILEGED.replace(/\w+/g, 'has_$&_privilege')} pg_has_role`,
    doc('True, as there are no users to lack a right.', "has_any_column_privilege('t', 'SELECT')"),
    [2, 3],
    TRUE,
  ),
  system(
    'has_column_privilege',
    doc('True, for the same reason.', "has_column_privilege('t', 'x', 'SELECT')"),
    [3, 4],
    TRUE,
  ),
  system(VISIBLE.replace(/\w+/g, 'pg_$&_is_visible'), doc('True.', 'pg_collation_is_visible(0)'), [1], TRUE),
  system('pg_is_other_temp_schema', doc('False.', 'pg_is_other_temp_schema(0)'), [1], fixed(constantExpr(0, BOOLEAN))),
  system('pg_my_temp_schema', doc('0.', 'pg_my_temp_schema()'), [0], fixed(constantExpr(0, INTEGER))),
  system(
    'inet_client_addr inet_client_port inet_server_addr inet_server_port',
    doc('NULL, as there is no server.', 'inet_client_addr() IS NULL'),
    [0],
    NOTHING,
  ),
];
