import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inject } from 'vitest';
import { openOracle } from '../support/oracle.js';

const file = join(inject('project'), `squares-${process.pid}.parquet`);
const oracle = await openOracle();
await oracle.run(`COPY (SELECT range * range AS square FROM range(10)) TO '${file}' (COMPRESSION zstd)`);
oracle.closeSync();

export const OPTIONS = { threads: 2, parquet: readFileSync(file, 'base64') };

/** What `work` of app/scenarios.js must answer. Each shop has each amount from 0 to 9 ten thousand times. */
export const ANSWERS = {
  totals: [
    { city: 'Oslo', total: 450_000 + 1000 },
    { city: 'Rome, Lazio', total: 450_000 },
    { city: 'Zürich', total: 450_000 + 7 },
  ],
  arrow: ['Oslo', 'Rome, Lazio', 'Zürich'],
  selfJoin: [300_000 - 5, 'ticket number 99999'],
  parquet: [10, 81],
  // Of 100007, 100017 and so on up to 299997, every third, from the third on.
  regex: [6666],
  failure: [true, 'CONVERSION'],
};

export function workedOn(threads) {
  return { answers: ANSWERS, threads, drivers: threads, faults: [] };
}
