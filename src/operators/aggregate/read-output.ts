import { constantValue } from '../../evaluation/evaluate.js';
import type { EvaluationContext } from '../../expr/evaluator.js';
import { widthOf } from '../../types/sql-type.js';
import type { Steps } from '../../types/steps.js';
import type { Scratch } from '../../wasm/scratch.js';
import { FlatVector } from '../../wasm/vector.js';
import type { Output } from './aggregate-layout.js';
import type { Records } from './records.js';

/** One aggregate's results for some groups. */
export function* readOutput(
  { call, rowsOffset, nullsOffset, state }: Output,
  { first, stride, count }: Records,
  scratch: Scratch,
  query: EvaluationContext,
): Steps<FlatVector> {
  const { kernels } = scratch.heap;
  const counts = scratch.allocate(count * 8);
  const validity = scratch.allocateBitmap(count);
  const nullStates = nullsOffset === undefined ? 0 : first + nullsOffset;
  kernels.readCounts(first + rowsOffset, nullStates, stride, count, counts, validity);
  if (!state) return new FlatVector(call.type, counts, 0);
  const out = scratch.allocate(count * widthOf(call.type));
  const option = call.option && constantValue(call.option, query);
  const argument = call.args[0].type;
  const states = first + state.offset;
  yield* state.read({ kernels, scratch, call, option, argument, states, stride, count, counts, out, validity }) ?? [];
  return new FlatVector(call.type, out, kernels.countBits(validity, count) < count ? validity : 0);
}
