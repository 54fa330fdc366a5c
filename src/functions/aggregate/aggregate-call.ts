import type { Expr } from '../../expr/expr.js';
import type { SqlType } from '../../types/sql-type.js';

export interface Direction {
  readonly descending: boolean;
  readonly nullsFirst: boolean;
}

export interface OrderKey extends Direction {
  readonly expr: Expr;
}

export interface AggregateModifiers {
  readonly distinct: boolean;
  readonly filter?: Expr;
  readonly orderBy?: readonly OrderKey[];
  /** The direction in a percentile's `WITHIN GROUP`. */
  readonly direction?: Direction;
}

/** A bound call of an aggregate. It is plain data, which is cloned to workers. */
export interface AggregateCall {
  readonly name: string;
  /** The position of the call's overload among the function's overloads. */
  readonly overload: number;
  /** Everything that it reads from rows. */
  readonly args: readonly Expr[];
  readonly distinct: boolean;
  readonly type: SqlType;
  /** The first argument is NULL unless a condition holds, and so is likely to have few values. */
  readonly isSparse?: boolean;
  /** A fraction or a separator, which is the same for all rows. */
  readonly option?: Expr;
  /** The direction of the one key that the aggregate itself orders by. */
  readonly direction?: Direction;
  /**
   * This is set where the order of the rows matters. It has a direction for each of the last `args`, by which the rows
   * must come sorted. Rows that tie, or all rows if it is empty, come in the order of the source.
   */
  readonly order?: readonly Direction[];
}
