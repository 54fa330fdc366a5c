import type { ArrowOptions } from '../engine/call-options.js';
import type { SnapshotSession } from '../engine/session.js';
import { Subscription } from '../engine/subscription.js';
import { WatchedQuery } from '../engine/watch/watched-query.js';
import type { RowsOptions, WatchOptions, WatchRowsOptions } from './options.js';
import { Runner, type Source } from './runner.js';

/**
 * A timer keeps a process alive, so a long wait is cut into steps of this length, and ends soon after its database has
 * closed.
 */
const MAX_TIMER_MS = 250;

/** Delivers a query's result now, and after each commit that changes it. Results come in order, one at a time. */
export class Watch {
  private readonly controller = new AbortController();
  private readonly subscription: Subscription;
  private query?: WatchedQuery;
  private isInCallback = false;
  /** No result is delivered before this time. */
  private notBefore = 0;
  /** Whether there has been a commit while no result could be delivered. */
  private isOwed = false;
  private timer?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly runner: Runner,
    private readonly sql: string,
    private readonly onResult: (result: never) => unknown,
    private readonly options: WatchOptions | WatchRowsOptions,
    /** The version of the moment in which the watch was asked for. */
    private first: SnapshotSession | undefined,
  ) {
    this.subscription = new Subscription(runner, () => this.update());
  }

  start(): void {
    this.subscription.start();
  }

  stop(): void {
    this.subscription.stop();
    this.controller.abort();
    this.query?.evict();
    clearTimeout(this.timer);
  }

  private get mayDeliver(): boolean {
    return !this.isInCallback && performance.now() >= this.notBefore;
  }

  private async update(): Promise<void> {
    const { subscription } = this;
    if (!this.mayDeliver) return this.holdBack();
    this.isOwed = false;
    try {
      const result = await subscription.track(
        () => this.parse(),
        (source) => this.run(source),
      );
      if (this.query?.hasNewResult) void this.deliver(() => this.onResult(result as never));
    } catch (error) {
      void this.deliver(() => Promise.reject(error));
    }
  }

  private parse(): WatchedQuery {
    this.query ??= new WatchedQuery(this.sql);
    return this.query;
  }

  private async run(source: Source): Promise<unknown> {
    const { as, interval, params, onError, ...given } = this.options;
    const options = { ...given, signal: this.controller.signal };
    const { first } = this;
    this.first = undefined;
    try {
      const runner = first ? this.runnerAt(first) : this.runner;
      return await (as === 'rows'
        ? runner.rows(source, params, options as RowsOptions)
        : runner.query(source, params, options as ArrowOptions));
    } finally {
      first?.end();
    }
  }

  /** Where there have been commits since the watch was asked for, its first result is still that of its first version. */
  private runnerAt(session: SnapshotSession): Runner {
    const connection = this.runner.connect();
    if (connection.session.published === session.head) return this.runner;
    this.subscription.refresh();
    return new Runner(() => ({ ...this.runner.connect(), session }));
  }

  /** The state follows the commits meanwhile, so that their old versions need not stay. */
  private async holdBack(): Promise<void> {
    const { query, runner, controller } = this;
    this.isOwed = true;
    this.resume();
    if (!query?.hasState) return;
    const catchUp = (source: Source): Promise<unknown> => runner.exec(source, [], { signal: controller.signal });
    await this.subscription.track(() => query, catchUp).catch((error) => this.report(error));
  }

  private async deliver(callback: () => unknown): Promise<void> {
    if (this.subscription.isStopped) return;
    this.isInCallback = true;
    this.notBefore = performance.now() + (this.options.interval ?? 0);
    try {
      await callback();
    } catch (error) {
      this.report(error);
    }
    this.isInCallback = false;
    this.resume();
  }

  private report(error: unknown): void {
    const { onError = console.error } = this.options;
    if (!this.subscription.isStopped) queueMicrotask(() => onError(error));
  }

  /** Asks for the result that is owed, now or when the interval is over. */
  private resume(): void {
    if (!this.isOwed || this.isInCallback || this.timer || this.subscription.isStopped) return;
    const wait = this.notBefore - performance.now();
    const wake = (): void => {
      this.timer = undefined;
      this.resume();
    };
    if (wait <= 0) this.subscription.refresh();
    else this.timer = setTimeout(wake, Math.min(Math.ceil(wait), MAX_TIMER_MS));
  }
}
