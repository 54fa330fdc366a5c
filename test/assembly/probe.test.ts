import fc from 'fast-check';
import { expect, test } from 'vitest';
import { IndexRunLayout } from '../../src/bindings/generated.js';
import { IndexWriter } from '../../src/storage/index-writer.js';
import { MatchCursor } from '../../src/storage/match-cursor.js';
import { mapLookup, ProbeBatch, RANGE_BYTES } from '../../src/storage/probe-batch.js';
import { RUN_ROWS } from '../../src/storage/sort-keys.js';
import { BIGINT, INTEGER } from '../../src/types/sql-type.js';
import { vectorOf } from '../../src/wasm/values.js';
import { finish, forAll, heap, inScratch, kernels, longsAt, refOf, wordsAt, writeRowset } from './memory.js';
import { compareValues, domains, draw, MAX_I64, MIN_I64, randoms, rowsInOrder, sequence, withNulls } from './values.js';

function writeIndex(scratch, types, columns, isPrimary = false) {
  const rowset = writeRowset(scratch, types, columns);
  const key = types.map((type, column) => ({ column, type }));
  const writer = new IndexWriter(heap, scratch.owner, rowset, key);
  return { rowset, index: finish(isPrimary ? writer.writePrimary() : writer.writeSecondary()) };
}

/** Each lookup's number with each row that it finds, and the count that the search returned. */
function search(scratch, batch, count, { rowset, index }) {
  const ranges = scratch.allocate(count * RANGE_BYTES);
  const hitCount = batch.search(index, ranges);
  const cursor = new MatchCursor([{ rowset, deletes: 0, index, ranges }], count, scratch);
  const found = cursor.next(kernels.rangesLength(ranges, count) + 1, scratch);
  const refs = longsAt(found.refs, found.count);
  const pairs = wordsAt(found.lookups, found.count).map((probe, at) => [probe, Number(refs[at] - refOf(rowset, 0))]);
  return { pairs, hitCount };
}

function isMatch({ equalities, lower, upper }, probe, row) {
  const holds = (column, { values }, orders) =>
    row[column] !== null && values[probe] !== null && orders.includes(compareValues(row[column], values[probe]));
  return (
    equalities.every((probes, column) => holds(column, probes, [0])) &&
    (!lower || holds(equalities.length, lower.value, lower.inclusive ? [0, 1] : [1])) &&
    (!upper || holds(equalities.length, upper.value, upper.inclusive ? [0, -1] : [-1]))
  );
}

/** A column of integers is also probed by BIGINTs, some of which equal a stored value in their low 32 bits. */
function drawProbes({ type, pool }, count, random) {
  const nullShare = random.of([0, 0.1]);
  if (type !== INTEGER || random() < 0.5) return { type, values: draw({ pool, nullShare }, count, random) };
  const wider = [...pool.map(BigInt), BigInt(pool[0]) + 2n ** 32n, MIN_I64, MAX_I64];
  return { type: BIGINT, values: draw({ pool: wider, nullShare }, count, random) };
}

function drawLookup(key, bounds, count, random) {
  const hasInterval = bounds.some((bound) => bound !== 'none');
  const length = random.below(key.length) + Number(!hasInterval);
  const [lower, upper] = bounds.map((bound) =>
    bound === 'none' ? undefined : { value: drawProbes(key[length], count, random), inclusive: bound === 'closed' },
  );
  return { equalities: key.slice(0, length).map((domain) => drawProbes(domain, count, random)), lower, upper };
}

test('a batch of equalities and intervals finds the rows that a plain loop finds, in runs of any encoding', () => {
  const bound = fc.constantFrom('none', 'none', 'open', 'closed');
  const hitsByForm = [0, 0];
  const arbitraries = {
    key: fc.array(withNulls(domains), { minLength: 1, maxLength: 3 }),
    bounds: fc.tuple(bound, bound),
    count: fc.integer({ min: 1, max: 70 }),
    random: randoms,
  };
  const check = ({ key: drawnKey, bounds, count, random }, scratch) => {
    const key = drawnKey.map((domain) => ({ ...domain, pool: domain.pool.slice(0, 30 / drawnKey.length ** 1.5) }));
    const lookup = drawLookup(key, bounds, count, random);
    const vectors = mapLookup(lookup, ({ type, values }) => vectorOf(scratch, type, values));
    const batch = new ProbeBatch(vectors, count, scratch);
    for (const isPrimary of [false, true]) {
      // Leaving values out puts probes in the gaps, and past both ends.
      const stored = key.map((domain) => ({ ...domain, pool: draw({ pool: domain.pool }, 12, random) }));
      const rowCount = 1 + random.below(60);
      let columns = stored.map((domain) => draw(domain, rowCount, random));
      const sorted = rowsInOrder(columns);
      if (isPrimary) columns = columns.map((values) => sorted.map((row) => values[row]));
      const rows = rowsInOrder(columns).map((row) => ({ row, values: columns.map((values) => values[row]) }));
      const types = key.map(({ type }) => type);
      const run = writeIndex(scratch, types, columns, isPrimary);

      const expected = sequence(count).flatMap((probe) =>
        rows.filter(({ values }) => isMatch(lookup, probe, values)).map(({ row }) => [probe, row]),
      );
      const { pairs, hitCount } = search(scratch, batch, count, run);
      expect(pairs.join(' ')).toBe(expected.join(' '));
      expect(Math.max(0, hitCount)).toBe(new Set(expected.map(([probe]) => probe)).size);
      hitsByForm[heap.get(run.index + IndexRunLayout.isWide)] += Number(hitCount > 0);
    }
  };
  forAll(arbitraries, check, 600);
  expect(Math.min(...hitsByForm)).toBeGreaterThan(100);
});

test('sorted batches, close together or far apart, find what unsorted ones find', () => {
  const arbitraries = {
    isWide: fc.boolean(),
    isSorted: fc.boolean(),
    count: fc.constantFrom(3, 10, 400),
    random: randoms,
  };
  forAll(
    arbitraries,
    ({ isWide, isSorted, count, random }, scratch) => {
      const numbers = sequence(1500).map(() => BigInt(random.below(2000)));
      const values = isWide ? [...numbers, MIN_I64, MAX_I64] : numbers;
      const run = writeIndex(scratch, [BIGINT], [values]);
      expect(heap.get(run.index + IndexRunLayout.isWide)).toBe(Number(isWide));
      const probes = sequence(count).map(() => BigInt(random.below(2200) - 100));
      if (isSorted) probes.sort(compareValues);
      const rowsByValue = new Map();
      for (const [row, value] of values.entries()) rowsByValue.set(value, [...(rowsByValue.get(value) ?? []), row]);

      const batch = new ProbeBatch({ equalities: [vectorOf(scratch, BIGINT, probes)] }, count, scratch);
      const expected = probes.flatMap((value, probe) => (rowsByValue.get(value) ?? []).map((row) => [probe, row]));
      expect(search(scratch, batch, count, run).pairs.join(' ')).toBe(expected.join(' '));
    },
    60,
  );
});

test('buckets of any evenness, and a cursor from any earlier batch, change no answer', () => {
  const arbitraries = { skew: fc.constantFrom(1, 3, 20), spread: fc.constantFrom(300, 2 ** 40), random: randoms };
  const check = ({ skew, spread, random }, scratch) => {
    const values = sequence(600)
      .map(() => BigInt(Math.floor(random() ** skew * spread)))
      .sort(compareValues);
    const { index } = writeIndex(scratch, [BIGINT], [values], true);
    expect(heap.get(index + IndexRunLayout.buckets)).not.toBe(0);
    const cursor = scratch.allocateZeroed(4);
    for (const count of [700, 5, 700, 40]) {
      const probes = sequence(count)
        .map(() => random.of(values) + BigInt(random.below(3) - 1))
        .sort(compareValues);
      const ranges = scratch.allocate(count * RANGE_BYTES);
      new ProbeBatch({ equalities: [vectorOf(scratch, BIGINT, probes)] }, count, scratch).search(
        index,
        ranges,
        undefined,
        cursor,
      );
      const words = wordsAt(ranges, 2 * count);
      const found = probes.map((_, probe) =>
        words[2 * probe] < words[2 * probe + 1] ? words.slice(2 * probe, 2 * probe + 2) : [-1, 0],
      );
      expect(String(found)).toBe(String(probes.map((probe) => [values.indexOf(probe), values.lastIndexOf(probe) + 1])));
    }
  };
  forAll(arbitraries, check, 30);
});

test.each([
  [[9, 31, null], -1],
  [[9, 15, 31], 0],
  [[10, 15, 30], 2],
])('probing the keys 10, 20 and 30 for %j returns %i', (probes, hitCount) => {
  inScratch((scratch) => {
    const batch = new ProbeBatch({ equalities: [vectorOf(scratch, INTEGER, probes)] }, 3, scratch);
    expect(search(scratch, batch, 3, writeIndex(scratch, [INTEGER], [[10, 20, 30]])).hitCount).toBe(hitCount);
  });
});

test('a Bloom filter lets every stored key through, and spares nearly all other searches', () => {
  forAll(
    { random: randoms },
    ({ random }, scratch) => {
      const values = [...new Set([0, 2 ** 30, ...sequence(200).map(() => 2 * random.below(2 ** 29))])];
      const run = writeIndex(scratch, [INTEGER], [values]);
      const bloom = scratch.allocateZeroed(64 * 8);
      kernels.addToBloom(bloom, 64, heap.get(run.index + IndexRunLayout.keys), values.length);
      heap.set(run.index + IndexRunLayout.bloom, bloom);
      heap.set(run.index + IndexRunLayout.bloomWords, 64);
      const hitsOf = (probes) => {
        const batch = new ProbeBatch({ equalities: [vectorOf(scratch, INTEGER, probes)] }, probes.length, scratch);
        return search(scratch, batch, probes.length, run).hitCount;
      };
      expect(hitsOf(values)).toBe(values.length);
      expect(values.filter((value) => hitsOf([value + 1]) !== -1).length).toBeLessThan(10);
    },
    10,
  );
});

test('an index of several sorted runs lists the rows of equal keys in their order', () => {
  inScratch((scratch) => {
    const values = sequence(2 * RUN_ROWS + 5).map((row) => (row * 7919) % 1000);
    const { index } = writeIndex(scratch, [INTEGER], [values]);
    const expected = sequence(values.length).sort((left, right) => values[left] - values[right]);
    expect(String(wordsAt(heap.get(index + IndexRunLayout.rows), values.length))).toBe(String(expected));
  });
});
