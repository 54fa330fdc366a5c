import { BOOLEAN } from '../types/sql-type.js';
import { WHEN_EQUAL, WHEN_GREATER, WHEN_LESS } from '../wasm/generated.js';
import { physicalOf, widthOf } from '../wasm/physical.js';
import { FlatVector } from '../wasm/vector.js';
import type { Evaluator } from './evaluator.js';
import type { Comparison } from './expr.js';
import { copyValidity, type Invocation } from './invocation.js';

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

/** Keeps in each row the first argument that no other beats by `operator`. */
export function runExtreme(operator: '<' | '>', call: Invocation): void {
  const { kernels, type, args, count, out, scratch } = call;
  const [first, ...others] = args;
  const wins = scratch.allocate(count * 4);
  call.validity = first.validity && copyValidity(first.validity, count, scratch);
  kernels.copyBytes(out, first.data, count * widthOf(type));
  for (const { data, validity } of others) {
    kernels.compareValues(physicalOf(type), OUTCOMES[operator], data, out, count, wins);
    kernels.takeWinners(widthOf(type), wins, data, validity, count, out, call.validity);
  }
}

export function isNullEvaluator(operand: Evaluator): Evaluator {
  return (chunk, scratch) => {
    const out = scratch.allocate(chunk.rowCount * 4);
    scratch.heap.kernels.markNulls(operand(chunk, scratch).flat().validity, chunk.rowCount, out);
    return new FlatVector(BOOLEAN, out, 0);
  };
}
