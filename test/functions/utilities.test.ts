import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { arrays, openForTest } from '../support/database.js';
import { db, oracle } from '../support/differences.js';
import { askOracle } from '../support/oracle.js';

const answer = async (sql, source = db) => (await arrays(source, `SELECT ${sql}`))[0][0];

test.each(['md5', 'sha1', 'sha256'])('%s of texts of every length, side by side', async (name) => {
  const rows = await arrays(
    db,
    `SELECT s, ${name}(s) FROM (SELECT right(repeat('morsel' || i, 50), i * 37 % 301) AS s FROM range(301) r(i))`,
  );
  expect(rows.map(([, digest]) => digest)).toEqual(rows.map(([text]) => createHash(name).update(text).digest('hex')));
});

test("the distances between random texts are DuckDB's", async () => {
  const text = (salt) =>
    `left(translate(md5(i || '${salt}') || sha256(i || '${salt}') || sha1(i || '${salt}'), '0123456789def', 'abcabcabcabcd'), (hash(i, '${salt}') % if(i % 4 = 0, 136, 9))::INTEGER)`;
  const sql = `SELECT levenshtein(a, b)::INTEGER, damerau_levenshtein(a, b)::INTEGER, round(jaro_winkler_similarity(a, b), 12)
    FROM (SELECT i, ${text('a')} AS a, ${text('b')} AS b FROM range(3000) r(i)) ORDER BY i`;
  expect(await arrays(db, sql)).toEqual(await askOracle(oracle, sql));
});

test('a distance that would take minutes is refused', async () => {
  await expect(answer("damerau_levenshtein(repeat('a', 100000), repeat('b', 100000))")).rejects.toMatchObject({
    code: 'LIMIT',
  });
});

test('gamma is exact to 13 digits over its range', async () => {
  const sql = 'SELECT gamma(x), lgamma(x) FROM (SELECT i / 7 + 0.01 AS x FROM range(-1100, 1200, 13) r(i)) ORDER BY x';
  const expected = (await askOracle(oracle, sql)).flat();
  const errors = (await arrays(db, sql)).flat().map((value, at) => Math.abs(value / expected[at] - 1));
  expect(Math.max(...errors)).toBeLessThan(5e-13);
});

test('TRY makes NULL just the rows that fail', async () => {
  const sql = `SELECT count(v), sum(v) FROM (SELECT try(factorial(if(i % 1000 = 7, -1, i % 4)::INTEGER))::INTEGER AS v FROM range(5000) r(i))`;
  expect((await arrays(db, sql))[0]).toEqual((await askOracle(oracle, sql))[0].map(Number));
  await expect(answer('try(random())')).rejects.toMatchObject({ code: 'BINDER' });
  await expect(answer("try(repeat('ab', 1e9::BIGINT))")).rejects.toMatchObject({ code: 'LIMIT' });
});

test('error and assert_true fail only in a row that reaches them', async () => {
  const guarded = (limit) => `sum(CASE WHEN i < ${limit} THEN i ELSE error('too large: ' || i) END) FROM range(5) r(i)`;
  expect(await answer(guarded(5))).toBe(10);
  await expect(answer(guarded(3))).rejects.toMatchObject({ code: 'CONVERSION', message: 'too large: 3' });
  await expect(answer("error('cast')::INTEGER + 1")).rejects.toThrow('cast');
  expect(await answer('error(NULL)')).toBe(null);
  expect(await answer('assert_true(i < 5) FROM range(5) r(i)')).toBe(null);
  await expect(answer("assert_true(i < 4, 'small') FROM range(5) r(i)")).rejects.toThrow('Assertion: small');
  await expect(answer('assert_true(NULL)')).rejects.toThrow('Assertion failed');
});

test('setseed repeats the random numbers of its own database', async () => {
  const [seeded, other] = [await openForTest({ threads: 1 }), await openForTest({ threads: 1 })];
  const draw = async (seed, source = seeded) => {
    await seeded.exec(`SELECT setseed(${seed})`);
    return (await arrays(source, 'SELECT random() FROM range(5000)')).flat();
  };
  const first = await draw(0.25);
  expect(new Set(first).size).toBe(5000);
  expect(await draw(0.25)).toEqual(first);
  expect(await draw(0.5)).not.toEqual(first);
  expect(await draw(0.25, other)).not.toEqual(first);
  await expect(draw(2)).rejects.toMatchObject({ code: 'CONVERSION' });
});

test.each([
  ['uuid', 4],
  ['uuidv7', 7],
])('%s gives each row its own, with a version and a variant', async (name, version) => {
  const ids = (await arrays(db, `SELECT ${name}() FROM range(5000)`)).flat();
  expect(new Set(ids).size).toBe(5000);
  expect(ids.filter((id) => id[14] !== String(version) || !'89ab'.includes(id[19]))).toEqual([]);
});

test('a UUID of version 7 has the time, and one of version 4 can be a default', async () => {
  const before = Date.now();
  const time = await answer('epoch_ms(uuid_extract_timestamp(uuidv7()))');
  expect([before <= time, time <= Date.now()]).toEqual([true, true]);
  const own = await openForTest(
    {},
    'CREATE TABLE t (id UUID PRIMARY KEY DEFAULT uuid(), n INTEGER); INSERT INTO t (n) FROM range(100)',
  );
  expect(await answer('count(DISTINCT id) FROM t', own)).toBe(100);
});

test('equal values have one hash', async () => {
  const pairs = [
    'INTERVAL 1 DAY, INTERVAL 24 HOURS',
    "[0.0::DOUBLE], ['-0.0'::DOUBLE]",
    "{'a': 'x'}, {'a': left('xy', 1)}",
  ];
  for (const pair of pairs) expect(await answer(`hash(a) = hash(b) FROM (VALUES (${pair})) t(a, b)`), pair).toBe(true);
});

test('version is that of the package', async () => {
  expect(await answer('version()')).toBe(`v${JSON.parse(readFileSync('package.json', 'utf8')).version}`);
});
