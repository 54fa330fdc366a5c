import type { Stats } from 'node:fs';
import { type FileHandle, open, readdir, readFile, realpath, rename, rm, stat } from 'node:fs/promises';
import { availableParallelism, homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { getHeapStatistics } from 'node:v8';
import { parentPort, Worker } from 'node:worker_threads';
import { MorselError } from '../types/errors.js';
import { fileOfContent, PIECE_BYTES } from '../types/memory-file.js';
import type {
  FileSystem,
  FolderEntry,
  NewFile,
  Platform,
  Port,
  StoredFile,
  WorkerHandle,
  YieldToHost,
} from '../types/platform.js';

function resolveHome(path: string): string {
  return path.replace(/^~(?=[/\\])/, homedir);
}

function failing(verb: string, path: string): (cause: unknown) => never {
  return (cause) => {
    const reason = (cause as Error).message.split(',')[0];
    throw new MorselError('IO', `Cannot ${verb} ${JSON.stringify(path)}: ${reason}`, { cause });
  };
}

/** A file is read several times, and each must see the same bytes. One that only grows is read up to its first size. */
function diskFile(path: string, first: Stats, fail: (cause: unknown) => never): StoredFile {
  const changed = (): Error => new Error('it changed while it was being read');
  async function reopen(): Promise<FileHandle> {
    const handle = await open(path);
    const { ino, size, mtimeMs } = await handle.stat();
    if (ino === first.ino && (size > first.size || mtimeMs === first.mtimeMs)) return handle;
    await handle.close();
    throw changed();
  }
  async function readInto(bytes: Uint8Array, handle: FileHandle, start: number): Promise<Uint8Array> {
    for (let filled = 0; filled < bytes.length; ) {
      // Node refuses a length beyond 32 bits.
      const { bytesRead } = await handle.read(bytes, filled, Math.min(bytes.length - filled, 2 ** 30), start + filled);
      if (bytesRead === 0) throw changed();
      filled += bytesRead;
    }
    return bytes;
  }
  return {
    size: first.size,
    async *pieces(): AsyncGenerator<Uint8Array> {
      const handle = await reopen().catch(fail);
      try {
        // Fresh memory for each piece would cost more than the reading.
        const buffers = [0, 1].map(() => new Uint8Array(Math.min(PIECE_BYTES, first.size)));
        for (let start = 0; start < first.size; start += PIECE_BYTES)
          yield await readInto(buffers.reverse()[0].subarray(0, first.size - start), handle, start).catch(fail);
      } finally {
        await handle.close();
      }
    },
    read: (start, end) =>
      reopen()
        .then((handle) => readInto(new Uint8Array(end - start), handle, start).finally(() => handle.close()))
        .catch(fail),
  };
}

async function openFile(path: string, fail: (cause: unknown) => never): Promise<StoredFile> {
  const stats = await stat(path);
  if (stats.isFile()) return diskFile(path, stats, fail);
  // A pipe can be read only once.
  if (stats.isFIFO()) return fileOfContent(await readFile(path));
  throw new Error(stats.isDirectory() ? "it is a folder. Name its files as in 'folder/*.csv'" : 'it is not a file');
}

async function list(folder: string): Promise<FolderEntry[]> {
  try {
    return (await readdir(resolveHome(folder), { withFileTypes: true })).map((entry) => ({
      name: entry.name,
      kind: entry.isSymbolicLink() ? 'link' : entry.isDirectory() ? 'folder' : 'file',
    }));
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    return code === 'ENOENT' || code === 'ENOTDIR' ? [] : failing('list', folder)(cause);
  }
}

/** It is written beside its place and then renamed, keeping the permissions of the file that it replaces. */
async function createFile(given: string, fail: (cause: unknown) => never): Promise<NewFile> {
  const old = await stat(given).catch(() => undefined);
  if (old && !old.isFile()) throw new Error('it is not a file');
  const path = old ? await realpath(given) : given;
  const draft = join(dirname(path), `.${basename(path).slice(0, 40)}.${crypto.randomUUID()}.tmp`);
  const handle = await open(draft, 'wx', old?.mode);
  return {
    write: (bytes) => handle.appendFile(bytes).catch(fail),
    commit: () =>
      handle
        .datasync()
        .then(() => handle.close())
        .then(() => rename(draft, path))
        .catch(fail),
    discard: async () => void (await Promise.allSettled([handle.close().finally(() => rm(draft))])),
  };
}

export const nodeFiles: FileSystem = {
  open: (path) => openFile(resolveHome(path), failing('read', path)).catch(failing('read', path)),
  list,
  create: (path) => createFile(resolveHome(path), failing('write', path)).catch(failing('write', path)),
};

/** Yielding by a MessageChannel would starve Node's timers. */
export const yieldToHost: YieldToHost = (task) => void setImmediate(task);

function startWorker<Outgoing, Incoming>(script: URL): WorkerHandle<Outgoing, Incoming> {
  // The host's own flags, such as --input-type or a loader, are not meant for this script.
  const worker = new Worker(script, { execArgv: [] });
  return {
    send: (message) => worker.postMessage(message),
    onMessage: (listener) => void worker.on('message', listener),
    onFailure: (listener) => void worker.on('error', listener).on('exit', listener),
    keepAlive: (wanted) => (wanted ? worker.ref() : worker.unref()),
    terminate: async () => void (await worker.terminate()),
  };
}

function compile(file: string | URL): Promise<WebAssembly.Module> {
  return readFile(file)
    .then((bytes) => WebAssembly.compile(bytes))
    .catch(failing('load the kernels from', String(file)));
}

/** `assets` is the folder of kernels.wasm and worker.js. */
export function nodePlatform(assets: URL): Platform {
  let kernels: Promise<WebAssembly.Module> | undefined;
  return {
    cores: availableParallelism(),
    objectBytes: Math.floor(getHeapStatistics().heap_size_limit / 2),
    yieldToHost,
    files: nodeFiles,
    startWorker: () => startWorker(new URL('worker.js', assets)),
    compileKernels(location?: string | URL): Promise<WebAssembly.Module> {
      if (location) return compile(String(location).startsWith('file:') ? new URL(location) : location);
      kernels ??= compile(new URL('kernels.wasm', assets));
      return kernels;
    },
  };
}

/** In a worker: its end of the channel. */
export function portToParent<Outgoing, Incoming>(): Port<Outgoing, Incoming> {
  return {
    send: (message) => parentPort?.postMessage(message),
    onMessage: (listener) => void parentPort?.on('message', listener),
  };
}
