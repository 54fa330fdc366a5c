import { describe, expect, test } from 'vitest';
import { arrays, openForTest, workOf } from '../support/database.js';

const SETUP = `
  CREATE TABLE t (k INTEGER PRIMARY KEY, g INTEGER, s VARCHAR);
  INSERT INTO t SELECT range, range % 10, 'the text of row number ' || range FROM range(3000);
  SET chunk_rows = 50; SET morsel_rows = 200`;
const ENDLESS = 'FROM range(1000000000000)';
const sequence = (length) => Array.from({ length }, (_, index) => index);
const branches = (count, operator) =>
  sequence(count)
    .map((n) => `SELECT ${n % 4000} AS n`)
    .join(` ${operator} `);

describe.each([1, 2])('on %i threads', (threads) => {
  const open = () => openForTest({ threads }, SETUP);

  test('a WITH query that is used twice is computed once, with only the columns that are read', async () => {
    const db = await open();
    const uses = 'SELECT count(*) FROM c UNION ALL SELECT sum(g) FROM c';
    const { result, total, drivers } = await workOf(db, `WITH c AS (FROM t WHERE g < 5) ${uses}`);
    expect(result).toEqual([[1500], [3000]]);
    expect(total('Scan t', 'rowsRead')).toBe(3000);
    expect(drivers('Keep').map(({ title }) => title)).toEqual(new Array(threads).fill('Keep c [t.g]'));
    expect(drivers('Read c')).toHaveLength(2 * threads);
    const inlined = await workOf(db, `WITH c AS NOT MATERIALIZED (FROM t WHERE g < 5) ${uses}`);
    expect([inlined.result, inlined.total('Scan t', 'rowsRead')]).toEqual([result, 6000]);
  });

  test.each([
    ['WITH c AS (FROM t) SELECT g FROM c WHERE k = 7', 1],
    ['SELECT g FROM (FROM t UNION ALL FROM t) WHERE k = 7', 2],
    ['SELECT g FROM (FROM t INTERSECT ALL FROM t) WHERE k = 7', 2],
  ])('a filter reaches the key in %s', async (sql, rowsRead) => {
    const { result, total } = await workOf(await open(), sql);
    expect([result[0], total('Lookup t', 'rows')]).toEqual([[7], rowsRead]);
  });

  test('branches and shared rows keep their order', async () => {
    const db = await open();
    const sql = 'WITH c AS (SELECT k FROM t) FROM c UNION ALL FROM range(3000, 6000) UNION ALL SELECT k + 6000 FROM c';
    expect((await arrays(db, sql)).flat()).toEqual(sequence(9000));
  });

  test('shared rows keep their order when drivers take turns at the morsels', async () => {
    const db = await open();
    await db.exec("SET morsel_queue = 'individual'");
    const { result, drivers } = await workOf(db, 'WITH c AS (SELECT k FROM t) FROM c UNION ALL FROM c');
    expect(result.flat()).toEqual([...sequence(3000), ...sequence(3000)]);
    expect(drivers('Keep').map(({ rows }) => rows)).toEqual(threads === 1 ? [3000] : [1600, 1400]);
  });

  test.each(['auto', 'on', 'off'])('every row arrives once with shared_scan %s', async (choice) => {
    const db = await open();
    await db.exec(`SET shared_scan = '${choice}'`);
    const sql = `WITH c AS (FROM t) SELECT count(*), sum(k), count(DISTINCT s)
      FROM (FROM c UNION ALL (FROM t UNION ALL FROM c LIMIT 5000) UNION ALL FROM t)`;
    const { result, drivers } = await workOf(db, sql);
    expect(result).toEqual([[11_000, 3 * 2999 * 1500 + 1999 * 1000, 3000]]);
    expect(drivers('Union of')).toHaveLength(1 + (choice === 'off' ? 1 : threads));
  });

  test.each([
    `${ENDLESS} UNION ALL ${ENDLESS} LIMIT 3`,
    `FROM range(2) UNION ALL SELECT range + 2 ${ENDLESS} LIMIT 3`,
    `FROM range(5) UNION ALL SELECT sum(range % 2) ${ENDLESS} LIMIT 3`,
    `FROM (${ENDLESS} UNION ALL ${ENDLESS} LIMIT 3) ORDER BY 1`,
  ])('a limit stops %s', async (sql) => {
    const db = await open();
    const { used } = db.memory();
    expect(await arrays(db, sql)).toEqual([[0], [1], [2]]);
    expect(db.memory().used).toBe(used);
  });

  test('a stream holds few rows, and can be left', async () => {
    const db = await openForTest({ threads, memoryLimit: 2 ** 25 });
    let rows = 0;
    for await (const { numRows } of db.stream(`FROM range(3000000) UNION ALL ${ENDLESS}`)) {
      rows += numRows;
      if (rows > 6_000_000) break;
    }
    expect(rows).toBeGreaterThan(6_000_000);
  });

  test('an error in a later branch fails the query, and frees all', async () => {
    const db = await open();
    const { used } = db.memory();
    const failing = 'WITH c AS (FROM t) SELECT k FROM c UNION ALL SELECT s::INTEGER FROM c';
    await expect(db.rows(failing)).rejects.toMatchObject({ code: 'CONVERSION' });
    expect(db.memory().used).toBe(used);
  });
});

test('5,000 branches plan and run', async () => {
  const db = await openForTest({ threads: 2 });
  expect((await arrays(db, branches(5000, 'UNION ALL'))).flat()).toEqual(sequence(5000).map((n) => n % 4000));
  expect(await arrays(db, `SELECT count(*) FROM (${branches(5000, 'UNION')})`)).toEqual([[4000]]);
});

test('long chains run, or are refused as too long', async () => {
  const db = await openForTest();
  const chain = (length, body, modifier = '') =>
    `WITH c0 AS (SELECT 1 AS n), ${sequence(length).map((n) => `c${n + 1} AS ${modifier} (${body(`c${n}`)})`)} FROM c${length}`;
  const twice = (name) => `FROM ${name} UNION FROM ${name}`;
  expect(await arrays(db, branches(240, 'EXCEPT ALL'))).toEqual([[0]]);
  expect(await arrays(db, chain(100, twice))).toEqual([[1]]);
  expect(
    await arrays(
      db,
      chain(250, (name) => `SELECT max(n) + 1 AS n FROM ${name}`),
    ),
  ).toEqual([[251]]);
  for (const sql of [branches(5000, 'EXCEPT'), chain(5000, twice), chain(100, twice, 'NOT MATERIALIZED')])
    await expect(db.rows(sql)).rejects.toMatchObject({ code: 'LIMIT' });
});

test('the groups of only one branch are held at a time', async () => {
  const db = await openForTest();
  const branch = 'SELECT DISTINCT range FROM range(100000)';
  await db.rows(`SELECT count(*) FROM (${branch})`);
  const { peak } = db.memory();
  expect(await arrays(db, `SELECT count(*) FROM (${new Array(8).fill(branch).join(' UNION ALL ')})`)).toEqual([
    [800_000],
  ]);
  expect(db.memory().peak).toBeLessThan(2 * peak);
});
