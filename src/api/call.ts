import type { Caller } from '../pipeline/caller.js';
import type { Execution } from '../pipeline/execution.js';
import { explain, explainAsJson } from '../plan/explain.js';
import type { PipelinePlan, Plan } from '../plan/plan.js';
import { PlanContext, type PlanRequest, UnopenedFile } from '../plan/plan-context.js';
import { planStatement, planText } from '../plan/plan-statement.js';
import type { ParsedStatement, Statement } from '../sql/ast.js';
import type { Manifest } from '../storage/manifest.js';
import { TableVersion } from '../storage/table-version.js';
import { loadRegexLibrary, RegexLibraryNeeded } from '../types/regex-library.js';
import type { TypedValue } from '../types/value.js';
import type { Cancellation } from './cancellation.js';
import type { Connection } from './connection.js';
import { copyTo } from './copy-to.js';
import { openFiles, readsFiles } from './open-files.js';
import type { CallOptions } from './options.js';
import { DISCARD, type Output } from './output.js';
import type { Script } from './script.js';
import type { Session } from './session.js';

/** One call of the public interface: it takes each of its statements from a version, through a plan, to a commit. */
export class Call {
  changes = 0;
  /** A `BEGIN` changes it. */
  session: Session;

  constructor(
    readonly connection: Connection,
    readonly cancellation: Cancellation,
    private readonly options: CallOptions,
    readonly sql: string,
    private readonly parameters: readonly TypedValue[],
  ) {
    this.session = connection.session;
  }

  /** A reader pins the session's version at once. A writer first waits for its turn, and keeps it until it has committed. */
  async atVersion(writes: boolean, run: (request: PlanRequest) => Promise<unknown>): Promise<void> {
    const { session, sql } = this;
    const { engine, compactor } = this.connection;
    const turn = writes ? session.takeTurn(this.cancellation) : undefined;
    if (turn) await turn;
    let manifest: Manifest | undefined;
    try {
      manifest = session.head.pin();
      const parameterTypes = this.parameters.map(({ type }) => type);
      const parameters = [...this.parameters.map(({ value }) => value), BigInt(Date.now()) * 1000n];
      await run({ sql, heap: engine.heap, manifest, settings: session.settings, parameterTypes, parameters });
    } finally {
      manifest?.unpin();
      if (writes) session.endTurn();
    }
    // So that a dropped table's memory is free when the statement resolves.
    if (writes && compactor.stopping) await compactor.stopping;
  }

  async runStatement(script: Script, parsed: ParsedStatement, request: PlanRequest, output: Output): Promise<void> {
    const outer = parsed.statement;
    const statement = outer.kind === 'explain' ? outer.statement : outer;
    let plan: Plan | undefined = script.keptPlan(parsed, request);
    let context: PlanContext | undefined;
    let { files } = parsed;
    while (!plan) {
      context = new PlanContext(request, context?.files);
      context.isExplained = outer.kind === 'explain';
      if (readsFiles(statement, files))
        await openFiles(context, statement, files, this.connection.engine, this.cancellation);
      try {
        plan = planStatement(context, statement);
        if (plan.kind === 'pipelines' && !context.readsCatalog) script.keep(parsed, request, plan);
      } catch (error) {
        if (error instanceof RegexLibraryNeeded) await loadRegexLibrary();
        else if (!(error instanceof UnopenedFile)) throw error;
        else files = [...context.views].flatMap((view) => view.files);
      }
    }
    if (outer.kind === 'explain')
      plan = planText(new PlanContext(request), 'plan', await this.explain(plan, request, outer));
    if (plan.kind !== 'pipelines') this.changeCatalog(plan, request.manifest);
    else if (outer.kind === 'copyTo') await copyTo(this, plan, request, outer.file);
    else await this.execute(plan, request, output);
  }

  async execute(
    plan: PipelinePlan,
    { manifest, settings, parameters }: PlanRequest,
    output: Output,
    onProfiled?: (execution: Execution) => void,
  ): Promise<void> {
    const { engine, compactor } = this.connection;
    const { spec, target } = plan;
    const caller: Caller = {
      inputs: plan.inputs,
      result: output.open(engine.heap, plan.columns),
      onProgress: this.options.onProgress,
      nextVersion: manifest.version + 1,
      mergingRowsets: compactor.mergingRowsets,
    };
    const tables = plan.tables.map(({ schema }) => manifest.findTable(schema.name)?.tablets ?? []);
    await engine.execute(
      { spec, settings, parameters, tables, caller, isTimed: onProfiled !== undefined },
      this.cancellation,
      (execution) => {
        onProfiled?.(execution);
        if (!target || !caller.written) return;
        this.session.commit(manifest.withTable(target.name, new TableVersion(target, caller.written.tablets)));
        this.changes += caller.written.changes;
      },
    );
  }

  private async explain(
    plan: Plan,
    request: PlanRequest,
    { analyze, isJson }: Statement & { kind: 'explain' },
  ): Promise<string> {
    const describe = isJson ? explainAsJson : explain;
    if (plan.kind !== 'pipelines') {
      if (analyze) this.changeCatalog(plan, request.manifest);
      return isJson ? describe({ pipelines: [], slotCount: 0 }) : 'No pipelines: the statement needs only the catalog';
    }
    let text = describe(plan.spec);
    if (!analyze) return text;
    await this.execute(plan, request, DISCARD, ({ profiles }) => {
      text = describe(plan.spec, profiles);
    });
    return text;
  }

  private changeCatalog(plan: Plan, manifest: Manifest): void {
    this.cancellation.throwIfCancelled();
    if (plan.kind !== 'catalog') return;
    this.session.commit(manifest.with(plan));
    this.changes += plan.changes ?? 0;
  }
}
