import { expect, test } from 'vitest';
import { arrays, openForTest } from '../../support/database.js';

const COUNT = 20_000;
const makeRows = () => Array.from({ length: COUNT }, (_, id) => (id < COUNT - 1 ? { id } : { late: 'x', id }));

test('objects that are read in several steps all arrive, with a key that comes in the last', async () => {
  const db = await openForTest();
  await db.insert('t', makeRows(), { create: true });
  expect(await arrays(db, 'SELECT sum(id), count(late) FROM t')).toEqual([[(COUNT * (COUNT - 1)) / 2, 1]]);
});

test('a signal stops insert before it has read all the objects', async () => {
  const db = await openForTest();
  const controller = new AbortController();
  const rows = makeRows();
  let isLastRead = false;
  Object.defineProperty(rows[0], 'id', { get: () => controller.abort('stop') });
  Object.defineProperty(rows[COUNT - 1], 'id', { get: () => (isLastRead = true) });
  await expect(db.insert('t', rows, { create: true, signal: controller.signal })).rejects.toBe('stop');
  expect(isLastRead).toBe(false);
});
