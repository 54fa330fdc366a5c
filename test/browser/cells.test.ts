import { expect, test } from 'vitest';
import { cellText } from '../../examples/playground/cells.js';
import { openForTest } from '../support/database.js';

test('the playground shows nested values as SQL prints them', async () => {
  const db = await openForTest();
  const value = "{l: [i * 1.5, NULL], m: MAP {i: [DATE '2020-01-01' + i::INTEGER]::DATE[1], 9: NULL}, n: NULL}";
  const table = await db.query(`SELECT ${value}, ${value}::VARCHAR FROM range(3) t(i)`);
  expect([0, 1, 2].map((row) => cellText(table.getChildAt(0), row))).toEqual([...table.getChildAt(1)]);
});
