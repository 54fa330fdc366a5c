import { marked } from './wasm-mark.js';

const text = (string) => [string.length, ...Buffer.from(string)];

/** The import of env.memory, up to the flags of its limits. */
const MEMORY_IMPORT = Buffer.from([...text('env'), ...text('memory'), 2]);
const SHARED_FLAG = 2;

/** Where the module says that its memory is shared. */
export function memoryFlagsAt(wasm) {
  const start = wasm.indexOf(MEMORY_IMPORT);
  const flagsAt = start + MEMORY_IMPORT.length;
  if (start < 0 || !(wasm[flagsAt] & SHARED_FLAG)) throw new Error('The kernels import no shared memory');
  return flagsAt;
}

/** The same kernels for a memory that is not shared. Atomic instructions work on both, so one flag is all that differs. */
export function unshare(wasm) {
  // By this mark src/wasm/create-heap.ts tells the two modules apart.
  const copy = marked(wasm, 'unshared');
  copy[memoryFlagsAt(wasm)] &= ~SHARED_FLAG;
  return copy;
}
