import type { ParameterValue } from '../../io/parameters.js';
import { FIRST_DEPTH } from '../../operators/watch/depth.js';
import type { PipelinePlan } from '../../plan/plan.js';
import type { PlanRequest } from '../../plan/plan-request.js';
import { isOfLikeSize } from '../../plan/size-guard.js';
import { planWatch, type WatchPlan } from '../../plan/watch/plan-watch.js';
import type { Query } from '../../sql/ast.js';
import type { TableVersion } from '../../storage/table-version.js';
import { MorselError } from '../../types/errors.js';
import type { Cache } from '../admission.js';
import type { Call } from '../call.js';
import type { Engine } from '../engine.js';
import { KeptPlan } from '../kept-plan.js';
import { DISCARD, type Output } from '../output.js';
import { Script } from '../script.js';
import { Backlog } from './backlog.js';
import { ResultDigest } from './result-digest.js';
import { WatchState } from './watch-state.js';

/** All the watches of a database keep at most this share of the memory that its tables leave. */
const MEMORY_SHARE = 1 / 4;
/** Each time that a state is refused or taken away, twice as many runs go whole before the next try, up to this many. */
const MAX_WHOLE_RUNS = 256;

/** New plans mean a new state, so only a great change in a table's size is reason for them. */
function isOfAnotherSize(table: TableVersion, planned: TableVersion): boolean {
  return !isOfLikeSize(table.rowCount, planned.rowCount);
}

/** A state at one version, and the commits since. */
interface Kept {
  readonly engine: Engine;
  readonly backlog: Backlog;
  state?: WatchState;
}

/**
 * The query of a watch. Each run gives its result at the version of that moment: from its state and the commits since the
 * last run if it can, and otherwise whole. One run is under way at a time.
 */
export class WatchedQuery extends Script implements Cache {
  /** Whether the last run gave its output a result, and one that differs from the result before. */
  hasNewResult = false;
  private readonly query: Query;
  private boundParameters?: ParameterValue[];
  /**
   * While this plan is current, so is all that was found out about the query: its state, `runsWhole` and `isOrdered`.
   */
  private basis?: KeptPlan;
  private runsWhole = false;
  private isOrdered = true;
  private kept?: Kept;
  private depth = FIRST_DEPTH;
  private lastResult?: ResultDigest;
  private isRunning = false;
  private isEvicted = false;
  private wholeRunsLeft = 0;
  private nextWholeRuns = 1;

  constructor(sql: string) {
    super(sql);
    const statement = this.statements.length === 1 ? this.statements[0].statement : undefined;
    if (statement?.kind !== 'query')
      throw new MorselError('BINDER', 'db.watch takes one query, and no other statement');
    this.query = statement.query;
  }

  get hasState(): boolean {
    return this.kept !== undefined;
  }

  get bytes(): number {
    return this.kept?.state?.bytes ?? 0;
  }

  /** A state holds for one set of values, whatever becomes of the caller's objects. */
  override bind(parameters: unknown): ParameterValue[] {
    this.boundParameters ??= super.bind(parameters);
    return this.boundParameters;
  }

  /** With `DISCARD` for its output it only applies the commits, so that they do not pile up. */
  async run(call: Call, output: Output): Promise<void> {
    this.hasNewResult = false;
    this.isRunning = true;
    try {
      await call.atVersion(false, (request) => this.runAt(call, request, output));
      await output.load?.();
    } catch (error) {
      this.dropState();
      this.basis = this.lastResult = undefined;
      throw error;
    } finally {
      this.isRunning = false;
      if (this.isEvicted) this.dropState();
    }
  }

  /** A state that is being read goes when the run ends. */
  evict(): void {
    this.backOff();
    this.isEvicted = true;
    if (!this.isRunning) this.dropState();
  }

  private async runAt(call: Call, request: PlanRequest, output: Output): Promise<void> {
    if (!this.basis?.holdsFor(request) || !this.basis.suits(request)) {
      this.dropState();
      this.basis = undefined;
      this.runsWhole = false;
    }
    const { backlog, state } = this.kept ?? {};
    if (!backlog || !state) return output === DISCARD ? undefined : this.start(call, request, output);
    if (await this.orNothing(call, this.catchUp(call, request, backlog, state))) {
      if (output === DISCARD || (await this.orNothing(call, this.read(call, request, state, output)))) return;
      this.backOff();
    }
    this.depth = state.wantedDepth;
    this.dropState();
    // The commits since this version have gone with the backlog, so a new state must start from a new one.
    return call.atVersion(false, (next) => this.runAt(call, next, output));
  }

  /** Builds a state if it may, and gives the result either way. */
  private async start(call: Call, request: PlanRequest, output: Output): Promise<void> {
    const { engine, session, guest } = call.connection;
    const [parsed] = this.statements;
    // A snapshot hears of no commits, and a connection's own limit leaves no room for what outlives a statement.
    const canKeep = session === (guest ?? engine) && guest?.limits.memoryLimit === undefined;
    const kept = canKeep && !this.runsWhole && this.wholeRunsLeft-- <= 0 ? this.beginKeeping(engine) : undefined;
    const planning = this.keptPlan(parsed, request)?.plan ?? call.planAndKeep(this, parsed, request);
    const whole = (planning instanceof Promise ? await planning : planning) as PipelinePlan;
    // A plan that cannot be kept has looked at files or at the catalog, whose changes no commit describes.
    if (this.namesRead() === undefined) this.isOrdered = true;
    else if (kept || !this.basis) {
      this.basis = new KeptPlan({ ...whole, isProvisional: false, sizeGuards: [] }, request, isOfAnotherSize);
      if (await this.orNothing(call, this.build(call, request, output, kept))) return;
      if (kept && !this.runsWhole) this.backOff();
    }
    this.dropState();
    await this.digesting(output, (digest) => call.execute(whole, request, digest));
  }

  private beginKeeping(engine: Engine): Kept {
    this.kept = { engine, backlog: new Backlog(engine) };
    engine.admission.caches.add(this);
    return this.kept;
  }

  private async build(call: Call, request: PlanRequest, output: Output, kept?: Kept): Promise<boolean> {
    const planning = call.plan<WatchPlan>(request, (context) => planWatch(context, this.query, this.depth));
    const plan = planning instanceof Promise ? await planning : planning;
    this.isOrdered = plan.isOrdered;
    this.runsWhole = !plan.result;
    if (!plan.result || !kept) return false;
    const { heap, admission } = kept.engine;
    const readsOldVersion = plan.states.some(({ steps }) => steps.some(({ oldTables }) => oldTables.length > 0));
    kept.backlog.follow(plan.result.tables, readsOldVersion);
    const others = [...admission.caches].reduce((bytes, cache) => bytes + cache.bytes, 0);
    const allowance = Math.max(0, (heap.limit - heap.kernels.storedBytes()) * MEMORY_SHARE - others);
    kept.state = new WatchState(heap, plan, this.depth, allowance);
    await kept.state.load(call, request);
    return this.read(call, request, kept.state, output);
  }

  private async catchUp(call: Call, request: PlanRequest, backlog: Backlog, state: WatchState): Promise<boolean> {
    const changes = backlog.take();
    try {
      return changes !== undefined && (await state.apply(call, request, changes));
    } finally {
      changes?.free();
    }
  }

  private async read(call: Call, request: PlanRequest, state: WatchState, output: Output): Promise<boolean> {
    if (state.isTouched) await this.digesting(output, (digest) => state.read(call, request, digest));
    this.nextWholeRuns = Math.max(1, this.nextWholeRuns - 1);
    return true;
  }

  private async digesting(output: Output, run: (digest: Output) => Promise<void>): Promise<void> {
    const digest = new ResultDigest(output, this.isOrdered);
    await output.load?.();
    output.rewind?.();
    await run(digest);
    digest.seal();
    this.hasNewResult = !this.lastResult?.equals(digest);
    this.lastResult = digest;
  }

  /**
   * A state may lack memory, or meet an error in a pair of rows that no version holds together. So its errors are not the
   * query's, which shows its own when it runs whole.
   */
  private orNothing({ cancellation }: Call, work: Promise<boolean>): Promise<boolean> {
    return work.catch((error) => {
      cancellation.throwIfCancelled();
      if (error instanceof MorselError && error.code !== 'INTERNAL') return false;
      throw error;
    });
  }

  private backOff(): void {
    this.wholeRunsLeft = this.nextWholeRuns;
    this.nextWholeRuns = Math.min(2 * this.nextWholeRuns, MAX_WHOLE_RUNS);
  }

  private dropState(): void {
    const { kept } = this;
    this.kept = undefined;
    this.isEvicted = false;
    kept?.engine.admission.caches.delete(this);
    kept?.backlog.close();
    kept?.state?.free();
  }
}
