import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Blend, JoiningLayout, QuantileSearchLayout } from '../../../src/bindings/generated.js';
import { BIGINT, decimal, physicalOf, VARCHAR, widthOf } from '../../../src/types/sql-type.js';
import { Scratch } from '../../../src/wasm/scratch.js';
import { readValue, vectorOf } from '../../../src/wasm/values.js';
import { FlatVector } from '../../../src/wasm/vector.js';
import { testHeap } from '../../support/heap.js';
import { checkProperty } from '../../support/property.js';

const heap = testHeap();
const scratch = new Scratch(heap, 0);
const ascending = (left, right) => (left < right ? -1 : Number(left > right));
const groupsOf = (value) => fc.array(fc.array(value, { maxLength: 40, size: 'max' }), { minLength: 1, maxLength: 5 });

/** Calls `step(elements, counts, out)` until it is done. */
function runInSteps(type, groups, step) {
  const { data } = vectorOf(scratch, type, groups.flat());
  const sizes = groups.map(({ length }) => BigInt(length));
  const counts = vectorOf(scratch, BIGINT, sizes).data;
  const out = new FlatVector(type, scratch.allocate(groups.length * widthOf(type)), 0);
  let steps = 1;
  while (!step(data, counts, out.data)) steps++;
  const results = groups.map((group, row) => (group.length > 0 ? readValue(heap, out, row) : undefined));
  scratch.reset();
  return { results, steps };
}

function quantiles(type, groups, eighths, isDescending, blend, budget) {
  const search = scratch.allocateZeroed(QuantileSearchLayout.byteLength);
  const quantile = [groups.length, eighths, 8, isDescending, blend];
  return runInSteps(type, groups, (elements, counts, out) =>
    heap.kernels.findQuantiles(search, physicalOf(type), elements, counts, ...quantile, out, budget),
  );
}

const WHOLE = fc.oneof(fc.bigInt(-3n, 3n), fc.bigInt(-1000n, 1000n));
const TEXT = fc
  .tuple(fc.constantFrom('', 'a prefix that is long '), fc.string({ maxLength: 1 }))
  .map((p) => p.join(''));
const CHOICES = [fc.integer({ min: 0, max: 8 }), fc.boolean(), fc.constantFrom(1, 24, 100, 2 ** 19)];

test.each([
  ['words', BIGINT, WHOLE],
  ['128-bit numbers', decimal(38, 0), WHOLE.map((value) => value * (2n ** 63n + 1n))],
  ['strings', VARCHAR, TEXT],
])('a discrete quantile of %s is what a sort gives, wherever the search pauses', (_, type, value) => {
  checkProperty(
    fc.property(groupsOf(value), ...CHOICES, (groups, eighths, isDescending, budget) => {
      const expected = groups.map((group) => {
        const sorted = group.toSorted(ascending);
        return (isDescending ? sorted.reverse() : sorted)[Math.max(Math.ceil((group.length * eighths) / 8), 1) - 1];
      });
      expect(quantiles(type, groups, eighths, isDescending, Blend.None, budget).results).toEqual(expected);
    }),
  );
});

test.each([
  ['words', BIGINT, 0n],
  ['words too large for a double', BIGINT, 2n ** 62n + 1n],
  ['128-bit numbers', decimal(38, 0), 2n ** 100n + 1n],
])('a continuous quantile of %s lies between the right neighbours', (_, type, base) => {
  const value = WHOLE.map((number) => base + number * 8n);
  checkProperty(
    fc.property(groupsOf(value), ...CHOICES, (groups, eighths, isDescending, budget) => {
      const expected = groups.map((group) => {
        const place = (group.length - 1) * (isDescending ? 8 - eighths : eighths);
        const [low, high = low] = group.toSorted(ascending).slice(place >> 3);
        return low === undefined ? low : low + ((high - low) * BigInt(place & 7)) / 8n;
      });
      expect(quantiles(type, groups, eighths, isDescending, Blend.Truncate, budget).results).toEqual(expected);
    }),
  );
});

const SIZE = 50_000;

test.each([
  ['rising', (row) => row],
  ['falling', (row) => -row],
  ['equal', () => 7],
  ['of two kinds', (row) => row % 2],
  ['rising and then falling', (row) => Math.min(row, SIZE - row)],
])('the median of values that are %s takes a few passes, in steps', (_, valueAt) => {
  const values = Array.from({ length: SIZE }, (_, row) => BigInt(valueAt(row)));
  const stepsPerPass = 10;
  const { steps } = quantiles(BIGINT, [values], 4, false, Blend.Round, (SIZE * 8) / stepsPerPass);
  expect(steps).toBeGreaterThanOrEqual(stepsPerPass);
  // A sort would take 16.
  expect(steps).toBeLessThan(7 * stepsPerPass);
});

test('strings are joined as JavaScript joins them, wherever the work pauses', () => {
  checkProperty(
    fc.property(groupsOf(TEXT), TEXT, fc.integer({ min: 1, max: 50 }), (groups, separator, budget) => {
      const job = scratch.allocateZeroed(JoiningLayout.byteLength);
      const view = vectorOf(scratch, VARCHAR, [separator]).data;
      const text = scratch.allocate(10_000);
      const { results, steps } = runInSteps(VARCHAR, groups, (views, counts, out) =>
        heap.kernels.joinStrings(job, views, counts, groups.length, view, text, out, budget),
      );
      expect(results).toEqual(groups.map((group) => (group.length > 0 ? group.join(separator) : undefined)));
      expect(steps).toBe(Math.max(Math.ceil(groups.flat().length / budget), 1));
    }),
  );
});
