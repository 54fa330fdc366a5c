import { expect, test } from 'vitest';
import { arrays, engineOf, openForTest } from '../support/database.js';

const openWithLog = () => openForTest({}, 'CREATE TABLE log (n INTEGER UNIQUE)');
const logOf = async (reader) => (await arrays(reader, 'SELECT n FROM log')).flat();

test('a transaction sees its own writes and DDL, and others see them only after it', async () => {
  const db = await openWithLog();
  const result = await db.transaction(async (tx) => {
    await tx.insert('log', [{ n: 1 }]);
    await (await tx.prepare('INSERT INTO log VALUES (?)')).exec([2]);
    await tx.exec('CREATE TABLE made AS FROM log');
    expect([await logOf(tx), await logOf(db)]).toEqual([[1, 2], []]);
    await expect(db.rows('FROM made')).rejects.toMatchObject({ code: 'BINDER' });
    return 'done';
  });
  expect([result, await logOf(db), await arrays(db, 'FROM made')]).toEqual(['done', [1, 2], [[1], [2]]]);
});

test('a throw rolls back, and frees what the transaction wrote', async () => {
  const db = await openWithLog();
  const failing = db.transaction(async (tx) => {
    await tx.exec('INSERT INTO log FROM range(1000); DROP TABLE log');
    throw new RangeError('no');
  });
  await expect(failing).rejects.toThrow(RangeError);
  expect([await logOf(db), db.memory().used]).toEqual([[], 0]);
});

test('a failed statement that the transaction catches undoes only itself', async () => {
  const db = await openWithLog();
  await db.transaction(async (tx) => {
    await tx.exec('INSERT INTO log VALUES (1)');
    await expect(tx.exec('INSERT INTO log VALUES (2), (1)')).rejects.toMatchObject({ code: 'CONSTRAINT' });
    await expect(tx.exec('COMMIT')).rejects.toMatchObject({ code: 'TRANSACTION' });
  });
  expect(await logOf(db)).toEqual([1]);
});

test('writes that were not awaited are part of the transaction, and later ones are refused', async () => {
  const db = await openWithLog();
  const kept = await db.transaction((tx) => {
    for (const n of [1, 2, 3]) tx.exec('INSERT INTO log VALUES (?)', [n]);
    return tx;
  });
  for (const sql of ['INSERT INTO log VALUES (4)', 'FROM log', 'INSERT INTO log VALUES (5)']) {
    await expect(kept.exec(sql)).rejects.toMatchObject({ code: 'TRANSACTION' });
  }
  expect(await logOf(db)).toEqual([1, 2, 3]);
});

test('writers take turns in their order of arrival, and one that is aborted leaves the queue', async () => {
  const db = await openWithLog();
  const controller = new AbortController();
  const writes = [
    db.transaction(async (tx) => tx.exec('INSERT INTO log VALUES (1)')),
    db.insert('log', [{ n: 2 }]),
    db.exec('INSERT INTO log VALUES (0)', [], { signal: controller.signal }).catch((reason) => reason),
    db.exec('BEGIN; INSERT INTO log VALUES (3); INSERT INTO log VALUES (4); COMMIT'),
    db.exec('INSERT INTO log VALUES (5)'),
  ];
  controller.abort('enough');
  expect((await Promise.all(writes))[2]).toBe('enough');
  expect(await logOf(db)).toEqual([1, 2, 3, 4, 5]);
});

test('awaiting db inside a transaction fails, and names that cause', async () => {
  const db = await openWithLog();
  await db.exec('SET transaction_timeout = 20');
  await expect(db.transaction(() => db.exec('INSERT INTO log VALUES (1)'))).rejects.toMatchObject({
    code: 'TRANSACTION',
    message: expect.stringMatching(/db\.transaction, await tx and not db/),
  });
  await expect(db.transaction(() => db.transaction(() => {}))).rejects.toMatchObject({ code: 'TRANSACTION' });
  await db.exec('INSERT INTO log VALUES (2)');
  expect(await logOf(db)).toEqual([2]);
});

test('a writer does not give up on a long statement', async () => {
  const db = await openWithLog();
  await db.exec('SET transaction_timeout = 1');
  const results = await Promise.all([
    db.exec('BEGIN; INSERT INTO log FROM range(500000); COMMIT'),
    db.exec('INSERT INTO log VALUES (-1)'),
  ]);
  expect(results).toEqual([{ changes: 500_000 }, { changes: 1 }]);
});

test('a script that only reads waits for no writer', async () => {
  const db = await openWithLog();
  await db.transaction(async (tx) => {
    await tx.exec('INSERT INTO log VALUES (1)');
    expect(await arrays(db, 'BEGIN; SELECT count(*) FROM log; COMMIT')).toEqual([[0]]);
  });
});

test.each([
  ['BEGIN; INSERT INTO log VALUES (2); ROLLBACK; INSERT INTO log VALUES (3)', undefined, [1, 3]],
  ['BEGIN TRANSACTION; INSERT INTO log VALUES (2); UPDATE log SET n = n * 10; END', undefined, [10, 20]],
  ['INSERT INTO log VALUES (2); INSERT INTO log VALUES (1); INSERT INTO log VALUES (3)', 'CONSTRAINT', [1, 2]],
  ['BEGIN; INSERT INTO log VALUES (2); INSERT INTO log VALUES (1); COMMIT', 'CONSTRAINT', [1]],
  ['BEGIN; INSERT INTO log VALUES (2)', 'TRANSACTION', [1]],
  ['BEGIN; INSERT INTO log VALUES (2); BEGIN; COMMIT; COMMIT', 'TRANSACTION', [1]],
  ['COMMIT', 'TRANSACTION', [1]],
])('the script: INSERT 1; %s', async (script, code, rows) => {
  const db = await openWithLog();
  const error = await db.exec(`INSERT INTO log VALUES (1); ${script}`).catch((thrown) => thrown);
  expect([error.code, await logOf(db), engineOf(db).head.pins]).toEqual([code, rows, 1]);
  expect(await db.exec('INSERT INTO log VALUES (99)')).toEqual({ changes: 1 });
});

test('what was rolled back is not counted as changed', async () => {
  const db = await openWithLog();
  expect(await db.exec('INSERT INTO log VALUES (1); BEGIN; INSERT INTO log VALUES (2); ROLLBACK')).toEqual({
    changes: 1,
  });
});

test('a transaction that outlives its database fails', async () => {
  const db = await openWithLog();
  const transaction = db.transaction(async (tx) => {
    await tx.exec('INSERT INTO log VALUES (1)');
    await db.close();
  });
  await expect(transaction).rejects.toMatchObject({ code: 'CLOSED' });
});

test('a stream of RETURNING rows holds up no writer, and shows none of a write that fails', async () => {
  const db = await openWithLog();
  const unread = db.stream('INSERT INTO log FROM range(100000) RETURNING n');
  await db.exec('INSERT INTO log VALUES (-1)');
  let rowCount = 0;
  for await (const batch of unread) rowCount += batch.numRows;
  expect(rowCount).toBe(100_000);
  await expect(db.stream('INSERT INTO log FROM range(-50000, 0) RETURNING n').next()).rejects.toMatchObject({
    code: 'CONSTRAINT',
  });
});
