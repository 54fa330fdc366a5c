// The functions of lists that have syntax of their own, or that share a name with a function of text.

import { MAX_BUILT_BYTES } from '../../../bindings/generated.js';
import { unify } from '../../../expr/coercion.js';
import { caseWhen, isNull, not } from '../../../expr/conditions.js';
import { callExpr, type Expr } from '../../../expr/expr.js';
import type { Invocation } from '../../../expr/invocation.js';
import { asList, elementTypeOf, listExpr } from '../../../expr/nested.js';
import { MorselError } from '../../../types/errors.js';
import { listOf } from '../../../types/nested-type.js';
import { BIGINT, isList, isNullType, isText, typeText, VARCHAR } from '../../../types/sql-type.js';
import type { Value } from '../../../types/value.js';
import { chooseElements, elementsAt, flattenLists, listsOfRows, packLists, unpackLists } from '../../../wasm/lists.js';
import { doc } from '../../entry.js';
import {
  always,
  internalScalar,
  LENIENT,
  type ScalarFunction,
  type ScalarOverload,
  scalar,
} from '../scalar-function.js';
import { listOfSequence } from './sequence.js';

/** `||` of lists, which is NULL where one of them is. */
export const JOIN_LISTS = 'join lists';
const JOIN_ELEMENTS = 'join elements';

/** Fails unless the argument is a list, an array or a bare NULL. */
export function requireList(arg: Expr, name: string): Expr {
  if (isList(arg.type) || isNullType(arg.type)) return asList(arg);
  throw new MorselError('BINDER', `${name} takes lists, and ${typeText(arg.type)} is none`);
}

/** The texts of a list that must be written out. `subject` names it in the error. */
export function constantTexts(list: Expr, subject: string): string[] {
  const parts = list.kind === 'pack' ? list.args.map((arg) => (arg.kind === 'constant' ? arg.value : null)) : [];
  const texts = list.kind === 'constant' ? ((list.value ?? []) as readonly Value[]) : parts;
  if (isText(elementTypeOf(list)) && texts.length > 0 && !texts.includes(null)) return texts.map(String);
  throw new MorselError('BINDER', `${subject} must be a list of one or more constant texts`);
}

export function concatenatedLists(given: readonly Expr[], name: string): Expr {
  if (given.every(({ type }) => isNullType(type))) return given[0];
  const args = unify(
    given.map((arg) => requireList(arg, 'Joining lists')),
    'joined lists',
  );
  return callExpr(name, args[0].type, args);
}

function runJoin(call: Invocation): void {
  const { type, args, validity, count, scratch } = call;
  call.give(packLists(type, flattenLists(listsOfRows(type, args, count, scratch), scratch), validity, scratch));
}

function runConcat(call: Invocation): void {
  call.validity = 0;
  runJoin(call);
}

function bindFlatten([lists]: readonly Expr[]): Expr {
  const element = elementTypeOf(lists);
  if (isNullType(element)) return callExpr('flatten', lists.type, [asList(lists, lists.type)]);
  if (!isList(element)) throw new MorselError('BINDER', `flatten takes a list of lists, not ${typeText(lists.type)}`);
  return callExpr('flatten', listOf(element.element), [lists]);
}

function runFlatten(call: Invocation): void {
  const { type, args, validity, count, scratch } = call;
  call.give(packLists(type, flattenLists(unpackLists(args[0], count, scratch), scratch), validity, scratch));
}

function bindRepeat([list, times]: readonly Expr[]): Expr {
  const result = bindFlatten([listOfSequence({ length: times, itemAt: () => list })]);
  return caseWhen([{ when: not(isNull(list)), result }]);
}

/** The elements as text, with a separator between them. It is NULL if all are, or if there are none. */
export function joinedElements(list: Expr, separator: Expr): Expr {
  return callExpr(JOIN_ELEMENTS, VARCHAR, [asList(list, VARCHAR), separator]);
}

function runJoinElements(call: Invocation): void {
  const { kernels, args, count, out, scratch } = call;
  const { elements, offsets } = unpackLists(args[0], count, scratch);
  const source = [elements.data, elements.validity, offsets, args[1].data, call.writableValidity(), count] as const;
  const bytes = kernels.joinLists(...source, 0, out);
  if (bytes < 0) throw new MorselError('LIMIT', `A joined list can take at most ${MAX_BUILT_BYTES / 2 ** 20} MiB`);
  kernels.joinLists(...source, scratch.allocate(bytes), out);
}

function runSlice(call: Invocation): void {
  const { kernels, type, args, validity, count, scratch } = call;
  const lists = unpackLists(args[0], count, scratch);
  const [, begins, ends, steps = 0] = args.map(({ data }) => data);
  const slice = (chosenOffsets: number, chosen: number): number => {
    const total = kernels.sliceElements(lists.offsets, validity, count, begins, ends, steps, chosenOffsets, chosen);
    call.check(-1 - total, 'the step is 0');
    return total;
  };
  call.give(packLists(type, chooseElements(lists, slice, scratch), validity, scratch));
}

/** The `result` of a function that gives a list of the same type as its first argument. */
export function likeFirst(args: readonly Expr[], name: string): Expr {
  return callExpr(name, args[0].type, args);
}

const LENGTH: ScalarOverload = {
  parameters: ['LIST'],
  result: BIGINT,
  run: ({ kernels, args, count, out }) => kernels.measureLists(args[0].data, count, out),
};

const ELEMENT: ScalarOverload = {
  parameters: ['LIST', 'BIGINT'],
  result: (args, name) => callExpr(name, elementTypeOf(args[0]), args),
  run: (call) => call.give(elementsAt(call.args[0], call.args[1], call.count, call.scratch)),
};

export const LIST_BASICS: readonly ScalarFunction[] = [
  scalar(
    'list_value list_pack',
    doc('A list of the arguments. Also `[a, b]`.', 'list_value(1, NULL, 3)'),
    [{ parameters: [], isVariadic: true, result: listExpr }],
    LENIENT,
  ),
  scalar('length len', doc('The number of elements.', 'length([1, NULL, 3])'), [LENGTH]),
  scalar(
    'list_extract list_element array_extract',
    doc(
      'The element at a position, from 1 or from -1 at the end, or NULL. Also `list[n]`.',
      'list_extract([4, 5], -1)',
    ),
    [ELEMENT],
  ),
  scalar(
    'list_slice array_slice',
    doc('From one position to another, in steps. Also `list[from:to:step]`.', 'list_slice([4, 5, 6], 2, -1)'),
    [
      { parameters: ['LIST', 'BIGINT', 'BIGINT'], result: likeFirst, run: runSlice },
      { parameters: ['LIST', 'BIGINT', 'BIGINT', 'BIGINT'], result: likeFirst, run: runSlice, canFail: always },
    ],
  ),
  scalar(
    'list_concat list_cat array_concat array_cat',
    doc('Joins lists, leaving out NULLs.', 'list_concat([1], NULL, [2, 3])'),
    [{ parameters: ['ANY'], isVariadic: true, result: concatenatedLists, run: runConcat }],
    LENIENT,
  ),
  internalScalar(JOIN_LISTS, [{ parameters: ['LIST', 'LIST'], result: concatenatedLists, run: runJoin }]),
  scalar('+', doc('`list_concat`.', '[1] + [2, 3]'), [
    { parameters: ['LIST', 'LIST'], result: (args) => concatenatedLists(args, 'list_concat') },
  ]),
  internalScalar(JOIN_ELEMENTS, [{ parameters: ['LIST', 'VARCHAR'], result: VARCHAR, run: runJoinElements }]),
  scalar('flatten', doc('Joins the lists in a list.', 'flatten([[1, 2], NULL, [3]])'), [
    { parameters: ['LIST'], result: bindFlatten, run: runFlatten },
  ]),
  scalar('repeat', doc('The given number of copies of a list, joined.', 'repeat([1, 2], 2)'), [
    { parameters: ['LIST', 'BIGINT'], result: bindRepeat },
  ]),
];
