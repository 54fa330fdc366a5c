// `list_reduce` takes one step for all the rows at a time. The longest lists come first, so those that go on are a prefix.

import { castTo, unify } from '../../../expr/coercion.js';
import { compare } from '../../../expr/conditions.js';
import type { Evaluator } from '../../../expr/evaluator.js';
import { columnExpr, type Expr } from '../../../expr/expr.js';
import type { Invocation } from '../../../expr/invocation.js';
import { elementTypeOf } from '../../../expr/nested.js';
import { BIGINT, INTEGER, isNullType, type SqlType, sameType, widthOf } from '../../../types/sql-type.js';
import { Chunk } from '../../../wasm/chunk.js';
import { orderOfElements } from '../../../wasm/list-order.js';
import { elementsAt, lengthsOf } from '../../../wasm/lists.js';
import { bitmapBytes, Scratch } from '../../../wasm/scratch.js';
import { Selection } from '../../../wasm/selection.js';
import { readValue, vectorOf } from '../../../wasm/values.js';
import { ConstantVector, FlatVector } from '../../../wasm/vector.js';
import { scatterVector, withOwnBytes, withoutNeedlessValidity } from '../../../wasm/vector-operations.js';
import { doc } from '../../entry.js';
import { whole } from '../../table/series.js';
import { call } from '../call.js';
import { lambdaCall } from '../lambda.js';
import { LENIENT, type ScalarFunction, scalar, type Written } from '../scalar-function.js';
import { failingIf, once } from './compose.js';
import { requireList } from './lists.js';
import { lengthOf } from './reshaping.js';

function parameterTypesOf([list, initial]: readonly Expr[], name: string): SqlType[] {
  const element = elementTypeOf(requireList(list, name));
  return [initial && !isNullType(initial.type) ? initial.type : element, element, BIGINT];
}

/** The value so far has a type that holds both what it starts as and what the lambda makes of that. */
function bindReduce(args: readonly Expr[], name: string, written: Written): Expr {
  const { lambda: first, bindLambda } = written as Required<Written>;
  const [start, ...others] = parameterTypesOf(args, name);
  const [{ type }] = unify([columnExpr(0, start), columnExpr(1, first.body.type)], name);
  const { parameters, body } = sameType(type, start) ? first : bindLambda([type, ...others]);
  const reduced = (list: Expr, initial: Expr, position: number): Expr =>
    lambdaCall('list_reduce', type, [list, castTo(initial, type), whole(position)], {
      parameters,
      body: castTo(body, type),
    });
  if (args.length > 1) return reduced(args[0], args[1], 1);
  return once(args, (list) =>
    failingIf(
      compare('=', lengthOf(list), whole(0)),
      `${name} needs an initial value for an empty list`,
      reduced(list, call('list_extract', [list, whole(1)]), 2),
    ),
  );
}

/** A copy of some rows, whose strings lie in `keeper`. */
function copyOf(values: FlatVector, rows: Selection, keeper: Scratch): FlatVector {
  return withOwnBytes(values.select(rows).flat(), rows.count, (bytes) => keeper.allocate(bytes), rows.scratch);
}

function runReduce(call: Invocation, body: Evaluator): void {
  const { kernels, type, args, count, scratch } = call;
  const { heap } = scratch;
  const [lists, initials, firstPosition] = args;
  const lengths = lengthsOf(lists, count, scratch);
  const asOneList = { offsets: vectorOf(scratch, INTEGER, [0, count]).data, count: 1, elementCount: count };
  const order = orderOfElements({ ...asOneList, elements: lengths }, { descending: true }, scratch);
  const sortedLengths = order.pick(lengths.data, 8);
  const [data, validity] = [count * widthOf(type), bitmapBytes(count)].map((bytes) => scratch.allocateZeroed(bytes));
  const results = new FlatVector(type, data, validity);
  // A step reads only the one before it, so two scratch spaces serve in turns.
  const spaces = [0, 1].map(() => new Scratch(heap, scratch.createArena()));
  let values = initials.select(order).flat();
  let open = lists.validity ? kernels.countBits(lists.validity, count) : count;
  for (let position = Number(readValue(heap, firstPosition, 0)); open > 0; position++) {
    const step = spaces[position % 2];
    step.reset();
    const before = open;
    while (open > 0 && heap.get(sortedLengths + (open - 1) * 8) < position) open--;
    if (open < before) {
      const ended = copyOf(values, Selection.range(open, before - open, step), scratch);
      scatterVector(ended, order.indices + open * 4, before - open, results, heap);
    }
    if (open === 0) break;
    const rows = new Selection(order.indices, open, step);
    const columns = args.map((arg) => arg.select(rows));
    const positions = new ConstantVector(vectorOf(step, BIGINT, [BigInt(position)]), open, step).flat();
    const soFar = copyOf(values, Selection.range(0, open, step), step);
    const elements = elementsAt(columns[0].flat(), positions, open, step);
    values = body(new Chunk([...columns, soFar, elements, positions], open), step).flat();
  }
  call.give(withoutNeedlessValidity(results, count, heap));
}

export const REDUCE: ScalarFunction = scalar(
  'list_reduce array_reduce reduce',
  doc(
    'Folds the elements into one value, from the first or from a last argument. A third parameter is the position.',
    'list_reduce([4, 5], lambda sum, x: sum + x, 100)',
  ),
  [
    {
      parameters: ['LIST'],
      isVariadic: true,
      result: bindReduce,
      start: (_, body) => (call) => runReduce(call, body as Evaluator),
    },
  ],
  { ...LENIENT, lambda: { maxArguments: 2, minParameters: 2, parameters: parameterTypesOf } },
);
