import { factoryOf, loadOperators } from '../operators/registry.js';
import { serveDrivers } from '../pipeline/worker-service.js';
import { createYield, toPort } from '../platform/browser.js';

export { openDatabase } from '../api/open.js';

export function serve(port: MessagePort): void {
  serveDrivers(toPort(port), createYield(), factoryOf, loadOperators);
}
