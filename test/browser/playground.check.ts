import { afterAll, expect, test } from 'vitest';
import { serveSite } from '../../examples/playground/site.js';
import { askOracle, openOracle } from '../support/oracle.js';
import { ROOT } from './install-package.js';
import { visit } from './support.js';

const { server, url } = await serveSite(0);
afterAll(() => void server.close());

const idle = (page) => page.waitForSelector('body[data-busy=false]');
const cells = (page, row) => page.locator('#grid tbody tr').nth(row).locator('td').allTextContents();

async function openPlayground() {
  const visited = await visit(url);
  await idle(visited.page);
  return visited;
}

async function start(page, sql) {
  await page.getByRole('textbox', { name: 'SQL' }).fill(sql);
  await page.keyboard.press('Control+Enter');
}

async function run(page, sql) {
  await start(page, sql);
  await idle(page);
}

async function drop(page, name, text) {
  const dataTransfer = await page.evaluateHandle(
    ([name, text]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], name));
      return transfer;
    },
    [name, text],
  );
  await page.dispatchEvent('.cm-content', 'drop', { dataTransfer });
  await idle(page);
}

test('a dropped file becomes a table, and its markup stays text', async () => {
  const { page, faults } = await openPlayground();
  const markup = '<img src=x onerror=alert(1)>';
  await drop(page, "Bob's <b>.csv", `${markup},n\n${markup},1\n,2\n`);
  expect(await cells(page, 0)).toEqual(['1', markup, '1']);
  expect(await cells(page, 1)).toEqual(['2', 'NULL', '2']);
  expect(await page.locator('#tables').textContent()).toContain(`bob_s_b_${markup}`);
  expect(await page.locator('main img').count()).toBe(0);
  await drop(page, 'weather.csv', 'sky\nblue\n');
  expect(await page.locator('#tables summary').allTextContents()).toEqual(['bob_s_b_', 'weather', 'weather_2']);
  await drop(page, 'broken.parquet', 'not Parquet');
  expect(await page.getByRole('alert').textContent()).toContain('broken.parquet');
  expect(faults).toEqual([]);
});

test('values are shown as SQL writes them, errors are marked in place, and a write runs once', async () => {
  const { page, faults } = await openPlayground();
  const values = ['-0.05', '2024-02-29', '1969-12-31 23:59:59.5', '10:20:00', '9007199254740993'];
  const types = ['DECIMAL(4, 2)', 'DATE', 'TIMESTAMP', 'TIME', 'BIGINT'];
  await run(page, `SELECT ${values.map((value, at) => `'${value}'::${types[at]}`)}`);
  expect(await cells(page, 0)).toEqual(['1', ...values]);
  await run(page, "SELECT 1,\n'🙂', wnid FROM weather");
  expect(await page.locator('.cm-lintRange-error').allTextContents()).toEqual(['wnid']);
  await run(page, 'CREATE TABLE t (n INTEGER); INSERT INTO t VALUES (1)');
  await run(page, 'SELECT count(*) FROM t');
  expect(await cells(page, 0)).toEqual(['1', '1']);
  expect(await page.locator('.cm-lintRange-error').count()).toBe(0);
  expect(faults).toEqual([]);
});

test('a million rows scroll by keyboard, the picture counts them, and Escape cancels', async () => {
  const { page, faults } = await openPlayground();
  await run(page, 'SET morsel_rows = 50000; CREATE TABLE t AS SELECT range AS n FROM range(1000000); FROM t');
  expect(await page.getByRole('status').first().textContent()).toMatch(/^1,000,000 rows in \d/);
  expect(await page.locator('.pipeline summary', { hasText: 'Scan t' }).textContent()).toContain('1,000,000 rows');
  expect(await page.locator('.lane i').count()).toBeGreaterThanOrEqual(20);
  await page.locator('#grid').press('ArrowDown');
  expect(await cells(page, 0)).toEqual(['2', '1']);
  await page.locator('#grid').press('End');
  expect(await cells(page, -1)).toEqual(['1000000', '999999']);
  const isCut = (cells) => cells.some((cell) => cell.scrollWidth > cell.clientWidth);
  expect(await page.locator('#grid td').evaluateAll(isCut)).toBe(false);
  await page.locator('#grid').evaluate((grid) => grid.scrollTo(0, grid.scrollTop / 2));
  await expect.poll(async () => Math.round((await cells(page, 0))[1] / 1000)).toBe(500);
  await start(page, 'SELECT count(*) FROM t a, t b WHERE (a.n + b.n) % 7 = 3 ');
  await page.locator('#clock', { hasText: 's' }).waitFor();
  await page.keyboard.press('Escape');
  await idle(page);
  expect(await page.locator('#status').textContent()).toBe('Cancelled');
  expect(faults).toEqual([]);
});

test("the dashboard's counts follow its brushes and menus as DuckDB's do", async () => {
  const oracle = await openOracle();
  await oracle.run(`CREATE TABLE flights AS FROM '${ROOT}node_modules/vega-datasets/data/flights-3m.parquet'`);
  const countWhere = async (where) =>
    Number((await askOracle(oracle, `SELECT count(*) FROM flights WHERE ${where}`))[0][0]);
  const { page, faults } = await visit(`${url}flights.html`);
  const shown = async () => Number((await page.locator('#count').textContent()).replaceAll(',', ''));
  const card = page.getByRole('region', { name: 'Delay, in minutes' });

  /** Mosaic's pre-aggregates count whole steps of the brush, which here are 1.4 minutes wide. */
  async function expectBrushed(where) {
    const [low, high] = (await card.locator('output').textContent()).split(' to ').map(Number);
    const [least, most] = await Promise.all(
      [-2, 2].map((slack) => countWhere(`${where} AND delay BETWEEN ${low - slack} AND ${high + slack}`)),
    );
    expect(least).toBeGreaterThan(0);
    await expect.poll(shown).toSatisfy((count) => count >= least && count <= most);
  }

  await expect.poll(shown).toBe(3_000_000);
  const { x, y, width } = await card.locator('.overlay').boundingBox();
  await page.mouse.move(x + width / 2, y + 20);
  await page.mouse.down();
  await page.mouse.move(x + width * 0.75, y + 20);
  await page.mouse.up();
  await expect.poll(() => card.locator('output').textContent()).toMatch(/^(5[89]|60)\.\d to 1(1[89]|20)$/);
  await expectBrushed('true');
  await page.getByRole('combobox', { name: 'From' }).selectOption('SEA');
  await expectBrushed("origin = 'SEA'");
  await card.press('ArrowLeft');
  await expect.poll(() => card.locator('output').textContent()).toMatch(/^(4[789]|50)\.\d to/);
  await expectBrushed("origin = 'SEA'");
  await card.press('Escape');
  await expect.poll(shown).toBe(await countWhere("origin = 'SEA'"));
  await page.getByRole('button', { name: 'Reset' }).click();
  await expect.poll(shown).toBe(3_000_000);
  expect(faults).toEqual([]);
});
