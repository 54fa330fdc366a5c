// A page starts with only the kernels that the core calls. Each part that loads on first use brings those that it calls,
// as a module of its own for the same memory: see scripts/browser/split-kernels.js.

import { instantiateSync } from '@assemblyscript/loader';
import type { Kernels } from '../bindings/generated.js';

type Environment = { readonly memory: WebAssembly.Memory } & Record<string, WebAssembly.ImportValue>;

/** This flag in the limits of an imported memory says that it is shared. */
const SHARED_FLAG = 2;

const supplements: ((isShared: boolean) => WebAssembly.Module)[] = [];

/** Offers a part's kernels to every heap of this thread. `flagsAt` is where the module says that its memory is shared. */
export function supplyKernels(bytes: Uint8Array<ArrayBuffer>, flagsAt: number): void {
  const modules: WebAssembly.Module[] = [];
  supplements.push((isShared) => {
    bytes[flagsAt] = isShared ? bytes[flagsAt] | SHARED_FLAG : bytes[flagsAt] & ~SHARED_FLAG;
    modules[Number(isShared)] ??= new WebAssembly.Module(bytes);
    return modules[Number(isShared)];
  });
}

/** With the whole module nothing is ever compiled here, which some hosts forbid. */
export function linkKernels(module: WebAssembly.Module, env: Environment): Kernels {
  // The loader's own copy of the exports is a dictionary, which is slower to call through.
  const exportsOf = (from: WebAssembly.Module): object => instantiateSync(from, { env }).instance.exports;
  if (WebAssembly.Module.customSections(module, 'core').length === 0) return exportsOf(module) as Kernels;

  const isShared = !(env.memory.buffer instanceof ArrayBuffer);
  let linkedCount = 0;
  // Only the first call of a kernel that is not linked yet gets as far as this.
  const missing: ProxyHandler<object> = {
    get(_, name: string): unknown {
      if (linkedCount === supplements.length) return undefined;
      Object.assign(linked, exportsOf(supplements[linkedCount](isShared)));
      linkedCount++;
      return linked[name];
    },
  };
  const linked = Object.assign(Object.create(new Proxy({}, missing)), exportsOf(module));
  // An object with so many properties is a dictionary too, unless it is a prototype.
  return Object.create(linked);
}
