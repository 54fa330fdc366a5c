import { expect, test } from 'vitest';
import { arrays, openForTest } from '../support/database.js';

test.each([
  ['ln', Math.log],
  ['log2', Math.log2],
])("%s is within two units in the last place of the host's, at every size and near 1", async (name, reference) => {
  const db = await openForTest();
  const values = '[1.0371::DOUBLE ** i, 1 + i / 1e9, 1 + i / 20011]';
  const rows = await arrays(db, `SELECT x, ${name}(x) FROM range(-20000, 19000) r(i), unnest(${values}) v(x)`);
  expect(rows).toHaveLength(117_000);
  const isOff = ([x, result]) => !(Math.abs(result - reference(x)) <= Math.abs(reference(x)) * 2 * Number.EPSILON);
  expect(rows.filter(isOff)).toEqual([]);
});

test('log2 is exact for the powers of two', async () => {
  const db = await openForTest();
  expect(await arrays(db, 'SELECT i FROM range(-1074, 1024) r(i) WHERE log2(2 ** i) <> i')).toEqual([]);
});
