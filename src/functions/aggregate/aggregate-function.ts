import type { Blend } from '../../bindings/generated.js';
import { castTo } from '../../expr/coercion.js';
import { coalesce } from '../../expr/conditions.js';
import type { Expr } from '../../expr/expr.js';
import { constantExpr } from '../../expr/expr.js';
import type { SqlType } from '../../types/sql-type.js';
import { BIGINT } from '../../types/sql-type.js';
import type { Doc, Entry } from '../entry.js';
import type { AggregateCall, AggregateModifiers } from './aggregate-call.js';
import type { Accumulator, Reader } from './state.js';

export interface AggregateParameter {
  /** The parameter as errors and the reference list it. */
  readonly text: string;
  accepts(type: SqlType): boolean;
  convert?(arg: Expr): Expr;
  /** Only the last parameter can be an option. Its value becomes the call's `option`. */
  readonly isOption?: boolean;
}

export interface StateUse {
  /** `argument` is the type of the first. */
  accumulator(argument: SqlType, call: AggregateCall): Accumulator;
  readonly read: Reader;
  /** A quantile sets this, to say how it blends two neighbouring values. */
  readonly blend?: Blend;
  /** An aggregate that joins strings sets this, to the separator of a call that gives none. */
  readonly separator?: string;
}

export type AggregateOf = (name: string, args: readonly Expr[], modifiers: AggregateModifiers) => Expr;

export interface AggregateOverload {
  readonly parameters: readonly AggregateParameter[];
  /** What the state gives. By default, the type of the converted first argument. */
  readonly returns?: SqlType | ((argument: SqlType) => SqlType);
  /** Makes the result from that. `argument` is the type of the first, before it was converted. */
  finish?(result: Expr, argument: SqlType): Expr;
  /** Makes the whole result from other aggregates, unless it gives nothing. The arguments are not converted. */
  expand?(args: readonly Expr[], modifiers: AggregateModifiers, aggregateOf: AggregateOf): Expr | undefined;
  /** Every aggregate knows how many values it had. Without a state, that number is its result. */
  readonly state?: StateUse;
  /**
   * - `ignored`: DISTINCT makes no difference.
   * - `sampled`: the state sees each distinct value that belongs in its sample.
   * - `tallied`: the state sees a score after each value, which is highest for the most frequent.
   */
  readonly repeats?: 'ignored' | 'sampled' | 'tallied';
  /**
   * This is set if the order of rows matters. Either the states know their morsels, or one driver must see all the
   * rows.
   */
  readonly order?: 'morsels' | 'serial';
  /** A NULL first argument counts, so FILTER acts on the second. A call of one argument gains TRUE for that. */
  readonly keepsNulls?: boolean;
}

export interface TwoSteps {
  /** Pairs of aggregates: one for the rows of each part of a group, and one for those parts' results. */
  readonly steps: readonly (readonly [first: string, second: string])[];
  /**
   * Makes the result from the results of the second steps. If this is absent there is one second step, which gives the
   * result.
   */
  finish?(totals: readonly Expr[]): Expr;
  /** A first step may overflow where the whole group would not. */
  readonly canFail?: boolean;
  /** The first step gives a wider type, since the result for a part may not fit where that for the whole group does. */
  readonly hasWiderParts?: boolean;
}

export interface AggregateFunction extends Entry {
  readonly kind: 'aggregate';
  /** The first that accepts the arguments is taken. */
  readonly overloads: readonly AggregateOverload[];
  /**
   * How the result for a group follows from the results for the parts of that group. Gives nothing if it does not, for
   * an argument of this type.
   */
  inTwoSteps?(argument?: SqlType): TwoSteps | undefined;
  /**
   * Computes the result over integers from their sum and their count, which are BIGINTs. It is absent if those do not
   * settle the result.
   */
  fromSumAndCount?(sum: Expr, count: Expr): Expr;
  /** The result is the least or the greatest of the values, so that no other value matters. */
  readonly extreme?: 'min' | 'max';
  /** Whether it takes `*`, and gives 0 for no rows where others give NULL. */
  readonly countsRows?: boolean;
  /** Whether `WITHIN GROUP (ORDER BY value)` may or must give its first argument. */
  readonly withinGroup?: 'optional' | 'required';
}

type Properties = Omit<AggregateFunction, keyof Entry | 'kind' | 'overloads'>;

/** `names` has a space between each two. */
export function aggregate(
  names: string,
  doc: Doc,
  overloads: readonly AggregateOverload[],
  properties?: Properties,
): AggregateFunction {
  return { kind: 'aggregate', names: names.split(' '), doc, overloads, ...properties };
}

/** An aggregate that only the planner calls. Its name has a space, so that SQL does not. */
export function internalAggregate(
  name: string,
  overloads: readonly AggregateOverload[],
  properties?: Properties,
): AggregateFunction {
  return { kind: 'aggregate', names: [name], overloads, ...properties };
}

/** The property of an aggregate, such as `min`, whose second step is the first again. */
export function repeating(name: string): Properties {
  return { inTwoSteps: () => ({ steps: [[name, name]] }) };
}

/** A count, for a state that gives NULL when it has seen no row. */
export function orZero(count: Expr): Expr {
  return coalesce([castTo(count, BIGINT), constantExpr(0n, BIGINT)]);
}
