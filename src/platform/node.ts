import { createReadStream } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { parentPort, Worker } from 'node:worker_threads';
import { MorselError } from '../types/errors.js';
import type { FileStream, Platform, Port, WorkerHandle, YieldToHost } from '../types/platform.js';

/** Large enough that a read's round trip is lost in parsing it, and small enough to stay in the second-level cache. */
const PIECE_BYTES = 2 ** 18;

/** Yielding by a MessageChannel would starve Node's timers. */
export const yieldToHost: YieldToHost = (task) => void setImmediate(task);

function fileError(path: string, cause: unknown): MorselError {
  return new MorselError('IO', `Cannot read ${JSON.stringify(path)}: ${(cause as Error).message.split(',')[0]}`, {
    cause,
  });
}

async function* readPieces(path: string): AsyncGenerator<Uint8Array> {
  try {
    yield* createReadStream(path, { highWaterMark: PIECE_BYTES });
  } catch (cause) {
    throw fileError(path, cause);
  }
}

async function openFile(path: string): Promise<FileStream> {
  try {
    return { size: (await stat(path)).size, pieces: readPieces(path) };
  } catch (cause) {
    throw fileError(path, cause);
  }
}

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

/** `assets` is the folder of kernels.wasm and worker.js. */
export function nodePlatform(assets: URL): Platform {
  let kernels: Promise<WebAssembly.Module> | undefined;
  return {
    cores: availableParallelism(),
    yieldToHost,
    openFile,
    startWorker: () => startWorker(new URL('worker.js', assets)),
    compileKernels(): Promise<WebAssembly.Module> {
      kernels ??= readFile(new URL('kernels.wasm', assets)).then((bytes) => WebAssembly.compile(bytes));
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
