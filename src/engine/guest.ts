import type { Settings } from '../pipeline/settings.js';
import type { Permissions } from '../plan/permissions.js';
import { ChangeSet, touchedBy } from '../storage/change-set.js';
import type { Manifest } from '../storage/manifest.js';
import { TEMP_SCHEMA } from '../storage/names.js';
import type { Rights } from '../storage/rights.js';
import { MorselError, reportFailure } from '../types/errors.js';
import { ColumnsTooLarge, outOfMemory, Shortage } from '../wasm/memory-errors.js';
import { Cancellation } from './cancellation.js';
import { Deadline } from './deadline.js';
import { closedError, type Engine } from './engine.js';
import { guestRules, hasGuestRules } from './load-guest-rules.js';
import { ScriptCache } from './script-cache.js';
import type { Session } from './session.js';
import type { SessionNames } from './session-names.js';
import type { WriterQueue } from './writer-queue.js';

export interface GuestLimits {
  /** The longest that one call may take, in milliseconds. */
  readonly timeout?: number;
  readonly maxRows?: number;
  /**
   * A limit in bytes that holds three times: for one statement, for all the temporary tables, and for all the
   * variables.
   */
  readonly memoryLimit?: number;
}

let guestCount = 0;

/** The session of `db.connect`. It shares the database's versions and writers' turn, and has all else to itself. */
export class Guest implements Session {
  readonly permissions: Permissions;
  settings: Settings;
  readonly names: SessionNames = { variables: new Map(), prepared: new Map(), scripts: new ScriptCache() };
  readonly firstMergeableVersion: number = 0;
  /** Each ends a call, a transaction, a snapshot or a watch of the connection's. */
  readonly onClose: Set<() => unknown> = new Set();
  /** Weak, so that a connection which outlives its database does not keep the memory. */
  private readonly engine: WeakRef<Engine>;
  private readonly tempPrefix: string = `#${++guestCount}.`;

  constructor(
    engine: Engine,
    /** What `RESET` goes back to. */
    readonly initialSettings: Settings,
    rights: Rights,
    isReadOnly: boolean,
    readonly limits: GuestLimits,
  ) {
    this.engine = new WeakRef(engine);
    const settings = { ...initialSettings, search_path: [] };
    const trusted: Permissions['trusted'] = () => ({ settings, variables: this.engineOf().names.variables });
    this.settings = initialSettings;
    this.permissions = { isReadOnly, rights, tempPrefix: this.tempPrefix, memoryLimit: limits.memoryLimit, trusted };
  }

  get head(): Manifest {
    return this.engineOf().head;
  }

  get published(): Manifest {
    return this.engineOf().published;
  }

  get writers(): WriterQueue {
    return this.engineOf().writers;
  }

  takeTurn(cancellation: Cancellation): Promise<void> | undefined {
    return this.writers.acquire(cancellation);
  }

  endTurn(): Promise<void> | undefined {
    return this.engineOf().endTurn();
  }

  commit(manifest: Manifest, changes?: ChangeSet): void {
    this.engineOf().commit(manifest, changes);
  }

  /** Works as `Engine.call` does, within the connection's time and life. */
  async call<Result>(
    signal: AbortSignal | undefined,
    cancellation: Cancellation,
    body: () => Promise<Result>,
  ): Promise<Result> {
    const { timeout } = this.limits;
    if (timeout !== undefined) {
      cancellation.deadline = new Deadline(timeout, () =>
        cancellation.cancel(
          new MorselError('LIMIT', `The statement ran for over ${timeout} ms, the connection's timeout`),
        ),
      );
      cancellation.deadline.resume();
    }
    let running: Promise<Result> | undefined;
    const stop = (): unknown => {
      cancellation.cancel(closedError('connection'));
      return running;
    };
    this.onClose.add(stop);
    try {
      running = this.engineOf().call(signal, cancellation, body);
      return await running;
    } catch (error) {
      throw error instanceof MorselError && !cancellation.cancelled ? this.errorToShow(error) : error;
    } finally {
      this.onClose.delete(stop);
      cancellation.deadline?.pause();
    }
  }

  /** The text with the temporary objects under the names that the connection knows them by. */
  textToShow(text: string): string {
    return text.replaceAll(this.tempPrefix + TEMP_SCHEMA, TEMP_SCHEMA);
  }

  /** Stops all that is under way. The temporary objects go at once, or when the writers' turn is free. */
  async close(): Promise<void> {
    await Promise.allSettled(Array.from(this.onClose, (end) => end()));
    const engine = this.engine.deref();
    // Until the rules for guests have loaded, no connection has planned a statement, and so none has made anything.
    if (!engine || engine.isClosed || !hasGuestRules()) return;
    this.dropTemporaries(engine).catch((error: unknown) => {
      if (!engine.isClosed) reportFailure("A closed connection's temporary objects could not be dropped", error);
    });
  }

  private engineOf(): Engine {
    const engine = this.engine.deref();
    if (!engine) throw closedError();
    return engine;
  }

  private async dropTemporaries(engine: Engine): Promise<void> {
    const [rules, cancellation] = [guestRules(), new Cancellation()];
    await engine.call(undefined, cancellation, async () => {
      const turn = engine.writers.acquire(cancellation, false);
      if (turn) await turn;
      try {
        const { head } = engine;
        const edit = rules.droppingTemporaries(this.permissions, head);
        const touched = touchedBy(edit);
        const next = touched.names.size > 0 && head.with(edit);
        if (next) engine.commit(next, new ChangeSet(head, next, touched));
      } finally {
        engine.endTurn();
      }
    });
  }

  /** A confined connection is not told how much memory the database uses, where its file is, or what else lies there. */
  private errorToShow(error: MorselError): MorselError {
    const { schema, files } = this.permissions.rights ?? {};
    if (schema && (error instanceof Shortage || error instanceof ColumnsTooLarge))
      return outOfMemory('the database has no room for this statement');
    const isOfStorage = error.code === 'CORRUPT' || (error.code === 'IO' && !files);
    if (schema && isOfStorage && this.engine.deref()?.store)
      return new MorselError(error.code, 'A file of the database cannot be read or written');
    const message = this.textToShow(error.message);
    return message === error.message
      ? error
      : new MorselError(error.code, message, { line: error.line, column: error.column });
  }
}
