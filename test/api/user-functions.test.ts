import { expect, test, vi } from 'vitest';
import { failure } from '../io/files/support.js';
import { arrays, openForTest, workOf } from '../support/database.js';

const TEXT = { args: ['VARCHAR'], returns: 'VARCHAR' };
const NUMBER = { args: ['BIGINT'], returns: 'BIGINT' };
const ROWS = 200_000;
const CITIES = `CREATE TABLE t AS SELECT n, 'city ' || n % 50 AS city FROM range(${ROWS}) r(n); SET morsel_rows = 2048`;

test.each([
  ['BOOLEAN', 'true'],
  ['TINYINT', '-128'],
  ['BIGINT', '9007199254740993'],
  ['UBIGINT', '18446744073709551615'],
  ['HUGEINT', '-170141183460469231731687303715884105727'],
  ['FLOAT', '0.1'],
  ['DOUBLE', "'nan'"],
  ['DECIMAL(10, 2)', '-19.99'],
  ['VARCHAR', "'a long text, with 🦆 in it'"],
  ['BLOB', "'\\x00\\xFF'"],
  ['DATE', "'1969-12-31'"],
  ['TIME', "'12:34:56.789012'"],
  ['TIMESTAMP', "'2020-01-02 03:04:05.678'"],
  ['TIMESTAMPTZ', "'2020-01-02 03:04:05+02'"],
  ['INTERVAL', "'1 month 2 days'"],
  ['UUID', "'00112233-4455-6677-8899-aabbccddeeff'"],
  ['JSON', `'{"a":[1]}'`],
  ['mood', "'glad'"],
  ['INTEGER[]', '[1, NULL]'],
  ['DOUBLE[2]', '[1, 2.5]'],
  ['STRUCT(a DATE, b VARCHAR[])', "{a: '2020-01-01', b: ['x']}"],
  ['MAP(VARCHAR, INTEGER)', "MAP {'a': 1}"],
])('a %s comes and goes as in rows, and NULL is not passed', async (type, value) => {
  const db = await openForTest(
    { timeZone: 'Asia/Tokyo' },
    `CREATE TYPE mood AS ENUM ('sad', 'glad'); CREATE TABLE t (v ${type}); INSERT INTO t VALUES (${value}), (NULL)`,
  );
  const same = vi.fn((given: unknown) => given);
  db.createFunction('same', { args: [type], returns: type }, same);
  expect(await db.run('SELECT same(v) AS v FROM t')).toEqual(await db.run('FROM t'));
  expect(same.mock.calls).toEqual(await arrays(db, 'FROM t WHERE v IS NOT NULL'));
});

test('it stands wherever an expression can', async () => {
  const db = await openForTest();
  db.createFunction('Twice', NUMBER, (n: number) => (n === 3 ? undefined : 2 * n));
  db.createFunction('glue', { args: ['VARCHAR', 'DOUBLE'], returns: 'VARCHAR' }, (a: string, b: number) => a + b);
  await db.exec(`
    CREATE TABLE t (n INTEGER DEFAULT twice(1) CHECK (twice(n) < 10), g BIGINT AS (twice(n)));
    INSERT INTO t VALUES (1), (DEFAULT), (3), (4);
    CREATE MACRO m(x) AS TWICE(x) + 1;
    CREATE VIEW v AS SELECT m(n) AS m FROM t`);
  for (const [sql, rows] of [
    ['SELECT list(g), sum(twice(n)), (SELECT max(m) FROM v) FROM t', [[[2, 4, null, 8], 14, 9]]],
    ['SELECT a.n, b.n FROM t a JOIN t b ON twice(a.n) = b.n ORDER BY twice(-a.n) LIMIT 1', [[2, 4]]],
    ['SELECT twice(n // 4) AS k, count(*) FROM t GROUP BY twice(n // 4) HAVING twice(k) > 0', [[2, 1]]],
    ['SELECT twice(sum(n) OVER ()::BIGINT), n.twice() FROM t LIMIT 1', [[20, 2]]],
    ["SELECT list_transform([1, 3], x -> twice(x)), glue('a', 1), glue('a', NULL)", [[[2, null], 'a1', null]]],
    ['WITH RECURSIVE r(n) AS (SELECT 1::BIGINT UNION SELECT twice(n) FROM r WHERE n < 9) SELECT max(n) FROM r', [[16]]],
    ['UPDATE t SET n = twice(n) WHERE twice(n) = 2 RETURNING glue(g::VARCHAR, n)', [['42']]],
  ] as const)
    expect(await arrays(db, sql), sql).toEqual(rows);
  await expect(db.exec('INSERT INTO t VALUES (5)')).rejects.toMatchObject({ code: 'CONSTRAINT' });
  expect((await arrays(db, 'EXPLAIN SELECT twice(n) FROM t')).join()).toContain('twice(');
});

test('it may have many arguments', async () => {
  const db = await openForTest();
  db.createFunction('all3', { args: ['INTEGER', 'VARCHAR', 'BOOLEAN'], returns: 'JSON' }, (...args) => args);
  const sql = "SELECT all3(1, 'a', nullif(n, 2) > 0) FROM range(3) r(n)";
  expect(await arrays(db, sql)).toEqual([['[1,"a",false]'], ['[1,"a",true]'], [null]]);
});

test('a query that calls one runs on all threads', async () => {
  const db = await openForTest({ threads: 3, timeZone: 'Asia/Tokyo' }, CITIES);
  db.createFunction('label', { args: ['BIGINT'], returns: 'VARCHAR' }, (n: number) => `the number ${n % 10}`);
  db.createFunction('noon', { args: ['BIGINT'], returns: 'TIMESTAMPTZ' }, () => '2020-01-01 12:00:00');
  // A worker may still be loading the library at first, and the calling thread then takes all the morsels.
  await vi.waitFor(
    async () => {
      const { result, drivers } = await workOf(db, 'SELECT sum(length(label(n))), max(label(n)) FROM t');
      expect(result).toEqual([[12 * ROWS, 'the number 9']]);
      expect(drivers('Scan ').filter(({ rows }) => rows > 0).length).toBe(3);
    },
    { timeout: 20_000, interval: 1 },
  );
  const noons = await arrays(db, 'SELECT DISTINCT noon(n) FROM t WHERE n % 64 = 0');
  expect(noons).toEqual([[new Date('2020-01-01T03:00:00Z')]]);
});

test.each([1, 3])('on %i threads it is called once for each text, or each row if it is volatile', async (threads) => {
  const db = await openForTest({ threads }, `${CITIES}; INSERT INTO t FROM t LIMIT 5000`);
  let calls = 0;
  const shout = (text: string, end = ''): string => {
    calls++;
    return text.toUpperCase() + end;
  };
  db.createFunction('shout', TEXT, shout);
  db.createFunction('shout2', { ...TEXT, args: ['VARCHAR', 'VARCHAR'] }, shout);
  db.createFunction('each', { ...TEXT, volatile: true }, shout);
  for (const [sql, result, count] of [
    ['SELECT max(shout(city)) FROM t', 'CITY 9', 50],
    ["SELECT count(*) FROM t WHERE shout(city) = 'CITY 7'", 4100, 50],
    ["SELECT max(shout2(city, '!')) || max(shout2(city, '?')) FROM t", 'CITY 9!CITY 9?', 100],
    ["SELECT max(shout('a')) FROM t", 'A', 1],
    ["SELECT count(*) FROM t WHERE each(city) = 'CITY 7'", 4100, ROWS + 5000],
    ["SELECT max(each('a')) FROM t", 'A', ROWS + 5000],
  ] as const) {
    calls = 0;
    expect([await arrays(db, sql), calls], sql).toEqual([[[result]], count]);
  }
});

test('it sees only the rows that reach it, and none for an estimate', async () => {
  const db = await openForTest({}, 'CREATE TABLE t AS FROM range(1000) r(n)');
  const seen = vi.fn((n: number) => n);
  db.createFunction('seen', NUMBER, seen);
  await db.exec('EXPLAIN FROM t a JOIN t b USING (n) WHERE seen(a.n) > 5');
  await db.exec('SELECT CASE WHEN n > 0 THEN seen(n) END FROM t');
  expect(seen.mock.calls.flat()).toEqual(Array.from({ length: 999 }, (_, index) => index + 1));
});

test.each([1, 3])('on %i threads, what it throws is the cause of an error that names it', async (threads) => {
  const db = await openForTest({ threads }, CITIES);
  const cause = new Error('no such luck');
  db.createFunction('picky', NUMBER, (n: number) => {
    if (n % 50_000 === 49_999) throw cause;
    return n;
  });
  const { used } = db.memory();
  for (let round = 0; round < 5; round++) {
    const error = await db.exec('UPDATE t SET n = picky(n)').catch((thrown) => thrown);
    expect(error).toMatchObject(failure('CONVERSION', 'The function picky failed: no such luck'));
    expect(error.cause).toBe(cause);
  }
  expect(db.memory().used).toBe(used);
  expect(await arrays(db, 'SELECT count(try(picky(n))) FROM t')).toEqual([[ROWS - 4]]);
});

test.each([
  ['INTEGER', () => '12', 'must return INTEGER, but gave a value of type String'],
  ['INTEGER', () => 1.5, 'its result is 1.5'],
  ['INTEGER', () => 2 ** 40, 'must return INTEGER'],
  ['INTEGER', () => Number.NaN, 'must return INTEGER'],
  ['VARCHAR', () => 12, 'of type Number'],
  ['BOOLEAN', () => 1, 'of type Number'],
  ['DATE', () => 'soon', 'must return DATE'],
  ['DATE', () => new Date(Number.NaN), 'must return DATE'],
  ['INTEGER[]', () => ({ a: 1 }), 'must return INTEGER[]'],
  ['INTEGER[]', () => ['x'], 'must return INTEGER[]'],
  ['JSON', () => '{', 'must return JSON'],
  ['JSON', () => Promise.reject(new Error('late')), 'cannot be async'],
])('a wrong %s is an error (%#)', async (returns, compute, text) => {
  const db = await openForTest();
  db.createFunction('f', { returns }, compute);
  await expect(db.rows('SELECT f()')).rejects.toMatchObject(failure('CONVERSION', text));
});

test('large lists, which are converted in pieces, keep their rows', async () => {
  const db = await openForTest();
  db.createFunction('many', { ...NUMBER, returns: 'INTEGER[]' }, (n: number) => (n % 9 ? Array(200).fill(n) : null));
  const sql = 'SELECT count(*) FROM range(2000) r(n) WHERE many(n)[200] IS DISTINCT FROM if(n % 9 > 0, n, NULL)';
  expect(await arrays(db, sql)).toEqual([[0]]);
});

test('one that calls its database is refused, even if it goes on, but it may call another', async () => {
  const [db, other] = [await openForTest({}, 'CREATE TABLE t AS SELECT 1 AS n'), await openForTest()];
  const statement = await db.prepare('FROM t');
  const refusal = failure('DENIED', 'The function f cannot call the database');
  for (const use of [() => db.exec('DELETE FROM t'), () => statement.rows(), () => db.insert('t', { n: 2 })]) {
    const inner: Promise<unknown>[] = [];
    db.createFunction('f', NUMBER, () => inner.push(use().catch((error) => error)));
    await expect(db.rows('SELECT f(n) FROM t')).rejects.toMatchObject(refusal);
    expect(await Promise.all(inner)).toMatchObject([refusal]);
  }
  const answers: Promise<unknown>[] = [];
  db.createFunction('f', NUMBER, (n: number) => answers.push(arrays(other, 'SELECT ? + 1', [n])));
  expect([await arrays(db, 'SELECT f(n) FROM t'), await Promise.all(answers)]).toEqual([[[1]], [[[2]]]]);
});

test.each(['signal', 'close'])('a %s stops a query whose workers wait for a function', async (way) => {
  const db = await openForTest({ threads: 3 });
  const controller = new AbortController();
  let calls = 0;
  db.createFunction('f', NUMBER, () => {
    if (++calls === 100_000) way === 'close' ? db.close() : controller.abort({ code: 'ENOUGH' });
    return 1;
  });
  const query = db.rows('SELECT sum(f(range)) FROM range(1e12::BIGINT)', [], { signal: controller.signal });
  await expect(query).rejects.toMatchObject({ code: way === 'close' ? 'CLOSED' : 'ENOUGH' });
});

test('a function that is made again serves later statements, and one under way keeps the old', async () => {
  const db = await openForTest({}, 'CREATE TABLE t AS FROM range(100000) r(n)');
  db.createFunction('f', NUMBER, () => 1);
  await db.exec('CREATE VIEW v AS SELECT f(n) AS x, f(0) AS y FROM t');
  const sql = 'SELECT max(x), max(y) FROM v';
  const statement = await db.prepare(sql);
  const both = async (): Promise<unknown[]> =>
    [...(await arrays(db, sql)), ...(await statement.rows([], { rowMode: 'array' }))].flat();
  for (let round = 0; round < 3; round++) expect(await both()).toEqual([1, 1, 1, 1]);
  const seen = new Set<unknown>();
  for await (const batch of db.stream('SELECT f(n) FROM t')) {
    db.createFunction('f', NUMBER, () => 2);
    seen.add(batch.getChildAt(0)?.get(0));
    expect(await arrays(db, 'SELECT f(1)')).toEqual([[2]]);
  }
  expect([[...seen], await both()]).toEqual([[1n], [2, 2, 2, 2]]);
});

test('it hides a built-in function of its name, in its own database only', async () => {
  const [db, other] = [await openForTest(), await openForTest()];
  const sql = 'SELECT abs(-1), median(5)';
  for (let round = 0; round < 3; round++) await db.rows(sql);
  for (const name of ['abs', 'median']) db.createFunction(name, NUMBER, () => 7);
  expect([await arrays(db, sql), await arrays(other, sql)]).toEqual([[[7, 7]], [[1, 5]]]);
  const listed = "SELECT parameter_types, return_type, internal FROM duckdb_functions() WHERE function_name = 'median'";
  expect(await arrays(db, listed)).toEqual([[['BIGINT'], 'BIGINT', false]]);
});

test('bad definitions and bad calls are refused', async () => {
  const db = await openForTest();
  const make = db.createFunction.bind(db) as (...args: unknown[]) => void;
  for (const [args, text] of [
    [['a b', TEXT, String], 'one word'],
    [['f', TEXT], 'needs'],
    [['f', { args: [] }, String], 'the option returns'],
    [['f', { ...TEXT, args: 'VARCHAR' }, String], 'an array'],
    [['f', { ...TEXT, volatil: true }, String], 'Did you mean "volatile"'],
    [['f', { returns: 'VARCHR' }, String], 'VARCHAR'],
    [['f', { returns: 'INTEGER x' }, String], 'Expected'],
  ] as const)
    expect(() => make(...args), text).toThrow(text);
  db.createFunction('slug', TEXT, String);
  await expect(db.rows('SELECT slug(1, 2)')).rejects.toMatchObject(failure('BINDER', 'slug(VARCHAR)'));
  await expect(db.rows("SELECT slugg('a')")).rejects.toMatchObject(failure('BINDER', 'Did you mean "slug"'));
});

test('a watch calls it for the changed rows only, and starts anew when it is replaced', async () => {
  const db = await openForTest({}, 'CREATE TABLE t AS FROM range(1000) r(n)');
  const [double, triple] = [2, 3].map((factor) => vi.fn((n: number) => factor * n));
  const totals: unknown[] = [];
  const after = async (change: () => unknown): Promise<void> => {
    const { length } = totals;
    await change();
    await vi.waitUntil(() => totals.length > length, { interval: 2, timeout: 20_000 });
  };
  db.createFunction('f', NUMBER, double);
  await after(() => db.watch('SELECT sum(f(n)) AS total FROM t', ([{ total }]) => totals.push(total), { as: 'rows' }));
  double.mockClear();
  await after(() => db.exec('UPDATE t SET n = 501 WHERE n = 1'));
  expect(double.mock.calls.flat().sort()).toEqual([1, 501]);
  await after(() => db.createFunction('f', NUMBER, triple));
  await after(() => db.exec('DELETE FROM t WHERE n = 501'));
  let step = 0;
  await after(() => db.createFunction('f', { ...NUMBER, volatile: true }, () => step));
  step = 1;
  await after(() => db.exec('INSERT INTO t VALUES (1)'));
  expect(totals).toEqual([2 * 499_500, 2 * 500_000, 3 * 500_000, 3 * 498_998, 0, 999]);
});

test('a small statement that is run again and again calls a volatile one each time', async () => {
  const db = await openForTest({}, 'CREATE TABLE t (id BIGINT PRIMARY KEY, n BIGINT)');
  let last = 0;
  db.createFunction('next', { returns: 'BIGINT', volatile: true }, () => ++last);
  for (let id = 1; id <= 6; id++) {
    db.createFunction('plus', NUMBER, (n: number) => n + (id >> 2));
    for (const key of [id, -id]) await db.exec('INSERT INTO t VALUES (?, next())', [key]);
    for (let round = 0; round < 3; round++)
      expect(await arrays(db, 'SELECT plus(n) FROM t WHERE id = ?', [id])).toEqual([[2 * id - 1 + (id >> 2)]]);
  }
});

test('an operator that a user function stands for works as the first call of it', async () => {
  const db = await openForTest();
  db.createFunction('like', { args: ['VARCHAR', 'VARCHAR'], returns: 'BOOLEAN' }, (text, pattern) => text < pattern);
  expect(await arrays(db, "SELECT 'a' LIKE 'b'")).toEqual([[true]]);
});
