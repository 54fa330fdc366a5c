import type { Caller } from '../pipeline/caller.js';
import { Execution } from '../pipeline/execution.js';
import { applySetting } from '../plan/apply-setting.js';
import { explain } from '../plan/explain.js';
import type { PipelinePlan, Plan } from '../plan/plan.js';
import { PlanContext, type PlanRequest } from '../plan/plan-context.js';
import { planStatement, planText } from '../plan/plan-statement.js';
import type { ParsedStatement, Statement } from '../sql/ast.js';
import type { Manifest } from '../storage/manifest.js';
import { TableVersion } from '../storage/table-version.js';
import type { TypedValue } from '../types/value.js';
import type { Cancellation } from './cancellation.js';
import type { Engine } from './engine.js';
import { openFiles, readsFiles } from './open-files.js';
import type { CallOptions } from './options.js';
import { DISCARD, type Output } from './output.js';
import type { Script } from './script.js';

function isWrite(statement: Statement): boolean {
  if (statement.kind === 'explain') return statement.analyze && isWrite(statement.statement);
  return statement.kind !== 'query' && statement.kind !== 'set';
}

/** One call of the public interface: it takes each of its statements from a version, through a plan, to a commit. */
export class Call {
  changes = 0;

  constructor(
    private readonly engine: Engine,
    private readonly cancellation: Cancellation,
    private readonly options: CallOptions,
    private readonly sql: string,
    private readonly parameters: readonly TypedValue[],
  ) {}

  /** Only the last statement's rows go to the output. */
  async runScript(script: Script, output: Output): Promise<void> {
    const { statements } = script;
    const loading = output.load?.();
    // It is awaited later, and must not count as unhandled until then.
    loading?.catch(() => {});
    for (const parsed of statements) {
      this.cancellation.throwIfCancelled();
      const { statement } = parsed;
      const target = parsed === statements[statements.length - 1] ? output : DISCARD;
      if (statement.kind === 'set') this.engine.settings = applySetting(this.engine.settings, statement, this.sql);
      else
        await this.atVersion(isWrite(statement), (request) =>
          this.runStatement(script, parsed, request, target, loading),
        );
    }
    if (loading) await loading;
  }

  /** A reader pins the latest version at once. A writer first waits for its turn, and keeps it until it has committed. */
  async atVersion(writes: boolean, run: (request: PlanRequest) => Promise<unknown>): Promise<void> {
    const { engine, sql } = this;
    const turn = writes ? engine.writers.acquire(this.cancellation) : undefined;
    if (turn) await turn;
    const manifest = engine.manifest.pin();
    try {
      const parameterTypes = this.parameters.map(({ type }) => type);
      await run({ sql, heap: engine.heap, manifest, settings: engine.settings, parameterTypes });
    } finally {
      manifest.unpin();
      if (writes) engine.writers.release();
    }
  }

  private async runStatement(
    script: Script,
    parsed: ParsedStatement,
    request: PlanRequest,
    output: Output,
    loading?: Promise<void>,
  ): Promise<void> {
    if (loading) await loading;
    const outer = parsed.statement;
    const statement = outer.kind === 'explain' ? outer.statement : outer;
    let plan: Plan | undefined = script.keptPlan(parsed, request);
    if (!plan) {
      const context = new PlanContext(request);
      if (readsFiles(statement, parsed.files))
        await openFiles(context, statement, parsed.files, this.engine.platform, this.cancellation);
      plan = planStatement(context, statement);
      if (plan.kind === 'pipelines') script.keep(parsed, request, plan);
    }
    if (outer.kind === 'explain')
      plan = planText(new PlanContext(request), 'plan', await this.explain(plan, request, outer.analyze));
    if (plan.kind === 'pipelines') await this.execute(plan, request, output);
    else this.changeCatalog(plan, request.manifest);
  }

  private async explain(plan: Plan, request: PlanRequest, analyze: boolean): Promise<string> {
    if (plan.kind === 'pipelines')
      return explain(plan.spec, analyze ? (await this.execute(plan, request, DISCARD, true)).profiles : undefined);
    if (analyze) this.changeCatalog(plan, request.manifest);
    return 'No pipelines: the statement needs only the catalog';
  }

  private changeCatalog(plan: Plan, manifest: Manifest): void {
    this.cancellation.throwIfCancelled();
    if (plan.kind === 'catalog') this.engine.publish(manifest.withTable(plan.name, plan.table));
  }

  async execute(
    plan: PipelinePlan,
    { manifest, settings }: PlanRequest,
    output: Output,
    isTimed = false,
  ): Promise<Execution> {
    const { engine, cancellation } = this;
    cancellation.throwIfCancelled();
    const caller: Caller = {
      inputs: plan.inputs,
      result: output.open(engine.heap, plan.columns, () => execution.wake()),
      onProgress: this.options.onProgress,
      nextVersion: manifest.version + 1,
    };
    const tables = plan.tables.map(({ schema }) => manifest.findTable(schema.name)?.tablets ?? []);
    const parameters = this.parameters.map(({ value }) => value);
    const execution: Execution = new Execution(engine.runtime, {
      spec: plan.spec,
      settings,
      parameters,
      tables,
      caller,
      isTimed,
    });
    try {
      engine.onExecution?.(execution);
      cancellation.onCancel((reason) => execution.cancel(reason));
      await new Promise<void>((resolve) => execution.start(resolve));
      cancellation.throwIfCancelled();
      if (execution.failure) throw execution.failure.error;
      if (plan.target && caller.written) {
        engine.publish(manifest.withTable(plan.target.name, new TableVersion(plan.target, caller.written.tablets)));
        this.changes += caller.written.changes;
      }
      return execution;
    } finally {
      cancellation.onCancel(undefined);
      execution.free();
    }
  }
}
