import { describe, expect, test } from 'vitest';
import { sequence } from '../../pipeline/support.js';
import { openForTest, workOf } from '../../support/database.js';

const JOIN = 'IndexNestedLoopJoin';
const BY_INDEX = "SET join_method = 'index'";
const ITEMS = `
  ${BY_INDEX};
  CREATE TABLE items (id INTEGER PRIMARY KEY, price INTEGER, note VARCHAR);
  ${[0, 20_000, 40_000].map((first) => `INSERT INTO items SELECT range, range % 100, 'a wide note on ' || range FROM range(${first}, ${first + 20_000})`).join(';')}`;
const noteOf = (id) => `a wide note on ${id}`;

describe('batching', () => {
  test.each([
    [1024, 3],
    [1000, 3],
    [100, 25],
    [1, 2500],
  ])('2,500 outer rows in batches of %i make %i probes', async (batchRows, probeBatches) => {
    const db = await openForTest({}, `${ITEMS}; SET join_batch_rows = ${batchRows}`);
    const { result, total } = await workOf(db, 'SELECT id, price FROM range(2500) JOIN items ON id = range * 7');
    expect(result).toEqual(sequence(2500).map((row) => [row * 7, (row * 7) % 100]));
    expect(total(JOIN, 'probeBatches')).toBe(probeBatches);
  });

  test('batches are filled across the small chunks of a selective filter', async () => {
    const db = await openForTest(
      {},
      `${ITEMS}; CREATE TABLE o (n INTEGER); INSERT INTO o SELECT range FROM range(250000)`,
    );
    const { result, total } = await workOf(db, 'SELECT n, id FROM o LEFT JOIN items ON id = n WHERE n % 100 = 0');
    expect(result).toEqual(sequence(2500).map((row) => [row * 100, row < 600 ? row * 100 : null]));
    expect(total('Scan o', 'chunks')).toBe(Math.ceil(250_000 / 2048));
    expect(total(JOIN, 'probeBatches')).toBe(3);
  });

  test.each([
    ['a', 200 * 50],
    ['a, b', 200],
  ])(
    'outer rows that differ only in the second column get their own matches, by an index on (%s)',
    async (columns, candidates) => {
      const db = await openForTest(
        {},
        `${BY_INDEX}; CREATE TABLE pairs (a INTEGER, b INTEGER, n INTEGER); CREATE INDEX by_pair ON pairs (${columns});
      INSERT INTO pairs SELECT range % 400, range // 400, range FROM range(20000)`,
      );
      const { result, total } = await workOf(
        db,
        'SELECT n FROM range(200) JOIN pairs ON a = range // 50 AND b = range % 50',
      );
      expect(result.flat()).toEqual(sequence(200).map((row) => Math.floor(row / 50) + (row % 50) * 400));
      expect([total(JOIN, 'probeBatches'), total(JOIN, 'candidates')]).toEqual([1, candidates]);
    },
  );

  test("one outer row's matches span chunks and rowsets", async () => {
    const db = await openForTest({}, ITEMS);
    const { result, total } = await workOf(
      db,
      'SELECT id FROM range(1) LEFT JOIN items ON id >= range + 17000 AND id < range + 22000',
    );
    expect(result.flat()).toEqual(sequence(5000, 17_000));
    expect([total(JOIN, 'probeBatches'), total(JOIN, 'chunks')]).toEqual([1, 3]);
  });

  test('a batch skips the rowsets that cannot hold its keys', async () => {
    const db = await openForTest({}, `${ITEMS}; SET join_batch_rows = 100`);
    expect((await workOf(db, 'SELECT count(id) FROM items')).total('ScanPrepare', 'rowsets')).toBe(3);
    // Of the three batches, only the second spans two rowsets.
    const { result, total } = await workOf(db, 'SELECT id FROM range(19850, 20150) JOIN items ON id = range');
    expect(result.flat()).toEqual(sequence(300, 19_850));
    expect(total(JOIN, 'rowsetsSkipped')).toBe(2 + 1 + 2);
  });
});

describe('late fetching', () => {
  test('a wide column is fetched only for the pairs that pass the conditions', async () => {
    const db = await openForTest({}, ITEMS);
    const { result, total } = await workOf(
      db,
      'SELECT note FROM range(1000) JOIN items ON id = range AND price + range % 2 = 0',
    );
    expect(result.flat()).toEqual(sequence(10).map((row) => noteOf(row * 100)));
    expect([total(JOIN, 'valuesFetched'), total(JOIN, 'multiGets')]).toEqual([1000 + 10, 2]);
  });

  test('after a top-N it is fetched only for the winners', async () => {
    const db = await openForTest({}, ITEMS);
    const { result, total } = await workOf(
      db,
      'SELECT note FROM range(2000) JOIN items ON id = range ORDER BY -range LIMIT 3',
    );
    expect(result.flat()).toEqual([1999, 1998, 1997].map(noteOf));
    expect(total(JOIN, 'valuesFetched')).toBe(3);
  });

  test('a semi join with no other condition takes one candidate a row, and fetches nothing', async () => {
    const db = await openForTest({}, ITEMS);
    const { result, total } = await workOf(
      db,
      'SELECT count(*) FROM range(500) WHERE EXISTS (SELECT 1 FROM items WHERE id > range)',
    );
    expect([result, total(JOIN, 'candidates'), total(JOIN, 'valuesFetched')]).toEqual([[[500]], 500, 0]);
  });
});

describe.each([
  [JOIN, `CREATE INDEX by_k ON i (k); ${BY_INDEX}`, 'i.k = o.k'],
  ['BlockNestedLoopJoin', '', 'i.k - o.k = 0'],
])('%s', (method, index, sameKey) => {
  const outer = sequence(60).map((n) => ({ n, k: n % 11 === 0 ? null : (n * 7) % 25, least: (n * 13) % 100 }));
  const inner = sequence(90).map((v) => ({ k: v % 13 === 0 ? null : (v * v) % 23, v }));
  const matchesOf = ({ k, least }) => inner.filter((row) => k !== null && row.k === k && row.v >= least);
  // A plain inequality between the sides would turn the block nested loop into a range join.
  const ON = `${sameKey} AND ${method === JOIN ? 'v >= o.least' : 'greatest(v, o.least) = v'}`;
  const EXISTS = `EXISTS (SELECT 1 FROM i WHERE ${ON})`;

  test.each([
    [
      'left',
      `SELECT n, v FROM o LEFT JOIN i ON ${ON}`,
      (n, found) => (found.length > 0 ? found.map(({ v }) => [n, v]) : [[n, null]]),
    ],
    ['semi', `SELECT n FROM o WHERE ${EXISTS}`, (n, found) => (found.length > 0 ? [[n]] : [])],
    ['anti', `SELECT n FROM o WHERE NOT ${EXISTS}`, (n, found) => (found.length > 0 ? [] : [[n]])],
    ['mark', `SELECT n, ${EXISTS} FROM o`, (n, found) => [[n, found.length > 0]]],
  ])(
    'the %s join keeps the outer order over several rowsets, in chunks and batches of any size',
    async (type, sql, rowsOf) => {
      const db = await openForTest(
        {},
        `CREATE TABLE o (n INTEGER, k INTEGER, least INTEGER); CREATE TABLE i (k INTEGER, v INTEGER); ${index}`,
      );
      await db.insert('o', outer);
      await db.exec('SET write_buffer_rows = 1');
      for (const first of [0, 30, 60]) await db.insert('i', inner.slice(first, first + 30));
      expect((await workOf(db, 'SELECT count(k) FROM i')).total('ScanPrepare', 'rowsets')).toBe(3);
      for (const chunkRows of [1, 2, 3, 2048]) {
        for (const batchRows of [1, 3, 1024]) {
          const { result, total } = await workOf(
            db,
            `SET chunk_rows = ${chunkRows}; SET join_batch_rows = ${batchRows}; ${sql}`,
          );
          expect(result).toEqual(outer.flatMap((row) => rowsOf(row.n, matchesOf(row))));
          expect(total(`${method} ${type}`, 'probeBatches')).toBe(method === JOIN ? Math.ceil(60 / batchRows) : 0);
        }
      }
    },
  );
});

test('with no equality between its sides, every outer row meets every inner row', async () => {
  const db = await openForTest({}, ITEMS);
  const { result, total } = await workOf(
    db,
    'SELECT range, count(id) FROM range(98, 101) LEFT JOIN items ON price - range = 0 GROUP BY 1 ORDER BY 1',
  );
  expect(result).toEqual([
    [98, 600],
    [99, 600],
    [100, 0],
  ]);
  expect(total('BlockNestedLoopJoin', 'candidates')).toBe(3 * 60_000);
});

test('keys that equal their positions, and keys with gaps or repeats, find the same rows', async () => {
  const db = await openForTest({}, BY_INDEX);
  for (const [at, key] of ['range', 'range + range // 50', 'range - range % 2 * (range < 9)::INTEGER'].entries()) {
    await db.exec(`CREATE TABLE t${at} AS SELECT (${key}) + 5 AS k FROM range(100); CREATE INDEX i${at} ON t${at} (k)`);
    const keys = (await workOf(db, `FROM t${at}`)).result.flat().map(Number);
    for (const width of [0, 2]) {
      const sql = `SELECT range, k FROM range(110) JOIN t${at} ON k BETWEEN range AND range + ${width} ORDER BY 1, 2`;
      const { result, total } = await workOf(db, sql);
      const matchesOf = (row) => keys.filter((k) => k >= row && k <= row + width).map((k) => [row, k]);
      expect(result).toEqual(sequence(110).flatMap(matchesOf));
      expect(total(JOIN, 'candidates')).toBe(result.length);
    }
  }
});
