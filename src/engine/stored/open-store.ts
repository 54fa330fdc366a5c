import { lacksFunctions, loadLibrary } from '../../functions/built-ins.js';
import { Checksums } from '../../persistence/checksums.js';
import { ColumnCache } from '../../persistence/column-cache.js';
import { DatabaseFile } from '../../persistence/database-file.js';
import { ExtentReader, type Source } from '../../persistence/extent-reader.js';
import { readDatabaseFile } from '../../persistence/read-file.js';
import type { ExecutionRequest } from '../../pipeline/execution.js';
import type { StoredRead } from '../../storage/stored-read.js';
import { MorselError } from '../../types/errors.js';
import { fileOfContent } from '../../types/memory-file.js';
import type { Disk, Platform } from '../../types/platform.js';
import { parseUrl } from '../../types/url.js';
import type { Cancellation } from '../cancellation.js';
import { closedError, type Engine } from '../engine.js';
import type { Lease, Store } from '../store.js';
import { ExecutionLease } from './execution-lease.js';
import { Publisher } from './publisher.js';

type SavedDatabase = ArrayBufferView | ArrayBuffer | Blob | URL | string;

export interface StoreOptions {
  readonly path?: string;
  readonly from?: SavedDatabase;
  readonly readOnly?: boolean;
  readonly durability?: 'full' | 'relaxed';
  readonly wait?: boolean | AbortSignal;
}

/** No host tells every kind of waiter when a file is free, so one tries again after this long. */
const LOCK_POLL_MS = 100;

export class DatabaseStore implements Store {
  readonly cache: ColumnCache;
  private file?: DatabaseFile;
  private publisher?: Publisher;

  constructor(
    private readonly engine: Engine,
    name: string,
    private readonly source: Source & Partial<Pick<Disk, 'close'>>,
    private readonly lifetime: AbortController,
  ) {
    const { heap, platform } = engine;
    this.cache = new ColumnCache(
      heap,
      new ExtentReader(name, source, new Checksums(heap), lifetime.signal, platform.yieldToHost),
    );
  }

  get heldBytes(): number {
    return this.cache.heldBytes;
  }

  /** Gives the engine the version that the file holds. With a `disk`, its commits go there. */
  async attach({ path, readOnly, durability }: StoreOptions, disk?: Disk): Promise<void> {
    const { engine, cache } = this;
    const content = await readDatabaseFile(cache, path !== undefined);
    if (lacksFunctions(content.functionNames, engine.functions)) await loadLibrary();
    engine.head = content.manifest;
    if (!disk || readOnly) return;
    this.file = await DatabaseFile.open(disk, cache, content, durability === 'relaxed');
    this.publisher = new Publisher(engine, this.file);
    engine.durability = this.publisher;
  }

  lease(request: ExecutionRequest, cancellation: Cancellation): Lease {
    return new ExecutionLease(this.cache, this.file, request, cancellation);
  }

  async whileLoaded<Result>(reads: readonly StoredRead[], work: () => Promise<Result>): Promise<Result> {
    const { ready, release } = this.cache.hold(this.cache.pointersOf(reads));
    try {
      if (ready) await ready;
      return await work();
    } finally {
      release();
    }
  }

  evictAll(): boolean {
    return this.cache.evictAll();
  }

  async close(): Promise<void> {
    try {
      await this.publisher?.close();
    } finally {
      this.lifetime.abort(closedError());
      await this.cache.afterLoads();
      await this.source.close?.();
    }
  }
}

async function lockedDisk(
  { openDisk }: Platform,
  path: string,
  { readOnly = false, wait }: StoreOptions,
): Promise<Disk> {
  if (!openDisk)
    throw new MorselError('UNSUPPORTED', 'This host has no files to keep a database in. Use save() and from');
  const signal = wait && wait !== true ? wait : undefined;
  for (;;) {
    signal?.throwIfAborted();
    const disk = await openDisk(path, readOnly);
    if (disk) return disk;
    if (!wait)
      throw new MorselError(
        'LOCKED',
        `${JSON.stringify(path)} is open elsewhere. Close it there, or use the option wait`,
      );
    await new Promise((resolve) => setTimeout(resolve, LOCK_POLL_MS));
  }
}

async function sourceOf(from: SavedDatabase, { platform }: Engine, signal: AbortSignal): Promise<Source> {
  if (typeof from === 'object' && 'size' in from) return fileOfContent(from);
  if (typeof from === 'string' || 'href' in from) {
    const { openUrl } = await import('../../io/http/url-file.js');
    const url = parseUrl(String(from), globalThis.location && new URL(location.href));
    if (!url) throw new MorselError('BINDER', 'A text given as from must be a URL. For a file, use path and readOnly');
    return openUrl(url, { yieldToHost: platform.yieldToHost, signal });
  }
  // The bytes are read only as they are needed, by when the caller may have reused them.
  const bytes = ArrayBuffer.isView(from)
    ? new Uint8Array(from.buffer, from.byteOffset, from.byteLength)
    : new Uint8Array(from);
  return fileOfContent(bytes.slice());
}

/** The engine must be new. After a failure it must be closed. */
export async function openStore(engine: Engine, options: StoreOptions): Promise<void> {
  const { path, from, readOnly, durability, wait } = options;
  if (path !== undefined && from !== undefined) throw new MorselError('BINDER', 'open takes a path or from, not both');
  if (path === undefined && (durability || wait || (readOnly && !from)))
    throw new MorselError('BINDER', 'The options durability and wait need a path, and readOnly a path or from');
  if (path === undefined && from === undefined) return;
  const lifetime = new AbortController();
  const disk = path === undefined ? undefined : await lockedDisk(engine.platform, path, options);
  const source = disk ?? (await sourceOf(from as SavedDatabase, engine, lifetime.signal));
  const store = new DatabaseStore(engine, disk ? JSON.stringify(path) : 'The saved database', source, lifetime);
  engine.store = store;
  await store.attach(options, disk);
}
