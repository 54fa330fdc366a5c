import { mkdir, open, readdir, readFile, realpath, rename, rm, stat } from 'node:fs/promises';
import { availableParallelism, homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { getHeapStatistics } from 'node:v8';
import { parentPort, Worker } from 'node:worker_threads';
import { MorselError } from '../types/errors.js';
import { hostCodecs } from '../types/host-codecs.js';
import { fileOfContent } from '../types/memory-file.js';
import type {
  Draft,
  FileSystem,
  FolderEntry,
  Platform,
  Port,
  StoredFile,
  WorkerHandle,
  YieldToHost,
} from '../types/platform.js';
import { diskFile } from './disk-file.js';
import { loadNodeBrotli } from './node-brotli.js';
import { isOpenDatabase, openNodeDisk } from './node-disk.js';

function resolveHome(path: string): string {
  return path.replace(/^~(?=[/\\])/, homedir);
}

function failing(verb: string, path: string): (cause: unknown) => never {
  return (cause) => {
    const reason = (cause as Error).message.split(',')[0];
    throw new MorselError('IO', `Cannot ${verb} ${JSON.stringify(path)}: ${reason}`, { cause });
  };
}

async function openFile(path: string, fail: (cause: unknown) => never): Promise<StoredFile> {
  const stats = await stat(path, { bigint: true });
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

/** The file is written beside its place and then renamed, keeping the permissions of the file that it replaces. */
async function createFile(given: string, makesFolders: boolean, fail: (cause: unknown) => never): Promise<Draft> {
  if (makesFolders) await mkdir(dirname(given), { recursive: true });
  const old = await stat(given).catch(() => undefined);
  if (old && !old.isFile()) throw new Error('it is not a file');
  if (old && isOpenDatabase(old)) throw new Error('it is the file of an open database');
  const path = old ? await realpath(given) : given;
  const draft = join(dirname(path), `.${basename(path).slice(0, 40)}.${crypto.randomUUID()}.tmp`);
  const handle = await open(draft, 'wx', old?.mode);
  if (old) {
    // A new file has the process's owner, and loses what the umask forbids. Not every user or file system may mend that.
    await handle
      .chown(old.uid, old.gid)
      .catch(() => handle.chown(-1, old.gid))
      .catch(() => {});
    await handle.chmod(old.mode).catch(() => {});
  }
  let flushed: Promise<void> | undefined;
  const flush = (): Promise<void> => (flushed ??= handle.datasync().then(() => handle.close()));
  return {
    write: (bytes) => handle.appendFile(bytes).catch(fail),
    flush: () => flush().catch(fail),
    commit: () =>
      flush()
        .then(() => rename(draft, path))
        .catch(fail),
    discard: async () => void (await Promise.allSettled([handle.close().finally(() => rm(draft))])),
  };
}

export const nodeFiles: FileSystem = {
  open: (path) => openFile(resolveHome(path), failing('read', path)).catch(failing('read', path)),
  list,
  create: (path, makesFolders = false) =>
    createFile(resolveHome(path), makesFolders, failing('write', path)).catch(failing('write', path)),
  remove: (path) => rm(resolveHome(path)).catch(failing('remove', path)),
};

/** Yielding by a MessageChannel would starve Node's timers. */
export const yieldToHost: YieldToHost = (task) => void setImmediate(task);

/** The kernels and the worker's script as text, which stays in a program however that is bundled. */
export interface InlinedAssets {
  /** The kernels' module, in base64. */
  readonly kernels: string;
  /** CommonJS that requires only Node's own modules. */
  readonly workerSource: string;
}

function startWorker<Outgoing, Incoming>(assets: URL | InlinedAssets): WorkerHandle<Outgoing, Incoming> {
  // The host's own flags, such as --input-type or a loader, are not meant for this script.
  const worker =
    assets instanceof URL
      ? new Worker(new URL('worker.js', assets), { execArgv: [] })
      : new Worker(assets.workerSource, { execArgv: [], eval: true });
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

function compileOwn(assets: URL | InlinedAssets): Promise<WebAssembly.Module> {
  if (!(assets instanceof URL)) return WebAssembly.compile(Buffer.from(assets.kernels, 'base64'));
  return compile(new URL('kernels.wasm', assets)).catch(({ message, cause }: MorselError) => {
    throw new MorselError('IO', `${message}. If a bundler left them behind, import from 'morseldb/inline'`, { cause });
  });
}

/** `assets` is the folder of kernels.wasm and worker.js, or their content. */
export function nodePlatform(assets: URL | InlinedAssets): Platform {
  let kernels: Promise<WebAssembly.Module> | undefined;
  hostCodecs.loadBrotli = loadNodeBrotli;
  return {
    cores: availableParallelism(),
    objectBytes: Math.floor(getHeapStatistics().heap_size_limit / 2),
    yieldToHost,
    files: nodeFiles,
    openDisk: (path, isReadOnly) => openNodeDisk(resolveHome(path), isReadOnly, (verb) => failing(verb, path)),
    startWorker: () => startWorker(assets),
    compileKernels(location?: string | URL): Promise<WebAssembly.Module> {
      if (location) return compile(String(location).startsWith('file:') ? new URL(location) : location);
      kernels ??= compileOwn(assets);
      return kernels;
    },
  };
}

/** Gives a worker its end of the channel. */
export function portToParent<Outgoing, Incoming>(): Port<Outgoing, Incoming> {
  return {
    send: (message) => parentPort?.postMessage(message),
    onMessage: (listener) => void parentPort?.on('message', listener),
  };
}
