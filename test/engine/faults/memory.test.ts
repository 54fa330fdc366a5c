import { describe, expect, onTestFinished, test } from 'vitest';
import { openDatabase } from '../../../src/api/open.js';
import { nodePlatform } from '../../../src/platform/node.js';
import { arrays, engineOf, openForTest } from '../../support/database.js';
import { answerOf } from '../../support/oracle.js';
import { CONTENTS, FILES, QUERIES, setupOf, WRITES } from './workload.js';

const LIMIT = 2 ** 23;
const outOfMemoryIn = (asker) => ({
  code: 'OUT_OF_MEMORY',
  message: expect.stringMatching(new RegExp(`^Out of memory in ${asker}.*memoryLimit of ${LIMIT}$`)),
});

describe.each([
  ['SELECT i FROM range(100000000) r(i) ORDER BY -i', '\\w*Sort'],
  ['SELECT count(*) FROM (SELECT i * 7919 % 10000019 FROM range(100000000) r(i) GROUP BY 1)', '\\w*Aggregate'],
  ['SELECT count(*) FROM range(100000000) a(i) JOIN range(100000000) b(j) ON i = j', 'Hash'],
  ['CREATE TABLE t AS FROM range(100000000)', '(Write|Create|Insert)'],
])('%s', (sql, hoarder) => {
  async function runOutBesideStream(db, asker) {
    const stream = db.stream('FROM range(100000)');
    let rowCount = (await stream.next()).value.numRows;
    await expect(db.exec(sql)).rejects.toMatchObject(outOfMemoryIn(asker));
    for await (const batch of stream) rowCount += batch.numRows;
    expect([rowCount, db.memory().used]).toEqual([100000, 0]);
  }

  test('names what ran out of memory, and a stream beside it goes on', async () => {
    await runOutBesideStream(await openForTest({ memoryLimit: LIMIT }), hoarder);
  });

  test('on two threads names whichever of its operators asked first', async () => {
    const db = await openForTest({ threads: 2, memoryLimit: LIMIT });
    await runOutBesideStream(db, `(${hoarder}|Gather|Range|Project)`);
  });
});

describe('a result', () => {
  test.each([
    ['query', 'FROM range(?)', 900_000, 1_100_000],
    ['query', "SELECT repeat('x', 100) FROM range(?)", 60_000, 90_000],
    ['ipc', 'FROM range(?)', 450_000, 550_000],
    ['rows', 'FROM range(?)', 80_000, 110_000],
  ])('of %s(%s) counts against the limit until its call ends', async (call, sql, fitting, tooMany) => {
    const db = await openForTest({ memoryLimit: LIMIT });
    await expect(db[call](sql, [tooMany])).rejects.toMatchObject(outOfMemoryIn('Result'));
    await db[call](sql, [fitting]);
    expect(db.memory().used).toBe(0);
  });

  test('that is streamed does not count, unless a write holds it back', async () => {
    const db = await openForTest({ memoryLimit: LIMIT }, 'CREATE TABLE t (n INTEGER)');
    let rowCount = 0;
    for await (const batch of db.stream('FROM range(3000000)')) rowCount += batch.numRows;
    // The batches that fit leave the insert a megabyte, far more than it needs, so only the result can pass the limit.
    const text = "repeat('x', 700)";
    for await (const batch of db.stream(`SELECT ${text} FROM range(20000)`)) rowCount += batch.numRows;
    const write = db.stream(`INSERT INTO t FROM range(20000) RETURNING ${text}`);
    await expect(write.next()).rejects.toMatchObject(outOfMemoryIn('Result'));
    expect([rowCount, db.memory().used, await arrays(db, 'FROM t')]).toEqual([3020000, 0, []]);
  });

  test("of objects stops short of the host's own heap limit", async () => {
    const db = await openDatabase(
      { ...nodePlatform(new URL('../../../dist/', import.meta.url)), objectBytes: 2 ** 20 },
      { threads: 1 },
    );
    onTestFinished(() => db.close());
    await expect(db.rows('FROM range(1000000000000)')).rejects.toThrow(/1048576 bytes of the JavaScript heap/);
    expect((await db.query('FROM range(1000000)')).numRows).toBe(1000000);
  });
});

test.each([
  ['across 2 GiB', 2 ** 31 - 2 ** 18, 1],
  ['above 2 GiB', 2 ** 31, 2],
  ['just under 4 GiB', 2 ** 32 - 2 ** 25, 2],
])('queries and writes are right at addresses %s', async (_, untouchedBytes, threads) => {
  const db = await openForTest({ threads, memoryLimit: 2 ** 32 }, 'SET morsel_rows = 1000');
  engineOf(db).heap.allocate(0, untouchedBytes);
  const { used } = db.memory();
  const setup = setupOf(3000);
  await db.exec(setup);
  for (const [name, { sql, method = 'auto' }] of Object.entries(QUERIES)) {
    const rows = await arrays(db, `SET join_method = '${method}'; ${sql}`);
    expect(JSON.stringify(rows), name).toBe(JSON.stringify(await answerOf(setup, sql)));
  }
  for (const [name, content] of Object.entries(FILES)) db.register(name, Buffer.from(content));
  for (const [name, { sql, data, oracle = sql }] of Object.entries(WRITES)) {
    await db.exec(`DROP TABLE t; ${setupOf(200)}`);
    await (data ? db.insert('t', data, { onConflict: 'ignore' }) : db.exec(sql));
    expect(await arrays(db, CONTENTS), name).toEqual(await answerOf(`${setupOf(200)}; ${oracle}`, CONTENTS));
  }
  expect((await db.query('SELECT note FROM t WHERE id = 5')).get(0).note).toBe('a note on row number 5');
  await db.exec('DROP TABLE t');
  expect([db.memory().used, db.memory().peak > 2 ** 31]).toEqual([used, true]);
});
