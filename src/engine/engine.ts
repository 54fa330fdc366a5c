import { createCatalog } from '../functions/built-ins.js';
import type { FunctionCatalog } from '../functions/catalog.js';
import { FileStore } from '../io/files/file-store.js';
import { factoryOf, loadOperators } from '../operators/registry.js';
import { Execution, type ExecutionRequest, type Runtime } from '../pipeline/execution.js';
import { operatorsOf } from '../pipeline/pipeline-spec.js';
import { Scheduler } from '../pipeline/scheduler.js';
import { DEFAULT_SETTINGS, type Settings } from '../pipeline/settings.js';
import { WorkerPool } from '../pipeline/worker-pool.js';
import type { ChangeSet } from '../storage/change-set.js';
import { Manifest } from '../storage/manifest.js';
import { entriesOf, loadedBytesOf } from '../storage/rowset.js';
import { MorselError, toMorselError } from '../types/errors.js';
import type { Platform } from '../types/platform.js';
import { retireHeap } from '../wasm/create-heap.js';
import type { Heap } from '../wasm/heap.js';
import { attributeTo, damagedMemory } from '../wasm/memory-errors.js';
import { Admission } from './admission.js';
import type { Cancellation } from './cancellation.js';
import { CommitListeners } from './commit-listeners.js';
import { ScriptCache } from './script-cache.js';
import type { Session } from './session.js';
import type { SessionNames } from './session-names.js';
import type { Durability, Store } from './store.js';
import type { Ticket } from './ticket.js';
import { UserFunctions } from './user-functions.js';
import { WriterQueue } from './writer-queue.js';

/** The state of one open database, on its calling thread. */
export class Engine implements Session {
  readonly runtime: Runtime;
  readonly files: FileStore;
  readonly admission: Admission;
  readonly functions: FunctionCatalog = createCatalog();
  readonly userFunctions: UserFunctions;
  readonly writers: WriterQueue = new WriterQueue();
  readonly commitListeners: CommitListeners = new CommitListeners();
  settings: Settings;
  readonly names: SessionNames = { variables: new Map(), prepared: new Map(), scripts: new ScriptCache() };
  head: Manifest;
  store?: Store;
  durability?: Durability;
  readonly firstMergeableVersion: number = 0;
  /** Hears of each commit once the memory of the version before it has been given back. */
  afterCommit?: (changes: ChangeSet) => void;
  isClosed = false;
  /** This is set once a fault may have damaged the memory. Every later call fails with it. */
  damage?: MorselError;
  /** Hears of each execution as it starts, which lets tests read its counters. Small statements then make one too. */
  onExecution?: (execution: Execution) => void;
  private readonly calls = new Set<Cancellation>();
  private onIdle?: () => void;

  constructor(
    readonly platform: Platform,
    module: WebAssembly.Module,
    readonly heap: Heap,
    threads: number,
    /** What `RESET` goes back to. */
    readonly initialSettings: Settings = DEFAULT_SETTINGS,
  ) {
    this.settings = initialSettings;
    const workers = new WorkerPool(platform, module, heap, threads - 1);
    this.runtime = { heap, workers, factoryOf, scheduler: new Scheduler(platform.yieldToHost) };
    this.files = new FileStore(platform.files);
    this.userFunctions = new UserFunctions(
      this.functions,
      this.commitListeners.ofFunctions,
      heap,
      platform.yieldToHost,
    );
    this.head = new Manifest(heap, 0);
    this.admission = new Admission(this);
  }

  get published(): Manifest {
    return this.durability?.published ?? this.head;
  }

  supersededBytes(): number {
    const entries = this.head.tables.values().flatMap(({ tablets }) => entriesOf(tablets));
    return entries.reduce((bytes, entry) => bytes - loadedBytesOf(this.heap, entry), this.heap.kernels.storedBytes());
  }

  takeTurn(cancellation: Cancellation): Promise<void> | undefined {
    return this.writers.acquire(cancellation);
  }

  endTurn(): Promise<void> | undefined {
    const durable = this.durability?.whenDurable();
    this.writers.release();
    return durable;
  }

  commit(manifest: Manifest, changes?: ChangeSet): void {
    const before = this.head;
    this.head = manifest;
    if (this.durability) this.durability.submit(manifest, changes);
    // Listeners may read the deleted rows, which the old version still holds.
    else if (changes) this.commitListeners.announce(changes);
    before.unpin();
    if (changes) this.afterCommit?.(changes);
  }

  /** Runs work that `close` must stop and wait for. It fails with its cancellation's reason, or with a `MorselError`. */
  async call<Result>(
    signal: AbortSignal | undefined,
    cancellation: Cancellation,
    body: () => Promise<Result>,
  ): Promise<Result> {
    if (signal?.aborted) throw signal.reason;
    if (this.isClosed) throw closedError();
    if (this.damage) throw this.damage;
    const abort = (): void => cancellation.cancel(signal?.reason);
    signal?.addEventListener('abort', abort);
    this.calls.add(cancellation);
    try {
      return await body();
    } catch (error) {
      throw this.failureOf(error, cancellation);
    } finally {
      signal?.removeEventListener('abort', abort);
      cancellation.end();
      this.calls.delete(cancellation);
      this.userFunctions.afterCall(this.calls.size === 0);
      if (this.calls.size === 0) this.onIdle?.();
    }
  }

  /** What a call that met this error rejects with. If it may have damaged the memory, every other call fails too. */
  failureOf(error: unknown, { cancelled }: Cancellation): unknown {
    const { reason } = cancelled ?? { reason: toMorselError(attributeTo('the statement', error)) };
    if (error !== cancelled?.reason) this.heap.inspectAfter(error);
    this.stopIfDamaged(reason);
    return reason;
  }

  /** Runs pipelines to their end. `use` comes only after a success, and before the query's arena is freed. */
  async execute(
    request: ExecutionRequest,
    cancellation: Cancellation,
    use: (execution: Execution) => Promise<void> | void,
    ticket?: Ticket,
  ): Promise<void> {
    for (const pipeline of request.spec.pipelines) {
      const loading = loadOperators(operatorsOf(pipeline));
      if (loading) await loading;
    }
    const lease = this.store?.lease(request, cancellation);
    request.caller.file = lease;
    try {
      if (lease?.ready) await lease.ready;
      await this.runPipelines(
        lease ? { ...request, unreadRowsets: lease.unreadRowsets } : request,
        cancellation,
        use,
        ticket,
      );
    } finally {
      lease?.release();
    }
  }

  /** Cancels every call, and waits until no thread touches the memory. */
  async close(): Promise<void> {
    const { workers } = this.runtime;
    this.isClosed = true;
    this.commitListeners.clear();
    this.admission.evictCaches();
    if (this.calls.size > 0) {
      const idle = new Promise<void>((resolve) => {
        this.onIdle = resolve;
      });
      for (const call of this.calls) call.cancel(closedError());
      await workers.keepAliveDuring(idle);
    }
    try {
      await this.store?.close();
    } finally {
      await workers.close();
      retireHeap(this.heap);
    }
  }

  private async runPipelines(
    request: ExecutionRequest,
    cancellation: Cancellation,
    use: (execution: Execution) => Promise<void> | void,
    ticket?: Ticket,
  ): Promise<void> {
    cancellation.throwIfCancelled();
    const execution = new Execution(this.runtime, request);
    try {
      ticket?.enter(execution);
      this.onExecution?.(execution);
      cancellation.onCancel((reason) => execution.cancel(reason));
      await new Promise<void>((resolve) => execution.start(resolve));
      cancellation.throwIfCancelled();
      if (execution.failure) throw execution.failure.error;
      // The fault may have been another query's, on another thread.
      if (this.heap.kernels.isHeapDamaged()) throw damagedMemory();
      const using = use(execution);
      if (using) await using;
    } finally {
      cancellation.onCancel(undefined);
      ticket?.leave();
      execution.free();
    }
  }

  private stopIfDamaged(cause: unknown): void {
    if (this.damage || !this.heap.kernels.isHeapDamaged()) return;
    this.damage = damagedMemory(cause);
    this.heap.isRetired = true;
    for (const call of this.calls) call.cancel(this.damage);
  }
}

export function closedError(what = 'database'): MorselError {
  return new MorselError('CLOSED', `The ${what} is closed`);
}
