import { MorselError } from '../types/errors.js';
import type { Platform } from '../types/platform.js';
import { createHeap, MIN_MEMORY_BYTES, sharesMemory } from '../wasm/create-heap.js';
import { Database } from './database.js';
import { Engine } from './engine.js';
import type { OpenOptions } from './options.js';

/** Each worker costs some megabytes, and an embedded engine should leave its host some cores. */
const MAX_DEFAULT_THREADS = 8;
const MAX_THREADS = 64;

async function obtainKernels(platform: Platform, wasm: OpenOptions['wasm']): Promise<WebAssembly.Module> {
  const isLocation = wasm === undefined || typeof wasm === 'string' || wasm instanceof URL;
  const module = isLocation ? await platform.compileKernels(wasm) : wasm;
  if (module instanceof WebAssembly.Module && WebAssembly.Module.exports(module).some(isOwnKernel)) return module;
  throw new MorselError('BINDER', "The option wasm must be morseldb's kernels, as a WebAssembly.Module or a URL");
}

function isOwnKernel({ name }: WebAssembly.ModuleExportDescriptor): boolean {
  return name === 'initializeHeap';
}

export async function openDatabase(platform: Platform, options: OpenOptions = {}): Promise<Database> {
  const { threads = Math.min(platform.cores, MAX_DEFAULT_THREADS), memoryLimit, files = true, wasm } = options;
  if (!Number.isInteger(threads) || threads < 1 || threads > MAX_THREADS) {
    throw new MorselError(
      'BINDER',
      `The option threads must be a whole number from 1 to ${MAX_THREADS}, not ${threads}`,
    );
  }
  if (memoryLimit !== undefined && !(typeof memoryLimit === 'number' && memoryLimit >= MIN_MEMORY_BYTES)) {
    throw new MorselError(
      'BINDER',
      `The option memoryLimit must be at least ${MIN_MEMORY_BYTES} bytes, not ${memoryLimit}`,
    );
  }
  if (typeof files !== 'boolean') throw new MorselError('BINDER', 'The option files must be true or false');
  const module = await obtainKernels(platform, wasm);
  const heap = createHeap(module, memoryLimit && Math.floor(memoryLimit));
  const host = files ? platform : { ...platform, files: undefined };
  return new Database(new Engine(host, module, heap, sharesMemory(module) ? threads : 1));
}
