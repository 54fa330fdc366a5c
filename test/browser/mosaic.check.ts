import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tableFromIPC } from 'apache-arrow';
import { build } from 'esbuild';
import { expect, inject, test } from 'vitest';
import { connector } from '../../src/connectors/mosaic.js';
import { openForTest } from '../support/database.js';
import { openOracle } from '../support/oracle.js';
import { ROOT } from './install-package.js';
import { serve, visit } from './support.js';

/** No two points of a line in `series` or `waves` tie, which would leave the answers to chance. */
const SETUP = `
  CREATE TABLE flights AS
  SELECT strptime(date, '%Y/%m/%d %H:%M') AS date, delay, distance, origin, destination
  FROM read_json('${ROOT}node_modules/vega-datasets/data/flights-5k.json', columns = {
    date: 'VARCHAR', delay: 'INTEGER', distance: 'INTEGER', origin: 'VARCHAR', destination: 'VARCHAR'});
  CREATE TABLE series AS SELECT date, max(delay) + epoch(date) / 1e10 AS delay FROM flights GROUP BY date;
  CREATE TABLE waves AS SELECT z, x, (x * z * 7) % 23 AS y FROM range(30) a(z), range(10) b(x)`;

/** Sorted lines of text. Nine digits are kept, since pre-aggregated sums of squares lose the last ones. */
function linesOf(rows) {
  const text = (value) => (typeof value === 'number' ? Number(value.toPrecision(9)) + 0 : value);
  const rounded = (value) => (typeof value === 'number' && Math.abs(value) < 1e-6 ? 0 : text(value));
  return rows
    .map((row) => row.map((value) => rounded(typeof value === 'bigint' ? Number(value) : value)).join())
    .sort();
}

async function openGallery() {
  const [db, oracle] = await Promise.all([openForTest({}, SETUP), openOracle()]);
  await oracle.run(SETUP);
  const asked = [];
  const differences = [];
  async function ask(request) {
    const { type, sql } = request;
    asked.push(sql);
    const answer = await connector(db).query(request);
    const expected = (await oracle.runAndReadAll(sql)).getRowsJS();
    if (type === 'exec') return undefined;
    const [ours, theirs] = [await db.rows(sql, [], { rowMode: 'array' }), expected].map(linesOf);
    const differing = ours.findIndex((line, at) => line !== theirs[at]);
    const isSame = differing < 0 && tableFromIPC(answer).numRows === theirs.length;
    // The types of sums differ on purpose.
    if (!isSame && !sql.startsWith('DESC')) differences.push({ sql, ours: ours[differing], theirs: theirs[differing] });
    return [...answer];
  }

  const folder = join(inject('project'), 'mosaic');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'index.html'), '<!doctype html><body>');
  const entryPoints = [join(ROOT, 'test/browser/mosaic-page.js')];
  await build({ entryPoints, bundle: true, outfile: join(folder, 'page.js'), logLevel: 'error' });
  const { page, faults } = await visit((await serve(folder)).url);
  let turn = Promise.resolve();
  await page.exposeFunction('ask', (request) => {
    const answer = turn.then(() => ask(request));
    turn = answer.catch(() => {});
    return answer;
  });
  await page.addScriptTag({ url: 'page.js' });
  return { db, oracle, page, faults, asked, differences };
}

/** Mosaic asks in waves, a frame apart. */
function settled(page) {
  return page.evaluate(async () => {
    for (let quiet = 0; quiet < 10; quiet = window.isIdle() ? quiet + 1 : 0) await new Promise(requestAnimationFrame);
  });
}

async function brush(page, id) {
  const overlay = page.locator(`#${id} .overlay`);
  await overlay.hover({ position: { x: 5, y: 5 } });
  await page.mouse.down();
  const { x, y, width, height } = await overlay.boundingBox();
  await page.mouse.move(x + width * 0.9, y + height * 0.95);
  await page.mouse.up();
}

test("vgplot's marks, inputs and pre-aggregates get DuckDB's answers, and refresh shows a write", async () => {
  const { db, oracle, page, faults, asked, differences } = await openGallery();
  const shown = () => page.evaluate(() => window.flightsShown());
  await settled(page);
  expect(faults).toEqual([]);
  expect(await shown()).toBe(5000);
  expect(await page.locator('.plot > svg').count()).toBe(13);

  const choose = async (origin) => {
    await page.locator('#menu select').selectOption(origin);
    await settled(page);
  };
  const countFrom = async (origin) =>
    (await db.rows('SELECT count(*) AS n FROM flights WHERE origin = ?', [origin]))[0].n;
  const [seattle, boston] = [await countFrom('SEA'), await countFrom('BOS')];
  await choose('BOS');
  await choose('SEA');
  expect(await shown()).toBe(seattle);
  const write = "INSERT INTO flights FROM flights WHERE origin IN ('SEA', 'BOS')";
  await Promise.all([db.exec(write), oracle.run(write)]);
  await page.evaluate(() => window.refresh());
  expect(await shown()).toBe(2 * seattle);
  await choose('BOS');
  expect(await shown()).toBe(2 * boston);
  await choose('All');

  const narrowings = [
    ...['delay', 'months', 'raster'].map((id) => () => brush(page, id)),
    () => page.locator('#origins rect').first().click(),
    () => page.locator('#search input').fill('L'),
    () => page.locator('#slider input').press('End'),
    () => page.locator('#table th', { hasText: 'delay' }).click(),
  ];
  for (const narrow of narrowings) {
    await narrow();
    await settled(page);
    expect(await shown(), `${narrow}`).toBeGreaterThan(0);
  }

  expect(differences).toEqual([]);
  expect(faults).toEqual([]);
  for (const sign of [/FROM "mosaic"."preagg_/, /arg_max/, /regr_slope/, /OVER/, /time_bucket/, /unnest/i, /LIMIT/])
    expect(
      asked.some((sql) => sign.test(sql)),
      `${sign}`,
    ).toBe(true);
});

test('attach redraws real charts after a write, with rows beyond their old extent too', async () => {
  const project = inject('project');
  const folder = join(project, 'mosaic-live');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'index.html'), '<!doctype html><body><script type="module" src="page.js"></script>');
  // The page gets morseldb from the installed package, and Mosaic from the checkout.
  await build({
    stdin: { contents: readFileSync(join(ROOT, 'test/browser/mosaic-live-page.js')), resolveDir: project },
    nodePaths: [join(ROOT, 'node_modules')],
    bundle: true,
    format: 'esm',
    outfile: join(folder, 'page.js'),
    logLevel: 'error',
  });
  const { page, faults } = await visit((await serve(folder)).url);
  const shown = () => page.evaluate(() => window.pointsShown?.());
  const write = (sql) => page.evaluate((text) => window.db.exec(text), sql);
  await expect.poll(shown).toEqual({ bars: 100, raster: 100 });
  await write('INSERT INTO points VALUES (30, 30)');
  await expect.poll(shown).toEqual({ bars: 101, raster: 101 });

  // The brush takes in the middle of the bars, where there are no points until the next write.
  const { x, y, width, height } = await page.locator('#bars .overlay').boundingBox();
  await page.mouse.move(x + width * 0.5, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width * 0.8, y + height / 2);
  await page.mouse.up();
  await expect.poll(shown).toEqual({ bars: 101, raster: 0 });
  await write('INSERT INTO points VALUES (20, 5), (20, 6)');
  await expect.poll(shown).toEqual({ bars: 103, raster: 2 });
  expect(faults).toEqual([]);
});
