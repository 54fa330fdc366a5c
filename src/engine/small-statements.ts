import type { Expr } from '../expr/expr.js';
import { DirectRun } from '../operators/direct-run.js';
import type { Caller, WriteOutcome } from '../pipeline/caller.js';
import { operatorsOf, type QuerySpec } from '../pipeline/pipeline-spec.js';
import { SLICE_MS } from '../pipeline/scheduler.js';
import type { PipelinePlan } from '../plan/plan.js';
import type { PlanRequest } from '../plan/plan-request.js';
import type { Manifest } from '../storage/manifest.js';
import type { TableSchema } from '../storage/schema.js';
import { MorselError } from '../types/errors.js';
import { inZone } from '../types/time-zone.js';
import type { Input } from '../wasm/chunk-reader.js';
import { damagedMemory, Shortage } from '../wasm/memory-errors.js';
import type { Cancellation } from './cancellation.js';
import type { Connection } from './connection.js';
import type { Engine } from './engine.js';
import type { KeptPlan } from './kept-plan.js';
import type { Output } from './output.js';
import type { Script } from './script.js';
import type { Session } from './session.js';

/** A statement that was not small is tried again after this many runs. Each further failure multiplies the pause by this. */
const BACK_OFF = 4;
const MAX_PAUSE = BACK_OFF ** 5;
/** Longer rowsets are left to the background, so that a direct run's merges are short. */
const MAX_MERGED_ROWSET_ROWS = 1024;
/** These operators give at most one row for each row that the statement spells out, is given or looks up. */
const BOUNDED_KINDS = [
  'valuesScan',
  'inputScan',
  'pointLookup',
  'filter',
  'project',
  'limit',
  'write',
  'resultSink',
  'noopSink',
];

/** Whether a statement has run. A promise says that it has, and that its call must wait for this before it resolves. */
type Outcome = boolean | Promise<unknown>;

/** What a direct run needs of its `Call`. */
interface Call {
  readonly connection: Connection;
  readonly session: Session;
  readonly cancellation: Cancellation;
  requestAt(manifest: Manifest): PlanRequest;
  callerFor(plan: PipelinePlan, manifest: Manifest, output: Output, maxMergedRows: number): Caller;
  commit(manifest: Manifest, schema: TableSchema, written: WriteOutcome): void;
}

/** What is known of a plan's direct runs. */
interface History {
  run?: DirectRun;
  /** The plan calls nothing volatile and no user's code, so a run that is abandoned leaves no trace. */
  readonly isRepeatable: boolean;
  /** How many runs are to go the usual way first. */
  pause: number;
  nextPause: number;
}

/** Whether any expression in a part of a spec calls a volatile function or a user's. Shared parts are looked at once. */
function hasEffects(root: object): boolean {
  const parts = new Set<object>([root]);
  for (const part of parts) {
    const { kind, callId, definition } = part as Partial<Expr & { kind: 'call' }>;
    if (kind === 'call' && (callId !== undefined || definition !== undefined)) return true;
    for (const inner of Object.values(part)) if (inner && typeof inner === 'object') parts.add(inner);
  }
  return false;
}

/** On a file a write may come to wait for the disk, and would have to be abandoned. */
function historyOf(spec: QuerySpec, isOnFile: boolean): History {
  const isRepeatable = !hasEffects(spec);
  const isPossible =
    spec.pipelines.every(({ loop }) => loop === undefined) &&
    (isRepeatable ||
      (!isOnFile && spec.pipelines.flatMap(operatorsOf).every(({ kind }) => BOUNDED_KINDS.includes(kind))));
  return { isRepeatable, pause: isPossible ? 0 : Infinity, nextPause: BACK_OFF };
}

/** The usual way can wait for memory. It also words an error best, and may not even meet it. */
function mayRunAgain({ isRepeatable }: History, error: unknown): boolean {
  return error instanceof Shortage || (isRepeatable && error instanceof MorselError && error.code !== 'INTERNAL');
}

const ofEngines = new WeakMap<Engine, SmallStatements>();

/**
 * Runs statements that have kept plans from start to end, in one go. Nothing else happens meanwhile, so such a run needs
 * no admission and cannot be cancelled. If it turns out to be long or finds no memory, it is abandoned for the usual way.
 */
export class SmallStatements {
  /** The database holds the histories, and not the plans, since a history refers to its memory. */
  private readonly histories = new WeakMap<KeptPlan, History>();
  /** A user's function may call the database. */
  private isRunning = false;

  private constructor(private readonly engine: Engine) {}

  static of(engine: Engine): SmallStatements {
    let statements = ofEngines.get(engine);
    if (!statements) {
      statements = new SmallStatements(engine);
      ofEngines.set(engine, statements);
    }
    return statements;
  }

  /** Does all of a call of one statement, if that need wait for nothing: from `Call.atVersion` to its commit. */
  tryCall(call: Call, script: Script, output: Output): Outcome {
    if (script.statements.length !== 1 || !script.hasPlans || output.complete) return false;
    const { session } = call;
    const { compactor } = call.connection;
    const parsed = script.statements[0];
    const writes = parsed.statement.kind !== 'query';
    if (writes && (!session.writers?.isFree || compactor.isNearlyFull)) return false;
    const request = call.requestAt(writes ? session.head : session.published);
    const kept = script.keptPlan(parsed, request);
    if (!kept) return false;
    const manifest = request.manifest.pin();
    if (writes) session.takeTurn(call.cancellation);
    let outcome: Outcome;
    let durable: Promise<void> | undefined;
    try {
      outcome = this.tryPlan(call, kept, request, output);
    } catch (error) {
      throw this.engine.failureOf(error, call.cancellation);
    } finally {
      output.heldResult?.release();
      manifest.unpin();
      this.engine.userFunctions.afterCall(false);
      if (writes) durable = session.endTurn();
    }
    const stopping = writes ? compactor.stopping : undefined;
    if (outcome === true && !stopping) return durable ?? true;
    return outcome && Promise.all([outcome, durable, stopping]);
  }

  /** Stands in for `Call.execute`. The plan has been found to hold for this very request. */
  tryPlan(call: Call, kept: KeptPlan, request: PlanRequest, output: Output, inputs?: readonly Input[]): Outcome {
    const history = this.mayRun(call, kept.plan, output) && this.historyIfDue(kept, request);
    if (!history) return false;
    const { engine } = this;
    const { plan, tablets: tables } = kept;
    const { manifest, parameters, settings } = request;
    const run = history.run as DirectRun;
    const start = performance.now();
    const deadline = history.isRepeatable ? start + SLICE_MS : Infinity;
    const caller = call.callerFor(inputs ? { ...plan, inputs } : plan, manifest, output, MAX_MERGED_ROWSET_ROWS);
    const lease = engine.store?.lease(
      { spec: plan.spec, settings, parameters, tables, caller, isTimed: false },
      call.cancellation,
    );
    caller.file = lease;
    this.isRunning = true;
    try {
      // The usual way waits for the same columns, and hears if they cannot be loaded.
      lease?.ready?.catch(() => {});
      const data = { parameters, tables, unreadRowsets: lease?.unreadRowsets };
      if (lease?.ready || !inZone(settings.timezone, () => run.run(data, caller, deadline)))
        return this.abandon(history, output, true);
      // The fault may have been another query's, on another thread.
      if (engine.heap.kernels.isHeapDamaged()) throw damagedMemory();
      if (plan.target && caller.written) call.commit(manifest, plan.target, caller.written);
      history.nextPause = BACK_OFF;
    } catch (error) {
      history.run = undefined;
      const hasCommitted = plan.target !== undefined && call.session.head !== manifest;
      if (hasCommitted || !mayRunAgain(history, error)) throw error;
      return this.abandon(history, output, error instanceof Shortage);
    } finally {
      this.isRunning = false;
      run.free();
      lease?.release();
    }
    return engine.runtime.scheduler.charge(performance.now() - start) ?? true;
  }

  /** A connection's limits and the write gate are left to the usual way. */
  private mayRun({ connection }: Call, { target }: PipelinePlan, output: Output): boolean {
    const { engine } = this;
    const isWatched = connection.guest || (target && connection.permissions) || engine.onExecution;
    const isWhole = output.rewind !== undefined && !output.reader && output.isLoaded !== false;
    return !isWatched && isWhole && !this.isRunning && !engine.isClosed && engine.runtime.scheduler.isIdle;
  }

  private historyIfDue(kept: KeptPlan, { heap, settings }: PlanRequest): History | undefined {
    const { spec } = kept.plan;
    let history = this.histories.get(kept);
    if (!history) {
      history = historyOf(spec, this.engine.store !== undefined);
      this.histories.set(kept, history);
    }
    if (history.pause > 0) {
      history.pause--;
      return undefined;
    }
    if (history.run) return history;
    const { factoryOf } = this.engine.runtime;
    // The plan's first run may still be waiting for a rare operator.
    if (!spec.pipelines.flatMap(operatorsOf).every(factoryOf)) return undefined;
    const run = new DirectRun(heap, spec, settings, factoryOf);
    // A table changes but little before its plans are made anew, so this is asked once.
    if (run.hasLongScan(kept.tablets)) history.pause = Infinity;
    else history.run = run;
    return history.run && history;
  }

  /** Leaves the statement to the usual way: this time or, if it `pauses`, for its next runs too. */
  private abandon(history: History, output: Output, pauses: boolean): false {
    output.rewind?.();
    history.run = undefined;
    if (pauses) {
      history.pause = history.nextPause;
      history.nextPause = Math.min(history.nextPause * BACK_OFF, MAX_PAUSE);
    }
    return false;
  }
}
