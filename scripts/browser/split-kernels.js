// Divides the kernels among the parts, by the names that each part's code holds. src/wasm/link-kernels.ts joins them again.
import { gzipSync } from 'node:zlib';
import binaryen from 'assemblyscript/binaryen';
import { marked } from '../wasm-mark.js';

const FEATURES = [
  'Atomics',
  'BulkMemory',
  'BulkMemoryOpt',
  'MutableGlobals',
  'NontrappingFPToInt',
  'SignExt',
  'SIMD128',
];

/** What `unpack` in src/platform/browser.ts reads. */
export const pack = (wasm) => gzipSync(wasm, { level: 9 }).toString('base64');

const HEADER_BYTES = 8;
const DATA_SECTIONS = [11, 12];

/** The core writes the static data of all the kernels. A section is its id, its length in LEB128, and its bytes. */
function withoutData(wasm) {
  const kept = [wasm.subarray(0, HEADER_BYTES)];
  for (let start = HEADER_BYTES, end; start < wasm.length; start = end) {
    let length = 0;
    end = start + 1;
    do length |= (wasm[end] & 127) << (7 * (end - start - 1));
    while (wasm[end++] > 127);
    end += length;
    if (!DATA_SECTIONS.includes(wasm[start])) kept.push(wasm.subarray(start, end));
  }
  return Buffer.concat(kept);
}

export class KernelSplitter {
  constructor(whole, coreCode) {
    this.whole = whole;
    this.names = WebAssembly.Module.exports(new WebAssembly.Module(whole)).map(({ name }) => name);
    this.coreNames = this.namedIn(coreCode);
  }

  core() {
    return marked(this.extract(this.coreNames), 'core');
  }

  /** The kernels that this code calls and the core lacks, if there are any. */
  supplementFor(code) {
    const names = this.namedIn(code).filter((name) => !this.coreNames.includes(name));
    return names.length > 0 ? withoutData(this.extract(names)) : undefined;
  }

  namedIn(code) {
    const words = new Set(code.match(/\w+/g));
    return this.names.filter((name) => words.has(name));
  }

  extract(names) {
    const module = binaryen.readBinary(this.whole);
    module.setFeatures(FEATURES.reduce((all, name) => all | binaryen.Features[name], 0));
    for (const name of this.names) if (!names.includes(name)) module.removeExport(name);
    module.runPasses(['remove-unused-module-elements']);
    const wasm = Buffer.from(module.emitBinary());
    module.dispose();
    return wasm;
  }
}
