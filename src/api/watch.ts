import type { Table } from 'apache-arrow';
import type { Manifest } from '../storage/manifest.js';
import { MorselError } from '../types/errors.js';
import type { Engine } from './engine.js';
import type { WatchOptions } from './options.js';
import type { Runner } from './runner.js';
import { Script } from './script.js';

/** Runs a query now and after each commit to its tables or views. One run is under way at a time, so results come in order. */
export class Watch {
  private readonly controller = new AbortController();
  private readonly engine: Engine;
  private script?: Script;
  /** The version that the last run read. It is not pinned, and serves only to compare contents. */
  private seen?: Manifest;
  private isRunning = false;

  constructor(
    private readonly runner: Runner,
    private readonly sql: string,
    private readonly onResult: (table: Table) => unknown,
    private readonly options: WatchOptions,
  ) {
    this.engine = runner.connect().engine;
    if (options.signal?.aborted) return;
    options.signal?.addEventListener('abort', this.stop);
    this.refresh();
  }

  readonly stop = (): void => {
    this.options.signal?.removeEventListener('abort', this.stop);
    this.engine.commitListeners.delete(this.refresh);
    this.controller.abort();
  };

  private get isStopped(): boolean {
    return this.controller.signal.aborted || this.engine.isClosed;
  }

  private readonly refresh = (): void => {
    if (!this.isRunning && this.isStale()) void this.runWhileStale();
  };

  /** Without a plan, as when a table is not there yet, any change may matter. */
  private isStale(): boolean {
    const { seen, script } = this;
    const { head } = this.engine;
    if (!seen) return true;
    const namesRead = script?.namesRead();
    if (!namesRead && seen.schemas !== head.schemas) return true;
    const names = namesRead ?? head.namesTouchedSince(seen);
    return names.some(
      (name) =>
        seen.findTable(name)?.contents !== head.findTable(name)?.contents ||
        seen.findView(name) !== head.findView(name),
    );
  }

  private async runWhileStale(): Promise<void> {
    this.isRunning = true;
    while (this.isStale()) {
      // A turn of the event loop gathers a burst of commits into one run.
      if (this.seen) await new Promise<void>((resolve) => this.engine.platform.yieldToHost(resolve));
      if (this.isStopped) break;
      this.seen = this.engine.head;
      await this.runOnce();
    }
    this.isRunning = false;
    // Only a run shows what the query reads. The loop above has seen to the commits during it.
    if (!this.isStopped) this.engine.commitListeners.add(this.refresh, this.script?.namesRead());
  }

  private async runOnce(): Promise<void> {
    const { params, onError = console.error } = this.options;
    try {
      const table = await this.runner.query(() => this.parse(), params, { signal: this.controller.signal });
      if (!this.isStopped) await this.onResult(table);
    } catch (error) {
      if (!this.isStopped) queueMicrotask(() => onError(error));
    }
  }

  private parse(): Script {
    this.script ??= new Script(this.sql);
    const { statements } = this.script;
    if (statements.length === 1 && statements[0].statement.kind === 'query') return this.script;
    throw new MorselError('BINDER', 'db.watch takes one query, and no other statement');
  }
}
