import type { ParameterValue } from '../io/parameters.js';
import type { Caller, WriteOutcome } from '../pipeline/caller.js';
import type { Execution } from '../pipeline/execution.js';
import { explain, explainAsJson } from '../plan/explain.js';
import type { Need } from '../plan/need.js';
import type { OpenedFiles } from '../plan/opened-files.js';
import type { PipelinePlan, Plan } from '../plan/plan.js';
import { PlanContext } from '../plan/plan-context.js';
import type { PlanRequest } from '../plan/plan-request.js';
import { planText } from '../plan/statements/plan-statement.js';
import type { FileReference, ParsedStatement, Statement } from '../sql/ast.js';
import { ChangeSet, touchedBy, touchedByWrite } from '../storage/change-set.js';
import type { Manifest } from '../storage/manifest.js';
import { excessBytesOf, tableCapacityOf } from '../storage/memory-budget.js';
import type { TableSchema } from '../storage/schema.js';
import { TableVersion } from '../storage/table-version.js';
import type { SqlType } from '../types/sql-type.js';
import type { Value } from '../types/value.js';
import { Shortage, shortage } from '../wasm/memory-errors.js';
import type { CallOptions } from './call-options.js';
import { Cancellation } from './cancellation.js';
import type { Connection } from './connection.js';
import { LabelCollector } from './label-collector.js';
import { guestRules } from './load-guest-rules.js';
import { DISCARD, type Output, ValuesOutput } from './output.js';
import { loadPart, Pending, type Planner, planParsed, subjectOf, tryPlanning } from './plan-parsed.js';
import type { Script } from './script.js';
import { DraftSession, type Session } from './session.js';
import { SmallStatements } from './small-statements.js';
import type { AdmissionRequest, Ticket } from './ticket.js';
import { admitEdit, admitTable } from './write-gate.js';

/** One call of the public interface: it takes each of its statements from a version, through a plan, to a commit. */
export class Call {
  changes = 0;
  /** The session changes at a `BEGIN`. */
  session: Session;

  constructor(
    readonly connection: Connection,
    readonly cancellation: Cancellation,
    private readonly options: CallOptions,
    readonly sql: string,
    private readonly parameters: readonly ParameterValue[],
  ) {
    this.session = connection.session;
  }

  /**
   * A reader pins the session's version at once. A writer first waits for its turn, and keeps it until it has committed.
   * It then waits until the file has the commit, unless `defer` takes that wait over.
   */
  async atVersion(
    writes: boolean,
    run: (request: PlanRequest) => Promise<unknown>,
    defer?: (durable: Promise<void>) => void,
  ): Promise<void> {
    const { session } = this;
    const { engine, compactor } = this.connection;
    const turn = writes ? session.takeTurn(this.cancellation) : undefined;
    if (turn) await turn;
    let pinned: Manifest | undefined;
    let durable: Promise<void> | undefined;
    try {
      // A writer needs no pin, since nobody else can commit during its turn. A pin would stop `reclaim` from freeing
      // the rowsets that it rewrites.
      const manifest = writes ? session.head : session.published;
      if (!writes) pinned = manifest.pin();
      await run(this.requestAt(manifest));
      if (writes && session.writers === engine.writers) {
        // The flush is asked for before the merge, whose failure would not undo the commit.
        durable = engine.durability?.whenDurable();
        const relief = compactor.compactIfNearlyFull(this.cancellation);
        if (relief) await relief;
      }
    } finally {
      pinned?.unpin();
      if (writes) void session.endTurn();
    }
    if (durable) await (defer ? defer(durable) : durable);
    // This waits for a stopped merge, so that a dropped table's memory is free when the statement resolves.
    if (writes && compactor.stopping) await compactor.stopping;
  }

  requestAt(manifest: Manifest): PlanRequest {
    const { session, sql, parameters: given } = this;
    const { engine, permissions } = this.connection;
    const parameterTypes: SqlType[] = [];
    const parameters: Value[] = [];
    let hasJson = false;
    for (let index = 0; index < given.length; index++) {
      parameterTypes.push(given[index].type);
      parameters.push(given[index].value);
      hasJson ||= given[index].json !== undefined;
    }
    for (let index = given.length - 1; hasJson && index >= 0; index--) parameters.push(given[index].json ?? null);
    parameters.push(BigInt(Date.now() * 1000));
    const { heap, functions } = engine;
    const { settings, names } = session;
    return {
      sql,
      heap,
      manifest,
      functions,
      settings,
      variables: names.variables,
      permissions,
      parameterTypes,
      parameters,
    };
  }

  async runStatement(script: Script, parsed: ParsedStatement, request: PlanRequest, output: Output): Promise<void> {
    const outer = parsed.statement;
    const kept = script.keptPlan(parsed, request);
    // A lone statement has had its try before the call began.
    const outcome =
      kept &&
      script.statements.length > 1 &&
      SmallStatements.of(this.connection.engine).tryPlan(this, kept, request, output);
    if (outcome instanceof Promise) await outcome;
    if (outcome) return;
    const planning = kept?.plan ?? this.planAndKeep(script, parsed, request);
    let plan = planning instanceof Promise ? await planning : planning;
    if (outer.kind === 'explain') {
      const { head } = this.session;
      const text = await this.explain(plan, request, outer);
      plan = planText(new PlanContext(request), 'plan', this.connection.guest?.textToShow(text) ?? text);
      // A call that is cancelled must have no effect, so one that has committed can no longer be.
      if (outer.analyze && this.session.head !== head)
        return new Call(this.connection, new Cancellation(), {}, this.sql, []).execute(plan, request, output);
    }
    if (plan.kind === 'pipelines' && plan.withLabels) {
      const collector = new LabelCollector();
      await this.execute(plan, request, collector);
      plan = plan.withLabels([...collector.labels]);
    }
    if (plan.kind !== 'pipelines') this.changeCatalog(plan, request.manifest);
    else if (outer.kind === 'copyTo') await this.copyTo(plan, request, outer.file);
    else await this.execute(plan, request, output);
    // A write waits for its numbers with its commit, and so does all in a transaction.
    if (plan.kind === 'pipelines' && plan.drawsNumbers && !plan.target && !(this.session instanceof DraftSession))
      await this.connection.engine.durability?.whenDurable();
  }

  /**
   * Plans, and supplies what the planner lacks. Gives a promise only if it has to wait. Planning takes so little memory
   * that it is only admitted once it has been refused some.
   */
  plan<Made>(request: PlanRequest, planner: Planner<Made>, statement?: Statement): Made | Promise<Made> {
    const resume = (outcome: Made | Pending): Made | Promise<Made> =>
      outcome instanceof Pending
        ? this.supply(outcome.need, request, statement).then((next) => this.plan(next, planner, statement))
        : outcome;
    try {
      return resume(tryPlanning(request, planner));
    } catch (error) {
      if (!(error instanceof Shortage)) throw error;
      return this.repeatable(request, async () => tryPlanning(request, planner)).then(resume);
    }
  }

  planAndKeep(script: Script, parsed: ParsedStatement, request: PlanRequest): Plan | Promise<Plan> {
    const planner: Planner<Plan> = (context) => {
      const plan = planParsed(context, parsed);
      if (plan?.kind === 'pipelines' && !context.need && !context.readsCatalog)
        script.keep(parsed, context.request, plan);
      return plan;
    };
    return this.plan(request, planner, subjectOf(parsed));
  }

  /** Runs the plan as memory allows, which may take several attempts. */
  execute(
    plan: PipelinePlan,
    request: PlanRequest,
    output: Output,
    onProfiled?: (execution: Execution) => void,
  ): Promise<void> {
    const { session, cancellation } = this;
    const { engine, compactor, guest, permissions } = this.connection;
    const admitted =
      permissions && plan.target ? { ...plan, target: admitTable(permissions, request.manifest, plan.target) } : plan;
    let current = request;
    const reclaim = async (): Promise<boolean> => {
      const hasShrunk = await compactor.reclaim(session, cancellation);
      current = { ...request, manifest: session.head };
      return hasShrunk;
    };
    // A result without columns has no rows to take back, except for a watch, whose state counts the rows.
    const canRewind = output.rewind !== undefined || (plan.columns.length === 0 && !output.isInternal);
    const needs: AdmissionRequest = {
      cancellation,
      ceiling: guest?.limits.memoryLimit,
      manifest: plan.target ? undefined : request.manifest,
      reader: output.reader,
      rewind: canRewind ? (): void => output.rewind?.() : undefined,
      reclaim: plan.target ? reclaim : undefined,
    };
    return engine.admission.run(needs, (ticket) => this.attempt(admitted, current, output, ticket, onProfiled));
  }

  /** Runs work that leaves nothing behind when it fails, and so can simply be done again. */
  private repeatable<Result>({ manifest }: PlanRequest, attempt: (ticket: Ticket) => Promise<Result>): Promise<Result> {
    const { engine, guest } = this.connection;
    return engine.admission.run(
      { cancellation: this.cancellation, ceiling: guest?.limits.memoryLimit, manifest, rewind: () => {} },
      attempt,
    );
  }

  private attempt(
    plan: PipelinePlan,
    { manifest, settings, parameters }: PlanRequest,
    output: Output,
    ticket: Ticket,
    onProfiled?: (execution: Execution) => void,
  ): Promise<void> {
    const { engine } = this.connection;
    const { spec, target } = plan;
    const caller = this.callerFor(plan, manifest, output);
    const tables = plan.tables.map(({ schema }) => manifest.tableWithId(schema.id)?.tablets ?? []);
    return engine.execute(
      { spec, settings, parameters, tables, caller, isTimed: onProfiled !== undefined },
      this.cancellation,
      (execution) => {
        onProfiled?.(execution);
        if (target && caller.written) this.commit(manifest, target, caller.written, ticket);
      },
      ticket,
    );
  }

  /** A write merges no rowset that has more than `maxMergedRows`. */
  callerFor(plan: PipelinePlan, manifest: Manifest, output: Output, maxMergedRows: number = Infinity): Caller {
    const { engine, compactor, guest } = this.connection;
    const maxRows = guest?.limits.maxRows;
    const result = output.open(engine.heap, plan.columns);
    const caller: Caller = {
      inputs: plan.inputs,
      result: maxRows === undefined || output.isInternal ? result : guestRules().limitRows(maxRows, result),
      onProgress: this.options.onProgress,
      onPause: engine.admission.reviewSoon,
      nextVersion: manifest.version + 1,
      mayMerge: (entry) =>
        entry.rowCount <= maxMergedRows &&
        entry.firstVersion >= this.session.firstMergeableVersion &&
        !compactor.mergingRowsets.has(entry.id) &&
        caller.file?.holdsForMerge(plan.target as TableSchema, entry) !== false,
    };
    return caller;
  }

  commit(manifest: Manifest, schema: TableSchema, { tablets, unmerged, changes }: WriteOutcome, ticket?: Ticket): void {
    const {
      engine: { heap },
      guest,
    } = this.connection;
    const table = new TableVersion(schema, tablets);
    const before = manifest.findTable(schema.name);
    const next =
      before?.schema === schema ? manifest.withRows(table) : manifest.with({ tables: [[schema.name, table]] });
    if (guest) guestRules().checkTemporaries(guest.permissions, heap, schema.name, manifest, next);
    const excess = excessBytesOf(heap, table, before);
    if (excess > 0) {
      next.unpin();
      // The tables are full, so admission is told that waiting for other statements will not help.
      if (ticket) ticket.refusal = { wanted: excess, bytesHeldByOthers: 0 };
      throw shortage(excess, `room for ${tableCapacityOf(heap)} in tables`, heap.limit);
    }
    this.session.commit(next, new ChangeSet(manifest, next, touchedByWrite(schema), unmerged));
    this.changes += changes;
  }

  private async supply(need: Need, request: PlanRequest, statement?: Statement): Promise<PlanRequest> {
    switch (need.kind) {
      case 'library':
      case 'listings':
      case 'guest rules':
      case 'rare part':
      case 'user functions':
        await this.cancellation.untimed(loadPart(need));
        return request;
      case 'files': {
        const { openFiles } = await import('./files.js');
        const open = (): Promise<OpenedFiles> =>
          openFiles(request, statement, need, this.connection.engine, this.cancellation);
        const files = await open().catch((error) =>
          error instanceof Shortage ? this.repeatable(request, open) : Promise.reject(error),
        );
        return { ...request, files };
      }
      case 'more files':
        return { ...request, files: await need.open() };
      case 'rows': {
        const output = new ValuesOutput();
        await this.execute(need.query, request, output);
        return { ...request, fetched: [...(request.fetched ?? []), output.rows] };
      }
      case 'amendment':
        return { ...request, ...need.amendment };
    }
  }

  private copyTo(plan: PipelinePlan, request: PlanRequest, file: FileReference): Promise<void> {
    return this.repeatable(request, async (ticket) => {
      const run = (output: Output): Promise<void> => this.attempt(plan, request, output, ticket);
      const { copyTo } = await import('./files.js');
      const rowCount = await copyTo(this.connection.engine, this.cancellation, plan, request, file, run);
      this.changes += rowCount;
    });
  }

  private async explain(plan: Plan, request: PlanRequest, statement: Statement & { kind: 'explain' }): Promise<string> {
    const { analyze, isJson, isWatch } = statement;
    if (isWatch) return (await import('./watch/explain-watch.js')).explainWatch(this, request, statement, plan);
    const describe = isJson ? explainAsJson : explain;
    if (plan.kind !== 'pipelines') {
      if (analyze) this.changeCatalog(plan, request.manifest);
      return isJson ? describe({ pipelines: [], slotCount: 0 }) : 'No pipelines: the statement needs only the catalog';
    }
    let text = describe(plan.outline ?? plan.spec);
    if (!analyze) return text;
    await this.execute(plan, request, DISCARD, ({ profiles }) => {
      // The counters of a sealed view would tell of the rows that it hides.
      if (!plan.outline) text = describe(plan.spec, profiles);
    });
    return text;
  }

  private changeCatalog(plan: Plan, manifest: Manifest): void {
    this.cancellation.throwIfCancelled();
    if (plan.kind !== 'catalog') return;
    const { permissions } = this.connection;
    const next = manifest.with(permissions ? admitEdit(permissions, manifest, plan) : plan);
    this.session.commit(next, new ChangeSet(manifest, next, touchedBy(plan)));
    this.changes += plan.changes ?? 0;
  }
}
