import { BOOLEAN } from '../types/sql-type.js';
import { FlatVector } from '../wasm/vector.js';
import type { Comparison } from '../wasm/vector-operations.js';
import { compareVectors } from '../wasm/vector-operations.js';
import type { Evaluator } from './evaluator.js';
import type { Invocation } from './invocation.js';

export function runComparison(operator: Comparison, call: Invocation): void {
  const { args, count, out, scratch } = call;
  compareVectors(operator, args[0], args[1], count, out, scratch.heap);
  if (operator.startsWith('IS')) call.validity = 0;
}

export function isNullEvaluator(operand: Evaluator): Evaluator {
  return (chunk, scratch) => {
    const out = scratch.allocate(chunk.rowCount * 4);
    scratch.heap.kernels.maskToBooleans(operand(chunk, scratch).flat().validity, false, chunk.rowCount, out);
    return new FlatVector(BOOLEAN, out, 0);
  };
}
