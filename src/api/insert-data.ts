import { openData } from '../io/data-input.js';
import { inputOf } from '../plan/bind/bind-from.js';
import { PlanContext } from '../plan/plan-context.js';
import { planCreateFrom, planLoad } from '../plan/plan-insert.js';
import { MorselError } from '../types/errors.js';
import { Call } from './call.js';
import { Cancellation } from './cancellation.js';
import type { Engine } from './engine.js';
import type { ExecResult, InsertOptions } from './options.js';
import { DISCARD } from './output.js';

/** `Database.insert`. The name never passes through SQL text, so any characters may be in it. */
export function insertData(engine: Engine, name: string, data: unknown, options: InsertOptions): Promise<ExecResult> {
  const cancellation = new Cancellation();
  const inserting = engine.call(options.signal, cancellation, async () => {
    if (typeof name !== 'string' || name === '') throw new MorselError('BINDER', 'insert needs the name of a table');
    if ((options.onConflict ?? 'error') !== 'error')
      throw new MorselError('UNSUPPORTED', `onConflict: '${options.onConflict}' is not supported yet`);
    const call = new Call(engine, cancellation, options, '', []);
    await call.atVersion(true, async (request) => {
      const context = new PlanContext(request);
      const table = options.create ? request.manifest.findTable(name) : context.table({ text: name });
      const input = await openData(data, table?.schema.columns);
      if (!table && input.columns.length === 0)
        throw new MorselError('BINDER', `Table "${name}" cannot be made from data without columns`);
      const plan = table
        ? planLoad(context, table, input, 'data')
        : planCreateFrom(context, name, inputOf(context, input, 'data'));
      await call.execute(plan, request, DISCARD);
    });
    return { changes: call.changes };
  });
  return engine.runtime.workers.keepAliveDuring(inserting);
}
