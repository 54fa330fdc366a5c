// The file of a database in a browser: a file of OPFS, under a Web Lock that the page holds.

import { MorselError } from '../types/errors.js';
import type { Disk, WorkerHandle } from '../types/platform.js';
import { type DiskReply, type DiskRequest, fileAt, type Method, type OpfsService } from './opfs-service.js';

export type DiskWorker = WorkerHandle<DiskRequest, DiskReply>;

/** After a reload the old page's lock is free within this time. */
const LOCK_PATIENCE_MS = 300;

function failure(verb: string, path: string, cause: unknown): MorselError {
  return new MorselError(
    'IO',
    `Cannot ${verb} ${JSON.stringify(path)} in OPFS: ${(cause as Error)?.message ?? cause}`,
    { cause },
  );
}

/** Gives the function that frees the lock, or nothing if another owner has it. */
function takeLock(name: string, isShared: boolean): Promise<(() => Promise<void>) | undefined> {
  return new Promise((resolve, reject) => {
    const signal = AbortSignal.timeout(LOCK_PATIENCE_MS);
    const hold = (): Promise<void> =>
      new Promise((release) =>
        resolve(async () => {
          release();
          await held;
        }),
      );
    const held = navigator.locks
      .request(`morseldb:${name}`, { mode: isShared ? 'shared' : 'exclusive', signal }, hold)
      .catch((error: unknown) => (signal.aborted ? resolve(undefined) : reject(error)));
  });
}

/** Readers need no worker, and can be many. */
async function readOnlyDisk(path: string, names: readonly string[], close: () => Promise<void>): Promise<Disk> {
  const file = await (await fileAt(names, false)).getFile();
  const refuse = (): Promise<void> => Promise.reject(failure('write', path, 'it is open for reading'));
  const read = (start: number, end: number): Promise<Uint8Array> =>
    file
      .slice(start, end)
      .arrayBuffer()
      .then(
        (buffer) => new Uint8Array(buffer),
        (cause: unknown) => Promise.reject(failure('read', path, cause)),
      );
  return { size: file.size, read, write: refuse, flush: refuse, resize: refuse, close };
}

class DiskClient {
  private readonly waiting = new Map<number, (reply: DiskReply) => void>();
  private lastId = 0;
  private hasEnded = false;

  constructor(
    private readonly path: string,
    private readonly worker: DiskWorker,
  ) {
    worker.onMessage((reply) => this.waiting.get(reply.id)?.(reply));
    worker.onFailure((cause) => {
      this.hasEnded = true;
      for (const [id, settle] of this.waiting) settle({ id, problem: `its worker failed: ${cause}` });
    });
  }

  async call<Name extends Method>(
    method: Name,
    ...args: Parameters<OpfsService[Name]>
  ): Promise<Awaited<ReturnType<OpfsService[Name]>>> {
    if (this.hasEnded) throw failure(method, this.path, 'its worker has failed');
    const id = ++this.lastId;
    const reply = await new Promise<DiskReply>((resolve) => {
      this.waiting.set(id, resolve);
      this.worker.send({ id, method, args });
    });
    this.waiting.delete(id);
    if ('problem' in reply) throw failure(method, this.path, reply.problem);
    return reply.result as Awaited<ReturnType<OpfsService[Name]>>;
  }
}

async function writableDisk(
  path: string,
  names: readonly string[],
  worker: DiskWorker,
  unlock: () => Promise<void>,
): Promise<Disk | undefined> {
  const client = new DiskClient(path, worker);
  const size = await client
    .call('open', names)
    .catch((error: unknown) => worker.terminate().then(() => Promise.reject(error)));
  if (size === undefined) return worker.terminate().then(() => undefined);
  return {
    size,
    read: (start, end) => client.call('read', start, end),
    // A message copies the whole buffer of a view, which may be far longer.
    write: (position, bytes) =>
      client.call('write', position, bytes.length < bytes.buffer.byteLength ? bytes.slice() : bytes),
    flush: () => client.call('flush'),
    resize: (length) => client.call('resize', length),
    close: () => client.call('close').finally(() => worker.terminate().then(unlock)),
  };
}

export async function openOpfsDisk(
  path: string,
  isReadOnly: boolean,
  startWorker: () => DiskWorker,
): Promise<Disk | undefined> {
  if (!globalThis.navigator?.storage?.getDirectory || !navigator.locks)
    throw failure('open', path, 'this page has no OPFS, which needs https or localhost');
  const names = path.split('/').filter((name) => name !== '' && name !== '.');
  let unlock: (() => Promise<void>) | undefined;
  let disk: Disk | undefined;
  try {
    unlock = await takeLock(names.join('/'), isReadOnly);
    if (unlock)
      disk = await (isReadOnly ? readOnlyDisk(path, names, unlock) : writableDisk(path, names, startWorker(), unlock));
    return disk;
  } catch (cause) {
    throw cause instanceof MorselError ? cause : failure('open', path, cause);
  } finally {
    if (!disk) await unlock?.();
  }
}
