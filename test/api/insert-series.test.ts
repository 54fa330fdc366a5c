import { tableFromArrays, tableToIPC } from 'apache-arrow';
import { expect, test } from 'vitest';
import { arrays, openForTest } from '../support/database.js';

const TABLE = 'CREATE TABLE t (id INTEGER PRIMARY KEY, tags VARCHAR[])';
const idsIn = async (db) => (await arrays(db, 'SELECT id FROM t ORDER BY id')).flat();

function* numbered(count, last) {
  for (let id = 0; id < count; id++) yield { id };
  if (last) yield last;
}

test('an object is one row, unless all its values are arrays', async () => {
  const db = await openForTest({}, TABLE);
  expect(await db.insert('t', { tags: ['a', 'b'], id: 1 })).toEqual({ changes: 1 });
  expect(await db.insert('t', { id: [2, 3], tags: undefined })).toEqual({ changes: 2 });
  await db.insert('t', (await db.query('SELECT 4 AS id')).get(0));
  await db.insert('t', Object.create({ id: 5 }));
  expect(await idsIn(db)).toEqual([1, 2, 3, 4, 5]);
  await db.insert('u', { schema: { fields: 1 }, note: null }, { create: true });
  expect(await db.rows('FROM u')).toEqual([{ schema: { fields: 1 }, note: null }]);
});

test('a schema is named apart from its table, and neither is read as SQL', async () => {
  const db = await openForTest({}, 'CREATE SCHEMA "a.b"');
  await db.insert({ schema: 'A.B', name: 'c"d' }, { n: 1 }, { create: true });
  await db.insert({ schema: 'temp', name: 'e' }, { n: 2 }, { create: true });
  await db.insert({ name: 'e' }, { n: 3 });
  expect(await arrays(db, 'FROM "a.b"."c""d" UNION ALL FROM temp.e')).toEqual([[1], [2], [3]]);
  for (const table of [{ schema: 'x', name: 'e' }, { schema: 'main' }, { name: 'e', shema: 'temp' }, null, 1, ''])
    await expect(db.insert(table, { n: 1 }, { create: true })).rejects.toMatchObject({ code: 'BINDER' });
});

test('an iterable mixes rows and batches, in order', async () => {
  const db = await openForTest({}, 'CREATE TABLE t (id INTEGER)');
  const arrow = (id) => tableFromArrays({ id: Int32Array.of(id) });
  const items = [
    [{ id: 1 }],
    { id: 2 },
    [],
    { id: [3] },
    arrow(4),
    arrow(5).batches[0],
    tableToIPC(arrow(6)),
    { id: 7 },
  ];
  for (const series of [items, new Set(items), items.values(), ReadableStream.from(items)]) {
    expect(await db.insert('t', series)).toEqual({ changes: 7 });
    expect((await arrays(db, 'DELETE FROM t RETURNING id')).flat()).toEqual([1, 2, 3, 4, 5, 6, 7]);
  }
  expect(await db.insert('t', arrow(1).batches)).toEqual({ changes: 1 });
  expect(await db.insert('t', new Set())).toEqual({ changes: 0 });
  expect(await db.insert('t', db.stream('SELECT range AS id FROM range(20000)'))).toEqual({ changes: 20000 });
});

test('types widen from batch to batch, and a source may reuse its buffer', async () => {
  const db = await openForTest();
  function* source() {
    const n = new Int32Array(1);
    for (n[0] = 1; n[0] < 3; n[0]++) yield { n };
    yield { n: 0.5 };
  }
  await db.insert('u', source(), { create: true });
  expect(await arrays(db, 'FROM u')).toEqual([[1], [2], [0.5]]);
});

test('a series is atomic, and its errors count rows from its start', async () => {
  const db = await openForTest({}, TABLE);
  await expect(db.insert('t', numbered(40_000, { id: 0.5 }))).rejects.toThrow('Row 40001 of column "id"');
  await expect(db.insert('t', numbered(40_000, { id: 0 }))).rejects.toMatchObject({ code: 'CONSTRAINT' });
  const own = new RangeError('the source broke');
  async function* broken() {
    yield { id: [1] };
    expect(await idsIn(db)).toEqual([]);
    throw own;
  }
  await expect(db.insert('t', broken())).rejects.toBe(own);
  expect(await idsIn(db)).toEqual([]);
});

test('a source is closed when the call fails, and one that is stuck does not hold the call', async () => {
  const db = await openForTest({}, TABLE);
  let isClosed = false;
  function* endless(item) {
    try {
      for (;;) yield item;
    } finally {
      isClosed = true;
    }
  }
  await expect(db.insert('t', endless({ id: [1] }))).rejects.toMatchObject({ code: 'CONSTRAINT' });
  expect(isClosed).toBe(true);
  const stuck = { [Symbol.asyncIterator]: () => ({ next: () => new Promise(() => {}) }) };
  for (const source of [stuck, endless([])])
    await expect(db.insert('t', source, { signal: AbortSignal.timeout(10) })).rejects.toThrow('timeout');
  const last = expect(db.insert('t', stuck)).rejects.toMatchObject({ code: 'CLOSED' });
  await db.close();
  await last;
});

test('a source that waits for another write gets an error, and no deadlock', async () => {
  const db = await openForTest({}, `${TABLE}; SET transaction_timeout = 10`);
  async function* writing(writer) {
    yield await writer.insert('t', { id: 1 });
  }
  await expect(db.insert('t', writing(db))).rejects.toMatchObject({ code: 'TRANSACTION' });
  await expect(db.transaction((tx) => tx.insert('t', writing(tx)))).rejects.toMatchObject({ code: 'TRANSACTION' });
});
