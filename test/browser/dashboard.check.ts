import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ask, brush, card, countShown, drag, expectAsSql, menu, pointAt, rangeShown, rowsShown } from './dashboard.js';
import { servePages, visit } from './support.js';
import { expectReadable, expectTrueMemory, PHONE, tabStops } from './usability.js';

const ALL = 3_000_000;
const url = await servePages();

async function openDashboard(options = {}) {
  const visited = await visit(`${url}flights.html`, options);
  await expect.poll(() => countShown(visited.page)).toBe(ALL);
  return visited;
}

async function reset(page) {
  await page.getByRole('button', { name: 'Reset' }).dblclick();
  expect(await expectAsSql(page)).toBe(ALL);
}

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

const noteOf = (page, title) => card(page, title).locator('.note').textContent();

test('a brush counts exactly the range that it shows, during a slow drag and at each edge', async () => {
  const { page, faults } = await openDashboard();
  await drag(page, 'Delay', -30, 0);
  expect(await rangeShown(page, 'Delay')).toBe('-30 to 0');
  expect(await expectAsSql(page)).toBe(1_628_809);
  await drag(page, 'Delay', -15, -5);
  expect(await rangeShown(page, 'Delay')).toBe('-20 to 10');
  await drag(page, 'Delay', 10, -40);
  expect(await rangeShown(page, 'Delay')).toBe('-40 to -20');
  await expectAsSql(page);
  await page.getByRole('button', { name: 'Delay: clear' }).click();
  const ranges = new Set(['']);
  await drag(page, 'Day', 35, 41, async () => {
    const range = await rangeShown(page, 'Day');
    if (!ranges.has(range)) await expectAsSql(page);
    ranges.add(range);
  });
  expect(ranges).toContain('Feb 4 to Feb 7');
  expect(await rangeShown(page, 'Day')).toBe('Feb 4 to Feb 10');
  expect(await countShown(page)).toBe(113_301);
  await drag(page, 'Time of day', 360, -100);
  expect(await rangeShown(page, 'Time of day')).toBe('00:00 to 05:59');
  await expectAsSql(page);
  await drag(page, 'Distance', 2400, 3200);
  expect(await rangeShown(page, 'Distance')).toBe('2,400 to 2,999');
  await expectAsSql(page);
  // The brush that moved last moves first after a reset, when nothing of the other filters may remain.
  await reset(page);
  await drag(page, 'Distance', 75, 575);
  expect(await rangeShown(page, 'Distance')).toBe('75 to 574');
  await expectAsSql(page);
  expect(faults).toEqual([]);
});

test('a selection without flights empties every view, says so, and leaves the page working', async () => {
  const { page, faults } = await openDashboard();
  await menu(page, 'From').selectOption('SEA');
  await menu(page, 'To').selectOption('ABE');
  expect(await expectAsSql(page)).toBe(0);
  for (const title of ['Time of day', 'Delay by distance, with its mean', 'The flights selected'])
    expect(await noteOf(page, title)).toBe('No flights match the filters.');
  await drag(page, 'Day', 10, 14);
  expect(await expectAsSql(page)).toBe(0);
  await reset(page);
  await drag(page, 'Delay', 130, 180);
  expect(await rangeShown(page, 'Delay')).toBe('130 to 180');
  await expectAsSql(page);
  await page.reload();
  expect(await expectAsSql(page)).toBe(ALL);
  expect(faults).toEqual([]);
});

test('changes that come faster than their queries leave no view behind', async () => {
  const { page, faults } = await openDashboard();
  const actions = [
    ...['Delay', 'Time of day', 'Distance', 'Day'].flatMap((name) =>
      ['ArrowRight', 'Shift+End', 'Escape'].map((key) => () => brush(page, name).press(key)),
    ),
    ...['ORD', 'LAX', ''].flatMap((code) => ['From', 'To'].map((name) => () => menu(page, name).selectOption(code))),
    () => page.getByRole('button', { name: 'Reset' }).click(),
  ];
  const picks = fc.array(fc.nat(actions.length - 1), { minLength: 12, maxLength: 12 });
  for (const round of fc.sample(picks, { seed: 1, numRuns: 3, unbiased: true })) {
    for (const pick of round) await actions[pick]();
    await expectAsSql(page);
  }
  expect(faults).toEqual([]);
});

test('the table reads rows as it scrolls, sorts them, and starts from the first after a change', async () => {
  const { page, faults } = await openDashboard();
  const expectRowsOf = async (sql) => {
    const shown = await rowsShown(page);
    const expected = await ask(
      `SELECT COLUMNS(*)::VARCHAR FROM (SELECT date, origin, destination, delay, distance ${sql} LIMIT ${shown.length} OFFSET ${shown[0][0] - 1})`,
    );
    await expect.poll(async () => (await rowsShown(page)).map((row) => row.slice(1))).toEqual(expected);
  };
  await menu(page, 'From').selectOption('SEA');
  await expectAsSql(page);
  await page.getByRole('grid').hover();
  const height = await page.getByRole('grid').evaluate((grid) => grid.clientHeight);
  const pageRows = (await rowsShown(page)).length;
  for (let turn = 0; turn < 30; turn++) await page.mouse.wheel(0, height);
  await expect.poll(async () => (await rowsShown(page))[0][0]).toBe(`${30 * pageRows + 1}`);
  await expectRowsOf("FROM flights WHERE origin = 'SEA'");
  await menu(page, 'To').selectOption('SIT');
  expect(await expectAsSql(page)).toBe(42);
  await page.getByRole('grid').press('End');
  await expect.poll(async () => (await rowsShown(page)).at(-1)[0]).toBe('42');
  await menu(page, 'Order').selectOption('Most delayed');
  await expect.poll(async () => (await rowsShown(page))[0]?.[0]).toBe('1');
  await expectRowsOf("FROM flights WHERE origin = 'SEA' AND destination = 'SIT' ORDER BY delay DESC, date");
  expect(faults).toEqual([]);
});

test('the search box and clicks on bars filter, and charts say what lies beyond them', async () => {
  const { page, faults } = await openDashboard();
  const [[early, late, far]] = await ask(
    'SELECT count_if(delay < -60), count_if(delay > 199), count_if(distance > 2999) FROM flights',
  );
  const text = (count) => `${count.toLocaleString('en')} flights`;
  await expectAsSql(page);
  expect(await noteOf(page, 'Delay, in minutes')).toBe(`Not shown: ${text(early)} below -60, ${text(late)} above 199.`);
  expect(await noteOf(page, 'Distance, in miles')).toBe(`Not shown: ${text(far)} above 2,999.`);
  expect(await noteOf(page, 'Mean delay by day, in minutes')).toBe('Not shown: 6 flights after Jun 30.');
  expect(await noteOf(page, 'Delay by time of day, with its mean')).toBe(
    `Not shown: ${text(early + late)} beyond these axes.`,
  );
  expect(await noteOf(page, 'Time of day')).toBe('');

  const search = page.getByRole('searchbox', { name: 'Search airports' });
  const fromOrTo = (where) => `[origin, destination] && (SELECT list(iata) FROM airports WHERE ${where})`;
  await search.pressSequentially('New York, NY', { delay: 20 });
  await expectAsSql(page, fromOrTo("city = 'New York'"));
  await search.clear();
  await search.pressSequentially("o'hare");
  await expectAsSql(page, fromOrTo("iata = 'ORD'"));
  expect(await page.locator('#search output').textContent()).toBe('From or to ORD');
  await search.pressSequentially(' %_\\<b>');
  await expectAsSql(page, 'false');
  expect(await page.locator('#search output').textContent()).toBe('No airport matches');
  await reset(page);
  expect(await search.inputValue()).toBe('');
  for (const [words, code] of Object.entries({ 'St. Louis, MO': 'STL', 'O’Hare': 'ORD', 'Dallas/Fort Worth': 'DFW' })) {
    await search.fill(words);
    await expect.poll(() => page.locator('#search output').textContent()).toBe(`From or to ${code}`);
  }
  await reset(page);
  await search.press('x');
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  expect([await search.inputValue(), await expectAsSql(page)]).toEqual(['', ALL]);

  await page.mouse.dblclick(...(await pointAt(page, 'Distance', 550)));
  expect(await rangeShown(page, 'Distance')).toBe('500 to 599');
  await expectAsSql(page);
  await page.getByRole('button', { name: /^ATL,/ }).dblclick();
  expect(await menu(page, 'From').inputValue()).toBe('ATL');
  await expectAsSql(page);
  await page.getByRole('button', { pressed: true }).click();
  await page.mouse.click(...(await pointAt(page, 'Distance', 550)));
  expect(await expectAsSql(page)).toBe(ALL);
  expect(faults).toEqual([]);
});

test('every control has a name, and works by keyboard', async () => {
  const { page, faults } = await openDashboard();
  await expectAsSql(page);
  const busiest = await ask('SELECT origin, count(*) AS n FROM flights GROUP BY 1 ORDER BY n DESC LIMIT 8');
  expect(await tabStops(page)).toEqual([
    ...['Playground', 'Flights dashboard', 'Live board', 'From', 'To', 'Search airports', 'Reset'],
    ...['Delay', 'Time of day', 'Distance', 'Day'],
    ...busiest.map(([code, count]) => `${code}, ${count.toLocaleString('en')} flights`),
    ...['Order', 'Flights'],
  ]);
  await menu(page, 'From').pressSequentially('SEA');
  await brush(page, 'Delay').focus();
  await press(page, ...Array(7).fill('ArrowRight'), ...Array(5).fill('Shift+ArrowRight'), 'Shift+ArrowUp');
  expect(await brush(page, 'Delay').getAttribute('aria-valuetext')).toBe('-30 to 0');
  expect([[await expectAsSql(page)]]).toEqual(
    await ask("SELECT count(*) FROM flights WHERE origin = 'SEA' AND delay BETWEEN -30 AND 0"),
  );
  await press(page, 'End', 'ArrowRight', 'ArrowDown');
  expect(await rangeShown(page, 'Delay')).toBe('168 to 198');
  await press(page, 'Shift+Home', 'Home');
  expect(await rangeShown(page, 'Delay')).toBe('-60');
  await expectAsSql(page);
  await press(page, 'Shift+Tab', 'Enter', 'Tab', 'ArrowRight', 'Escape', 'Tab', 'Tab', 'Tab', 'Space');
  expect(await menu(page, 'From').inputValue()).toBe(busiest[0][0]);
  expect(await expectAsSql(page)).toBe(busiest[0][1]);
  await page.getByRole('button', { name: 'Reset' }).press('Enter');
  expect(await expectAsSql(page)).toBe(ALL);
  expect(faults).toEqual([]);
});

test('at 375 px everything can be read, and a finger brushes', async () => {
  const { page, faults } = await openDashboard(PHONE);
  await expectAsSql(page);
  await expectReadable(page);
  await page.touchscreen.tap(...(await pointAt(page, 'Time of day', 8 * 60 + 15)));
  await expect.poll(() => rangeShown(page, 'Time of day')).toBe('08:00 to 08:29');
  const [[start, y], [end]] = [await pointAt(page, 'Day', 32), await pointAt(page, 'Day', 59)];
  const session = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => session.send('Input.dispatchTouchEvent', { type, touchPoints });
  await touch('touchStart', { x: start, y });
  for (let x = start + 1; x <= end; x++) await touch('touchMove', { x, y });
  await touch('touchEnd');
  await expect.poll(() => rangeShown(page, 'Day')).toBe('Feb 1 to Feb 28');
  await expectAsSql(page);
  await expectReadable(page);
  expect((await card(page, 'Totals').boundingBox()).y).toBeGreaterThanOrEqual(0);
  expect(faults).toEqual([]);
});

test('the page follows writes, keeps their values as text, survives failed queries, and tells its memory', async () => {
  const { page, faults } = await openDashboard();
  const exec = (sql) => page.evaluate((sql) => db.exec(sql), sql);
  await expectTrueMemory(page);
  await drag(page, 'Day', 35, 41);
  await expectAsSql(page);
  await expectTrueMemory(page);

  await exec('CREATE TABLE mosaic.preagg_0 AS SELECT random() FROM range(5000000)');
  await expect
    .poll(() => page.evaluate(() => db.rows("FROM duckdb_tables() WHERE table_name = 'preagg_0'")))
    .toEqual([]);
  await expectTrueMemory(page);

  await exec('ALTER TABLE flights RENAME delay TO lateness');
  for (const title of ['Totals', 'Delay, in minutes', 'The flights selected'])
    await expect
      .poll(() => card(page, title).getByRole('alert').textContent())
      .toMatch(/^This cannot be shown: .*delay/);
  await drag(page, 'Distance', 500, 700);
  await menu(page, 'To').selectOption('SEA');
  await exec('ALTER TABLE flights RENAME lateness TO delay');
  await expectAsSql(page);
  await reset(page);

  const markup = '<img src=x onerror=alert(1)>';
  await exec(`DELETE FROM flights; INSERT INTO flights VALUES ('2001-01-01', 0, 0, '${markup}', 'SEA', 1, 0)`);
  await expect.poll(() => rowsShown(page)).toEqual([['1', '2001-01-01 00:00:00', markup, 'SEA', '0', '0']]);
  await expect.poll(() => page.locator('.bars button:visible').allTextContents()).toEqual([markup]);
  await page.getByRole('button', { name: markup }).click();
  await expect.poll(() => page.getByRole('button', { pressed: true }).count()).toBe(1);
  expect(await countShown(page)).toBe(1);
  expect(await page.locator('main img').count()).toBe(0);
  await expectTrueMemory(page);
  expect(faults).toEqual([]);
});

test('a page whose data does not come says so', async () => {
  const { page, faults } = await visit(`${url}flights.html`);
  await page.route('**/*.parquet', (route) => route.fulfill({ body: 'not Parquet' }));
  await page.reload();
  await expect
    .poll(() => page.getByRole('alert').textContent())
    .toMatch(/^The dashboard could not start: .*flights\.parquet/);
  expect(await page.getByRole('progressbar').count()).toBe(0);
  expect(faults).toEqual([]);
});
