import type { Database } from '../api/database.js';
import type { OpenOptions } from '../api/options.js';
import { type BrowserAssets, browserPlatform, startWorker } from '../platform/browser.js';
import type { Platform } from '../types/platform.js';
import type * as Engine from './engine.js';
import type * as Opfs from './opfs.js';
import type { LoadPart } from './parts.js';

/** Nothing happens before the first call, so a server that renders pages can import the package too. */
export function opener(assets: BrowserAssets, load: LoadPart): (options?: string | OpenOptions) => Promise<Database> {
  let platform: Platform | undefined;
  const openDisk: Platform['openDisk'] = async (path, isReadOnly) =>
    (await load<typeof Opfs>('opfs')).openOpfsDisk(path, isReadOnly, () => startWorker(assets, 'opfs'));
  return async (options) => {
    platform ??= { ...browserPlatform(assets), openDisk };
    const [{ openDatabase }] = await Promise.all([
      load<typeof Engine>('engine'),
      (options as OpenOptions | undefined)?.wasm ?? platform.compileKernels(),
    ]);
    return openDatabase(platform, options);
  };
}
