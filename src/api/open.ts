import { MorselError } from '../types/errors.js';
import type { Platform } from '../types/platform.js';
import { createHeap, MIN_MEMORY_BYTES } from '../wasm/create-heap.js';
import { Database } from './database.js';
import { Engine } from './engine.js';
import type { OpenOptions } from './options.js';

/** Each worker costs some megabytes, and an embedded engine should leave its host some cores. */
const MAX_DEFAULT_THREADS = 8;
const MAX_THREADS = 64;

export async function openDatabase(platform: Platform, options: OpenOptions = {}): Promise<Database> {
  const { threads = Math.min(platform.cores, MAX_DEFAULT_THREADS), memoryLimit, files = true } = options;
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
  const module = await platform.compileKernels();
  const heap = createHeap(module, memoryLimit && Math.floor(memoryLimit));
  return new Database(new Engine(files ? platform : { ...platform, files: undefined }, module, heap, threads));
}
