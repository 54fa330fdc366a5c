import { commonCollated } from '../types/collation.js';
import { codeOf } from '../types/enum-labels.js';
import { MorselError } from '../types/errors.js';
import { fieldPosition, structOf, withPartTypes } from '../types/nested-type.js';
import {
  BIGINT,
  commonTimestamp,
  DOUBLE,
  decimal,
  familyOf,
  HUGEINT,
  hasFieldNames,
  isAnyTimestamp,
  isBoolean,
  isDecimal,
  isDoublePrecision,
  isEnum,
  isHugeint,
  isInteger,
  isJson,
  isLocalTimestamp,
  isNested,
  isNullType,
  isNumeric,
  isPlainText,
  isStruct,
  isText,
  isTimestamp,
  isUhugeint,
  MAX_DECIMAL_PRECISION,
  type NestedType,
  NULL_TYPE,
  partTypesOf,
  type SqlType,
  type StructType,
  sameType,
  TIMESTAMP_NS,
  TIMESTAMPTZ,
  typeText,
  VARCHAR,
  widensTo,
} from '../types/sql-type.js';
import { sessionZone } from '../types/time-zone.js';
import type { Family } from '../types/type-traits.js';
import { commonInteger, digitsOfBoth, isExact } from './exact-type.js';
import {
  comesAsJson,
  constantExpr,
  type Expr,
  isRowIndependent,
  isVolatile,
  jsonIndexOf,
  parameterExpr,
} from './expr.js';
import { convertExactly, isIntegerLiteral, isTextLiteral } from './literals.js';

function withInstants(type: SqlType): SqlType {
  if (isNested(type)) return withPartTypes(type, partTypesOf(type).map(withInstants));
  return isLocalTimestamp(type) ? TIMESTAMPTZ : type;
}

/**
 * A `Date` is a TIMESTAMP in UTC. Where a TIMESTAMPTZ is wanted, it must stay that instant and not be read as a local
 * time, even after an interval has been added.
 */
function asInstants(expr: Expr, type: SqlType): Expr | undefined {
  if (sessionZone().isUtc || !sameType(withInstants(expr.type), type)) return undefined;
  if (expr.kind === 'parameter') return { ...expr, type };
  const isShift = expr.kind === 'call' && ['+', '-'].includes(expr.name);
  const start = isShift ? asInstants(expr.args[0], type) : undefined;
  return start && { ...expr, type, args: [start, expr.args[1]] };
}

/** An explicit cast, or one on assignment. With `orNull`, a value that does not convert becomes NULL. */
export function castTo(expr: Expr, type: SqlType, orNull = false): Expr {
  if (sameType(expr.type, type)) return isIntegerLiteral(expr) ? { ...expr } : expr;
  // A call such as `error` has no type, and is there for what it does.
  if (isNullType(expr.type) ? !isVolatile(expr) : expr.kind === 'constant' && expr.value === null)
    return constantExpr(null, type);
  if (expr.kind === 'parameter' && isJson(type) && comesAsJson(expr.type))
    return parameterExpr(jsonIndexOf(expr.index), type);
  return convertExactly(expr, type) ?? asInstants(expr, type) ?? { kind: 'cast', orNull, type, args: [expr] };
}

/** What the common type is for. Comparisons never round a DECIMAL, equality takes any two types, and a set operation more than others. */
type Use = 'result' | 'set' | 'order' | 'equality';

function isComparison(use: Use): boolean {
  return use === 'order' || use === 'equality';
}

function commonDecimal(left: SqlType, right: SqlType, use: Use): SqlType {
  const { wholeDigits, scale } = digitsOfBoth(left, right);
  // No DECIMAL holds every HUGEINT, and a large bigint comes as a DECIMAL.
  if (isComparison(use) && scale === 0 && [left, right].some(isHugeint)) return HUGEINT;
  if (wholeDigits + scale <= MAX_DECIMAL_PRECISION) return decimal(wholeDigits + scale, scale);
  const keepsScale = isComparison(use) || isInteger(left) || isInteger(right);
  return decimal(MAX_DECIMAL_PRECISION, keepsScale ? scale : MAX_DECIMAL_PRECISION - wholeDigits);
}

/** Between two unrelated types, equality casts to the one that ranks higher. */
const RANKS: Readonly<Record<Family, number>> = {
  null: 0,
  text: 0,
  json: 0,
  boolean: 1,
  integer: 2,
  decimal: 2,
  floating: 2,
  bytes: 3,
  bits: 3,
  date: 3,
  time: 3,
  zonedTime: 4,
  timestamp: 3,
  rescaledTimestamp: 3,
  enum: 0,
  interval: 3,
  uuid: 3,
  list: 4,
  map: 4,
  struct: 4,
};

/** Two STRUCTs give all the fields of both. The fields of a TUPLE are matched by position. */
function commonStruct(left: StructType, right: StructType, use: Use): SqlType | undefined {
  const isByName = hasFieldNames(left) && hasFieldNames(right);
  if (!isByName && left.fields.length !== right.fields.length) return undefined;
  const added = isByName ? right.fields.filter(({ name }) => fieldPosition(left, name) < 0) : [];
  const shape = isByName ? structOf([...left.fields, ...added]) : hasFieldNames(left) ? left : right;
  const types = shape.fields.map(({ name }, position) => {
    const [ours, theirs] = [left, right].map((side) => side.fields[isByName ? fieldPosition(side, name) : position]);
    return commonTypeOfPair(ours?.type ?? NULL_TYPE, theirs?.type ?? NULL_TYPE, use);
  });
  return types.every((type) => type !== undefined) ? withPartTypes(shape, types) : undefined;
}

function commonNested(left: NestedType, right: NestedType, use: Use): SqlType | undefined {
  if (familyOf(left) !== familyOf(right)) return undefined;
  if (isStruct(left) || isStruct(right)) return commonStruct(left as StructType, right as StructType, use);
  if (left.size && right.size && left.size !== right.size) return undefined;
  const element = commonTypeOfPair(left.element, right.element, use);
  return element && withPartTypes(left.size ? left : right, [element]);
}

/** Text takes in any value but a nested one, as which it is read. A BOOLEAN goes with any number. */
function commonInSet(one: SqlType, other: SqlType): SqlType | undefined {
  if (isText(one)) return isNested(other) ? other : one;
  return isBoolean(one) && isNumeric(other) ? other : undefined;
}

function commonTypeOfPair(left: SqlType, right: SqlType, use: Use): SqlType | undefined {
  if (sameType(left, right)) return left;
  if (isNested(left) && isNested(right)) return commonNested(left, right, use);
  if (isPlainText(left) && isPlainText(right)) return commonCollated([left, right]);
  // Beside any other type, an ENUM is its labels.
  if (isEnum(left) && !isNullType(right)) return commonTypeOfPair(VARCHAR, right, use);
  if (isEnum(right) && !isNullType(left)) return commonTypeOfPair(left, VARCHAR, use);
  // Any value can become JSON, but a comparison reads JSON as the other type, unless that is text.
  if (isJson(left) || isJson(right)) {
    const [json, other] = isJson(left) ? [left, right] : [right, left];
    return !isComparison(use) || isText(other) || isNullType(other) ? json : other;
  }
  if (isAnyTimestamp(left) && isAnyTimestamp(right)) {
    const has = (type: SqlType): boolean => sameType(left, type) || sameType(right, type);
    const isFine = isComparison(use) && has(TIMESTAMP_NS) && (sessionZone().isUtc || !has(TIMESTAMPTZ));
    return isFine ? TIMESTAMP_NS : commonTimestamp(left, right);
  }
  if (isInteger(left) && isInteger(right)) {
    // No integer holds both a UHUGEINT and a signed one. A comparison had better fail than round.
    const isRounded = !isComparison(use) && (isHugeint(left) || isHugeint(right));
    return commonInteger(left, right) ?? (isRounded ? DOUBLE : HUGEINT);
  }
  const hasDecimal = isDecimal(left) || isDecimal(right);
  if (hasDecimal && isExact(left) && isExact(right)) return commonDecimal(left, right, use);
  // A comparison reads text as the other type, even as one that could stand in for text.
  const other = isText(left) ? right : isText(right) ? left : undefined;
  if (isComparison(use) && other && !isNullType(other) && widensTo(other, 'VARCHAR')) return other;
  if (widensTo(left, right.name) || (isBoolean(left) && isInteger(right))) return right;
  if (widensTo(right, left.name) || (isBoolean(right) && isInteger(left))) return left;
  if (use === 'set') return commonInSet(left, right) ?? commonInSet(right, left);
  if (use !== 'equality') return undefined;
  return RANKS[familyOf(left)] < RANKS[familyOf(right)] ? right : left;
}

function adaptsTo(literal: Expr | undefined, type: SqlType): boolean {
  return literal !== undefined && isInteger(type) && isIntegerLiteral(literal) && !!convertExactly(literal, type);
}

function commonType(exprs: readonly Expr[], purpose: string, use: Use): SqlType {
  const typed = exprs.filter((expr) => !isTextLiteral(expr));
  let common = typed[0]?.type ?? NULL_TYPE;
  for (let index = 1; index < typed.length; index++) {
    const { type } = typed[index];
    if (sameType(common, type) || adaptsTo(typed[index], common)) continue;
    const next = index === 1 && adaptsTo(typed[0], type) ? type : commonTypeOfPair(common, type, use);
    if (next === undefined) {
      const types = `${typeText(common)} and ${typeText(type)}`;
      throw new MorselError('BINDER', `Cannot mix ${types} in ${purpose}: add an explicit cast`);
    }
    common = next;
  }
  return (isNullType(common) || isEnum(common)) && typed.length < exprs.length ? VARCHAR : common;
}

/** Whether `unify` finds a common type for values of these two types. */
export function haveCommonType(left: SqlType, right: SqlType): boolean {
  return sameType(left, right) || commonTypeOfPair(left, right, 'result') !== undefined;
}

export function commonTypeOfSet(columns: readonly Expr[], purpose: string): SqlType {
  // Text comes first, since two other types may have only that in common.
  const texts = columns.filter(({ type }) => isText(type));
  return commonType([...texts, ...columns], purpose, 'set');
}

/** Casts all to one type. `purpose` names the construct in an error, as in "Cannot mix ... in CASE". */
export function unify(exprs: readonly Expr[], purpose: string): Expr[] {
  const type = commonType(exprs, purpose, 'result');
  return exprs.map((expr) => castTo(expr, type));
}

/** The constant in a column's type, if comparing there gives the same answers as in their common type. */
function onColumnType(expr: Expr, type: SqlType): Expr | undefined {
  if (sameType(expr.type, type)) return expr;
  // Only a large bigint comes as a UHUGEINT, and any other must find its row too.
  if (expr.kind === 'parameter' && isUhugeint(type) && isExact(expr.type)) return castTo(expr, type);
  if (expr.kind !== 'constant') return undefined;
  if (expr.value === null) return constantExpr(null, type);
  if (isEnum(type)) {
    const code = isTextLiteral(expr) ? codeOf(String(expr.value), type) : undefined;
    return code === undefined ? undefined : constantExpr(code, type);
  }
  if (isDoublePrecision(expr.type) && isInteger(type) && Number.isSafeInteger(expr.value)) {
    return convertExactly(constantExpr(BigInt(expr.value as number), BIGINT), type);
  }
  return convertExactly(expr, type);
}

/** Works as `unify` does, but leaves a column uncast where it can, so that indexes and block ranges can serve. */
export function unifyForComparison(exprs: readonly Expr[], isEquality: boolean): Expr[] {
  const column = exprs.find((expr) => expr.kind !== 'constant');
  if (column && (isExact(column.type) || (isEquality && isEnum(column.type)))) {
    const converted = exprs.map((expr) => onColumnType(expr, column.type));
    if (converted.every((expr) => expr !== undefined)) return converted;
  }
  const common = commonType(exprs, 'a comparison', isEquality ? 'equality' : 'order');
  // In UTC the two timestamps are the same numbers. Text must still be read as the common type, since only a
  // TIMESTAMPTZ heeds its offset.
  const isRelabelled = isTimestamp(common) && sessionZone().isUtc && !exprs.some((expr) => isText(expr.type));
  const varying = exprs.find((expr) => !isRowIndependent(expr));
  const type = isRelabelled && varying && isTimestamp(varying.type) ? varying.type : common;
  return exprs.map((expr) => castTo(expr, type));
}
