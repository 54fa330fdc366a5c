import { BOOLEAN } from '../types/sql-type.js';
import { WHEN_EQUAL, WHEN_GREATER, WHEN_LESS } from '../wasm/generated.js';
import { physicalOf } from '../wasm/physical.js';
import { FlatVector } from '../wasm/vector.js';
import type { Evaluator } from './evaluator.js';
import type { Comparison } from './expr.js';
import type { Invocation } from './invocation.js';

const OUTCOMES: Readonly<Record<Comparison, number>> = {
  '=': WHEN_EQUAL,
  '<>': WHEN_LESS | WHEN_GREATER,
  '<': WHEN_LESS,
  '<=': WHEN_LESS | WHEN_EQUAL,
  '>': WHEN_GREATER,
  '>=': WHEN_GREATER | WHEN_EQUAL,
  'IS DISTINCT FROM': WHEN_LESS | WHEN_GREATER,
  'IS NOT DISTINCT FROM': WHEN_EQUAL,
};

export function runComparison(operator: Comparison, call: Invocation): void {
  const { kernels, args, count, out } = call;
  const [left, right] = args;
  kernels.compareValues(physicalOf(left.type), OUTCOMES[operator], left.data, right.data, count, out);
  if (call.validity && operator.startsWith('IS')) {
    kernels.compareNulls(OUTCOMES[operator], left.validity, right.validity, count, out);
    call.validity = 0;
  }
}

export function isNullEvaluator(operand: Evaluator): Evaluator {
  return (chunk, scratch) => {
    const out = scratch.allocate(chunk.rowCount * 4);
    scratch.heap.kernels.markNulls(operand(chunk, scratch).flat().validity, chunk.rowCount, out);
    return new FlatVector(BOOLEAN, out, 0);
  };
}
