import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { arrays, compacted, engineOf, openForTest } from '../../support/database.js';

const COMMITS = Number(process.env.SOAK_COMMITS ?? 2000);
const ROUNDS = 10;
const ACCOUNTS = 5000;
const TOTALS = 'SELECT sum(b.amount), count(*) FROM account a JOIN account b ON b.id = a.id AND b.owner = a.owner';

function objectBytes() {
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
  return process.memoryUsage().heapUsed;
}

test('small commits beside readers on 2 threads keep the total, and the memory level', {
  timeout: 60_000 + COMMITS,
}, async () => {
  const db = await openForTest(
    { threads: 2 },
    `CREATE TABLE account (id INTEGER PRIMARY KEY, owner VARCHAR, amount BIGINT); CREATE INDEX by_owner ON account (owner);
     INSERT INTO account SELECT i, 'the owner numbered ' || i % 500, 100 FROM range(${ACCOUNTS}) r(i); SET morsel_rows = 1024`,
  );
  let seed = 1;
  const random = (bound) => {
    seed = (seed * 48271) % 2147483647;
    return seed % bound;
  };
  const move = 'UPDATE account SET amount = amount + ? WHERE id = ?';
  const replace = async (tx) => {
    const [row] = await arrays(tx, 'DELETE FROM account WHERE id = ? RETURNING *', [random(ACCOUNTS)]);
    await tx.exec('INSERT INTO account VALUES (?, ?, ?)', row);
  };
  /** Each is one commit that leaves the total as it was. */
  const commits = [
    () => db.exec('UPDATE account SET owner = ? WHERE id = ?', [`the owner numbered ${random(500)}`, random(ACCOUNTS)]),
    () =>
      db.exec("INSERT INTO account VALUES (?, 'nobody', 0) ON CONFLICT DO UPDATE SET owner = 'the same'", [random(9)]),
    () =>
      db.exec('UPDATE account SET amount = amount + IF(id = $1, 3, -3) WHERE id IN ($1, $1 + 1)', [
        random(ACCOUNTS - 1),
      ]),
    () => db.transaction((tx) => Promise.all([7, -7].map((amount) => tx.exec(move, [amount, random(ACCOUNTS)])))),
    () => db.transaction(replace),
  ];

  const levels = [];
  for (let round = 0; round < ROUNDS; round++) {
    const snapshot = db.snapshot();
    const readings = [];
    for (let commit = 0; commit < COMMITS / ROUNDS; commit++) {
      if (commit % Math.ceil(COMMITS / ROUNDS / 3) === 0) readings.push(arrays(db, TOTALS));
      await commits[random(commits.length)]();
    }
    for (const rows of await Promise.all([...readings, arrays(snapshot, TOTALS)]))
      expect(rows).toEqual([[ACCOUNTS * 100, ACCOUNTS]]);
    snapshot.close();
    await compacted(db);
    expect(engineOf(db).head.findTable('account').tablets[0].length).toBeLessThan(20);
    levels.push({ used: db.memory().used, objects: round % 3 === 0 ? objectBytes() : 0 });
  }
  // A rowset is rewritten once half of it is deleted, so the level moves within a band.
  expect(Math.max(...levels.map(({ used }) => used))).toBeLessThan(3 * Math.min(...levels.map(({ used }) => used)));
  expect(levels[9].objects - levels[3].objects).toBeLessThan(2 ** 23);
  await db.exec('DROP TABLE account');
  expect(db.memory().used).toBe(0);
});
