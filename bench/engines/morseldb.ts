import { readFileSync } from 'node:fs';
import type { Database } from 'morseldb';
import { copyFromCsv, type Dataset } from '../dataset.js';
import { ROOT } from '../workload.js';
import { arrowRows } from './arrow-rows.js';
import { type Engine, inTurn } from './engine.js';

/** Takes an open database, so that the benchmark can bring the built package and the tests the source. */
export async function loadMorselDb(db: Database, { tables, indexes }: Dataset): Promise<Engine> {
  await db.exec([...tables.map(({ definition }) => definition), ...indexes, ...tables.map(copyFromCsv)].join(';\n'));
  return {
    name: db.threads > 1 ? `morseldb on ${db.threads}` : 'morseldb',
    version: JSON.parse(readFileSync(new URL('package.json', ROOT), 'utf8')).version,
    async query(sql) {
      const table = await db.query(sql);
      return () => arrowRows(table);
    },
    async prepareRead(sql) {
      const statement = await db.prepare(sql);
      return inTurn((parameters) => statement.rows(parameters, { rowMode: 'array' }));
    },
    async prepareWrite(sql) {
      const statement = await db.prepare(sql);
      return inTurn(async (parameters) => (await statement.exec(parameters)).changes);
    },
    peakBytes: () => db.memory().peak,
    close: () => db.close(),
  };
}
