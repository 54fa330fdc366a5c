import { describe, expect, test } from 'vitest';
import { sequence } from '../../pipeline/support.js';
import { openForTest, workOf } from '../../support/database.js';

const BLOCK = 2048;
const ROWS = 10 * BLOCK;
const COLOURS = ['red', 'green', 'blue', '7', null];
const rows = sequence(ROWS).map((n) => ({ a: n >> 7, b: n % 128, n, code: (n * 37) % 1000, colour: COLOURS[n % 5] }));

async function openTable() {
  const db = await openForTest(
    {},
    `CREATE TABLE t (a INTEGER, b INTEGER, n INTEGER, code INTEGER, colour VARCHAR, PRIMARY KEY (a, b));
    CREATE INDEX by_code ON t (code)`,
  );
  await db.insert('t', rows.slice(0, ROWS / 2));
  await db.insert('t', rows.slice(ROWS / 2));
  return db;
}

/** Checks the answer with and without pushdown, and that without it every row is read. Gives the work with it. */
async function scan(condition, passes) {
  const db = await openTable();
  const workUnder = async (pushdown) => {
    const { result, total } = await workOf(db, `SET pushdown = ${pushdown}; SELECT n FROM t WHERE ${condition}`);
    expect(String(result)).toBe(String(rows.filter(passes).map(({ n }) => n)));
    expect(total('ScanPrepare', 'rowsets')).toBe(2);
    return {
      keyRanges: total('ScanPrepare', 'keyRanges'),
      entriesTested: total('ScanPrepare', 'dictionaryEntriesTested'),
      rowsRead: total('Scan t', 'rowsRead'),
      blocksSkipped: total('Scan t', 'blocksSkipped'),
      filterFetches: total('Scan t', 'valuesFetched') - result.length,
    };
  };
  expect(await workUnder(false)).toMatchObject({ keyRanges: 0, entriesTested: 0, rowsRead: ROWS, blocksSkipped: 0 });
  return workUnder(true);
}

describe('key ranges', () => {
  test.each([
    ['a = 3 AND b IN (5, 500)', ({ a, b }) => a === 3 && b === 5, 2, 1],
    ['a = 100', ({ a }) => a === 100, 1, 128],
    ['a = 1000', () => false, 1, 0],
    ['a IN (90, 2, 90, 500)', ({ a }) => a === 2 || a === 90, 3, 256],
    ['a IN (90, 2) AND b IN (7, 1, 4)', ({ a, b }) => [2, 90].includes(a) && [1, 4, 7].includes(b), 6, 6],
    ['a > 78 AND a <= 81', ({ a }) => a > 78 && a <= 81, 1, 384],
    ['a IN (1, 99) AND b >= 120', ({ a, b }) => [1, 99].includes(a) && b >= 120, 2, 16],
    ['a = 4 AND b < 5000000000 AND n % 2 = 0', ({ a, n }) => a === 4 && n % 2 === 0, 1, 128],
    ['code = 37', ({ code }) => code === 37, 1, 21],
    ['code IN (74, 37)', ({ code }) => code === 37 || code === 74, 2, 42],
  ])('%s reads only the rows in its ranges', async (condition, passes, keyRanges, rowsRead) => {
    expect(await scan(condition, passes)).toMatchObject({ keyRanges, rowsRead });
  });

  test('a secondary index that finds too many rows gives way to the filter', async () => {
    expect(await scan('code < 500', ({ code }) => code < 500)).toMatchObject({
      keyRanges: 1,
      rowsRead: ROWS,
      filterFetches: 0,
    });
  });
});

describe('block minimum and maximum', () => {
  test.each([
    ['n BETWEEN 4096 AND 6143', ({ n }) => n >= 4096 && n <= 6143, 9],
    ['n BETWEEN 4095 AND 6144', ({ n }) => n >= 4095 && n <= 6144, 7],
    ['n > 18431', ({ n }) => n > 18_431, 9],
    ['n < 0', () => false, 10],
    ['n <> 5', ({ n }) => n !== 5, 0],
  ])('%s skips the blocks outside it, and is settled in stored form', async (condition, passes, blocksSkipped) => {
    const rowsRead = ROWS - blocksSkipped * BLOCK;
    expect(await scan(condition, passes)).toMatchObject({ blocksSkipped, rowsRead, filterFetches: 0 });
  });

  test('a residual sees only the rows that the pushed-down terms leave', async () => {
    const work = await scan('n % 7 = 0 AND n < 100', ({ n }) => n % 7 === 0 && n < 100);
    expect(work).toMatchObject({ blocksSkipped: 9, filterFetches: 100 });
  });
});

describe('terms on a dictionary', () => {
  test.each([
    ["colour LIKE '%re%'", ['red', 'green']],
    ["upper(colour) <> 'GREEN'", ['red', 'blue', '7']],
    ["coalesce(colour, 'none') IN ('none', 'red')", ['red', null]],
    ['colour IS NULL OR length(colour) = 1', ['7', null]],
  ])('%s is evaluated for each entry and for NULL, and for no row', async (condition, colours) => {
    const work = await scan(condition, ({ colour }) => colours.includes(colour));
    expect(work).toMatchObject({ entriesTested: 2 * 4, filterFetches: 0 });
  });

  test('a term that no entry passes reads nothing', async () => {
    expect(await scan("colour LIKE '%purple%'", () => false)).toMatchObject({ entriesTested: 2 * 4, rowsRead: 0 });
  });

  test('a term that fails on an entry raises an error only if a row with it gets that far', async () => {
    expect(await scan('n % 5 = 3 AND colour::INTEGER = 7', ({ n }) => n % 5 === 3)).toMatchObject({
      entriesTested: 2 * 4,
    });
    const db = await openTable();
    await expect(db.rows('SELECT n FROM t WHERE colour::INTEGER = 7')).rejects.toMatchObject({ code: 'CONVERSION' });
  });

  test('two drivers share the entries even for a term that can fail', async () => {
    // The one text that is no number lies among the first 2,048 of 10,000 entries.
    const db = await openForTest(
      { threads: 2 },
      `CREATE TABLE words AS SELECT i, i % 10000 AS n, if(n = 5, 'five', n::VARCHAR) AS word FROM range(60000) r(i);
      SET morsel_rows = 2048`,
    );
    const matching = await workOf(db, "SELECT count(*) FROM words WHERE regexp_matches(word, '^77.$')");
    expect(matching.result).toEqual([[60]]);
    expect(matching.drivers('Scan words')).toHaveLength(2);
    expect(matching.total('Scan words', 'valuesFetched')).toBe(0);
    const casting = await workOf(db, 'SELECT count(*) FROM words WHERE n <> 5 AND word::INTEGER % 1000 = 7');
    expect(casting.result).toEqual([[60]]);
    await expect(db.rows('FROM words WHERE word::INTEGER = 7')).rejects.toMatchObject({ code: 'CONVERSION' });
    await expect(db.rows("FROM words WHERE regexp_matches(word, word || '(')")).rejects.toThrow(
      /Invalid regular expression/,
    );
  });
});
