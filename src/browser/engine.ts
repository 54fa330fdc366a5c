import { factoryOf, loadOperators } from '../operators/registry.js';
import { serveDrivers } from '../pipeline/worker-service.js';
import { createYield, toPort, unpack } from '../platform/browser.js';
import { supplyKernels } from '../wasm/link-kernels.js';

export { openDatabase } from '../api/open.js';

export function serve(port: MessagePort): void {
  serveDrivers(toPort(port), createYield(), factoryOf, loadOperators);
}

/** The build starts each part that brings kernels with a call of this. */
export async function bringKernels(packed: string, flagsAt: number): Promise<void> {
  supplyKernels(new Uint8Array(await unpack(packed)), flagsAt);
}
