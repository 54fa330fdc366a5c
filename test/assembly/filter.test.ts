import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  BLOCK_ROWS,
  BLOCK_SKIPPED,
  Encoding,
  FilterKind,
  SegmentFilterLayout,
  SegmentLayout,
} from '../../src/bindings/generated.js';
import { segmentOf } from '../../src/storage/rowset.js';
import { DOUBLE, INTEGER, physicalOf, VARCHAR } from '../../src/types/sql-type.js';
import { Selection } from '../../src/wasm/selection.js';
import { vectorOf } from '../../src/wasm/values.js';
import { FlatVector } from '../../src/wasm/vector.js';
import { forAll, heap, inScratch, kernels, putDeletes, putWords, valuesOf, wordsAt, writeRowset } from './memory.js';
import {
  bigintDomains,
  compareValues,
  doubleDomains,
  draw,
  integerDomains,
  randoms,
  sequence,
  stringDomains,
  withNulls,
} from './values.js';

const { Inside, Outside, Blocks, IsNull, IsNotNull, CodesInside, CodesOutside, CodeSet } = FilterKind;
const rowCounts = fc.oneof(fc.integer({ min: 1, max: 200 }), fc.integer({ min: BLOCK_ROWS, max: 2 * BLOCK_ROWS + 99 }));

function putFilters(scratch, filters) {
  const array = scratch.allocate(filters.length * SegmentFilterLayout.byteLength);
  for (const [index, { kind, segment, low = 0n, high = 0n }] of filters.entries()) {
    const filter = array + index * SegmentFilterLayout.byteLength;
    heap.set(filter + SegmentFilterLayout.kind, kind);
    heap.set(filter + SegmentFilterLayout.segment, segment);
    heap.setInt64(filter + SegmentFilterLayout.low, low);
    heap.setInt64(filter + SegmentFilterLayout.high, high);
  }
  return array;
}

function ordinalOf(scratch, type, value) {
  return kernels.ordinalAt(physicalOf(type), vectorOf(scratch, type, [value]).data, 0);
}

/** The rows that pass, or 'skipped'. */
function filter(scratch, filters, filterCount, rows, deletes = 0) {
  const selection = scratch.allocate((rows.length + 4) * 4);
  const bitmap = scratch.allocateBitmap(rows.length);
  const passed = kernels.filterRows(filters, filterCount, deletes, rows[0], rows.length, bitmap, selection);
  if (passed === BLOCK_SKIPPED) return 'skipped';
  return passed === rows.length ? rows : wordsAt(selection, passed).map((offset) => rows[0] + offset);
}

/** Each whole block, and a span of it that starts and ends anywhere. */
function groupRangesOf(rowCount, random) {
  return sequence(Math.ceil(rowCount / BLOCK_ROWS)).flatMap((block) => {
    const rows = sequence(Math.min(BLOCK_ROWS, rowCount - block * BLOCK_ROWS), block * BLOCK_ROWS);
    const start = random.below(rows.length);
    return [rows, rows.slice(start, start + 1 + random.below(rows.length - start))];
  });
}

function expectRows(scratch, filters, filterCount, rowCount, random, passes) {
  for (const rows of groupRangesOf(rowCount, random)) {
    const found = filter(scratch, filters, filterCount, rows);
    expect(String(found === 'skipped' ? [] : found)).toBe(String(rows.filter(passes)));
  }
}

function passesTerm({ kind, from, to }, value) {
  if (kind === IsNull || kind === IsNotNull) return (value === null) === (kind === IsNull);
  return value !== null && (compareValues(from, value) <= 0 && compareValues(value, to) <= 0) === (kind === Inside);
}

test('ranges, their negations and NULL tests keep the rows that a plain loop keeps, in every stored width', () => {
  const terms = fc.record({
    domain: withNulls(fc.oneof(integerDomains, bigintDomains, doubleDomains)),
    kind: fc.constantFrom(Inside, Inside, Inside, Outside, Outside, IsNull, IsNotNull),
  });
  const forms = new Set();
  forAll(
    { terms: fc.array(terms, { minLength: 1, maxLength: 2 }), rowCount: rowCounts, random: randoms },
    ({ terms, rowCount, random }, scratch) => {
      const filters = terms.map(({ domain, kind }) => {
        const values = draw(domain, rowCount, random);
        const segment = segmentOf(scratch.heap, writeRowset(scratch, [domain.type], [values]), 0);
        const [from, to] = [random.of(domain.pool), random.of(domain.pool)].sort(compareValues);
        const [low, high] = [from, to].map((value) => ordinalOf(scratch, domain.type, value));
        forms.add(domain.type === DOUBLE ? 'double' : heap.get(segment + SegmentLayout.width));
        return { kind, segment, low, high, from, to, values };
      });
      expectRows(scratch, putFilters(scratch, filters), filters.length, rowCount, random, (row) =>
        filters.every((term) => passesTerm(term, term.values[row])),
      );
    },
    500,
  );
  expect(forms).toEqual(new Set([1, 2, 4, 8, 'double']));
});

test('a run of blocks outside a range is counted, from and to any row', () => {
  const levels = fc.array(fc.integer({ min: 0, max: 5 }), { minLength: 1, maxLength: 6 });
  forAll({ levels, wanted: fc.integer({ min: 0, max: 5 }), random: randoms }, ({ levels, wanted, random }, scratch) => {
    const values = levels.flatMap((level) => Array(BLOCK_ROWS).fill(level));
    const segment = segmentOf(scratch.heap, writeRowset(scratch, [INTEGER], [values]), 0);
    const filters = putFilters(scratch, [{ kind: Inside, segment, low: BigInt(wanted), high: BigInt(wanted) }]);
    const first = random.below(values.length);
    const end = first + 1 + random.below(values.length - first);
    const touched = levels.slice(Math.floor(first / BLOCK_ROWS), Math.ceil(end / BLOCK_ROWS));
    expect(kernels.countSkippedBlocks(filters, 1, first, end)).toBe([...touched, wanted].indexOf(wanted));
  });
});

test('selections of every density are listed', () => {
  forAll({ percent: fc.integer({ min: 0, max: 100 }), random: randoms }, ({ percent, random }, scratch) => {
    const values = sequence(700).map(() => random.below(100));
    const segment = segmentOf(scratch.heap, writeRowset(scratch, [INTEGER], [values]), 0);
    const filters = putFilters(scratch, [{ kind: Inside, segment, low: -1n, high: BigInt(percent - 1) }]);
    expectRows(scratch, filters, 1, values.length, random, (row) => values[row] < percent);
  });
});

test('deleted rows never pass, whichever page of the bitmap they are in', () => {
  forAll({ share: fc.constantFrom(0.01, 0.5, 1), random: randoms }, ({ share, random }, scratch) => {
    const rows = sequence(1 + random.below(300), random.below(48) * BLOCK_ROWS + random.below(BLOCK_ROWS - 300));
    const deleted = [7, ...rows].filter(() => random() < share);
    const live = rows.filter((row) => !deleted.includes(row));
    expect(filter(scratch, 0, 0, rows, putDeletes(scratch, deleted))).toEqual(live);
  });
});

test('a NaN with its sign set or with a payload is the greatest value, as any other', () => {
  inScratch((scratch) => {
    const segment = segmentOf(
      scratch.heap,
      writeRowset(scratch, [DOUBLE], [[1, Number.NaN, Number.NaN, Infinity, -1]]),
      0,
    );
    const data = heap.get(segment + SegmentLayout.data);
    heap.setInt64(data + 8, -1n);
    heap.setInt64(data + 16, 0x7ff0000000000001n);
    const nan = ordinalOf(scratch, DOUBLE, Number.NaN);
    const filters = putFilters(scratch, [{ kind: Inside, segment, low: nan, high: nan }]);
    expect(filter(scratch, filters, 1, sequence(5))).toEqual([1, 2]);
  });
});

test('a block is skipped exactly when its minimum and maximum rule it out', () => {
  const bounds = fc.tuple(fc.integer({ min: -2, max: 12 }), fc.nat(6));
  forAll({ stored: bounds, asked: bounds }, ({ stored: [min, span], asked: [low, length] }, scratch) => {
    const [max, high] = [min + span, low + length];
    const segment = segmentOf(scratch.heap, writeRowset(scratch, [INTEGER], [[max, null, min]]), 0);
    const isSkipped = (kind) => {
      const filters = putFilters(scratch, [{ kind, segment, low: BigInt(low), high: BigInt(high) }]);
      return filter(scratch, filters, 1, [0, 1, 2]) === 'skipped';
    };
    const isApart = high < min || max < low;
    expect([Inside, Blocks, Outside].map(isSkipped)).toEqual([isApart, isApart, low <= min && max <= high]);
  });
});

test('bounds on strings skip no block that holds a string between them', () => {
  forAll({ domain: withNulls(stringDomains), random: randoms }, ({ domain, random }, scratch) => {
    const values = draw(domain, 3, random);
    const segment = segmentOf(scratch.heap, writeRowset(scratch, [VARCHAR], [values]), 0);
    const [from, to] = [random.of(domain.pool), random.of(domain.pool)].sort(compareValues);
    const [low, high] = [from, to].map((value) => ordinalOf(scratch, VARCHAR, value));
    const found = filter(scratch, putFilters(scratch, [{ kind: Blocks, segment, low, high }]), 1, [0, 1, 2]);
    const holdsOne = values.some((value) => passesTerm({ kind: Inside, from, to }, value));
    expect(holdsOne ? [[0, 1, 2]] : [[0, 1, 2], 'skipped']).toContainEqual(found);
  });
});

function checkCodes({ entryCount, shape, random }, scratch) {
  const pool = sequence(entryCount).map((entry) => `entry ${entry}`);
  const values = [...pool, ...draw({ pool, nullShare: 0.1 }, entryCount + 70, random)];
  const segment = segmentOf(scratch.heap, writeRowset(scratch, [VARCHAR], [values]), 0);
  expect(heap.get(segment + SegmentLayout.encoding)).toBe(Encoding.Dictionary);
  const views = scratch.allocate(entryCount * 16);
  kernels.readDictionary(segment, 0, entryCount, views);
  const entries = [...valuesOf(new FlatVector(VARCHAR, views, 0), entryCount), null];

  const [low, high] = [random.below(entryCount + 2), random.below(entryCount + 2)].sort((a, b) => a - b);
  const codes = sequence(entries.length).filter((code) =>
    shape === 'scattered' ? random() < 0.5 : (code >= low && code < high) === (shape === 'inside'),
  );
  const filters = putFilters(scratch, [{ kind: CodeSet, segment }]);
  heap.set(filters + SegmentFilterLayout.accepted, scratch.allocateZeroed(2 * entries.length));
  if (shape === 'inside')
    kernels.acceptCodes(filters, low, Selection.range(0, high - low, scratch).indices, high - low);
  else kernels.acceptCodes(filters, 0, putWords(scratch, codes), codes.length);
  expect(Boolean(kernels.chooseCodeFilter(filters, entries.length))).toBe(codes.length > 0);

  const accepted = new Set(codes.map((code) => entries[code]));
  expectRows(scratch, filters, 1, values.length, random, (row) => accepted.has(values[row]));
  return `${heap.get(segment + SegmentLayout.width)} ${heap.get(filters + SegmentFilterLayout.kind)}`;
}

test.each([
  [1, [1, 5, 255], 60],
  [2, [256, 1100], 25],
  [4, [65_536], 1],
])('dictionary codes of %i bytes pass by a span, its complement or a set', (width, entryCounts, runs) => {
  const forms = new Set();
  for (const shape of ['inside', 'outside', 'scattered']) {
    const arbitraries = { entryCount: fc.constantFrom(...entryCounts), random: randoms };
    forAll(arbitraries, (drawn, scratch) => forms.add(checkCodes({ ...drawn, shape }, scratch)), runs);
  }
  expect(forms).toEqual(new Set([CodesInside, CodesOutside, CodeSet].map((kind) => `${width} ${kind}`)));
});
