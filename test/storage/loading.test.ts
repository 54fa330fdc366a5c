import { expect, test } from 'vitest';
import { DictionaryBuilderLayout, Encoding, SegmentLayout } from '../../src/bindings/generated.js';
import { segmentOf } from '../../src/storage/rowset.js';
import { arrays, engineOf, openForTest } from '../support/database.js';
import { askOracle, oracleForTest } from '../support/oracle.js';

const ROWS = 150_000;
const LONG = "'a text that is not short, '";

/** For each column, its values by the row's number `i`, and whether those repeat enough for a dictionary. */
const COLUMNS = {
  few: [`${LONG} || i % 7`, true],
  short: ['nullif(i * 7919 % 20011, 5)::VARCHAR', true],
  cyclic: [`${LONG} || i % 70000`, true],
  pairs: [`${LONG} || i // 2`, true],
  late: [`if(i < 70000, ${LONG} || i, NULL)`, true],
  chosen: ["CASE i % 3 WHEN 0 THEN 'zero' WHEN 1 THEN 'a rest of exactly one' END", true],
  absent: ['NULL::VARCHAR', true],
  lists: ['[i % 9, NULL]', true],
  unique_texts: [`if(i % 1000 = 3, NULL, i || ${LONG})`, false],
  early: [`${LONG} || if(i < 60000, i % 5, i)`, false],
};
const SOURCE = `SELECT i, ${Object.entries(COLUMNS).map(([name, [value]]) => `${value} AS ${name}`)} FROM range(${ROWS}) r(i)`;

function encodingsOf(db, table) {
  const { heap, published } = engineOf(db);
  const [[{ rowset }]] = published.findTable(table).tablets;
  return (column) => heap.get(segmentOf(heap, rowset, column) + SegmentLayout.encoding);
}

/** How many strings the calling thread hashes for dictionaries while the statement runs. */
async function stringsHashedBy(db, sql) {
  const { heap } = engineOf(db);
  const { kernels } = heap;
  let hashed = 0;
  const internStrings = (builder, views, validity, count, codes) => {
    if (heap.get(builder + DictionaryBuilderLayout.slots)) hashed += count;
    return kernels.internStrings(builder, views, validity, count, codes);
  };
  heap.kernels = { ...kernels, internStrings };
  await db.exec(sql).finally(() => {
    heap.kernels = kernels;
  });
  return hashed;
}

test.each([
  [1, ''],
  [3, ''],
  [2, ', PRIMARY KEY (k)'],
])('texts loaded on %i threads%s keep their rows, and get a dictionary if half repeat', async (threads, key) => {
  const db = await openForTest({ threads, memoryLimit: 2 ** 31 });
  const names = Object.keys(COLUMNS);
  const columns = names.map((name) => `${name} ${name === 'lists' ? 'BIGINT[]' : 'VARCHAR'}`);
  await db.exec(`CREATE TABLE t (i BIGINT, ${columns}, k BIGINT${key})`);
  await db.exec(`INSERT INTO t SELECT *, i * 7919 % ${ROWS} FROM (${SOURCE})`);
  const differing = Object.entries(COLUMNS).map(([name, [value]]) => `${name} IS DISTINCT FROM (${value})`);
  expect(await arrays(db, `SELECT count(*), count(*) FILTER (${differing.join(' OR ')}) FROM t`)).toEqual([[ROWS, 0]]);
  if (!key) expect(await arrays(db, 'SELECT count(*) FROM t WHERE i <> rowid')).toEqual([[0]]);
  const encodingOf = encodingsOf(db, 't');
  expect(names.filter((_, at) => encodingOf(at + 1) === Encoding.Dictionary)).toEqual(
    names.filter((name) => COLUMNS[name][1]),
  );
});

test('the blocks of a loaded dictionary have ranges that hide no row', async () => {
  const setup = `CREATE TABLE t AS SELECT if(i % 5000 < 2500, NULL, (i // 700 + i % 3)::VARCHAR) AS s FROM range(${ROWS}) r(i)`;
  const [db, oracle] = [await openForTest({}, setup), await oracleForTest()];
  await oracle.run(setup);
  for (const condition of ["s = '104'", "s < '11'", "s >= '98'", 's IS NULL']) {
    const sql = `SELECT count(*)::INT, min(s), max(s) FROM t WHERE ${condition}`;
    expect(await arrays(db, sql)).toEqual(await askOracle(oracle, sql));
  }
});

test('a load hashes each text once, an entry of a dictionary once for all its rows, and few of a unique column', async () => {
  const db = await openForTest();
  const load = (name, value) => `CREATE TABLE ${name} AS SELECT ${LONG} || ${value} AS s FROM range(400000) r(i)`;
  expect(await stringsHashedBy(db, load('repeated', 'i * i % 20011'))).toBeLessThan(410_000);
  expect(await stringsHashedBy(db, 'CREATE TABLE copied AS FROM repeated')).toBeLessThan(30_000);
  expect(await stringsHashedBy(db, load('all_distinct', 'i'))).toBeLessThan(30_000);
});

test('workers fill the dictionaries of a load', async () => {
  const db = await openForTest({ threads: 2 });
  const { workers } = engineOf(db).runtime;
  const run = workers.run.bind(workers);
  const jobs = [];
  workers.run = (thread, driver, ...rest) => {
    jobs.push(...(driver.operators[0].jobs ?? []));
    return run(thread, driver, ...rest);
  };
  await db.exec(`CREATE TABLE t AS SELECT i, ${LONG} || i % 999 FROM range(${ROWS}) r(i)`);
  expect(jobs.reduce((texts, { count = 0 }) => texts + count, 0)).toBe(ROWS);
  expect(jobs.flatMap(({ column }) => column ?? [])).toEqual([1, 0]);
});

test.each([1, 2])(
  'a load on %i threads that fails, is cancelled or finds no memory leaves nothing',
  async (threads) => {
    const db = await openForTest({ threads, memoryLimit: 2 ** 27 }, 'CREATE TABLE t (s VARCHAR, u VARCHAR)');
    const { used } = db.memory();
    const insert = (value, rows) => `INSERT INTO t SELECT ${LONG} || i % 99, ${value} FROM range(${rows}) r(i)`;
    await expect(db.exec(insert("if(i < 140000, 'x', error('late'))", ROWS))).rejects.toThrow('late');
    await expect(db.exec(insert("i || repeat('x', 40)", 1e7))).rejects.toMatchObject({ code: 'OUT_OF_MEMORY' });
    await expect(db.exec(insert("'x'", 1e7), [], { signal: AbortSignal.timeout(30) })).rejects.toThrow();
    expect([await arrays(db, 'SELECT count(*) FROM t'), db.memory().used]).toEqual([[[0]], used]);
  },
);

test('a load of several rowsets keeps the order of its rows', async () => {
  const db = await openForTest({ threads: 2, memoryLimit: 2 ** 28 });
  await db.exec(`CREATE TABLE t AS SELECT i, ${LONG} || i % 999 AS s, ${LONG} || i AS u FROM range(400000) r(i)`);
  expect(engineOf(db).published.findTable('t').tablets[0].length).toBeGreaterThan(1);
  const isRight = `i = rowid AND s = ${LONG} || i % 999 AND u = ${LONG} || i`;
  expect(await arrays(db, `SELECT count(*), count(*) FILTER (${isRight}) FROM t`)).toEqual([[400_000, 400_000]]);
});

test('a table without indexes is one rowset if that can be rewritten within the reserve', async () => {
  const db = await openForTest({ memoryLimit: 2 ** 28 });
  // Merges have 24 MiB here. A row takes 8 bytes, and 32 more while it is merged, so these rows take 20 MiB.
  await db.exec('CREATE TABLE t AS SELECT i / 3 AS x FROM range(524288) r(i)');
  expect(engineOf(db).published.findTable('t').tablets[0]).toHaveLength(1);
});
