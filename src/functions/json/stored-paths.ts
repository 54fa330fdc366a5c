import { isRowIndependent } from '../../expr/expr.js';
import type { Invocation } from '../../expr/invocation.js';
import { JSON_TYPE } from '../../types/sql-type.js';
import type { Pointer } from '../../wasm/heap.js';
import { JsonValues, type PathStep, repeatPath, storePath } from '../../wasm/json-values.js';
import { readValue } from '../../wasm/values.js';
import { FlatVector } from '../../wasm/vector.js';
import { isNullAt } from '../../wasm/vector-operations.js';
import { valuesOf } from '../scalar/on-host.js';

/** A path is an array index, or text. */
export type WrittenPath = bigint | string;

/** The stored path of each row, from the call's second argument. Each different one is read once. */
export function pathsOf(call: Invocation, stepsOf: (path: WrittenPath) => readonly PathStep[]): Pointer {
  const { expr, args, count, scratch } = call;
  const rows = call.result();
  const { heap } = scratch;
  if (isRowIndependent(expr.args[1])) {
    const path = readValue(heap, args[1], 0) as WrittenPath | null;
    return repeatPath(path === null ? [] : stepsOf(path), count, scratch);
  }
  const paths = scratch.allocateZeroed(count * 4);
  const stored = new Map<unknown, Pointer>();
  for (const [row, path] of valuesOf(call, 1).entries()) {
    if (isNullAt(rows, row, heap)) continue;
    if (!stored.has(path)) stored.set(path, storePath(stepsOf(path as WrittenPath), scratch));
    heap.set(paths + row * 4, stored.get(path) as Pointer);
  }
  return paths;
}

/** The values at these paths in the call's first argument. */
export function valuesAt({ args, validity, count, scratch }: Invocation, paths: Pointer): JsonValues {
  return JsonValues.at(new FlatVector(JSON_TYPE, args[0].data, validity), paths, count, scratch);
}

export function subscript(call: Invocation): void {
  const paths = pathsOf(call, (step) => [typeof step === 'string' ? { key: step } : { index: Number(step) }]);
  call.give(valuesAt(call, paths).json());
}
