import fc from 'fast-check';
import { expect, test } from 'vitest';
import { JoinTableLayout, KeySetForm, KeySetLayout } from '../../src/bindings/generated.js';
import { MatchCursor } from '../../src/storage/match-cursor.js';
import { BIGINT, physicalOf } from '../../src/types/sql-type.js';
import { vectorOf } from '../../src/wasm/values.js';
import { bitsAt, forAll, heap, kernels, longsAt, putLongs, wordsAt } from './memory.js';
import { sequence } from './values.js';

const KEY_COUNT = 12;
const keyLists = fc.array(fc.option(fc.bigInt(0n, BigInt(KEY_COUNT - 1))), { minLength: 1, maxLength: 70 });

/** Words, and a bit for each that is not NULL. */
function putKeys(scratch, keys) {
  const candidates = scratch.allocateZeroed(16);
  for (const [row, key] of keys.entries()) kernels.putBit(candidates, row, Number(key !== null));
  return [
    putLongs(
      scratch,
      keys.map((key) => key ?? 2n ** 40n),
    ),
    candidates,
  ];
}

/** With `slotCount` of 0 it is addressed directly. */
function emptyTable(scratch, rowCount, slotCount) {
  const table = scratch.allocateZeroed(JoinTableLayout.byteLength);
  heap.set(table + JoinTableLayout.slots, scratch.allocateZeroed(8 * slotCount || 4 * KEY_COUNT));
  heap.set(table + JoinTableLayout.slotCount, slotCount);
  heap.set(table + JoinTableLayout.rowBits, 32 - Math.clz32(rowCount));
  heap.set(table + JoinTableLayout.links, scratch.allocate(4 * (rowCount + 1)));
  return table;
}

test('chains give each probe the build rows of its key in order, or the first of them, in pieces of any size', () => {
  const arbitraries = {
    built: keyLists,
    probes: keyLists,
    isUnique: fc.boolean(),
    slotCount: fc.constantFrom(0, 13, 64),
    capacity: fc.integer({ min: 1, max: 9 }),
    isShared: fc.boolean(),
    firstMatchOnly: fc.boolean(),
  };
  forAll(arbitraries, ({ built, probes, isUnique, slotCount, capacity, isShared, firstMatchOnly }, scratch) => {
    const keys = isUnique ? [...new Set(built)] : built;
    const table = emptyTable(scratch, keys.length, slotCount);
    kernels.insertRows(table, 0, ...putKeys(scratch, keys), keys.length, isShared);
    const [words, candidates] = putKeys(scratch, probes);
    const chains = scratch.allocate(probes.length * 4);
    kernels.findChains(table, words, candidates, probes.length, chains, scratch.allocate(probes.length * 8));

    const cursor = new MatchCursor([], probes.length, scratch, { firstMatchOnly });
    cursor.fill = (...room) => kernels.nextChainMatches(cursor.cursor, table, chains, ...room);
    const pairs = [];
    while (!cursor.isDone) {
      const { lookups, refs, count } = cursor.next(capacity, scratch);
      expect(count).toBeLessThanOrEqual(capacity);
      pairs.push(...wordsAt(lookups, count).map((probe, pair) => [probe, Number(longsAt(refs, count)[pair]) - 1]));
    }
    const rowsOf = (key) => sequence(keys.length).filter((row) => key !== null && keys[row] === key);
    expect(pairs).toEqual(
      probes.flatMap((key, probe) =>
        rowsOf(key)
          .slice(0, firstMatchOnly ? 1 : Infinity)
          .map((row) => [probe, row]),
      ),
    );
  });
});

test('refs become positions, with the row of NULLs for 0, and marks', () => {
  forAll({ refs: fc.array(fc.integer({ min: 1, max: 20 })) }, ({ refs }, scratch) => {
    const positions = scratch.allocate(4 * (refs.length + 1));
    kernels.buildPositionsOf(putLongs(scratch, [0, ...refs]), refs.length + 1, 20, positions);
    expect(wordsAt(positions, refs.length + 1)).toEqual([20, ...refs.map((ref) => ref - 1)]);
    const matched = scratch.allocateZeroed(20);
    kernels.markBuildRows(putLongs(scratch, refs), refs.length, matched);
    expect([...heap.u8.slice(matched, matched + 20)]).toEqual(sequence(20).map((row) => +refs.includes(row + 1)));
  });
});

test("a key set's flags or bitmap hold exactly the keys in its range", () => {
  const form = fc.constantFrom(KeySetForm.Flags, KeySetForm.Bitmap);
  forAll({ offsets: keyLists, low: fc.bigInt(-(2n ** 62n), 2n ** 62n), form }, ({ offsets, low, form }, scratch) => {
    const set = scratch.allocateZeroed(KeySetLayout.byteLength);
    const held = scratch.allocateZeroed(16);
    heap.setInt64(set + KeySetLayout.low, low + 2n);
    heap.setInt64(set + KeySetLayout.high, low + 9n);
    heap.set(set + KeySetLayout.form, form);
    heap.set(set + KeySetLayout.data, held);
    const keys = offsets.map((offset) => (offset === null ? null : low + offset));
    const { data, validity } = vectorOf(scratch, BIGINT, keys);
    kernels.addToKeySet(set, physicalOf(BIGINT), data, validity, keys.length);
    expect(form === KeySetForm.Flags ? [...heap.u8.slice(held, held + 16)] : bitsAt(held, 16)).toEqual(
      sequence(16).map((place) => Number(place < 8 && offsets.includes(BigInt(place + 2)))),
    );
  });
});
