import { IS_FALSE, IS_TRUE } from '../../../bindings/generated.js';
import { isRowIndependent } from '../../../expr/expr.js';
import type { Invocation } from '../../../expr/invocation.js';
import { widthOf } from '../../../types/sql-type.js';
import type { Pointer } from '../../../wasm/heap.js';
import { readValue } from '../../../wasm/values.js';
import { valuesOf } from '../on-host.js';

/** A list of rows that agree in some of a call's arguments. `values` are those arguments. */
export interface AlikeRows {
  readonly values: readonly unknown[];
  readonly rows: Pointer;
  readonly count: number;
}

/** Sorts the rows by the arguments at these positions. NULL rows are in none, and get a result of zeros. */
export function alikeRows(call: Invocation, positions: readonly number[]): AlikeRows[] {
  const { kernels, expr, args, validity, out, scratch } = call;
  const { heap } = scratch;
  if (validity) kernels.clearBytes(out, call.count * widthOf(call.type));
  const rows = scratch.allocate(call.count * 4);
  const count = kernels.keepRows(IS_FALSE | IS_TRUE, out, validity, 0, call.count, rows);
  if (count === 0) return [];
  const varies = positions.map((position) => !isRowIndependent(expr.args[position]));
  if (!varies.includes(true))
    return [{ values: positions.map((position) => readValue(heap, args[position], 0)), rows, count }];

  const columns = positions.map((position) => valuesOf(call, position));
  const varying = columns.filter((_, index) => varies[index]);
  const lists = new Map<unknown, number[]>();
  for (const row of heap.u32.subarray(rows >>> 2, (rows >>> 2) + count)) {
    const key = varying.length === 1 ? varying[0][row] : JSON.stringify(varying.map((column) => column[row]));
    const list = lists.get(key);
    if (list) list.push(row);
    else lists.set(key, [row]);
  }
  let next = rows;
  return Array.from(lists.values(), (list) => {
    const start = next;
    heap.u32.set(list, start >>> 2);
    next += list.length * 4;
    return { values: columns.map((column) => column[list[0]]), rows: start, count: list.length };
  });
}
