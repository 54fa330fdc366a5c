import { tableFromArrays, tableFromIPC, tableToIPC } from 'apache-arrow';
import { describe, expect, test } from 'vitest';
import { MorselError, open } from '../../src/index.js';
import { arrays, engineOf, openForTest } from '../support/database.js';

const EVERY_TYPE = `SELECT true AS b, 1::TINYINT AS i8, 2::SMALLINT AS i16, 3 AS i32, 9007199254740993 AS i64, 0.5::DOUBLE AS f,
  12.50 AS d, 'é' AS s, DATE '2024-03-25' AS day, TIMESTAMP '2024-03-25 10:00:00.000001' AS moment, NULL::INTEGER AS missing`;

test('the four kinds of result agree, and outlive the database', async () => {
  const db = await openForTest();
  const [rows, table, bytes] = [await db.rows(EVERY_TYPE), await db.query(EVERY_TYPE), await db.ipc(EVERY_TYPE)];
  const { value: batch } = await db.stream(EVERY_TYPE).next();
  await db.close();
  const [day, moment] = [new Date('2024-03-25Z'), new Date('2024-03-25T10:00Z')];
  expect(rows).toEqual([
    { b: true, i8: 1, i16: 2, i32: 3, i64: 9007199254740993n, f: 0.5, d: 12.5, s: 'é', day, moment, missing: null },
  ]);
  for (const result of [table, tableFromIPC(bytes), batch]) {
    expect(result.schema.fields.map(({ type }) => String(type)).join(' ')).toBe(
      'Bool Int8 Int16 Int32 Int64 Float64 Decimal[4e+2] Utf8 Date32<DAY> Timestamp<MICROSECOND> Int32',
    );
    expect(result.get(0).toJSON()).toMatchObject({ b: true, i64: 9007199254740993n, s: 'é', missing: null });
    expect(result.getChild('i64').data[0].values.buffer).toBeInstanceOf(ArrayBuffer);
  }
});

test('any call runs any script, and a write gives no rows', async () => {
  const db = await openForTest();
  expect(
    await db.rows('CREATE TABLE t (n INTEGER); INSERT INTO t VALUES (?); SELECT n + ? AS n FROM t', [1, 2]),
  ).toEqual([{ n: 3 }]);
  expect((await db.query('INSERT INTO t VALUES (2)')).numRows).toBe(0);
  expect(tableFromIPC(await db.ipc('INSERT INTO t VALUES (3)')).numRows).toBe(0);
  expect(tableFromIPC(await db.ipc('CREATE TABLE u (n INTEGER)')).numRows).toBe(0);
  expect(await db.stream('INSERT INTO t VALUES (4)').next()).toEqual({ done: true, value: undefined });
  expect(await db.exec('INSERT INTO t FROM t; SELECT 1; INSERT INTO t VALUES (0)')).toEqual({ changes: 5 });
  expect(await db.rows(' -- nothing')).toEqual([]);
});

test.each([
  ['SELECT ?', [], 'BINDER'],
  ['SELECT 1', [1], 'BINDER'],
  ['SELECT 1', { rowMode: 'array' }, 'BINDER'],
  ['SELECT ?', [undefined], 'CONVERSION'],
  [undefined, [], 'SYNTAX'],
  ['SET chunk_rows = 0', [], 'BINDER'],
  ['SET chunk_rows = 4096', [], 'BINDER'],
  ["SET shared_scan = 'maybe'", [], 'BINDER'],
  ['SET chunk_row = 1', [], 'BINDER'],
  ["FROM 'no such file.csv'", [], 'IO'],
  ["FROM 'x.ods'", [], 'UNSUPPORTED'],
])('%s with %j is a %s error from every call', async (sql, parameters, code) => {
  const db = await openForTest();
  const calls = ['exec', 'query', 'rows', 'ipc'].map((call) => db[call](sql, parameters));
  for (const error of await Promise.all(
    [...calls, db.stream(sql, parameters).next()].map((call) => call.catch((thrown) => thrown)),
  )) {
    expect(error).toBeInstanceOf(MorselError);
    expect(error.code).toBe(code);
  }
  expect(await arrays(db, 'SELECT 1')).toEqual([[1]]);
});

test.each([{ threads: 0 }, { threads: 1.5 }, { memoryLimit: 100 }, { memoryLimit: '1GB' }])(
  'open(%j) is refused',
  async (options) => {
    await expect(open(options)).rejects.toMatchObject({ code: 'BINDER' });
  },
);

describe('insert', () => {
  const arrow = tableFromArrays({ Name: ['a', 'b'], id: Int32Array.of(1, 2) });
  test.each([
    ['an Arrow table', arrow],
    ['a record batch', arrow.batches[0]],
    ['IPC bytes', tableToIPC(arrow)],
    [
      'objects',
      [
        { id: 1, name: 'a' },
        { name: 'b', id: 2 },
      ],
    ],
    ['columns', { name: ['a', 'b'], id: [1n, 2n] }],
  ])('takes %s, by column name', async (_, data) => {
    const db = await openForTest({}, 'CREATE TABLE t (id SMALLINT PRIMARY KEY, other DATE, name VARCHAR)');
    expect(await db.insert('t', data)).toEqual({ changes: 2 });
    expect(await arrays(db, 'FROM t')).toEqual([
      [1, null, 'a'],
      [2, null, 'b'],
    ]);
  });

  test('makes a table only when asked, and takes any name as it is', async () => {
    const db = await openForTest();
    const name = 'odd"; DROP TABLE t; --';
    const rows = JSON.parse('[{ "__proto__": 1 }]');
    await expect(db.insert(name, rows)).rejects.toMatchObject({ code: 'BINDER' });
    for (const _ of [1, 2]) await db.insert(name, rows, { create: true });
    expect(await arrays(db, 'SELECT sum("__proto__") FROM "odd""; DROP TABLE t; --"')).toEqual([[2]]);
  });

  test('refuses a column that the table lacks, and takes no rows at all', async () => {
    const db = await openForTest({}, 'CREATE TABLE t (amount INTEGER NOT NULL)');
    await expect(db.insert('t', [{ amout: 1 }])).rejects.toThrow(/Unknown column "amout".*Did you mean "amount"/);
    expect(await db.insert('t', [])).toEqual({ changes: 0 });
  });
});

describe('a prepared statement', () => {
  test('keeps its plan until the schema, the types or the size of its table change', async () => {
    const db = await openForTest({}, 'CREATE TABLE t AS SELECT i AS n FROM range(100) r(i)');
    const specs = new Set();
    const statement = await db.prepare('SELECT count(*) AS n FROM t WHERE n < ?');
    const plansAfter = async (parameter, expected) => {
      engineOf(db).onExecution = (execution) => specs.add(execution.request.spec);
      expect(await statement.rows([parameter])).toEqual([{ n: expected }]);
      engineOf(db).onExecution = undefined;
      return specs.size;
    };
    expect([await plansAfter(5, 5), await plansAfter(7, 7)]).toEqual([1, 1]);
    await db.exec('INSERT INTO t VALUES (-1)');
    expect([await plansAfter(7, 8), await plansAfter(7.5, 9)]).toEqual([1, 2]);
    await db.exec('INSERT INTO t FROM range(100, 5000)');
    expect(await plansAfter(7.5, 9)).toBe(3);
    await db.exec("CREATE OR REPLACE TABLE t AS SELECT 'x' AS other, i AS n FROM range(5000) r(i)");
    expect(await plansAfter(7.5, 8)).toBe(4);
  });

  test.each([
    ['SELECT struct_insert($1, b := 1)', "{'a': 2}"],
    ['SELECT list_aggregate([1, 2], $1)', "'sum'"],
    ["SELECT struct_extract({'a': 1}, $1)", "'a'"],
  ])('does not hold it against %s that its parameter has no value yet', async (sql, argument) => {
    const db = await openForTest();
    await expect(db.prepare(sql)).resolves.toBeDefined();
    await db.exec(`PREPARE p AS ${sql}`);
    const written = await arrays(db, sql.replace('$1', argument));
    expect(await arrays(db, `EXECUTE p(${argument})`)).toEqual(written);
  });

  test('reports an unknown name that follows a computed constant', async () => {
    const db = await openForTest();
    const sql = "SELECT current_setting('integer_division'), missing, $1";
    await expect(db.prepare(sql)).rejects.toThrow(/Unknown column "missing"/);
    await expect(db.exec(`PREPARE p AS ${sql}`)).rejects.toThrow(/Unknown column "missing"/);
  });

  test('reports unknown names at once, runs concurrently, and can be closed', async () => {
    const db = await openForTest();
    await expect(db.prepare('SELECT * FROM missing WHERE n = ?')).rejects.toMatchObject({ code: 'BINDER' });
    const statement = await db.prepare('SELECT count(*) AS n FROM range($1) WHERE range % $2 = 0');
    expect(await Promise.all([statement.rows([3_000_000, 2]), statement.rows([9, 3])])).toEqual([
      [{ n: 1_500_000 }],
      [{ n: 3 }],
    ]);
    statement.close();
    await expect(statement.exec([1, 1])).rejects.toMatchObject({ code: 'CLOSED' });
  });
});

describe.each([1, 2])('on %i threads', (threads) => {
  const ENDLESS = 'SELECT sum(i % 7) FROM range(1000000000000) r(i)';

  test("an abort rejects with the signal's reason, and frees the query", async () => {
    const db = await openForTest({ threads });
    expect(db.threads).toBe(threads);
    await expect(db.rows(ENDLESS, [], { signal: AbortSignal.abort('early') })).rejects.toBe('early');
    await expect(db.query(ENDLESS, [], { signal: AbortSignal.timeout(20) })).rejects.toMatchObject({
      name: 'TimeoutError',
    });
    const controller = new AbortController();
    const stream = db.stream('FROM range(1000000000000)', [], { signal: controller.signal });
    await stream.next();
    controller.abort('late');
    await expect(stream.next()).rejects.toBe('late');
    expect(db.memory().used).toBe(0);
  });

  test('close rejects what is running or waiting, and may be called twice', async () => {
    const db = await openForTest({ threads }, 'CREATE TABLE t (n BIGINT)');
    const stream = db.stream('FROM range(1000000000000)');
    await stream.next();
    const running = [db.rows(ENDLESS), db.exec(`INSERT INTO t ${ENDLESS}`), db.insert('t', [{ n: 1 }])];
    const outcomes = Promise.allSettled(running);
    await Promise.all([db.close(), db.close()]);
    const later = await Promise.allSettled([
      stream.next(),
      db.exec(''),
      db.prepare(''),
      db.insert('t', []),
      db.stream('').next(),
    ]);
    expect([...(await outcomes), ...later].map(({ reason }) => reason?.code)).toEqual(new Array(8).fill('CLOSED'));
  });

  test('a query that passes the memory limit fails alone', async () => {
    const db = await openForTest({ threads, memoryLimit: 2 ** 24 });
    await expect(db.rows('SELECT count(DISTINCT i) FROM range(100000000) r(i)')).rejects.toMatchObject({
      code: 'OUT_OF_MEMORY',
    });
    expect(db.memory()).toMatchObject({ used: 0, limit: 2 ** 24 });
    expect(db.memory().peak).toBeGreaterThan(2 ** 22);
    expect(await arrays(db, 'SELECT count(DISTINCT i) FROM range(1000) r(i)')).toEqual([[1000]]);
  });
});

test.each([
  'INSERT INTO t VALUES (1) RETURNING n',
  'EXPLAIN ANALYZE INSERT INTO t VALUES (1)',
  'EXPLAIN ANALYZE CREATE TABLE u AS SELECT 1',
])('an abort comes too late once %s has committed', async (sql) => {
  const db = await openForTest({}, 'CREATE TABLE t (n INTEGER)');
  const controller = new AbortController();
  engineOf(db).commitListeners.add(() => controller.abort());
  expect(await db.rows(sql, [], { signal: controller.signal })).toHaveLength(1);
  expect(controller.signal.aborted).toBe(true);
});
