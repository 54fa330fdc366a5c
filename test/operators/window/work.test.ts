import { describe, expect, test } from 'vitest';
import { arrays, openForTest, workOf } from '../../support/database.js';

const ROWS = 20_000;
const SETUP = `CREATE TABLE t AS SELECT i, i % 10 AS g, i // 4 AS quad FROM range(${ROWS}) r(i); SET morsel_rows = 4096`;

function sumOver(valueAt) {
  return Array.from({ length: ROWS }, (_, i) => valueAt(i)).reduce((sum, value) => sum + value);
}

const between = (low, high) => ((low + high) * (high - low + 1)) / 2;
const startOf = (i) => Math.max(0, i - 5000);
const jumpingStartOf = (i) => Math.max(0, i - ((i * 997) % 5000));

describe.each([1, 2])('on %i threads', (threads) => {
  const open = () => openForTest({ threads }, SETUP);

  test.each([
    ['sum(i) OVER (ORDER BY i)', 1, (i) => between(0, i)],
    ['sum(i) OVER (ORDER BY i ROWS 5000 PRECEDING)', 4, (i) => between(startOf(i), i)],
    ['min(i) OVER (ORDER BY i RANGE BETWEEN 5000 PRECEDING AND UNBOUNDED FOLLOWING)', 4, startOf],
    ['median(i) OVER (ORDER BY i ROWS 5000 PRECEDING)', 1, (i) => (startOf(i) + i) / 2],
    ['median(i) OVER (ORDER BY i ROWS i * 997 % 5000 PRECEDING)', 1, (i) => (jumpingStartOf(i) + i) / 2],
    [
      'count(DISTINCT quad) OVER (ORDER BY i ROWS i * 997 % 5000 PRECEDING)',
      1,
      (i) => (i >> 2) - (jumpingStartOf(i) >> 2) + 1,
    ],
    ['approx_count_distinct(i) OVER (ORDER BY i ROWS 5000 PRECEDING)', 1, (i) => i - startOf(i) + 1],
    ['strlen(string_agg(g) OVER (ORDER BY i ROWS 500 PRECEDING))', 1, (i) => 2 * Math.min(i, 500) + 1],
    ['median(i) OVER ()', 1, () => (ROWS - 1) / 2],
    ['count(DISTINCT quad) OVER (ORDER BY i)', 1, (i) => (i >> 2) + 1],
    ['sum(DISTINCT quad) OVER (ORDER BY i ROWS 5000 PRECEDING)', 3, (i) => between(startOf(i) >> 2, i >> 2)],
    ['mode(g) OVER (ORDER BY i ROWS 5000 PRECEDING)', 2, (i) => startOf(i) % 10],
  ])('%s reads each row at most %i times', async (call, reads, expected) => {
    const { result, total } = await workOf(await open(), `SELECT sum(x) FROM (SELECT ${call} AS x FROM t)`);
    expect(result).toEqual([[sumOver(expected)]]);
    expect(total('Window', 'rowsAggregated')).toBeLessThanOrEqual(reads * ROWS);
  });

  test.each(['ASC', 'DESC'])(
    'the first rows of each group by %s order are found before the sort',
    async (direction) => {
      const sql = `SELECT sum(i) FROM (FROM t QUALIFY row_number() OVER (PARTITION BY g ORDER BY i ${direction}) <= 3)`;
      const { result, drivers } = await workOf(await open(), sql);
      expect(result).toEqual([[direction === 'ASC' ? between(0, 29) : between(ROWS - 30, ROWS - 1)]]);
      expect(drivers('PartitionTopN')).toHaveLength(threads);
      // A driver that found no morsel left has no rows.
      for (const { rows } of drivers('Sort')) expect([0, 30]).toContain(rows);
    },
  );

  test('a partition top-N gives up on too many partitions, and loses no row', async () => {
    const sql = 'SELECT count(*) FROM (FROM t QUALIFY rank() OVER (PARTITION BY i ORDER BY g) <= 128)';
    expect(await arrays(await open(), sql)).toEqual([[ROWS]]);
  });

  test.each([
    ['few', 5, 3],
    ['too many', 100_000, 100],
  ])('a top-N of %s partitions numbers ties in the order of the table', async (_, partitions, limit) => {
    const db = await openForTest({ threads }, 'CREATE TABLE u AS FROM range(300000) r(i); SET morsel_rows = 2048');
    const sql = `SELECT count(*), count_if(n = i // ${partitions} + 1)
      FROM (SELECT i, row_number() OVER (PARTITION BY i % ${partitions} ORDER BY i < 0) AS n FROM u) WHERE n <= ${limit}`;
    const kept = Math.min(partitions * limit, 300_000);
    expect(await arrays(db, sql)).toEqual([[kept, kept]]);
  });

  test('the latest rows of each key are found in little memory, and their ties in the order of the table', async () => {
    const db = await openForTest({ threads, memoryLimit: 2 ** 24 });
    // Each key has its last time twice, 1,000 rows apart.
    const sql = `SELECT count(*), min(i), max(i) FROM (FROM range(2000000) r(i)
      QUALIFY row_number() OVER (PARTITION BY i % 1000 ORDER BY i // 2000 DESC) = 1)`;
    expect(await arrays(db, sql)).toEqual([[1000, 1_998_000, 1_998_999]]);
  });

  test('ties are numbered in the order of the table', async () => {
    const sql = 'SELECT count(*) FROM (FROM t QUALIFY row_number() OVER (PARTITION BY g) = i // 10 + 1)';
    expect(await arrays(await open(), sql)).toEqual([[ROWS]]);
  });

  test.each(['sum(i)', 'avg(i)'])('grouping sets of %s read the table once', async (call) => {
    const { result, total } = await workOf(await open(), `SELECT g, quad % 2, ${call} FROM t GROUP BY CUBE (1, 2)`);
    expect(result).toHaveLength(11 * 3);
    expect(total('Scan t', 'rows')).toBe(ROWS);
  });
});

test('windows share a sort where the order of one begins that of another', async () => {
  const db = await openForTest({}, SETUP);
  const sortsOf = async (calls) => (await workOf(db, `SELECT ${calls} FROM t LIMIT 1`)).drivers('Sort').length;
  const ordered = 'rank() OVER (PARTITION BY g ORDER BY i), sum(i) OVER (PARTITION BY g ORDER BY i ROWS 2 PRECEDING)';
  expect(await sortsOf(`max(i) OVER (PARTITION BY g), count(*) OVER (), ${ordered}`)).toBe(1);
  expect(await sortsOf(`rank() OVER (PARTITION BY g ORDER BY i DESC), ${ordered}`)).toBe(2);
  expect(await sortsOf('count(*) OVER ()')).toBe(0);
});

test('aggregates over whole partitions of many rows need no sort', async () => {
  const db = await openForTest({}, SETUP);
  const sql = 'SELECT sum(x) FROM (SELECT i - min(i) OVER (PARTITION BY nullif(g, 3)) AS x FROM t)';
  const { result, drivers, total } = await workOf(db, sql);
  expect(result).toEqual([[sumOver((i) => i - (i % 10))]]);
  expect(drivers('Sort')).toEqual([]);
  expect(total('Scan t', 'rows')).toBe(ROWS);
});

test('a CASE among constant strings is grouped by its branches', async () => {
  const db = await openForTest({}, SETUP);
  const sql = "SELECT CASE WHEN g < 2 THEN 'low' WHEN g < 9 THEN 'high' END, count(*) FROM t GROUP BY 1 ORDER BY 2";
  const { result, total } = await workOf(db, sql);
  expect(result).toEqual([
    [null, ROWS * 0.1],
    ['low', ROWS * 0.2],
    ['high', ROWS * 0.7],
  ]);
  expect(total('AggregateSink', 'rowsHashed')).toBeLessThan(ROWS / 4);
});

test('only a filter on the partition comes before the window', async () => {
  const db = await openForTest({}, SETUP);
  const sql = 'SELECT n FROM (SELECT *, count(*) OVER (PARTITION BY g) AS n FROM t) WHERE g = 3 AND i < 10';
  const { result, total } = await workOf(db, sql);
  expect(result).toEqual([[ROWS / 10]]);
  expect(total('Scan t', 'rows')).toBe(ROWS / 10);
});

test('small partitions go in batches, so that a LIMIT stops the window', async () => {
  const db = await openForTest({}, `${SETUP}; SET chunk_rows = 100; SET partition_aggregates = false`);
  const { result, total } = await workOf(db, 'SELECT sum(i) OVER (PARTITION BY quad) FROM t LIMIT 1');
  expect(result).toEqual([[6]]);
  expect(total('MergeRuns', 'rows')).toBeLessThan(1000);
});

test('offsets and ranks can be parameters', async () => {
  const db = await openForTest({}, SETUP);
  const sql = `SELECT lag(i, ?, ?) OVER w, sum(i) OVER (w ROWS ? PRECEDING), count(*) OVER (w RANGE ? PRECEDING)
    FROM t WINDOW w AS (ORDER BY i) QUALIFY row_number() OVER w = ?`;
  expect(await arrays(db, sql, [2, -1, 1, 3, 10])).toEqual([[7, 17, 4]]);
  expect(await arrays(db, sql, [20, -1, 0, 0, 10])).toEqual([[-1, 9, 1]]);
});

test('too many grouping sets are refused', async () => {
  const db = await openForTest();
  const sql = `SELECT 1 FROM range(1) GROUP BY CUBE (${Array(40).fill('range').join(', ')})`;
  await expect(db.rows(sql)).rejects.toMatchObject({ code: 'LIMIT' });
});

test("a call's own order is built once, however wide its frames", async () => {
  const db = await openForTest({}, SETUP);
  const sql = `SELECT sum(r), sum(second) FROM (SELECT rank(ORDER BY -i) OVER w AS r, nth_value(i, 2 ORDER BY -i) OVER w AS second
    FROM t WINDOW w AS (ORDER BY i))`;
  const { result, total } = await workOf(db, sql);
  expect(result.flat().map(Number)).toEqual([ROWS, ((ROWS - 1) * (ROWS - 2)) / 2]);
  expect(total('Window', 'rowsAggregated')).toBe(2 * ROWS);
});

test('lag and lead in their own order skip NULLs from where the row stands', async () => {
  const db = await openForTest();
  const sql = `SELECT lag(v ORDER BY -i IGNORE NULLS) OVER (), lead(v ORDER BY -i IGNORE NULLS) OVER ()
    FROM (SELECT i, nullif(i, 1) AS v FROM range(4) r(i)) ORDER BY i`;
  expect(await arrays(db, sql)).toEqual([
    [2, null],
    [2, 0],
    [3, 0],
    [null, 2],
  ]);
});
