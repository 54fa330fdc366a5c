import { readFileSync } from 'node:fs';

const compile = (path) => new WebAssembly.Module(readFileSync(new URL(`../../${path}`, import.meta.url)));

/** With assertions, guards and poison. `scripts/build-checked.js` makes them. */
export function checkedKernels() {
  return compile('build/kernels-checked.wasm');
}

/** Those that this run of the tests is for. */
export function testedKernels() {
  return process.env.KERNELS === 'checked' ? checkedKernels() : compile('dist/kernels.wasm');
}
