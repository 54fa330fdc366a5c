import { castTo } from '../../expr/build.js';
import type { Expr } from '../../expr/expr.js';
import type { SqlType } from '../../types/sql-type.js';
import type { Blend } from '../../wasm/generated.js';
import type { Accumulator } from './accumulators.js';
import type { Reader } from './readers.js';

export interface Direction {
  readonly descending: boolean;
  readonly nullsFirst: boolean;
}

/** Plain data. */
export interface AggregateCall {
  readonly name: string;
  /** The position of its overload among those of its name. */
  readonly overload: number;
  /** Everything that it reads from rows. */
  readonly args: readonly Expr[];
  readonly distinct: boolean;
  readonly type: SqlType;
  /** A fraction or a separator, which is the same for all rows. */
  readonly option?: Expr;
  /** Of the one key that the aggregate itself orders by. */
  readonly direction?: Direction;
  /**
   * Set where the order of the rows matters. One for each of the last `args`, by which the rows must come sorted.
   * Those that tie, or all if there are none, come in the order of the source.
   */
  readonly order?: readonly Direction[];
}

export interface Parameter {
  /** As errors and the reference list it. */
  readonly text: string;
  accepts(type: SqlType): boolean;
  convert?(arg: Expr): Expr;
  /** Only the last can be: it becomes the call's `option`. */
  readonly isOption?: boolean;
}

export interface StateUse {
  /** `argument` is the type of the first. */
  accumulator(argument: SqlType, call: AggregateCall): Accumulator;
  readonly read: Reader;
  /** Set for a quantile. */
  readonly blend?: Blend;
}

export interface Overload {
  readonly parameters: readonly Parameter[];
  /** What the state gives. By default, the type of the converted first argument. */
  readonly returns?: SqlType | ((argument: SqlType) => SqlType);
  /** Makes the result from that. `argument` is the type of the first, before it was converted. */
  finish?(result: Expr, argument: SqlType): Expr;
  /** Every aggregate knows how many values it had. Without a state, that number is its result. */
  readonly state?: StateUse;
  /**
   * - `ignored`: DISTINCT makes no difference.
   * - `sampled`: the state sees each distinct value that belongs in its sample.
   * - `tallied`: the state sees a score after each value, which is highest for the most frequent.
   */
  readonly repeats?: 'ignored' | 'sampled' | 'tallied';
  /** If the order of rows matters: whether its states know their morsels, or one driver must see all the rows. */
  readonly order?: 'morsels' | 'serial';
  /** A NULL first argument counts, so FILTER acts on the second. A call of one argument gains TRUE for that. */
  readonly keepsNulls?: boolean;
}

export const ANY: Parameter = { text: 'ANY', accepts: () => true };

export function oneOf(...names: SqlType['name'][]): Parameter {
  return { text: names.join(' | '), accepts: ({ name }) => names.includes(name) };
}

export function castParameter(parameter: Parameter, type: SqlType): Parameter {
  return { ...parameter, convert: (arg) => castTo(arg, type) };
}
