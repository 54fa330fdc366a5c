import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { arrays } from '../support/database.js';
import { askOracle, oracleForTest } from '../support/oracle.js';
import { openOnDisk, openOnDiskForTest, SimulatedDisk } from '../support/simulated-disk.js';

// Every later version must open these files. DuckDB runs the script that made them, and so says what they hold.

const read = (name) => readFileSync(new URL(`format-1/${name}`, import.meta.url));
const FILES = { closed: read('closed.db'), killed: gunzipSync(read('killed.db.gz')) };
const SCRIPT = String(read('content.sql')).replace(/PARTITION BY HASH .*;/, ';');

const TABLES = 'numbers times texts nests shop.items shop.sales many spread later kinds shop.totals cheap(10)'.split(
  ' ',
);
const QUERIES = [
  ...TABLES.map((table) => `FROM ${table}`),
  ...TABLES.map((table) => `SELECT column_name, column_type FROM (DESCRIBE FROM ${table})`),
  'SELECT table_schema, table_name, table_type FROM information_schema.tables',
  'SELECT table_name, comment FROM duckdb_tables()',
  "SELECT column_name, comment FROM duckdb_columns() WHERE table_name = 'many'",
  'SELECT index_name FROM duckdb_indexes()',
  'SELECT id FROM many WHERE n = 144',
  "SELECT count(*) FROM texts WHERE folded = 'AB'",
  ...[0, 5, 13, 19].map(
    (i) => `SELECT x FROM spread WHERE name = '${'n'.repeat(i)}' AND n = ${i - 9} AND x = ${i / 4}`,
  ),
  "SELECT shout('hi'), shout('hi', marks := 1), nextval('wheel'), 1.005::shop.price, enum_range(NULL::mood)",
];
const BREACHES = [
  'INSERT INTO numbers (id) VALUES (2)',
  "INSERT INTO texts (word) VALUES ('')",
  "INSERT INTO spread VALUES ('nnn', -6, 0.75)",
  'INSERT INTO shop.items (id, cost) VALUES (1, -1)',
  'INSERT INTO shop.items (id, name) VALUES (1, NULL)',
  'INSERT INTO shop.sales VALUES (7, 1)',
  'DELETE FROM shop.items WHERE id = 100',
];

const asText = (sql) => `SELECT COLUMNS(*)::VARCHAR FROM (${sql}) ORDER BY ALL`;

test('the files are the ones that were first written', () => {
  expect(Object.values(FILES).map((bytes) => createHash('sha256').update(bytes).digest('hex').slice(0, 16))).toEqual([
    '3557052798c7f7a4',
    '1beed400b1d08fd7',
  ]);
});

describe.each(Object.keys(FILES))('the %s file', (name) => {
  test('holds what its script made, and takes writes under its constraints', async () => {
    const oracle = await oracleForTest(SCRIPT);
    const disk = new SimulatedDisk(new Uint8Array(FILES[name]));
    const first = await openOnDisk(disk);
    for (const sql of QUERIES)
      expect(await arrays(first, asText(sql)), sql).toEqual(await askOracle(oracle, asText(sql)));
    for (const sql of BREACHES) await expect(first.exec(sql), sql).rejects.toMatchObject({ code: 'CONSTRAINT' });
    await first.exec('INSERT INTO shop.items (cost) VALUES (4)');
    await first.close();
    const db = await openOnDiskForTest(disk);
    expect(await arrays(db, 'FROM shop.items WHERE id > 105')).toEqual([[110, 'new', 4, 8]]);
  });
});
