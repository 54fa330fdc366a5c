// The functions that make keys of nested values, which expr/ordering.ts calls.

import type { Invocation } from '../../../expr/invocation.js';
import { KEYED, SORT_KEY, UNKEYED } from '../../../expr/ordering.js';
import { BLOB, isList, widthOf } from '../../../types/sql-type.js';
import { packLists, unpackLists } from '../../../wasm/lists.js';
import { joinedKeys, sortKeysOf } from '../../../wasm/nested-keys.js';
import { FlatVector } from '../../../wasm/vector.js';
import { internalScalar, type Run, type ScalarFunction } from '../scalar-function.js';
import { concatenateInto } from '../text/text-building.js';

/** The wide key of the first argument, and then the bytes of the last. */
function runKeyed({ args, count, out, scratch }: Invocation): void {
  const keys = new FlatVector(BLOB, joinedKeys([args[0]], count, 0, count, scratch), 0);
  concatenateInto(out, [keys, args[args.length - 1]], count, scratch);
}

/** Takes one keyed value, or a list of them. */
function runUnkeyed(call: Invocation): void {
  const { kernels, type, args, validity, count, out, scratch } = call;
  if (!isList(args[0].type)) {
    kernels.dropWideKeys(args[0].data, count, out);
    return;
  }
  const lists = unpackLists(args[0], count, scratch);
  const elements = new FlatVector(BLOB, scratch.allocate(lists.elementCount * widthOf(BLOB)), 0);
  kernels.dropWideKeys(lists.elements.data, lists.elementCount, elements.data);
  call.give(packLists(type, { ...lists, elements }, validity, scratch));
}

function keyFunction(name: string, run: Run): ScalarFunction {
  return internalScalar(name, [{ parameters: ['ANY'], isVariadic: true, result: BLOB, run }]);
}

export const KEY_FUNCTIONS: readonly ScalarFunction[] = [
  keyFunction(SORT_KEY, (call) => call.give(sortKeysOf(call.args[0], call.count, call.scratch))),
  keyFunction(KEYED, runKeyed),
  keyFunction(UNKEYED, runUnkeyed),
];
