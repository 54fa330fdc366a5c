import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { arrays, engineOf, openForTest } from '../../support/database.js';
import { folderWith } from '../../support/files.js';
import { failure } from '../files/support.js';

const ROWS = 'SELECT range AS n, range % 6 AS k, range % 2 AS odd FROM range(600)';
const ALL = [0, 1, 2, 3, 4, 5];

/** A database with the view `parts` of six partitions, and a function that gives a query's rows and the keys that it opened. */
async function withPartitions() {
  const [db, folder] = [await openForTest(), folderWith()];
  await db.exec(
    `COPY (${ROWS}) TO '${folder}' (FORMAT parquet, PARTITION_BY k); CREATE VIEW parts AS FROM '${folder}'`,
  );
  const { files } = engineOf(db);
  const open = files.open.bind(files);
  let keys = [];
  files.open = (name) => {
    keys.push(Number(/k=(\d)/.exec(name)[1]));
    return open(name);
  };
  const run = async (sql, parameters) => {
    keys = [];
    return [await arrays(db, sql, parameters), keys];
  };
  return { db, folder, run };
}

test('a filter on a key opens the first file and those that it leaves, once each', async () => {
  const { db, folder, run } = await withPartitions();
  db.createFunction('twice', { args: ['BIGINT'], returns: 'BIGINT' }, (number) => number * 2);
  for (const [sql, answer, keys] of [
    ['SELECT count(*) FROM parts WHERE k = 4', 100, [0, 4]],
    ['SELECT count(*) FROM parts WHERE k = 0', 100, [0]],
    ['SELECT count(*) FROM parts WHERE k = 9', 0, [0]],
    ['SELECT max(n) FROM parts WHERE k % 2 = 1 AND k > 1 AND n < 100', 99, [0, 3, 5]],
    ['SELECT count(*) FROM parts a, parts b WHERE a.k = 1 AND b.k = 3 AND a.n + 2 = b.n', 100, [0, 1, 3]],
    [`SELECT min(n) FROM read_parquet('${folder}/*/*', filename = true) WHERE filename LIKE '%k=2/%'`, 2, [0, 2]],
    ['SELECT count(*) FROM parts WHERE k = 1 OR n = 2', 101, ALL],
    ['SELECT count(*) FROM parts WHERE twice(k) = 4', 100, ALL],
    ['SELECT count(*) FROM parts', 600, ALL],
    ['SELECT max(n) FROM parts', 599, ALL],
    ['WITH t AS NOT MATERIALIZED (FROM parts) SELECT (SELECT count(*) FROM t) + sum(odd) FROM t WHERE k = 1', 700, ALL],
    ['SELECT "5" FROM (PIVOT parts ON k USING count(*) GROUP BY odd) WHERE odd = 1', 100, ALL],
  ]) {
    const [[[value]], opened] = await run(sql);
    expect([sql, value, opened]).toEqual([sql, answer, keys]);
  }
  expect(await run('SELECT count(*) FROM parts WHERE k = ?', [5])).toEqual([[[100]], [0, 5]]);
});

test('the files that are opened widen the columns, and only their damage is an error', async () => {
  const { db, folder } = await withPartitions();
  const copy = (key, values) => db.exec(`COPY (SELECT ${values}) TO '${folder}/k=${key}/data_0.parquet'`);
  await copy(2, '0.5::DOUBLE AS n, 0 AS odd');
  const typeOf = async (rest) => (await arrays(db, `SELECT DISTINCT typeof(n) FROM ${rest}`))[0][0];
  expect(await typeOf(`'${folder}' WHERE k = 1`)).toBe('BIGINT');
  expect(await typeOf(`'${folder}' WHERE k IN (1, 2)`)).toBe('DOUBLE');
  expect(await typeOf(`read_parquet('${folder}', union_by_name = true) WHERE k = 1`)).toBe('DOUBLE');
  expect((await db.rows(`DESCRIBE FROM '${folder}' WHERE k = 1`))[0].column_type).toBe('DOUBLE');
  writeFileSync(`${folder}/k=3/data_0.parquet`, 'not Parquet at all');
  expect(await arrays(db, `SELECT count(*) FROM '${folder}' WHERE k > 3`)).toEqual([[200]]);
  await expect(db.rows(`FROM '${folder}' WHERE k >= 3`)).rejects.toMatchObject(failure('IO', 'k=3'));
});

test('a field that the first file lacks is looked for in the others', async () => {
  const [db, folder] = [await openForTest(), folderWith()];
  for (const [key, struct] of [
    [1, '{a: 1}'],
    [2, '{a: 2, b: 3}'],
  ])
    await db.exec(`COPY (SELECT ${struct} AS s, ${key} AS k) TO '${folder}' (FORMAT parquet, PARTITION_BY k, APPEND)`);
  expect(await arrays(db, `SELECT s.b FROM '${folder}' WHERE k = 2`)).toEqual([[3]]);
});
