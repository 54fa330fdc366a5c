import { afterAll, describe, expect, test } from 'vitest';
import { open } from '../../../src/index.js';
import { arrays, openForTest, sorted, workOf } from '../../support/database.js';
import { askOracle, openOracle } from '../../support/oracle.js';

const ROWS = 6000;
const insert = (from, to) => `INSERT INTO t SELECT i, i // 3, i * 7919 % 1009 - 500, nullif(i * 31 % 7, 3),
  CASE WHEN i % 11 = 0 THEN NULL WHEN i % 3 = ${from % 2} THEN 'a' WHEN i % 5 < 2 THEN 'a rather long label' ELSE 'c' END,
  CAST(i * 104729 % 1500 * 1000000007 + 1000000000000 AS VARCHAR), xor(i * 7919 % 2003 * 1000000007, 5461)
  FROM range(${from}, ${to}) r(i);`;
// Two rowsets, whose dictionaries differ.
const SETUP = `CREATE TABLE t (id INTEGER PRIMARY KEY, rising INTEGER, dense INTEGER, few INTEGER, label VARCHAR,
  text VARCHAR, sparse BIGINT); ${insert(0, 4801)} ${insert(4801, ROWS)}`;

const oracle = await openOracle();
await oracle.run(SETUP);

async function openWith(threads) {
  const db = await open({ threads, memoryLimit: 2 ** 28 });
  afterAll(() => db.close());
  await db.ready;
  await db.exec(`${SETUP} SET morsel_rows = 100; SET chunk_rows = 32`);
  return db;
}
const serial = await openWith(1);
const parallel = await openWith(3);

async function check(db, sql) {
  const work = await workOf(db, sql);
  expect(sorted(work.result)).toEqual(sorted(await askOracle(oracle, sql)));
  return work;
}

const PLAIN = 'count(*), sum(id), min(text), max(label), count(few)';
const DISTINCT = 'count(DISTINCT few), sum(DISTINCT dense), count(DISTINCT text), sum(id)';

describe.each([
  ['one thread', serial],
  ['three threads', parallel],
])('on %s', (_, db) => {
  test.each([
    'rising',
    'rising % 900',
    '-rising',
    'rising // 100 + few',
    'nullif(rising, 1500)',
    'dense',
    'few, label',
    'label',
    'text',
    'sparse, few',
    'few + 9223372036854775801',
    '-9223372036854775807 - 1 + few',
    'id * id // 2000 % 3000',
    'nullif(dense // 10 * 24, 48) + (id = 5000)::INTEGER * 8 + (id = 5500)::INTEGER',
    'id // 500 * 1000, few',
    '(few - 3) * 3074457345618258602',
    'if(few = 1, 9223372036854775807, -9223372036854775807 - id // 5000)',
    'if(id % 2500 = 9, 5000000000, dense)',
    'if(id % 2500 = 2000, -2147483648, dense)::INTEGER, nullif(id // 2000, 0)',
  ])('GROUP BY %s gives the answers of DuckDB', async (keys) => {
    for (const aggregates of [PLAIN, DISTINCT])
      await check(db, `SELECT ${keys}, ${aggregates} FROM t GROUP BY ${keys}`);
  });
});

test.each([
  ['rising', 0],
  ['few, label', ROWS / 10],
  ['upper(label)', ROWS / 10],
  ['dense', ROWS / 40],
  ['rising, few', ROWS / 40],
  ['-rising', ROWS / 40],
  ["date_trunc('hour', TIMESTAMP '1969-12-31' + to_minutes(id)), few", ROWS / 40],
  ['dense * 1000000007::BIGINT', ROWS / 20],
])('GROUP BY %s hashes at most %i rows', async (keys, most) => {
  const { total } = await check(serial, `SELECT count(*) FROM t GROUP BY ${keys}`);
  expect(total('AggregateSink', 'rowsHashed')).toBeLessThanOrEqual(most);
});

test.each(['few', 'id // 5000'])('DISTINCT values that are few are not hashed, by %s', async (key) => {
  const sql = `SELECT ${key}, count(DISTINCT dense % 9), count(DISTINCT label) FROM t GROUP BY 1`;
  expect((await check(serial, sql)).total('AggregateSink', 'pairsHashed')).toBeLessThan(ROWS / 2);
});

test('several DISTINCT texts that repeat are told apart by their codes, however many they are', async () => {
  const db = await openForTest(
    {},
    `CREATE TABLE words AS SELECT 'a word ' || i % 500 AS a, 'another word ' || i % 700 AS b FROM range(50000) r(i);
    SET morsel_rows = 100`,
  );
  const { result, total } = await workOf(db, 'SELECT count(DISTINCT a), count(DISTINCT b) FROM words');
  expect(result).toEqual([[500, 700]]);
  expect(total('AggregateSink', 'rows')).toBe(50000);
  // Each column's first chunk is hashed, and after that each of its values once.
  expect(total('AggregateSink', 'pairsHashed')).toBeLessThanOrEqual(2 * 2048 + 500 + 700);
});

test('names from the small side of a join are grouped by their row, and equal ones still meet', async () => {
  const db = await openForTest(
    {},
    `CREATE TABLE kinds (id BIGINT, name VARCHAR); INSERT INTO kinds VALUES (0, 'a'), (1, 'b'), (2, 'a'), (3, NULL), (4, 'c');
    CREATE TABLE facts AS SELECT range % 5 AS id FROM range(50000)`,
  );
  const { result, total } = await workOf(
    db,
    'SELECT name, count(*) FROM facts JOIN kinds USING (id) GROUP BY 1 ORDER BY 1',
  );
  expect(result).toEqual([
    ['a', 20_000],
    ['b', 10_000],
    ['c', 10_000],
    [null, 10_000],
  ]);
  expect(total('AggregateSink', 'rowsHashed')).toBeLessThan(5000);
});

test('any_value reads a stored column once for each group', async () => {
  const { total } = await check(serial, 'SELECT rising, any_value(text) FROM t GROUP BY rising');
  expect(total('Scan t', 'valuesFetched')).toBe(ROWS + ROWS / 3);
});

describe('with a share of the rows for each driver', () => {
  async function combining(sql) {
    await parallel.exec("SET morsel_queue = 'individual'");
    return check(parallel, sql).finally(() => parallel.exec("SET morsel_queue = 'auto'"));
  }

  test.each([
    [`SELECT text, ${PLAIN} FROM t GROUP BY text`, 1500],
    [`SELECT -sparse, ${DISTINCT} FROM t GROUP BY 1`, 2003],
    [`SELECT few, ${DISTINCT} FROM t GROUP BY few`, 7],
  ])('every driver combines partitions of %s', async (sql, groups) => {
    const { drivers, total } = await combining(sql);
    expect(drivers('AggregateSource')).toHaveLength(3);
    expect(total('AggregateSource', 'partitions')).toBeGreaterThan(16);
    expect(total('AggregateSource', 'groups')).toBe(groups);
  });

  test.each(['rising - 900', 'id // 250 * 5000000000 + id % 250 // 7', 'least(rising, 1200)'])(
    'groups that come in the order of %s are read where they lie',
    async (key) => {
      const sql = `SELECT ${key}, ${PLAIN} FROM t WHERE id < 4801 GROUP BY 1`;
      const { result, total } = await combining(sql);
      expect(total('AggregateSource', 'ranges')).toBeGreaterThan(10);
      expect(result).toEqual(await arrays(serial, `${sql} ORDER BY 1`));
    },
  );

  test('ascending groups that interleave closely are combined by hash', async () => {
    await parallel.exec(`CREATE TABLE spread (id INTEGER PRIMARY KEY) PARTITION BY HASH (id) PARTITIONS 3;
      INSERT INTO spread SELECT i FROM range(6000) r(i); SET morsel_rows = 2000; SET morsel_queue = 'individual'`);
    const { result, total } = await workOf(parallel, 'SELECT id // 2, count(*) FROM spread GROUP BY 1');
    await parallel.exec("SET morsel_rows = 100; SET morsel_queue = 'auto'");
    expect(sorted(result)).toEqual(sorted(Array.from({ length: 3000 }, (_, key) => [key, 2])));
    expect(total('AggregateSink', 'rowsHashed')).toBe(0);
    expect(total('AggregateSource', 'partitions')).toBeGreaterThan(1);
  });

  test.each(['count(DISTINCT label), count(DISTINCT label) + 1', 'sum(DISTINCT dense + 1), avg(DISTINCT dense + 1)'])(
    '%s with no keys gives the answer of DuckDB',
    async (aggregates) => {
      for (const filter of ['true', 'false']) await combining(`SELECT ${aggregates} FROM t WHERE ${filter}`);
    },
  );

  test('distinct values with no keys are combined in partitions', async () => {
    const { drivers } = await combining('SELECT count(DISTINCT text) FROM t');
    const ofValues = drivers('AggregateSource').slice(0, -1);
    expect(ofValues.reduce((sum, { counters }) => sum + counters.partitions, 0)).toBeGreaterThan(16);
  });

  test('every driver finds quantiles, even of few groups', async () => {
    const { drivers, total } = await combining(
      'SELECT few, median(dense), quantile_disc(text, 0.9) FROM t GROUP BY few',
    );
    expect(drivers('AggregateSource')).toHaveLength(3);
    expect(total('AggregateSource', 'groups')).toBe(7);
  });

  test('one driver combines few groups', async () => {
    const { drivers } = await combining(`SELECT few, ${PLAIN} FROM t GROUP BY few`);
    expect([drivers('AggregateSink').length, drivers('AggregateSource').length]).toEqual([3, 1]);
  });

  test.each([PLAIN, 'count(DISTINCT few), median(id)'])(
    'the last sink merges small tables of %s, and every driver reads the result',
    async (aggregates) => {
      await parallel.exec('SET morsel_rows = 1000');
      // Only one driver's rows have many groups.
      const sql = `SELECT if(id < 900, -id, -(id % 5)), ${aggregates} FROM t GROUP BY 1`;
      const { drivers, total } = await combining(sql).finally(() => parallel.exec('SET morsel_rows = 100'));
      expect(drivers('AggregateSource')).toHaveLength(3);
      expect(total('AggregateSource', 'ranges')).toBeGreaterThanOrEqual(900 / 32);
      expect(total('AggregateSource', 'groups')).toBe(900);
    },
  );

  test.each([0, 5])('LIMIT %i stops the drivers that combine, and frees their memory', async (limit) => {
    const { used } = parallel.memory();
    await combining(`SELECT 1 FROM t GROUP BY text LIMIT ${limit}`);
    expect(parallel.memory().used).toBe(used);
  });
});

test.each(['few', 'label DESC', 'few DESC NULLS FIRST, label'])(
  'ties of ORDER BY %s keep the order of the table',
  async (order) => {
    for (const window of ['', 'LIMIT 40', 'LIMIT 700 OFFSET 900']) {
      const expected = await askOracle(oracle, `SELECT id FROM t ORDER BY ${order}, id ${window}`);
      for (const db of [serial, parallel])
        expect(await arrays(db, `SELECT id FROM t ORDER BY ${order} ${window}`)).toEqual(expected);
    }
  },
);

test('pages of tied groups are the same on any number of threads', async () => {
  const sql = 'SELECT text FROM t GROUP BY text ORDER BY count(*) LIMIT 50 OFFSET 100';
  expect(await arrays(parallel, sql)).toEqual(await arrays(serial, sql));
});

test.each([
  'dense',
  'text',
  'CAST(sparse AS DOUBLE)',
  'CAST(sparse AS DECIMAL(38, 20))',
  'nullif(dense, 7)',
  'few',
  'label',
])('a top-N by %s gives the answers of DuckDB', async (key) => {
  for (const order of ['', 'DESC', 'NULLS FIRST', 'DESC NULLS FIRST']) {
    for (const limit of [0, 1, 30]) {
      const sql = `SELECT id FROM t ORDER BY ${key} ${order}, id DESC LIMIT ${limit}`;
      expect(await arrays(serial, sql)).toEqual(await askOracle(oracle, sql));
    }
  }
});

test.each(['sparse DESC, id', 'text, id', 'few', 'id < 0, sparse + 1, id'])(
  'a top-N by %s drops most rows unsorted',
  async (order) => {
    // With this pass on, the scan would drop many of them first.
    await serial.exec('SET scan_cutoffs = false');
    const { total } = await workOf(serial, `SELECT id FROM t ORDER BY ${order} LIMIT 5`);
    await serial.exec('SET scan_cutoffs = true');
    expect(total('TopN', 'rowsDropped')).toBeGreaterThan(ROWS * 0.75);
  },
);
