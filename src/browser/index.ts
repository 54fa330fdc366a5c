// The entry for plain scripts, and for bundlers that copy the files named by `new URL(..., import.meta.url)`.
import { partUrls } from 'morseldb:part-urls';
import { type BrowserAssets, fetchBytes } from '../platform/browser.js';
import { opener } from './opener.js';
import { importUrl, partLoader } from './parts.js';

export { MorselError } from '../types/errors.js';

const assets: BrowserAssets = {
  readKernels: (isShared) =>
    fetchBytes(isShared ? new URL('./core.wasm', import.meta.url) : new URL('./core-unshared.wasm', import.meta.url)),
  createWorker: () => new Worker(new URL('./worker.js', import.meta.url), { type: 'module' }),
  urlOfPart: async (name) => partUrls[name]().href,
};

/** Without a bundler or an import map, a page cannot find a package by its name. It gets the copy beside this file. */
function importArrow(): Promise<unknown> {
  return import('apache-arrow').catch(() => importUrl(import.meta.url.replace(/[^/]*$/, 'apache-arrow.js')));
}

export const open = opener(
  assets,
  partLoader((name) => importUrl(partUrls[name]().href), { 'apache-arrow': importArrow }),
);
