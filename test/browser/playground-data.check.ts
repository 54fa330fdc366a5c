import { expect, test } from 'vitest';
import { Playground } from './playground-page.js';
import { servePages } from './support.js';

const url = await servePages();
const NOTES = "CREATE TABLE notes (id INTEGER PRIMARY KEY, body VARCHAR); INSERT INTO notes VALUES (1, 'kept')";

test('tables, the query and the history outlast a reload, until they are cleared', async () => {
  const app = await Playground.open(url);
  await app.run(NOTES);
  await app.type('DELETE FROM notes');
  await app.reload();
  expect([await app.sql(), await app.tables()]).toEqual(['DELETE FROM notes', ['notes', 'samples.weather']]);
  await app.button('Show notes').click();
  await app.idle();
  expect(await app.rows()).toEqual([['1', 'kept']]);
  await app.button('History').press('Enter');
  expect((await app.dialog.locator('code').allTextContents()).slice(1, 3)).toEqual(['DELETE FROM notes', NOTES]);
  await app.button(/^CREATE TABLE notes.* 1 row changed/).press('Enter');
  await expect.poll(() => app.sql()).toBe(NOTES);

  await app.button('Clear everything').dblclick();
  await app.button('Keep my work').click();
  expect(await app.ask('SELECT count(*) FROM notes, weather')).toEqual([['1461']]);
  await app.button('Clear everything').click();
  await app.dialog.getByRole('button', { name: 'Clear everything' }).click();
  await expect.poll(() => app.tables()).toEqual([]);
  expect(await app.page.evaluate(() => localStorage.length + sessionStorage.length)).toBe(0);
  await app.reload();
  expect(await app.tables()).toEqual(['samples.weather']);
});

test('a second tab reads, says why it cannot write, and takes over when the first closes', async () => {
  const first = await Playground.open(url);
  await first.run(NOTES);
  const second = await first.openTab();
  expect(await second.text('#notice')).toContain('Another tab has the database open');
  expect(await second.ask('FROM notes')).toEqual([['1', 'kept']]);
  await second.run("INSERT INTO notes VALUES (3, 'second')");
  expect(await second.text('#error')).toContain('cannot write, because another tab');
  expect(await second.button('Clear everything').isDisabled()).toBe(true);
  await first.run("INSERT INTO notes VALUES (2, 'first')");
  await first.page.close();
  await second.page.locator('#notice').waitFor({ state: 'hidden' });
  await second.idle();
  await second.run();
  await second.reload();
  expect((await second.ask('SELECT body FROM notes ORDER BY id')).flat()).toEqual(['kept', 'first', 'second']);
});

test('the database goes out as one file and comes back, but a damaged file replaces nothing', async () => {
  const app = await Playground.open(url);
  await app.run(`${NOTES}; CREATE VIEW bodies AS SELECT body FROM notes`);
  const { name, bytes } = await app.download('Download the database');
  await app.run('DROP VIEW bodies; DROP TABLE notes; CREATE TABLE later (n INTEGER)');
  const replaceBy = async (files) => {
    await app.drop(files);
    await app.button('Replace').click();
    await app.idle();
  };
  await replaceBy({ [name]: Buffer.from(bytes).fill(7, 9000, 9100) });
  expect(await app.text('#files')).toContain('Not opened');
  expect(await app.tables()).toEqual(['later', 'samples.weather']);
  await replaceBy({ 'beside.csv': 'morseldb,n\n1,2\n', renamed: bytes });
  await app.reload();
  expect(await app.tables()).toEqual(['beside', 'bodies', 'notes', 'samples.weather']);
  expect(await app.ask('FROM bodies')).toEqual([['kept']]);
  await app.run("INSERT INTO notes VALUES (1, 'the key came back too')");
  expect(await app.text('#status')).toBe('Failed');
});

test('with a damaged store, or none, the page works and says that nothing is kept', async () => {
  const app = await Playground.open(url);
  await app.page.route('**/blank', (route) => route.fulfill({ body: '' }));
  await app.page.goto(`${url}blank`);
  const damage = async () => {
    const file = await (await navigator.storage.getDirectory()).getFileHandle('playground.morseldb');
    await new Blob(['damaged'.repeat(2000)]).stream().pipeTo(await file.createWritable());
  };
  await expect.poll(() => app.page.evaluate(damage).then(() => true)).toBe(true);
  await app.page.goto(url);
  await app.idle();
  expect(await app.text('#notice')).toMatch(/could not be opened.*gone after a reload/);
  await app.button('Clear everything').click();
  await app.dialog.getByRole('button', { name: 'Clear everything' }).click();
  await app.page.locator('#notice').waitFor({ state: 'hidden' });

  await app.page.addInitScript(() => {
    navigator.storage.getDirectory = () => Promise.reject(new DOMException('', 'SecurityError'));
  });
  await app.reload();
  expect(await app.text('#notice')).toMatch(/cannot store files.*gone after a reload/);
  expect(await app.ask(`${NOTES}; FROM notes`)).toEqual([['1', 'kept']]);
});

test('a bad file stops no other, and markup in files stays text', async () => {
  const app = await Playground.open(url);
  const markup = '<img src=x onerror=alert(1)>';
  await app.drop({
    'first.json': '[{"a": 1}]',
    [`${markup}.parquet`]: 'not Parquet',
    'first.csv': 'a\n1\n2\n',
    "Bob's <b>.csv": `${markup},n\n${markup},1\n,2\n`,
  });
  await app.idle();
  expect(await app.page.locator('#files li').allTextContents()).toEqual([
    'first.json 1 row in the table first',
    expect.stringContaining(`${markup}.parquet Not loaded: `),
    'first.csv 2 rows in the table first_2',
    "Bob's <b>.csv 2 rows in the table bob_s_b",
  ]);
  expect(await app.rows()).toEqual([
    [markup, '1'],
    ['NULL', '2'],
  ]);
  await app.grid.locator('.profile dd', { hasText: markup }).first().waitFor();
  await app.grid.press('Enter');
  expect(await app.dialog.getByRole('heading').textContent()).toBe(`${markup}, row 1`);
  expect(await app.text('#tables')).toContain(markup);
  expect(await app.page.locator('img').count()).toBe(1);
});

test('a file that needs options is offered them, with a preview', async () => {
  const app = await Playground.open(url);
  const preview = app.page.getByRole('grid', { name: 'Preview' });
  const choose = (name: string, label: string) => app.page.getByRole('combobox', { name }).selectOption({ label });
  const [chooser] = await Promise.all([app.page.waitForEvent('filechooser'), app.button(/^Drop files/).press('Enter')]);
  const files = {
    'trips.csv': Buffer.from('city,day\nKöln,01/02/2020\nGenève,03/04/2020\n', 'latin1'),
    'towns.json': Buffer.from('[{"city": "Genève", "lake": "Léman"}]', 'latin1'),
    'ragged.csv': Buffer.from(`a,b\n${'1,2\n'.repeat(200)}3,4,5\n6,7\n`),
    'skipped.csv': Buffer.from('city\nKöln\n', 'latin1'),
  };
  await chooser.setFiles(Object.entries(files).map(([name, buffer]) => ({ name, buffer, mimeType: 'text/plain' })));

  await choose('dateformat', '%m/%d/%Y');
  await expect.poll(() => app.rows(preview)).toContainEqual(['Köln', '2020-01-02']);
  expect(await app.button('Load').isEnabled()).toBe(true);
  await app.page.getByRole('combobox', { name: 'dateformat' }).press('ArrowUp');
  await expect.poll(() => app.rows(preview)).toContainEqual(['Köln', '2020-02-01']);
  await app.button('Load').click();

  await app.page.getByRole('dialog', { name: 'towns.json' }).getByText('Léman').waitFor();
  await app.button('Load').click();

  await app.page.getByRole('dialog', { name: 'ragged.csv' }).waitFor();
  expect(await app.button('Load').isDisabled()).toBe(true);
  await choose('ignore_errors', 'true');
  await app.dialog.getByText('The first 100 rows. That leaves out 1 line of the file.').waitFor();
  await app.button('Load').click();

  await app.page.getByRole('dialog', { name: 'skipped.csv' }).press('Escape');
  await app.idle();
  expect(await app.tables()).toEqual(['ragged', 'towns', 'trips', 'samples.weather']);
  expect(await app.text('#files')).toMatch(/201 rows in the table ragged\nskipped.csv Not loaded: .*not UTF-8/);
  expect(await app.ask('FROM trips JOIN towns USING (city)')).toEqual([['Genève', '2020-04-03', 'Léman']]);
});

test('UTF-16 is previewed at once, and a table keeps the whole name of its file', async () => {
  const app = await Playground.open(url);
  const utf16 = (text: string) => Buffer.from(`${text}city,n\nKöln,1\n`, 'utf16le');
  const files = {
    'sales.2023.csv': utf16('\ufeff'),
    'sales.2024.csv': utf16('\ufeff').swap16(),
    'Sales (1).csv': utf16(''),
    'sales_v1.2': utf16('').swap16(),
  };
  await app.drop(files);
  for (const name of Object.keys(files)) {
    await app.page.getByRole('dialog', { name }).getByRole('gridcell', { name: 'Köln' }).waitFor();
    await app.button('Load').click();
  }
  await app.idle();
  expect(await app.tables()).toEqual(['sales_1', 'sales_2023', 'sales_2024', 'sales_v1_2', 'samples.weather']);
  expect(await app.rows()).toEqual([['Köln', '1']]);
});

test('Show gives the table that it stands beside, whatever else has that name', async () => {
  const app = await Playground.open(url);
  const show = async (label: string) => {
    await app.button(`Show ${label}`).click();
    await app.idle();
    expect(await app.rows()).toEqual([[label]]);
  };
  await app.run("CREATE TABLE t AS SELECT 't'; CREATE SCHEMA s; USE s; CREATE TABLE T AS SELECT 's.T'");
  await show('t');
  await app.run("CREATE TEMP TABLE t AS SELECT 'temp.t'");
  for (const label of ['t', 's.T', 'temp.t']) await show(label);
});

test("a sample neither reads nor replaces a user's table", async () => {
  const app = await Playground.open(url);
  const sample = async (name: RegExp) => {
    await app.button(name).click();
    await app.idle();
    return app.rows();
  };
  const weather = await app.rows();
  await app.drop({ 'airports.csv': 'iata,name,state\nDFW,Mine,XX\n', 'weather.csv': 'sky\nblue\n' });
  await app.idle();
  expect((await sample(/^Flights and airports/))[0].slice(0, 3)).toEqual([
    'Dallas-Fort Worth International',
    'TX',
    '48122',
  ]);
  await app.run("CREATE OR REPLACE TABLE samples.weather AS SELECT 'mine too' AS sky");
  expect(await sample(/^Seattle weather/)).toEqual(weather);
  expect(await app.ask('FROM airports, weather, samples.weather w')).toEqual([
    ['DFW', 'Mine', 'XX', 'blue', 'mine too'],
  ]);
});
