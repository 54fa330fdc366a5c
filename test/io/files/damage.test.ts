import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { openForTest } from '../../support/database.js';
import { checkProperty } from '../../support/property.js';
import { indexedParquet } from '../parquet/support.js';
import { duckdbParquet, fixture } from './support.js';

const RUNS = Number(process.env.FILE_RUNS ?? 40);
const FLAT = 'half, view, fixed, narrow, wide, instant';
const MIXED = `SELECT nullif(range, 5) AS n, 'word ' || range % 3 AS word, range % 2 = 0 AS even, range / 7 AS part,
  'text ' || range AS text FROM range(100)`;
const NESTED = `SELECT range(range % 4) AS list, MAP {'k' || range % 3: [nullif(range, 5)]} AS map,
  if(range % 5 > 0, {a: range, b: [{c: 'text ' || range}, NULL]}, NULL) AS struct FROM range(100)`;

const INDEXED = {
  id: ['INT32', (row) => row, { bloomFilter: true, codec: 'UNCOMPRESSED' }],
  text: ['STRING', (row) => (row % 9 ? `text ${row}` : null), { encoding: 'DELTA_BYTE_ARRAY', codec: 'UNCOMPRESSED' }],
};

describe.each([
  ['nested.parquet', '*', () => duckdbParquet(NESTED, 'COMPRESSION uncompressed')],
  ['nested.arrows', '*', () => fixture('nested.arrows')],
  ['rare.parquet', FLAT, () => fixture('rare.parquet')],
  ['plain.parquet', '*', () => duckdbParquet(MIXED, 'COMPRESSION uncompressed')],
  ['snappy.parquet', '*', () => duckdbParquet(MIXED, 'PARQUET_VERSION v2')],
  ['gzip.parquet', '*', () => duckdbParquet(MIXED, 'COMPRESSION gzip')],
  ['deltas.parquet', '*', () => duckdbParquet(MIXED, 'PARQUET_VERSION v2, COMPRESSION uncompressed')],
  ['zstd.parquet', '*', () => duckdbParquet(`SELECT repeat(text, n % 9) || part FROM (${MIXED})`, 'COMPRESSION zstd')],
  ['lz4.parquet', '*', () => duckdbParquet(MIXED, 'COMPRESSION lz4')],
  ['indexed.parquet', '*', () => indexedParquet(700, 700, INDEXED), "WHERE id IN (3, 690) AND text <> ''"],
  ['lz4.feather', FLAT, () => fixture('lz4.feather')],
  ['zstd.arrows', FLAT, () => fixture('zstd.arrows')],
  ['dictionaries.arrows', '*', () => fixture('dictionaries.arrows')],
])('%s', (name, columns, make, filter = '') => {
  /** Gives the error, if there is one. */
  async function read(db, bytes) {
    db.register(name, bytes);
    const { used } = db.memory();
    const error = await db.exec(`SELECT ${columns} FROM '${name}' ${filter}`).then(
      () => undefined,
      (thrown) => thrown,
    );
    expect(db.memory().used).toBe(used);
    return error;
  }

  test('is refused wherever it is cut off', async () => {
    const [db, bytes] = [await openForTest(), await make()];
    expect(await read(db, bytes)).toBeUndefined();
    const property = fc.asyncProperty(fc.nat(bytes.length - 1), async (length) => {
      expect(await read(db, bytes.subarray(0, length))).toMatchObject({
        code: 'IO',
        message: expect.stringContaining(name),
      });
    });
    await checkProperty(property, RUNS);
  });

  test('with a wrong byte is read, or refused by name', async () => {
    const [db, bytes] = [await openForTest(), await make()];
    const wrong = fc.oneof(fc.constantFrom(0, 1, 0x7f, 0x80, 0xff), fc.nat(255));
    const property = fc.asyncProperty(fc.noBias(fc.nat(bytes.length - 1)), wrong, async (index, byte) => {
      const error = await read(db, bytes.with(index, byte));
      // A column may have lost its name.
      if (!error || (error.code === 'BINDER' && (columns !== '*' || filter))) return;
      expect(error).toMatchObject({
        code: expect.stringMatching(/^(IO|CONVERSION|UNSUPPORTED)$/),
        message: expect.stringContaining(name),
      });
    });
    await checkProperty(property, RUNS);
  });
});
