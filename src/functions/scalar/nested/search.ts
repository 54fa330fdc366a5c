// Finds a value among the elements of a list, or among the keys of a map.

import { castVector } from '../../../expr/cast.js';
import { unifyForComparison } from '../../../expr/coercion.js';
import { callExpr, columnExpr, type Expr, isRowIndependent } from '../../../expr/expr.js';
import type { Invocation } from '../../../expr/invocation.js';
import { asList, elementTypeOf } from '../../../expr/nested.js';
import { ValueSet } from '../../../expr/value-set.js';
import { entryTypesOf, mapOf } from '../../../types/nested-type.js';
import { BIGINT, BOOLEAN, INTEGER, isMap, type ListType, type SqlType } from '../../../types/sql-type.js';
import { elementsAt, parentsOf, type UnpackedLists, unpackLists } from '../../../wasm/lists.js';
import { equalityKeysOf } from '../../../wasm/nested-keys.js';
import type { Scratch } from '../../../wasm/scratch.js';
import { fieldAt } from '../../../wasm/structs.js';
import { readValues } from '../../../wasm/values.js';
import { FlatVector } from '../../../wasm/vector.js';
import { compareVectors } from '../../../wasm/vector-operations.js';
import { doc } from '../../entry.js';
import { internalScalar, type Run, type ScalarFunction, type ScalarOverload, scalar } from '../scalar-function.js';
import { hasField } from './field-search.js';

/** The call, with the list or the map and the wanted value cast to types that compare. */
export function searchCall(name: string, type: SqlType, [container, wanted]: readonly Expr[]): Expr {
  const [key, value] = isMap(container.type) ? entryTypesOf(container.type) : [elementTypeOf(container)];
  const [, target] = unifyForComparison([columnExpr(0, key), wanted], true);
  const searched = value ? asList(container, mapOf(target.type, value).element) : asList(container, target.type);
  return callExpr(value ? `${name} key` : name, type, [searched, target]);
}

/** The elements of lists, or the keys of maps that are given as lists of their entries. */
function candidatesOf(lists: FlatVector, isOfKeys: boolean, count: number, scratch: Scratch): UnpackedLists {
  const unpacked = unpackLists(lists, count, scratch);
  const { elements, elementCount } = unpacked;
  const candidates = isOfKeys ? fieldAt(elements, 0, elementCount, scratch) : elements;
  return { ...unpacked, elements: equalityKeysOf(candidates, elementCount, scratch) };
}

/** An INTEGER for each row: where the second argument first is in the first, or 0. A NULL finds a NULL. */
export function findWanted({ kernels, args, count, scratch }: Invocation, isOfKeys: boolean): FlatVector {
  const lists = candidatesOf(args[0], isOfKeys, count, scratch);
  const wanted = equalityKeysOf(args[1], count, scratch).select(parentsOf(lists, scratch)).flat();
  const tests = scratch.allocate(lists.elementCount * 4);
  compareVectors('IS NOT DISTINCT FROM', lists.elements, wanted, lists.elementCount, tests, scratch.heap);
  const positions = scratch.allocate(count * 4);
  kernels.findElements(lists.offsets, count, tests, positions);
  return new FlatVector(INTEGER, positions, args[0].validity);
}

/** A list that is the same in every row is hashed once, as that of `IN (...)` is. */
function containing(isOfKeys: boolean): ScalarOverload {
  const start = (home: Scratch): Run => {
    let set: ValueSet | undefined;
    return (call) => {
      const { expr, args, count, scratch } = call;
      if (!isRowIndependent(expr.args[0])) {
        call.out = castVector(findWanted(call, isOfKeys), BOOLEAN, false, count, scratch).data;
        return;
      }
      if (!set) {
        const { elements, elementCount } = candidatesOf(args[0], isOfKeys, 1, scratch);
        const values = readValues(elements, elementCount, scratch).filter((value) => value !== null);
        set = new ValueSet(elements.type, values, home);
      }
      call.out = set.contains(equalityKeysOf(args[1], count, scratch), count, scratch).data;
    };
  };
  return { parameters: ['LIST', 'ANY'], result: (args) => searchCall('contains', BOOLEAN, args), start };
}

function runLookUp(call: Invocation): void {
  const { args, count, scratch } = call;
  const positions = castVector(findWanted(call, true), BIGINT, false, count, scratch);
  call.give(fieldAt(elementsAt(args[0], positions, count, scratch), 1, count, scratch));
}

function bindLookUp(args: readonly Expr[]): Expr {
  return searchCall('value of', entryTypesOf(args[0].type as ListType)[1], args);
}

const CONTAINS = containing(false);
const LOOK_UP: ScalarOverload = { parameters: ['MAP', 'ANY'], result: bindLookUp };

export const SEARCHES: readonly ScalarFunction[] = [
  scalar(
    'list_contains list_has array_contains array_has contains',
    doc('Whether an element equals the value. Also `value IN list`.', 'list_contains([1, NULL], 2)'),
    [CONTAINS],
  ),
  scalar(
    'map_contains contains',
    doc('Whether the map has the key. Also `key IN map`.', "map_contains(MAP {'a': 1}, 'a')"),
    [{ parameters: ['MAP', 'ANY'], result: CONTAINS.result }],
  ),
  {
    ...internalScalar('tuple contains', [
      { parameters: ['TUPLE', 'ANY'], result: ([tuple, wanted]) => hasField(tuple, wanted) },
    ]),
    names: ['tuple contains', 'contains'],
  },
  scalar(
    'map_extract_value',
    doc('The value of a key, or NULL. Also `map[key]`.', "map_extract_value(MAP {'a': 1}, 'a')"),
    [LOOK_UP],
  ),
  // A subscript is a call of array_extract, whatever it stands after.
  { ...internalScalar('map subscript', [LOOK_UP]), names: ['map subscript', 'array_extract'] },
  internalScalar('contains key', [containing(true)]),
  internalScalar('value of key', [{ parameters: ['LIST', 'ANY'], result: bindLookUp, run: runLookUp }]),
];
