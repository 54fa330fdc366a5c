import { isRowIndependent } from '../../expr/expr.js';
import type { Invocation } from '../../expr/invocation.js';
import type { SqlType } from '../../types/sql-type.js';
import { isText, widthOf } from '../../types/sql-type.js';
import type { Value } from '../../types/value.js';
import { decodeStrings } from '../../wasm/decode-strings.js';
import { encodeStrings } from '../../wasm/encode-strings.js';
import { readValue, vectorOf } from '../../wasm/values.js';
import { isNullAt } from '../../wasm/vector-operations.js';
import type { ScalarOverload, ScalarParameter } from './scalar-function.js';

/** An argument in each row. A NULL row holds anything. */
export function valuesOf({ expr, args, count, scratch }: Invocation, position: number): unknown[] {
  const [vector, { heap }] = [args[position], scratch];
  if (isRowIndependent(expr.args[position])) return new Array(count).fill(readValue(heap, vector, 0));
  if (isText(vector.type)) return decodeStrings([vector], count, scratch);
  return Array.from({ length: count }, (_, row) => readValue(heap, vector, row));
}

/** A function that JavaScript computes row by row, for what would be too rare or too large as a kernel. */
export function onHost<Args extends unknown[]>(
  parameters: readonly ScalarParameter[],
  result: SqlType,
  compute: (...args: Args) => NonNullable<Value>,
): ScalarOverload {
  const run = (call: Invocation): void => {
    const { kernels, args, count, out, scratch } = call;
    const target = call.result();
    const givesText = isText(result);
    const columns = args.map((_, position) => valuesOf(call, position));
    const results = Array.from({ length: count }, (_, row) => {
      if (isNullAt(target, row, scratch.heap)) return givesText ? '' : null;
      return compute(...(columns.map((column) => column[row]) as Args));
    });
    const data = givesText ? encodeStrings(results as string[], scratch) : vectorOf(scratch, result, results).data;
    kernels.copyBytes(out, data, count * widthOf(result));
  };
  return { parameters, result, run };
}
