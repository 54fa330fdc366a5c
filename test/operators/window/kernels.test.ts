import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as generated from '../../../src/bindings/generated.js';
import { BIGINT, physicalOf } from '../../../src/types/sql-type.js';
import { vectorOf } from '../../../src/wasm/values.js';
import {
  bitsAt,
  forAll,
  heap,
  kernels,
  longsAt,
  putBytes,
  putLongs,
  putWords,
  wordsAt,
} from '../../assembly/memory.js';
import { compareNullable, domains, draw, randoms, sequence, withNulls } from '../../assembly/values.js';

const { BoundariesLayout, FRAME_LEAF_ROWS, Physical, RowPlaceLayout, RowStart, StateKind } = generated;
const { FrameNodeLayout, FrameSummary, FrameTreeLayout } = generated;
const rowCounts = fc.integer({ min: 1, max: 120 });
const someValues = withNulls(domains);

function spansOver(rowCount, random, count = 12) {
  return sequence(count).map(() => [random.below(rowCount + 1), random.below(rowCount + 1)].sort((a, b) => a - b));
}

/** The places of rows that begin what `starts` says. */
function placesOf(scratch, starts) {
  const count = starts.length;
  const lists = scratch.allocateZeroed(BoundariesLayout.byteLength);
  heap.set(lists + BoundariesLayout.peers, scratch.allocate(count * 4 + 4));
  heap.set(lists + BoundariesLayout.partitions, scratch.allocate(count * 4 + 4));
  kernels.extendBoundaries(lists, putBytes(scratch, starts), 0, count);
  const places = scratch.allocate(count * RowPlaceLayout.byteLength);
  const half = count >> 1;
  kernels.placeRows(lists, 0, half, places);
  kernels.placeRows(lists, half, count - half, places + half * RowPlaceLayout.byteLength);
  return places;
}

function sortedColumn({ values, count, random, descending = false, nullsFirst = false }) {
  const compare = (left, right) => compareNullable(left, right, { descending, nullsFirst });
  const column = draw(values, count, random).sort(compare);
  const starts = column.map((value, row) => (row ? Number(compare(value, column[row - 1]) !== 0) : RowStart.Partition));
  return { column, starts, compare };
}

test('a group starts wherever a value differs from the one before', () => {
  forAll({ values: someValues, count: rowCounts, random: randoms }, (drawn, scratch) => {
    const { column, starts } = sortedColumn({ ...drawn, count: drawn.count + 1 });
    const [last, rest] = [column.slice(0, 1), column.slice(1)].map((part) =>
      vectorOf(scratch, drawn.values.type, part),
    );
    const marks = scratch.allocateZeroed(drawn.count);
    const physical = physicalOf(rest.type);
    kernels.markRowStarts(
      physical,
      rest.data,
      rest.validity,
      last.data,
      last.validity,
      drawn.count,
      RowStart.Peers,
      marks,
    );
    expect([...heap.u8.subarray(marks, marks + drawn.count)]).toEqual(starts.slice(1));
  });
});

test('each row is placed between the nearest starts', () => {
  forAll({ rest: fc.array(fc.constantFrom(0, 0, 1, 2), { maxLength: 60 }) }, ({ rest }, scratch) => {
    const starts = [RowStart.Partition, ...rest];
    const places = placesOf(scratch, starts);
    for (const row of starts.keys()) {
      const expected = [RowStart.Peers, RowStart.Partition].flatMap((least) => [
        starts.findLastIndex((start, other) => other <= row && start >= least),
        [...starts, least].findIndex((start, other) => other > row && start >= least),
      ]);
      expect(wordsAt(places + row * RowPlaceLayout.byteLength + RowPlaceLayout.peersStart, 4)).toEqual(expected);
    }
  });
});

test('a RANGE bound is where its target would be sorted', () => {
  const flags = { descending: fc.boolean(), nullsFirst: fc.boolean(), isEnd: fc.boolean() };
  const direction = fc.constantFrom(-1, 1);
  forAll({ values: someValues, count: rowCounts, random: randoms, direction, ...flags }, (drawn, scratch) => {
    const { values, count, random, direction, isEnd } = drawn;
    const { column, starts, compare } = sortedColumn(drawn);
    const targets = column.map((key) => {
      const target = values.pool[random.below(values.pool.length)];
      return key !== null && compare(target, key) * direction >= 0 ? target : key;
    });
    const [keys, wanted] = [column, targets].map((cells) => vectorOf(scratch, values.type, cells));
    const spans = scratch.allocate(count * 8);
    const sorted = [physicalOf(values.type), keys.data, keys.validity, drawn.descending ? -1 : 1];
    const places = placesOf(scratch, starts);
    expect(
      kernels.searchForBounds(places, ...sorted, direction, isEnd, wanted.data, wanted.validity, count, spans),
    ).toBe(1);
    expect(wordsAt(spans, count * 2).filter((_, word) => word % 2 === Number(isEnd))).toEqual(
      targets.map((target) => column.filter((key) => compare(key, target) < Number(isEnd)).length),
    );
  });
});

test('the heads, leaves and tails of spans hold each of their rows once', () => {
  forAll(
    { rowCount: fc.integer({ min: 2 * FRAME_LEAF_ROWS, max: 900 }), random: randoms },
    ({ rowCount, random }, scratch) => {
      const numbers = sequence(rowCount).map(() => BigInt(random.below(2 ** 30)));
      const sumOf = (start, end) => numbers.slice(start, end).reduce((sum, number) => sum + number, 0n);
      const leafCount = Math.floor(rowCount / FRAME_LEAF_ROWS);
      const leafSums = sequence(leafCount).map((leaf) => sumOf(leaf * FRAME_LEAF_ROWS, (leaf + 1) * FRAME_LEAF_ROWS));
      const tree = putLongs(scratch, [...leafSums.map(() => 0n), ...leafSums]);
      kernels.mergeChildren(StateKind.Count, tree, 8, 1, leafCount);

      const spans = spansOver(rowCount, random);
      const [heads, leaves, tails] = sequence(3).map(() => putWords(scratch, spans.flat()));
      kernels.splitSpans(heads, spans.length, leaves, tails);
      const states = scratch.allocateZeroed(spans.length * 8);
      kernels.mergeLeaves(
        StateKind.Count,
        states,
        tree,
        8,
        leafCount,
        leaves,
        spans.length,
        scratch.allocateZeroed(spans.length * 8),
      );
      const sums = longsAt(states, spans.length);
      const [rows, groups] = [scratch.allocate(7 * 4), scratch.allocate(7 * 4)];
      for (const edges of [heads, tails]) {
        const cursor = scratch.allocateZeroed(4);
        for (let taken = 7; taken === 7; ) {
          taken = kernels.takeSpanRows(edges, spans.length, cursor, 0, 1, 7, rows, groups);
          for (const [index, row] of wordsAt(rows, taken).entries()) sums[heap.get(groups + index * 4)] += numbers[row];
        }
      }
      expect(sums).toEqual(spans.map(([start, end]) => sumOf(start, end)));
    },
  );
});

const tallyOf = (values, value) => values.filter((other) => other === value).length;
const SUMMARIES = {
  Mode: (values) => values.toSorted((left, right) => tallyOf(values, right) - tallyOf(values, left))[0],
  // Each row's record is one count, which holds its value.
  DistinctStates: (values) => (values.length > 0 ? [...new Set(values)].reduce((sum, value) => sum + value) : null),
};

test.each(Object.keys(SUMMARIES))("a sorted frame's %s follows any jumps, however small its budget", (summary) => {
  const cells = fc.array(fc.option(fc.bigInt(-9n, 9n)), { minLength: 1, maxLength: 80, size: 'max' });
  forAll({ cells, random: randoms, budget: fc.integer({ min: 1, max: 30 }) }, ({ cells, random, budget }, scratch) => {
    const { data: values, validity } = vectorOf(scratch, BIGINT, cells);
    const frame = scratch.allocateZeroed(FrameTreeLayout.byteLength);
    const [nodes, nodeRecords] = [FrameNodeLayout.byteLength, 8].map((bytes) =>
      scratch.allocateZeroed(bytes * (cells.length + 1)),
    );
    const held = scratch.allocateZeroed(16);
    const records = {
      rowRecords: values,
      nodeRecords,
      stride: 8,
      states: putWords(scratch, [StateKind.Count, 0]),
      stateCount: 1,
    };
    const tree = { summary: FrameSummary[summary], physical: Physical.I64, values, validity, nodes, held };
    for (const [field, value] of Object.entries({ ...tree, ...records }))
      heap.set(frame + FrameTreeLayout[field], value);
    const count = 12;
    const cuts = sequence(count).map(() =>
      spansOver(cells.length, random, 2)
        .flat()
        .sort((a, b) => a - b),
    );
    const spans = putWords(
      scratch,
      [0, 2].flatMap((first) => cuts.flatMap((cut) => cut.slice(first, first + 2))),
    );
    const [out, bits] = [scratch.allocateZeroed(count * 8), scratch.allocateBitmap(count)];
    for (let done = 0; done < count; ) {
      heap.set(frame + FrameTreeLayout.budget, budget);
      done = kernels.readSortedFrames(frame, spans, 2, done, count, out, bits);
    }
    const expected = cuts.map(
      ([a, b, c, d]) =>
        SUMMARIES[summary]([...cells.slice(a, b), ...cells.slice(c, d)].filter((cell) => cell !== null)) ?? null,
    );
    const hasValues = bitsAt(bits, count);
    expect(longsAt(out, count).map((value, index) => (hasValues[index] ? BigInt.asIntN(64, value) : null))).toEqual(
      expected,
    );
  });
});

test('the top rows are those that fewer than the limit beat', () => {
  const scores = fc.array(fc.bigInt(0n, 40n), { maxLength: 80, size: 'max' });
  forAll({ scores, limit: fc.integer({ min: 1, max: 9 }) }, ({ scores, limit }, scratch) => {
    const state = scratch.allocateZeroed(limit * 8);
    const out = scratch.allocate(scores.length * 4);
    for (const areNew of [true, false]) {
      const listed = kernels.selectTopRows(0, state, putLongs(scratch, scores), limit, areNew, scores.length, out);
      const rivals = (row) => scores.slice(0, areNew ? row : undefined).filter((score) => score > scores[row]);
      expect(wordsAt(out, listed)).toEqual(sequence(scores.length).filter((row) => rivals(row).length < limit));
    }
  });
});

test('a wavelet matrix finds the nth least key of any two spans', () => {
  const keys = fc.array(fc.nat(63), { minLength: 1, maxLength: 150, size: 'max' });
  forAll({ keys, random: randoms }, ({ keys, random }, scratch) => {
    const [levelCount, count] = [6, 12];
    const levels = scratch.allocate(levelCount * ((keys.length >> 5) + 2) * generated.BitBlockLayout.byteLength);
    const matrix = putWords(scratch, [keys.length, levelCount, levels]);
    const steps = sequence(Math.ceil(keys.length / 64)).map((step) => [
      step * 64,
      Math.min(keys.length, step * 64 + 64),
    ]);
    let level = putWords(scratch, keys);
    for (let bit = levelCount - 1; bit >= 0; bit--) {
      const next = scratch.allocate(keys.length * 4);
      for (const [first, end] of steps) kernels.markLevel(matrix, bit, level, first, end);
      for (const [first, end] of steps) kernels.splitLevel(matrix, bit, level, first, end, next);
      level = next;
    }
    const frames = sequence(count).map(() => spansOver(keys.length, random, 2));
    const sorted = frames.map((spans) => spans.flatMap((span) => keys.slice(...span)).sort((a, b) => a - b));
    const ranks = sorted.map(({ length }, index) => Math.floor((length * index) / count));
    const spans = putWords(
      scratch,
      [0, 1].flatMap((piece) => frames.flatMap((frame) => frame[piece])),
    );
    const queries = putWords(
      scratch,
      ranks.flatMap((rank) => [rank, 0]),
    );
    kernels.selectRankedKeys(matrix, spans, 2, count, queries);
    const found = wordsAt(queries, 2 * count).filter((_, word) => word % 2 === 1);
    expect(found).toEqual(sorted.map((frame, index) => frame[ranks[index]] ?? 63));
  });
});
