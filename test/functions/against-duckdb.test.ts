import { expect, test } from 'vitest';
import { differences } from '../support/differences.js';
import { CASES } from './cases.js';

test.each(CASES.map(([sql, ...pools]) => [sql, pools]))('%s', async (sql, pools) => {
  expect(await differences(sql, pools, { mayRound: true, mustPass: true })).toEqual([]);
});
