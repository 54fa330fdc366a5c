import { expect, test } from 'vitest';
import { arrays, openForTest, workOf } from '../../support/database.js';

const SETUP = `
  CREATE TABLE t (a INTEGER, b VARCHAR, code BIGINT UNIQUE, n INTEGER, PRIMARY KEY (a, b));
  INSERT INTO t SELECT range // 10, 'a long key ' || range % 10, nullif(-range, -3), range FROM range(20000);
  UPDATE t SET n = -1 WHERE code = -42;
  DELETE FROM t WHERE a = 5`;

test.each([
  ["a = 3 AND b = 'a long key 7'", [37], 1],
  ["b = 'a long key 2' AND a = 4", [-1], 2],
  ["a = 5 AND b = 'a long key 0'", [], 2],
  ["a = 3 AND b = 'a long key'", [], 2],
  ["a = 5000000000 AND b = 'a long key 0'", [], 2],
  ['code = -42', [-1], 2],
  ['code = -3', [], 2],
  ['code = -8 AND n % 2 = 0', [8], 1],
  ['code = -9 AND n % 2 = 0', [], 1],
  ['code = -8 AND code = -9', [], 1],
])('%s searches rowsets until it finds a live row', async (condition, found, rowsetsSearched) => {
  const db = await openForTest({}, SETUP);
  const { result, total, drivers } = await workOf(db, `SELECT n FROM t WHERE ${condition}`);
  expect([result.flat(), total('Lookup t', 'rowsetsSearched'), drivers('Scan')]).toEqual([found, rowsetsSearched, []]);
});

test('a NULL parameter finds nothing, though a unique column holds NULL', async () => {
  const db = await openForTest({}, SETUP);
  expect(await arrays(db, 'SELECT n FROM t WHERE code = ?::BIGINT', [null])).toEqual([]);
  expect(await arrays(db, 'SELECT n FROM t WHERE code = ?::BIGINT', [-4])).toEqual([[4]]);
});
