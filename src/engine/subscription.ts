import type { Touched } from '../storage/change-set.js';
import { TouchedSoFar } from '../storage/change-set.js';
import type { CallOptions } from './call-options.js';
import type { CommitListener } from './commit-listeners.js';
import type { Connection } from './connection.js';
import type { Engine } from './engine.js';
import { type Ignored, ReadSet } from './read-set.js';
import { Script } from './script.js';

/** What runs the subscriber's queries. */
export interface QueryRunner {
  connect(): Connection;
  ipc(source: () => Script, parameters: [], options: CallOptions): Promise<Uint8Array>;
}

/**
 * Calls `update` after commits to the tables and views that its queries have read since the last call began. One call is
 * under way at a time, a burst of commits gives one, and none is missed. `update` must not reject.
 */
export class Subscription {
  /** Weak, so that a subscriber which outlives its database does not keep the memory. */
  private readonly engine: WeakRef<Engine>;
  private reads: ReadSet;
  /** What a query reads is known only when it ends. So each that is running notes every commit meanwhile. */
  private readonly running = new Set<TouchedSoFar>();
  private isStale = false;
  private isUpdating = false;
  private wasStopped = false;

  constructor(
    private readonly runner: QueryRunner,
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
    this.activeEngine?.commitListeners.delete(this.hear);
    this.activeEngine?.commitListeners.ofFunctions.delete(this.refresh);
    this.wasStopped = true;
    this.reads = new ReadSet(this.isIgnored);
  };

  /** Calls `update` at once, although nothing is stale yet. */
  start(): void {
    void this.updateAfter(undefined);
  }

  /** Calls `update` soon, as a commit would. */
  readonly refresh = (): void => {
    this.isStale = true;
    this.updateIfStale();
  };

  /** `run` must start the script at once, so that it reads the version of this moment. */
  async track<Result>(parse: () => Script, run: (source: () => Script) => Promise<Result>): Promise<Result> {
    const meanwhile = new TouchedSoFar();
    this.running.add(meanwhile);
    this.listen();
    let script: Script | undefined;
    try {
      return await run(() => {
        script = parse();
        return script;
      });
    } finally {
      this.running.delete(meanwhile);
      this.noteRead(script?.statements.length === 1 ? script.namesRead() : undefined, meanwhile);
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

  private noteRead(names: readonly string[] | undefined, meanwhile: Touched): void {
    const own = new ReadSet(this.isIgnored);
    own.add(names);
    this.isStale ||= own.isAffectedBy(meanwhile);
    this.reads.add(names);
    this.listen();
    this.updateIfStale();
  }

  private listen(): void {
    this.activeEngine?.commitListeners.ofFunctions.add(this.refresh);
    this.activeEngine?.commitListeners.add(this.hear, this.running.size > 0 ? undefined : this.reads.names);
  }

  private readonly hear: CommitListener = ({ touched }) => {
    for (const meanwhile of this.running) meanwhile.add(touched);
    this.isStale ||= this.reads.isAffectedBy(touched);
    this.updateIfStale();
  };

  private updateIfStale(): void {
    const engine = this.activeEngine;
    // A turn of the event loop gathers a burst of commits into one update.
    if (engine && this.isStale && !this.isUpdating)
      void this.updateAfter(new Promise((resolve) => engine.platform.yieldToHost(resolve)));
  }

  private async updateAfter(pause: Promise<void> | undefined): Promise<void> {
    this.isUpdating = true;
    if (pause) await pause;
    this.reads = new ReadSet(this.isIgnored);
    this.isStale = false;
    if (!this.isStopped) await this.update();
    this.isUpdating = false;
    this.updateIfStale();
  }
}
