import type { Page } from 'playwright-core';
import { afterAll, expect } from 'vitest';
import { openOracle } from '../support/oracle.js';
import { ROOT } from './install-package.js';
import { numberOf } from './usability.js';

const DATA = `${ROOT}node_modules/vega-datasets/data`;
const oracle = await openOracle();
afterAll(() => oracle.closeSync());
await oracle.run(`CREATE TABLE flights AS FROM '${DATA}/flights-3m.parquet'`);
await oracle.run(`CREATE TABLE airports AS FROM '${DATA}/airports.csv'`);

export async function ask(sql: string) {
  const rows = (await oracle.runAndReadAll(sql)).getRowsJS();
  return rows.map((row) => row.map((value) => (typeof value === 'bigint' ? Number(value) : value)));
}

/** For each brush: the first and last value of its axis, and how a person would write its column and its ends in SQL. */
const AXES = {
  Delay: { ends: [-60, 199], column: 'delay', literal: numberOf },
  'Time of day': { ends: [0, 1439], column: 'date::TIME', literal: (text) => `TIME '${text}'` },
  Distance: { ends: [0, 2999], column: 'distance', literal: numberOf },
  Day: { ends: [1, 181], column: 'date::DATE', literal: (text) => `strptime('${text} 2001', '%b %-d %Y')::DATE` },
};

export const brush = (page: Page, name: string) => page.getByRole('slider', { name, exact: true });
export const menu = (page: Page, name: string) => page.getByRole('combobox', { name, exact: true });
export const card = (page: Page, name: string) => page.getByRole('region', { name, exact: true });
export const countShown = async (page: Page) => numberOf(await page.locator('.figures dd').first().textContent());

export async function rangeShown(page: Page, name: string): Promise<string> {
  const chip = page.getByRole('button', { name: new RegExp(`^${name}: clear`) });
  return (await chip.allTextContents()).join('');
}

/** The pixel of a value on a chart's axis. */
export async function pointAt(page: Page, name: string, value: number): Promise<[number, number]> {
  await brush(page, name).evaluate((overlay) => overlay.scrollIntoView({ block: 'nearest' }));
  const { x, y, width, height } = await brush(page, name).boundingBox();
  const [first, last] = AXES[name].ends;
  return [Math.round(x + (width * (value - first + 0.5)) / (last - first + 1)), y + height / 2];
}

/** Moves a pixel at a time, and awaits `afterPixel` at each. */
export async function drag(page: Page, name: string, from: number, to: number, afterPixel = async () => {}) {
  const [start, y] = await pointAt(page, name, from);
  const [end] = await pointAt(page, name, to);
  await page.mouse.move(start, y);
  await page.mouse.down();
  for (let x = start; x !== end; ) {
    x += Math.sign(end - start);
    await page.mouse.move(x, y);
    await afterPixel();
  }
  await page.mouse.up();
}

/** The ranges and airports that the page says are chosen, as SQL. */
async function filtersShown(page: Page): Promise<Record<string, string>> {
  const filters = {};
  for (const [name, { column, literal }] of Object.entries(AXES)) {
    const ends = (await rangeShown(page, name)).split(' to ');
    if (ends[0]) filters[name] = `${column} BETWEEN ${literal(ends[0])} AND ${literal(ends.at(-1))}`;
  }
  for (const [name, column] of Object.entries({ From: 'origin', To: 'destination' })) {
    const code = await menu(page, name).inputValue();
    if (code) filters[name] = `${column} = '${code}'`;
  }
  return filters;
}

export function rowsShown(page: Page): Promise<string[][]> {
  return page
    .locator('#flights tbody tr')
    .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));
}

/** Each bar's share of the tallest, in thousandths. */
function barsShown(page: Page, title: string): Promise<number[]> {
  return card(page, title)
    .locator('rect')
    .evaluateAll((bars) => {
      const heights = bars
        .toSorted((one, other) => one.x.baseVal.value - other.x.baseVal.value)
        .map((bar) => Number(bar.getAttribute('height')));
      return heights.map((height) => Math.round((1000 * height) / Math.max(...heights) + 1e-6));
    });
}

/** How many cells of a heat map have any colour. */
function cellsShown(page: Page, title: string): Promise<number> {
  return card(page, title)
    .locator('image')
    .evaluate(async (raster) => {
      const image = Object.assign(new Image(), { src: raster.href.baseVal });
      await image.decode();
      const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
      context.drawImage(image, 0, 0);
      return context.getImageData(0, 0, image.width, image.height).data.filter((byte, at) => at % 4 === 3 && byte)
        .length;
    });
}

/** Every kind of view comes to show what DuckDB gives for the filters on the page, and `searched`. Gives the count. */
export async function expectAsSql(page: Page, searched = 'true'): Promise<number> {
  const filters = await filtersShown(page);
  const selected = (except?: string) =>
    `flights WHERE ${Object.values({ ...filters, [except]: 'true', searched }).join(' AND ')}`;
  const [[count, mean, late]] = await ask(`SELECT count(*), avg(delay), avg((delay >= 15)::INT) FROM ${selected()}`);
  const figures = count ? [`${mean.toFixed(1)} min`, `${(100 * late).toFixed(1)}%`] : ['–', '–'];
  const rows = await ask(
    `SELECT COLUMNS(*)::VARCHAR FROM (SELECT date, origin, destination, delay, distance FROM ${selected()} LIMIT 5)`,
  );
  const origins = await ask(
    `SELECT origin, count(*) AS n FROM ${selected('From')} GROUP BY 1 ORDER BY n DESC, 1 LIMIT 8`,
  );
  const bars = await ask(
    `SELECT round(1000 * count(*) / max(count(*)) OVER ()) FROM ${selected('Distance')} AND distance < 3000 GROUP BY distance // 100 ORDER BY distance // 100`,
  );
  const [[cells]] = await ask(
    `SELECT count(DISTINCT (hour(date), minute(date) // 30, floor(delay / 5))) FROM ${selected()} AND delay BETWEEN -60 AND 199`,
  );
  const [[days]] = await ask(`SELECT count(DISTINCT date::DATE) FROM ${selected('Day')} AND month(date) < 7`);
  const shown = async () => ({
    figures: await page.locator('.figures dd').allTextContents(),
    rowCount: (await page.getByRole('grid').getAttribute('aria-rowcount')) - 1,
    rows: (await rowsShown(page)).slice(0, 5),
    origins: await page
      .locator('.bars button:visible')
      .evaluateAll((all) => all.map((bar) => [bar.textContent, bar.dataset.count])),
    bars: await barsShown(page, 'Distance, in miles'),
    cells: await cellsShown(page, 'Delay by time of day, with its mean'),
    days: await page.locator('.days circle').count(),
    failures: (await page.getByRole('alert').allTextContents()).join(''),
  });
  await expect.poll(shown).toEqual({
    figures: [count.toLocaleString('en'), ...figures],
    rowCount: count,
    rows: rows.map((row, at) => [`${at + 1}`, ...row]),
    origins: origins.map(([code, flights]) => [code, flights.toLocaleString('en')]),
    bars: bars.flat(),
    cells,
    days,
    failures: '',
  });
  return count;
}
