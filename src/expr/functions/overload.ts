import { BIGINT, INTEGER, SMALLINT, type SqlType, TINYINT } from '../../types/sql-type.js';
import type { Expr } from '../expr.js';
import type { Invocation } from '../invocation.js';

/** Arguments are cast to their parameter's type, but for `ANY` and `DECIMAL`, which takes any exact number as it is. */
export type Parameter = SqlType['name'] | 'ANY';

/** One signature of a function. */
export interface Overload {
  readonly parameters: readonly Parameter[];
  /** Any number of further arguments may follow. */
  readonly isVariadic?: boolean;
  /**
   * The result's type, or else a function that makes the whole expression. A call that it makes must have exactly the
   * types of an overload that has `run`.
   */
  readonly result: SqlType | ((args: readonly Expr[], name: string) => Expr);
  readonly run?: (call: Invocation) => void;
  /** Left out where `run` never fails. */
  readonly canFail?: (call: Expr) => boolean;
}

/** By name, in lower case. */
export type FunctionGroup = Readonly<Record<string, readonly Overload[]>>;

export const INTEGER_TYPES: readonly SqlType[] = [TINYINT, SMALLINT, INTEGER, BIGINT];

export function callExpr(name: string, type: SqlType, args: readonly Expr[]): Expr {
  return { kind: 'call', name, type, args };
}

export function always(): boolean {
  return true;
}
