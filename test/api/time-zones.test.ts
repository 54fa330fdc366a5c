import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { open } from '../../src/index.js';
import { arrays, openForTest } from '../support/database.js';

const NOON = new Date('2024-07-01T12:00:00Z');
const HOUR = "SELECT hour(TIMESTAMPTZ '2024-07-01 12:00:00+00')";
const AS_TEXT = { timestamps: 'string', rowMode: 'array' } as const;
const first = async (reader, sql, parameters = []) => (await arrays(reader, sql, parameters))[0][0];

test('the option is the zone that RESET goes back to, and a kept plan follows each change', async () => {
  const db = await openForTest({ timeZone: 'Asia/Tokyo' });
  const hours = [await first(db, HOUR)];
  for (const change of ["SET TimeZone = 'UTC'", 'RESET TimeZone', "SET TIME ZONE '-03:30'", 'SET TIME ZONE DEFAULT']) {
    await db.exec(change);
    hours.push(await first(db, HOUR));
  }
  expect(hours).toEqual([21, 12, 21, 8, 21]);
  await expect(open({ timeZone: 'Asia/Atlantis' })).rejects.toThrow(/timeZone.*name of a time zone/);
  await expect(db.exec("SET Calendar = 'coptic'")).rejects.toMatchObject({ code: 'UNSUPPORTED' });
});

test('queries that take turns on the same threads each keep their zone', async () => {
  const db = await openForTest({ threads: 2 }, 'SET morsel_rows = 2048');
  await db.exec('CREATE TABLE t AS SELECT to_timestamp(i % 60) AS ts FROM range(200000) r(i)');
  const readers = [db.snapshot(), db.snapshot(), db.snapshot()];
  await readers[0].rows("SET TimeZone = 'Asia/Tokyo'");
  await readers[1].rows("SET TimeZone = 'America/Lima'");
  const hours = await Promise.all(readers.map((reader) => arrays(reader, 'SELECT DISTINCT hour(ts) FROM t')));
  expect(hours).toEqual([[[9]], [[19]], [[0]]]);
  for (const reader of readers) reader.close();
});

test('what is computed before a pipeline starts is in the zone too', async () => {
  const db = await openForTest({ timeZone: 'Asia/Tokyo' });
  expect(await first(db, 'SELECT count(*) FROM range(hour(?::TIMESTAMPTZ))', [NOON])).toBe(21);
});

test('text is in the zone, and a Date and Arrow hold the instant', async () => {
  const db = await openForTest({ timeZone: 'America/New_York' });
  const sql = "SELECT TIMESTAMPTZ '2024-07-01 08:00' AS a, [a] AS b, TIMESTAMPTZ '1850-01-01 12:00:00+00' AS c";
  const text = '2024-07-01 08:00:00-04';
  expect(await db.rows(sql, [], AS_TEXT)).toEqual([[text, [text], '1850-01-01 07:03:58-04:56:02']]);
  expect(await first(db, sql)).toEqual(NOON);
  expect((await db.query(sql)).getChild('a').get(0)).toBe(NOON.getTime());
  expect(await first(db, `SELECT c::VARCHAR::TIMESTAMPTZ = c FROM (${sql})`)).toBe(true);
  expect(await first(db, "SELECT (TIMESTAMPTZ '2024-03-11' - '1 day')::VARCHAR")).toBe('2024-03-10 00:00:00-05');
});

test('a day and 24 hours are equal intervals, and yet lead to different instants', async () => {
  const db = await openForTest({ timeZone: 'America/New_York' });
  const sql =
    "SELECT hour(a + INTERVAL 1 DAY), hour(a + INTERVAL 24 HOUR) FROM unnest([TIMESTAMPTZ '2024-03-09 12:00']) t(a)";
  expect(await arrays(db, sql)).toEqual([[12, 13]]);
});

test('a Date comes back as it went in, whichever timestamp holds it', async () => {
  const db = await openForTest({ timeZone: 'Asia/Tokyo' });
  await db.exec(
    "CREATE TABLE t (a TIMESTAMPTZ, b TIMESTAMP, c TIMESTAMPTZ[], d TIMESTAMPTZ DEFAULT '2024-07-01 21:00')",
  );
  await db.exec('INSERT INTO t (a, b, c) VALUES ($1, $1, $2), ($1, $1, $2)', [NOON, [NOON]]);
  await db.insert('t', [{ a: NOON, b: NOON, c: [NOON] }]);
  await db.insert('t', [
    { a: NOON, b: NOON, c: [NOON] },
    { a: '2024-07-01 21:00', b: NOON, c: ['2024-07-01 21:00'] },
  ]);
  expect(await arrays(db, 'SELECT DISTINCT * FROM t')).toEqual([[NOON, NOON, [NOON], NOON]]);
  const sql =
    'SELECT count(*) FROM t WHERE a = $1 AND b = $1 AND a IN $2 AND a - INTERVAL 1 HOUR = $1 - INTERVAL 1 HOUR';
  expect(await first(db, sql, [NOON, [NOON]])).toBe(5);
});

test('files are written and read in the zone', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'morseldb-zones-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const db = await openForTest({ timeZone: 'Asia/Kolkata' });
  const written = [];
  for (const path of ['a.csv', 'a.json'].map((name) => join(folder, name))) {
    await db.exec('COPY (SELECT $1::TIMESTAMPTZ AS ts) TO $2', [NOON, path]);
    written.push(readFileSync(path, 'utf8'));
  }
  expect(written).toEqual(['ts\n2024-07-01 17:30:00+05:30\n', '{"ts":"2024-07-01 17:30:00+05:30"}\n']);

  const path = join(folder, 'b.csv');
  writeFileSync(path, 'ts\n2024-07-01 17:30\n2024-07-01 14:00 Europe/Rome\n2024-07-01T12:00Z\n');
  const read = "SELECT DISTINCT ts FROM read_csv(?, types = {'ts': 'TIMESTAMPTZ'})";
  expect(await arrays(db, read, [path])).toEqual([[NOON]]);
  expect(await first(db, 'SELECT typeof(ts) FROM read_csv(?)', [path])).toBe('VARCHAR');
  writeFileSync(path, 'ts\n17.30 1/7/2024\n');
  expect(await arrays(db, read.replace('})', "}, timestampformat = '%H.%M %d/%m/%Y')"), [path])).toEqual([[NOON]]);
});

test('many zones in one column agree with Intl', async () => {
  const db = await openForTest();
  const rows = await arrays(
    db,
    `SELECT name, epoch_ms(ts), strftime(ts AT TIME ZONE name, '%Y-%m-%d %H:%M:%S')
     FROM (FROM pg_timezone_names() WHERE length(name) % 8 = 0),
       unnest([TIMESTAMPTZ '1944-07-01', '2021-03-28 00:59:59', '2021-03-28 01:00:00', '2021-12-01']) v(ts)`,
  );
  expect(rows.length).toBeGreaterThan(100);
  for (const [timeZone, instant, local] of rows)
    expect(local).toBe(new Date(instant).toLocaleString('sv', { timeZone }));
});
