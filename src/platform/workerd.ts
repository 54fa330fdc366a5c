import { MorselError } from '../types/errors.js';
import type { Platform } from '../types/platform.js';

/** Half of what Cloudflare allows an isolate. */
const OBJECT_BYTES = 2 ** 26;

export function workerdPlatform(kernels: WebAssembly.Module): Platform {
  return {
    cores: 1,
    objectBytes: OBJECT_BYTES,
    // A channel would belong to the request that made it, and a database may outlive that.
    yieldToHost: (task) => void setTimeout(task),
    startWorker(): never {
      throw new Error('workerd has no workers');
    },
    async compileKernels(location?: string | URL): Promise<WebAssembly.Module> {
      if (location) throw new MorselError('UNSUPPORTED', 'workerd cannot compile kernels from a URL. Leave out wasm');
      return kernels;
    },
  };
}
