import { castTo } from '../../../expr/coercion.js';
import { callExpr, type Expr } from '../../../expr/expr.js';
import type { Invocation } from '../../../expr/invocation.js';
import { elementTypeOf, listExpr } from '../../../expr/nested.js';
import { listOf, mapOf } from '../../../types/nested-type.js';
import type { ListType } from '../../../types/sql-type.js';
import { packLists, unpackLists } from '../../../wasm/lists.js';
import { packStructs } from '../../../wasm/structs.js';
import { FlatVector } from '../../../wasm/vector.js';
import { doc } from '../../entry.js';
import { always, type ScalarFunction, scalar } from '../scalar-function.js';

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

export const MAP_FUNCTIONS: readonly ScalarFunction[] = [
  scalar(
    'map',
    doc('A map from a list of keys and one of values. Also `MAP {key: value}`.', "map(['a', 'b'], [1, 2])"),
    [
      { parameters: ['LIST', 'LIST'], result: bindMap, run: runMap, canFail: always },
      { parameters: [], result: () => bindMap([listExpr([]), listExpr([])]) },
    ],
  ),
];
