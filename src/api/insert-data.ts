import { openData } from '../io/data-input.js';
import { Pacer } from '../io/files/pacer.js';
import { inputOf } from '../plan/bind/bind-from.js';
import { PlanContext, type PlanRequest } from '../plan/plan-context.js';
import { planCreateFrom, planLoad } from '../plan/write/plan-insert.js';
import { fullName } from '../storage/names.js';
import { MorselError } from '../types/errors.js';
import { Call } from './call.js';
import { Cancellation } from './cancellation.js';
import type { Connection } from './connection.js';
import type { ExecResult, InsertOptions } from './options.js';
import { DISCARD } from './output.js';

/** `insert`. The name never passes through SQL text, so any characters may be in it. */
export function insertData(
  connection: Connection,
  name: string,
  data: unknown,
  options: InsertOptions,
): Promise<ExecResult> {
  const { engine } = connection;
  const { create, onConflict = 'error', signal } = options;
  if (typeof name !== 'string' || name === '') throw new MorselError('BINDER', 'insert needs the name of a table');
  const call = new Call(connection, new Cancellation(), options, '', []);
  const load = async (request: PlanRequest): Promise<void> => {
    const context = new PlanContext(request);
    context.refuseView({ text: name });
    const table = create ? request.manifest.findTable(fullName(name)) : context.table({ text: name });
    const input = await openData(data, table?.schema.columns, new Pacer(signal, engine.platform.yieldToHost));
    if (!table && input.columns.length === 0)
      throw new MorselError('BINDER', `Table "${name}" cannot be made from data without columns`);
    const plan = table
      ? planLoad(context, table, input, 'data', onConflict)
      : planCreateFrom(context, fullName(name), inputOf(context, input, 'data'));
    await call.execute(plan, request, DISCARD);
  };
  const inserting = engine.call(signal, call.cancellation, async () => {
    await call.atVersion(true, load);
    return { changes: call.changes };
  });
  return engine.runtime.workers.keepAliveDuring(inserting);
}
