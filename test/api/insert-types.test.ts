import * as arrow from 'apache-arrow';
import { expect, test } from 'vitest';
import { arrays, openForTest } from '../support/database.js';

const create = { create: true };
const ODD = 2n ** 53n + 1n;
const NOON = new Date('2024-03-25T12:00:00Z');
const DAY = new Date('2024-03-25T00:00:00Z');
const days = () => arrow.vectorFromArray([DAY], new arrow.DateDay());
const refusal = (message) => ({ code: 'CONVERSION', message: expect.stringContaining(message) });

async function stateOf(db) {
  const [[type]] = await arrays(db, "SELECT data_type FROM information_schema.columns WHERE column_name = 'v'");
  return [type, (await arrays(db, 'SELECT v::VARCHAR FROM t')).flat()];
}

/** An array or a vector as it is, and the first column of a query for its text. */
async function dataOf(db, values) {
  return typeof values === 'string' ? db.query(`SELECT v FROM (VALUES ${values}) given (v)`) : { v: values };
}

test.each([
  ['INTEGER', [1, 10.75]],
  ['BIGINT', Float64Array.of(1, 0.5)],
  ['TINYINT', Float32Array.of(1, -0.25)],
  ['BIGINT', '(1.00), (10.75)'],
  ['BIGINT', "('1'), ('10.75')"],
  ['BIGINT', ['9223372036854775807', '9007199254740993.5']],
  ['BIGINT', ['1e2', 1e-30]],
  ['BIGINT', [ODD, 0.5]],
  ['INTEGER', [1, Number.NaN]],
  ['INTEGER', arrow.vectorFromArray([1, 1.5], new arrow.Dictionary(new arrow.Float64(), new arrow.Int8()))],
  ['BOOLEAN', [1, 5]],
])('a declared %s refuses the second of values %#', async (type, values) => {
  const db = await openForTest({}, `CREATE TABLE t (v ${type})`);
  await expect(db.insert('t', await dataOf(db, values), create)).rejects.toMatchObject(refusal('Row 2 of column "v"'));
  expect(await stateOf(db)).toEqual([type, []]);
});

test('the row that is named may be in any chunk', async () => {
  const db = await openForTest({}, 'CREATE TABLE t (v INT)');
  const rows = Array.from({ length: 5000 }, (_, v) => ({ v: v === 4500 ? 0.5 : v }));
  await expect(db.insert('t', rows)).rejects.toMatchObject(refusal('Row 4501 of column "v" is 0.5'));
});

test.each([
  ['BIGINT', ['10.0', '1e3', 2 ** 60, null, -0], ['10', '1000', '1152921504606846976', null, '0']],
  ['INTEGER', Float64Array.of(-0, 3), ['0', '3']],
  ['INTEGER', '(2.00), (NULL)', ['2', null]],
  ['DECIMAL(4,1)', [10.75], ['10.8']],
  ['FLOAT', [16777217], ['16777216.0']],
  ['DATE', [NOON], ['2024-03-25']],
])('a declared %s takes values %#', async (type, values, expected) => {
  const db = await openForTest({}, `CREATE TABLE t (v ${type})`);
  await db.insert('t', await dataOf(db, values), create);
  expect(await stateOf(db)).toEqual([type, expected]);
});

test.each([
  [[10], [10.75], 'DOUBLE', ['10.0', '10.75']],
  [[ODD], [2n ** 64n], 'DECIMAL(38,0)', ['9007199254740993', '18446744073709551616']],
  [[ODD], '(0.25)', 'DECIMAL(21,2)', ['9007199254740993.00', '0.25']],
  [Int8Array.of(1), [300], 'BIGINT', ['1', '300']],
  [Float32Array.of(0.5), [0.1], 'DOUBLE', ['0.5', '0.1']],
  ['(1.25)', [0.125], 'DOUBLE', ['1.25', '0.125']],
  ['(1.25::DECIMAL(38, 2))', [0.125], 'DOUBLE', ['1.25', '0.125']],
  ['(1.25)', [100.5], 'DOUBLE', ['1.25', '100.5']],
  [days(), [NOON], 'TIMESTAMP', ['2024-03-25 00:00:00', '2024-03-25 12:00:00']],
])('an inferred column widens, and only with create, in case %#', async (first, second, type, expected) => {
  const db = await openForTest();
  await db.insert('t', await dataOf(db, first), create);
  await expect(db.insert('t', await dataOf(db, second))).rejects.toMatchObject(refusal('Row 1 of column "v"'));
  await db.insert('t', await dataOf(db, second), create);
  expect(await stateOf(db)).toEqual([type, expected]);
});

test.each([
  [Int8Array.of(1), [2], 'TINYINT', ['1', '2']],
  [[0.5], [Number.NaN, '6.02e23', 2 ** 70], 'DOUBLE', ['0.5', 'nan', '6.02e+23', '1.1805916207174113e+21']],
  [days(), [DAY], 'DATE', ['2024-03-25', '2024-03-25']],
  [[null], [1], 'BIGINT', [null, '1']],
  [[undefined], [NOON], 'TIMESTAMP', [null, '2024-03-25 12:00:00']],
  [[], [true], 'BOOLEAN', ['true']],
  ['(NULL::INTEGER)', ['a text of more than twelve bytes'], 'VARCHAR', [null, 'a text of more than twelve bytes']],
])('an inferred column has the type that its values need, in case %#', async (first, second, type, expected) => {
  const db = await openForTest();
  for (const values of [first, second]) await db.insert('t', await dataOf(db, values), create);
  expect(await stateOf(db)).toEqual([type, expected]);
});

test.each([
  [[ODD], [0.5]],
  [[0.5], [ODD]],
  [[0.5], [0.5, ODD]],
  [[0.5], [String(ODD)]],
  [[1], [0.5, ODD]],
  [[1], ['10.75']],
  [[1], ['x']],
  [[true], [2]],
  [days(), ['2024-03-25 12:00:00']],
  [[NOON], ['2024-03-25T12:00:00+02:00']],
])('where no type holds the old and the new values nothing changes, in case %#', async (first, second) => {
  const db = await openForTest();
  await db.insert('t', { v: first }, create);
  const before = await stateOf(db);
  await expect(db.insert('t', { v: second }, create)).rejects.toMatchObject({ code: 'CONVERSION' });
  expect(await stateOf(db)).toEqual(before);
});

test('a column of NULLs waits for values, and keeps a type that it has had values in', async () => {
  const db = await openForTest();
  for (const v of [null, null, 'x']) await db.insert('t', [{ v }], create);
  await db.exec('DELETE FROM t');
  await db.insert('t', [{ v: 1 }], create);
  expect(await stateOf(db)).toEqual(['VARCHAR', ['1']]);

  await db.exec('DROP TABLE t');
  await db.insert('t', [{ v: null }], create);
  await db.exec("UPDATE t SET v = 'x'");
  await db.insert('t', [{ v: 1 }], create);
  expect(await stateOf(db)).toEqual(['VARCHAR', ['x', '1']]);
});

test('columns that SQL made are declared', async () => {
  const db = await openForTest();
  await db.insert('t', [{ v: 1 }], create);
  await db.exec('CREATE TABLE copy AS FROM t; ALTER TABLE t ADD COLUMN w INT');
  await expect(db.insert('copy', [{ v: 0.5 }], create)).rejects.toMatchObject(refusal('"v"'));
  await expect(db.insert('t', [{ v: 0.5, w: 0.5 }], create)).rejects.toMatchObject(refusal('"w"'));
  expect(await stateOf(db)).toEqual(['BIGINT', ['1']]);
});

test('widening keeps indexes, deletes and renames, and is seen by statements but not by snapshots', async () => {
  const db = await openForTest();
  await db.insert('old', { was: [...Array(5000).keys(), ODD], w: new Array(5001).fill(null) }, create);
  await db.exec(`CREATE UNIQUE INDEX byV ON old (was); CREATE INDEX byBoth ON old (w, was); DELETE FROM old WHERE was > 4998;
    ALTER TABLE old RENAME TO t; ALTER TABLE t RENAME COLUMN was TO v`);
  const statement = await db.prepare('SELECT v, w FROM t WHERE v = ?');
  expect(await statement.rows([7])).toEqual([{ v: 7, w: null }]);
  const snapshot = db.snapshot();

  await expect(db.insert('t', [{ v: 0.5 }, { v: 7 }], create)).rejects.toMatchObject({ code: 'CONSTRAINT' });
  expect((await stateOf(db))[0]).toBe('BIGINT');
  await db.insert('t', [{ v: 0.5 }, { v: 7, w: 1 }], { create: true, onConflict: 'replace' });
  for (const _ of ['before a merge', 'after it']) {
    expect([await statement.rows([7]), await statement.rows([0.5])]).toEqual([[{ v: 7, w: 1 }], [{ v: 0.5, w: null }]]);
    expect(await arrays(db, 'SELECT count(*), sum(v) FROM t')).toEqual([[5000, (4998 * 4999) / 2 + 0.5]]);
    expect(await arrays(db, 'SELECT v FROM t WHERE w = 1')).toEqual([[7]]);
    await db.exec('CHECKPOINT');
  }
  expect(await arrays(snapshot, 'SELECT count(*), typeof(max(v)) FROM t')).toEqual([[4999, 'BIGINT']]);
  snapshot.close();
});

test('widening is rolled back with its transaction, and leaves no memory behind', async () => {
  const db = await openForTest();
  await db.insert('t', [{ v: 1 }], create);
  const { used } = db.memory();
  const failing = db.transaction(async (tx) => {
    await tx.insert('t', [{ v: 0.5 }], create);
    expect(await stateOf(tx)).toEqual(['DOUBLE', ['1.0', '0.5']]);
    throw 'undo';
  });
  await expect(failing).rejects.toBe('undo');
  expect(await stateOf(db)).toEqual(['BIGINT', ['1']]);
  expect(db.memory().used).toBe(used);
});

test('concurrent inserts widen in turn, and a watch sees the result', async () => {
  const db = await openForTest();
  const values = [null, 1, 2.5, 3];
  const seen = new Promise((resolve) => {
    db.watch('FROM t', (table) => table.numRows === 4 && resolve([...table.getChild('v')]), { onError() {} });
  });
  await Promise.all(values.map((v) => db.insert('t', [{ v }], create)));
  expect(await seen).toEqual(values);
});
