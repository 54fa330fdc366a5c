import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { castTo } from '../../src/expr/coercion.js';
import { caseWhen, compare, conjunction, inList, isNull, not } from '../../src/expr/conditions.js';
import { columnExpr, constantExpr } from '../../src/expr/expr.js';
import { numberLiteral } from '../../src/expr/literals.js';
import { call } from '../../src/functions/scalar/call.js';
import {
  BIGINT,
  BOOLEAN,
  DATE,
  DOUBLE,
  decimal,
  INTEGER,
  NULL_TYPE,
  TIMESTAMP,
  TINYINT,
  typeText,
  VARCHAR,
} from '../../src/types/sql-type.js';
import { compiledDifferences, compiledDifferencesOver } from './compiled-differences.js';
import { evaluate } from './harness.js';
import { ALL_TYPES, anyScaled, combinations, DECIMALS, INTEGERS, NUMBERS } from './samples.js';

vi.setConfig({ testTimeout: 120_000 });

const EACH_TYPE = combinations(ALL_TYPES);
const ALL_PAIRS = combinations(ALL_TYPES, ALL_TYPES);
const SAME_PAIRS = ALL_TYPES.map((type) => [type, type]);
const NULL = constantExpr(null, NULL_TYPE);
const text = (value) => constantExpr(value, VARCHAR);

describe('operators', () => {
  test.each(['+', '-', '*', '/', '//', '%'])('a %s b', async (name) => {
    // The difference of timestamps is an INTERVAL, a type that does not exist here.
    const pairs = ALL_PAIRS.filter((types) => name !== '-' || !types.includes(TIMESTAMP));
    // DuckDB lets one date through that lies before -infinity.
    const keeps = ([a, b], types) =>
      !types.includes(DATE) || Number(a) + Number(b) * (name === '-' ? -1 : 1) !== -(2 ** 31);
    expect(await compiledDifferencesOver(pairs, `a ${name} b`, (a, b) => call(name, [a, b]), keeps)).toEqual([]);
  });

  test.each(['+', '-'])('%sa', async (name) => {
    expect(await compiledDifferencesOver(EACH_TYPE, `${name}a`, (a) => call(name, [a]))).toEqual([]);
  });

  test.each(['||', 'like'])('a %s b', async (name) => {
    const pairs = ALL_TYPES.map((type) => [type, VARCHAR]);
    expect(await compiledDifferencesOver(pairs, `a ${name} b`, (a, b) => call(name, [a, b]))).toEqual([]);
  });
});

describe('conditions', () => {
  test.each(['=', '<'])('a %s b, of any two types', async (operator) => {
    expect(await compiledDifferencesOver(ALL_PAIRS, `a ${operator} b`, (a, b) => compare(operator, a, b))).toEqual([]);
  });

  test.each(['<>', '<=', '>', '>=', 'IS DISTINCT FROM', 'IS NOT DISTINCT FROM'])('a %s b', async (operator) => {
    const pairs = [...SAME_PAIRS, [VARCHAR, INTEGER], [BOOLEAN, DOUBLE]];
    expect(await compiledDifferencesOver(pairs, `a ${operator} b`, (a, b) => compare(operator, a, b))).toEqual([]);
  });

  test('NOT and IS NULL', async () => {
    expect(await compiledDifferencesOver(EACH_TYPE, 'NOT a', not)).toEqual([]);
    expect(await compiledDifferencesOver(EACH_TYPE, 'a IS NULL', isNull)).toEqual([]);
  });

  test.each(['and', 'or'])('%s', async (kind) => {
    const types = [
      [BOOLEAN, BOOLEAN, BOOLEAN],
      [BOOLEAN, INTEGER, DOUBLE],
    ];
    expect(await compiledDifferencesOver(types, `a ${kind} b ${kind} c`, (...args) => conjunction(kind, args))).toEqual(
      [],
    );
  });

  test('IN', async () => {
    const pairs = [...SAME_PAIRS, [INTEGER, DOUBLE], [decimal(4, 1), BIGINT], [DATE, TIMESTAMP], [VARCHAR, INTEGER]];
    expect(await compiledDifferencesOver(pairs, 'a IN (b)', (a, b) => inList(a, [b]))).toEqual([]);
    expect(await compiledDifferencesOver(SAME_PAIRS, 'a IN (b, NULL)', (a, b) => inList(a, [b, NULL]))).toEqual([]);
    const mixed = (a, b) => inList(a, [numberLiteral('7'), b, numberLiteral('-1')]);
    expect(
      await compiledDifferencesOver(
        NUMBERS.map((type) => [type, type]),
        'a IN (7, b, -1)',
        mixed,
      ),
    ).toEqual([]);
  });

  test('coalesce', async () => {
    expect(await compiledDifferencesOver(ALL_PAIRS, 'coalesce(a, b)', (a, b) => call('coalesce', [a, b]))).toEqual([]);
  });

  test.each(['ifnull', 'nullif'])('%s', async (name) => {
    const pairs = [...SAME_PAIRS, [TINYINT, DOUBLE], [decimal(15, 2), INTEGER]];
    expect(await compiledDifferencesOver(pairs, `${name}(a, b)`, (a, b) => call(name, [a, b]))).toEqual([]);
  });

  test('CASE', async () => {
    const types = [...SAME_PAIRS, [INTEGER, decimal(4, 1)], [VARCHAR, INTEGER]].map((pair) => [BOOLEAN, ...pair]);
    const withElse = (a, b, c) => caseWhen([{ when: a, result: b }], c);
    expect(await compiledDifferencesOver(types, 'CASE WHEN a THEN b ELSE c END', withElse)).toEqual([]);
    const without = (a, b, c) =>
      caseWhen([
        { when: a, result: b },
        { when: isNull(b), result: c },
      ]);
    expect(await compiledDifferencesOver(types, 'CASE WHEN a THEN b WHEN b IS NULL THEN c END', without)).toEqual([]);
  });
});

describe.each(['CAST', 'TRY_CAST'])('%s', (keyword) => {
  test.each(ALL_TYPES.map(typeText))('to %s', async (name) => {
    const type = ALL_TYPES.find((candidate) => typeText(candidate) === name);
    const build = (a) => castTo(a, type, keyword === 'TRY_CAST');
    expect(await compiledDifferencesOver(EACH_TYPE, `${keyword}(a AS ${name})`, build)).toEqual([]);
  });
});

test('decimals of every magnitude become the same doubles', async () => {
  for (const type of DECIMALS) {
    const rows = fc.sample(fc.noBias(fc.tuple(anyScaled(type))), { seed: 2048, numRuns: 500 });
    expect(await compiledDifferences('a::DOUBLE', (a) => castTo(a, DOUBLE), [type], rows)).toEqual([]);
  }
});

describe('functions', () => {
  test.each(['abs', 'round', 'floor', 'ceil', 'ceiling', 'length', 'lower', 'upper', 'year', 'month', 'day'])(
    '%s(a)',
    async (name) => {
      expect(await compiledDifferencesOver(EACH_TYPE, `${name}(a)`, (a) => call(name, [a]))).toEqual([]);
    },
  );

  test.each(['0', '1', '9', '30', '400', '-1', '-3', '-18', '-19', '-38', '-39', '-400'])(
    'round(a, %s)',
    async (digits) => {
      const build = (a) => call('round', [a, numberLiteral(digits)]);
      expect(
        await compiledDifferencesOver(combinations(NUMBERS), `round(a, ${digits})`, build, ([a]) => a !== null),
      ).toEqual([]);
      // DuckDB makes 0 of a NULL DECIMAL when every digit is rounded off.
      for (const type of NUMBERS) expect(evaluate(build(columnExpr(0, type)), [type], [[null]])).toEqual([null]);
    },
  );

  test('round(a, b)', async () => {
    const pairs = combinations([...INTEGERS, DOUBLE, DECIMALS[0]], [TINYINT, INTEGER, BIGINT]);
    expect(await compiledDifferencesOver(pairs, 'round(a, b)', (a, b) => call('round', [a, b]))).toEqual([]);
  });

  test.each(['lower', 'upper'])('%s of the Latin, Greek and Cyrillic letters', async (name) => {
    const ranges = [
      [0x20, 0x19a],
      [0x19c, 0x263],
      [0x370, 0x52f],
      [0x1e00, 0x1fff],
      [0xfb00, 0xfb06],
      [0x10400, 0x1044f],
    ];
    const codes = ranges.flatMap(([first, last]) =>
      Array.from({ length: last - first + 1 }, (_, step) => first + step),
    );
    const rows = codes.map((code) => [`x${String.fromCodePoint(code)}`]);
    expect(await compiledDifferences(`${name}(a)`, (a) => call(name, [a]), [VARCHAR], rows)).toEqual([]);
  });
});

describe('literals', () => {
  const NUMERALS = [
    '0',
    '-2147483648',
    '2147483648',
    '-9223372036854775808',
    '0.5',
    '.5',
    '00.50',
    '5.',
    '-0.05',
    '1e3',
    '1E-2',
    '1_000',
    '1e999',
  ];

  test.each([...NUMERALS, `1.${'2'.repeat(37)}`, `1.${'2'.repeat(38)}`])('%s', async (numeral) => {
    expect(await compiledDifferences(numeral, () => numberLiteral(numeral))).toEqual([]);
  });

  test.each(['1', '1000', '3000000000', '7.0', '2.55', '7e0', '2.5e0'])('%s beside a column', async (numeral) => {
    const types = combinations(NUMBERS.filter((type) => type.precision !== 38));
    const literal = () => numberLiteral(numeral);
    expect(await compiledDifferencesOver(types, `a * ${numeral}`, (a) => call('*', [a, literal()]))).toEqual([]);
    expect(await compiledDifferencesOver(types, `${numeral} - a`, (a) => call('-', [literal(), a]))).toEqual([]);
    expect(await compiledDifferencesOver(types, `a >= ${numeral}`, (a) => compare('>=', a, literal()))).toEqual([]);
    expect(
      await compiledDifferencesOver(types, `coalesce(a, ${numeral})`, (a) => call('coalesce', [a, literal()])),
    ).toEqual([]);
  });

  test('a cast literal keeps its type', async () => {
    const build = (a) => call('+', [a, castTo(numberLiteral('1'), INTEGER)]);
    expect(await compiledDifferences('a + 1::INTEGER', build, [TINYINT])).toEqual([]);
  });

  test.each([
    [INTEGER, '7'],
    [decimal(4, 1), '2.54'],
    [DATE, '2024-02-29'],
    [TIMESTAMP, '2024-02-29'],
    [BOOLEAN, 'true'],
  ])('text takes the type of %o', async (type, value) => {
    expect(await compiledDifferences(`a < '${value}'`, (a) => compare('<', a, text(value)), [type])).toEqual([]);
    expect(await compiledDifferences(`a IN ('${value}')`, (a) => inList(a, [text(value)]), [type])).toEqual([]);
    expect(
      await compiledDifferences(`coalesce(a, '${value}')`, (a) => call('coalesce', [a, text(value)]), [type]),
    ).toEqual([]);
  });

  test('text as an argument', async () => {
    expect(
      await compiledDifferencesOver([[INTEGER], [DOUBLE], [DECIMALS[0]]], "a + '5'", (a) => call('+', [a, text('5')])),
    ).toEqual([]);
    expect(await compiledDifferences("abs('5.5')", () => call('abs', [text('5.5')]))).toEqual([]);
  });

  test.each(['+', '*', '/', '%'])('a %s NULL', async (name) => {
    expect(
      await compiledDifferencesOver(combinations(NUMBERS), `a ${name} NULL`, (a) => call(name, [a, NULL])),
    ).toEqual([]);
  });
});
