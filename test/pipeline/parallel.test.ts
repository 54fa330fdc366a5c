import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { arrays, openForTest, workOf } from '../support/database.js';
import { sequence } from './support.js';

const ROWS = 9000;
const SUM = (ROWS * (ROWS - 1)) / 2;
const SETUP = `
  CREATE TABLE t (id INTEGER, label VARCHAR);
  ${[0, 3000, 6000].map((first) => `INSERT INTO t SELECT range, 'a long label ' || range FROM range(${first}, ${first + 3000})`).join(';')};
  CREATE TABLE d (id INTEGER PRIMARY KEY, twice INTEGER);
  INSERT INTO d SELECT range, 2 * range FROM range(0, ${ROWS}, 3)`;

const counted = (drivers, counter) => drivers.map((driver) => driver.counters[counter] ?? driver[counter]);
const chosen = (drivers, choice) => drivers.map(({ choices }) => choices[choice]);

function writeCsv() {
  const folder = mkdtempSync(join(tmpdir(), 'morseldb-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, 'ids.csv');
  writeFileSync(
    path,
    `id,label\n${sequence(ROWS)
      .map((id) => `${id},a long label ${id}\n`)
      .join('')}`,
  );
  return `'${path}'`;
}

test('both threads take morsels from a shared queue', async () => {
  const db = await openForTest({ threads: 2 }, `${SETUP}; SET morsel_rows = 50`);
  // The reorder window is smaller than the table, so neither driver can finish it alone.
  const { result, drivers, total } = await workOf(db, 'SELECT id FROM t');
  expect(result.flat()).toEqual(sequence(ROWS));
  expect(chosen(drivers('Scan t'), 'morselQueue')).toEqual(['shared', 'shared']);
  expect(counted(drivers('ScanPrepare'), 'rowsets')).toEqual([3]);
  expect(Math.min(...counted(drivers('Scan t'), 'morsels'))).toBeGreaterThan(0);
  expect(total('Scan t', 'morsels')).toBe(ROWS / 50);
});

test('with individual queues each driver has its own prepare driver and its own share', async () => {
  const db = await openForTest({ threads: 2 }, `${SETUP}; SET morsel_rows = 1000; SET morsel_queue = 'individual'`);
  const { result, drivers } = await workOf(db, 'SELECT sum(id) FROM t');
  expect(result).toEqual([[SUM]]);
  expect(chosen(drivers('ScanPrepare'), 'morselQueue')).toEqual(['individual', 'individual']);
  expect(counted(drivers('Scan t'), 'morsels')).toEqual([5, 4]);
});

test('a scan of one morsel stays on the calling thread', async () => {
  const { result, drivers } = await workOf(await openForTest({ threads: 2 }, SETUP), 'SELECT sum(id) FROM t');
  expect([result, drivers('Scan t').length]).toEqual([[[SUM]], 1]);
});

test.each([
  ['table', () => 't', 'Scan t'],
  ['file', writeCsv, 'Read'],
])('the chunks of a %s are dealt to all drivers, or handed straight on', async (_, sourceOf, title) => {
  const db = await openForTest({ threads: 2 }, `${SETUP}; SET chunk_rows = 100; SET join_method = 'index'`);
  const source = sourceOf();
  const plain = [`SELECT sum(id), max(label) FROM ${source}`, [[SUM, 'a long label 999']]];
  const joined = [`SELECT sum(s.id), count(twice) FROM ${source} AS s LEFT JOIN d ON d.id = s.id`, [[SUM, ROWS / 3]]];
  const ordered = [`SELECT id FROM ${source}`, sequence(ROWS).map((id) => [id])];
  for (const [setting, [sql, answer], isDealt] of [
    ['on', plain, true],
    ['auto', plain, false],
    ['auto', joined, true],
    ['off', joined, false],
    ['on', ordered, false],
  ]) {
    const { result, drivers } = await workOf(db, `SET shared_scan = '${setting}'; ${sql}`);
    expect(result).toEqual(answer);
    expect(chosen(drivers(title), 'buffer')).toEqual(isDealt ? ['round robin', 'round robin'] : ['direct']);
    const [own, other = 0] = counted(drivers(title), 'chunks');
    expect(own + other).toBeGreaterThanOrEqual(ROWS / 100);
    if (isDealt) expect([0, 1]).toContain(own - other);
    expect(counted(drivers(title), 'bufferCapacity')).toEqual(isDealt ? [32, 32] : [1]);
  }
});

test.each([2, 4])('rows keep the order of their source on %i threads, with tiny morsels', async (threads) => {
  const db = await openForTest(
    { threads },
    `${SETUP}; SET morsel_rows = 17; SET chunk_rows = 7; SET join_batch_rows = 5`,
  );
  const ids = sequence(ROWS);
  const answers = {
    "SELECT id, label || '!' FROM t WHERE id % 100 < 30": ids
      .filter((id) => id % 100 < 30)
      .map((id) => [id, `a long label ${id}!`]),
    'SELECT t.id, twice FROM t LEFT JOIN d ON d.id = t.id': ids.map((id) => [id, id % 3 ? null : 2 * id]),
    'SELECT range FROM range(2000) WHERE EXISTS (SELECT 1 FROM d WHERE id = range)': ids
      .filter((id) => id < 2000 && id % 3 === 0)
      .map((id) => [id]),
    'SELECT id FROM t LIMIT 100 OFFSET 2950': sequence(100, 2950).map((id) => [id]),
  };
  for (const queue of ['shared', 'individual']) {
    for (const [sql, answer] of Object.entries(answers)) {
      const { result, drivers } = await workOf(db, `SET morsel_queue = '${queue}'; ${sql}`);
      expect(result.join(' ')).toBe(answer.join(' '));
      expect(drivers('GatherSink').length).toBeGreaterThanOrEqual(threads);
    }
  }
  await db.exec('CREATE TABLE copied (id INTEGER); INSERT INTO copied SELECT id FROM t');
  expect((await arrays(db, 'SELECT id FROM copied')).flat()).toEqual(ids);
});

test('a hash probe is dealt out only where it may find many matches', async () => {
  const db = await openForTest({ threads: 2 }, `${SETUP}; SET chunk_rows = 100; SET join_method = 'hash'`);
  for (const [condition, count, buffers] of [
    ['d.id = t.id', ROWS / 3, ['direct']],
    ['d.id % 9 = t.id % 9', (ROWS / 3) * (ROWS / 9), ['round robin', 'round robin']],
  ]) {
    const { result, drivers } = await workOf(db, `SELECT count(*) FROM t JOIN d ON ${condition}`);
    expect([result, chosen(drivers('Scan t'), 'buffer')]).toEqual([[[count]], buffers]);
  }
});

test('the drivers of a scan share the testing of large dictionaries', async () => {
  const db = await openForTest(
    { threads: 2 },
    `CREATE TABLE t AS SELECT 'a long label ' || range % 5000 AS a, nullif('tag ' || range % 3000, 'tag 7') AS b
     FROM range(60000); SET morsel_rows = 1000`,
  );
  const rows = sequence(60_000).map((n) => [String(n % 5000), n % 3000 === 7 ? null : String(n % 3000)]);
  for (const [condition, passes, entries] of [
    ["a LIKE '%7' AND coalesce(b, '1') LIKE '%1%'", ([a, b]) => a.endsWith('7') && (b ?? '1').includes('1'), 7999],
    ["a LIKE '%x%'", () => false, 5000],
    ["split_part(a, ' ', 4)::INTEGER < 10", ([a]) => a < 10, 5000],
  ]) {
    const { result, total } = await workOf(db, `SELECT count(*) FROM t WHERE ${condition}`);
    expect([result, total('ScanPrepare', 'dictionaryEntriesTested')]).toEqual([
      [[rows.filter(passes).length]],
      entries,
    ]);
    expect(total('Scan t', 'valuesFetched')).toBe(0);
  }
});
