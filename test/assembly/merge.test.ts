import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mergeInputs } from '../../src/storage/merging-reader.js';
import { RowsetReader } from '../../src/storage/rows-reader.js';
import { RunMerger } from '../../src/storage/run-merger.js';
import { BIGINT, VARCHAR } from '../../src/types/sql-type.js';
import { encodeKeys, sortKeyColumns } from './keys.js';
import { forAll, heap, longsAt, putLongs, refOf, writeRowset } from './memory.js';
import { draw, randoms, rowsInOrder, sequence } from './values.js';

/** Windows of random lengths, with steps between them that find nothing. A window is spoiled once it is replaced. */
function runOf({ keys, keyBytes, refs }, first, end, windowRows, random) {
  let [next, previous] = [first, first];
  return {
    get isDone() {
      return next === end;
    },
    nextWindow() {
      heap.u8.fill(0, keys + previous * keyBytes, keys + next * keyBytes);
      previous = next;
      if (random() < 0.2) return undefined;
      next = Math.min(end, next + 1 + random.below(windowRows));
      return { keys: keys + previous * keyBytes, refs: refs + previous * 8, count: next - previous };
    },
  };
}

/** Sorted numbers with many ties, whose jumps give one run long spans to itself. */
function drawRun(length, jumpShare, random) {
  let number = 0;
  return sequence(length).map(() => {
    number += random() < jumpShare ? random.below(60) : random.below(2);
    return number;
  });
}

const KEY_FORMS = {
  small: BigInt,
  // In the middle of a merge these stop leaving room for a run's number, and then differ only in the bits that go.
  tall: (number) => BigInt(number) + (number < 20 ? 0n : number < 50 ? 2n ** 61n : 2n ** 63n) - 2n ** 62n,
  // These tie in their first word in groups of ten.
  wide: (number) => String(number).padStart(8, '0'),
};

test('the loser tree merges any number of runs, with equal keys in the order of their runs', () => {
  const arbitraries = {
    lengths: fc.array(fc.oneof(fc.nat(3), fc.nat(90)), { minLength: 1, maxLength: 19, size: 'max' }),
    form: fc.constantFrom(...Object.keys(KEY_FORMS)),
    jumpShare: fc.constantFrom(0, 0.05, 0.5),
    windowRows: fc.constantFrom(1, 3, 200, 200),
    capacity: fc.constantFrom(1, 2, 9, 500, 500),
    random: randoms,
  };
  forAll(
    arbitraries,
    ({ lengths, form, jumpShare, windowRows, capacity, random }, scratch) => {
      const numbers = lengths.flatMap((length) => drawRun(length, jumpShare, random));
      const isWide = form === 'wide';
      const values = numbers.map(KEY_FORMS[form]);
      const { codec, keys } = encodeKeys(scratch, [{ column: 0, type: isWide ? VARCHAR : BIGINT }], [values]);
      const words = longsAt(keys, (numbers.length * codec.keyBytes) / 8).filter((_, at) => !isWide || at % 2 === 0);
      const all = { keys, keyBytes: codec.keyBytes, refs: putLongs(scratch, sequence(numbers.length)) };
      let end = 0;
      const runs = lengths.map((length) => {
        end += length;
        return runOf(all, end - length, end, windowRows, random);
      });

      const merger = new RunMerger(heap, scratch, runs, codec.isWide);
      const [outKeys, outRefs] = [codec.keyBytes, 8].map((width) => scratch.allocate(capacity * width));
      const merged = [];
      while (!merger.isDone) {
        const count = merger.next(capacity, outKeys, outRefs);
        if (count > capacity) throw new Error(`${count} rows in room for ${capacity}`);
        if (merged.length > numbers.length) throw new Error('the merge does not end');
        merged.push(...longsAt(outRefs, count).map((ref, at) => [ref, longsAt(outKeys + at * codec.keyBytes, 1)]));
      }
      expect(merged.join(' ')).toBe(
        rowsInOrder([numbers])
          .map((row) => [row, words[row]])
          .join(' '),
      );
    },
    400,
  );
});

test('rowsets that each have their own ranges and encodings merge into key order', () => {
  const arbitraries = {
    key: sortKeyColumns,
    lengths: fc.array(fc.integer({ min: 1, max: 40 }), { maxLength: 5 }),
    windowRows: fc.constantFrom(1, 7, 2048),
    random: randoms,
  };
  forAll(arbitraries, ({ key, lengths, windowRows, random }, scratch) => {
    const all = key.map(() => []);
    const refs = [];
    const inputs = lengths.map((length) => {
      const drawn = key.map((domain) => draw(domain, length, random));
      const order = rowsInOrder(drawn, key);
      const columns = drawn.map((values) => order.map((row) => values[row]));
      const rowset = writeRowset(
        scratch,
        key.map(({ type }) => type),
        columns,
      );
      for (const [column, values] of columns.entries()) all[column].push(...values);
      refs.push(...sequence(length).map((row) => refOf(rowset, row)));
      return { rowset, reader: new RowsetReader(heap, rowset) };
    });
    const reader = mergeInputs({ heap, arena: scratch.owner, inputs, key, windowRows });
    const merged = [];
    while (!reader.isDone) {
      const rows = reader.read(scratch, 16);
      if (rows) merged.push(...longsAt(rows.refs, rows.count));
    }
    expect(merged).toEqual(rowsInOrder(all, key).map((row) => refs[row]));
  });
});
