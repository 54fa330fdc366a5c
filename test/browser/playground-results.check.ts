import { tableFromIPC } from 'apache-arrow';
import { expect, test } from 'vitest';
import { askOracle, oracleForTest, oracleTable } from '../support/oracle.js';
import { ROOT } from './install-package.js';
import { Playground } from './playground-page.js';
import { servePages } from './support.js';

const url = await servePages();

test('values and types are those of SQL, from a query and from RETURNING alike', async () => {
  const app = await Playground.open(url);
  const values = [
    "'infinity'::TIMESTAMP",
    "'9999-12-31 23:59:59.999999'::TIMESTAMP",
    "'2024-02-29 13:45:30.123456789'::TIMESTAMP_NS",
    "'-infinity'::DATE",
    "'0044-03-15 (BC)'::DATE",
    "'24:00:00'::TIME",
    "'1 year -2 days 03:00:00'::INTERVAL",
    '-0.05::DECIMAL(38,20)',
    '170141183460469231731687303715884105727::HUGEINT',
    '0.1::FLOAT',
    "'-inf'::DOUBLE",
    "'\\xAAb'::BLOB",
    "'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'::UUID",
    "'b'::ENUM('a', 'b')",
    `'{"a": 1}'::JSON`,
    "{a: ['infinity'::TIMESTAMP, NULL], m: MAP {1: 1.50}}",
    'NULL::VARCHAR',
    "'5877641-01-01'::DATE",
  ];
  const query = `SELECT ${values.map((value, at) => `${value} AS c${at}`)} FROM range(2)`;
  const expected = await oracleTable(await oracleForTest(), `(${query})`);
  for (const sql of [query, `CREATE TABLE t AS ${query}; DELETE FROM t RETURNING *`]) {
    expect(await app.ask(sql)).toEqual(expected.rows.map((row) => row.map((text) => text ?? 'NULL')));
    const headings = await app.grid.locator('th > :is(b, small)').allTextContents();
    expect(headings.join(' ')).toBe(expected.columns.join(' '));
    for (const _ of values) await app.grid.press('ArrowRight');
    await expect.poll(() => app.grid.locator('.profile dl').count()).toBe(values.length);
  }
});

test('a transaction shows values whose types have no parts, or no name of their own', async () => {
  const app = await Playground.open(url);
  expect(await app.ask('BEGIN; SELECT {}, [{a: {}}], row(), NULL; COMMIT')).toEqual([
    ['{}', "[{'a': {}}]", '()', 'NULL'],
  ]);
  expect(await app.ask('CREATE TABLE t AS SELECT 1; DELETE FROM t RETURNING {}, NULL')).toEqual([['{}', 'NULL']]);
});

test('a cell shows its spaces and line breaks, on one line', async () => {
  const app = await Playground.open(url);
  await app.ask(`SELECT ' a   b' AS "two\nlines", e'a\\nb\\r\\nc' AS broken`);
  expect(await app.grid.locator('b, [role=gridcell]').allInnerTexts()).toEqual([
    'two↵lines',
    'broken',
    ' a   b',
    'a↵b↵c',
  ]);
});

test("each column's profile is exact", async () => {
  const app = await Playground.open(url);
  const oracle = await oracleForTest(`CREATE TABLE t AS FROM '${ROOT}node_modules/vega-datasets/data/penguins.json'`);
  await app.button(/^Penguins/).click();
  await app.idle();
  await app.button('Show samples.penguins').click();
  await app.idle();
  for (const name of ['Sex', 'Body Mass (g)', 'Beak Length (mm)']) {
    const heading = app.grid.getByRole('columnheader').filter({ hasText: name });
    const countWhere = async (where) =>
      Number((await askOracle(oracle, `SELECT count(*) FROM t WHERE ${where}`))[0][0]);
    const bars = (await heading.getByRole('img').getAttribute('aria-label')).split('; ');
    const figures = `SELECT min(v)::VARCHAR, max(v)::VARCHAR, (count(*) - count(v))::VARCHAR FROM (SELECT "${name}" v FROM t)`;
    expect([await heading.locator('dd').allTextContents()]).toEqual(await askOracle(oracle, figures));
    let total = 0;
    for (const bar of bars) {
      const [, low, high = low, count] = /^(.+?)(?: to (.+))?: (\d+) rows?$/.exec(bar);
      expect(Number(count)).toBe(await countWhere(`"${name}" BETWEEN '${low}' AND '${high}'`));
      total += Number(count);
    }
    expect(total).toBe(await countWhere(`"${name}" IS NOT NULL`));
  }
  await app.run("FROM (VALUES (-1.7e308), (1.7e308), ('nan'::DOUBLE), (NULL))");
  expect(await app.grid.getByRole('img').getAttribute('aria-label')).toBe(
    '-1.7e+308: 1 row; 1.7e+308: 1 row; others: 1 row',
  );
});

test('nested values open, and long ones can be read and copied', async () => {
  const app = await Playground.open(url);
  const { keyboard } = app.page;
  await app.run(`SELECT {'<i>': range(250), m: MAP {'k': NULL}}, repeat('<b>long ', 500), '[9007199254740993]'::JSON`);
  await app.grid.press('Enter');
  await app.dialog.locator('summary', { hasText: '<i> 250 elements' }).press('Enter');
  for (let batch = 0; batch < 2; batch++) await app.button('Show more of 250').click();
  expect(await app.dialog.locator('details li').last().textContent()).toBe('250 249');
  await keyboard.press('Escape');
  await keyboard.press('ArrowRight');
  await keyboard.press('Enter');
  expect(await app.dialog.getByRole('region', { name: 'Value' }).textContent()).toBe('<b>long '.repeat(500));
  await app.button('Copy').click();
  await app.button('Copied').waitFor();
  expect(await app.clipboard()).toBe('<b>long '.repeat(500));
  await app.button('Close').click();
  await app.grid.getByRole('gridcell').last().click();
  expect(await app.dialog.getByRole('listitem').textContent()).toBe('1 9007199254740993');
  await keyboard.press('Escape');

  await app.run('EXPLAIN SELECT weather, count(*) FROM weather GROUP BY ALL');
  const plan = await app.page.getByRole('region', { name: 'Value' }).textContent();
  expect(plan).toMatch(/^Pipeline 1.*\n.*Scan samples\.weather.*\n.*Result/s);
  await app.button('Copy').click();
  await app.button('Copied').waitFor();
  expect(await app.clipboard()).toBe(plan);
});

test('a download has the rows that are shown, in each format', async () => {
  const app = await Playground.open(url);
  const oracle = await oracleForTest();
  const shown = await app.ask(`
    CREATE TABLE t AS FROM (VALUES ('=1+1'), ('a,"b"')) t("=name");
    SELECT *, 'n' || random() AS drawn FROM t`);
  const { name, bytes } = await app.download('Download as CSV');
  expect([name, `${bytes}`]).toEqual([
    'result.csv',
    `"'=name",drawn\n"'=1+1",${shown[0][1]}\n"a,""b""",${shown[1][1]}\n`,
  ]);
  expect(JSON.parse(`${(await app.download('Download as JSON')).bytes}`).map(Object.values)).toEqual(shown);
  expect([...tableFromIPC((await app.download('Download as Arrow')).bytes)].map((row) => row.toArray())).toEqual(shown);
  const { path } = await app.download('Download as Parquet');
  expect(await askOracle(oracle, `FROM read_parquet('${path}')`)).toEqual(shown);
  expect(await app.ask('SHOW TABLES')).toEqual([['t'], ['weather']]);
});

test('no way of scrolling a million rows passes over one', async () => {
  const app = await Playground.open(url);
  const { keyboard, mouse } = app.page;
  await app.run('SET morsel_rows = 50000; CREATE TABLE t AS SELECT range + 1 AS n FROM range(1000000); FROM t');
  expect(await app.text('#status')).toMatch(/1,000,000 rows returned in \d/);
  expect(await app.page.locator('.pipeline summary', { hasText: 'Scan t' }).textContent()).toContain('1,000,000 rows');
  expect(await app.page.locator('.lane i').count()).toBeGreaterThanOrEqual(20);
  const first = async () => Number((await app.rows())[0][0]);
  /** How many rows the action moves, once the browser's animation and the thumb have come to rest. */
  const moved = async (action: () => Promise<void>) => {
    const before = await first();
    await action();
    await expect.poll(first).not.toBe(before);
    for (let top = -1; top !== (await app.grid.evaluate((grid) => grid.scrollTop)); ) {
      top = await app.grid.evaluate((grid) => grid.scrollTop);
      await app.page.waitForTimeout(250);
    }
    return (await first()) - before;
  };
  await app.grid.locator('.profile dl').waitFor();
  const pageRows = (await app.rows()).length;
  const { x, y, width, height } = await app.grid.boundingBox();
  const bar = x + width - 7;

  const turnPages = async () => {
    expect(await moved(() => app.grid.press('Space'))).toBe(pageRows);
    expect(await moved(() => keyboard.press('PageDown'))).toBe(pageRows);
    expect(await moved(() => keyboard.press('Shift+Space'))).toBe(-pageRows);
    const byTrack = await moved(() => mouse.click(bar, y + height - 40));
    expect(byTrack).toBeGreaterThan(pageRows / 2);
    expect(byTrack).toBeLessThanOrEqual(pageRows);
    await mouse.move(x + 100, y + 200);
    expect(await moved(() => mouse.wheel(0, (5 * height) / pageRows))).toBe(5);
  };
  await turnPages();
  await mouse.move(bar, y + 24);
  await mouse.down();
  await moved(() => mouse.move(bar, y + height / 2, { steps: 40 }).then(() => mouse.up()));
  expect(Math.round((await first()) / 100_000)).toBe(5);
  await turnPages();

  await keyboard.press('End');
  expect((await app.rows()).at(-1)).toEqual(['1000000']);
  expect(await app.grid.getByRole('rowheader').last().textContent()).toBe('1000000');
  const isCut = (cells) => cells.some((cell) => cell.scrollWidth > cell.clientWidth);
  expect(await app.grid.locator('td').evaluateAll(isCut)).toBe(false);
  expect((await app.ask('FROM t WHERE n % 2 = 0'))[0]).toEqual(['2']);
});
