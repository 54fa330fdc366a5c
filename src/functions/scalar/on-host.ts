import { isRowIndependent } from '../../expr/expr.js';
import type { Invocation } from '../../expr/invocation.js';
import { MorselError } from '../../types/errors.js';
import { isText } from '../../types/sql-type.js';
import type { Value } from '../../types/value.js';
import { decodeStrings } from '../../wasm/decode-strings.js';
import { encodeStrings } from '../../wasm/encode-strings.js';
import { readValue, vectorOf } from '../../wasm/values.js';
import { isNullAt } from '../../wasm/vector-operations.js';
import { always, type ScalarOverload, type ScalarParameter } from './scalar-function.js';

/** An argument in each row. A NULL row holds anything. */
export function valuesOf({ expr, args, count, scratch }: Invocation, position: number): unknown[] {
  const [vector, { heap }] = [args[position], scratch];
  if (isRowIndependent(expr.args[position])) return new Array(count).fill(readValue(heap, vector, 0));
  if (isText(vector.type)) return decodeStrings([vector], count, scratch);
  return Array.from({ length: count }, (_, row) => readValue(heap, vector, row));
}

/** A bound on the texts that one chunk gets, which JavaScript's own memory must hold. */
const MAX_CHUNK_UNITS = 2 ** 28;

class Refusal extends Error {}

/** Fails the row that a function of `failingOnHost` is computing. */
export function refuse(reason: string): never {
  throw new Refusal(reason);
}

/** Computes each row whose arguments are not NULL. */
export function runOnHost(call: Invocation, compute: (...args: never[]) => NonNullable<Value>): void {
  const { type, args, count, scratch } = call;
  const target = call.result();
  const givesText = isText(type);
  const columns = args.map((_, position) => valuesOf(call, position)) as never[][];
  const results = new Array<Value>(count).fill(givesText ? '' : null);
  const values: never[] = [];
  for (let row = 0, units = 0; row < count; row++) {
    if (isNullAt(target, row, scratch.heap)) continue;
    for (let position = 0; position < columns.length; position++) values[position] = columns[position][row];
    try {
      results[row] = compute(...values);
    } catch (error) {
      if (error instanceof Refusal) call.check(row, error.message);
      throw error;
    }
    if (givesText) units += (results[row] as string).length;
    if (units > MAX_CHUNK_UNITS) throw new MorselError('LIMIT', 'The texts that a function makes are too long');
  }
  call.out = givesText ? encodeStrings(results as string[], scratch) : vectorOf(scratch, type, results).data;
}

/** A function that JavaScript computes row by row, for what would be too rare or too large as a kernel. */
export function onHost<Args extends unknown[]>(
  parameters: readonly ScalarParameter[],
  result: ScalarOverload['result'],
  compute: (...args: Args) => NonNullable<Value>,
): ScalarOverload {
  return { parameters, result, run: (call) => runOnHost(call, compute as () => NonNullable<Value>) };
}

/** As `onHost`, for a function that may `refuse` its arguments. */
export const failingOnHost: typeof onHost = (...definition) => ({ ...onHost(...definition), canFail: always });
