import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { withVersion } from '../../examples/playground/live/feed.js';
import { PANELS } from '../../examples/playground/live/queries.js';
import { askOracle, oracleForTest } from '../support/oracle.js';
import { servePages, visit } from './support.js';
import { expectReadable, expectTrueMemory, numberOf, PHONE, tabStops } from './usability.js';

const url = await servePages();

const button = (page, name) => page.getByRole('button', { name });
const reading = (page, id) => page.locator(`#${id}`).textContent();
const commitsOf = async (page) => (await page.evaluate(() => db.rows('FROM feed')))[0].commits;
const rowsShown = (page, id) =>
  page
    .locator(`#${id} tbody tr`)
    .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));

async function awaitCommits(page, count) {
  const before = await commitsOf(page);
  await expect.poll(() => commitsOf(page)).toBeGreaterThanOrEqual(before + count);
}

async function openBoard(options = {}) {
  const visited = await visit(`${url}live.html`, options);
  await visited.page.locator('#totals td').first().waitFor();
  await awaitCommits(visited.page, 10);
  return visited;
}

async function verdictOf(page) {
  await page.locator('#check[aria-disabled=false]').waitFor();
  return page.getByRole('status').textContent();
}

async function check(page) {
  await button(page, 'Check').dblclick();
  return verdictOf(page);
}

/** DuckDB, with the page's two tables as they are now. */
async function oracleWithTables(page) {
  const folder = mkdtempSync(join(tmpdir(), 'morseldb-board-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const oracle = await oracleForTest();
  for (const table of ['positions', 'instruments']) {
    const download = page.waitForEvent('download');
    await page.evaluate(async (table) => {
      const href = URL.createObjectURL(new Blob([await db.export(`FROM ${table}`, [], { format: 'parquet' })]));
      Object.assign(document.createElement('a'), { href, download: table }).click();
    }, table);
    await (await download).saveAs(join(folder, table));
    await oracle.run(`CREATE TABLE ${table} AS FROM read_parquet('${join(folder, table)}')`);
  }
  return oracle;
}

test('after many upserts at the highest rate, every figure is what DuckDB gives, and each watch is incremental', async () => {
  const { page, faults } = await openBoard();
  const before = await rowsShown(page, 'totals');
  const { x, y, width, height } = await page.getByRole('slider').boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width, y + height / 2, { steps: Math.ceil(width / 2) });
  await page.mouse.up();
  expect(await reading(page, 'asked')).toBe('50,000 a second');
  await awaitCommits(page, 100);
  expect(await check(page)).toMatch(/^All \d+ figures matched/);
  await awaitCommits(page, 20);

  await button(page, 'Pause').dblclick();
  await expect.poll(() => reading(page, 'upserts')).toBe('0');
  const commits = await commitsOf(page);
  const oracle = await oracleWithTables(page);
  const plain = (text) => text.replace(/[,+%≤≥]/g, '');
  for (const { id, sql } of PANELS) {
    const expected = (await askOracle(oracle, sql)).map((row) => row.map(String));
    expect((await rowsShown(page, id)).map((row) => row.map(plain))).toEqual(expected);
    const [{ plan }] = await page.evaluate((sql) => db.rows(`EXPLAIN (WATCH) ${sql}`), withVersion(sql));
    expect(plan).toMatch(/^The watch is incremental/);
  }
  const after = await rowsShown(page, 'totals');
  expect(after[0][0]).toBe('1,000,000');
  expect(after).not.toEqual(before);
  expect(await commitsOf(page)).toBe(commits);
  await expectTrueMemory(page);
  expect(faults).toEqual([]);
});

test('the check fails for a wrong figure in any panel, for a missing row, and for a watch that has failed', async () => {
  const { page, faults } = await openBoard();
  await button(page, 'Pause').click();
  expect(await check(page)).toMatch(/^All/);
  for (const { id, title } of PANELS) {
    const cell = page.locator(`#${id} td`).last();
    const right = await cell.textContent();
    await cell.evaluate((cell) => cell.append('0'));
    const verdict = await check(page);
    expect(verdict).toContain(`The check found 1 difference. ${title}, row`);
    expect(verdict).toContain(`shows ${right}0, and the query gives ${right}.`);
    await cell.evaluate((cell) => cell.lastChild.remove());
  }
  await page
    .locator('#top tbody tr')
    .last()
    .evaluate((row) => row.remove());
  expect(await check(page)).toContain('shows 9 rows, and the query gives 10');

  const exec = (sql) => page.evaluate((sql) => db.exec(sql), sql);
  await button(page, 'Resume').click();
  await exec('ALTER TABLE instruments RENAME sector TO trade');
  await expect.poll(() => page.getByRole('alert').textContent()).toMatch(/^The board has paused: .*sector/);
  expect(await check(page)).toMatch(/^The check failed/);
  const markup = '<img src=x onerror=alert(1)>';
  await exec(`UPDATE instruments SET trade = '${markup}' WHERE id = 0; ALTER TABLE instruments RENAME trade TO sector`);
  await expect.poll(async () => (await rowsShown(page, 'sectors'))[0][0]).toBe(markup);
  await button(page, 'Resume').click();
  await awaitCommits(page, 10);
  expect(await check(page)).toMatch(/^All/);
  expect(await page.getByRole('alert').textContent()).toBe('');
  expect(faults).toEqual([]);
});

test('the meters show what happens, and not what was asked for', async () => {
  const { page, faults } = await openBoard();
  await expect.poll(async () => numberOf(await reading(page, 'upserts'))).toBeGreaterThan(0);
  const setHidden = (value) =>
    page.evaluate((value) => {
      Object.defineProperty(document, 'hidden', { value, configurable: true });
      document.dispatchEvent(new Event('visibilitychange'));
    }, value);
  await setHidden(true);
  await expect.poll(() => reading(page, 'upserts')).toBe('0');
  await setHidden(false);
  await expect.poll(async () => numberOf(await reading(page, 'upserts'))).toBeGreaterThan(0);

  // A transaction of someone else's keeps the feed from writing.
  const blocker = await page.evaluateHandle(async () => {
    await db.exec('SET transaction_timeout = 100000');
    return db.begin();
  });
  await expect.poll(() => page.locator('#upserts, #median').allTextContents()).toEqual(['0', '–']);
  expect(await reading(page, 'asked')).toBe('5,000 a second');
  await blocker.evaluate((tx) => tx.rollback());

  // With a frame in each 1.1 seconds, a result waits that long to be drawn.
  await page.evaluate(() => {
    const request = requestAnimationFrame;
    window.requestAnimationFrame = (callback) => setTimeout(() => request(callback), 1100);
  });
  await expect.poll(() => reading(page, 'worst')).toMatch(/\d s$/);
  await expect.poll(() => reading(page, 'frames')).toMatch(/^[01]$/);
  expect(faults).toEqual([]);
});

test('at 375 px and after a reload everything can be read, and every control has a name and works by keyboard', async () => {
  const { page, faults } = await openBoard(PHONE);
  await page.reload();
  await page.locator('#totals td').first().waitFor();
  expect(await tabStops(page)).toEqual([
    ...['Playground', 'Flights dashboard', 'Live board', 'Upserts to send', 'Pause', 'Check the figures'],
    ...PANELS.map(({ title }) => `SQL of ${title}`),
  ]);
  await page.getByRole('slider').press('Home');
  await page.keyboard.press('ArrowRight');
  expect(await page.getByRole('slider').getAttribute('aria-valuetext')).toBe('500 a second');
  await awaitCommits(page, 10);
  for (const key of ['Tab', 'Space', 'Tab', 'Enter']) await page.keyboard.press(key);
  expect(await verdictOf(page)).toMatch(/^All/);
  await expect.poll(() => reading(page, 'upserts')).toBe('0');
  for (const key of ['Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
  expect(await page.locator('pre:visible').textContent()).toContain('GROUP BY sector');
  await expectReadable(page);
  expect(faults).toEqual([]);
});
