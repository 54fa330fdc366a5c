import { toMorselError } from '../types/errors.js';
import { inZone } from '../types/time-zone.js';
import type { Heap } from '../wasm/heap.js';
import { attributeTo } from '../wasm/memory-errors.js';
import type { Caller } from './caller.js';
import { type DriverReport, type DriverSpec, DriverTask, type FactoryOf } from './driver-task.js';
import type { OperatorSpec } from './operator.js';
import { operatorsOf, type PipelineSpec, type QuerySpec } from './pipeline-spec.js';
import type { DriverProfile, PipelineProfile } from './profile.js';
import { QueryContext, type QueryData, type Round } from './query-context.js';
import type { Scheduler } from './scheduler.js';
import type { Recall, WorkerPool } from './worker-pool.js';

/** What the queries of one database share on the calling thread. */
export interface Runtime {
  readonly heap: Heap;
  readonly scheduler: Scheduler;
  readonly workers: WorkerPool;
  readonly factoryOf: FactoryOf;
}

export interface ExecutionRequest extends Pick<QueryData, 'settings' | 'parameters' | 'tables' | 'unreadRowsets'> {
  readonly spec: QuerySpec;
  readonly caller: Caller;
  readonly isTimed: boolean;
}

/** A pipeline that was split at its tail has two: the drivers before the gather, and the one after. */
export type PipelineRuns = PipelineProfile[];

interface SentDriver {
  readonly driver: DriverSpec;
  readonly onDone: (report: DriverReport) => void;
  readonly recall: Recall;
}

/** One run of a query, seen from the calling thread: it starts each pipeline in its turn, and waits for all drivers. */
export class Execution {
  /** There is an entry for each pipeline of the spec. */
  readonly profiles: PipelineRuns[];
  /** The first error or cancel sets this. */
  failure?: { readonly error: unknown };
  isOver = false;
  /** The number of pipelines that run, or have yet to start. */
  pipelinesLeft: number;
  readonly query: QueryContext;
  private readonly localTasks: Set<DriverTask>;
  /** For each pipeline, its drivers that have not ended. */
  private readonly unfinished: number[];
  /** For each pipeline, how many others it still waits for, and which wait for it. */
  private readonly awaitedCounts: number[];
  private readonly followers: number[][];
  /** The drivers that have not ended, and one more while pipelines are being started. */
  private activeCount = 0;
  private onOver?: () => void;

  /** With a `parent`, this is one round of a loop, and runs only that loop's pipelines. */
  constructor(
    private readonly runtime: Runtime,
    private readonly request: ExecutionRequest,
    private readonly parent?: Execution,
    private readonly loop?: number,
  ) {
    const { spec, settings, parameters, tables, unreadRowsets, caller } = request;
    const state = parent?.query.data.state ?? QueryContext.allocateState(runtime.heap, spec.slotCount);
    const roundArena = parent?.query.allocateRoundArena(spec.slotCount);
    const data = {
      state,
      roundArena,
      settings,
      parameters,
      tables,
      unreadRowsets,
      threads: parent?.query.data.threads ?? (caller.file?.loadsForProbes ? 1 : runtime.workers.threads),
    };
    this.localTasks = parent?.localTasks ?? new Set();
    this.query = new QueryContext(runtime.heap, data, () => this.wakeLocalTasks(), caller);
    this.query.startRound = (inner) => this.startRound(inner);
    this.query.enlist = (operator, count) => this.enlist(operator, count);
    this.query.wakeAfterEvents = () => {
      this.query.wakeOtherThreads();
      this.runtime.scheduler.yieldToHost(() => this.wakeLocalTasks());
    };
    this.query.outlast = (work) => {
      this.activeCount++;
      const leave = (): void => {
        if (--this.activeCount === 0) this.end();
      };
      work.then(leave, leave);
    };
    this.pipelinesLeft = spec.pipelines.filter((pipeline) => pipeline.loop === loop).length;
    this.profiles = spec.pipelines.map(() => []);
    this.unfinished = spec.pipelines.map(() => 0);
    this.awaitedCounts = spec.pipelines.map((pipeline) => (pipeline.loop === loop ? pipeline.after.length : -1));
    this.followers = spec.pipelines.map(() => []);
    for (const [position, { after }] of spec.pipelines.entries()) {
      for (const earlier of after) this.followers[earlier].push(position);
    }
  }

  /** A short query is over when this returns. `onOver` comes once every thread has left the query. */
  start(onOver: () => void): void {
    this.onOver = onOver;
    if (!this.parent)
      this.request.caller.result.attach?.(() => {
        if (!this.isOver) this.query.wake();
      });
    this.startPipelines(this.awaitedCounts.flatMap((count, position) => (count === 0 ? position : [])));
  }

  cancel(error: unknown): void {
    if (this.isOver || this.failure) return;
    this.parent?.cancel(error);
    this.failure = { error };
    this.query.cancel();
  }

  /** Call this once the execution is over, and a write's blocks have been retained. */
  free(): void {
    this.runtime.heap.free(this.query.arena);
  }

  /** The profile that is kept of a loop's pipeline is that of its first round. */
  private startRound(loop: number): Round {
    const round = new Execution(this.runtime, this.request, this, loop);
    this.activeCount++;
    round.start(() => {
      for (const [position, runs] of round.profiles.entries())
        if (this.profiles[position].length === 0) this.profiles[position] = runs;
      if (--this.activeCount === 0) this.end();
    });
    return round;
  }

  private enlist(operator: OperatorSpec, count: number): () => void {
    const { data } = this.query;
    const dop = Math.min(count + 1, data.threads);
    const onDone = ({ failure }: DriverReport): void => {
      if (failure) this.cancel(toMorselError(failure.error));
      if (--this.activeCount === 0) this.end();
    };
    const recalls: Recall[] = [];
    for (let index = 1; index < dop; index++) {
      const driver = { operators: [operator], index, dop, keepsOrder: false, isTimed: false };
      const recall = this.runtime.workers.run(index, driver, data, onDone);
      if (recall) recalls.push(recall);
    }
    this.activeCount += recalls.length;
    return () => {
      for (const recall of recalls) if (recall()) this.activeCount--;
    };
  }

  private wakeLocalTasks(): void {
    for (const task of this.localTasks) task.wake();
  }

  private startPipelines(positions: readonly number[]): void {
    this.activeCount++;
    const { pipelines } = this.request.spec;
    for (const position of positions) {
      const pipeline = pipelines[position];
      if (!this.query.isCancelled) this.guard(pipeline.operators[0], () => this.startPipeline(pipeline, position));
    }
    if (--this.activeCount === 0) this.end();
  }

  /** Work that a scheduler or a message started has no caller to throw to. */
  private guard({ title }: OperatorSpec, work: () => void): void {
    try {
      inZone(this.query.settings.timezone, work);
    } catch (error) {
      this.runtime.heap.inspectAfter(error);
      this.cancel(toMorselError(attributeTo(title, error)));
    }
  }

  private startPipeline(
    { operators, tail, keepsOrder = false, isBackward = false }: PipelineSpec,
    position: number,
  ): void {
    const { query } = this;
    const { factoryOf } = this.runtime;
    const dop = Math.max(
      1,
      Math.min(factoryOf(operators[0]).parallelism?.(operators[0], query) ?? 1, query.data.threads),
    );
    const isSplit = tail !== undefined && dop > 1;
    const chain = isSplit ? [...operators, tail.gatherSink] : tail ? [...operators, ...tail.operators] : operators;
    this.unfinished[position] = dop + Number(isSplit);
    this.startDrivers(position, chain, dop, isSplit || isBackward || (keepsOrder && dop > 1));
    if (isSplit) this.startDrivers(position, [tail.gatherSource, ...tail.operators], 1, false);
  }

  private startDrivers(position: number, operators: readonly OperatorSpec[], dop: number, keepsOrder: boolean): void {
    const { query, runtime } = this;
    for (const operator of operators) {
      try {
        runtime.factoryOf(operator).share?.(operator, query, dop);
      } catch (error) {
        throw attributeTo(operator.title, error);
      }
    }
    const profiles: DriverProfile[] = [];
    this.profiles[position].push(profiles);
    const sent: SentDriver[] = [];
    // The workers go first, since this thread may be busy with its own driver at once.
    for (let index = dop - 1; index >= 0; index--) {
      const driver: DriverSpec = { operators, index, dop, keepsOrder, isTimed: this.request.isTimed };
      const onDone = (report: DriverReport): void => {
        profiles[index] = report.profile;
        this.finishDriver(position, report);
      };
      const thread = this.request.spec.pipelines[position].isBackground ? query.data.threads - 1 : index;
      const recall = thread > 0 && runtime.workers.run(thread, driver, query.data, onDone);
      if (recall) {
        this.activeCount++;
        sent.push({ driver, onDone, recall });
      } else this.runHere(driver, onDone, sent);
    }
  }

  /** `sent` is the driver's siblings that went to workers. */
  private runHere(driver: DriverSpec, onDone: SentDriver['onDone'], sent: SentDriver[]): void {
    const { factoryOf, scheduler } = this.runtime;
    const task = new DriverTask(driver, this.query, factoryOf, scheduler, (report) => {
      this.localTasks.delete(task);
      this.takeOneBack(sent);
      onDone(report);
    });
    this.activeCount++;
    this.localTasks.add(task);
    scheduler.submit(task);
  }

  /**
   * A thread that is out of work does not wait for a worker that is slow to wake, or busy. The driver is still run, since
   * it may have a share of its own, and its siblings count on its end.
   */
  private takeOneBack(sent: SentDriver[]): void {
    for (let next = sent.pop(); next; next = sent.pop()) {
      if (!next.recall()) continue;
      const { driver, onDone } = next;
      this.activeCount--;
      this.guard(driver.operators[0], () => this.runHere(driver, onDone, sent));
      return;
    }
  }

  private finishDriver(position: number, { failure }: DriverReport): void {
    if (failure) this.cancel(toMorselError(failure.error));
    const hasEnded = --this.unfinished[position] === 0;
    this.activeCount--;
    if (hasEnded) this.pipelinesLeft--;
    if (hasEnded && position === this.request.spec.final) this.query.cancel();
    this.startPipelines(hasEnded ? this.followers[position].filter((next) => --this.awaitedCounts[next] === 0) : []);
  }

  private end(): void {
    for (const pipeline of this.request.spec.pipelines) {
      if (pipeline.loop !== this.loop) continue;
      for (const operator of operatorsOf(pipeline)) {
        const { release } = this.runtime.factoryOf(operator);
        if (release) this.guard(operator, () => release(operator, this.query));
      }
    }
    this.isOver = true;
    // A wait that is never answered would hold on to the memory.
    this.query.wake();
    this.onOver?.();
  }
}
