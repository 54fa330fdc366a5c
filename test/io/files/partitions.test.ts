import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { arrays, openForTest } from '../../support/database.js';
import { folderWith } from '../../support/files.js';
import { askOracle, oracleForTest } from '../../support/oracle.js';
import { failure } from './support.js';

const KEYS = ['NULL', "'NULL'", "''", "'a/b=c é%*''.'", "'..'", "'__HIVE_DEFAULT_PARTITION__'", "'x'"];
const TABLE = `CREATE TABLE t AS SELECT range AS n, [${KEYS}][1 + range % 7] AS "the key", range // 3000 AS part FROM range(9000)`;

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => `${parentPath}/${name}`.slice(folder.length + 1))
    .sort();

test.each([
  'FORMAT parquet, COMPRESSION zstd',
  'FORMAT parquet, WRITE_PARTITION_COLUMNS',
  'FORMAT csv, COMPRESSION gzip',
])('partitions of %s are named as DuckDB names them, and both read them back', async (options) => {
  const [db, oracle, ours, theirs] = [await openForTest({}, TABLE), await oracleForTest(), folderWith(), folderWith()];
  const copy = (folder) => `COPY t TO '${folder}' (${options}, PARTITION_BY ("The Key", part))`;
  await oracle.run(`${TABLE}; ${copy(theirs)}`);
  expect(await db.exec(copy(ours))).toEqual({ changes: 9000 });
  expect(filesIn(ours).map(decodeURIComponent).sort()).toEqual(filesIn(theirs).map(decodeURIComponent).sort());
  const totals = (from) => `SELECT "the key", part::INT, sum(n)::INT FROM ${from} GROUP BY ALL ORDER BY ALL`;
  const files = `'${ours}/*/*/*.${options.includes('csv') ? 'csv.gz' : 'parquet'}'`;
  const expected = await arrays(db, totals('t'));
  expect(await arrays(db, totals(files))).toEqual(expected);
  expect(await askOracle(oracle, totals(files))).toEqual(expected);
});

test.each(['json', 'arrow'])('a partition of %s keeps the order of its rows', async (format) => {
  const [db, folder] = [await openForTest({}, TABLE), folderWith()];
  const query = 'SELECT n, n % 2 AS odd FROM t ORDER BY n DESC';
  await db.exec(`COPY (${query}) TO '${folder}' (FORMAT ${format}, PARTITION_BY odd)`);
  const expected = Array.from({ length: 4500 }, (_, row) => [8999 - 2 * row]);
  expect(await arrays(db, `SELECT n FROM '${folder}/odd=1/data_0.${format}'`)).toEqual(expected);
});

test('a folder that has files is written to only as the options say', async () => {
  const [db, folder] = [await openForTest(), folderWith()];
  const copy = (keys, options = '') =>
    db.exec(`COPY (SELECT unnest(${keys}) AS k, 1 AS n) TO '${folder}' (PARTITION_BY k ${options})`);
  await copy('[1, 2]');
  writeFileSync(`${folder}/notes.txt`, '');
  await expect(copy('[3]')).rejects.toMatchObject(failure('IO', 'not empty'));
  await copy('[2, 3]', ", OVERWRITE_OR_IGNORE, FILENAME_PATTERN 'more_{i}'");
  expect(filesIn(folder)).toEqual([
    'k=1/data_0.csv',
    'k=2/data_0.csv',
    'k=2/more_0.csv',
    'k=3/more_0.csv',
    'notes.txt',
  ]);
  await copy('[2]', ', OVERWRITE');
  expect(filesIn(folder)).toEqual(['k=2/data_0.csv', 'notes.txt']);
  await copy('[2]', ', APPEND');
  expect(await arrays(db, `FROM '${folder}/*/*.csv'`)).toEqual([
    [1, 2],
    [1, 2],
  ]);
});

test('after a failure midway the old partitions stand, and no new file is left', async () => {
  const [db, folder] = [await openForTest({}, TABLE), folderWith()];
  await db.exec(`COPY (FROM t LIMIT 1) TO '${folder}' (PARTITION_BY part)`);
  writeFileSync(`${folder}/part=2`, 'A file stands where a folder is needed.');
  await expect(db.exec(`COPY t TO '${folder}' (PARTITION_BY part, OVERWRITE)`)).rejects.toMatchObject(
    failure('IO', 'part=2'),
  );
  expect(filesIn(folder)).toEqual(['part=0/data_0.csv', 'part=2']);
  expect(await arrays(db, `SELECT count(*) FROM '${folder}/part=0/*'`)).toEqual([[1]]);
});

test.each([
  ['PARTITION_BY (prat)', 'BINDER', '"part"'],
  ['PARTITION_BY (part, part)', 'BINDER', 'once'],
  ['PARTITION_BY (n, part, "the key")', 'BINDER', 'WRITE_PARTITION_COLUMNS'],
  ['PARTITION_BY part, APPEND, OVERWRITE', 'BINDER', 'exclude'],
  ["PARTITION_BY part, FILENAME_PATTERN '../x'", 'BINDER', 'without a folder'],
  ['APPEND', 'UNSUPPORTED', 'append'],
])('%s is refused', async (options, code, text) => {
  const [db, path] = [await openForTest({}, TABLE), `${folderWith()}/out`];
  await expect(db.exec(`COPY t TO '${path}' (${options})`)).rejects.toMatchObject(failure(code, text));
  expect(existsSync(path)).toBe(false);
});
