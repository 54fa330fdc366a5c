import { expect, test, vi } from 'vitest';
import { arrays, openForTest } from '../support/database.js';

test('insert, prepared statements and watches find a temporary table first, for as long as it is there', async () => {
  const db = await openForTest({}, 'CREATE TABLE t AS SELECT 1 AS x');
  const statement = await db.prepare('SELECT sum(x) AS x FROM t');
  let watched = 0;
  db.watch('SELECT sum(x)::INTEGER AS x FROM t', (table) => {
    watched = table.get(0).x;
  });
  const expectSum = async (x) => {
    expect(await statement.rows()).toEqual([{ x }]);
    await vi.waitFor(() => expect(watched).toBe(x));
  };

  await expectSum(1);
  await db.exec('CREATE TEMP TABLE t AS SELECT 10 AS x');
  await expectSum(10);
  await db.insert('t', [{ x: 20 }]);
  await db.insert('t', [{ x: 30 }], { create: true });
  await expectSum(60);
  expect(await arrays(db, 'FROM memory.t')).toEqual([[1]]);
  await db.exec('DROP TABLE t');
  await expectSum(1);
});
