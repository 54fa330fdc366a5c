import { factoryOf } from '../operators/registry.js';
import type { Execution, Runtime } from '../pipeline/execution.js';
import { Scheduler } from '../pipeline/scheduler.js';
import { DEFAULT_SETTINGS, type Settings } from '../pipeline/settings.js';
import { WorkerPool } from '../pipeline/worker-pool.js';
import { Manifest } from '../storage/manifest.js';
import { MorselError, toMorselError } from '../types/errors.js';
import type { Platform } from '../types/platform.js';
import { retireHeap } from '../wasm/create-heap.js';
import type { Heap } from '../wasm/heap.js';
import type { Cancellation } from './cancellation.js';
import { WriterQueue } from './writer-queue.js';

/** The state of one open database, on its calling thread. */
export class Engine {
  readonly runtime: Runtime;
  readonly writers: WriterQueue = new WriterQueue();
  settings: Settings = DEFAULT_SETTINGS;
  /** The latest version. The engine holds one pin on it. */
  manifest: Manifest;
  /** Hears of each execution as it starts, which lets tests read its counters. */
  onExecution?: (execution: Execution) => void;
  private readonly calls = new Set<Cancellation>();
  private onIdle?: () => void;

  constructor(
    readonly platform: Platform,
    module: WebAssembly.Module,
    readonly heap: Heap,
    threads: number,
  ) {
    const workers = new WorkerPool(platform, module, heap, threads - 1);
    this.runtime = { heap, workers, factoryOf, scheduler: new Scheduler(platform.yieldToHost) };
    this.manifest = new Manifest(heap, 0, new Map());
  }

  /** Takes over the new version's pin. */
  publish(manifest: Manifest): void {
    this.manifest.unpin();
    this.manifest = manifest;
  }

  /** Runs one call of the public interface. It fails with its cancellation's reason, or with a `MorselError`. */
  async call<Result>(
    signal: AbortSignal | undefined,
    cancellation: Cancellation,
    body: () => Promise<Result>,
  ): Promise<Result> {
    if (signal?.aborted) throw signal.reason;
    if (this.runtime.workers.failure) throw this.runtime.workers.failure;
    const abort = (): void => cancellation.cancel(signal?.reason);
    signal?.addEventListener('abort', abort);
    this.calls.add(cancellation);
    try {
      return await body();
    } catch (error) {
      throw cancellation.cancelled ? cancellation.cancelled.reason : toMorselError(error);
    } finally {
      signal?.removeEventListener('abort', abort);
      this.calls.delete(cancellation);
      if (this.calls.size === 0) this.onIdle?.();
    }
  }

  /** Cancels every call, and waits until no thread touches the memory. */
  async close(): Promise<void> {
    const { workers } = this.runtime;
    if (this.calls.size > 0) {
      const idle = new Promise<void>((resolve) => {
        this.onIdle = resolve;
      });
      for (const call of this.calls) call.cancel(closedError());
      await workers.keepAliveDuring(idle);
    }
    await workers.close();
    retireHeap(this.heap);
  }
}

export function closedError(what = 'database'): MorselError {
  return new MorselError('CLOSED', `The ${what} is closed`);
}
