// Functions that measure lists, search them, or make others from their elements.

import { castTo } from '../../../expr/coercion.js';
import { caseWhen, coalesce, compare, isNull, nullIf, unlessNull } from '../../../expr/conditions.js';
import { constantExpr, type Expr } from '../../../expr/expr.js';
import { asList, elementTypeOf, listExpr, packExpr, tupleExpr } from '../../../expr/nested.js';
import { arrayOf } from '../../../types/nested-type.js';
import { BIGINT, BOOLEAN, INTEGER, isArray, isBoolean, isNullType } from '../../../types/sql-type.js';
import { type Doc, doc } from '../../entry.js';
import { whole } from '../../table/series.js';
import { call } from '../call.js';
import { internalScalar, LENIENT, type ScalarFunction, scalar } from '../scalar-function.js';
import { eachElement, elementsWhere, failingIf, once } from './compose.js';
import { requireList } from './lists.js';
import { findWanted, searchCall } from './search.js';
import { listOfSequence } from './sequence.js';

const POSITION = 'position or 0';

export function lengthOf(list: Expr): Expr {
  return call('length', [list]);
}

/** The element at an index that counts from 0. */
function elementAt(list: Expr, index: Expr): Expr {
  return call('list_extract', [list, call('+', [index, whole(1)])]);
}

function bindPosition(args: readonly Expr[]): Expr {
  return once([searchCall(POSITION, INTEGER, args)], (position) => nullIf(position, constantExpr(0, INTEGER)));
}

/** The elements of a LIST differ in length, so only an ARRAY has further dimensions. */
function bindDimension([list, given]: readonly Expr[]): Expr {
  const sizes: number[] = [];
  for (let { type } = list; isArray(type); type = type.element) sizes.push(type.size as number);
  return once([list, given], (elements, dimension) => {
    const lengths = sizes.length > 0 ? sizes.map(whole) : [lengthOf(requireList(elements, 'array_length'))];
    const branches = lengths.map((result, at) => ({ when: compare('=', dimension, whole(at + 1)), result }));
    const isBad = compare(
      '<>',
      dimension,
      call('least', [call('greatest', [dimension, whole(1)]), whole(lengths.length)]),
    );
    const message = `The dimension must be ${lengths.length > 1 ? `from 1 to ${lengths.length}` : 1}`;
    return unlessNull(elements, failingIf(isBad, message, caseWhen(branches)));
  });
}

function bindResize([given, size, filler = constantExpr(null, elementTypeOf(given))]: readonly Expr[]): Expr {
  const type = isNullType(elementTypeOf(given)) ? filler.type : elementTypeOf(given);
  return once([asList(given, type), castTo(size, BIGINT), castTo(filler, type)], (list, length, fill) => {
    const resized = listOfSequence({
      length: coalesce([length, whole(0)]),
      itemAt: (index) =>
        caseWhen([{ when: compare('<', index, lengthOf(list)), result: elementAt(list, index) }], fill),
    });
    return unlessNull(
      list,
      failingIf(compare('<', length, whole(0)), 'The size of a list cannot be negative', resized),
    );
  });
}

function bindSelect([given, positions]: readonly Expr[]): Expr {
  return once([given], (list) => {
    const selected = eachElement(asList(positions, BIGINT), (position) => {
      const result = call('list_extract', [list, call('greatest', [position, whole(0)])]);
      return failingIf(isNull(position), 'A position cannot be NULL', result);
    });
    return unlessNull(list, selected);
  });
}

function bindWhere([list, mask]: readonly Expr[]): Expr {
  const positions = eachElement(asList(mask, BOOLEAN), (isKept, position) =>
    failingIf(isNull(isKept), 'A mask cannot hold NULL', caseWhen([{ when: isKept, result: position }], whole(0))),
  );
  return bindSelect([list, elementsWhere(positions, (position) => compare('>', position, whole(0)))]);
}

/** A last argument that is TRUE cuts the lists to the shortest. */
function bindZip(args: readonly Expr[], name: string): Expr {
  const cuts = args
    .slice(1)
    .slice(-1)
    .find(({ type }) => isBoolean(type));
  const given = args.slice(0, cuts ? -1 : undefined).map((arg) => requireList(arg, name));
  return once(given, (...lists) => {
    const lengths = lists.map((list) => coalesce([lengthOf(list), whole(0)]));
    const longest = call('greatest', lengths);
    return listOfSequence({
      length: cuts ? caseWhen([{ when: cuts, result: call('least', lengths) }], longest) : longest,
      itemAt: (index) => tupleExpr(lists.map((list) => elementAt(list, index))),
    });
  });
}

function bindArray(given: readonly Expr[]): Expr {
  const list = listExpr(given);
  return packExpr(arrayOf(elementTypeOf(list), given.length), list.args);
}

function adding(names: string, doc: Doc, listsOf: (first: Expr, second: Expr) => Expr[]): ScalarFunction {
  const result = ([first, second]: readonly Expr[]): Expr => call('list_concat', listsOf(first, second));
  return scalar(names, doc, [{ parameters: ['ANY', 'ANY'], result }], LENIENT);
}

function slicing(names: string, doc: Doc, ...bounds: number[]): ScalarFunction {
  const result = ([list]: readonly Expr[]): Expr =>
    isNullType(list.type) ? list : call('array_slice', [list, ...bounds.map(whole)]);
  return scalar(names, doc, [{ parameters: ['ANY'], result }]);
}

export const RESHAPING: readonly ScalarFunction[] = [
  scalar(
    'array_value',
    doc('An ARRAY of the arguments.', 'array_value(1, NULL, 3)'),
    [{ parameters: ['ANY'], isVariadic: true, result: bindArray }],
    LENIENT,
  ),
  scalar('array_length', doc('The number of elements, or the size of a dimension.', 'array_length([4, 5], 1)'), [
    { parameters: ['LIST'], result: ([list]) => lengthOf(list) },
    { parameters: ['ANY', 'BIGINT'], result: bindDimension },
  ]),
  scalar(
    'list_position list_indexof array_position array_indexof',
    doc('Where the value first is, or NULL. A NULL finds a NULL.', 'list_position([4, NULL], NULL)'),
    [{ parameters: ['LIST', 'ANY'], result: bindPosition }],
    LENIENT,
  ),
  {
    ...internalScalar(POSITION, [
      { parameters: ['LIST', 'ANY'], result: INTEGER, run: (call) => call.give(findWanted(call, false)) },
    ]),
    isStrict: false,
  },
  adding(
    'list_append array_append array_push_back',
    doc('With an element at the end. A NULL list counts as empty.', 'list_append([4], 5)'),
    (list, element) => [list, listExpr([element])],
  ),
  adding(
    'list_prepend array_prepend',
    doc('With an element, which is the first argument, at the start.', 'list_prepend(4, [5])'),
    (element, list) => [listExpr([element]), list],
  ),
  adding('array_push_front', doc('With an element at the start.', 'array_push_front([5], 4)'), (list, element) => [
    listExpr([element]),
    list,
  ]),
  slicing('array_pop_back', doc('Without its last element.', 'array_pop_back([4, 5])'), 1, -2),
  slicing('array_pop_front', doc('Without its first element.', 'array_pop_front([4, 5])'), 2, -1),
  slicing('list_reverse array_reverse', doc('From the end to the start.', 'list_reverse([4, 5])'), -1, 1, -1),
  scalar(
    'list_resize array_resize',
    doc('Cut to a size, or filled up with a value or with NULLs.', 'list_resize([4], 3, 0)'),
    [
      { parameters: ['LIST', 'ANY'], result: bindResize },
      { parameters: ['LIST', 'ANY', 'ANY'], result: bindResize },
    ],
    LENIENT,
  ),
  scalar('list_select array_select', doc('The elements at these positions.', 'list_select([4, 5], [2, 2, 3])'), [
    { parameters: ['LIST', 'LIST'], result: bindSelect },
  ]),
  scalar('list_where array_where', doc('The elements where a mask is true.', 'list_where([4, 5], [false, true])'), [
    { parameters: ['LIST', 'LIST'], result: bindWhere },
  ]),
  scalar(
    'list_zip array_zip',
    doc(
      'A struct for each position. Short lists end in NULLs, unless a last argument `true` cuts the others.',
      "list_zip([4, 5], ['a'])",
    ),
    [{ parameters: ['ANY'], isVariadic: true, result: bindZip }],
    LENIENT,
  ),
];
