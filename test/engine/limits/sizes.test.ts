import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { expand } from '../../io/compression/support.js';
import { arrays, openForTest, workOf } from '../../support/database.js';

// With small morsels, so that plans are sent to the worker too.
const SETUP = `
  CREATE TABLE ring (id INTEGER PRIMARY KEY, next INTEGER);
  INSERT INTO ring SELECT range, (range + 1) % 10 FROM range(10);
  SET morsel_rows = 2`;

const series = (length, make, separator = ', ') => Array.from({ length }, (_, index) => make(index)).join(separator);
const nest = (depth, open, middle, close) => open.repeat(depth) + middle + close.repeat(depth);
const ofRow3 = (items) => `SELECT ${items} FROM ring WHERE next = 4`;
const aliases = (count, define) =>
  `SELECT c${count} FROM (${ofRow3(`id AS c0, ${series(count, (i) => `${define(`c${i}`)} AS c${i + 1}`)}`)})`;
const withChain = (count, define, hint = '') =>
  `WITH c0 AS (${ofRow3('id')}), ${series(count, (i) => `c${i + 1} AS ${hint} (${define(`c${i}`)})`)} FROM c${count}`;
const joins = (count, join) =>
  `SELECT t${count - 1}.id FROM (${ofRow3('*')}) t0 ${series(count - 1, (i) => join(`t${i}`, `t${i + 1}`), ' ')}`;

/** Its name, the SQL of a size, a size that works, the answer for that, and a size past the limit. */
const SHAPES = [
  ['nested calls', (n) => ofRow3(nest(n, 'abs(', '-id', ')')), 250, 3, 300],
  ['nested subqueries', (n) => ofRow3(nest(n, '(SELECT ', 'id', ')')), 120, 3, 130],
  ['a chain of aliases', (n) => aliases(n, (last) => `${last} + 1`), 200, 203, 5000],
  ['aliases that double', (n) => aliases(n, (last) => `${last} + ${last}`), 10, 3 * 2 ** 10, 60],
  ['nested nullif', (n) => ofRow3(nest(n, 'nullif(', 'id', ', 7)')), 10, 3, 60],
  ['nested BETWEEN', (n) => ofRow3(nest(n, '(', 'id > 1', ') BETWEEN true AND true')), 10, true, 60],
  ['nested simple CASE', (n) => ofRow3(nest(n, 'CASE ', 'id', ' WHEN 3 THEN 4 WHEN 4 THEN 3 END')), 9, 4, 60],
  ['nested IN', (n) => ofRow3(nest(n, '(', 'id > 1', ') IN (id > 1, id > 2)')), 8, true, 60],
  ['nested GROUP BY ALL', (n) => `SELECT ${nest(n, '(SELECT ', '1', ' GROUP BY ALL)')}`, 5, 1, 60],
  ['ordered row values', (n) => ofRow3(`(${series(n, () => 'id')}) < (${series(n, () => 'next')})`), 200, true, 5000],
  ['a chain of WITH queries', (n) => withChain(n, (last) => `SELECT max(id) + 1 AS id FROM ${last}`), 250, 253, 260],
  [
    'WITH queries that nest others',
    (n) => withChain(n, (last) => nest(20, 'SELECT id + 1 AS id FROM (', `FROM ${last}`, ')')),
    13,
    263,
    200,
  ],
  [
    'WITH queries that double',
    (n) => withChain(n, (last) => `FROM ${last} a JOIN ${last} b USING (id)`, 'NOT MATERIALIZED'),
    7,
    3,
    10,
  ],
  ['joins on one key', (n) => joins(n, (_, name) => `JOIN ring ${name} ON ${name}.id = t0.id`), 512, 3, 513],
  ['left joins', (n) => joins(n, (last, name) => `LEFT JOIN ring ${name} ON ${name}.id = ${last}.next`), 512, 4, 513],
  [
    'EXISTS side by side',
    (n) =>
      `SELECT id FROM ring a WHERE ${series(n, (i) => `EXISTS (FROM ring WHERE id = a.id AND id IN (3, ${i}))`, ' AND ')}`,
    100,
    3,
    512,
  ],
  ['a chain of EXCEPT', (n) => `SELECT 3 ${series(n, (i) => `EXCEPT SELECT ${i + 4}`, ' ')}`, 240, 3, 260],
  ['stars that double', (n) => `SELECT count(*) FROM (${nest(n, 'SELECT *, * FROM (', 'SELECT 1', ')')})`, 8, 1, 60],
  ['columns', (n) => `SELECT c${n - 1} FROM (${ofRow3(series(n, (i) => `${i} AS c${i}`))})`, 16_384, 16_383, 16_385],
  ['lists in lists', (n) => ofRow3(`${nest(n, '[', 'id', ']')}${'[1]'.repeat(n)}`), 100, 3, 101],
  ['structs in structs', (n) => ofRow3(`(${nest(n, '{a: ', 'id', '}')})${'.a'.repeat(n)}`), 100, 3, 100_000],
  ['a type of lists', (n) => `SELECT NULL::INTEGER${'[]'.repeat(n)}`, 100, null, 100_000],
  ['a type of maps', (n) => `SELECT NULL::${nest(n, 'MAP(INTEGER, ', 'INTEGER', ')')}`, 50, null, 51],
  ['nested lambdas', (n) => ofRow3(nest(n, 'list_transform([id], lambda x: ', 'x', ')[1]')), 100, 3, 1000],
  [
    'structs that double',
    (n) => withChain(n, (last) => `SELECT {a: id, b: id} AS id FROM ${last}`),
    1,
    { a: 3, b: 3 },
    20,
  ],
  ['a range as a list', (n) => `SELECT len(range(${n}))`, 100_000, 100_000, 1e10],
  ['digits', (n) => `SELECT ${'0_'.repeat(n)}7`, 4999, 7, 2_000_000],
];

test.each(SHAPES)('%s: the answer within the limit, and LIMIT past it', async (_, sqlOf, within, answer, past) => {
  const db = await openForTest({ threads: 2 }, SETUP);
  await expect(db.rows(sqlOf(past))).rejects.toMatchObject({ code: 'LIMIT' });
  expect(await arrays(db, sqlOf(within))).toEqual([[answer]]);
});

test('a join too large for the greedy search still follows its conditions', async () => {
  const db = await openForTest({}, SETUP);
  const links = series(99, (i) => `t${i}.next = t${i + 1}.id`, ' AND ');
  const sql = `SELECT count(*) FROM ${series(100, (i) => `ring t${(i * 37) % 100}`)} WHERE ${links}`;
  const { result, drivers } = await workOf(db, sql);
  expect(result).toEqual([[10]]);
  expect(drivers('BlockNestedLoopJoin')).toEqual([]);
});

test('no way of making a table passes the limit of columns', async () => {
  const db = await openForTest();
  const data = Object.fromEntries(Array.from({ length: 16_385 }, (_, index) => [`c${index}`, [1]]));
  await expect(db.insert('t', data, { create: true })).rejects.toMatchObject({ code: 'LIMIT' });
  await expect(db.exec(`CREATE TABLE t (${series(16_385, (i) => `c${i} INT`)})`)).rejects.toMatchObject({
    code: 'LIMIT',
  });
});

test('text with 100,000 open brackets', async () => {
  const db = await openForTest();
  for (const [bracket, type] of [
    ['[', 'INTEGER[][]'],
    ['{a:', 'STRUCT(a INTEGER)'],
    ['{1=', 'MAP(INTEGER, INTEGER)'],
  ])
    await expect(db.rows(`SELECT $1::${type}`, [bracket.repeat(100_000)])).rejects.toMatchObject({
      code: 'CONVERSION',
    });
  expect(await arrays(db, 'SELECT strlen(($1::VARCHAR[][])[1][1])', [nest(100_000, '[', '', ']')])).toEqual([
    [199_996],
  ]);
});

test('an IN list of 50,000 parameters', async () => {
  const db = await openForTest({ threads: 2 }, SETUP);
  const values = Array.from({ length: 50_000 }, (_, index) => index * 4);
  const sql = `SELECT id FROM ring WHERE id IN (${series(50_000, () => '?')})`;
  expect(await arrays(db, sql, values)).toEqual([[0], [4], [8]]);
});

test('a script of too many tokens', async () => {
  const db = await openForTest();
  await expect(db.exec(';'.repeat(4_000_001))).rejects.toMatchObject({ code: 'LIMIT', column: 4_000_001 });
});

test('a text too long for JavaScript can be measured, but not read', async () => {
  const db = await openForTest({ memoryLimit: 2 ** 31 });
  const text = `(SELECT string_agg(repeat('a', ${2 ** 20} + range::INT), '') FROM range(256))`;
  await expect(db.rows(`SELECT ${text}`)).rejects.toMatchObject({ code: 'LIMIT' });
  expect(await arrays(db, `SELECT strlen(${text})`)).toEqual([[2 ** 28 + (255 * 256) / 2]]);
});

test('compressed data that says it expands to over 1 GiB is not expanded', () => {
  expect(() => expand('ZSTD', new Uint8Array(9), 2 ** 30 + 1)).toThrow('damaged');
  expect(() => expand('GZIP', new Uint8Array(2 ** 21), 2 ** 30 + 1)).toThrow(
    expect.objectContaining({ code: 'LIMIT' }),
  );
});

test('an endless line behind gzip is given up', async () => {
  const db = await openForTest();
  db.register('line.csv.gz', new Blob(Array(10_000).fill(gzipSync('a'.repeat(2 ** 20)))));
  await expect(db.rows("FROM 'line.csv.gz'")).rejects.toMatchObject({ code: 'LIMIT' });
});

test('patterns that would take a backtracking matcher for ever', async () => {
  const db = await openForTest();
  const tests = `s LIKE '${'%a_'.repeat(60)}%b%', s ILIKE '${'%A'.repeat(60)}%b', regexp_full_match(s, '(a+)+b')`;
  const sql = `SELECT ${tests} FROM (SELECT repeat('a', 2000) || e AS s FROM (VALUES ('b'), ('c')) v(e))`;
  expect(await arrays(db, sql)).toEqual([
    [true, true, true],
    [false, false, false],
  ]);
});
