import * as morseldb from 'morseldb';
import { script } from './script.js';

// CommonJS has no await at the top level.
script(morseldb, JSON.parse(process.argv[2])).then((outcome) => console.log(JSON.stringify(outcome)));
