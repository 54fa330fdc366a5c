import { work } from './scenarios.js';

/** What every host runs. */
export async function script(morseldb, options) {
  // Nothing closes this one, and a program must end all the same.
  await (await morseldb.open({ threads: 2 })).rows('SELECT sum(range) FROM range(20000000)');
  return { exports: Object.keys(morseldb).sort(), ...(await work(morseldb, options)) };
}
