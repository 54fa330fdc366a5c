import { isLibraryLoaded } from '../functions/built-ins.js';
import { FUNCTION_HOSTS } from '../functions/user/links.js';
import { MorselError } from '../types/errors.js';
import type { Platform, WorkerHandle } from '../types/platform.js';
import type { Heap } from '../wasm/heap.js';
import { newClaim, tryClaim } from './driver-claim.js';
import type { DriverReport, DriverSpec } from './driver-task.js';
import type { QueryData } from './query-context.js';
import { type FromWorker, fromErrorData, type ToWorker } from './worker-protocol.js';

type Worker = WorkerHandle<ToWorker, FromWorker>;

interface RemoteTask {
  readonly worker: Worker;
  readonly onDone: (report: DriverReport) => void;
}

/** Takes a driver back unless its worker has begun it, and returns whether it did. `onDone` then never comes. */
export type Recall = () => boolean;

/** The calling thread's side of its workers. They start in the background, and one that cannot, or dies, is done without. */
export class WorkerPool {
  private readonly workers: Worker[] = [];
  private readonly running: Worker[] = [];
  private readonly tasks = new Map<number, RemoteTask>();
  private readonly started: Promise<unknown>;
  private nextTask = 0;
  private waiterCount = 0;
  private isClosed = false;

  constructor(
    platform: Platform,
    module: WebAssembly.Module,
    private readonly heap: Heap,
    workerCount: number,
  ) {
    const start: ToWorker = { kind: 'start', module, memory: heap.memory, limit: heap.limit };
    this.started = Promise.allSettled(Array.from({ length: workerCount }, () => this.startWorker(platform, start)));
  }

  /** The calling thread and the workers that run. */
  get threads(): number {
    return 1 + this.running.length;
  }

  async whenStarted(): Promise<void> {
    await this.keepAliveDuring(this.started);
  }

  /** Workers keep the process alive only while somebody waits for them. */
  async keepAliveDuring<Result>(promise: Promise<Result>): Promise<Result> {
    if (this.waiterCount++ === 0) for (const worker of this.workers) worker.keepAlive(true);
    try {
      return await promise;
    } finally {
      if (--this.waiterCount === 0) for (const worker of this.workers) worker.keepAlive(false);
    }
  }

  /** Thread 0 is the calling one, so the workers count from 1. Gives nothing if too few are left. */
  run(
    thread: number,
    driver: DriverSpec,
    query: QueryData,
    onDone: (report: DriverReport) => void,
  ): Recall | undefined {
    const worker = this.running[thread - 1];
    if (!worker) return undefined;
    const task = this.nextTask++;
    const claim = newClaim();
    worker.send({ kind: 'run', task, claim, needsLibrary: isLibraryLoaded(), query, driver });
    this.tasks.set(task, { worker, onDone });
    return () => tryClaim(claim) && this.tasks.delete(task);
  }

  /** No driver may be running. */
  async close(): Promise<void> {
    this.isClosed = true;
    await this.keepAliveDuring(Promise.all(this.workers.map((worker) => worker.terminate())));
  }

  private startWorker(platform: Platform, start: ToWorker): Promise<void> {
    return new Promise((resolve) => {
      const worker: Worker = platform.startWorker();
      this.workers.push(worker);
      worker.onMessage((message) => {
        if (message.kind === 'done') return this.finishTask(message);
        if (message.kind === 'call') return FUNCTION_HOSTS.get(this.heap)?.serve(worker, message.mailbox);
        this.running.push(worker);
        resolve();
      });
      worker.onFailure((cause) => {
        if (this.running.includes(worker) && !this.isClosed) void this.bury(worker, cause);
        resolve();
      });
      worker.keepAlive(false);
      worker.send(start);
    });
  }

  private finishTask({ task, profile, error }: FromWorker & { kind: 'done' }): void {
    const remote = this.tasks.get(task);
    this.tasks.delete(task);
    remote?.onDone({
      profile,
      failure: error && {
        error: FUNCTION_HOSTS.get(this.heap)?.errorOf(remote.worker, error.message) ?? fromErrorData(error),
      },
    });
  }

  /** A driver writes only to its query's arena and the allocator, so tables are intact if the allocator is. */
  private async bury(dead: Worker, cause: unknown): Promise<void> {
    this.running.splice(this.running.indexOf(dead), 1);
    await dead.terminate();
    if (!this.heap.isRetired) this.heap.kernels.verifyHeap();
    const error = new MorselError('INTERNAL', 'A worker thread died while it ran this statement', { cause });
    for (const [task, { worker, onDone }] of this.tasks) {
      if (worker !== dead) continue;
      this.tasks.delete(task);
      onDone({ profile: [], failure: { error } });
    }
  }
}
