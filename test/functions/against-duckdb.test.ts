import { expect, test } from 'vitest';
import { CASES } from './cases.js';
import { differences } from './comparison.js';

test.each(CASES.map(([sql, ...pools]) => [sql, pools]))('%s', async (sql, pools) => {
  expect(await differences(sql, ...pools)).toEqual([]);
});
