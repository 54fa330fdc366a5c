import { castTo, unify } from '../../../expr/coercion.js';
import { caseWhen, conjunction, isNull, not, unlessNull } from '../../../expr/conditions.js';
import { callExpr, constantExpr, type Expr } from '../../../expr/expr.js';
import type { Invocation } from '../../../expr/invocation.js';
import { asList, elementTypeOf, fieldExpr, listExpr, structExpr } from '../../../expr/nested.js';
import { MorselError } from '../../../types/errors.js';
import { listOf, mapOf, tupleOf } from '../../../types/nested-type.js';
import { isMap, isNullType, isStruct, type ListType, partTypesOf, typeText, widthOf } from '../../../types/sql-type.js';
import { flattenLists, keepElements, listsOfRows, packLists, unpackLists } from '../../../wasm/lists.js';
import { firstElementsOf } from '../../../wasm/nested-keys.js';
import { fieldAt, packStructs } from '../../../wasm/structs.js';
import { FlatVector } from '../../../wasm/vector.js';
import { scatterVector } from '../../../wasm/vector-operations.js';
import { doc } from '../../entry.js';
import { call } from '../call.js';
import { always, LENIENT, type ScalarFunction, scalar } from '../scalar-function.js';
import { eachElement, once, UBIGINT } from './compose.js';
import { likeFirst } from './lists.js';

/** The call makes a list of entries, and the cast checks their keys. */
function bindMap(args: readonly Expr[]): Expr {
  const type = mapOf(elementTypeOf(args[0]), elementTypeOf(args[1]));
  return castTo(callExpr('map', listOf(type.element), args), type);
}

function runMap(call: Invocation): void {
  const { type, args, validity, count, scratch } = call;
  const [keys, values] = args.map((arg) => unpackLists(new FlatVector(arg.type, arg.data, validity), count, scratch));
  const { u32 } = scratch.heap;
  const ends = [keys, values].map(({ offsets }) => u32.subarray((offsets >>> 2) + 1, (offsets >>> 2) + 1 + count));
  call.check(
    ends[0].findIndex((end, row) => end !== ends[1][row]),
    'there must be as many values as keys',
  );
  const elements = packStructs(
    (type as ListType).element,
    [keys.elements, values.elements],
    0,
    keys.elementCount,
    scratch,
  );
  call.give(packLists(type, { ...keys, elements }, validity, scratch));
}

function partsOf(map: Expr, position: number): Expr {
  return eachElement(map, (entry) => fieldExpr(entry, position));
}

function bindFromEntries([entries]: readonly Expr[], name: string): Expr {
  const element = elementTypeOf(entries);
  const parts = isNullType(element) ? [element, element] : isStruct(element) ? partTypesOf(element) : [];
  if (parts.length !== 2)
    throw new MorselError('BINDER', `${name} takes a list of structs with two fields, not ${typeText(entries.type)}`);
  // Fields without names are matched by their positions.
  const type = mapOf(parts[0], parts[1]);
  return castTo(asList(asList(entries, tupleOf(parts)), type.element), type);
}

function bindExtract(args: readonly Expr[]): Expr {
  return once(args, (map, key) => {
    const result = listExpr([call('map_extract_value', [map, key])]);
    const none = unlessNull(map, constantExpr([], result.type));
    return caseWhen([{ when: call('map_contains', [map, key]), result }], none);
  });
}

function bindConcat(given: readonly Expr[], name: string): Expr {
  const other = given.find(({ type }) => !isMap(type) && !isNullType(type));
  if (other) throw new MorselError('BINDER', `${name} takes maps, and ${typeText(other.type)} is none`);
  const maps = unify(given, name);
  if (isNullType(maps[0].type)) return maps[0];
  return once(maps, (...args) => {
    const isAnyGiven = not(conjunction('and', args.map(isNull)));
    return caseWhen([{ when: isAnyGiven, result: likeFirst(args, name) }]);
  });
}

/** Each entry is written over the first of its key, so that place ends with the last. */
function runConcat(call: Invocation): void {
  const { type, args, count, scratch } = call;
  const lists = flattenLists(listsOfRows(type, args, count, scratch), scratch);
  const { elements, elementCount } = lists;
  const keys = fieldAt(elements, 0, elementCount, scratch);
  const { firsts, isFirst } = firstElementsOf({ ...lists, elements: keys }, scratch);
  const latest = new FlatVector(elements.type, scratch.allocate(elementCount * widthOf(elements.type)), 0);
  scatterVector(elements, firsts, elementCount, latest, scratch.heap);
  call.give(packLists(type, keepElements({ ...lists, elements: latest }, isFirst, scratch), 0, scratch));
}

function bindContainsEntry([map, key, value]: readonly Expr[]): Expr {
  return call('list_contains', [
    asList(map),
    structExpr([
      { name: 'key', expr: key },
      { name: 'value', expr: value },
    ]),
  ]);
}

export const MAP_FUNCTIONS: readonly ScalarFunction[] = [
  scalar(
    'map',
    doc('A map from a list of keys and one of values. Also `MAP {key: value}`.', "map(['a', 'b'], [1, 2])"),
    [
      { parameters: ['LIST', 'LIST'], result: bindMap, run: runMap, canFail: always },
      { parameters: [], result: () => bindMap([listExpr([]), listExpr([])]) },
    ],
  ),
  scalar(
    'map_from_entries',
    doc('A map from a list of structs, each with a key and a value.', "map_from_entries([('a', 1)])"),
    [{ parameters: ['LIST'], result: bindFromEntries }],
  ),
  scalar('map_entries', doc('A list with a struct for each entry.', "map_entries(MAP {'a': 1})"), [
    { parameters: ['MAP'], result: ([map]) => asList(map) },
  ]),
  scalar('map_keys', doc('A list of the keys.', "map_keys(MAP {'a': 1})"), [
    { parameters: ['MAP'], result: ([map]) => partsOf(map, 0) },
  ]),
  scalar('map_values', doc('A list of the values.', "map_values(MAP {'a': 1})"), [
    { parameters: ['MAP'], result: ([map]) => partsOf(map, 1) },
  ]),
  scalar(
    'cardinality',
    doc('The number of entries, or of elements.', "cardinality(MAP {'a': 1})"),
    (['MAP', 'LIST'] as const).map((kind) => ({
      parameters: [kind],
      result: ([map]) => castTo(call('length', [asList(map)]), UBIGINT),
    })),
  ),
  scalar(
    'map_extract element_at',
    doc('A list with the value of the key, or else an empty one.', "map_extract(MAP {'a': 1}, 'a')"),
    [{ parameters: ['MAP', 'ANY'], result: bindExtract }],
    LENIENT,
  ),
  scalar(
    'map_concat',
    doc(
      'Joins maps, leaving out NULLs. The last value of a key wins.',
      "map_concat(MAP {'a': 1, 'b': 2}, MAP {'a': 3})",
    ),
    [{ parameters: ['ANY', 'ANY'], isVariadic: true, result: bindConcat, run: runConcat }],
    LENIENT,
  ),
  scalar(
    'map_contains_entry',
    doc('Whether the key has this value.', "map_contains_entry(MAP {'a': 1}, 'a', 2)"),
    [{ parameters: ['MAP', 'ANY', 'ANY'], result: bindContainsEntry }],
    LENIENT,
  ),
  scalar('map_contains_value', doc('Whether any key has this value.', "map_contains_value(MAP {'a': 1}, 1)"), [
    { parameters: ['MAP', 'ANY'], result: ([map, value]) => call('list_contains', [partsOf(map, 1), value]) },
  ]),
];
