import { expect, test } from 'vitest';
import { turns } from '../../pipeline/support.js';
import { arrays, compacted, engineOf, openForTest } from '../../support/database.js';

const ROUNDS = Number(process.env.SOAK_ROUNDS ?? 4);
const TRANSFERS_PER_ROUND = 12;
/** More than a commit merges, so that compaction runs in the background. */
const ACCOUNTS = 24_000;
const STOP = new Error('stop');
const READS = [
  'SELECT sum(amount), count(*) FROM account',
  'SELECT sum(total), sum(n) FROM (SELECT sum(amount) AS total, count(*) AS n FROM account GROUP BY owner)',
  'SELECT sum(b.amount), count(*) FROM account a JOIN account b ON b.id = a.id',
  'SELECT sum(amount), count(*) FROM (FROM account ORDER BY amount, owner LIMIT 1000000)',
];

test('readers, a writer, compaction and cancels on 4 threads keep the total, and the memory level', async () => {
  const db = await openForTest(
    { threads: 4 },
    `CREATE TABLE account (id INTEGER PRIMARY KEY, owner VARCHAR, amount BIGINT); SET morsel_rows = 2048;
     INSERT INTO account SELECT i, 'the owner numbered ' || i % 500, 100 FROM range(${ACCOUNTS}) r(i)`,
  );
  const counts = { reads: 0, cancels: 0, merges: 0 };
  engineOf(db).onExecution = ({ request }) => {
    counts.merges += Number(request.spec.pipelines[0].isBackground === true);
  };
  let seed = 1;
  const random = (bound) => {
    seed = (seed * 48271) % 2147483647;
    return seed % bound;
  };
  /** One call in three is cancelled, after a few turns of the event loop. */
  async function perhapsCancelled(call) {
    const controller = new AbortController();
    if (random(3) === 0) turns(random(6)).then(() => controller.abort(STOP));
    await call({ signal: controller.signal }).catch((error) => {
      if (error !== STOP) throw error;
      counts.cancels++;
    });
  }
  /** Two statements, each on a quarter of the rows, so a reader that saw only one would be wrong. */
  function transfer(options) {
    const move = (amount) => `UPDATE account SET amount = amount + ${amount} WHERE id % 4 = ${random(4)}`;
    const amount = 1 + random(9);
    return db.exec(`BEGIN; ${move(-amount)}; ${move(amount)}; COMMIT`, [], options);
  }
  async function read(sql, options) {
    expect(await db.rows(sql, [], { ...options, rowMode: 'array' })).toEqual([[ACCOUNTS * 100, ACCOUNTS]]);
    counts.reads++;
  }

  const levels = [];
  for (let round = 0; round < ROUNDS; round++) {
    let isWriting = true;
    const write = async () => {
      for (let count = 0; count < TRANSFERS_PER_ROUND; count++) await perhapsCancelled(transfer);
    };
    const readers = READS.map(async (sql) => {
      for (; isWriting; await turns(1)) await perhapsCancelled((options) => read(sql, options));
    });
    await Promise.all([write().finally(() => (isWriting = false)), ...readers]);
    await compacted(db);
    await db.exec('CHECKPOINT');
    levels.push(db.memory().used);
  }
  // The amounts may come to need one more byte each.
  expect(Math.max(...levels) - Math.min(...levels)).toBeLessThan(2 * ACCOUNTS);
  expect(Math.min(counts.reads, counts.cancels, counts.merges)).toBeGreaterThan(0);
  expect(await arrays(db, READS[0])).toEqual([[ACCOUNTS * 100, ACCOUNTS]]);
  await db.exec('DROP TABLE account');
  expect(db.memory().used).toBe(0);
}, 600_000);
