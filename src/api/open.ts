import { KERNELS_MARK } from '../bindings/generated.js';
import { Engine } from '../engine/engine.js';
import { DEFAULT_SETTINGS } from '../pipeline/settings.js';
import { MorselError } from '../types/errors.js';
import type { Platform } from '../types/platform.js';
import { findZone, UTC } from '../types/time-zone.js';
import { createHeap, sharesMemory } from '../wasm/create-heap.js';
import { checkOptions } from './check-options.js';
import { Database } from './database.js';
import { OPEN_RULES } from './option-rules.js';
import type { OpenOptions } from './options.js';

/** Each worker costs some megabytes, and an embedded engine should leave its host some cores. */
const MAX_DEFAULT_THREADS = 8;

async function obtainKernels(platform: Platform, wasm: OpenOptions['wasm']): Promise<WebAssembly.Module> {
  const module =
    wasm instanceof WebAssembly.Module ? wasm : await platform.compileKernels(wasm as URL | string | undefined);
  if (WebAssembly.Module.customSections(module, KERNELS_MARK).length > 0) return module;
  throw new MorselError('BINDER', 'The wasm module is not the kernels of this version of morseldb');
}

export async function openDatabase(platform: Platform, given?: string | OpenOptions): Promise<Database> {
  const options = typeof given === 'string' ? { path: given } : given;
  checkOptions('open', options, OPEN_RULES);
  const { threads = Math.min(platform.cores, MAX_DEFAULT_THREADS), memoryLimit, files = true, wasm } = options ?? {};
  const timezone = (findZone(options?.timeZone ?? UTC.name) ?? UTC).name;
  const module = await obtainKernels(platform, wasm);
  const heap = createHeap(module, memoryLimit && Math.floor(memoryLimit));
  const host = files ? platform : { ...platform, files: undefined };
  const engine = new Engine(host, module, heap, sharesMemory(module) ? threads : 1, { ...DEFAULT_SETTINGS, timezone });
  const urls = options?.urls ?? false;
  engine.files.urls = typeof urls === 'boolean' ? urls : urls.map((prefix) => new URL(prefix));
  const { path, from, readOnly, durability, wait } = options ?? {};
  if ([path, from, readOnly, durability, wait].some((option) => option !== undefined))
    await import('../engine/stored/index.js')
      .then(({ openStore }) => openStore(engine, { path, from, readOnly, durability, wait }))
      .catch((error: unknown) => engine.close().then(() => Promise.reject(error)));
  return new Database(engine, readOnly);
}
