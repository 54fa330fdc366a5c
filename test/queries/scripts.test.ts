import { expect, test } from 'vitest';
import { columnsOf, rowsOf } from '../support/answers.js';
import { arrays, openForTest } from '../support/database.js';
import { oracleAnswer, oracleForTest } from '../support/oracle.js';
import { SCRIPTS, statementsOf } from '../support/scripts.js';
import { evictEverything, openOnDiskForTest, SimulatedDisk } from '../support/simulated-disk.js';

// Every statement of the scripts runs on DuckDB and on morseldb, and every query must give the same columns and rows.
// One variant keeps its database in a file, and starts each statement with none of its columns in memory.

const TINY = 'SET chunk_rows = 3; SET morsel_rows = 5; SET join_batch_rows = 2; SET write_buffer_rows = 1';
const VARIANTS = [
  { threads: 1, settings: '' },
  { threads: 2, settings: '', isStored: true },
  { threads: 1, settings: `${TINY}; SET pushdown = false` },
  { threads: 2, settings: TINY },
];

async function check(oracle, databases, { sql, failure, code, isQuery }) {
  const expected = await oracleAnswer(oracle, sql).catch((error) => ({ error: error.message }));
  expect.soft('error' in expected, `${sql}\nDuckDB: ${expected.error ?? 'no error'}`).toBe(failure !== undefined);
  for (const [index, db] of databases.entries()) {
    if (VARIANTS[index].isStored) await evictEverything(db);
    const actual = await rowsOf(db, sql).catch((error) => error);
    const label = `${sql}\n${JSON.stringify(VARIANTS[index])} ${actual.message ?? ''}`;
    expect.soft(actual.code, label).toBe(code);
    if (!isQuery || actual.code || expected.error) continue;
    expect.soft(actual, label).toEqual(expected.rows);
    if (index === 0) expect.soft(await columnsOf(db, sql), sql).toEqual(expected.columns);
  }
}

/** The definition of every object but the temporary ones, and the rows of every table. */
async function contentOf(db) {
  await db.exec('RESET TimeZone; USE main');
  const tables = await arrays(
    db,
    'SELECT schema_name, table_name, sql, comment FROM duckdb_tables() WHERE NOT temporary',
  );
  const listings = [
    'view_name, sql FROM duckdb_views() WHERE NOT temporary',
    'sql FROM duckdb_sequences() WHERE NOT temporary',
  ];
  const quoted = (name) => `"${name.replaceAll('"', '""')}"`;
  const sources = tables.map(([schema, name]) => `COLUMNS(*)::VARCHAR FROM memory.${quoted(schema)}.${quoted(name)}`);
  return [
    tables,
    ...(await Promise.all([...listings, ...sources].map((sql) => arrays(db, `SELECT ${sql} ORDER BY ALL`)))),
  ];
}

test.each(SCRIPTS)('%s', async (file) => {
  const oracle = await oracleForTest();
  const databases = await Promise.all(
    VARIANTS.map(({ threads, settings, isStored }) =>
      isStored ? openOnDiskForTest(new SimulatedDisk(), { threads }) : openForTest({ threads }, settings),
    ),
  );
  for (const statement of statementsOf(file)) await check(oracle, databases, statement);
  const stored = databases[VARIANTS.findIndex(({ isStored }) => isStored)];
  expect(await contentOf(await openForTest({ from: await stored.save() }))).toEqual(await contentOf(stored));
});
