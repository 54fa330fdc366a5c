import fc from 'fast-check';
import { expect, test } from 'vitest';
import { IndexRunLayout } from '../../src/bindings/generated.js';
import { MatchCursor } from '../../src/storage/match-cursor.js';
import { BOOLEAN, INTEGER } from '../../src/types/sql-type.js';
import { vectorOf } from '../../src/wasm/values.js';
import { FlatVector } from '../../src/wasm/vector.js';
import {
  forAll,
  heap,
  kernels,
  longsAt,
  putBytes,
  putDeletes,
  putLongs,
  putWords,
  refOf,
  valuesOf,
  wordsAt,
} from './memory.js';
import { randoms, sequence } from './values.js';

const batches = {
  outerCount: fc.integer({ min: 1, max: 20 }),
  runCount: fc.nat(4),
  capacity: fc.integer({ min: 1, max: 12 }),
  random: randoms,
};

/** Runs at addresses on both sides of 2 GiB, and the refs that each outer row should get. */
function drawRuns({ outerCount, runCount, random }, scratch) {
  const matches = sequence(outerCount).map(() => []);
  const runs = sequence(runCount).map((run) => {
    const rowset = 16 + run * 2 ** 30;
    const deleted = sequence(60).filter(() => run % 2 === 1 && random() < 0.3);
    const ranges = matches.flatMap((refs) => {
      const rows = sequence(random.of([0, 0, 1, 2, 9]), random.below(50));
      refs.push(...rows.filter((row) => !deleted.includes(row)).map((row) => refOf(rowset, row)));
      return rows.length > 0 ? [rows[0], rows[0] + rows.length] : [7, 7];
    });
    return {
      rowset,
      deletes: deleted.length && putDeletes(scratch, deleted),
      index: scratch.allocateZeroed(IndexRunLayout.byteLength),
      ranges: putWords(scratch, ranges),
    };
  });
  return { runs, matches };
}

function pairsAt(lookups, refs, count) {
  const innerRefs = longsAt(refs, count);
  return wordsAt(lookups, count).map((outerRow, pair) => [outerRow, innerRefs[pair]]);
}

function pairsOf(matches) {
  return matches.flatMap((refs, outerRow) => refs.map((ref) => [outerRow, ref]));
}

test('a cursor gives the live matches, or only the first, of each unsatisfied outer row, in full pieces', () => {
  forAll({ ...batches, firstMatchOnly: fc.boolean() }, (batch, scratch) => {
    const { outerCount, capacity, firstMatchOnly, random } = batch;
    const { runs, matches } = drawRuns(batch, scratch);
    const flags = matches.map(() => Number(random() < 0.2));
    const cursor = new MatchCursor(runs, outerCount, scratch, { satisfied: putBytes(scratch, flags), firstMatchOnly });
    const expected = pairsOf(matches.map((refs, row) => refs.slice(0, flags[row] ? 0 : firstMatchOnly ? 1 : Infinity)));
    while (!cursor.isDone) {
      const { lookups, refs, count } = cursor.next(capacity, scratch);
      expect(pairsAt(lookups, refs, count)).toEqual(expected.splice(0, capacity));
      expect(cursor.completedLookups).toBeLessThanOrEqual(expected[0]?.[0] ?? outerCount);
    }
    expect(expected).toEqual([]);
  });
});

test('an outer row that is satisfied in the middle of its matches gives no more', () => {
  forAll(
    { length: fc.integer({ min: 4, max: 50 }) },
    ({ length }, scratch) => {
      const ranges = putWords(scratch, [0, length, 0, length]);
      expect(kernels.rangesLength(ranges, 2)).toBe(2 * length);
      const satisfied = scratch.allocateZeroed(2);
      const cursor = new MatchCursor(
        [{ rowset: 16, deletes: 0, index: scratch.allocateZeroed(IndexRunLayout.byteLength), ranges }],
        2,
        scratch,
        { satisfied },
      );
      cursor.next(3, scratch);
      heap.u8[satisfied] = 1;
      const { lookups, refs, count } = cursor.next(100, scratch);
      expect(pairsAt(lookups, refs, count)).toEqual(sequence(length).map((row) => [1, refOf(16, row)]));
    },
    20,
  );
});

test('padding puts one row of NULLs in the place of each outer row whose pairs all failed', () => {
  forAll(batches, (batch, scratch) => {
    const { runs, matches } = drawRuns(batch, scratch);
    const passes = (ref) => ref % 3n === 0n;
    const cursor = new MatchCursor(runs, batch.outerCount, scratch);
    const matched = scratch.allocateZeroed(batch.outerCount);
    const padded = [];
    while (!cursor.isDone) {
      const first = cursor.completedLookups;
      const found = cursor.next(batch.capacity, scratch);
      const pairs = pairsAt(found.lookups, found.refs, found.count).filter(([, ref]) => passes(ref));
      const [rows, refs] = [putWords, putLongs].map((put, side) =>
        put(
          scratch,
          pairs.map((pair) => pair[side]),
        ),
      );
      const end = cursor.completedLookups;
      const out = [4, 8].map((width) => scratch.allocate((pairs.length + end - first) * width));
      kernels.markMatched(rows, pairs.length, matched);
      padded.push(...pairsAt(...out, kernels.padUnmatched(rows, refs, pairs.length, matched, first, end, ...out)));
    }
    expect(padded).toEqual(pairsOf(matches.map((refs) => (refs.some(passes) ? refs.filter(passes) : [0n]))));
  });
});

test('marks become the rows of a semi or an anti join, or booleans', () => {
  forAll({ count: fc.integer({ min: 1, max: 40 }), hits: fc.array(fc.nat(39)) }, ({ count, hits }, scratch) => {
    const rows = hits.filter((row) => row < count);
    const matched = scratch.allocateZeroed(count);
    const out = scratch.allocate(count * 4);
    kernels.markMatched(putWords(scratch, rows), rows.length, matched);
    for (const wanted of [true, false]) {
      const expected = sequence(count).filter((row) => rows.includes(row) === wanted);
      expect(wordsAt(out, kernels.selectMatched(matched, count, wanted, out))).toEqual(expected);
    }
    kernels.matchedAsBooleans(matched, count, out, scratch.allocateBitmap(count));
    expect(wordsAt(out, count)).toEqual(sequence(count).map((row) => Number(rows.includes(row))));
  });
});

test('a mark is TRUE if any test is, else NULL if any test or a key is, else FALSE', () => {
  const pairs = fc.array(fc.tuple(fc.nat(9), fc.constantFrom(0, 1, null)), { minLength: 1 });
  const keys = fc.array(fc.constantFrom(7, 7, null), { minLength: 10, maxLength: 10 });
  forAll({ pairs, keys, otherHoldsNull: fc.boolean() }, ({ pairs, keys, otherHoldsNull }, scratch) => {
    const matched = scratch.allocateZeroed(10);
    const rows = putWords(
      scratch,
      pairs.map(([row]) => row),
    );
    const tests = vectorOf(
      scratch,
      BOOLEAN,
      pairs.map(([, result]) => result),
    );
    kernels.markTested(rows, tests.data, tests.validity, pairs.length, matched);
    kernels.markUnknown(matched, 10, vectorOf(scratch, INTEGER, keys).validity, otherHoldsNull);
    const marks = new FlatVector(BOOLEAN, scratch.allocate(40), scratch.allocateBitmap(10));
    kernels.matchedAsBooleans(matched, 10, marks.data, marks.validity);
    const expected = keys.map((key, row) => {
      const results = pairs.filter(([other]) => other === row).map(([, result]) => result);
      return results.includes(1) ? 1 : results.includes(null) || key === null || otherHoldsNull ? null : 0;
    });
    expect(valuesOf(marks, 10)).toEqual(expected);
  });
});

test('ranges shrink to their last position, and rows that found another row than themselves are marked', () => {
  forAll({ rows: fc.array(fc.tuple(fc.nat(3), fc.nat(3))) }, ({ rows }, scratch) => {
    const count = rows.length;
    const ranges = putWords(
      scratch,
      rows.flatMap(([start, length]) => [start, start + length]),
    );
    kernels.keepLastPositions(ranges, count);
    const lasts = rows.flatMap(([start, length]) => [start + Math.max(0, length - 1), start + length]);
    expect(wordsAt(ranges, 2 * count)).toEqual(lasts);

    const own = putLongs(
      scratch,
      rows.map(([rowset]) => refOf(rowset, 5)),
    );
    const found = putLongs(scratch, rows.map(([, rowset]) => refOf(rowset, 5)).reverse());
    const matched = scratch.allocateZeroed(count);
    kernels.markOthers(own, putWords(scratch, sequence(count).reverse()), found, count, matched);
    expect([...heap.u8.slice(matched, matched + count)]).toEqual(rows.map(([left, right]) => Number(left !== right)));
  });
});
