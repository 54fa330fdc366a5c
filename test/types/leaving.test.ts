// The types that are held in another form than the one in which they leave: to rows, to Arrow and to files.

import { tableFromIPC } from 'apache-arrow';
import { expect, test } from 'vitest';
import { arrays, openForTest } from '../support/database.js';
import { folderWith } from '../support/files.js';
import { askOracle, oracleForTest } from '../support/oracle.js';

const SETUP = `CREATE TABLE t (a UTINYINT, b USMALLINT, c UINTEGER, d UBIGINT, h HUGEINT, e ENUM('z', 'a, "b"'),
    s TIMESTAMP_S, m TIMESTAMP_MS, n TIMESTAMP_NS);
  INSERT INTO t VALUES (255, 65535, 4294967295, 18446744073709551615, -${10n ** 37n}, 'a, "b"',
    '1969-12-31 23:59:59', '2024-02-29 13:45:30.123', '1969-12-31 23:59:59.999999999'),
    (0, 1, 2, 3, 4, 'z', '1970-01-01', '1970-01-01', '2024-02-29 13:45:30.123456789');
  INSERT INTO t (a) VALUES (NULL)`;
const TEXTS = [...'abcdhesmn'].map((name) => `${name}::VARCHAR`).join(', ');

test('as rows', async () => {
  const db = await openForTest({}, SETUP);
  const dates = (...texts) => texts.map((text) => new Date(`${text}Z`));
  expect(await arrays(db, 'FROM t LIMIT 2')).toEqual([
    [
      255,
      65535,
      2 ** 32 - 1,
      2n ** 64n - 1n,
      -(10n ** 37n),
      'a, "b"',
      ...dates('1969-12-31T23:59:59', '2024-02-29T13:45:30.123', '1969-12-31T23:59:59.999'),
    ],
    [0, 1, 2, 3, 4, 'z', ...dates('1970-01-01T00:00', '1970-01-01T00:00', '2024-02-29T13:45:30.123')],
  ]);
  await expect(db.rows("SELECT 'infinity'::TIMESTAMP_NS")).rejects.toMatchObject({ code: 'CONVERSION' });
});

test('as Arrow, and back into the same types', async () => {
  const db = await openForTest({}, `${SETUP}; CREATE TABLE back AS FROM t LIMIT 0`);
  const table = tableFromIPC(await db.ipc('FROM t'));
  expect(table.schema.fields.map(({ type }) => String(type)).join(' ')).toBe(
    'Uint8 Uint16 Uint32 Uint64 Decimal[38e0] Dictionary<Int32, Utf8> Timestamp<SECOND> Timestamp<MILLISECOND> Timestamp<NANOSECOND>',
  );
  await db.insert('back', table);
  expect(await arrays(db, `SELECT ${TEXTS} FROM back`)).toEqual(await arrays(db, `SELECT ${TEXTS} FROM t`));
  const lists = await db.query('SELECT [e, NULL] AS l FROM t LIMIT 1');
  expect([...lists.get(0).l]).toEqual(['a, "b"', null]);
});

test('nanoseconds are cut for a column of microseconds', async () => {
  const db = await openForTest({}, `${SETUP}; CREATE TABLE coarse (n TIMESTAMP)`);
  await db.insert('coarse', await db.query('SELECT n FROM t LIMIT 1'));
  expect(await arrays(db, 'SELECT n::VARCHAR FROM coarse')).toEqual([['1969-12-31 23:59:59.999999']]);
});

test.each(['parquet', 'csv', 'json', 'arrow'])('as a file of %s', async (format) => {
  const path = `${folderWith()}/t.${format}`;
  const db = await openForTest({}, `${SETUP}; CREATE TABLE back AS FROM t LIMIT 0`);
  // More rows than one batch has, since the batches of a file must share a dictionary.
  const copies = format === 'arrow' ? 30_000 : 1;
  await db.exec(`COPY (SELECT t.* FROM t, range(${copies})) TO '${path}'; COPY back FROM '${path}'`);
  const expected = await arrays(db, `SELECT ${TEXTS} FROM t ORDER BY a`);
  expect(await arrays(db, `SELECT ${TEXTS} FROM (SELECT DISTINCT * FROM back) ORDER BY a`)).toEqual(expected);
  if (format === 'parquet')
    expect(await askOracle(await oracleForTest(), `SELECT ${TEXTS} FROM '${path}' ORDER BY a`)).toEqual(expected);
});

test('Parquet keeps the values that the usual form of their type does not hold', async () => {
  const path = `${folderWith()}/t.parquet`;
  const db = await openForTest();
  const values = [String(2n ** 127n - 1n), 'infinity'];
  await db.exec(`COPY (SELECT ${values[0]} AS h, 'infinity'::TIMESTAMP_S AS s) TO '${path}'`);
  expect(await arrays(db, `SELECT h::VARCHAR, s::VARCHAR FROM '${path}'`)).toEqual([values]);
});

test('every HUGEINT can come back as a bigint', async () => {
  const db = await openForTest({}, 'CREATE TABLE t (h HUGEINT)');
  const h = [-(2n ** 127n), 1, 10n ** 30n, 2n ** 127n - 1n];
  await db.insert('t', { h });
  expect((await arrays(db, 'FROM t')).flat()).toEqual(h);
  expect(await arrays(db, 'FROM t WHERE h = $1 OR h = $2', [h[2], h[3]])).toEqual([[h[2]], [h[3]]]);
});

const UHUGE = [0, 7, 2n ** 64n, 10n ** 38n, 2n ** 127n, 2n ** 128n - 1n];

test('every UHUGEINT comes in, is found and goes out as a bigint', async () => {
  const db = await openForTest({}, 'CREATE TABLE t (u UHUGEINT PRIMARY KEY)');
  await db.insert('t', { u: UHUGE });
  await db.insert('inferred', { u: UHUGE, l: UHUGE.map((u) => [u, null]) }, { create: true });
  expect(await arrays(db, 'SELECT *, typeof(l) FROM inferred')).toEqual(UHUGE.map((u) => [u, [u, null], 'UHUGEINT[]']));
  for (const u of UHUGE) expect(await arrays(db, 'FROM t WHERE u = $1', [u])).toEqual([[u]]);
  expect(await arrays(db, "SELECT printf('%d', u), format('{}', u) FROM t WHERE u > $1", [2n ** 127n])).toEqual([
    [`${UHUGE[5]}`, `${UHUGE[5]}`],
  ]);
  await expect(db.rows('SELECT 0 - max(u) FROM t')).rejects.toThrow('out of range for UHUGEINT');
  for (const u of [[-1], [1.5], ['1.5'], [-1, UHUGE[5]]])
    await expect(db.insert('t', { u })).rejects.toMatchObject({ code: 'CONVERSION' });
  await expect(db.insert('mixed', { u: [-1, UHUGE[5]] }, { create: true })).rejects.toThrow(/Create the table first/);
});

test.each(['parquet', 'csv', 'json', 'arrow'])('every UHUGEINT comes back from a file of %s', async (format) => {
  const path = `${folderWith()}/t.${format}`;
  const db = await openForTest({}, 'CREATE TABLE t (u UHUGEINT, l UHUGEINT[])');
  for (const u of [UHUGE.slice(0, 3), UHUGE]) {
    await db.insert('t', { u, l: u.map((value) => [value]) });
    await db.exec(`COPY t TO '${path}'; TRUNCATE t; COPY t FROM '${path}'`);
    expect(await arrays(db, 'DELETE FROM t RETURNING *')).toEqual(u.map((value) => [value, [value]]));
  }
});
