import type { Engine } from './engine.js';
import type { CallOptions } from './options.js';
import { type Ignored, ReadSet } from './read-set.js';
import type { Runner } from './runner.js';
import { Script } from './script.js';

/**
 * Calls `update` after commits to the tables and views that its queries have read since the last call began. One call is
 * under way at a time, a burst of commits gives one, and none is missed. `update` must not reject.
 */
export class Subscription {
  /** Weak, so that a subscriber which outlives its database does not keep the memory. */
  private readonly engine: WeakRef<Engine>;
  private reads: ReadSet;
  private isUpdating = false;
  private wasStopped = false;

  constructor(
    private readonly runner: Runner,
    private readonly update: () => Promise<void>,
    private readonly isIgnored: Ignored = () => false,
  ) {
    this.engine = new WeakRef(runner.connect().engine);
    this.reads = new ReadSet(isIgnored);
  }

  get isStopped(): boolean {
    return this.activeEngine === undefined;
  }

  readonly stop = (): void => {
    this.activeEngine?.commitListeners.delete(this.check);
    this.wasStopped = true;
    this.reads = new ReadSet(this.isIgnored);
  };

  /** Calls `update` at once, although nothing is stale yet. */
  start(): void {
    void this.updateAfter(undefined);
  }

  /** `run` must start the script at once, so that it reads the version of this moment. */
  async track<Result>(parse: () => Script, run: (source: () => Script) => Promise<Result>): Promise<Result> {
    const version = this.activeEngine?.head;
    let script: Script | undefined;
    try {
      return await run(() => {
        script = parse();
        return script;
      });
    } finally {
      if (version && !this.isStopped)
        this.reads.add(version, script?.statements.length === 1 ? script.namesRead() : undefined);
      // A commit may have come while the query ran.
      this.check();
    }
  }

  ipc(sql: string, options: CallOptions): Promise<Uint8Array> {
    return this.track(
      () => new Script(sql),
      (source) => this.runner.ipc(source, [], options),
    );
  }

  private get activeEngine(): Engine | undefined {
    const engine = this.engine.deref();
    return this.wasStopped || engine?.isClosed ? undefined : engine;
  }

  private readonly check = (): void => {
    const engine = this.activeEngine;
    if (!engine || this.isUpdating) return;
    if (!this.reads.isStaleAt(engine.head)) engine.commitListeners.add(this.check, this.reads.names);
    // A turn of the event loop gathers a burst of commits into one update.
    else void this.updateAfter(new Promise((resolve) => engine.platform.yieldToHost(resolve)));
  };

  private async updateAfter(pause: Promise<void> | undefined): Promise<void> {
    this.isUpdating = true;
    if (pause) await pause;
    this.reads = new ReadSet(this.isIgnored);
    if (!this.isStopped) await this.update();
    this.isUpdating = false;
    this.check();
  }
}
