import * as morseldb from './node_modules/morseldb/dist/browser/index.js';
import { playOnPage } from './scenarios.js';

playOnPage(morseldb);
