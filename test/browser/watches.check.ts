import { expect, inject, test } from 'vitest';
import { ISOLATION, serve, visit } from './support.js';

const QUERIES = [
  'SELECT n % 2 AS odd, sum(n / 2) AS half, min(n) AS least FROM t GROUP BY 1 ORDER BY 1',
  'SELECT n FROM t ORDER BY n LIMIT 2',
];

test.each([
  ['an isolated page', ISOLATION],
  ['an ordinary page', {}],
])('watches follow a commit in %s', async (_, headers) => {
  const { page, faults } = await visit(`${(await serve(inject('project'), headers)).url}blank.html`);
  const outcome = await page.evaluate(`(async () => {
    const { open } = await import('/node_modules/morseldb/dist/browser/index.js');
    const db = await open({ threads: 2 });
    await db.exec('CREATE TABLE t AS FROM range(100000) r(n)');
    const settlers = [];
    const results = () => Promise.all([0, 1].map((at) => new Promise((...both) => { settlers[at] = both; })));
    const first = results();
    for (const [at, sql] of ${JSON.stringify(QUERIES)}.entries())
      db.watch(sql, (rows) => settlers[at][0](rows), { as: 'rows', onError: (error) => settlers[at][1](error) });
    await first;
    const [next] = await Promise.all([results(), db.exec('DELETE FROM t WHERE n < 2')]);
    return next;
  })()`);
  const groups = [
    { odd: 0, half: (49_999 * 50_000) / 2, least: 2 },
    { odd: 1, half: (50_000 ** 2 - 1) / 2, least: 3 },
  ];
  expect([outcome, faults]).toEqual([[groups, [{ n: 2 }, { n: 3 }]], []]);
});
