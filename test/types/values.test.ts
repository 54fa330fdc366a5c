import { execFileSync } from 'node:child_process';
import * as arrow from 'apache-arrow';
import { afterEach, expect, test, vi } from 'vitest';
import { arrays, openForTest, workOf } from '../support/database.js';

const SELECT = `SELECT 0.1::REAL AS f, '\\x00\\xFFa'::BYTEA AS b, TIME '01:02:03.5' AS t,
  TIMESTAMP WITH TIME ZONE '2024-03-10 02:30:00.000001-05' AS z, INTERVAL '14 months -3 days 00:00:01.5' AS i`;
const ROW = {
  f: Math.fround(0.1),
  b: Uint8Array.of(0, 255, 97),
  t: '01:02:03.5',
  z: new Date('2024-03-10T07:30:00Z'),
  i: '1 year 2 months -3 days 00:00:01.5',
};
const NULLS = { f: null, b: null, t: null, z: null, i: null };
const TABLE = 'CREATE TABLE t (f FLOAT, b BLOB, t TIME, z TIMESTAMPTZ, i INTERVAL)';
const refusal = (code, words) => ({ code, message: expect.stringContaining(words) });

afterEach(() => vi.restoreAllMocks());

test('rows', async () => {
  const db = await openForTest();
  expect(await db.rows(SELECT)).toEqual([ROW]);
  expect((await db.rows(SELECT, [], { timestamps: 'string' }))[0].z).toBe('2024-03-10 07:30:00.000001+00');
});

test('Arrow, out and in again', async () => {
  const db = await openForTest();
  const sql = `${SELECT} UNION ALL SELECT NULL, NULL, NULL, NULL, NULL`;
  const table = await db.query(sql);
  expect(table.schema.fields.map(({ type }) => String(type))).toEqual([
    'Float32',
    'Binary',
    'Time64<MICROSECOND>',
    'Timestamp<MICROSECOND, UTC>',
    'Interval<MONTH_DAY_NANO>',
  ]);
  const { f, b, t, i } = table.get(0);
  expect([f, b, t, [...i]]).toEqual([ROW.f, ROW.b, 3_723_500_000n, [14, -3, 1_500_000_000, 0]]);
  await db.insert('t', table, { create: true });
  await db.insert('t', await db.ipc(sql));
  await db.insert('t', table.slice(1));
  expect(await db.rows('FROM t')).toEqual([ROW, NULLS, ROW, NULLS, NULLS]);
  await expect(db.query('SELECT INTERVAL 3000000 HOUR')).rejects.toMatchObject(refusal('CONVERSION', '3000000:00:00'));
});

test("Arrow's other intervals, and a time that is none", async () => {
  const db = await openForTest();
  const column = (type, data) => ({ v: arrow.makeVector(arrow.makeData({ type, length: 2, data })) });
  await db.insert('t', column(new arrow.IntervalYearMonth(), Int32Array.of(13, -1)), { create: true });
  await db.insert('t', column(new arrow.IntervalDayTime(), Int32Array.of(2, 1500, 0, -1)));
  expect((await arrays(db, 'FROM t')).flat()).toEqual([
    '1 year 1 month',
    '-1 month',
    '2 days 00:00:01.5',
    '-00:00:00.001',
  ]);
  const times = column(new arrow.TimeSecond(), Int32Array.of(0, 86_401));
  await expect(db.insert('u', times, { create: true })).rejects.toMatchObject(refusal('CONVERSION', 'Row 2'));
});

test('what rows gives goes back in, as parameters and as objects', async () => {
  const db = await openForTest({}, TABLE);
  await db.exec('INSERT INTO t VALUES (?, ?, ?, ?, ?)', Object.values(ROW));
  await db.insert('t', [ROW, NULLS]);
  const sql = 'FROM t WHERE f = ? AND b = ? AND t = ? AND z = ? AND i = ?';
  expect(await db.rows(sql, Object.values(ROW))).toEqual([ROW, ROW]);
  await db.insert('bytes', [{ b: Buffer.from('a long way past twelve bytes') }, { b: new Uint8Array() }], {
    create: true,
  });
  expect(await arrays(db, 'SELECT b::VARCHAR FROM bytes')).toEqual([['a long way past twelve bytes'], ['']]);
});

test('declared CSV columns', async () => {
  const db = await openForTest({}, TABLE);
  const text = 'f,b,t,z,i\n0.1,\\x00\\xFFa,01:02:03.5,2024-03-10 02:30:00-05,14 months -3 days 1.5 s\n,,,,\n';
  db.register('t.csv', new TextEncoder().encode(text));
  await db.exec("COPY t FROM 't.csv' (HEADER)");
  expect(await db.rows('FROM t')).toEqual([ROW, NULLS]);
  db.register('local.csv', new TextEncoder().encode('f;b;t;z;i\n0,1;a;1:02;25/03/2024 02:30;1 day\n'));
  await db.exec("DELETE FROM t; COPY t FROM 'local.csv' (HEADER)");
  expect(await arrays(db, 'SELECT f, z FROM t')).toEqual([[ROW.f, new Date('2024-03-25T02:30:00Z')]]);
});

test('an INTERVAL is a key by its length', async () => {
  const db = await openForTest(
    {},
    "CREATE TABLE t (i INTERVAL PRIMARY KEY); INSERT INTO t VALUES ('1 month'), ('1 day')",
  );
  await expect(db.exec("INSERT INTO t VALUES ('720 hours')")).rejects.toMatchObject({ code: 'CONSTRAINT' });
  expect(await arrays(db, 'FROM t WHERE i = INTERVAL 24 HOUR')).toEqual([['1 day']]);
});

test('the command prints them, whatever the zone of the host', () => {
  const sql = `${SELECT}, date_trunc('day', TIMESTAMPTZ '2024-03-10 23:30') AS d, hour(to_timestamp(0)) AS h,
    now()::DATE = (epoch_ms(epoch_ms(now())))::DATE AND current_date = now()::DATE AS n`;
  const env = { ...process.env, TZ: 'Pacific/Chatham' };
  const [, , cells] = execFileSync(process.execPath, ['dist/cli.js', sql], { env, encoding: 'utf8' }).split('\n');
  expect(cells.split('|').map((cell) => cell.trim())).toEqual([
    ...['0.1', '\\x00\\xFFa', ROW.t, '2024-03-10 07:30:00.000001+00', ROW.i],
    ...['2024-03-10 00:00:00+00', '0', 'true'],
  ]);
});

test('the time is one for a statement, and new for each run of a prepared one', async () => {
  const db = await openForTest({ threads: 2 }, 'CREATE TABLE t (id INTEGER, z TIMESTAMPTZ DEFAULT current_timestamp)');
  await db.exec('CREATE VIEW recent AS SELECT id FROM t WHERE z > now() - INTERVAL 1 HOUR');
  let clock = Date.UTC(2030, 0, 1, 23);
  vi.spyOn(Date, 'now').mockImplementation(() => clock);
  const statement = await db.prepare(
    'SELECT now() AS now, current_date AS day, (SELECT count(*) FROM recent) + ? AS recent',
  );
  await db.exec('INSERT INTO t (id) VALUES (1)');
  expect(await statement.rows([0])).toEqual([{ now: new Date(clock), day: new Date('2030-01-01'), recent: 1 }]);
  clock += 2 * 3_600_000;
  expect(await statement.rows([0])).toEqual([{ now: new Date(clock), day: new Date('2030-01-02'), recent: 0 }]);
  vi.spyOn(Date, 'now').mockImplementation(() => clock++);
  expect(await arrays(db, 'SELECT count(DISTINCT now() + to_days(range * 0)) FROM range(300000)')).toEqual([[1]]);
  expect(await arrays(db, 'SELECT current_date FROM (SELECT 7 AS current_date)')).toEqual([[7]]);
});

test('a bound from the clock or from an interval serves as a key range', async () => {
  const db = await openForTest(
    {},
    'CREATE TABLE t (ts TIMESTAMP PRIMARY KEY); INSERT INTO t SELECT localtimestamp - to_days(range) FROM range(10000)',
  );
  const { result, total } = await workOf(db, "SELECT ts FROM t WHERE ts > now() - INTERVAL '2.5 days'");
  expect(result).toHaveLength(3);
  expect(total('Scan t', 'rowsRead')).toBe(3);
});

test('parts, formats and widths can be parameters', async () => {
  const db = await openForTest();
  const statement = await db.prepare(
    'SELECT date_trunc($2, $1), date_part($2, $1), strftime($1, $3), time_bucket($4, $1)',
  );
  const moment = new Date('2024-05-17T10:20:30Z');
  const run = (...parameters) => statement.rows([moment, ...parameters], { rowMode: 'array' });
  expect(await run('month', '%b', '1 year')).toEqual([[new Date('2024-05-01'), 5, 'May', new Date('2024-01-01')]]);
  expect(await run('day', '%d', '1 week')).toEqual([[new Date('2024-05-17'), 17, '17', new Date('2024-05-13')]]);
  await expect(run('yeer', '%d', '1 day')).rejects.toMatchObject(refusal('CONVERSION', 'Did you mean "year"'));
});

test.each([
  ["'25:00'::TIME", 'CONVERSION', "'25:00' to TIME"],
  ['1e39::FLOAT', 'CONVERSION', '1e+39 to FLOAT'],
  ["'2024-01-01 00:00:00 Europe/Lyon'::TIMESTAMPTZ", 'CONVERSION', 'Europe/Lyon'],
  ['INTERVAL 300000 YEAR', 'CONVERSION', 'out of range for INTERVAL'],
  ['INTERVAL 1 DAY / 0', 'CONVERSION', 'zero'],
  ["date_trunc('year', TIMESTAMP '290309-12-22 (BC)')", 'CONVERSION', 'Overflow'],
  ['make_date(2023, 2, 29)', 'CONVERSION', 'make_date(2023, 2, 29): there is no such date'],
  ["strptime('31 June', '%d %B')", 'CONVERSION', "'31 June'"],
  ["strftime(now(), '%Q')", 'CONVERSION', '"%Q"'],
  ['strftime(now(), range::VARCHAR) FROM range(2)', 'BINDER', 'the same in every row'],
  ["time_bucket('1 month 1 day', now())", 'CONVERSION', 'not mix months'],
  ["time_bucket('0 days', now())", 'CONVERSION', 'must be positive'],
  ["date_part('year', TIME '1:00')", 'BINDER', 'is not one of hour'],
  ["date_trunc('day', 1)", 'BINDER', 'date_trunc(VARCHAR, TIMESTAMP)'],
  ["now() AT TIME ZONE 'Europe/Lyon'", 'CONVERSION', "Unknown time zone 'Europe/Lyon'"],
  ['1::BIGNUM', 'UNSUPPORTED', 'BIGNUM'],
  ['NULL::TIMESTAMPTZ(3)', 'UNSUPPORTED', 'precision'],
])('%s is refused', async (expression, code, words) => {
  const db = await openForTest();
  await expect(db.rows(`SELECT ${expression}`)).rejects.toMatchObject(refusal(code, words));
});
