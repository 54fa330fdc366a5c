import { factoryOf, loadOperators } from './operators/registry.js';
import { serveDrivers } from './pipeline/worker-service.js';
import { portToParent, yieldToHost } from './platform/node.js';

serveDrivers(portToParent(), yieldToHost, factoryOf, loadOperators);
