import { Pacer } from '../io/files/pacer.js';
import type { LooseName } from '../plan/plan-context.js';
import { Call } from './call.js';
import type { ExecResult, InsertOptions } from './call-options.js';
import { Cancellation } from './cancellation.js';
import type { Connection } from './connection.js';

let loaded: typeof import('./insertion.js') | undefined;

/** A copy of the data's arrays, for a call that reads them later, when the caller may have emptied or reused them. */
function copyArrays(data: unknown): unknown {
  if (Array.isArray(data)) return data.slice();
  if (!data || Object.getPrototypeOf(data) !== Object.prototype) return data;
  // Getters stay unread, so this cannot throw.
  const fields = Object.getOwnPropertyDescriptors(data);
  for (const field of Object.values(fields)) if (Array.isArray(field.value)) field.value = field.value.slice();
  return Object.defineProperties({}, fields);
}

/** `insert`. The name never passes through SQL text, so any characters may be in it. */
export function insertData(
  connection: Connection,
  name: LooseName,
  data: unknown,
  options: InsertOptions,
): Promise<ExecResult> {
  const { engine } = connection;
  const { signal } = options;
  const call = new Call(connection, new Cancellation(), options, '', []);
  const pacer = new Pacer(signal, engine.platform.yieldToHost);
  const inserting = (connection.guest ?? engine).call(signal, call.cancellation, async () => {
    let held = data;
    let hasBegun = false;
    const running = call.atVersion(true, async (request) => {
      loaded ??= await import('./insertion.js');
      hasBegun = true;
      return new loaded.Insertion(call, name, options, pacer).run(held, request);
    });
    // The insert waits for its turn or for its code, and meanwhile the caller may refill its arrays.
    if (!hasBegun) held = copyArrays(data);
    await running;
    return { changes: call.changes };
  });
  return engine.runtime.workers.keepAliveDuring(inserting);
}
