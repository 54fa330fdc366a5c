import { expect, test } from 'vitest';
import { rowsOf } from '../support/answers.js';
import { arrays, engineOf, openForTest } from '../support/database.js';
import { oracleAnswer, oracleForTest } from '../support/oracle.js';

const sizesOf = (db) =>
  engineOf(db)
    .head.findTable('t')
    .tablets[0].map(({ rowCount }) => rowCount);

test('small commits gather in one rowset until it is full, and a snapshot keeps the one that it saw', async () => {
  const db = await openForTest(
    {},
    'CREATE TABLE t (id INTEGER PRIMARY KEY, n INTEGER); INSERT INTO t SELECT i, 0 FROM range(1000) r(i)',
  );
  const snapshots = [];
  for (let id = 0; id < 70; id++) {
    snapshots.push(db.snapshot());
    await db.exec('UPDATE t SET n = n + 1 WHERE id = ?', [(id * 37) % 1000]);
  }
  expect(sizesOf(db)).toEqual([1000, 64, 6]);
  for (const [sum, snapshot] of snapshots.entries()) {
    expect(await arrays(snapshot, 'SELECT sum(n), count(*) FROM t')).toEqual([[sum, 1000]]);
    snapshot.close();
  }
  await db.exec('DROP TABLE t');
  expect(db.memory().used).toBe(0);
});

test('a row that changes again and again takes no more room', async () => {
  const db = await openForTest(
    {},
    'CREATE TABLE t (id INTEGER PRIMARY KEY, n INTEGER); INSERT INTO t VALUES (1, 0), (2, 0)',
  );
  for (let round = 0; round < 200; round++) await db.exec('UPDATE t SET n = n + 1 WHERE id = 1');
  expect([sizesOf(db), await arrays(db, 'FROM t')]).toEqual([
    [2],
    [
      [1, 200],
      [2, 0],
    ],
  ]);
});

test('long texts are not copied by every commit', async () => {
  const db = await openForTest({}, 'CREATE TABLE t (note VARCHAR)');
  for (const length of [3000, 3000, 3000, 2 ** 21]) await db.exec("INSERT INTO t VALUES (repeat('x', ?))", [length]);
  expect(sizesOf(db)).toEqual([2, 1, 1]);
});

test.each([
  ['INTEGER', 'i'],
  ['BIGINT', '(i - 20) * 400000000000000000'],
  ['HUGEINT', '(i - 20) * 1000000000000000000000000'],
  ['DOUBLE', 'i / 4 - 5'],
  ['VARCHAR', "repeat('é', i % 9) || i"],
  ['BLOB', "(repeat('\\x00', i % 3) || i)::BLOB"],
  ['DATE', "DATE '2020-01-01' + i::INTEGER"],
])('a buffer with keys of type %s is searched, checked and read in order', async (type, key) => {
  const [db, oracle] = [await openForTest(), await oracleForTest()];
  const keyOf = (i) => `(SELECT ${key} FROM (SELECT ${i}::BIGINT AS i))`;
  const statements = [
    `CREATE TABLE t (k ${type} PRIMARY KEY, u ${type} UNIQUE, g INTEGER, s STRUCT(a INTEGER, b VARCHAR), l INTEGER[])`,
    'CREATE INDEX by_group ON t (g, u)',
  ];
  for (let step = 0; step < 24; step++) {
    const i = (step * 17) % 41;
    const rest = step % 4 ? `${keyOf(40 - i)}, ${i % 3}, {a: ${i}, b: 'b${i}'}, [${i}]` : 'NULL, NULL, NULL, NULL';
    statements.push(`INSERT INTO t VALUES (${keyOf(i)}, ${rest})`);
  }
  for (const sql of statements) await Promise.all([db.exec(sql), oracle.run(sql)]);
  expect(sizesOf(db)).toEqual([24]);
  for (const values of [`${keyOf(17)}, NULL`, `${keyOf(1)}, ${keyOf(23)}`])
    await expect(db.exec(`INSERT INTO t (k, u) VALUES (${values})`)).rejects.toThrow(/Duplicate/);
  await db.exec("SET join_method = 'index'");
  for (const sql of [
    'SELECT k::VARCHAR, u::VARCHAR, g, s.a, s.b, l[1] FROM t ORDER BY k',
    'SELECT a.s.a, b.s.a FROM t a JOIN t b ON b.k = a.u ORDER BY ALL',
    'SELECT a.s.a, b.s.a FROM t a JOIN t b ON b.g = a.g AND b.u > a.k ORDER BY ALL',
  ])
    expect(await rowsOf(db, sql), sql).toEqual((await oracleAnswer(oracle, sql)).rows);
});
