import type { ColumnCache, Hold } from '../../persistence/column-cache.js';
import type { DatabaseFile } from '../../persistence/database-file.js';
import type { TableEntry } from '../../persistence/difference.js';
import type { Wakeable } from '../../pipeline/caller.js';
import type { ExecutionRequest } from '../../pipeline/execution.js';
import { isTemporary } from '../../storage/names.js';
import { type RowsetEntry, releaseEntry, retainEntry } from '../../storage/rowset.js';
import type { TableSchema } from '../../storage/schema.js';
import { mergeReadOf, type StoredRead } from '../../storage/stored-read.js';
import { physicalOf } from '../../types/sql-type.js';
import { awaited, type Steps } from '../../types/steps.js';
import type { Pointer } from '../../wasm/heap.js';
import type { FlatVector } from '../../wasm/vector.js';
import type { Cancellation } from '../cancellation.js';
import type { Lease } from '../store.js';
import { ruledOutRowsets } from './rule-out.js';
import { planReadsOf, storedReadsOf } from './stored-reads.js';

/** Less of the memory than this is not worth a flush. */
const MIN_SPILL_SHARE = 1 / 256;

/** The load goes on after a cancel, since another statement may be waiting for it too. */
function unlessCancelled(loading: Promise<void>, cancellation: Cancellation): Promise<void> {
  return new Promise((resolve, reject) => {
    loading.then(resolve, reject);
    cancellation.throwIfCancelled();
    cancellation.onCancel(reject);
  });
}

export class ExecutionLease implements Lease {
  readonly ready?: Promise<void>;
  readonly unreadRowsets?: ReadonlySet<number>;
  readonly loadsForProbes: boolean = false;
  private readonly holds: Hold[] = [];
  /** The statement's own rowsets that the cache has come to know, and would otherwise take for garbage. */
  private readonly spilled: RowsetEntry[] = [];
  private readonly mergeable = new Map<number, boolean>();
  /** What has been loaded for probes. */
  private readonly probed = new Set<Pointer>();
  /** The write that `saveAhead` has begun. */
  private saving?: Promise<void>;
  private isReleased = false;

  constructor(
    private readonly cache: ColumnCache,
    private readonly file: DatabaseFile | undefined,
    request: ExecutionRequest,
    cancellation: Cancellation,
  ) {
    let pointers = cache.pointersOf(storedReadsOf(request));
    if (!cache.areLoaded(pointers)) {
      const { ofTables } = planReadsOf(request.spec);
      const finders = ofTables.flatMap(({ finder }) => finder ?? []);
      this.unreadRowsets = ruledOutRowsets(cache, request, finders);
      pointers = cache.pointersOf(storedReadsOf(request, this.unreadRowsets));
      this.loadsForProbes = ofTables.some(({ isProbed }) => isProbed) && !cache.canKeep(pointers);
      if (this.loadsForProbes) pointers = cache.pointersOf(storedReadsOf(request, this.unreadRowsets, false));
    }
    const hold = cache.hold(pointers);
    this.holds.push(hold);
    this.ready = hold.ready && unlessCancelled(hold.ready, cancellation);
  }

  holdsForMerge(schema: TableSchema, entry: RowsetEntry): boolean {
    const { cache, mergeable } = this;
    if (!mergeable.has(entry.id)) {
      const pointers = cache.pointersOf([mergeReadOf(schema, [entry])]);
      mergeable.set(entry.id, cache.areLoaded(pointers));
      this.holds.push({ release: cache.pin(pointers) });
    }
    return mergeable.get(entry.id) === true;
  }

  *whileLoaded<Result>(reads: readonly StoredRead[], work: Steps<Result>, query: Wakeable): Steps<Result> {
    const hold = this.cache.hold(this.cache.pointersOf(reads));
    this.holds.push(hold);
    if (hold.ready) yield* this.waitFor(hold.ready, query);
    const result = yield* work;
    hold.release();
    return result;
  }

  *loadForProbes(read: StoredRead, keys: FlatVector, count: number, query: Wakeable): Steps<ReadonlySet<number>> {
    const { cache } = this;
    const [index] = read.indexes ?? [];
    const entries = read.entries.filter(({ indexes }) => {
      // A segment starts with the range of its values.
      const [segment] = cache.indexAt(indexes[index])?.source.segments ?? [];
      return !segment || cache.heap.kernels.meetsRange(segment, physicalOf(keys.type), keys.data, keys.validity, count);
    });
    const fresh = cache.pointersOf([{ ...read, entries }]).filter((pointer) => !this.probed.has(pointer));
    if (fresh.length > 0) {
      const hold = cache.hold(fresh);
      this.holds.push(hold);
      if (hold.ready) yield* this.waitFor(hold.ready, query);
      for (const pointer of fresh) this.probed.add(pointer);
    }
    return new Set(entries.map(({ id }) => id));
  }

  *saveAhead(schema: TableSchema, entry: RowsetEntry, query: Wakeable): Steps {
    yield* this.spill(schema, [entry], query);
    const unsaved = this.unsavedOf(schema, [entry]);
    if (unsaved.length === 0) return;
    this.saving = this.save(unsaved);
    // A statement that has failed or been cancelled meanwhile no longer waits for it.
    this.saving.catch(() => {});
  }

  *spill(schema: TableSchema, entries: readonly RowsetEntry[], query: Wakeable): Steps {
    const { cache, saving } = this;
    this.saving = undefined;
    if (saving) yield* this.waitFor(saving, query);
    const unsaved = cache.isCrowded ? this.unsavedOf(schema, entries) : [];
    if (unsaved.length === 0) return;
    yield* this.waitFor(this.save(unsaved), query);
    cache.trim(cache.heap.kernels.workingBytes());
  }

  release(): void {
    const { cache, spilled } = this;
    this.isReleased = true;
    for (const hold of this.holds) hold.release();
    if (spilled.length === 0 || cache.heap.isRetired) return;
    for (const entry of spilled) releaseEntry(cache.heap, entry);
    this.file?.noteGarbage();
  }

  /** The rowsets that the file lacks. Gives none unless they are worth a flush. */
  private unsavedOf(schema: TableSchema, entries: readonly RowsetEntry[]): TableEntry[] {
    const { cache, file } = this;
    if (!file || isTemporary(schema.name)) return [];
    const unsaved = entries.map((entry) => ({ schema, entry })).filter((added) => cache.unsavedBytesOf([added]) > 0);
    return cache.unsavedBytesOf(unsaved) < cache.heap.limit * MIN_SPILL_SHARE ? [] : unsaved;
  }

  private async save(unsaved: readonly TableEntry[]): Promise<void> {
    for (const { entry } of unsaved) {
      retainEntry(this.cache.heap, entry);
      this.spilled.push(entry);
    }
    await this.file?.save(unsaved);
    if (this.isReleased) this.file?.noteGarbage();
  }

  private waitFor(task: Promise<void>, query: Wakeable): Steps {
    return awaited(task, async (settled) => {
      await settled;
      if (!this.isReleased) query.wake();
    });
  }
}
