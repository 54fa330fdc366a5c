import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ArrowWriter } from '../../../src/io/arrow/arrow-writer.js';
import { loadArrow } from '../../../src/io/arrow/load-arrow.js';
import { toIpc } from '../../../src/io/arrow/to-ipc.js';
import { Pacer } from '../../../src/io/files/pacer.js';
import { INTEGER, VARCHAR } from '../../../src/types/sql-type.js';
import { Chunk } from '../../../src/wasm/chunk.js';
import { Selection } from '../../../src/wasm/selection.js';
import { vectorOf } from '../../../src/wasm/values.js';
import { ConstantVector } from '../../../src/wasm/vector.js';
import { checkProperty } from '../../support/property.js';
import { appendPieces, heap, randomTable, scratch } from '../random-tables.js';

const arrow = await loadArrow();
const write = (columns, pieces) => appendPieces(new ArrowWriter(arrow, heap, columns), columns, pieces);
const ipcOf = (table) => toIpc(arrow, table, new Pacer(undefined));
const viaIpc = async (table) => arrow.tableFromIPC(await ipcOf(table));
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

const ARROW_TYPES = {
  NULL: 'Int32',
  BOOLEAN: 'Bool',
  TINYINT: 'Int8',
  SMALLINT: 'Int16',
  INTEGER: 'Int32',
  BIGINT: 'Int64',
  DOUBLE: 'Float64',
  VARCHAR: 'Utf8',
  DATE: 'Date32<DAY>',
  TIMESTAMP: 'Timestamp<MICROSECOND>',
};

/** Arrow's getters round timestamps and drop a leading U+FEFF, so those two are read from its buffers. */
function sqlValue(vector, row) {
  const [{ values, valueOffsets }] = vector.data;
  if (!vector.isValid(row)) return null;
  if (arrow.DataType.isTimestamp(vector.type)) return values[row];
  if (arrow.DataType.isUtf8(vector.type))
    return decoder.decode(values.subarray(valueOffsets[row], valueOffsets[row + 1]));
  const value = vector.get(row);
  if (arrow.DataType.isDecimal(vector.type)) return BigInt(String(value));
  if (arrow.DataType.isDate(vector.type)) return value / 86_400_000;
  return typeof value === 'boolean' ? Number(value) : value;
}

function rowsOf({ batches }) {
  return batches.flatMap((batch) =>
    Array.from({ length: batch.numRows }, (_, row) =>
      batch.schema.fields.map((_, column) => sqlValue(batch.getChildAt(column), row)),
    ),
  );
}

test('every type reaches Arrow, and survives IPC', async () => {
  await checkProperty(
    fc.asyncProperty(randomTable, async ({ columns, pieces }) => {
      const written = write(columns, pieces).finish();
      for (const table of [written, await viaIpc(written)]) {
        expect(rowsOf(table)).toEqual(pieces.flat());
        for (const [index, { name, type }] of columns.entries()) {
          const field = table.schema.fields[index];
          expect(field.name).toBe(name);
          if (type.name !== 'DECIMAL') expect(String(field.type)).toBe(ARROW_TYPES[type.name]);
          else expect(field.type).toMatchObject({ precision: type.precision, scale: type.scale, bitWidth: 128 });
          expect(table.getChildAt(index).nullCount).toBe(pieces.flat().filter((row) => row[index] === null).length);
        }
      }
      const buffers = written.batches[0].data.children.flatMap((child) => child.buffers.filter(Boolean));
      expect(buffers.filter(({ buffer }) => buffer instanceof SharedArrayBuffer)).toEqual([]);
    }),
  );
});

test('a stream takes what was appended since its last take, and earlier batches stay as they were', () => {
  checkProperty(
    fc.property(randomTable, ({ columns, pieces }) => {
      const writer = write(columns, []);
      const batches = pieces.map((rows) => {
        expect(appendPieces(writer, columns, [rows, rows]).bufferedRows).toBe(rows.length * 2);
        return writer.takeBatch();
      });
      expect(writer.bufferedRows).toBe(0);
      expect(batches.map((batch) => rowsOf({ batches: [batch] }))).toEqual(pieces.map((rows) => [...rows, ...rows]));
    }),
    50,
  );
});

test('100,000 chunks of one row make two batches', async () => {
  const rows = Array.from({ length: 100_000 }, (_, row) => [row % 70_000 === 69_999 ? null : row]);
  const writer = write(
    [{ name: 'n', type: INTEGER }],
    rows.map((row) => [row]),
  );
  expect(writer.bufferedRows).toBe(100_000);
  const table = writer.finish();
  expect(table.batches.map((batch) => batch.numRows)).toEqual([65_536, 34_464]);
  expect([...(await viaIpc(table)).getChildAt(0)]).toEqual(rows.flat());
});

test('selected and constant vectors come out flat', () => {
  const columns = [
    { name: 'a', type: VARCHAR },
    { name: 'b', type: INTEGER },
  ];
  const vectors = [
    vectorOf(scratch, VARCHAR, ['x', null, 'z']),
    new ConstantVector(vectorOf(scratch, INTEGER, [7]), 3, scratch),
  ];
  const writer = write(columns, []);
  writer.append(new Chunk(vectors, 3).select(Selection.range(1, 2, scratch)), scratch);
  expect(rowsOf(writer.finish())).toEqual([
    [null, 7],
    ['z', 7],
  ]);
});

test('repeated names keep their own types', async () => {
  const table = write(
    [
      { name: 'a', type: INTEGER },
      { name: 'a', type: VARCHAR },
    ],
    [[[1, 'x']]],
  ).finish();
  const reader = arrow.RecordBatchReader.from(await ipcOf(table)).open();
  for (const { schema } of [table, table.batches[0], reader]) {
    expect(schema.fields.map(String)).toEqual(['a: Int32', 'a: Utf8']);
  }
  expect(rowsOf(table)).toEqual([[1, 'x']]);
  expect(rowsOf(await viaIpc(table))).toEqual([[1, 'x']]);
});

test('an empty result keeps its schema, which is made once', async () => {
  const columns = [{ name: '__proto__', type: VARCHAR }];
  const table = write(columns, []).finish();
  expect((await viaIpc(table)).schema.fields.map(String)).toEqual(['__proto__: Utf8']);
  expect((await viaIpc(table)).numRows).toBe(0);
  expect(write(columns, []).finish().schema).toBe(table.schema);
});

test('a result may have no columns', async () => {
  const table = write([], []).finish();
  for (const each of [table, await viaIpc(table)])
    expect([each.numCols, each.numRows, each.toArray()]).toEqual([0, 0, []]);
});
