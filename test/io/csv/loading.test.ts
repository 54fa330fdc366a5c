import { expect, test } from 'vitest';
import { arrays, openForTest } from '../../support/database.js';

const ROWS = 150_000;

/** Few values with NULLs, values that change with the place, and values that outgrow any dictionary halfway. */
const rowOf = (id) => [
  id,
  id % 7 === 0 ? null : `a long kind, number ${id % 5}`,
  `day ${String(Math.floor(id / 1000)).padStart(3, '0')}`,
  id < 66_000 ? `n${id % 3}` : `n${id}`,
  id % 11 === 0 ? null : (id % 300) - 2 ** 31,
  id * 2 ** 33,
];

test.each([
  ['in order', (line) => line],
  ['in spans that go backwards', (line) => ROWS - 50_000 * (Math.floor(line / 50_000) + 1) + (line % 50_000)],
  ['shuffled', (line) => (line * 7919) % ROWS],
])('a load of several runs keeps every value, and the ranges of its blocks: %s', async (_, idOf) => {
  const db = await openForTest(
    {},
    'CREATE TABLE t (id INT PRIMARY KEY, kind VARCHAR, day VARCHAR, note VARCHAR, low INT, wide BIGINT)',
  );
  const lines = Array.from({ length: ROWS }, (_, line) => rowOf(idOf(line)).join('|'));
  db.register('t.csv', Buffer.from(lines.join('\n')));
  await db.exec("COPY t FROM 't.csv' (HEADER false)");
  const rows = await arrays(db, 'FROM t ORDER BY id');
  expect(rows.length).toBe(ROWS);
  expect(rows.find((row, id) => rowOf(id).some((value, column) => value !== row[column]))).toBeUndefined();
  const count = async (condition) => (await arrays(db, `SELECT count(*) FROM t WHERE ${condition}`))[0][0];
  expect(await count("day BETWEEN 'day 100' AND 'day 102'")).toBe(3000);
  expect(await count("note = 'n1'")).toBe(22_000);
  expect(await count("note > 'n99990'")).toBe(9);
  expect(await count('kind IS NULL')).toBe(Math.ceil(ROWS / 7));
});
