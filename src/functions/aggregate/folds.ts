import { StateKind } from '../../bindings/generated.js';
import { castTo } from '../../expr/coercion.js';
import { conjunction, isNull, not } from '../../expr/conditions.js';
import { callExpr, constantExpr, type Expr, isRowIndependent } from '../../expr/expr.js';
import type { SqlType } from '../../types/sql-type.js';
import { BIGINT, BIT, HUGEINT, isNullType, UHUGEINT, VARCHAR, widthOf } from '../../types/sql-type.js';
import { TOP_BIT } from '../../types/uhugeint.js';
import type { Vector } from '../../wasm/vector.js';
import { doc } from '../entry.js';
import { FOLD_BITS, MARK_BITS } from '../scalar/bits/functions.js';
import { call } from '../scalar/call.js';
import type { AggregateModifiers } from './aggregate-call.js';
import type { AggregateFunction, AggregateOf, AggregateOverload, StateUse } from './aggregate-function.js';
import { aggregate } from './aggregate-function.js';
import { castParameter, INTEGERS, oneOf, REAL, WIDE_INTEGERS } from './parameters.js';
import type { Reading, Update } from './state.js';

/** The state of a product or a compensated sum of DOUBLEs, or of a bit operation on BIGINTs or 128-bit integers. */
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

/** The vector of the result holds the bits of the UHUGEINT as they are. */
function withTopBitFlipped(value: Expr): Expr {
  return callExpr('xor', UHUGEINT, [value, constantExpr(TOP_BIT, UHUGEINT)]);
}

function bitwise(kind: StateKind, operation: string): AggregateOverload[] {
  const finish = (bits: Expr, type: SqlType): Expr => (isNullType(type) ? bits : castTo(bits, type));
  return [
    { parameters: [castParameter(oneOf(...INTEGERS), BIGINT)], state: foldState(kind), finish },
    { parameters: [oneOf(...WIDE_INTEGERS)], state: foldState(kind) },
    {
      parameters: [{ ...oneOf('UHUGEINT'), convert: withTopBitFlipped }],
      state: foldState(kind),
      finish: withTopBitFlipped,
    },
    {
      parameters: [oneOf('BIT')],
      expand: ([bits], modifiers, aggregateOf) =>
        call(FOLD_BITS, [valuesIn(bits, modifiers, aggregateOf), constantExpr(operation, VARCHAR)]),
    },
  ];
}

const WHOLE = oneOf(...INTEGERS, ...WIDE_INTEGERS);

/** The list of the values that are not NULL. It is NULL itself if there are none. */
function valuesIn(value: Expr, { distinct, filter }: AggregateModifiers, aggregateOf: AggregateOf): Expr {
  const tests = [...(filter ? [filter] : []), not(isNull(value))];
  return aggregateOf('list in any order', [value], { distinct, filter: conjunction('and', tests) });
}

function markOccurring(
  [given, ...bounds]: readonly Expr[],
  modifiers: AggregateModifiers,
  aggregateOf: AggregateOf,
): Expr {
  const value = castTo(given, HUGEINT);
  const range = ['min', 'max'].map((name, index) =>
    bounds[index] && isRowIndependent(bounds[index])
      ? bounds[index]
      : aggregateOf(name, [bounds[index] ?? value], modifiers),
  );
  return call(MARK_BITS, [valuesIn(value, { ...modifiers, distinct: true }, aggregateOf), ...range]);
}

export const FOLDS: readonly AggregateFunction[] = [
  aggregate('product', doc('The values multiplied.', 'product(x)'), [
    { parameters: [REAL], state: foldState(StateKind.Product) },
  ]),
  aggregate('bit_and', doc('The bits that are set in all.', 'bit_and(x)'), bitwise(StateKind.BitAnd, 'and')),
  aggregate('bit_or', doc('The bits that are set in any.', 'bit_or(x)'), bitwise(StateKind.BitOr, 'or')),
  aggregate(
    'bit_xor',
    doc('The bits that are set an odd number of times.', 'bit_xor(x)'),
    bitwise(StateKind.BitXor, 'xor'),
  ),
  aggregate(
    'bitstring_agg',
    doc(
      'A BIT with a place for each integer from a least to a greatest, set where it occurs. They default to those of the group.',
      'bitstring_agg(x, 1, 8)',
    ),
    [
      { parameters: [WHOLE], returns: BIT, expand: markOccurring },
      { parameters: [WHOLE, WHOLE, WHOLE], returns: BIT, expand: markOccurring },
    ],
  ),
  aggregate('fsum kahan_sum sumkahan', doc('The sum, with what each addition rounds off added back.', 'fsum(y)'), [
    { parameters: [REAL], state: foldState(StateKind.CompensatedSum) },
  ]),
  aggregate('favg', doc('The mean, by `fsum`.', 'favg(y)'), [
    {
      parameters: [REAL],
      expand: ([value], modifiers, aggregateOf) =>
        call(
          '/',
          ['fsum', 'count'].map((name) => aggregateOf(name, [value], modifiers)),
        ),
    },
  ]),
];
