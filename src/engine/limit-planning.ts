import type { PlanContext } from '../plan/plan-context.js';
import { MemoryAccount } from '../wasm/memory-account.js';
import { overOwnLimit, Shortage } from '../wasm/memory-errors.js';

/** Planning computes constants, and expressions on a sample of rows. A connection's `memoryLimit` holds for those too. */
export function planWithin<Made>(limit: number, context: PlanContext, plan: () => Made): Made {
  const { heap } = context.request;
  const arena = MemoryAccount.allocateArena(heap);
  const account = new MemoryAccount(heap, arena);
  account.restrict(limit, 0);
  context.arena = arena;
  try {
    return plan();
  } catch (error) {
    throw error instanceof Shortage && (account.refusal?.wanted ?? 0) > limit ? overOwnLimit(limit) : error;
  } finally {
    context.arena = 0;
    heap.free(arena);
  }
}
