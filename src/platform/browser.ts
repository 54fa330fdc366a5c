import { MorselError } from '../types/errors.js';
import type { Platform, Port, WorkerHandle, YieldToHost } from '../types/platform.js';

/** How a page reaches the files of this package, which a bundler may have renamed or inlined. */
export interface BrowserAssets {
  readKernels(isShared: boolean): Promise<BufferSource>;
  createWorker(): Worker;
  /** Where a worker can import a part of the engine from. */
  urlOfPart(name: string): Promise<string>;
}

/** `scheduler.yield` would starve timers, and `setTimeout` waits 4 ms, or a second in a hidden tab. */
export function createYield(): YieldToHost {
  // Only a server's ports have `unref`. There a port that listens would keep the process alive for ever.
  if ('unref' in MessagePort.prototype) return (task) => void globalThis.setImmediate(task);
  const tasks: (() => void)[] = [];
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => tasks.shift()?.();
  return (task) => {
    tasks.push(task);
    port2.postMessage(0);
  };
}

export function toPort<Outgoing, Incoming>(port: MessagePort): Port<Outgoing, Incoming> {
  return {
    send: (message) => port.postMessage(message),
    onMessage(listener: (message: Incoming) => void): void {
      port.onmessage = ({ data }) => listener(data);
    },
  };
}

export async function fetchBytes(url: string | URL): Promise<ArrayBuffer> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} was answered with status ${response.status}`);
  return response.arrayBuffer();
}

/** The bytes of kernels that the build has written into a script, gzipped and in base64. */
export function unpack(base64: string): Promise<ArrayBuffer> {
  const gzipped = new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]);
  return new Response(gzipped.stream().pipeThrough(new DecompressionStream('gzip'))).arrayBuffer();
}

/** The worker runs the `serve` of the part. It talks through a channel of its own, which holds messages until then. */
export function startWorker<Outgoing, Incoming>(assets: BrowserAssets, part: string): WorkerHandle<Outgoing, Incoming> {
  const worker = assets.createWorker();
  const { port1, port2 } = new MessageChannel();
  worker.onmessage = async ({ data: name, ports: [reply] }) =>
    reply.postMessage(await assets.urlOfPart(name).catch(() => undefined));
  worker.postMessage(part, [port2]);
  return {
    ...toPort(port1),
    onFailure(listener: (cause: unknown) => void): void {
      worker.onerror = (event) => {
        event.preventDefault();
        listener(event.message);
      };
    },
    keepAlive(): void {},
    async terminate(): Promise<void> {
      worker.terminate();
      port1.close();
      // Browsers report no exit, and somebody may still be waiting for this worker to start.
      worker.dispatchEvent(new Event('error'));
    },
  };
}

async function compile(bytes: Promise<BufferSource>): Promise<WebAssembly.Module> {
  try {
    // `compileStreaming` is not used, since it fails on servers that do not know the media type.
    return await WebAssembly.compile(await bytes);
  } catch (cause) {
    throw new MorselError('IO', `Cannot load the kernels: ${(cause as Error).message}`, { cause });
  }
}

export function browserPlatform(assets: BrowserAssets): Platform {
  const canShare = globalThis.crossOriginIsolated === true && 'waitAsync' in Atomics;
  let kernels: Promise<WebAssembly.Module> | undefined;
  return {
    cores: (canShare && navigator.hardwareConcurrency) || 1,
    // A page is not told its limit, which on a desktop is 2 GiB or more.
    objectBytes: 2 ** 30,
    yieldToHost: createYield(),
    startWorker<Outgoing, Incoming>(): WorkerHandle<Outgoing, Incoming> {
      if (!canShare) throw new Error('this page cannot share memory');
      return startWorker(assets, 'engine');
    },
    compileKernels(location?: string | URL): Promise<WebAssembly.Module> {
      if (location) return compile(fetchBytes(location));
      kernels ??= compile(assets.readKernels(canShare)).catch((error: unknown) => {
        kernels = undefined;
        throw error;
      });
      return kernels;
    },
  };
}
