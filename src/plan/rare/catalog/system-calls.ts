// The scalar functions that tell of the session or the catalog. Each is worked out while its statement is planned.

import { castTo } from '../../../expr/coercion.js';
import { caseWhen, compare, conjunction } from '../../../expr/conditions.js';
import { constantExpr, type Expr, isRowIndependent } from '../../../expr/expr.js';
import { call } from '../../../functions/scalar/call.js';
import { whole } from '../../../functions/table/series.js';
import { DATABASE_NAME, MAIN_SCHEMA, TEMP_SCHEMA } from '../../../storage/names.js';
import { MorselError } from '../../../types/errors.js';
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

type Bind = (context: PlanContext, args: readonly Expr[], at: number) => Expr;

/** `names` has a space between each two. */
type SystemCall = readonly [names: string, argumentCounts: readonly number[], bind: Bind];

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

function currentSetting(context: PlanContext, [argument]: readonly Expr[], at: number): Expr {
  const name = isRowIndependent(argument) ? valueNow(context, castTo(argument, VARCHAR), at) : null;
  if (typeof name !== 'string')
    throw new MorselError('BINDER', 'current_setting takes the name of a setting, as a constant');
  const setting = findSetting(context, name);
  if (!setting) {
    const names = settingsOf(context).map((other) => other.name);
    throw new MorselError('BINDER', `Unknown setting "${name}".${didYouMean(name, names)}`);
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

const CALLS: readonly SystemCall[] = [
  ['current_database current_catalog', [0], fixed(text(DATABASE_NAME))],
  ['current_schema', [0], (context) => text(context.searchPath[0] ?? MAIN_SCHEMA)],
  ['current_schemas', [1], currentSchemas],
  ['in_search_path', [2], inSearchPath],
  ['current_user current_role session_user user', [0], fixed(text(USER_NAME))],
  ['current_setting', [1], currentSetting],
  ['current_query', [0], ({ request }) => text(request.isOfAnother ? '' : request.sql)],
  ['format_type', [2], formatType],
  ['pg_typeof', [1], (_, args) => call('lower', [call('typeof', args)])],
  ['pg_get_expr', [2, 3], (_, [expression]) => expression],
  ['pg_get_viewdef', [1, 2], definitionBy(viewsOf, createViewText)],
  ['pg_get_indexdef', [1], definitionBy(indexesOf, createIndexText)],
  ['pg_get_constraintdef', [1, 2], definitionBy(constraintsOf, (constraint) => constraint.text)],
  ['obj_description', [1, 2], (context, [oid]) => description(context, oid, whole(0))],
  ['col_description', [2], (context, [oid, column]) => description(context, oid, column)],
  // There are no users, and so no rights to lack. Nor is there a server.
  [`${PRIVILEGED.replace(/\w+/g, 'has_$&_privilege')} pg_has_role`, [2, 3], TRUE],
  ['has_column_privilege', [3, 4], TRUE],
  [VISIBLE.replace(/\w+/g, 'pg_$&_is_visible'), [1], TRUE],
  ['pg_is_other_temp_schema', [1], fixed(constantExpr(0, BOOLEAN))],
  ['pg_my_temp_schema', [0], fixed(constantExpr(0, INTEGER))],
  ['shobj_description', [2], fixed(constantExpr(null, NULL_TYPE))],
  ['inet_client_addr inet_client_port inet_server_addr inet_server_port', [0], fixed(constantExpr(null, NULL_TYPE))],
];

const BY_NAME: ReadonlyMap<string, SystemCall> = new Map(
  CALLS.flatMap((entry) => entry[0].split(' ').map((name) => [name, entry] as const)),
);

export function isSystemCall(name: string): boolean {
  return BY_NAME.has(name);
}

export function bindSystemCall(context: PlanContext, name: string, args: readonly Expr[], at: number): Expr {
  const [, counts, bind] = BY_NAME.get(name) as SystemCall;
  if (counts.includes(args.length)) return bind(context, args, at);
  throw new MorselError('BINDER', `${name} takes ${counts.join(' or ')} arguments, not ${args.length}`);
}
