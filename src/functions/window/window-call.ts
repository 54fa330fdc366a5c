import type { Expr } from '../../expr/expr.js';
import type { Frame } from '../../sql/frame.js';
import type { SqlType } from '../../types/sql-type.js';
import type { AggregateCall, OrderKey } from '../aggregate/aggregate-call.js';

/** A BIGINT count of rows or groups. Under `RANGE` it is the value at the bound, of the type of `key`, which is sorted. */
export interface FrameOffset {
  readonly value: Expr;
  readonly key?: Expr;
}

/** A call of a window function, as plain data. */
export interface WindowCall {
  readonly name: string;
  readonly type: SqlType;
  /** What a function such as `lag` takes from another row. */
  readonly operand?: Expr;
  readonly ignoresNulls?: boolean;
  /** The call's other arguments, which it takes from the current row. */
  readonly args: readonly Expr[];
  readonly aggregate?: AggregateCall;
  /** The `ORDER BY` in its parentheses. */
  readonly order?: readonly OrderKey[];
  readonly frame: Frame<FrameOffset>;
}

export function isWholePartition({ unit, start, end, exclude }: WindowCall['frame'], isOrdered: boolean): boolean {
  const takesAllPeers = unit !== 'ROWS' && !isOrdered;
  return !exclude && [start, end].every(({ side, offset }) => !offset && (side !== 'current' || takesAllPeers));
}

type Mapper = (expr: Expr) => Expr;

/** `mapShared` gets the expressions that are read in other rows than the current one. */
export function mapWindowCall(call: WindowCall, map: Mapper, mapShared: Mapper = map): WindowCall {
  const { operand, args, aggregate, order, frame } = call;
  const [start, end] = [frame.start, frame.end].map(({ side, offset }) => ({
    side,
    offset: offset && { value: map(offset.value), key: offset.key && mapShared(offset.key) },
  }));
  return {
    ...call,
    operand: operand && mapShared(operand),
    args: args.map((arg) => map(arg)),
    aggregate: aggregate && { ...aggregate, args: aggregate.args.map((arg) => mapShared(arg)) },
    order: order?.map((key) => ({ ...key, expr: mapShared(key.expr) })),
    frame: { ...frame, start, end },
  };
}
