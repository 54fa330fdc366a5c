import { readFileSync } from 'node:fs';
import { tableFromArrays, tableFromIPC, tableToIPC } from 'apache-arrow';
import { expect, test } from 'vitest';
import { arrays, openForTest } from '../../support/database.js';
import { askOracle, openOracle } from '../../support/oracle.js';
import { failure, fixture, registerCounted } from './support.js';

const VEGA = 'node_modules/vega-datasets/data';

/** What fixtures/make.py puts in each row, as SQL. */
const FLAT = {
  half: '(range / 4 - 2)::FLOAT',
  view: "repeat('é', range)",
  fixed: "lpad(range::VARCHAR, 3, '0')::BLOB",
  narrow: '(range * -0.01)::DECIMAL(5, 2)',
  wide: '(range::HUGEINT * -10000000000000000000000000)::DECIMAL(30, 0)',
  instant: 'make_timestamp_ns(range * 1001 - 20000)',
};
const ONLY_ARROW = {
  list: "['a string that is not inlined']",
  span: 'to_milliseconds(range * -1500)',
  day: "DATE '1970-01-01' + range::INTEGER",
  moment: 'epoch_ms(range * 86400000 + range // 39)',
};

test.each([
  ['lz4.feather', { ...FLAT, ...ONLY_ARROW }],
  ['zstd.arrows', { ...FLAT, ...ONLY_ARROW }],
  // Its timestamps are of the type INT96.
  ['rare.parquet', { ...FLAT, instant: 'make_timestamp(range - 20)' }],
])('%s has the types and values that went in', async (name, columns) => {
  const [db, oracle] = [await openForTest(), await openOracle()];
  db.register(name, fixture(name));
  const select = `SELECT ${Object.keys(columns).map((column) => `typeof("${column}"), "${column}"::VARCHAR`)}`;
  const made = Object.entries(columns).map(([column, sql]) => `if(range % 7 = 3, NULL, ${sql}) AS "${column}"`);
  const expected = await oracle.runAndReadAll(`${select} FROM (SELECT ${made} FROM range(40))`);
  expect(await arrays(db, `${select} FROM '${name}'`)).toEqual(expected.getRows());
});

test.each(['union', 'runs'])('the Arrow column %s is refused by name', async (column) => {
  const db = await openForTest();
  db.register('data', fixture('lz4.feather'));
  await expect(db.rows(`SELECT "${column}" FROM read_arrow('data')`)).rejects.toMatchObject(
    failure('UNSUPPORTED', `data: column "${column}"`),
  );
});

test('dictionaries may grow, be replaced and hold NULL, in a file and in bytes', async () => {
  const db = await openForTest();
  db.register('t.arrows', fixture('dictionaries.arrows'));
  await db.insert('t', fixture('dictionaries.arrows'), { create: true });
  for (const from of ['t', "'t.arrows'"])
    expect((await arrays(db, `FROM ${from}`)).flat()).toEqual([null, 'a', 'b', null, 'a', 'c']);
});

test('a stream without its end marker needs an option', async () => {
  const db = await openForTest();
  db.register('t.arrows', fixture('dictionaries.arrows').subarray(0, -8));
  await expect(db.rows("FROM 't.arrows'")).rejects.toMatchObject(failure('IO', 'allow_unfinished'));
  expect(await db.rows("FROM read_arrow('t.arrows', allow_unfinished = true)")).toHaveLength(6);
});

test('only the needed columns of an Arrow file are read', async () => {
  const db = await openForTest();
  const bytes = tableToIPC(
    tableFromArrays({ a: new Float64Array(2 ** 18), b: new Int8Array(2 ** 18).fill(1) }),
    'file',
  );
  const { rows, bytesRead } = await registerCounted(db, 't.arrow', bytes)("SELECT sum(b) FROM 't.arrow'");
  expect([rows, bytesRead < bytes.length / 4]).toEqual([[[2 ** 18]], true]);
});

test("vega's Parquet file agrees with DuckDB", async () => {
  const [db, oracle] = [await openForTest({ threads: 2 }), await openOracle()];
  const sql = `SELECT origin, count(*), sum(delay)::BIGINT, sum(distance * minute(date))::BIGINT, max(destination), min(date)::VARCHAR
    FROM '${VEGA}/flights-3m.parquet' GROUP BY origin ORDER BY origin`;
  expect(await db.rows(sql, [], { rowMode: 'array', bigints: 'always' })).toEqual(await askOracle(oracle, sql));
});

test("vega's Arrow file agrees with apache-arrow", async () => {
  const db = await openForTest();
  const columnsOf = (table) =>
    table.schema.fields.map(({ name, type }) => [
      name,
      `${type}`,
      Buffer.from(table.getChild(name).toArray().slice().buffer).toString('base64'),
    ]);
  const path = `${VEGA}/flights-200k.arrow`;
  expect(columnsOf(await db.query(`FROM '${path}'`))).toEqual(columnsOf(tableFromIPC(readFileSync(path))));
});
