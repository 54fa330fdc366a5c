import { expect, test, vi } from 'vitest';
import { Result } from '../../examples/playground/workbench/result.js';
import { arrays, openForTest } from '../support/database.js';

test('a query that is cancelled once its rows are stored leaves no table in the way of the next', async () => {
  const db = await openForTest();
  const rows = db.rows.bind(db);
  vi.spyOn(db, 'rows').mockImplementationOnce((...args) =>
    rows(...args).then(() => Promise.reject(new Error('cancelled'))),
  );
  await expect(Result.ofQuery(db, 'SELECT 1', [], {})).rejects.toThrow('cancelled');
  expect(await arrays(db, 'SELECT count(*) FROM duckdb_tables()')).toEqual([[0]]);
  const result = await Result.ofQuery(db, 'SELECT 2', [], {});
  expect(await result.rows.read(0, 1)).toEqual([['2']]);
  result.close();
});
