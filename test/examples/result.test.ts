import { expect, test } from 'vitest';
import { Result } from '../../examples/playground/workbench/result.js';
import { arrays, engineOf, openForTest } from '../support/database.js';

test('a query that is cancelled once its rows are stored leaves no table in the way of the next', async () => {
  const db = await openForTest();
  const controller = new AbortController();
  engineOf(db).commitListeners.add(() => controller.abort());
  const first = await Result.ofQuery(db, 'SELECT 1', [], { signal: controller.signal });
  expect([controller.signal.aborted, await first.rows.read(0, 1)]).toEqual([true, [['1']]]);
  first.close();
  expect(await arrays(db, 'SELECT count(*) FROM duckdb_tables()')).toEqual([[0]]);
  const result = await Result.ofQuery(db, 'SELECT 2', [], {});
  expect(await result.rows.read(0, 1)).toEqual([['2']]);
  result.close();
});
