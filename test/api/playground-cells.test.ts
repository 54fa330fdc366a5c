import { expect, test } from 'vitest';
import { cellText } from '../../examples/playground/cells.js';
import { openForTest } from '../support/database.js';

test.each([
  ['9007199254740993', 'BIGINT'],
  ['-9007199254740993', 'DECIMAL(18, 0)'],
  ['18446744073709551615', 'DECIMAL(20, 0)'],
  ['-18446744073709551616', 'DECIMAL(38, 0)'],
  ['9'.repeat(38), 'DECIMAL(38, 0)'],
  ['-90071992547409930.01', 'DECIMAL(38, 2)'],
  ['9999-12-31 23:59:59.999999', 'TIMESTAMP'],
  ['1969-12-31 23:59:59.000001', 'TIMESTAMP'],
  ['1969-12-31', 'DATE'],
])('the playground shows %s::%s in full', async (text, type) => {
  const db = await openForTest();
  const column = (await db.query(`FROM (VALUES (NULL), ('${text}'::${type}))`)).getChildAt(0);
  expect([cellText(column, 0), cellText(column, 1)]).toEqual(['NULL', text]);
});
