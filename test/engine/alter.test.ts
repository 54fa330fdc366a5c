import { expect, test, vi } from 'vitest';
import { arrays, compacted, openForTest } from '../support/database.js';

const ROWS = 50_000;
const SETUP = `CREATE TABLE t (wide VARCHAR, k INTEGER PRIMARY KEY, n INTEGER, g INTEGER) PARTITION BY HASH (k) PARTITIONS 2;
  INSERT INTO t SELECT 'a long text, which no other row has: ' || range, range, range * 2, range % 100 FROM range(${ROWS});
  CREATE INDEX by_n ON t (n)`;

async function columnsOf(reader, table) {
  return (await arrays(reader, `SELECT column_name FROM (DESCRIBE ${table})`)).flat();
}

test('columns that stay are not copied, and all memory comes back', async () => {
  const db = await openForTest();
  const empty = db.memory().used;
  await db.exec(SETUP);
  await compacted(db);
  const loaded = db.memory().used;
  const snapshot = db.snapshot();
  await db.exec(`ALTER TABLE t ADD x INTEGER DEFAULT 7; ALTER TABLE t DROP wide;
    ALTER TABLE t RENAME n TO m; ALTER TABLE t RENAME TO u`);
  // The new column takes a byte for each row.
  expect(db.memory().used - loaded).toBeLessThan(ROWS * 1.25);
  snapshot.close();
  // This would overwrite whatever was freed too soon.
  await db.exec('CREATE TABLE filler AS SELECT -range * 999999999 FROM range(400000); DROP TABLE filler');
  expect(await arrays(db, 'SELECT sum(m), sum(x) FROM u')).toEqual([[ROWS * (ROWS - 1), ROWS * 7]]);
  await db.exec('CHECKPOINT');
  expect(loaded - db.memory().used).toBeGreaterThan(ROWS * 35);
  await db.exec('ALTER TABLE u DROP x; DROP TABLE u');
  expect(db.memory().used).toBe(empty);
});

test('keys, indexes and partitions follow their columns', async () => {
  const db = await openForTest({ threads: 2 }, SETUP);
  await db.exec('ALTER TABLE t DROP wide; ALTER TABLE t ADD x INTEGER NOT NULL DEFAULT 7; ALTER TABLE t RENAME TO u');
  await expect(db.exec('ALTER TABLE u DROP n')).rejects.toThrow('index "by_n"');
  await expect(db.exec('INSERT INTO u VALUES (5, 0, 0, 0)')).rejects.toThrow('table "u": k = 5');
  await expect(db.exec('UPDATE u SET x = NULL')).rejects.toMatchObject({ code: 'CONSTRAINT' });
  await db.insert('u', [{ k: 5, n: -1 }], { onConflict: 'replace' });
  expect((await arrays(db, 'EXPLAIN FROM u WHERE n = 12'))[0][0]).toContain('by_n');
  expect(await arrays(db, 'FROM u WHERE n IN (-1, 10, 12) ORDER BY k')).toEqual([
    [5, -1, 5, 7],
    [6, 12, 6, 7],
  ]);
});

test('a merge that is under way does not bring back the old shape', async () => {
  const db = await openForTest({}, SETUP);
  await db.exec('DELETE FROM t WHERE g >= 45; INSERT INTO t SELECT wide, -k - 1, n, g FROM t; ALTER TABLE t DROP wide');
  await db.exec('DELETE FROM t WHERE g > 0; ALTER TABLE t ADD x INTEGER DEFAULT 1; ALTER TABLE t RENAME TO u');
  await compacted(db);
  expect(await arrays(db, 'SELECT count(*), sum(x), max(g), sum(k) FROM u')).toEqual([[1000, 1000, 0, -500]]);
  expect(await arrays(db, 'SHOW TABLES')).toEqual([['u']]);
});

test('snapshots and other callers see no change before its commit, and a rollback undoes it', async () => {
  const db = await openForTest({}, 'CREATE TABLE t AS SELECT 1 AS a, 2 AS b');
  const snapshot = db.snapshot();
  const { used } = db.memory();
  const change = 'CREATE SCHEMA s; ALTER TABLE t DROP a; ALTER TABLE t ADD c INT DEFAULT 3; ALTER TABLE t RENAME TO u';
  await db.exec(`BEGIN; ${change}; ROLLBACK`);
  expect(db.memory().used).toBe(used);
  await db.transaction(async (tx) => {
    await tx.exec(change);
    expect(await columnsOf(tx, 'u')).toEqual(['b', 'c']);
    expect(await columnsOf(db, 't')).toEqual(['a', 'b']);
  });
  expect(await db.rows('FROM u')).toEqual([{ b: 2, c: 3 }]);
  expect(await snapshot.rows('FROM t')).toEqual([{ a: 1, b: 2 }]);
  expect(await arrays(snapshot, 'SHOW TABLES')).toEqual([['t']]);
  await expect(snapshot.rows('SHOW TABLES FROM s')).rejects.toThrow('Unknown schema "s"');
  await expect(snapshot.rows('ALTER TABLE t DROP a')).rejects.toMatchObject({ code: 'TRANSACTION' });
});

test('prepared statements and watches follow the catalog', async () => {
  const db = await openForTest({}, 'CREATE TABLE t AS SELECT 1 AS a; CREATE SCHEMA s; CREATE VIEW s.v AS FROM t');
  const queries = [
    'FROM s.v',
    'SELECT column_name FROM (DESCRIBE s.v)',
    'SELECT count(*) AS n FROM information_schema.schemata',
  ];
  const statements = await Promise.all(queries.map((sql) => db.prepare(sql)));
  const watched = [];
  for (const [position, sql] of queries.entries()) {
    db.watch(sql, (table) => {
      watched[position] = table.toArray().map((row) => row.toJSON());
    });
  }
  const after = async (change, row, schemaCount = 6) => {
    await db.exec(change);
    const columns = Object.keys(row).map((name) => ({ column_name: name }));
    expect(await Promise.all(statements.map((one) => one.rows()))).toEqual([[row], columns, [{ n: schemaCount }]]);
    await vi.waitFor(() => expect(watched).toEqual([[row], columns, [{ n: BigInt(schemaCount) }]]), 10_000);
  };
  await after('', { a: 1 });
  await after('ALTER TABLE t ADD b INTEGER DEFAULT 2', { a: 1, b: 2 });
  await after('ALTER TABLE t RENAME b TO c', { a: 1, c: 2 });
  await after('ALTER TABLE t DROP a', { c: 2 });
  // A table in the view's own schema now hides the other.
  await after('CREATE TABLE s.u AS SELECT 5 AS e; ALTER TABLE s.u RENAME TO t', { e: 5 });
  await after('CREATE SCHEMA other', { e: 5 }, 7);
});

test.each(['s.t', '"s".t', '"t', 'a\\"."b'])("insert's %s is one plain name", async (name) => {
  const db = await openForTest({}, 'CREATE SCHEMA s; CREATE TABLE s.t (a DOUBLE)');
  await db.insert(name, [{ a: 1 }], { create: true });
  await db.insert(name, [{ a: 2 }], { create: true });
  await db.insert(name, [{ a: 3 }]);
  expect(await arrays(db, `SELECT sum(a), (SELECT count(*) FROM s.t) FROM "${name.replaceAll('"', '""')}"`)).toEqual([
    [6, 0],
  ]);
  expect(await arrays(db, 'SHOW TABLES')).toEqual([[name]]);
});

test('a row that matches many rows of FROM or USING is changed once', async () => {
  const db = await openForTest({ threads: 2 }, SETUP);
  expect(await db.exec('UPDATE t SET n = -1 FROM range(90) WHERE g = range % 3')).toEqual({ changes: 1500 });
  expect(await arrays(db, 'SELECT count(*), sum((n = -1)::INT) FROM t')).toEqual([[ROWS, 1500]]);
  expect(await arrays(db, 'DELETE FROM t USING range(9) WHERE k = range % 1 RETURNING k, n')).toEqual([[0, -1]]);
});

test('a volatile default gives each row its own value, and the time is that of the statement', async () => {
  const db = await openForTest({}, 'CREATE TABLE t AS FROM range(5000)');
  await db.exec(`ALTER TABLE t ADD r BIGINT DEFAULT (random() * 1e15)::BIGINT;
    ALTER TABLE t ADD s VARCHAR DEFAULT repeat('x', (random() * 40)::INT); ALTER TABLE t ADD made TIMESTAMPTZ DEFAULT now()`);
  const sql =
    'SELECT count(DISTINCT r), max(r) <= 1e15, count(DISTINCT s), count(DISTINCT made), year(max(made)) FROM t';
  expect(await arrays(db, sql)).toEqual([[5000, true, 41, 1, new Date().getUTCFullYear()]]);
});

test("a dropped column's memory comes back at once, and a snapshot keeps what it reads", async () => {
  const db = await openForTest({}, 'CREATE TABLE t AS SELECT range AS a, range / 3 AS b FROM range(100000)');
  const { used } = db.memory();
  const snapshot = db.snapshot();
  await db.exec('ALTER TABLE t DROP b');
  expect(await snapshot.rows('SELECT max(b) AS b FROM t')).toEqual([{ b: 33333 }]);
  snapshot.close();
  expect(db.memory().used).toBeLessThan(used - 800_000);
  expect(await db.rows('SELECT max(a) AS a FROM t')).toEqual([{ a: 99999 }]);
});

test('no column gets a name that a lambda in a check or a generated column would take for its own', async () => {
  const sum = 'list_sum(list_transform(l, x -> x + a))';
  const db = await openForTest(
    {},
    `CREATE TABLE c (a INT, l INT[], CHECK (${sum} < 9)); CREATE TABLE g (a INT, l INT[], s AS (${sum}))`,
  );
  const captured = 'CREATE TABLE q (x INT, l INT[], CHECK (list_sum(list_transform(l, x -> x + q.x)) < 9))';
  for (const sql of ['ALTER TABLE c RENAME a TO X', 'ALTER TABLE g RENAME a TO x', captured])
    await expect(db.exec(sql), sql).rejects.toThrow(/parameter of a lambda/);
  await db.exec('ALTER TABLE c RENAME a TO y; INSERT INTO c VALUES (1, [7])');
});
