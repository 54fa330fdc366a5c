// Functions that take a list as the set of its elements that are not NULL.

import { castVector } from '../../../expr/cast.js';
import { castTo, unify, unifyForComparison } from '../../../expr/coercion.js';
import { coalesce, not } from '../../../expr/conditions.js';
import { callExpr, constantExpr, type Expr } from '../../../expr/expr.js';
import type { Invocation } from '../../../expr/invocation.js';
import { BOOLEAN, INTEGER } from '../../../types/sql-type.js';
import {
  flattenLists,
  keepElements,
  lengthsOf,
  listsOfRows,
  packLists,
  type UnpackedLists,
  unpackLists,
} from '../../../wasm/lists.js';
import { firstElementsOf } from '../../../wasm/nested-keys.js';
import { FlatVector } from '../../../wasm/vector.js';
import { doc } from '../../entry.js';
import { call } from '../call.js';
import {
  internalScalar,
  LENIENT,
  type Run,
  type ScalarFunction,
  type ScalarOverload,
  scalar,
} from '../scalar-function.js';
import { UBIGINT } from './compose.js';
import { likeFirst } from './lists.js';

const WITHOUT_REPEATS = 'without repeats';
const SHARED = 'shared elements';
const LACKS_ANY = 'lacks any';

/** `list_distinct`, but the first NULL stays. */
export function withoutRepeats(list: Expr): Expr {
  return likeFirst([list], WITHOUT_REPEATS);
}

function distinct(keepsNull: boolean): ScalarOverload[] {
  const run: Run = (call) => {
    const { type, args, validity, count, scratch } = call;
    const lists = unpackLists(args[0], count, scratch);
    const { isFirst } = firstElementsOf(lists, scratch);
    const tests = keepsNull ? isFirst : new FlatVector(BOOLEAN, isFirst.data, lists.elements.validity);
    call.give(packLists(type, keepElements(lists, tests, scratch), validity, scratch));
  };
  return [{ parameters: ['LIST'], result: likeFirst, run }];
}

/** Joins each row's two lists. The tests are true for the elements of the second that the first has, or else lacks. */
function compared({ kernels, args, count, scratch }: Invocation, isHad: boolean): [UnpackedLists, tests: FlatVector] {
  const lists = flattenLists(listsOfRows(args[0].type, args, count, scratch), scratch);
  const { firsts } = firstElementsOf(lists, scratch);
  const heads = lengthsOf(args[0], count, scratch);
  const tests = scratch.allocate(lists.elementCount * 4);
  kernels.markShared(lists.offsets, heads.data, heads.validity, count, firsts, lists.elements.validity, isHad, tests);
  return [lists, new FlatVector(BOOLEAN, tests, 0)];
}

function runShared(call: Invocation): void {
  const { type, validity, scratch } = call;
  call.give(packLists(type, keepElements(...compared(call, true), scratch), validity, scratch));
}

function testingAny(name: string, isHad: boolean): ScalarOverload[] {
  const run: Run = (call) => {
    const { kernels, count, out, scratch } = call;
    const [lists, tests] = compared(call, isHad);
    kernels.findElements(lists.offsets, count, tests.data, out);
    call.out = castVector(new FlatVector(INTEGER, out, 0), BOOLEAN, false, count, scratch).data;
  };
  return [
    { parameters: ['LIST', 'LIST'], result: (args) => callExpr(name, BOOLEAN, unifyForComparison(args, false)), run },
  ];
}

function bindHasAll(args: readonly Expr[]): Expr {
  return not(call(LACKS_ANY, args));
}

function bindIntersect(args: readonly Expr[], name: string): Expr {
  const [left, right] = unify(args, name);
  return withoutRepeats(likeFirst([coalesce([right, constantExpr([], right.type)]), left], SHARED));
}

export const SET_FUNCTIONS: readonly ScalarFunction[] = [
  scalar(
    'list_distinct array_distinct',
    doc('The first element of each value, without NULLs.', 'list_distinct([4, NULL, 4])'),
    distinct(false),
  ),
  scalar('list_unique array_unique', doc('How many values it has, without NULL.', 'list_unique([4, NULL, 4, 5])'), [
    { parameters: ['LIST'], result: (args) => castTo(call('length', [call('list_distinct', args)]), UBIGINT) },
  ]),
  scalar(
    'list_intersect array_intersect',
    doc('The `list_distinct` of the first that the second has too.', 'list_intersect([4, 5, 5], [5, 6])'),
    [{ parameters: ['LIST', 'LIST'], result: bindIntersect }],
    LENIENT,
  ),
  scalar(
    'list_has_any array_has_any',
    doc('Whether they share a value that is not NULL.', 'list_has_any([4, 5], [5, 6])'),
    testingAny('list_has_any', true),
  ),
  scalar(
    'list_has_all array_has_all',
    doc('Whether the first has all values of the second but NULL.', 'list_has_all([4, 5], [5, NULL])'),
    [{ parameters: ['LIST', 'LIST'], result: bindHasAll }],
  ),
  scalar('&&', doc('`list_has_any`.', '[4, 5] && [5, 6]'), testingAny('list_has_any', true)),
  scalar('@>', doc('`list_has_all`.', '[4, 5] @> [5]'), [{ parameters: ['LIST', 'LIST'], result: bindHasAll }]),
  scalar('<@', doc('`list_has_all`, the other way round.', '[4, 5] <@ [5]'), [
    { parameters: ['LIST', 'LIST'], result: (args) => bindHasAll(args.toReversed()) },
  ]),
  internalScalar(WITHOUT_REPEATS, distinct(true)),
  internalScalar(LACKS_ANY, testingAny(LACKS_ANY, false)),
  internalScalar(SHARED, [{ parameters: ['LIST', 'LIST'], result: likeFirst, run: runShared }]),
];
