import { bytesOfValue, type Value } from '../types/value.js';
import type { PlanContext } from './plan-context.js';

/** A plan's own nodes are about as large. */
const NEGLIGIBLE_BYTES = 1024;

/** A computed constant lies in JavaScript's memory. Under a limit, a large one counts, and its plan is not kept. */
export function heldConstant(context: PlanContext, value: Value): Value {
  const bytes = context.arena && bytesOfValue(value);
  if (bytes < NEGLIGIBLE_BYTES) return value;
  context.request.heap.allocate(context.arena, bytes);
  context.readsCatalog = true;
  return value;
}
