// The entry for Cloudflare's workerd. It compiles no bytes at run time, but gives an imported .wasm file compiled.
import kernels from 'morseldb:compiled-kernels';
import { openDatabase } from './api/open.js';
import { workerdPlatform } from './platform/workerd.js';

export { MorselError } from './types/errors.js';

export const open = openDatabase.bind(undefined, workerdPlatform(kernels));
