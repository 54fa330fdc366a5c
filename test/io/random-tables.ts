import fc from 'fast-check';
import * as types from '../../src/types/sql-type.js';
import { Chunk } from '../../src/wasm/chunk.js';
import { readValue, vectorOf } from '../../src/wasm/values.js';
import { testHeap, testScratch } from '../support/heap.js';

export const heap = testHeap();
export const scratch = testScratch(heap);

export const text = fc.oneof(
  fc.string({ maxLength: 40, size: 'max' }),
  fc.string({ unit: 'binary', maxLength: 20 }),
  fc.constantFrom('', '\ufeffa', '\0', 'twelve bytes', 'thirteen byte'),
);

export function signed(bits) {
  const limit = 2n ** BigInt(bits - 1);
  return fc.bigInt({ min: -limit, max: limit - 1n });
}

export function digits(precision) {
  const upTo = (count) => fc.bigInt({ min: 1n - 10n ** BigInt(count), max: 10n ** BigInt(count) - 1n });
  return fc.integer({ min: 1, max: precision }).chain(upTo);
}

/** Dates and timestamps stay within what a Date can hold. */
function valuesOf(type) {
  if (type.name === 'DECIMAL') return digits(type.precision);
  return {
    NULL: fc.constant(null),
    BOOLEAN: fc.constantFrom(0, 1),
    TINYINT: signed(8).map(Number),
    SMALLINT: signed(16).map(Number),
    INTEGER: fc.integer(),
    BIGINT: fc.oneof(signed(64), signed(55), signed(33)),
    DOUBLE: fc.double(),
    VARCHAR: text,
    DATE: fc.integer({ min: -1e8, max: 1e8 }),
    TIMESTAMP: fc.oneof(signed(63), signed(54), signed(16)),
  }[type.name];
}

const { NULL_TYPE, BOOLEAN, TINYINT, SMALLINT, INTEGER, BIGINT, DOUBLE, VARCHAR, DATE, TIMESTAMP } = types;
const anyType = fc.oneof(
  fc.constantFrom(NULL_TYPE, BOOLEAN, TINYINT, SMALLINT, INTEGER, BIGINT, DOUBLE, DATE, TIMESTAMP),
  fc.constantFrom(VARCHAR, BOOLEAN, BIGINT),
  fc.integer({ min: 1, max: 38 }).chain((p) => fc.integer({ min: 0, max: p }).map((s) => types.decimal(p, s))),
);

/** Columns, and rows of SQL values in pieces, some of which have no NULLs. */
export const randomTable = fc.array(anyType, { minLength: 1, maxLength: 5 }).chain((columnTypes) => {
  const piece = (wrap) =>
    fc.array(fc.tuple(...columnTypes.map((type) => wrap(valuesOf(type)))), { maxLength: 70, size: 'max' });
  return fc.record({
    columns: fc.constant(columnTypes.map((type, index) => ({ name: `c${index}`, type }))),
    pieces: fc.array(
      fc.oneof(
        piece(fc.option),
        piece((values) => values),
      ),
      { maxLength: 4 },
    ),
  });
});

/** Gives each piece to the writer as a chunk, and overwrites that chunk's values afterwards. */
export function appendPieces(writer, columns, pieces) {
  for (const rows of pieces) {
    const vectors = columns.map(({ type }, index) =>
      vectorOf(
        scratch,
        type,
        rows.map((row) => row[index]),
      ),
    );
    writer.append(new Chunk(vectors, rows.length), scratch);
    for (const { data } of vectors) heap.u8.fill(0xa5, data, data + rows.length * 4);
    scratch.reset();
  }
  return writer;
}

/** The SQL values of an input, as rows. */
export function readInput(input, maxRows = 2048, columns = input.columns.map((_, index) => index)) {
  const arena = heap.createArena(0);
  const reader = input.open({ heap, arena, columns, wake() {} });
  const rows = [];
  try {
    while (!reader.isDone) {
      scratch.reset();
      const chunk = reader.read(scratch, maxRows);
      if (chunk?.rowCount > maxRows) throw new Error(`A chunk has ${chunk.rowCount} rows`);
      for (let row = 0; row < chunk?.rowCount; row++) {
        rows.push(chunk.columns.map((column) => readValue(heap, column.flat(), row)));
      }
    }
  } finally {
    reader.close();
    heap.free(arena);
  }
  return rows;
}

export function failure(code, message) {
  return { name: 'MorselError', code, message };
}
