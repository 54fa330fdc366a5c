import * as morseldb from './node_modules/morseldb/dist/browser/index.js';
import { work } from './scenarios.js';

self.onmessage = async ({ data: options }) => postMessage(await work(morseldb, options));
