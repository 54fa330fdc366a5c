// This loads on first use, with the readers of JavaScript and Arrow data.

import type { Target } from '../io/data-column.js';
import { DataInput, openData } from '../io/data-input.js';
import { batchesOf, isSeries, type Series } from '../io/data-series.js';
import type { Pacer } from '../io/files/pacer.js';
import { inputOf } from '../plan/bind/bind-from.js';
import type { PipelinePlan } from '../plan/plan.js';
import { type LooseName, PlanContext } from '../plan/plan-context.js';
import type { PlanRequest } from '../plan/plan-request.js';
import { planCreateFrom, planLoad } from '../plan/statements/plan-insert.js';
import { planRetype } from '../plan/statements/plan-retype.js';
import type { ColumnSchema } from '../storage/schema.js';
import type { TableVersion } from '../storage/table-version.js';
import { MorselError } from '../types/errors.js';
import type { Call } from './call.js';
import type { InsertOptions } from './call-options.js';
import { inferencesOf, retypedColumns } from './infer-columns.js';
import { InsertPlans } from './insert-plans.js';
import { DISCARD } from './output.js';
import type { Planner } from './plan-parsed.js';
import { DraftSession } from './session.js';
import { SmallStatements } from './small-statements.js';

/** One call of `insert`, once it has its turn. */
export class Insertion {
  constructor(
    private readonly call: Call,
    private readonly name: LooseName,
    private readonly options: InsertOptions,
    private readonly pacer: Pacer,
  ) {}

  async run(data: unknown, request: PlanRequest): Promise<void> {
    await (isSeries(data)
      ? this.inDraft((draft) => this.insertSeries(data, request, draft))
      : this.insert(data, request));
  }

  /** Each batch is written before the next is asked for, so a series of any length takes little of JavaScript's memory. */
  private async insertSeries(series: Series, request: PlanRequest, draft: DraftSession): Promise<void> {
    const { cancellation } = this.call;
    if (!this.options.create) new PlanContext(request).table(this.name);
    let rowsBefore = 0;
    const batches = batchesOf(series, (step) => this.waitFor(step));
    // What the source throws is the program's own error, and reaches it unchanged.
    const fail = (error: unknown): never => {
      cancellation.cancel(error);
      throw error;
    };
    try {
      for (let step = await batches.next().catch(fail); !step.done; step = await batches.next().catch(fail)) {
        rowsBefore += await this.insert(step.value, { ...request, manifest: draft.head });
        await this.pacer.untilReady();
        cancellation.throwIfCancelled();
      }
    } catch (error) {
      if (!cancellation.cancelled && error instanceof MorselError)
        error.message = error.message.replace(/(?<=^Row )\d+/, (row) => String(rowsBefore + Number(row)));
      throw error;
    } finally {
      await batches.return();
    }
  }

  /** The source is the program's code, and may itself wait for the writers' turn, as the body of a transaction may. */
  private async waitFor<Step>(step: Promise<Step>): Promise<Step> {
    const { cancellation, connection } = this.call;
    const { writers } = connection.session;
    writers?.holdOpen(connection.engine.settings.transaction_timeout);
    try {
      return await new Promise((resolve, reject) => {
        step.then(resolve, reject);
        cancellation.throwIfCancelled();
        cancellation.onCancel(reject);
      });
    } finally {
      writers?.holdOpen(undefined);
    }
  }

  /** Resolves to the number of rows that the data has. */
  private async insert(data: unknown, request: PlanRequest): Promise<number> {
    const { create } = this.options;
    const context = new PlanContext(request);
    const { name } = this;
    if (create && !context.exists(name)) return this.create(context, data);
    const table = context.table(name);
    const input = await openData(data, request.heap, this.targetsOf(table.schema.columns), this.pacer);
    const columns = create && (await retypedColumns(table, input, this.call.connection.engine, this.pacer));
    await (columns ? this.retypeAndLoad(context, table, columns, input) : this.load(context, table, input));
    return input.table.rowCount;
  }

  /** A write checks the rows that it stores for NULL. A replace must also check those that later ones overwrite. */
  private targetsOf(columns: readonly ColumnSchema[]): Target[] {
    const replaces = this.options.onConflict === 'replace';
    return columns.map(({ name, type, inferred, notNull }) => ({ name, type, inferred, notNull: notNull && replaces }));
  }

  private async create(context: PlanContext, data: unknown): Promise<number> {
    const { name, pacer } = this;
    const { request } = context;
    const input = await openData(data, request.heap, [], pacer);
    if (input.columns.length === 0)
      throw new MorselError('BINDER', `Table "${name.text}" cannot be made from data without columns`);
    const inferences = await inferencesOf(input, request.heap, pacer);
    const fullName = context.fullName(context.placed(name));
    await this.write(request, (fresh) => planCreateFrom(fresh, fullName, inputOf(fresh, input, 'data'), inferences));
    return input.table.rowCount;
  }

  private async load({ request }: PlanContext, table: TableVersion, input: DataInput): Promise<void> {
    const { call } = this;
    const { onConflict } = this.options;
    const plans = InsertPlans.for(call.session.names, table.schema, input, onConflict);
    const kept = plans?.find(request);
    if (kept) {
      call.cancellation.throwIfCancelled();
      const inputs = [input];
      await (SmallStatements.of(call.connection.engine).tryPlan(call, kept, request, DISCARD, inputs) ||
        call.execute({ ...kept.plan, inputs }, request, DISCARD));
      return;
    }
    await this.write(request, (fresh) => {
      const plan = planLoad(fresh, table, input, 'data', onConflict);
      if (!fresh.need && !fresh.readsCatalog && plan?.inputs.length === 1) plans?.keep(plan, request);
      return plan;
    });
  }

  private write(request: PlanRequest, planner: Planner<PipelinePlan>): Promise<void> {
    const execute = (plan: PipelinePlan): Promise<void> => this.call.execute(plan, request, DISCARD);
    const planning = this.call.plan(request, planner);
    return planning instanceof Promise ? planning.then(execute) : execute(planning);
  }

  /** The new types and the new rows are committed together, or not at all. */
  private async retypeAndLoad(
    context: PlanContext,
    table: TableVersion,
    columns: readonly ColumnSchema[],
    input: DataInput,
  ): Promise<void> {
    const retyped = await DataInput.of(input.table, this.targetsOf(columns), this.pacer);
    await this.inDraft(async (draft) => {
      await this.write(context.request, (fresh) => planRetype(fresh, table, columns));
      const next = new PlanContext({ ...context.request, manifest: draft.head });
      await this.load(next, next.table(this.name), retyped);
    });
  }

  private async inDraft(writeAll: (draft: DraftSession) => Promise<void>): Promise<void> {
    const { call } = this;
    const { session } = call;
    const draft = new DraftSession(session);
    let commits = false;
    call.session = draft;
    try {
      await writeAll(draft);
      commits = true;
    } finally {
      call.session = session;
      draft.end(commits);
    }
  }
}
