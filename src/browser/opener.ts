import type { Database } from '../api/database.js';
import type { OpenOptions } from '../api/options.js';
import { type BrowserAssets, browserPlatform } from '../platform/browser.js';
import type { Platform } from '../types/platform.js';
import type * as Engine from './engine.js';
import type { LoadPart } from './parts.js';

/** Nothing happens before the first call, so a server that renders pages can import the package too. */
export function opener(assets: BrowserAssets, load: LoadPart): (options?: OpenOptions) => Promise<Database> {
  let platform: Platform | undefined;
  return async (options) => {
    platform ??= browserPlatform(assets);
    const [{ openDatabase }] = await Promise.all([
      load<typeof Engine>('engine'),
      options?.wasm ?? platform.compileKernels(),
    ]);
    return openDatabase(platform, options);
  };
}
