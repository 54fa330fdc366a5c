import type { Table } from 'apache-arrow';
import { Script } from '../engine/script.js';
import { MorselError } from '../types/errors.js';
import type { WatchOptions } from './options.js';
import type { Runner } from './runner.js';
import { Subscription } from './subscription.js';

/** Runs a query now and after each commit to its tables or views. One run is under way at a time, so results come in order. */
export class Watch {
  private readonly controller = new AbortController();
  private readonly subscription: Subscription;
  private script?: Script;

  constructor(
    private readonly runner: Runner,
    private readonly sql: string,
    private readonly onResult: (table: Table) => unknown,
    private readonly options: WatchOptions,
  ) {
    this.subscription = new Subscription(runner, () => this.runOnce());
    if (options.signal?.aborted) return;
    options.signal?.addEventListener('abort', this.stop);
    this.subscription.start();
  }

  readonly stop = (): void => {
    this.options.signal?.removeEventListener('abort', this.stop);
    this.subscription.stop();
    this.controller.abort();
  };

  private async runOnce(): Promise<void> {
    const { subscription } = this;
    const { params, decimals, onError = console.error } = this.options;
    try {
      const table = await subscription.track(
        () => this.parse(),
        (source) => this.runner.query(source, params, { decimals, signal: this.controller.signal }),
      );
      if (!subscription.isStopped) await this.onResult(table);
    } catch (error) {
      if (!subscription.isStopped) queueMicrotask(() => onError(error));
    }
  }

  private parse(): Script {
    this.script ??= new Script(this.sql);
    const { statements } = this.script;
    if (statements.length === 1 && statements[0].statement.kind === 'query') return this.script;
    throw new MorselError('BINDER', 'db.watch takes one query, and no other statement');
  }
}
