import { expect, inject, test } from 'vitest';
import { ISOLATION, serve, visit } from './support.js';

test.each([
  ['an isolated page', ISOLATION, 2],
  ['an ordinary page', {}, 1],
])('user functions and export work in %s', async (_, headers, threads) => {
  const { page, faults } = await visit(`${(await serve(inject('project'), headers)).url}blank.html`);
  const outcome = await page.evaluate(`(async () => {
    const { open } = await import('/node_modules/morseldb/dist/browser/index.js');
    const db = await open({ threads: 2 });
    await db.ready;
    db.createFunction('label', { args: ['BIGINT'], returns: 'VARCHAR' }, (n) => 'the number ' + (n % 10));
    db.createTableFunction('pair', { columns: { n: 'BIGINT' }, scan: () => [{ n: 1 }, { n: 2 }] });
    await db.exec('CREATE TABLE t AS FROM range(1000000) r(n)');
    const totals = [];
    for (let round = 0; round < 3; round++) totals.push(...(await db.rows('SELECT sum(length(label(n))) AS n FROM t')));
    const csv = new TextDecoder().decode(await db.export('SELECT label(n) AS label FROM pair()'));
    return { threads: db.threads, totals, csv };
  })()`);
  const csv = 'label\nthe number 1\nthe number 2\n';
  expect([outcome, faults]).toEqual([{ threads, totals: Array(3).fill({ n: 12_000_000 }), csv }, []]);
});
