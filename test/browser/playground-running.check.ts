import { expect, test } from 'vitest';
import { Playground } from './playground-page.js';
import { servePages, visit } from './support.js';
import { PHONE } from './usability.js';

const url = await servePages();
const ENDLESS = 'SELECT count(*) FROM range(3000000) a(n), range(3000000) b(n) WHERE (a.n + b.n) % 7 = 3';

test('Enter starts a line, and only Tab or an arrow key takes a completion', async () => {
  const app = await Playground.open(url);
  const { keyboard } = app.page;
  const typeUntilList = async (text: string) => {
    await keyboard.type(text);
    await app.page.getByRole('listbox').waitFor();
    // The list ignores keys for its first 75 ms.
    await app.page.waitForTimeout(300);
  };
  await app.erase();
  await typeUntilList('SELECT date, wind');
  await keyboard.press('Enter');
  await keyboard.type('FROM weather');
  expect(await app.sql()).toBe('SELECT date, wind\nFROM weather');
  await app.run();
  expect((await app.rows())[0]).toEqual(['2012-01-01', '4.7']);
  await app.erase();
  await typeUntilList('SELECT precip');
  await keyboard.press('Tab');
  await typeUntilList(' FROM samples.wea');
  await keyboard.press('ArrowDown');
  await keyboard.press('Enter');
  expect(await app.sql()).toBe('SELECT precipitation FROM samples.weather');

  await app.paste(ENDLESS);
  await keyboard.press('Control+Enter');
  await typeUntilList(' ORD');
  await keyboard.press('Escape');
  await app.page.getByRole('listbox').waitFor({ state: 'detached' });
  await app.page.waitForTimeout(300);
  expect(await app.text('#status')).toBe('Running…');
  await keyboard.press('Escape');
  await app.idle();
  expect(await app.text('#status')).toBe('Cancelled');
});

test('one press writes once, and says how many rows it changed', async () => {
  const app = await Playground.open(url);
  const { keyboard, mouse } = app.page;
  await app.run('CREATE TABLE t (n INTEGER); CREATE SEQUENCE s');
  expect(await app.text('#status')).toMatch(/^Done in/);
  await app.type('INSERT INTO t VALUES (1), (2)');
  await app.button(/^Run/).dblclick();
  await app.idle();
  expect(await app.text('#status')).toMatch(/^2 rows changed in/);
  // In these the write has ended before the repeat comes.
  for (const clickCount of [1, 2, 3]) {
    await mouse.down({ clickCount });
    await mouse.up({ clickCount });
    await app.idle();
  }
  const hold = async () => {
    for (let repeat = 0; repeat < 4; repeat++) {
      await keyboard.down('Enter');
      await app.idle();
    }
    await keyboard.up('Enter');
  };
  await hold();
  await app.editor.focus();
  await keyboard.down('Control');
  await hold();
  await keyboard.up('Control');
  expect(await app.sql()).toBe('INSERT INTO t VALUES (1), (2)');
  expect(await app.ask('SELECT count(*) FROM t')).toEqual([['8']]);
  expect([await app.ask("SELECT nextval('s')"), await app.ask("SELECT nextval('s')")]).toEqual([[['1']], [['2']]]);
  await app.run('UPDATE t SET n = 0 WHERE n > 5');
  expect(await app.text('#status')).toMatch(/^0 rows changed in/);
  expect((await app.ask('DELETE FROM t WHERE n = 2 RETURNING n, n'))[3]).toEqual(['2', '2']);
  expect(await app.text('#status')).toMatch(/^4 rows changed, 4 rows returned in/);
});

test('a double tap writes once', async () => {
  const app = await Playground.open(url, PHONE);
  await app.run('CREATE TABLE t (n INTEGER)');
  await app.paste('INSERT INTO t VALUES (1)');
  const { x, y } = await app.button('Run').boundingBox();
  const session = await app.page.context().newCDPSession(app.page);
  // The taps carry their own times, so they are 200 ms apart however long the write takes.
  const start = Date.now() / 1000;
  for (const timestamp of [start, start + 0.2]) {
    await session.send('Input.dispatchTouchEvent', {
      type: 'touchStart',
      touchPoints: [{ x: x + 9, y: y + 9 }],
      timestamp,
    });
    await session.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [], timestamp: timestamp + 0.05 });
    await expect.poll(() => app.text('#status')).toMatch(/^1 row changed/);
    await app.idle();
  }
  expect(await app.ask('FROM t')).toEqual([['1']]);
});

test('a script that stops says which writes stand, and goes on without repeating them', async () => {
  const app = await Playground.open(url);
  const marked = () => app.page.locator('.cm-lintRange-error').allTextContents();
  await app.run("CREATE TABLE t (n INTEGER);\nINSERT INTO t VALUES (1), (2); SELECT '🙂', wnid FROM t");
  expect(await app.text('#error')).toContain('(line 2, column 44)');
  expect(await marked()).toEqual(['wnid']);
  expect(await app.text('#warning')).toMatch(/^2 of 3 statements had run, and those writes stand \(2 rows changed\)/);
  await app.button('Comment out what has run').click();
  await app.run();
  expect(await app.text('#warning')).toBe('');

  await app.run('INSERT INTO t VALUES (3); SELECT 1 +* 2');
  expect(await app.text('#warning')).toBe('');
  await app.run("BEGIN; INSERT INTO t VALUES (4); INSERT INTO t VALUES ('four'); COMMIT");
  expect([await app.text('#status'), await app.text('#warning')]).toEqual(['Failed', '']);

  await app.paste(`INSERT INTO t VALUES (5); ${ENDLESS}`);
  await app.button(/^Run/).click();
  await app.page.locator('#clock', { hasText: /\d s/ }).waitFor();
  await app.button(/^Cancel/).click();
  await app.idle();
  expect(await app.text('#status')).toBe('Cancelled');
  expect(await app.text('#warning')).toMatch(/^1 of 2 statements had run, and those writes stand \(1 row changed\)/);
  expect(await app.ask('FROM t ORDER BY n')).toEqual([['1'], ['2'], ['5']]);
  expect(await marked()).toEqual([]);

  await app.paste(`INSERT INTO t VALUES (6); ${ENDLESS}`);
  await app.button(/^Run/).click();
  await app.reload();
  expect(await app.text('#warning')).toContain('closed while the last script ran');
});

test('at 375 px nothing overflows, and a result or an error comes into sight', async () => {
  const app = await Playground.open(url, PHONE);
  const isInSight = (locator) =>
    locator.evaluate((found) => {
      const { top, bottom, left } = found.getBoundingClientRect();
      return top >= 0 && bottom <= innerHeight && left >= 0 && document.documentElement.scrollWidth <= innerWidth;
    });
  const cell = () => app.grid.getByRole('gridcell').first();
  expect(await isInSight(cell())).toBe(true);
  await app.button('Clear everything').scrollIntoViewIfNeeded();
  await app.button(/^Penguins/).click();
  await app.idle();
  expect((await app.rows())[0]).toEqual(['Adelie', 'Biscoe', '44', '3710.0']);
  expect(await isInSight(cell())).toBe(true);
  await app.button('Clear everything').scrollIntoViewIfNeeded();
  await app.drop({ [`${'long'.repeat(40)}.parquet`]: 'not Parquet' });
  await app.idle();
  expect(await isInSight(app.page.locator('#files'))).toBe(true);
  await app.run(`SELECT ${'x'.repeat(200)}`);
  expect(await isInSight(app.page.locator('#error'))).toBe(true);
});

test('Tab reaches every control, and each has a name', async () => {
  const app = await Playground.open(url);
  const controls = app.page.locator('a, button:enabled, input:visible, summary, [role=grid], [role=textbox]');
  const count = await controls.count();
  await app.page.evaluate(() => addEventListener('focusin', ({ target }) => target.setAttribute('data-reached', '')));
  for (let step = 0; step < count + 5; step++) await app.page.keyboard.press('Tab');
  expect(await controls.and(app.page.locator('[data-reached]')).count()).toBe(count);
  const tree = await app.page.locator('body').ariaSnapshot();
  expect(tree).toContain('- button "Download as CSV"');
  expect(tree).not.toMatch(/- (button|link|checkbox|textbox|combobox|grid)\b(?! ")/);
});

test('the page says so when no script runs at all', async () => {
  const { page } = await visit(url, { javaScriptEnabled: false });
  await expect.poll(() => page.getByText('The engine has not started yet').isVisible()).toBe(true);
});

test.each([
  ['kernels', /\.wasm$/],
  ['script', /workbench-.*\.js$/],
])('the page says so when the engine has no %s', async (_, missing) => {
  const { page, faults } = await visit(url);
  await new Playground(page).idle();
  await page.context().route(missing, (route) => route.fulfill({ status: 404 }));
  await page.reload();
  expect(await page.locator('#notice[role=alert]').innerText()).toMatch(/^The engine could not start: .+ Reload/);
  expect(faults.filter((fault) => !fault.includes('404'))).toEqual([]);
});
