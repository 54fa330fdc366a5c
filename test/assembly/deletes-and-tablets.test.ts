import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DELETE_PAGE_ROWS } from '../../src/bindings/generated.js';
import { BIGINT, INTEGER, physicalOf } from '../../src/types/sql-type.js';
import { vectorOf } from '../../src/wasm/values.js';
import { bitsAt, forAll, kernels, longsAt, putDeletes, putLongs, putWords, refOf, wordsAt } from './memory.js';
import { compareValues, sequence } from './values.js';

/** Rows of two rowsets, on both sides of the border between two pages. */
const places = fc.array(
  fc.record({
    rowset: fc.constantFrom(16, 2 ** 31),
    row: fc.integer({ min: DELETE_PAGE_ROWS - 4, max: DELETE_PAGE_ROWS + 4 }),
  }),
  { minLength: 1, maxLength: 30, size: 'max' },
);
const refOfPlace = ({ rowset, row }) => refOf(rowset, row);

test('the refs of one page are found and marked, and each row counts once', () => {
  forAll(
    { places },
    ({ places }, scratch) => {
      const sorted = places.toSorted((left, right) => compareValues(refOfPlace(left), refOfPlace(right)));
      const pageOf = ({ rowset, row }) => `${rowset} ${Math.floor(row / DELETE_PAGE_ROWS)}`;
      const rows = sorted
        .filter((place) => pageOf(place) === pageOf(sorted[0]))
        .map(({ row }) => row % DELETE_PAGE_ROWS);
      const refs = putLongs(scratch, sorted.map(refOfPlace));
      expect(kernels.refsInPage(refs, sorted.length)).toBe(rows.length);
      const page = scratch.allocateZeroed(DELETE_PAGE_ROWS / 8);
      expect(kernels.markDeleted(page, refs, rows.length)).toBe(new Set(rows).size);
      expect(bitsAt(page, DELETE_PAGE_ROWS).flatMap((bit, row) => (bit ? [row] : []))).toEqual([...new Set(rows)]);
    },
    40,
  );
});

test('rows deleted in the source of a merge are found in its output', () => {
  forAll({ origins: places, deleted: places }, ({ origins, deleted }, scratch) => {
    const rows = deleted.map(({ row }) => row);
    const out = scratch.allocate(origins.length * 8);
    const refs = putLongs(scratch, origins.map(refOfPlace));
    const count = kernels.findDeletedOrigins(refs, origins.length, 2 ** 31, putDeletes(scratch, rows), 48, 100, out);
    const isGone = ({ rowset, row }) => rowset === 2 ** 31 && rows.includes(row);
    expect(longsAt(out, count)).toEqual(origins.flatMap((place, at) => (isGone(place) ? [refOf(48, 100 + at)] : [])));
  });
});

test('rows are grouped by the tablet whose share of the hashes holds theirs', () => {
  const hashes = fc.array(fc.nat(2 ** 32 - 1), { maxLength: 60, size: 'max' });
  forAll({ hashes, tabletCount: fc.integer({ min: 1, max: 9 }) }, ({ hashes, tabletCount }, scratch) => {
    const [rows, ends] = [hashes.length, tabletCount].map((count) => scratch.allocate(count * 4));
    kernels.groupByTablet(putWords(scratch, hashes), hashes.length, tabletCount, rows, ends);
    const tablets = hashes.map((hash) => Math.floor((hash * tabletCount) / 2 ** 32));
    expect(wordsAt(rows, hashes.length)).toEqual(sequence(hashes.length).sort((a, b) => tablets[a] - tablets[b]));
    const upTo = (last) => tablets.filter((tablet) => tablet <= last).length;
    expect(wordsAt(ends, tabletCount)).toEqual(sequence(tabletCount).map(upTo));
  });
});

test('an INTEGER has the partition hash of the BIGINT that equals it, and of no other', () => {
  forAll({ values: fc.uniqueArray(fc.integer()) }, ({ values }, scratch) => {
    const hashesOf = (type, list) => {
      const [hashes, room] = [4, 8].map((width) => scratch.allocate(list.length * width));
      kernels.hashPartitionColumn(
        physicalOf(type),
        vectorOf(scratch, type, list).data,
        0,
        list.length,
        0,
        hashes,
        room,
      );
      return wordsAt(hashes, list.length);
    };
    expect(hashesOf(INTEGER, values)).toEqual(hashesOf(BIGINT, values.map(BigInt)));
    expect(new Set(hashesOf(INTEGER, values)).size).toBe(values.length);
  });
});

test('bits are set for listed rows, and for refs that name a row', () => {
  forAll({ flags: fc.array(fc.nat(1), { maxLength: 150, size: 'max' }) }, ({ flags }, scratch) => {
    const rows = sequence(flags.length).filter((row) => flags[row]);
    const bitmaps = [scratch.allocateZeroed(24), scratch.allocateBitmap(flags.length)];
    kernels.setBits(putWords(scratch, rows), rows.length, bitmaps[0]);
    kernels.refValidity(
      putLongs(
        scratch,
        flags.map((flag) => refOf(16 * flag, 0)),
      ),
      flags.length,
      bitmaps[1],
    );
    expect(bitmaps.map((bitmap) => bitsAt(bitmap, flags.length))).toEqual([flags, flags]);
  });
});
