import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isNumeric } from '../../../src/types/sql-type.js';
import { checkProperty } from '../../support/property.js';
import { aggregate } from './harness.js';
import { byKeys, columnOf, DOMAINS, identityOf, snapAverages } from './values.js';

function isLess(left, right) {
  if (typeof left === 'string') return Buffer.compare(Buffer.from(left), Buffer.from(right)) < 0;
  return left < right || (Number.isNaN(right) && !Number.isNaN(left));
}

function referenceResult(name, type, values) {
  if (name === 'count') return BigInt(values.length);
  if (values.length === 0) return null;
  if (name === 'min') return values.reduce((best, value) => (isLess(value, best) ? value : best));
  if (name === 'max') return values.reduce((best, value) => (isLess(best, value) ? value : best));
  const sum = values.map(type.name === 'DOUBLE' ? Number : BigInt).reduce((total, value) => total + value);
  return name === 'sum' ? sum : Number(sum) / values.length / 10 ** (type.scale ?? 0);
}

function reference(types, rows, keys, calls) {
  const groups = new Map(keys.length === 0 ? [[identityOf([]), []]] : []);
  for (const row of rows) {
    const identity = identityOf(keys.map((key) => row[key]));
    groups.set(identity, [...(groups.get(identity) ?? []), row]);
  }
  return [...groups.values()].map((members) => [
    ...keys.map((key) => members[0][key]),
    ...calls.map(([name, column, distinct]) => {
      const values = members.map((row) => row[column]).filter((value) => value !== null);
      return referenceResult(name, types[column], distinct ? [...new Set(values)] : values);
    }),
  ]);
}

function overflows(types, results, keyCount, calls) {
  return calls.some(([name, column], index) => {
    if (name !== 'sum' || !['BIGINT', 'DECIMAL'].includes(types[column].name)) return false;
    const fits = (sum) =>
      types[column].scale ? sum < 10n ** 38n && -sum < 10n ** 38n : BigInt.asIntN(64, sum) === sum;
    return results.some((row) => !fits(row[keyCount + index] ?? 0n));
  });
}

const cases = fc
  .tuple(fc.array(fc.constantFrom(...DOMAINS), { minLength: 1, maxLength: 4 }), fc.integer({ min: 0, max: 150 }))
  .chain(([domains, length]) => {
    const types = domains.map(([type]) => type);
    const calls = types.flatMap((type, column) =>
      ['count', 'min', 'max', ...(isNumeric(type) || type.name === 'NULL' ? ['sum', 'avg'] : [])].flatMap((name) => [
        [name, column, false],
        [name, column, true],
      ]),
    );
    return fc.record({
      types: fc.constant(types),
      columns: fc.tuple(...domains.map(([, values]) => columnOf(values, length))),
      keys: fc.array(fc.nat(types.length - 1), { maxLength: 3 }),
      calls: fc.shuffledSubarray([['count'], ...calls]),
      dop: fc.integer({ min: 1, max: 4 }),
      morselRows: fc.constantFrom(2, 30, 65536),
      isSorted: fc.boolean(),
      chunkRows: fc.constantFrom(1, 2, 3, 7, 70, 2048),
    });
  });

test('gives the groups and results of a plain loop', () => {
  checkProperty(
    fc.property(cases, ({ types, columns, keys, calls, isSorted, ...options }) => {
      const rows = columns[0].map((_, row) => columns.map((column) => column[row]));
      if (isSorted)
        rows.sort((left, right) => Number(left[keys[0]] > right[keys[0]]) - Number(left[keys[0]] < right[keys[0]]));
      const expected = byKeys(reference(types, rows, keys, calls), keys.length);
      const run = () => byKeys(aggregate(types, rows, keys, calls, options), keys.length);
      if (overflows(types, expected, keys.length, calls)) expect(run).toThrow(/Overflow in sum/);
      else expect(snapAverages(run(), expected, keys.length, calls)).toEqual(expected);
    }),
    1000,
  );
}, 60_000);

test('any_value gives a value of the group that is not NULL, and on one driver the first', () => {
  checkProperty(
    fc.property(cases, ({ types, columns, keys, dop, chunkRows, morselRows }) => {
      const rows = columns[0].map((_, row) => columns.map((column) => column[row]));
      const calls = types.map((_, column) => ['any_value', column]);
      for (const result of aggregate(types, rows, keys, calls, { dop, chunkRows, morselRows })) {
        const identity = identityOf(result.slice(0, keys.length));
        const members = rows.filter((row) => identityOf(keys.map((key) => row[key])) === identity);
        result.slice(keys.length).forEach((value, column) => {
          const values = members.map((row) => row[column]).filter((other) => other !== null);
          if (dop === 1 || values.length === 0) expect(value).toBe(values[0] ?? null);
          else expect(values).toContainEqual(value);
        });
      }
    }),
    200,
  );
});
