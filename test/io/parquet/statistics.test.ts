import { deserializeTCompactProtocol } from 'hyparquet/src/thrift.js';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { ByteWriter } from 'hyparquet-writer/src/bytewriter.js';
import { serializeTCompactProtocol } from 'hyparquet-writer/src/thrift.js';
import { expect, test } from 'vitest';
import { arrays, openForTest } from '../../support/database.js';
import { fixture } from '../files/support.js';

const bytesOf = (array) => new Uint8Array(array.buffer);
const int = (value) => bytesOf(Int32Array.of(value));
const double = (value) => bytesOf(Float64Array.of(value));
const text = (value) => new TextEncoder().encode(value);

/** A file of one column `v`, with two rows in each group, whose statistics are replaced. */
function fileWith(column, statistics, footerFields = {}) {
  const file = parquetWriteBuffer({ columnData: [{ name: 'v', ...column }], rowGroupSize: 2 });
  const view = new DataView(file);
  const offset = file.byteLength - 8 - view.getUint32(file.byteLength - 8, true);
  const footer = deserializeTCompactProtocol({ view, offset });
  for (const [group, { oldMax, oldMin, nulls, max, min, nans }] of statistics.entries()) {
    const fields = { field_1: oldMax, field_2: oldMin, field_3: nulls, field_5: max, field_6: min, field_9: nans };
    footer.field_4[group].field_1[0].field_3.field_12 = fields;
  }
  const writer = new ByteWriter();
  serializeTCompactProtocol(writer, { ...footer, ...footerFields });
  writer.appendUint32(writer.offset);
  return Buffer.concat([new Uint8Array(file, 0, offset), writer.getBytes(), text('PAR1')]);
}

const INTEGERS = { type: 'INT32', data: [1, 5, 1, 5] };
const DOUBLES = { type: 'DOUBLE', data: [1, 5, 1, 5] };
const WITHOUT_ONE = { min: int(4), max: int(5) };

async function countOf(file, where) {
  const db = await openForTest();
  db.register('t.parquet', file);
  return (await arrays(db, `SELECT count(*) FROM 't.parquet' WHERE ${where}`))[0][0];
}

test('statistics that can be true are trusted', async () => {
  expect(await countOf(fileWith(INTEGERS, [WITHOUT_ONE]), 'v = 1')).toBe(1);
});

test.each([
  ['reversed bounds', INTEGERS, [{ min: int(5), max: int(1) }], 'v = 1'],
  ['reversed old bounds', INTEGERS, [{ oldMin: int(5), oldMax: int(1) }], 'v = 1'],
  ['plausible bounds beside reversed ones', INTEGERS, [WITHOUT_ONE, { min: int(5), max: int(1) }], 'v = 1'],
  ['bounds of another width', INTEGERS, [{ min: double(0), max: double(5) }], 'v = 1'],
  ['bounds in an unknown order', INTEGERS, [WITHOUT_ONE], 'v = 1', { field_7: [{ field_9: {} }] }],
  ['a minimum beside a maximum of NaN', DOUBLES, [{ min: double(5), max: double(NaN) }], 'v = 1'],
  ['a maximum beside a minimum of NaN', DOUBLES, [{ min: double(NaN), max: double(1) }], 'v = 5'],
  ['more NaNs than rows', DOUBLES, [{ min: double(4), max: double(5), nans: 3n }], 'v = 1'],
  ['more NULLs than rows', INTEGERS, [{ ...WITHOUT_ONE, nulls: 3n }], 'v = 1'],
  ['fewer NULLs than none', INTEGERS, [{ ...WITHOUT_ONE, nulls: -1n }], 'v = 1'],
  ['only NULLs, with bounds', INTEGERS, [{ min: int(1), max: int(5), nulls: 2n }], 'v = 1'],
  ['NULLs in a required column', { ...INTEGERS, nullable: false }, [{ nulls: 2n }], 'v = 1'],
  ['reversed text', { type: 'STRING', data: ['a', 'z', 'a', 'z'] }, [{ min: text('z'), max: text('a') }], "v = 'a'"],
  [
    'old bounds of text, whose bytes were compared as signed',
    { type: 'STRING', data: ['a', 'é', 'a', 'é'] },
    [{ oldMin: text('é'), oldMax: text('é') }],
    "v = 'a'",
  ],
])('%s rule out no row', async (_, column, statistics, where, footerFields) => {
  expect(await countOf(fileWith(column, statistics, footerFields), where)).toBe(2);
});

test("fastparquet's bounds of a categorical column rule out no row", async () => {
  expect(await countOf(fixture('reversed-statistics.parquet'), 'icat = 10')).toBe(13);
  const categories = { ...INTEGERS, encoding: 'RLE_DICTIONARY' };
  const file = fileWith(categories, [WITHOUT_ONE], { field_6: 'fastparquet-python version 2025.12.0' });
  expect(await countOf(file, 'v = 1')).toBe(2);
});
