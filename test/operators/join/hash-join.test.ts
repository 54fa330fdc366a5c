import { describe, expect, test } from 'vitest';
import { sequence } from '../../pipeline/support.js';
import { rowsOf } from '../../support/answers.js';
import { openForTest, workOf } from '../../support/database.js';
import { oracleAnswer, oracleForTest } from '../../support/oracle.js';

const SETUP = `
  CREATE TABLE small AS SELECT nullif(range * 3, 30) AS k, range AS n FROM range(50);
  CREATE TABLE large AS SELECT nullif(range % 120, 7) AS k, range AS n FROM range(6000)`;

describe.each([1, 2])('on %i threads the smaller side builds, and the answer is DuckDB’s', (threads) => {
  const joins = ['INNER', 'LEFT', 'RIGHT', 'FULL', 'SEMI', 'ANTI'].flatMap((type) => [
    `small a ${type} JOIN large b`,
    `large a ${type} JOIN small b`,
  ]);
  test.each(joins)('%s', async (join) => {
    const oracle = await oracleForTest();
    await oracle.run(SETUP);
    const db = await openForTest({ threads }, `SET morsel_rows = 500; SET chunk_rows = 64; ${SETUP}`);
    for (const on of ['a.k = b.k', 'a.k IS NOT DISTINCT FROM b.k AND (a.n + b.n) % 3 > 0']) {
      const sql = `SELECT * FROM ${join} ON ${on}`;
      const { result, total } = await workOf(db, () => rowsOf(db, sql));
      expect(result).toEqual((await oracleAnswer(oracle, sql)).rows);
      expect(total('HashCollect', 'rows')).toBe(50);
    }
  });
});

test('dense integer keys address the table directly, and others are hashed', async () => {
  const db = await openForTest();
  const slotsFor = async (key) => {
    const keys = (count) => `(SELECT ${key} AS k FROM range(${count}))`;
    const { result, drivers } = await workOf(db, `SELECT count(*) FROM ${keys(1000)} JOIN ${keys(9000)} USING (k)`);
    expect(result).toEqual([[1000]]);
    return Object.keys(drivers('HashCollect')[0].counters);
  };
  expect(await slotsFor('range - 500')).toEqual(['directSlots']);
  for (const key of ['range * 1000003', 'range / 4', "'key ' || range"])
    expect(await slotsFor(key)).toEqual(['hashedSlots']);
});

test.each([1, 2])(
  'a table past the cache finds every match, whether few or all probes have one (%i)',
  async (threads) => {
    const db = await openForTest({ threads }, 'SET runtime_filters = false; SET morsel_rows = 5000');
    const built = '(SELECT range * 50 * 1000003 AS k FROM range(40000))';
    for (const [key, count] of [
      ['range', 2000],
      ['range % 40000 * 50', 100_000],
    ]) {
      const probes = `(SELECT (${key}) * 1000003 AS k FROM range(100000))`;
      expect((await workOf(db, `SELECT count(*) FROM ${probes} JOIN ${built} USING (k)`)).result).toEqual([[count]]);
    }
  },
);

test('two threads collect the rows, and two link them', async () => {
  const db = await openForTest({ threads: 2 }, "SET morsel_rows = 1000; SET morsel_queue = 'individual'");
  await db.exec('CREATE TABLE t AS SELECT range AS k FROM range(40000)');
  const { result, drivers } = await workOf(db, 'SELECT count(*) FROM t a JOIN t b ON a.k = b.k + 1');
  expect(result).toEqual([[39_999]]);
  expect(drivers('HashCollect').map(({ rows }) => rows)).toEqual([20_000, 20_000]);
  expect(drivers('HashInsert')).toHaveLength(2);
});

test('an empty build side stops the probe side from being read', async () => {
  const db = await openForTest({}, `${SETUP}; SET runtime_filters = false`);
  const { result, total } = await workOf(db, 'SELECT count(*) FROM large JOIN small USING (k) WHERE small.n < 0');
  expect([result, total('Scan large', 'rowsRead')]).toEqual([[[0]], 0]);
});

test('a left join waits for the inner joins that drop its rows, unless a condition reads its right side', async () => {
  const setup = `${SETUP}; CREATE TABLE picked AS SELECT range * 100 AS n FROM range(60)`;
  const [db, oracle] = [await openForTest({}, `${setup}; SET runtime_filters = false`), await oracleForTest(setup)];
  const rowsJoined = async (on) => {
    const sql = `SELECT * FROM large a LEFT JOIN small b USING (k) JOIN picked c ON c.n = ${on} ORDER BY a.n`;
    const { result, total } = await workOf(db, () => rowsOf(db, sql));
    expect(result).toEqual((await oracleAnswer(oracle, sql)).rows);
    return total('HashJoin left', 'rows');
  };
  expect([await rowsJoined('a.n'), await rowsJoined('coalesce(b.n, a.n)')]).toEqual([60, 6000]);
});

test('inputs in key order are merged, over several rowsets and without a table', async () => {
  const db = await openForTest(
    {},
    `CREATE TABLE heads (id BIGINT PRIMARY KEY); CREATE TABLE lines (id BIGINT, n BIGINT, PRIMARY KEY (id, n));
    INSERT INTO heads SELECT range * 2 FROM range(300000);
    INSERT INTO lines SELECT range // 2 * 3, range % 2 FROM range(400000);
    INSERT INTO lines SELECT range * 6, 2 FROM range(20000)`,
  );
  const { result, drivers } = await workOf(db, 'SELECT count(*), sum(n) FROM heads JOIN lines USING (id)');
  expect(result).toEqual([[220_000, 100_000 + 2 * 20_000]]);
  expect([drivers('MergeJoin').length, drivers('Hash').length]).toEqual([1, 0]);
});

describe('runtime filters', () => {
  const ROWS = 200_000;
  const FACTS = `
    SET join_method = 'hash';
    CREATE TABLE facts (id BIGINT PRIMARY KEY, day BIGINT, item BIGINT, sparse BIGINT, wide BIGINT);
    INSERT INTO facts SELECT range, range // 1000, range % 1000, range % 1000 * 1000, range % 1000 * 1000000007
    FROM range(${ROWS})`;
  const joined = (column, keys, type = '') =>
    `SELECT count(*) FROM facts ${type} JOIN (SELECT ${keys}) AS keys(k) ON ${column} = k`;

  test('a few keys of an indexed column become key ranges', async () => {
    const db = await openForTest({}, FACTS);
    const { result, total } = await workOf(db, joined('id', 'range * 1999 FROM range(100)'));
    expect([result, total('ScanPrepare facts', 'keyRanges'), total('Scan facts', 'rowsRead')]).toEqual([
      [[100]],
      100,
      100,
    ]);
  });

  test('minimum and maximum skip blocks', async () => {
    const db = await openForTest({}, FACTS);
    const { result, total } = await workOf(db, joined('day', 'range FROM range(50, 53)'));
    expect(result).toEqual([[3000]]);
    expect(total('Scan facts', 'rowsRead')).toBeLessThanOrEqual(3000 + 2 * 2048);
  });

  test('flags and a bitmap let only matches through, and a Bloom filter few others', async () => {
    const db = await openForTest({}, FACTS);
    const passed = async (column, keys) => {
      const { result, total } = await workOf(db, joined(column, keys));
      expect(result).toEqual([[ROWS / 10]]);
      return total('Scan facts', 'rows');
    };
    expect(await passed('item', 'range * 10 FROM range(100)')).toBe(ROWS / 10);
    expect(await passed('sparse', 'range * 10000 FROM range(100)')).toBe(ROWS / 10);
    expect(await passed('wide', 'range * 10000000070 FROM range(100)')).toBeLessThan(ROWS / 8);
    await db.exec('SET runtime_filters = false');
    expect(await passed('item', 'range * 10 FROM range(100)')).toBe(ROWS);
  });

  test('keys without gaps need no set, and so are never switched off', async () => {
    const db = await openForTest({}, FACTS);
    const { result, total } = await workOf(db, joined('item', 'range FROM range(50, 950)'));
    expect([result, total('Scan facts', 'rows')]).toEqual([[[ROWS * 0.9]], ROWS * 0.9]);
  });

  test('one that rejects little is switched off', async () => {
    const db = await openForTest({}, FACTS);
    const { result, total } = await workOf(db, joined('item', 'range FROM range(1000) WHERE range % 10 <> 5'));
    expect(result).toEqual([[ROWS * 0.9]]);
    expect(total('Scan facts', 'rows')).toBeGreaterThan(ROWS * 0.98);
  });

  test.each([
    ['LEFT', ROWS],
    ['FULL', ROWS],
    ['ANTI', ROWS - 2000],
  ])('none reaches the side that a %s join keeps', async (type, count) => {
    const db = await openForTest({}, FACTS);
    const { result, total } = await workOf(db, joined('item', 'range FROM range(10)', type));
    expect([result, total('ScanPrepare facts', 'runtimeFilters')]).toEqual([[[count]], 0]);
  });

  test.each([200, 4000, 60_000, 4e9, 4e15])(
    'every row with a match passes, in a column that spans %d',
    async (span) => {
      const values = sequence(5000).map((row) =>
        row % 17 ? Math.floor((((row * 7919) % 5000) / 5000) * span) - 90 : null,
      );
      const db = await openForTest({}, 'CREATE TABLE t (v BIGINT); CREATE TABLE keys (k BIGINT)');
      await db.insert('t', { v: values });
      for (const keys of [values.slice(0, 40), values.filter((v) => v < 150 && v % 2 === 0)]) {
        await db.exec('TRUNCATE keys');
        await db.insert('keys', { k: keys });
        const { result, total } = await workOf(db, 'SELECT v FROM t SEMI JOIN keys ON v = k');
        expect(result.flat()).toEqual(values.filter((v) => v !== null && keys.includes(v)));
        expect(total('ScanPrepare t', 'runtimeFilters')).toBe(1);
      }
    },
  );
});
