import fc from 'fast-check';
import { expect, test } from 'vitest';
import { arrays, engineOf, openForTest, sorted } from '../support/database.js';
import { checkProperty } from '../support/property.js';

const NAMES = ['k', 'u', 'a', 'b', 'n'];
const DEFAULTS = { k: 0, u: null, a: 7, b: null, n: null };

/** `keys` are the unique ones, and `required` the columns that are NOT NULL. */
const TABLES = [
  { k: 'PRIMARY KEY', keys: ['k'], required: ['k'] },
  { k: 'PRIMARY KEY', n: 'NOT NULL', keys: ['k'], required: ['k', 'n'] },
  { k: 'PRIMARY KEY', suffix: 'PARTITION BY HASH (k) PARTITIONS 3', keys: ['k'], required: ['k'] },
  { k: 'PRIMARY KEY', u: 'UNIQUE', keys: ['k', 'u'], required: ['k'] },
  { k: 'UNIQUE', keys: ['k'], required: [] },
  { keys: [], required: [] },
];

/** The rows after the batch has gone in one row at a time, or undefined if it fails. */
function model({ keys, required }, before, batch, onConflict) {
  let rows = [...before];
  const clash = (row, key) => rows.find((other) => other !== row && row[key] !== null && other[key] === row[key]);
  for (const each of batch) {
    const given = Object.fromEntries(Object.entries(each).filter(([, value]) => value !== undefined));
    let row = { ...DEFAULTS, ...given };
    if (onConflict === 'ignore' && keys.some((key) => clash(row, key))) continue;
    const old = onConflict === 'replace' && keys.length > 0 && clash(row, keys[0]);
    if (old) [row, rows] = [{ ...old, ...given }, rows.filter((other) => other !== old)];
    if (required.some((name) => row[name] === null)) return undefined;
    rows.push(row);
  }
  // Keys are checked when the call ends.
  return rows.some((row) => keys.some((key) => clash(row, key))) ? undefined : rows;
}

const mostly = (value) => fc.oneof({ weight: 12, arbitrary: value }, fc.constant(null), fc.constant(undefined));
const randomRow = fc.record(
  {
    k: mostly(fc.nat(5)),
    u: mostly(fc.nat(9)),
    a: fc.oneof(fc.nat(99), fc.constantFrom(null, undefined)),
    b: fc.constantFrom('x', 'a text that is too long to be inline', null, undefined),
    n: mostly(fc.nat(99)),
  },
  { requiredKeys: ['n'] },
);
const randomCall = fc.tuple(
  fc.array(randomRow, { minLength: 1, maxLength: 7 }),
  fc.constantFrom('error', 'replace', 'replace', 'ignore'),
  fc.boolean(),
);

/** An object of columns, with a hole for each missing key. */
function asColumns(batch) {
  const columns = Object.fromEntries(NAMES.map((name) => [name, new Array(batch.length)]));
  for (const [index, row] of batch.entries()) for (const name in row) columns[name][index] = row[name];
  return columns;
}

test.each(TABLES)('a batch gives what its rows give one at a time, in table %#', async (table) => {
  const db = await openForTest();
  const { k = '', u = '', n = '', suffix = '' } = table;
  await checkProperty(
    fc.asyncProperty(
      fc.array(randomCall, { minLength: 4, maxLength: 6 }),
      fc.constantFrom(2, 2048),
      async (calls, chunk) => {
        await db.exec(`SET chunk_rows = ${chunk}; CREATE OR REPLACE TABLE t
        (k INTEGER DEFAULT 0 ${k}, u INTEGER ${u}, a INTEGER DEFAULT 7, b VARCHAR, n BIGINT ${n}) ${suffix}`);
        let rows = [];
        for (const [batch, onConflict, byColumns] of calls) {
          const next = model(table, rows, batch, onConflict);
          const inserting = db.insert('t', byColumns ? asColumns(batch) : batch, { onConflict });
          if (next) await inserting;
          else await expect(inserting).rejects.toMatchObject({ code: 'CONSTRAINT' });
          rows = next ?? rows;
          const inOrder = k === 'PRIMARY KEY' ? sorted : (list) => list;
          expect(inOrder(await arrays(db, 'FROM t'))).toEqual(
            inOrder(rows.map((row) => NAMES.map((name) => row[name]))),
          );
        }
      },
    ),
    30,
  );
});

test('a missing key keeps the old value or takes the default, and null is NULL', async () => {
  const db = await openForTest(
    {},
    'CREATE TABLE q (k INT PRIMARY KEY, a INT, b INT DEFAULT 5); INSERT INTO q VALUES (1, 1, 1), (2, 2, 2)',
  );
  await db.insert(
    'q',
    [
      { k: 1, a: 11 },
      { k: 2, b: null },
      { K: 3, A: 30 },
    ],
    { onConflict: 'replace' },
  );
  await db.insert('q', { k: [3], a: undefined }, { onConflict: 'replace' });
  expect(await arrays(db, 'FROM q ORDER BY k')).toEqual([
    [1, 11, 1],
    [2, 2, null],
    [3, 30, 5],
  ]);
});

test('an ignored row does not take its other keys', async () => {
  const db = await openForTest({}, 'CREATE TABLE t (k INT PRIMARY KEY, u INT UNIQUE)');
  await db.insert('t', { k: [1, 2, 2, 1, 3], u: [1, 1, 2, 3, 3] }, { onConflict: 'ignore' });
  expect(await arrays(db, 'FROM t ORDER BY k')).toEqual([
    [1, 1],
    [2, 2],
    [3, 3],
  ]);
});

test.each(['error', 'replace', 'ignore'])('a volatile default is drawn for each row, under %s', async (onConflict) => {
  const db = await openForTest({}, 'CREATE TABLE t (k DOUBLE PRIMARY KEY DEFAULT random(), r DOUBLE DEFAULT random())');
  const rows = Array.from({ length: 90 }, (_, index) => [{ k: index + 1 }, { r: index + 1 }, {}][index % 3]);
  await db.insert('t', rows, { onConflict });
  expect(
    await arrays(db, 'SELECT count(DISTINCT k), count(DISTINCT r), count_if(k < 1), count_if(r < 1) FROM t'),
  ).toEqual([[90, 90, 60, 60]]);
});

test.each([1, 5000])('rows of many shapes over %i keys are one statement', async (keyCount) => {
  const names = [...'abcdefgh'];
  const db = await openForTest(
    { threads: 2 },
    `CREATE TABLE t (k INT PRIMARY KEY, ${names.map((name) => `${name} INT DEFAULT -1`)})`,
  );
  const expected = Array.from({ length: keyCount }, (_, k) => ({
    k,
    ...Object.fromEntries(names.map((name) => [name, -1])),
  }));
  const rows = Array.from({ length: 20_000 }, (_, index) => {
    const row = { k: index % keyCount };
    for (const [bit, name] of names.entries()) if (((index * 37) % 251) & (1 << bit)) row[name] = index;
    Object.assign(expected[row.k], row);
    return row;
  });
  let executions = 0;
  engineOf(db).onExecution = () => executions++;
  await db.insert('t', rows, { onConflict: 'replace' });
  expect(executions).toBe(1);
  expect(await db.rows('FROM t ORDER BY k')).toEqual(expected);
});

test('arrays may be refilled while the call waits for its turn', async () => {
  const db = await openForTest({}, 'CREATE TABLE t (v INT)');
  const [rows, values] = [[{ v: 2 }], [3]];
  const calls = [db.insert('t', [{ v: 1 }]), db.insert('t', rows), db.insert('t', { v: values })];
  rows.length = values.length = 0;
  await Promise.all(calls);
  expect(await arrays(db, 'FROM t')).toEqual([[1], [2], [3]]);
});
