import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BLOCK_ROWS, Encoding, SegmentLayout } from '../../src/bindings/generated.js';
import { segmentOf } from '../../src/storage/rowset.js';
import { StoredRows } from '../../src/storage/stored-rows.js';
import { BIGINT, DOUBLE, INTEGER, VARCHAR } from '../../src/types/sql-type.js';
import { Selection } from '../../src/wasm/selection.js';
import { forAll, heap, inScratch, putLongs, putWords, refOf, valuesOf, writeRowset } from '../assembly/memory.js';
import { domains, draw, HUGE, MAX_I64, MIN_I64, randoms, sequence, withNulls } from '../assembly/values.js';

const { Offsets, Raw, Strings, Dictionary } = Encoding;

function read(rows, type) {
  return valuesOf(rows.read({ column: 0, type }), rows.count);
}

/** Faster than `toEqual` on long arrays, and as strict about -0 and NaN. */
function expectSame(actual, expected) {
  if (actual.length !== expected.length || actual.some((value, row) => !Object.is(value, expected[row])))
    expect(actual).toEqual(expected);
}

test('a segment gives back its values, for any span and any selection of it', () => {
  const rowCount = fc.oneof(
    fc.integer({ min: 1, max: 130 }),
    fc.integer({ min: BLOCK_ROWS - 1, max: BLOCK_ROWS + 200 }),
  );
  forAll(
    { domain: withNulls(domains), rowCount, random: randoms },
    ({ domain, rowCount, random }, scratch) => {
      const values = draw(domain, rowCount, random);
      // The bitmap is made late when the first block has no NULL.
      if (random() < 0.3) values.fill(domain.pool[0], 0, BLOCK_ROWS);
      const rowset = writeRowset(scratch, [domain.type], [values]);
      expectSame(read(StoredRows.span(rowset, 0, rowCount, scratch), domain.type), values);

      const first = random.below(rowCount);
      const span = StoredRows.span(rowset, first, 1 + random.below(rowCount - first), scratch);
      expectSame(read(span, domain.type), values.slice(first, first + span.count));
      const offsets = sequence(random.below(90)).map(() => random.below(span.count));
      const selected = span.select(new Selection(putWords(scratch, offsets), offsets.length, scratch));
      expectSame(
        read(selected, domain.type),
        offsets.map((offset) => values[first + offset]),
      );
    },
    300,
  );
});

test('a multi-get reads rows of several rowsets, and rows of NULLs, in any order', () => {
  forAll({ domain: domains, random: randoms }, ({ domain: { type, pool }, random }, scratch) => {
    const stored = sequence(3).flatMap(() => {
      const part = { pool: draw({ pool }, 1 + random.below(9), random), nullShare: random.of([0, 0.3]) };
      const values = draw(part, 1 + random.below(12), random);
      const rowset = writeRowset(scratch, [type], [values]);
      return values.map((value, row) => ({ ref: refOf(rowset, row), value }));
    });
    const wanted = draw({ pool: stored, nullShare: random.of([0, 0.3]) }, random.below(150), random);
    const refs = putLongs(
      scratch,
      wanted.map((row) => row?.ref ?? 0n),
    );
    expectSame(
      read(StoredRows.fromRefs(refs, wanted.length, scratch), type),
      wanted.map((row) => (row ? row.value : null)),
    );
  });
});

const twice = (count) => sequence(2 * count).map((row) => `text ${row % count}`);

test.each([
  ['integers 255 apart', INTEGER, [1000, null, 1255], Offsets, 1],
  ['integers 256 apart', INTEGER, [-128, 128], Offsets, 2],
  ['integers 65,535 apart', INTEGER, [-65_535, 0], Offsets, 2],
  ['integers 65,536 apart', INTEGER, [0, 65_536], Offsets, 4],
  ['the extremes of INTEGER', INTEGER, [-(2 ** 31), 2 ** 31 - 1], Offsets, 4],
  ['large neighbours', BIGINT, [MAX_I64 - 3n, MAX_I64], Offsets, 1],
  ['numbers 2 ** 32 apart', BIGINT, [0n, 2n ** 32n], Offsets, 8],
  ['the extremes of BIGINT', BIGINT, [MIN_I64, MAX_I64], Offsets, 8],
  ['nothing but NULLs', BIGINT, [null, null], Offsets, 1],
  ['small 128-bit decimals', HUGE, [-300n, 300n], Offsets, 2],
  ['large 128-bit decimals', HUGE, [2n ** 63n, 2n ** 63n + 1n], Raw, 16],
  ['doubles', DOUBLE, [1, 2], Raw, 8],
  ['255 repeated strings and NULL', VARCHAR, [...twice(255), null], Dictionary, 1],
  ['256 repeated strings and NULL', VARCHAR, [...twice(256), null], Dictionary, 2],
  ['repeated strings in several blocks', VARCHAR, twice(2 * BLOCK_ROWS), Dictionary, 2],
  ['strings that are mostly distinct', VARCHAR, [...twice(2 * BLOCK_ROWS), 'other'], Strings, 0],
])('a segment of %s takes the smallest form', (_, type, values, encoding, width) => {
  inScratch((scratch) => {
    const rowset = writeRowset(scratch, [type], [values]);
    const form = [SegmentLayout.encoding, SegmentLayout.width].map((field) =>
      heap.get(segmentOf(heap, rowset, 0) + field),
    );
    expect(form).toEqual([encoding, width]);
    expectSame(read(StoredRows.span(rowset, 0, values.length, scratch), type), values);
  });
});
