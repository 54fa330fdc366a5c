import { tableFromIPC, Vector } from 'apache-arrow';
import { expect, test } from 'vitest';
import { openForTest } from '../../support/database.js';

const QUERY = `SELECT
    CASE WHEN i % 7 > 0 THEN list_transform(range(i % 4), lambda x: nullif(x + i, 9)::INTEGER) END AS list,
    CASE WHEN i % 5 > 0 THEN ['a text that is not short ' || i, NULL]::VARCHAR[2] END AS pair,
    CASE WHEN i % 3 > 0 THEN {flag: i % 2 = 0, inner: {tags: CASE WHEN i > 10 THEN [[i::VARCHAR], []] END}} END AS struct,
    CASE WHEN i % 11 > 0 THEN MAP {'k' || i: [i / 2]} END AS map
  FROM (SELECT range::INTEGER AS i FROM range($1)) ORDER BY i`;

function plain(value) {
  if (value === null || typeof value !== 'object') return value;
  if (value instanceof Vector) return [...value].map(plain);
  const entries = [...value].map(([key, part]) => [key, plain(part)]);
  return value.constructor.name === 'MapRow' ? new Map(entries) : Object.fromEntries(entries);
}

test.each([0, 1, 100])('%i nested values reach Arrow as they reach rows, over many chunks', async (count) => {
  const db = await openForTest({ threads: 1 }, 'SET chunk_rows = 3');
  const expected = await db.rows(QUERY, [count]);
  for (const table of [await db.query(QUERY, [count]), tableFromIPC(await db.ipc(QUERY, [count]))]) {
    expect(table.schema.fields.map(String)).toEqual([
      'list: List<Int32>',
      'pair: FixedSizeList[2]<Utf8>',
      'struct: Struct<{flag:Bool, inner:Struct<{tags:List<List<Utf8>>}>}>',
      'map: Map<{key:Utf8, value:List<Float64>}>',
    ]);
    expect(table.toArray().map(plain)).toEqual(expected);
  }
});

test('the offsets of lists start again in each batch', async () => {
  const db = await openForTest({ threads: 1 });
  const lasts = [];
  let rows = 0;
  for await (const batch of db.stream('SELECT [i::INTEGER, 1] FROM range(140000) t(i)')) {
    rows += batch.numRows;
    lasts.push([plain(batch.getChildAt(0).get(batch.numRows - 1)), [rows - 1, 1]]);
  }
  expect(lasts.length).toBeGreaterThan(1);
  for (const [actual, expected] of lasts) expect(actual).toEqual(expected);
});

test('the parts of a held result count against the memory limit', async () => {
  const db = await openForTest({ threads: 1, memoryLimit: 32 * 2 ** 20 });
  // As they are packed, these take 4 MB.
  const blobs = "SELECT list_transform(range(100), lambda x: ''::BLOB) FROM range(10000)";
  await expect(db.rows(blobs)).rejects.toMatchObject({ code: 'OUT_OF_MEMORY' });
  expect((await db.query(blobs)).numRows).toBe(10_000);
  const padded = 'SELECT NULL::DOUBLE[100] FROM range(100000)';
  await expect(db.query(padded)).rejects.toMatchObject({ code: 'OUT_OF_MEMORY' });
});
