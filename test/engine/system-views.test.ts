import { expect, test } from 'vitest';
import { arrays, openForTest } from '../support/database.js';

// test/queries/system-views.sql compares the rows with DuckDB's. These are the promises that go beyond them.

const TABLES = `
  CREATE TABLE t (k INTEGER PRIMARY KEY, "order" VARCHAR DEFAULT CASE WHEN true THEN 'a' END, n INTEGER NOT NULL)
    PARTITION BY HASH (k) PARTITIONS 3;
  CREATE INDEX "by order" ON t ("order", n)`;
const ROWS = 'INSERT INTO t (k, n) SELECT range, range % 3 FROM range(10)';

test.each([
  'SELECT "order", k FROM t WHERE k NOT IN (1, 2) AND "order" NOT LIKE \'b%\' ORDER BY k DESC LIMIT 20%',
  'SELECT * EXCLUDE (k) FROM t ORDER BY ALL',
  'SELECT DISTINCT ON (n) k FROM t ORDER BY n, k',
  'SELECT n, count(*) FROM t GROUP BY ROLLUP (n) ORDER BY 1',
  'SELECT k FROM t QUALIFY rank() OVER (ORDER BY k) < 3 ORDER BY 1',
  'SELECT a.k, b.k FROM t a ASOF JOIN t b ON a.k > b.k ORDER BY 1',
  'SELECT k FROM t UNION ALL BY NAME SELECT n FROM t ORDER BY 1, 2',
  'SELECT k FROM t WHERE k > (SELECT avg(k) FROM t) ORDER BY 1 -- the upper half',
  'FROM (FROM t ORDER BY k LIMIT 2) s, range(2) WITH ORDINALITY ORDER BY 1, 4',
])('the SQL that the catalog gives makes the same database: %s', async (query) => {
  const db = await openForTest({}, `${TABLES}; ${ROWS}; CREATE VIEW v AS ${query}`);
  const script = (await arrays(db, 'SELECT sql FROM sqlite_master')).join('\n');
  const copy = await openForTest({}, `${script}${ROWS}`);
  for (const sql of ['FROM v', 'DESCRIBE t', 'SELECT count(DISTINCT tablet) FROM morseldb_storage', 'FROM pg_indexes'])
    expect(await arrays(copy, sql)).toEqual(await arrays(db, sql));
});

test('an object keeps its number while others come and go, and a table through a rename', async () => {
  const db = await openForTest({}, `${TABLES}; CREATE VIEW v AS SELECT 1`);
  const numbers = () => arrays(db, "SELECT oid FROM pg_class WHERE relname <> 'a' ORDER BY relkind");
  const before = await numbers();
  await db.exec('CREATE TABLE a (n INTEGER); ALTER TABLE t RENAME TO u');
  expect(await numbers()).toEqual(before);
  expect(new Set(before.flat()).size).toBe(3);
});

test("pg_attribute joins pg_type by PostgreSQL's numbers", async () => {
  const db = await openForTest({}, 'CREATE TABLE t (a INTEGER, b DECIMAL(4, 1), c HUGEINT, d JSON)');
  const sql = 'SELECT t.oid < 10000, typname FROM pg_attribute JOIN pg_type t ON t.oid = atttypid ORDER BY attnum';
  expect(await arrays(db, sql)).toEqual([
    [true, 'int4'],
    [true, 'numeric'],
    [false, 'hugeint'],
    [true, 'json'],
  ]);
});

test('obj_description and col_description give comments', async () => {
  const db = await openForTest({}, `${TABLES}; COMMENT ON TABLE t IS 'All'; COMMENT ON COLUMN t.n IS 'One'`);
  const sql =
    "SELECT obj_description(oid), col_description(oid, 3), col_description(oid, 1) FROM pg_class WHERE relname = 't'";
  expect(await arrays(db, sql)).toEqual([['All', 'One', null]]);
});

test('a prepared statement follows the settings, the catalog and its parameters', async () => {
  const db = await openForTest({}, 'CREATE TABLE a AS SELECT 1 AS n; CREATE TABLE b AS SELECT 2 AS n');
  const statement = await db.prepare(`SELECT current_setting('integer_division') AS whole, n,
    (SELECT count(*) FROM duckdb_tables()) AS tables FROM query_table(?)`);
  expect(await statement.rows(['a'])).toEqual([{ whole: false, n: 1, tables: 2 }]);
  await db.exec('SET integer_division = true; DROP TABLE a');
  expect(await statement.rows(['b'])).toEqual([{ whole: true, n: 2, tables: 1 }]);
});

test('query and query_table read files, also through views, as far as the database may', async () => {
  const db = await openForTest({ files: false });
  db.register("o'k.csv", new Blob(['n\n1\n2']));
  await db.exec(`CREATE VIEW v AS FROM 'o''k.csv'`);
  expect(await arrays(db, `SELECT sum(n) FROM query_table(['o''k.csv', 'v', 'v'])`)).toEqual([[9]]);
  expect(await arrays(db, 'FROM query(?)', [`SELECT max(n) FROM read_csv('o''k.csv')`])).toEqual([[2]]);
  expect((await db.rows('PRAGMA table_info(v)'))[0]).toMatchObject({ name: 'n', type: 'BIGINT' });
  await expect(db.rows("FROM query_table('package.json')")).rejects.toMatchObject({ code: 'IO' });
});

test('a query that calls itself ends in an error, and one in text has no parameters', async () => {
  const db = await openForTest({}, "CREATE MACRO again(s) AS TABLE FROM query(replace(s, '@', '''' || s || ''''))");
  await expect(db.rows("FROM again('FROM again(@)')")).rejects.toMatchObject({ code: 'LIMIT' });
  await expect(db.rows("FROM query('SELECT $1') WHERE $1", [true])).rejects.toMatchObject({
    code: 'BINDER',
    column: 6,
  });
});

test('a READ ONLY transaction reads, and refuses a write before anything runs', async () => {
  const db = await openForTest({}, 'CREATE TABLE t AS SELECT 1 AS n');
  expect(await arrays(db, 'BEGIN TRANSACTION READ ONLY; ANALYZE t; FROM t; COMMIT')).toEqual([[1]]);
  const refused = db.exec('BEGIN READ ONLY;\nDELETE FROM t; COMMIT');
  await expect(refused).rejects.toMatchObject({ code: 'TRANSACTION', line: 2 });
  await db.exec('BEGIN READ WRITE; INSERT INTO t VALUES (2); COMMIT');
  expect(await arrays(db, 'FROM t')).toEqual([[1], [2]]);
});
