import { factoryOf, loadOperators } from './operators/registry.js';
import { serveDrivers } from './pipeline/worker-service.js';
import { portToParent, yieldToHost } from './platform/node.js';
import { loadNodeBrotli } from './platform/node-brotli.js';
import { hostCodecs } from './types/host-codecs.js';

hostCodecs.loadBrotli = loadNodeBrotli;
serveDrivers(portToParent(), yieldToHost, factoryOf, loadOperators);
