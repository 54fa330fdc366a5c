// This loads on first use, with the readers of JavaScript and Arrow data.

import type { Target } from '../io/data-column.js';
import { DataInput, openData } from '../io/data-input.js';
import type { Pacer } from '../io/files/pacer.js';
import { inputOf } from '../plan/bind/bind-from.js';
import type { PipelinePlan } from '../plan/plan.js';
import { PlanContext } from '../plan/plan-context.js';
import type { PlanRequest } from '../plan/plan-request.js';
import { planCreateFrom, planLoad } from '../plan/statements/plan-insert.js';
import { planRetype } from '../plan/statements/plan-retype.js';
import type { ColumnSchema } from '../storage/schema.js';
import type { TableVersion } from '../storage/table-version.js';
import { MorselError } from '../types/errors.js';
import type { Call } from './call.js';
import type { InsertOptions } from './call-options.js';
import { inferencesOf, retypedColumns } from './infer-columns.js';
import { DISCARD } from './output.js';
import type { Planner } from './plan-parsed.js';
import { DraftSession } from './session.js';

/** One call of `insert`, once it has its turn. */
export class Insertion {
  constructor(
    private readonly call: Call,
    private readonly name: string,
    private readonly options: InsertOptions,
    private readonly pacer: Pacer,
  ) {}

  async run(data: unknown, request: PlanRequest): Promise<void> {
    const { create } = this.options;
    const context = new PlanContext(request);
    const name = { text: this.name };
    if (create && !context.exists(name)) return this.create(context, data);
    const table = context.table(name);
    const input = await openData(data, this.targetsOf(table.schema.columns), this.pacer);
    const columns = create && (await retypedColumns(table, input, request.heap, this.pacer));
    return columns ? this.retypeAndLoad(context, table, columns, input) : this.load(context, table, input);
  }

  /** A write checks the rows that it stores for NULL. A replace must also check those that later ones overwrite. */
  private targetsOf(columns: readonly ColumnSchema[]): Target[] {
    const replaces = this.options.onConflict === 'replace';
    return columns.map(({ name, type, inferred, notNull }) => ({ name, type, inferred, notNull: notNull && replaces }));
  }

  private async create(context: PlanContext, data: unknown): Promise<void> {
    const { name, pacer } = this;
    const { request } = context;
    const input = await openData(data, [], pacer);
    if (input.columns.length === 0)
      throw new MorselError('BINDER', `Table "${name}" cannot be made from data without columns`);
    const inferences = await inferencesOf(input, request.heap, pacer);
    const fullName = context.fullName(context.placed({ text: name }));
    await this.write(request, (fresh) => planCreateFrom(fresh, fullName, inputOf(fresh, input, 'data'), inferences));
  }

  private load({ request }: PlanContext, table: TableVersion, input: DataInput): Promise<void> {
    return this.write(request, (fresh) => planLoad(fresh, table, input, 'data', this.options.onConflict));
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
    const { call } = this;
    const retyped = await DataInput.of(input.table, this.targetsOf(columns), this.pacer);
    const { session } = call;
    const draft = new DraftSession(session);
    let commits = false;
    call.session = draft;
    try {
      await this.write(context.request, (fresh) => planRetype(fresh, table, columns));
      const next = new PlanContext({ ...context.request, manifest: draft.head });
      await this.load(next, next.table({ text: this.name }), retyped);
      commits = true;
    } finally {
      call.session = session;
      draft.end(commits);
    }
  }
}
