import * as morseldb from 'morseldb';
import { script } from './script.js';

export default {
  fetch: async (request) => Response.json(await script(morseldb, await request.json())),
};
