import { StateKind } from '../../bindings/generated.js';
import { castTo } from '../../expr/coercion.js';
import type { Expr } from '../../expr/expr.js';
import type { SqlType } from '../../types/sql-type.js';
import { BIGINT, isNullType, widthOf } from '../../types/sql-type.js';
import type { Vector } from '../../wasm/vector.js';
import { doc } from '../entry.js';
import type { AggregateFunction, AggregateOverload, StateUse } from './aggregate-function.js';
import { aggregate } from './aggregate-function.js';
import { castParameter, INTEGERS, oneOf, REAL, WIDE_INTEGERS } from './parameters.js';
import type { Reading, Update } from './state.js';

/** The state of a product of DOUBLEs, or of a bit operation on BIGINTs or 128-bit integers. */
function foldState(kind: StateKind): StateUse {
  function update({ heap, groups, offset, count }: Update, values: Vector): void {
    const { type, data, validity } = values.flat();
    heap.kernels.foldValues(groups, offset, kind, data, widthOf(type), validity, count);
  }
  return {
    accumulator: () => ({ kind, bytes: kind === StateKind.Product ? 8 : 16, update }),
    read({ kernels, argument, states, stride, count, out }: Reading): undefined {
      kernels.readFolds(kind, states, stride, count, out, widthOf(argument));
    },
  };
}

function bitwise(kind: StateKind): AggregateOverload[] {
  const finish = (bits: Expr, type: SqlType): Expr => (isNullType(type) ? bits : castTo(bits, type));
  return [
    { parameters: [castParameter(oneOf(...INTEGERS), BIGINT)], state: foldState(kind), finish },
    { parameters: [oneOf(...WIDE_INTEGERS)], state: foldState(kind) },
  ];
}

export const FOLDS: readonly AggregateFunction[] = [
  aggregate('product', doc('The values multiplied.', 'product(x)'), [
    { parameters: [REAL], state: foldState(StateKind.Product) },
  ]),
  aggregate('bit_and', doc('The bits that are set in all.', 'bit_and(x)'), bitwise(StateKind.BitAnd)),
  aggregate('bit_or', doc('The bits that are set in any.', 'bit_or(x)'), bitwise(StateKind.BitOr)),
  aggregate('bit_xor', doc('The bits that are set an odd number of times.', 'bit_xor(x)'), bitwise(StateKind.BitXor)),
];
