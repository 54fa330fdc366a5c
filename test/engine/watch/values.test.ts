import { expect, test } from 'vitest';
import { arrays, openForTest } from '../../support/database.js';
import { Random } from './random.js';
import { settled, spyOnStates, watched } from './support.js';

/** A double as a whole number of 2^-1074. */
function exactly(value) {
  const bits = new BigUint64Array(Float64Array.of(Math.abs(value)).buffer)[0];
  const [exponent, fraction] = [bits >> 52n, bits % 2n ** 52n];
  return BigInt(Math.sign(value)) * (exponent === 0n ? fraction : (fraction + 2n ** 52n) << (exponent - 1n));
}

/** Its decimal digits are all written out, so that `Number` rounds it correctly. */
const nearestDouble = (units) => Number(`${units * 5n ** 1074n}e-1074`);

test('a sum of doubles is the exact sum of the rows that are there, rounded once', async () => {
  const db = await openForTest({}, 'CREATE TABLE t (id INTEGER PRIMARY KEY, k INTEGER, x DOUBLE)');
  const work = spyOnStates();
  const random = new Random(1);
  const EXPONENTS = [() => 0, () => random.below(60), () => random.below(2040) - 1074, () => -1074, () => 970];
  const rowOf = (id) => {
    const mantissa = random.pick(1, 2 ** 53 - 1, () => random.below(2 ** 26) * 2 ** 27 + random.below(2 ** 27));
    return { id, k: id % 25, x: random.pick(1, -1) * mantissa * 2 ** EXPONENTS[id % 5]() };
  };
  const rows = Array.from({ length: 100 }, (_, id) => rowOf(id));
  await db.insert('t', rows);
  const { seen } = await watched(db, 'SELECT sum(x) FROM t GROUP BY k ORDER BY k');
  for (let round = 0; round < 20; round++) {
    const changed = random.several(40, () => rowOf(random.below(100)));
    for (const row of changed) rows[row.id] = row;
    await db.insert('t', changed, { onConflict: 'replace' });
    await settled(db);
    const sumOf = (k) => rows.reduce((sum, row) => sum + (row.k === k ? exactly(row.x) : 0n), 0n);
    expect(seen.at(-1)).toEqual(Array.from({ length: 25 }, (_, k) => [nearestDouble(sumOf(k))]));
  }
  expect(work.load).toBe(1);
});

test('huge values, infinities and NaN leave no trace in a sum', async () => {
  const db = await openForTest({}, 'CREATE TABLE t AS SELECT 0.1::DOUBLE AS x FROM range(2)');
  const { after } = await watched(db, 'SELECT sum(x), avg(x) FROM t');
  expect(await after('INSERT INTO t VALUES (1e308), (1e308)')).toEqual([[Infinity, Infinity]]);
  expect(await after("INSERT INTO t VALUES ('-inf')")).toEqual([[-Infinity, -Infinity]]);
  expect(await after("INSERT INTO t VALUES ('inf')")).toEqual([[NaN, NaN]]);
  expect(await after("UPDATE t SET x = 'nan' WHERE isinf(x)")).toEqual([[NaN, NaN]]);
  expect(await after('DELETE FROM t WHERE x > 1')).toEqual([[0.2, 0.1]]);
  expect(await after('DELETE FROM t')).toEqual([[null, null]]);
});

test('the least integers are taken back, and a sum that overflows is an error until it fits again', async () => {
  const db = await openForTest({}, 'CREATE TABLE t (id INTEGER, b BIGINT, h HUGEINT); INSERT INTO t VALUES (0, 5, 5)');
  const { check, after } = await watched(db, 'SELECT sum(b), sum(h) FROM t');
  const least = `'${-(2n ** 63n)}', '${-(2n ** 127n)}'`;
  await check(`INSERT INTO t VALUES (1, ${least})`);
  await check('DELETE FROM t WHERE id = 1');
  expect(await after(`INSERT INTO t VALUES (1, ${least}), (2, ${least})`)).toBe('CONVERSION');
  await check('DELETE FROM t WHERE id > 0');
});

test.each([
  ['BOOLEAN', 'i % 2 = 0'],
  ['UBIGINT', '18446744073709551615 - i'],
  ['HUGEINT', '(i - 20) * (1::HUGEINT << 100)'],
  ['FLOAT', "CASE i WHEN 3 THEN 'nan' ELSE i / 4 END"],
  ['DATE', "DATE '2020-01-01' + i::INTEGER"],
  ['TIMESTAMPTZ', 'to_timestamp(i * 1000)'],
  ['INTERVAL', 'to_hours(i * 7)'],
  ['UUID', 'md5(i::VARCHAR)'],
  ['BLOB', "encode(repeat('ab', i))"],
  ["ENUM('b', 'c', 'a')", "['a', 'b', 'c'][i % 3 + 1]"],
  ['INTEGER[]', '[i % 3, -i]'],
  ['STRUCT(a INTEGER, b VARCHAR)', "{a: i % 5, b: 'a text that is long ' || i}"],
])('%s can be kept as a key, an extreme and a sort key', async (type, value) => {
  const insert = (first) => `INSERT INTO t SELECT i, ${value} FROM range(${first}, 60, 2) r(i)`;
  const db = await openForTest({}, `CREATE TABLE t (id INTEGER, x ${type}); ${insert(0)}; ${insert(0)}`);
  const work = spyOnStates();
  const queries = [
    'SELECT min(x), max(x), count(DISTINCT x) FROM t',
    'SELECT x, count(*) FROM t GROUP BY x ORDER BY x',
    'SELECT x FROM t ORDER BY x DESC NULLS FIRST LIMIT 4',
  ];
  const watches = await Promise.all(queries.map((sql) => watched(db, sql)));
  for (const script of [insert(1), 'UPDATE t SET x = NULL WHERE id = 58', 'DELETE FROM t WHERE id < 3 OR id > 56'])
    for (const [position, { check }] of watches.entries()) await check(position === 0 ? script : '');
  expect(work).toMatchObject({ load: 3, errors: [] });
});

test('a field of a stored struct is read beside the struct', async () => {
  const db = await openForTest({}, 'CREATE TABLE t AS SELECT {a: i, b: {c: i % 3}} AS s FROM range(9) r(i)');
  const { check } = await watched(db, 'SELECT s, s.b.c FROM (FROM t WHERE s.a > 2 ORDER BY s.a LIMIT 3) ORDER BY s.a');
  await check('DELETE FROM t WHERE s.a = 4');
});

test('a top-N that a correlated subquery shares keeps only the columns that are read', async () => {
  const db = await openForTest({}, 'CREATE TABLE t AS SELECT i, i % 4 AS k FROM range(9) r(i)');
  const { check } = await watched(
    db,
    `SELECT i FROM (SELECT i FROM t ORDER BY i LIMIT 5) a
     WHERE 3 IN (SELECT k FROM t WHERE t.i >= a.i ORDER BY t.i LIMIT 2) ORDER BY i`,
  );
  await check('DELETE FROM t WHERE i = 2');
});

test('a row changes with the spelling of a value', async () => {
  const db = await openForTest({}, 'CREATE TABLE t AS SELECT 0::DOUBLE AS x, INTERVAL 1 DAY AS i');
  const { check, seen } = await watched(db, 'FROM t');
  await check('UPDATE t SET x = -x');
  await check('UPDATE t SET i = INTERVAL 24 HOURS');
  expect(seen).toHaveLength(3);
});

test('an extreme has the spelling that the query gives it', async () => {
  const db = await openForTest({}, 'CREATE TABLE t AS SELECT 1 AS id, -(0::DOUBLE) AS x, INTERVAL 24 HOURS AS i');
  const { check } = await watched(db, 'SELECT min(x), max(x), min(i), max(i) FROM t');
  await check('INSERT INTO t VALUES (2, 0, INTERVAL 1 DAY)');
  await check('DELETE FROM t WHERE id = 1');
});

test('rows keep their order of arrival, also where they are equal', async () => {
  const db = await openForTest({}, 'CREATE TABLE log (id INTEGER, line VARCHAR)');
  const { check } = await watched(db, 'SELECT line FROM log');
  await check("INSERT INTO log VALUES (1, 'a'), (2, 'b'), (3, 'a'), (4, 'c')");
  await check('DELETE FROM log WHERE id < 3');
  await check("INSERT INTO log VALUES (5, 'b'), (6, 'a')");
});

test('groups that tie under a LIMIT are those that the query gives', async () => {
  const db = await openForTest({}, 'CREATE TABLE t AS SELECT 9 - i AS k FROM range(6) r(i)');
  const { check } = await watched(db, 'SELECT k FROM t GROUP BY k ORDER BY count(*) LIMIT 2');
  await check('INSERT INTO t VALUES (1)');
});

test('an error in a pair of rows that no version holds is not reported', async () => {
  const db = await openForTest({}, "CREATE TABLE a AS SELECT 'x' AS s; CREATE TABLE b AS SELECT 'VARCHAR' AS kind");
  const sql = "SELECT CASE WHEN kind = 'INTEGER' THEN (s::INTEGER + 1)::VARCHAR ELSE s END FROM b, a";
  const { seen, check } = await watched(db, sql);
  await check("BEGIN; UPDATE a SET s = '1'; UPDATE b SET kind = 'INTEGER'; COMMIT");
  await check("INSERT INTO a VALUES ('y'); DELETE FROM a WHERE s = 'y'; INSERT INTO a VALUES ('2')");
  expect(seen.slice(0, 2)).toEqual([[['x']], [['2']]]);
});

test('a watch keeps the parameters that it began with, and follows the settings', async () => {
  const db = await openForTest({}, 'CREATE TABLE t AS SELECT to_timestamp(i * 3600) AS at FROM range(5) r(i)');
  const sql = 'SELECT hour("at") AS h FROM t WHERE h > ? ORDER BY h LIMIT ?';
  const params = [1, 2];
  const { after } = await watched(db, sql, { params });
  params[0] = 9;
  expect(await after('DELETE FROM t WHERE hour("at") = 2')).toEqual([[3], [4]]);
  await db.exec("SET TimeZone = 'Asia/Tokyo'");
  expect(await after('DELETE FROM t WHERE hour("at") = 9')).toEqual(await arrays(db, sql, [1, 2]));
});
