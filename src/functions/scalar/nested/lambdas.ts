import { asCondition } from '../../../expr/conditions.js';
import type { Evaluator } from '../../../expr/evaluator.js';
import type { Expr } from '../../../expr/expr.js';
import type { Invocation } from '../../../expr/invocation.js';
import { elementTypeOf } from '../../../expr/nested.js';
import { listOf } from '../../../types/nested-type.js';
import { BIGINT } from '../../../types/sql-type.js';
import {
  keepElements,
  packLists,
  parentsOf,
  positionsOf,
  type UnpackedLists,
  unpackLists,
} from '../../../wasm/lists.js';
import type { Scratch } from '../../../wasm/scratch.js';
import type { FlatVector } from '../../../wasm/vector.js';
import { type Doc, doc } from '../../entry.js';
import { applyLambda, lambdaCall } from '../lambda.js';
import { type Lambda, LENIENT, type ScalarFunction, scalar } from '../scalar-function.js';
import { requireList } from './lists.js';

/** A function whose lambda takes each element, and its position from 1. `finish` makes the lists from the results. */
function overElements(
  names: string,
  doc: Doc,
  bind: (list: Expr, lambda: Lambda) => Expr,
  finish: (lists: UnpackedLists, results: FlatVector, scratch: Scratch) => UnpackedLists,
): ScalarFunction {
  const run = (call: Invocation, body: Evaluator): void => {
    const { type, args, count, scratch } = call;
    const lists = unpackLists(args[0], count, scratch);
    const results = applyLambda(call, body, parentsOf(lists, scratch), [
      lists.elements,
      positionsOf(lists, 1, scratch),
    ]);
    call.give(packLists(type, finish(lists, results, scratch), args[0].validity, scratch));
  };
  return scalar(
    names,
    doc,
    [
      {
        parameters: ['LIST'],
        isVariadic: true,
        result: ([list], _, { lambda }) => bind(list, lambda as Lambda),
        start: (_, body) => (call) => run(call, body as Evaluator),
      },
    ],
    {
      ...LENIENT,
      lambda: { maxArguments: 1, parameters: ([list], name) => [elementTypeOf(requireList(list, name)), BIGINT] },
    },
  );
}

/** `list_transform` of a LIST, for the functions that are made from it. */
export function transformed(list: Expr, lambda: Lambda): Expr {
  return lambdaCall('list_transform', listOf(lambda.body.type), [list], lambda);
}

export function filtered(list: Expr, lambda: Lambda): Expr {
  return lambdaCall('list_filter', list.type, [list], { ...lambda, body: asCondition(lambda.body) });
}

export const LAMBDA_FUNCTIONS: readonly ScalarFunction[] = [
  overElements(
    'list_transform list_apply array_transform array_apply apply',
    doc(
      'What the lambda gives for each element. A second parameter is the position.',
      'list_transform([4, 5], lambda x, i: x * i)',
    ),
    transformed,
    (lists, elements) => ({ ...lists, elements }),
  ),
  overElements(
    'list_filter array_filter filter',
    doc('The elements for which the lambda is true.', 'list_filter([4, 5, 6], lambda x: x > 4)'),
    filtered,
    keepElements,
  ),
];
