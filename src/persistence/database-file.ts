import type { Manifest } from '../storage/manifest.js';
import { isTemporary } from '../storage/names.js';
import { MorselError, reportFailure } from '../types/errors.js';
import type { Disk } from '../types/platform.js';
import { Checkpointer } from './checkpointer.js';
import type { ColumnCache } from './column-cache.js';
import { Difference, type TableEntry } from './difference.js';
import { bytesIn, ExtentStore } from './extent-store.js';
import { type FileState, movedCounters, stateOf } from './file-state.js';
import { GuardedDisk } from './guarded-disk.js';
import { firstHeaders, HEADERS_END } from './header.js';
import { Log } from './log.js';
import type { FileContent } from './read-file.js';
import {
  isWorthACheckpoint,
  isWorthMoving,
  isWorthRewriting,
  MAX_MOVE_ROUNDS,
  MAX_RECORD_SHARE,
} from './space-policy.js';

/**
 * The file of a database that is open for writing. It decides between the log and a checkpoint. The calls that save
 * rowsets may run beside anything, but no two of the others may overlap.
 */
export class DatabaseFile {
  private readonly store: ExtentStore;
  private readonly checkpointer: Checkpointer;
  /** A log that was found at opening is never continued, since its end may hold the remains of a record. */
  private log?: Log;
  /** The state that the file holds. Its version is pinned. */
  private state: FileState;
  /** The newest state that has been handed to `commit`. */
  private latest: FileState;
  private hasStaleHeader: boolean;
  private mayHaveGarbage = false;

  private constructor(
    disk: Disk,
    private readonly cache: ColumnCache,
    content: FileContent,
    private readonly isRelaxed: boolean,
  ) {
    this.store = new ExtentStore(cache, new GuardedDisk(disk), [content.header.manifest, content.header.log]);
    this.checkpointer = new Checkpointer(this.store, content);
    this.state = stateOf(cache.heap, content.manifest.pin());
    this.latest = this.state;
    this.hasStaleHeader = content.staleCopy !== undefined;
  }

  static async open(disk: Disk, cache: ColumnCache, content: FileContent, isRelaxed: boolean): Promise<DatabaseFile> {
    const { header, staleCopy } = content;
    if (header.generation === 0 && disk.size <= HEADERS_END) {
      // The length is set first, since it tells a file that a crash left half made from any other.
      await disk.resize(HEADERS_END);
      await disk.flush();
      await disk.write(0, firstHeaders(cache.reader.checksums));
      await disk.flush();
    } else if (staleCopy !== undefined || header.log.length > 0) {
      // The last owner was killed, so what has just been read may be in the host's cache only.
      await disk.flush();
    }
    return new DatabaseFile(disk, cache, content, isRelaxed);
  }

  /** Whether a sequence has given numbers that no `commit` has seen. */
  haveCountersMoved(manifest: Manifest): boolean {
    return !manifest.definitions.isEmpty && movedCounters(this.latest, stateOf(this.cache.heap, manifest)).length > 0;
  }

  /**
   * Makes the file hold this version. After a failure it holds the one before, as far as the disk allows. A version that
   * differs only by merges has the same rows, and so need not wait for a flush.
   */
  async commit(manifest: Manifest, isOnlyMerged: boolean): Promise<void> {
    const { cache, state } = this;
    const next = stateOf(cache.heap, manifest);
    const difference = new Difference(cache.heap, state, next);
    const waitsForFlush = !this.isRelaxed && (!isOnlyMerged || movedCounters(state, next).length > 0);
    this.latest = next;
    try {
      if (!difference.isEmpty) await (this.appendToLog(difference, waitsForFlush) ?? this.checkpoint(next, 'withLog'));
    } catch (error) {
      this.latest = state;
      this.mayHaveGarbage = true;
      // The commit may have reached the disk all the same, and a newer header takes it back.
      if (this.checkpointer.isInDoubt || this.log?.isSound === false)
        await this.checkpoint(state, 'withLog').catch(() => {});
      throw error;
    }
    this.mayHaveGarbage ||= difference.drops((entry) => cache.knows(entry));
    this.state = next;
    manifest.pin();
    state.manifest.unpin();
  }

  /** Writes rowsets that are not committed yet, and may never be, so that they can be evicted. */
  save(entries: readonly TableEntry[]): Promise<void> {
    return this.store.save(entries);
  }

  /** Saves a rowset that is about to be committed, unless the log can take it then. */
  async saveAhead(added: TableEntry): Promise<void> {
    if (!this.fitsRecord([added]) && !isTemporary(added.schema.name)) await this.save([added]);
  }

  /** Says that rowsets that were saved may not have been committed. */
  noteGarbage(): void {
    this.mayHaveGarbage = true;
  }

  /** Frees the memory and the pages of what commits have dropped. The memory is free when this returns its promise. */
  async tidy(): Promise<void> {
    const { store } = this;
    if (!this.mayHaveGarbage) return;
    this.cache.sweep();
    const { manifest, log } = this.checkpointer.header;
    const deadBytes = store.deadBytes - manifest.length - log.length;
    if (isWorthACheckpoint(deadBytes, bytesIn(store.liveExtents), manifest.length))
      await this.checkpoint(this.state, 'withLog').catch((error: unknown) =>
        reportFailure('A checkpoint failed, so the file keeps its rows but gives no space back yet', error),
      );
    this.mayHaveGarbage = false;
    await store.reclaim();
  }

  /** Moves extents from the end of the file into its gaps, and cuts it off behind them. */
  async shrink(): Promise<void> {
    const { store, checkpointer, state } = this;
    if (!this.isSettled) await this.checkpoint(state, 'withoutLog');
    await store.reclaim();
    await this.fillGaps();
    if (!this.isSettled || !isWorthRewriting(store.ends.actual, store.ends.ideal)) return;
    await checkpointer.move(state, store.segmentsBehindFirstGap, 'end').catch((error: unknown) => {
      // A disk without room for the copies keeps the file as it is.
      if (checkpointer.isInDoubt || !(error instanceof MorselError) || error.code !== 'IO') throw error;
    });
    await store.reclaim();
    await this.fillGaps();
  }

  /** A closed file has no log, whose end could be in doubt. If it must keep one, that is flushed. */
  async close(): Promise<void> {
    this.log?.stopTimer();
    await this.store.afterSaves();
    if (this.cache.heap.isRetired) return;
    const last = stateOf(this.cache.heap, this.state.manifest);
    if (this.isSettled && movedCounters(this.state, last).length === 0) return;
    await this.checkpoint(last, 'withoutLog').catch(() => this.log?.flush());
    await this.store.reclaim();
  }

  /** Whether the file is as a closed one is. */
  private get isSettled(): boolean {
    const { header, isInDoubt } = this.checkpointer;
    return header.log.length === 0 && !isInDoubt && !this.hasStaleHeader;
  }

  private async fillGaps(): Promise<void> {
    const { store, checkpointer, state } = this;
    for (let round = 0; round < MAX_MOVE_ROUNDS && this.isSettled; round++) {
      const { actual, ideal } = store.ends;
      if (!isWorthMoving(actual, ideal)) return;
      const isManifestBehind = round === 0 && checkpointer.header.manifest.position > ideal;
      if (!(await checkpointer.move(state, store.segmentsBehind(ideal), 'gaps', isManifestBehind))) return;
      await store.reclaim();
    }
  }

  private fitsRecord(entries: readonly TableEntry[]): boolean {
    return this.cache.unsavedBytesOf(entries) <= this.checkpointer.header.log.length * MAX_RECORD_SHARE;
  }

  /** Gives nothing if the changes are too many for the log. A checkpoint then takes no more flushes than it would. */
  private appendToLog(difference: Difference, waitsForFlush: boolean): Promise<void> | undefined {
    const { log, store } = this;
    if (!log || this.checkpointer.isInDoubt || !this.fitsRecord(difference.added)) return undefined;
    const { changes, extents } = store.describe(difference);
    const record = log.recordOf(changes);
    if (!record) return undefined;
    store.addReferences(extents);
    if (extents.length > 0) store.adopt(difference.added);
    return log.append(record, waitsForFlush);
  }

  private async checkpoint(state: FileState, manner: 'withLog' | 'withoutLog'): Promise<void> {
    const { checkpointer, store } = this;
    await checkpointer.write(state, manner);
    const { header } = checkpointer;
    this.log?.stopTimer();
    this.log = header.log.length > 0 ? new Log(store.disk, header, this.cache.reader.checksums) : undefined;
    this.hasStaleHeader = false;
    this.mayHaveGarbage = true;
  }
}
