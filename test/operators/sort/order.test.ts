import { describe, expect, test } from 'vitest';
import { RUN_ROWS } from '../../../src/storage/sort-keys.js';
import { sequence } from '../../pipeline/support.js';
import { openForTest, workOf } from '../../support/database.js';

const INTERLEAVED = `
  CREATE TABLE t (id INTEGER PRIMARY KEY, n INTEGER);
  ${[2, 0, 1].map((first) => `INSERT INTO t SELECT range, range % 10 FROM range(${first}, 30000, 3)`).join(';')}`;

test.each([1, 2])('a scan in key order merges its rowsets with no sort, on %i threads', async (threads) => {
  const db = await openForTest({ threads }, `${INTERLEAVED}; SET morsel_rows = 500`);
  for (const [condition, passes] of [
    ['true', () => true],
    ['n < 3 AND id % 7 = 0', (id) => id % 10 < 3 && id % 7 === 0],
    ['id IN (29999, 5, 6, 7, 100)', (id) => [5, 6, 7, 100, 29_999].includes(id)],
  ]) {
    const { result, drivers, total } = await workOf(db, `SELECT id FROM t WHERE ${condition} ORDER BY id`);
    expect(String(result)).toBe(String(sequence(30_000).filter(passes)));
    expect(total('ScanPrepare', 'rowsets')).toBe(3);
    expect(drivers('Scan t').map(({ choices }) => choices.keyOrder)).toEqual(['merged']);
    expect(drivers('Sort')).toEqual([]);
  }
});

test('the first rows in key order cost one window of each rowset', async () => {
  const { result, total } = await workOf(await openForTest({}, INTERLEAVED), 'SELECT id FROM t ORDER BY id LIMIT 4');
  expect([result.flat(), total('Scan t', 'rowsRead')]).toEqual([[0, 1, 2, 3], 3 * 2048]);
});

const ROWS = 2 * RUN_ROWS + 1000;
const groupOf = (n) => (n % 97 === 0 ? null : (n * 7919) % 1000);
const GROUP = 'CASE WHEN range % 97 <> 0 THEN range * 7919 % 1000 END';

test('a sort of several runs merges them, and equal rows keep their order', async () => {
  const db = await openForTest();
  const { result, total } = await workOf(db, `SELECT range FROM range(${ROWS}) ORDER BY ${GROUP} DESC NULLS FIRST`);
  const expected = sequence(ROWS).sort((left, right) => (groupOf(right) ?? 1000) - (groupOf(left) ?? 1000));
  expect(String(result)).toBe(String(expected));
  expect(total('MergeRuns', 'runs')).toBe(3);
});

test('the runs of two threads merge by a key of text', async () => {
  const db = await openForTest(
    { threads: 2 },
    `${INTERLEAVED}; SET morsel_rows = 500; SET morsel_queue = 'individual'`,
  );
  const { result, total } = await workOf(db, "SELECT 'a long shared prefix ' || id FROM t ORDER BY 1");
  expect(String(result)).toBe(
    String(
      sequence(30_000)
        .map((id) => `a long shared prefix ${id}`)
        .sort(),
    ),
  );
  expect(total('MergeRuns', 'runs')).toBe(2);
});

test('a top-N keeps one short run, however many rows it sees', async () => {
  const db = await openForTest({ memoryLimit: 2 ** 24 });
  const sql =
    "SELECT 'a long label for ' || range FROM range(2000000) ORDER BY range % 1000 DESC, range DESC LIMIT 2 OFFSET 1";
  const { result, total } = await workOf(db, sql);
  expect(result.flat()).toEqual(['a long label for 1998999', 'a long label for 1997999']);
  expect([total('MergeRuns', 'runs'), total('MergeRuns', 'rows')]).toEqual([1, 3]);
});

test.each([
  ['a run for each morsel', 'true', 9],
  ['runs of many morsels', 'n % 10 = 0', 2],
])('two threads keep ties in the order of the source, with %s', async (_, filter, runCount) => {
  const db = await openForTest({ threads: 2 }, "SET morsel_rows = 10000; SET morsel_queue = 'individual'");
  await db.exec('CREATE TABLE t AS SELECT range AS n FROM range(90000)');
  const { result, total } = await workOf(db, `SELECT n FROM t WHERE ${filter} ORDER BY n % 7`);
  const rows = Array.from({ length: 90_000 }, (_, n) => n).filter((n) => filter === 'true' || n % 10 === 0);
  expect(String(result)).toBe(String(rows.sort((left, right) => (left % 7) - (right % 7))));
  expect(total('MergeRuns', 'runs')).toBe(runCount);
});

describe.each([2, 4])('%i threads merge a slice of the keys each', (threads) => {
  const ROW_COUNT = 20_000;
  const open = () => openForTest({ threads }, 'SET morsel_rows = 1000; SET chunk_rows = 100');

  test.each([
    ['scattered keys with NULLs', `${GROUP} DESC NULLS FIRST`, (n) => -(groupOf(n) ?? 1000)],
    ['text', "'a long shared prefix ' || range % 10", (n) => n % 10],
    ['rows that come in order', 'range // 3', (n) => n],
    ['rows that come reversed', '-range', (n) => -n],
    ['one key', 'range // 1000000', () => 0],
  ])('%s', async (_, key, rankOf) => {
    const { result, drivers, total } = await workOf(await open(), `FROM range(${ROW_COUNT}) ORDER BY ${key}`);
    expect(String(result)).toBe(String(sequence(ROW_COUNT).sort((left, right) => rankOf(left) - rankOf(right))));
    expect([drivers('MergeRuns').length, total('MergeRuns', 'slices')]).toEqual([threads, 40]);
  });

  test.each([
    ['', [], threads],
    [', count(*) OVER (PARTITION BY range % 50, range % 4)', [200], 2 * threads],
    [', count(*) OVER (PARTITION BY range % 50)', [400], threads + 1],
    [', count(*) OVER ()', [ROW_COUNT], threads + 1],
  ])('a window sees whole partitions%s', async (other, counts, driverCount) => {
    const previous = 'lag(range) OVER (PARTITION BY range % 50, range % 4 ORDER BY range)';
    const { result, drivers } = await workOf(
      await open(),
      `SELECT range, ${previous}${other} FROM range(${ROW_COUNT})`,
    );
    result.sort(([left], [right]) => left - right);
    expect(result).toEqual(sequence(ROW_COUNT).map((n) => [n, n < 100 ? null : n - 100, ...counts]));
    expect(drivers('Window').length).toBe(driverCount);
  });
});
