// The entry for bundlers that copy no files, such as esbuild: all is JavaScript, and workers start from blobs.
import { partImports, sharedKernels, unsharedKernels, workerSource } from 'morseldb:inlined';
import { type BrowserAssets, unpack } from '../platform/browser.js';
import { opener } from './opener.js';
import { partLoader } from './parts.js';

export { MorselError } from '../types/errors.js';

const scriptUrls = new Map<unknown, string>();

function urlOfScript(key: unknown, source: () => string): string {
  const url = scriptUrls.get(key) ?? URL.createObjectURL(new Blob([source()], { type: 'text/javascript' }));
  scriptUrls.set(key, url);
  return url;
}

const assets: BrowserAssets = {
  readKernels: async (isShared) => unpack((await (isShared ? sharedKernels() : unsharedKernels())).default),
  createWorker: () =>
    new Worker(
      urlOfScript(workerSource, () => workerSource),
      { type: 'module' },
    ),
  async urlOfPart(name: string): Promise<string> {
    const { default: part } = await partImports[name]();
    return urlOfScript(part, () => `export default ${part}`);
  },
};

export const open = opener(
  assets,
  partLoader((name) => partImports[name](), { 'apache-arrow': () => import('apache-arrow') }),
);
