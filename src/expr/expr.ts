import type { SqlType } from '../types/sql-type.js';
import { isInteger, isList, isNested, isSinglePrecision, isText } from '../types/sql-type.js';
import type { Value } from '../types/value.js';
import type { Comparison } from '../wasm/vector-operations.js';

/**
 * A typed expression, as plain data that is cloned to workers. Every cast is explicit. All children are in `args`, so
 * that code which only walks the tree need not know the kinds.
 */
export type Expr = { readonly type: SqlType; readonly args: readonly Expr[] } & (
  | /** In a logical plan `index` is a column's id; in a spec, its position in the chunk. */
  { readonly kind: 'column'; readonly index: number }
  | { readonly kind: 'constant'; readonly value: Value }
  | { readonly kind: 'parameter'; readonly index: number }
  /** With `orNull`, a value that does not convert becomes NULL. */
  | { readonly kind: 'cast'; readonly orNull: boolean }
  /** Both arguments have one type. Nested values are compared by their bytes, so see ordering.ts. */
  | { readonly kind: 'compare'; readonly operator: Comparison }
  /** `and`, `or` and `coalesce` take any number of arguments. */
  | { readonly kind: 'and' | 'or' | 'not' | 'isNull' | 'coalesce' }

  /** The operand, then the list, all of one type. */
  | { readonly kind: 'in' }
  /** Pairs of condition and result, then the result for the other rows. */
  | { readonly kind: 'case' }
  /** A list with the arguments as its elements, or a struct with them as its fields. */
  | { readonly kind: 'pack' }
  | { readonly kind: 'field'; readonly position: number }
  /**
   * A scalar function, or an operator such as `+`. A volatile one, which gives other values at each run, has a `callId`
   * of its own, so that it equals no other call. The `body` of a lambda is no child, since its columns are its own: first
   * the call's arguments, and then the lambda's parameters. A call of a user's function has its id as `definition`.
   */
  | {
      readonly kind: 'call';
      readonly name: string;
      readonly callId?: number;
      readonly body?: Expr;
      readonly definition?: number;
      readonly shownName?: string;
    }
);

export function columnExpr(index: number, type: SqlType): Expr {
  return { kind: 'column', index, type, args: [] };
}

export function constantExpr(value: Value, type: SqlType): Expr {
  return { kind: 'constant', value, type, args: [] };
}

/** The index of the parameter that holds the time at which a statement began. It comes after the caller's. */
export const STATEMENT_TIME = -1;

/**
 * A nested parameter also comes as the JSON of its JavaScript value, which a cast could not restore: a missing key has
 * become NULL, and 1 beside 0.5 a DOUBLE. A plain list of integers, text or typed floats needs none.
 */
export function comesAsJson(type: SqlType): boolean {
  return isList(type) ? ![isInteger, isText, isSinglePrecision].some((test) => test(type.element)) : isNested(type);
}

/**
 * The index of a parameter's JSON form. Those forms lie before the statement's time, in reverse order, so the same
 * formula also leads back.
 */
export function jsonIndexOf(index: number): number {
  return STATEMENT_TIME - 1 - index;
}

export function parameterValue(parameters: readonly Value[], index: number): Value {
  return parameters.at(index) as Value;
}

export function parameterExpr(index: number, type: SqlType): Expr {
  return { kind: 'parameter', index, type, args: [] };
}

/** Adds the index of every column that the expression reads. */
export function columnsOf(expr: Expr, columns: Set<number> = new Set()): Set<number> {
  if (expr.kind === 'column') columns.add(expr.index);
  for (const arg of expr.args) columnsOf(arg, columns);
  return columns;
}

/** Adds the index of every column that any of the expressions reads. */
export function columnsOfAll(exprs: readonly Expr[], columns: Set<number> = new Set()): Set<number> {
  for (const expr of exprs) columnsOf(expr, columns);
  return columns;
}

export function isVolatileCall(expr: Expr): boolean {
  return expr.kind === 'call' && expr.callId !== undefined;
}

/** A volatile expression must be neither copied nor moved to where other rows pass. */
export function isVolatile(expr: Expr): boolean {
  return isVolatileCall(expr) || expr.args.some(isVolatile);
}

/** A user's code may be slow, or count its calls. So it is run neither for an estimate nor for rows that do not reach it. */
export function callsUser(expr: Expr): boolean {
  if (expr.kind === 'call' && (expr.definition !== undefined || (expr.body && callsUser(expr.body)))) return true;
  return expr.args.some(callsUser);
}

/** Whether it has the same value in every row. */
export function isRowIndependent(expr: Expr): boolean {
  return expr.kind !== 'column' && !isVolatileCall(expr) && expr.args.every(isRowIndependent);
}

export function replaceColumns(expr: Expr, replace: (index: number, type: SqlType) => Expr): Expr {
  if (expr.kind === 'column') return replace(expr.index, expr.type);
  return expr.args.length === 0 ? expr : { ...expr, args: expr.args.map((arg) => replaceColumns(arg, replace)) };
}

export function callExpr(name: string, type: SqlType, args: readonly Expr[]): Expr {
  return { kind: 'call', name, type, args };
}

export function hasParameter(expr: Expr): boolean {
  return expr.kind === 'parameter' || expr.args.some(hasParameter);
}
