import * as arrow from 'apache-arrow';
import { expect, test } from 'vitest';
import { TypeId } from '../../../src/io/arrow/arrow-shapes.js';
import { ownTable } from '../../support/answers.js';
import { arrays, openForTest } from '../../support/database.js';
import { fixture } from '../files/support.js';

const create = { create: true };
const SOURCE = `CREATE TABLE source AS SELECT
    CASE WHEN i % 7 > 0 THEN list_transform(range(i % 4), lambda x: nullif(x + i, 9)) END AS list,
    CASE WHEN i % 5 > 0 THEN ['a text that is not short ' || i, NULL]::VARCHAR[2] END AS pair,
    CASE WHEN i % 3 > 0 THEN {flag: i % 2 = 0, deep: {tags: CASE WHEN i > 10 THEN [[i::VARCHAR], []] END}} END AS s,
    CASE WHEN i % 11 > 0 THEN MAP {'k' || i: [i / 2], 'z': NULL} END AS m,
    {i: i}::JSON AS j, [[i]::JSON, NULL] AS js
  FROM range(40) t(i); SET chunk_rows = 7`;

/** Data of types that apache-arrow cannot make. */
function vectorOf(type, length, rest) {
  return { type, data: [{ type, length, offset: 0, nullCount: 0, ...rest }] };
}

function listsOf(typeId, length, buffers, child = arrow.makeVector(Int32Array.of(10, 11, 12, 13))) {
  return vectorOf({ typeId, children: [{ name: '', type: child.type }] }, length, { ...buffers, children: child.data });
}

test('nested values come back from a table, a slice of it, IPC bytes and a file', async () => {
  const db = await openForTest({}, SOURCE);
  const [table, bytes] = [await db.query('FROM source'), await db.ipc('FROM source')];
  await db.insert('whole', table, create);
  await db.insert('slice', table.slice(13, 35), create);
  await db.insert('bytes', bytes, create);
  db.register('n.arrows', bytes);
  const expected = await ownTable(db, 'source');
  for (const source of ['whole', 'bytes', "'n.arrows'"]) expect(await ownTable(db, source)).toEqual(expected);
  expect((await ownTable(db, 'slice')).rows).toEqual(expected.rows.slice(13, 35));
});

test('dictionaries lie in lists, and lists in dictionaries', async () => {
  const db = await openForTest();
  const tags = [['a', 'b'], null, ['b', null], []];
  const coded = new arrow.Dictionary(new arrow.Utf8(), new arrow.Int8());
  const inner = arrow.vectorFromArray(tags, new arrow.List(new arrow.Field('tag', coded, true)));
  const type = new arrow.Dictionary(inner.type, new arrow.Int32());
  const outer = arrow.makeVector(arrow.makeData({ type, data: Int32Array.of(2, 2, 0, 1), dictionary: inner }));
  await db.insert('t', { inner, outer }, create);
  await db.insert('t', arrow.tableToIPC(new arrow.Table({ inner })));
  expect(await arrays(db, 'FROM t')).toEqual([
    ...[2, 2, 0, 1].map((code, row) => [tags[row], tags[code]]),
    ...tags.map((list) => [list, null]),
  ]);
});

test('large lists, and views that overlap', async () => {
  const db = await openForTest();
  const large = listsOf(TypeId.LargeList, 3, { valueOffsets: BigInt64Array.of(1n, 2n, 2n, 4n) });
  const views = listsOf(TypeId.ListView, 3, { valueOffsets: Int32Array.of(2, 0, 1), values: Int32Array.of(2, 0, 2) });
  await db.insert('t', { large, views }, create);
  expect(await arrays(db, 'FROM t')).toEqual([
    [[11], [12, 13]],
    [[], []],
    [
      [12, 13],
      [11, 12],
    ],
  ]);
});

test('a Date64 in a list keeps its time of day', async () => {
  const db = await openForTest();
  const dates = arrow.makeVector(arrow.makeData({ type: new arrow.DateMillisecond(), data: BigInt64Array.of(5n) }));
  await db.insert('t', { v: listsOf(TypeId.List, 1, { valueOffsets: Int32Array.of(0, 1) }, dates) }, create);
  expect(await arrays(db, 'FROM t')).toEqual([[[new Date(5)]]]);
});

test.each([
  [0, 5, 5],
  [3, 1, 4],
  [-1, 1, 2],
  [0, 1],
])('the offsets %i, %i are damage', async (...offsets) => {
  const db = await openForTest();
  const v = listsOf(TypeId.List, 2, { valueOffsets: Int32Array.from(offsets) });
  await expect(db.insert('t', { v }, create)).rejects.toMatchObject({
    code: 'CONVERSION',
    message: expect.stringContaining('damaged'),
  });
});

test('parts are not rounded unseen, and widen an inferred type', async () => {
  const db = await openForTest({}, 'CREATE TABLE declared (v STRUCT(a INTEGER[]))');
  const fraction = await db.query('SELECT {b: NULL::DATE, a: [0.5::DOUBLE]} AS v');
  await expect(db.insert('declared', fraction)).rejects.toMatchObject({ code: 'CONVERSION' });
  await db.insert('t', await db.query('SELECT {a: [1]} AS v'), create);
  await db.insert('t', fraction, create);
  expect((await ownTable(db, 't')).columns).toEqual(['v STRUCT(a DOUBLE[], b DATE)']);
});

test('a file may have large lists, views and dictionaries within dictionaries', async () => {
  const db = await openForTest();
  db.register('nested.arrows', fixture('nested.arrows'));
  // What fixtures/make.py puts in each row.
  const at = (row, value) => (row % 7 === 3 ? null : value);
  const words = (row) => at(row, new Array(row % 4).fill(`w${row % 3}`));
  expect(await arrays(db, "FROM 'nested.arrows'")).toEqual(
    Array.from({ length: 40 }, (_, row) => [
      at(row, [[row], null]),
      words(39 - row),
      at(row, { m: new Map([[row, [1, null]]]) }),
    ]),
  );
});
