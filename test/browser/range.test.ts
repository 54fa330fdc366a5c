import { expect, test } from 'vitest';
import { barAt, moved, rangeBetween, resized } from '../../examples/playground/flights/range.js';

const MINUTES = { min: -60, max: 199, bar: 5, step: 1 };
const MILES = { min: 0, max: 2999, bar: 100, step: 25 };

test('a drag between two ticks has both in its range, or ends just before the second where a step is wider', () => {
  expect(rangeBetween(MINUTES, -30.4, 0.4)).toEqual([-30, 0]);
  expect(rangeBetween(MINUTES, -0.4, -29.6)).toEqual([-30, 0]);
  expect(rangeBetween(MILES, 492, 1008)).toEqual([500, 999]);
  expect(barAt(MINUTES, -0.6)).toEqual([-5, -1]);
  expect(barAt(MINUTES, -0.4)).toEqual([0, 4]);
});

test.each([MINUTES, MILES])('from $min to $max, every range lies on the axis and holds whole steps', (extent) => {
  const { min, max, step } = extent;
  const places = Array.from({ length: 41 }, (_, at) => min + ((at - 5) * (max - min)) / 30);
  const ranges = places.flatMap((one) =>
    places.flatMap((other) => {
      const range = rangeBetween(extent, one, other);
      return [
        range,
        barAt(extent, one),
        moved(extent, range, other - max / 2),
        resized(extent, range, other - max / 2),
      ];
    }),
  );
  const isWhole = ([low, high]) => min <= low && low <= high && high <= max && !(low % step) && !((high + 1) % step);
  expect(ranges.filter((range) => !isWhole(range))).toEqual([]);
});
