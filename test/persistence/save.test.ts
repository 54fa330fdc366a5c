import { expect, test } from 'vitest';
import { open } from '../../src/index.js';
import { serve } from '../io/http/server.js';
import { arrays, openForTest } from '../support/database.js';
import { evictEverything, openOnDiskForTest, SimulatedDisk } from '../support/simulated-disk.js';

const SETUP = "CREATE TABLE t (id INTEGER PRIMARY KEY, s VARCHAR); INSERT INTO t VALUES (1, 'a'), (2, NULL)";
const ROWS = [
  [1, 'a'],
  [2, null],
];

test('a copy opens from bytes, a buffer, a Blob and as a file, and changes to it stay in memory', async () => {
  const bytes = await (await openForTest({}, SETUP)).save();
  const padded = Buffer.concat([Buffer.alloc(3), bytes]).subarray(3);
  for (const from of [bytes, bytes.slice().buffer, new Blob([bytes]), padded]) {
    const db = await openForTest({ from });
    if (from === padded) padded.fill(0);
    expect(await arrays(db, 'FROM t')).toEqual(ROWS);
    await db.exec('UPDATE t SET id = id + 10; CHECKPOINT');
    expect(await arrays(await openForTest({ from: await db.save() }), 'SELECT id FROM t')).toEqual([[11], [12]]);
  }
  const db = await openOnDiskForTest(new SimulatedDisk(bytes.slice()), {}, 'INSERT INTO t VALUES (3, NULL)');
  await evictEverything(db);
  expect(await arrays(await openForTest({ from: await db.save() }), 'FROM t')).toEqual([...ROWS, [3, null]]);
  await expect((await openForTest({ from: bytes, readOnly: true })).exec('DELETE FROM t')).rejects.toMatchObject({
    code: 'DENIED',
  });
});

test('a copy of an empty database opens, but no bytes at all do not', async () => {
  expect(await arrays(await openForTest({ from: await (await openForTest()).save() }), 'SHOW TABLES')).toEqual([]);
  await expect(open({ from: new Uint8Array(0) })).rejects.toMatchObject({ code: 'CORRUPT' });
});

test('a copy is of the version at the call, and takes none of the memory for good', async () => {
  const db = await openForTest({}, 'CREATE TABLE t AS FROM range(300000); DELETE FROM t WHERE range < 10');
  const { used } = db.memory();
  await db.save();
  await expect(db.save({ signal: AbortSignal.abort(new Error('no')) })).rejects.toThrow('no');
  expect(db.memory().used).toBe(used);
  const saving = db.save();
  await db.exec('DROP TABLE t');
  expect(await arrays(await openForTest({ from: await saving }), 'SELECT count(*) FROM t')).toEqual([[299_990]]);
});

test('a copy holds nothing that was deleted, hidden behind a NULL, or temporary', async () => {
  const secret = 1234.5678;
  const db = await openForTest(
    {},
    `CREATE TEMP TABLE pay AS SELECT i, ${secret}::DOUBLE AS salary, 'secret ' || i AS note FROM range(5000) r(i);
    CREATE TABLE shown AS SELECT salary + (CASE WHEN i = 0 THEN 1 END) AS salary, nullif(salary, ${secret}) AS other FROM pay;
    CREATE TABLE notes AS SELECT if(i < 9, note, 'open') AS note FROM pay; DELETE FROM notes WHERE note <> 'open'`,
  );
  const bytes = Buffer.from(await db.save());
  expect(bytes.includes(Buffer.from(new Float64Array([secret + 1]).buffer))).toBe(true);
  for (const hidden of ['secret', 'pay', Buffer.from(new Float64Array([secret]).buffer)])
    expect(bytes.includes(hidden)).toBe(false);
});

test('a URL is read by ranges, and only for the columns of a query', async () => {
  const columns = Array.from({ length: 20 }, (_, column) => `i + ${column}.5::DOUBLE AS c${column}`);
  const bytes = await (await openForTest({}, `CREATE TABLE t AS SELECT ${columns} FROM range(50000) r(i)`)).save();
  const server = await serve({ 'shop.db': bytes });
  const db = await openForTest({ from: new URL(server.url('shop.db')) });
  expect(server.requests).toHaveLength(2);
  expect(await arrays(db, 'SELECT max(c7) FROM t')).toEqual([[50_006.5]]);
  expect(server.requests).toHaveLength(3);
  expect(server.bytesSent).toBeLessThan(bytes.length * 0.06);
  server.files['shop.db'] = bytes.toReversed();
  await expect(db.exec('SELECT max(c8) FROM t')).rejects.toMatchObject({ code: 'IO' });
  await expect(open({ from: server.url('none.db') })).rejects.toMatchObject({ code: 'IO' });
});

test('names and labels come back as they were, even with half of a surrogate pair or a byte order mark', async () => {
  const names = ['\ud800', '\ud801', '\ufeffa', 'a'];
  const db = await openForTest();
  for (const name of names) await db.insert(name, [{ [name]: 1 }], { create: true });
  const copy = await openForTest({ from: await db.save() });
  for (const name of names) expect(await copy.rows(`FROM "${name}"`)).toEqual([{ [name]: 1 }]);
});
