import type { Evaluator } from '../../expr/evaluator.js';
import type { Expr } from '../../expr/expr.js';
import type { Invocation } from '../../expr/invocation.js';
import type { LazyVector } from '../../storage/stored-rows.js';
import { SIGNED_TYPES, type SqlType, UNSIGNED_TYPES } from '../../types/sql-type.js';
import type { ElementOrder } from '../../wasm/list-order.js';
import type { Scratch } from '../../wasm/scratch.js';
import type { Vector } from '../../wasm/vector.js';
import type { Doc, Entry } from '../entry.js';
import type { SessionFacts } from './session-facts.js';

/**
 * Arguments are cast to their parameter's type, unless that is a kind of types. `DECIMAL` takes any exact number as it
 * is, `STRUCT` a TUPLE too, and `LIST` turns an ARRAY into one.
 */
export type ScalarParameter = SqlType['name'] | 'ANY';

export type Run = (call: Invocation) => void;

/** `parameters` are the ids of the columns that stand for them in the body. */
export interface Lambda {
  readonly parameters: readonly number[];
  readonly body: Expr;
}

/** What a call has beside the values of its arguments. */
export interface Written {
  readonly names?: readonly (string | undefined)[];
  readonly lambda?: Lambda;
  /** Completes an order from the session's defaults. */
  readonly directionOf?: (order: ElementOrder) => ElementOrder;
  /** Binds the lambda again, with parameters of other types. */
  readonly bindLambda?: (types: readonly SqlType[]) => Lambda;
  readonly session?: SessionFacts;
}

/** A function's second argument is a lambda. Its overloads list only the others. */
export interface LambdaUse {
  readonly maxArguments: number;
  /** How many of its parameters the lambda must name, if that is more than one. */
  readonly minParameters?: number;
  /** Gives the types of the lambda's parameters, from the call's other arguments. */
  parameters(args: readonly Expr[], name: string): SqlType[];
}

/** One signature of a function. */
export interface ScalarOverload {
  readonly parameters: readonly ScalarParameter[];
  /** Any number of further arguments may follow. */
  readonly isVariadic?: boolean;
  /** The first argument must have the parameter's type already, since any value could be cast to that. */
  readonly isFirstUncast?: boolean;
  /**
   * The result's type, or else a function that makes the whole expression. A call that it makes must have exactly the
   * types of an overload that has `run` or `start`.
   */
  readonly result: SqlType | ((args: readonly Expr[], name: string, written: Written) => Expr);
  /** The type that listings show, where `result` is a function that always gives this type. */
  readonly returns?: SqlType;
  readonly run?: Run;
  /**
   * Makes a `run` that keeps something between chunks, in `home`, or that has a lambda. It takes no memory until a row
   * needs that.
   */
  readonly start?: (home: Scratch, body?: Evaluator) => Run;
  /** Gives the result of a call on one column of strings from the way that they are stored, if that is enough. */
  readonly fromStorage?: (column: LazyVector) => Vector | undefined;
  /** Left out where `run` never fails. */
  readonly canFail?: (call: Expr) => boolean;
}

export interface ScalarFunction extends Entry {
  readonly kind: 'scalar';
  readonly overloads: readonly ScalarOverload[];
  /** Whether its result is NULL wherever an argument is. The planner relies on that to fold calls and narrow joins. */
  readonly isStrict: boolean;
  /** Whether it gives other results each time, so that a call may be neither copied, moved nor computed once. */
  readonly isVolatile?: boolean;
  /** Whether it changes what other connections get, and so is for the database alone to call. */
  readonly affectsAll?: boolean;
  /** Whether it is also written without parentheses. */
  readonly isKeyword?: boolean;
  /** Whether its arguments may be written `name := value`. */
  readonly takesNames?: boolean;
  /** Whether it looks for one text in another by their collation. It then gives no text. */
  readonly heedsCollation?: boolean;
  readonly lambda?: LambdaUse;
  /**
   * What it is to a limit on a difference, from which a join takes a range: the `magnitude` of its argument, a `rounding` of
   * it to a FLOAT, or the number of `boundaries` of a period between two moments.
   */
  readonly inDifference?: 'magnitude' | 'rounding' | 'boundaries';
}

type Properties = Partial<Omit<ScalarFunction, keyof Entry | 'kind' | 'overloads'>>;

/** The properties of a function that can give a value for a NULL argument. */
export const LENIENT: Properties = { isStrict: false };

/** The properties of a function that looks for one text in another. */
export const SEARCH: Properties = { heedsCollation: true };

/** `names` has a space between each two. */
export function scalar(
  names: string,
  doc: Doc,
  overloads: readonly ScalarOverload[],
  properties?: Properties,
): ScalarFunction {
  return { kind: 'scalar', names: names.split(' '), doc, overloads, isStrict: true, ...properties };
}

/**
 * Makes a function that only other expressions are built from. Its name has a space in it, which keeps it out of
 * queries and of hints.
 */
export function internalScalar(
  name: string,
  overloads: readonly ScalarOverload[],
  properties?: Properties,
): ScalarFunction {
  return { kind: 'scalar', names: [name], overloads, isStrict: true, ...properties };
}

export const INTEGER_TYPES: readonly SqlType[] = [...SIGNED_TYPES, ...UNSIGNED_TYPES];

export function always(): boolean {
  return true;
}
