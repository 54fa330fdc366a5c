import { expect, test } from 'vitest';
import { arrays, engineOf, openForTest } from '../../support/database.js';
import { settled, spyOnStates, watched } from './support.js';

const ROWS = 20_000;
const SETUP = `
  CREATE TABLE trades (id INTEGER PRIMARY KEY, desk INTEGER, amount INTEGER, note VARCHAR);
  CREATE INDEX by_desk ON trades (desk);
  INSERT INTO trades SELECT i, i % 2000, i * 7919 % ${ROWS}, 'a note that is long ' || i FROM range(${ROWS}) r(i);
  CREATE TABLE desks (id INTEGER PRIMARY KEY, floor INTEGER);
  INSERT INTO desks SELECT i, i % 5 FROM range(1, 2002) r(i)`;

/** The most rows that any operator gave in the watches' work after the script. */
async function mostRowsAfter(db, script) {
  await db.exec(script);
  const executions = [];
  engineOf(db).onExecution = (execution) => executions.push(execution);
  await settled(db);
  engineOf(db).onExecution = undefined;
  const operators = executions.flatMap(({ profiles }) => profiles.flat(3));
  return Math.max(0, ...operators.map(({ rows, counters }) => Math.max(rows, counters.rowsRead ?? 0)));
}

const explained = async (db, sql) => (await db.rows(`EXPLAIN (WATCH) ${sql}`))[0].plan;

test.each([
  'SELECT id, upper(note) FROM trades WHERE amount < 50 ORDER BY id',
  'SELECT count(*), sum(amount), avg(amount / 2), min(note), max(amount), count(DISTINCT desk) FROM trades',
  'SELECT DISTINCT amount % 7 AS rest FROM trades ORDER BY rest',
  'SELECT floor, sum(amount) FROM trades JOIN desks ON desks.id = desk GROUP BY 1 HAVING count(*) > 1 ORDER BY 1',
  'SELECT floor, count(*) FROM trades LEFT JOIN desks ON desks.id = desk GROUP BY 1 ORDER BY 1',
  'SELECT floor, count(*), count(amount) FROM desks LEFT JOIN trades ON desks.id = desk GROUP BY 1 ORDER BY 1',
  'SELECT count(*) FROM desks WHERE NOT EXISTS (FROM trades WHERE desk = desks.id)',
  'SELECT sum(a.amount - b.amount) FROM trades a JOIN trades b ON b.id = a.desk',
  'SELECT id, note FROM trades ORDER BY amount, id LIMIT 5 OFFSET 2',
  'SELECT desk % 9 AS rest, rank() OVER (ORDER BY sum(amount)) FROM trades GROUP BY ROLLUP (rest) ORDER BY rest',
])('the work follows the change, and not the table: %s', async (sql) => {
  const db = await openForTest({}, SETUP);
  expect(await explained(db, sql)).toMatch(/^The watch is incremental\n/);
  const { seen } = await watched(db, sql);
  for (const script of [
    'UPDATE trades SET amount = 3, desk = 2001 WHERE id = 17',
    'BEGIN; DELETE FROM desks WHERE id = 7; DELETE FROM trades WHERE desk = 8; INSERT INTO desks VALUES (0, 9); COMMIT',
  ]) {
    expect(await mostRowsAfter(db, script)).toBeLessThan(100);
    expect(seen.at(-1)).toEqual(await arrays(db, sql));
  }
});

test('a left join on a column without an index counts its matches, and so scans no right side', async () => {
  const db = await openForTest({}, `${SETUP}; DROP INDEX by_desk`);
  const sql =
    'SELECT floor, count(*), count(amount) FROM desks LEFT JOIN trades ON desks.id = desk GROUP BY 1 ORDER BY 1';
  const { seen } = await watched(db, sql);
  for (const desk of [2001, 5]) {
    expect(await mostRowsAfter(db, `UPDATE trades SET desk = ${desk} WHERE id = 17`)).toBeLessThan(10);
    expect(seen.at(-1)).toEqual(await arrays(db, sql));
  }
});

test('a change that reaches no state leaves the result unread', async () => {
  const db = await openForTest({}, SETUP);
  await watched(db, 'SELECT id FROM trades ORDER BY amount LIMIT 20');
  expect(await mostRowsAfter(db, 'UPDATE trades SET amount = 9000 WHERE amount = 8000')).toBe(2);
});

test.each([
  ['SELECT min(amount), max(note) FROM trades', 2],
  ['SELECT amount FROM trades ORDER BY amount LIMIT 3', 1],
])('%s goes back to the table only when it runs out, and then holds more', async (sql, rebuilds) => {
  const db = await openForTest({}, SETUP);
  const work = spyOnStates();
  const { check } = await watched(db, sql);
  for (let least = 0; least < 150; least += 5) await check(`DELETE FROM trades WHERE amount < ${least + 5}`);
  expect(work.load).toBe(1 + rebuilds);
});

test('a top-N that every new row enters trims itself, and reads no table', async () => {
  const db = await openForTest({}, SETUP);
  const work = spyOnStates();
  const { check } = await watched(db, 'SELECT id, note FROM trades ORDER BY id DESC LIMIT 3');
  for (let first = ROWS; first < ROWS + 1000; first += 50)
    await check(
      `INSERT INTO trades SELECT i, 1, 1, 'another long note ' || i FROM range(${first}, ${first + 50}) r(i)`,
    );
  await check(`DELETE FROM trades WHERE id > ${ROWS + 980}`);
  expect(work.load).toBe(1);
});

test('a top-N whose rows all tie holds only a few of them', async () => {
  const db = await openForTest({}, SETUP);
  const { check } = await watched(db, 'SELECT id < 0 AS isNegative FROM trades ORDER BY 1 DESC LIMIT 3');
  expect(await mostRowsAfter(db, 'INSERT INTO trades (id) VALUES (-1), (99999)')).toBeLessThan(100);
  await check('DELETE FROM trades WHERE id % 100 = 1');
  await check('DELETE FROM trades WHERE id < 0');
});

test('a large change builds the state again, and neither many small ones nor a merge do', async () => {
  const db = await openForTest({}, SETUP);
  const work = spyOnStates();
  const { check } = await watched(db, 'SELECT sum(amount) FROM trades');
  await check('UPDATE trades SET amount = amount + 1 WHERE id < 20;'.repeat(50));
  await check('CHECKPOINT; DELETE FROM trades WHERE id = 11; CHECKPOINT');
  expect(work).toMatchObject({ load: 1, errors: [] });
  await check('UPDATE trades SET amount = amount + 1');
  await check('DELETE FROM trades WHERE id = 12');
  expect(work).toMatchObject({ load: 2, errors: [] });
});

test('batches of changes to the same groups never build the state again', async () => {
  const db = await openForTest({}, SETUP);
  const work = spyOnStates();
  const { check } = await watched(
    db,
    'SELECT desk % 3, count(*), sum(amount), sum(id) FROM trades GROUP BY 1 ORDER BY 1',
  );
  for (let batch = 0; batch < 3; batch++) await check('UPDATE trades SET amount = amount + 1 WHERE id < 1000');
  expect(work.load).toBe(1);
});

test('a result that is most of its table runs whole', async () => {
  const db = await openForTest({}, 'CREATE TABLE t AS FROM range(70000) r(n)');
  const { used } = db.memory();
  const { seen, after } = await watched(db, 'FROM t');
  expect([seen[0].length, db.memory().used]).toEqual([70000, used]);
  expect(await after('DELETE FROM t WHERE n = 0')).toHaveLength(69999);
});

test.each([
  ['SELECT median(amount) FROM trades', 'the aggregate median, which cannot take a row back'],
  ['SELECT count(*) FROM trades WHERE amount < epoch(now())', 'the current time'],
  ['SELECT id FROM trades WHERE random() < 0.5', 'the volatile function random'],
  ['SELECT floor FROM trades FULL JOIN desks ON desks.id = desk', 'a FULL join'],
  ['SELECT row_number() OVER () FROM desks', 'a window without ORDER BY'],
  ['SELECT DISTINCT note COLLATE NOCASE FROM trades', 'a grouping by values that are equal in several spellings'],
  ['FROM duckdb_tables()', 'the catalog, a variable or a value that was computed for its plan'],
])('EXPLAIN says why %s runs whole', async (sql, obstacle) => {
  const db = await openForTest({}, SETUP);
  const plan = await explained(db, sql);
  expect(plan.split('\n').slice(0, 2)).toEqual([`The watch runs whole, because of ${obstacle}`, 'Result']);
});

test('EXPLAIN shows each state, how each table reaches it, and what reads tables again', async () => {
  const db = await openForTest({}, SETUP);
  const sql = `SELECT floor, total FROM desks JOIN (
    SELECT desk, sum(amount) AS total FROM trades JOIN desks ON desks.id = desk GROUP BY 1) ON id = desk`;
  const lines = (await explained(db, sql)).split('\n');
  expect(lines.filter((line) => !/^ {3}|Pipeline/.test(line))).toEqual([
    'The watch is incremental, but its result reads tables again because of a join with a grouping',
    'State 1: groups',
    '  When trades changes',
    '  When desks changes',
    'Result',
  ]);
  expect(lines).toContainEqual(expect.stringMatching(/IndexNestedLoopJoin .* trades by index by_desk/));
  const [{ plan }] = await db.rows(`EXPLAIN (WATCH, FORMAT JSON) ${sql}`);
  expect(JSON.parse(plan)).toMatchObject({
    isIncremental: true,
    obstacle: 'a join with a grouping',
    states: [{ keeps: 'groups', changes: [{ of: 'trades' }, { of: 'desks' }] }],
  });
  for (const refused of ['EXPLAIN (WATCH) DELETE FROM desks', 'EXPLAIN (WATCH, ANALYZE) FROM desks'])
    await expect(db.rows(refused)).rejects.toMatchObject({ code: 'BINDER' });
});
