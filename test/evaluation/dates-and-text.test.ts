import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { call } from '../../src/functions/scalar/call.js';
import { intervalLiteral } from '../../src/functions/scalar/dates/intervals.js';
import { BIGINT, DATE, DOUBLE, decimal, INTEGER, TIMESTAMP, VARCHAR } from '../../src/types/sql-type.js';
import { PART_NAMES } from '../../src/types/time-units.js';
import { compiledDifferences, compiledDifferencesOver } from './compiled-differences.js';
import { ALL_TYPES, combinations, samplesOf } from './samples.js';

vi.setConfig({ testTimeout: 60_000 });

const sample = (arbitrary, numRuns) => fc.sample(fc.noBias(arbitrary), { seed: 2048, numRuns });
const calling =
  (name) =>
  (...args) =>
    call(name, args);

test.each(PART_NAMES)('%s', async (name) => {
  const aroundNewYears = combinations([-719528, 0, 10957, 11323, 18628, 20089], [-3, -2, -1, 0, 1, 2, 3]);
  const days = [...aroundNewYears.map(([day, step]) => day + step), ...sample(fc.integer({ min: -1e6, max: 1e6 }), 40)];
  const dates = [...days, 2 ** 31 - 1, null].map((day) => [day]);
  const ofDates = compiledDifferences(`${name}(a)`, calling(name), [DATE], dates);
  if (name.startsWith('timezone')) await expect(ofDates).rejects.toThrow('not recognized');
  else expect(await ofDates).toEqual([]);
  const moments = [...samplesOf(TIMESTAMP), ...sample(fc.bigInt(-(2n ** 56n), 2n ** 56n), 40)].map((value) => [value]);
  expect(await compiledDifferences(`${name}(a)`, calling(name), [TIMESTAMP], moments)).toEqual([]);
});

test.each(['year', 'month', 'day', 'hour', 'second', 'microsecond'])('a ± INTERVAL (b) %s', async (unit) => {
  // An INTERVAL spans at most 292,000 years here, so 1e8 months fail even beside infinity. 1e9 years fail in both.
  const great = { year: 1e9, month: 3e9 }[unit] ?? 1e8;
  const amounts = [0, 1, -1, 13, -1.5, 200_000, great, -3e9, 1e19, NaN, null];
  const seeded = sample(fc.tuple(fc.bigInt(-(2n ** 56n), 2n ** 56n), fc.integer({ min: -999, max: 999 })), 100);
  // DuckDB refuses too great an amount even beside a NULL.
  const moments = samplesOf(TIMESTAMP).filter((moment) => moment !== null);
  const rows = [...combinations(moments, amounts), [null, 1], ...seeded];
  for (const operator of ['+', '-']) {
    const build = (a, b) => call(operator, [a, intervalLiteral(b, unit)]);
    expect(await compiledDifferences(`a ${operator} INTERVAL (b) ${unit}`, build, [TIMESTAMP, DOUBLE], rows)).toEqual(
      [],
    );
  }
});

test.each(['greatest', 'least'])('%s', async (name) => {
  const pairs = [
    ...ALL_TYPES.map((type) => [type, type]),
    [INTEGER, decimal(4, 1)],
    [DATE, TIMESTAMP],
    [VARCHAR, DATE],
  ];
  expect(await compiledDifferencesOver(pairs, `${name}(a, b)`, calling(name))).toEqual([]);
  const rows = combinations(...Array(3).fill([-1, 0, 1, null]));
  expect(await compiledDifferences(`${name}(a, b, c)`, calling(name), Array(3).fill(INTEGER), rows)).toEqual([]);
});

test('substring', async () => {
  const texts = ['', 'hello', 'é😀x', 'a long téxt of 😀 many bytes', null];
  const numbers = [0n, 1n, 2n, 5n, 7n, 20n, -1n, -2n, -7n, -30n, 2n ** 32n, null];
  const [pairs, triples] = [combinations(texts, numbers), combinations(texts, numbers, numbers)];
  expect(await compiledDifferences('substr(a, b)', calling('substr'), [VARCHAR, BIGINT], pairs)).toEqual([]);
  expect(
    await compiledDifferences('substring(a, b, c)', calling('substring'), [VARCHAR, BIGINT, BIGINT], triples),
  ).toEqual([]);
});

test('LIKE with an escape', async () => {
  const text = (units, maxLength) => fc.string({ unit: fc.constantFrom(...units), maxLength });
  const pattern = text(['%', '%', '_', 'a', '!%', '!_', '!!', '!a'], 4);
  const rows = sample(fc.tuple(text('aé%_!', 4), pattern, fc.constantFrom('!', '!', '', null)), 600);
  expect(await compiledDifferences('a LIKE b ESCAPE c', calling('like'), Array(3).fill(VARCHAR), rows)).toEqual([]);
});
