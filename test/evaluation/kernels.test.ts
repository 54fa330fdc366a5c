import fc from 'fast-check';
import { expect, test } from 'vitest';
import { castTo } from '../../src/expr/coercion.js';
import { caseWhen, compare, conjunction, inList, isNull, not } from '../../src/expr/conditions.js';
import { columnExpr, constantExpr } from '../../src/expr/expr.js';
import { call } from '../../src/functions/scalar/call.js';
import {
  BIGINT,
  BOOLEAN,
  DATE,
  DOUBLE,
  decimal,
  INTEGER,
  TIMESTAMP,
  typeText,
  VARCHAR,
} from '../../src/types/sql-type.js';
import { checkProperty } from '../support/property.js';
import { evaluate } from './harness.js';
import { anyScaled, DECIMALS, exactValue, INTEGERS, rangeOf } from './samples.js';

const FAILS = Symbol('fails');
const EXACT = [...INTEGERS, ...DECIMALS];

/** Chunks of up to 150 rows cross the lanes of a vector and the words of a bitmap. */
function checkRows(types, arbitraries, build, reference, numRuns = 40) {
  const expr = build(...types.map((type, index) => columnExpr(index, type)));
  const row = fc.tuple(...arbitraries.map((arbitrary) => fc.option(arbitrary, { freq: 20 })));
  const property = fc.property(fc.array(row, { minLength: 1, maxLength: 150, size: 'max' }), (rows) => {
    const passing = rows.filter((values) => reference(...values) !== FAILS);
    if (passing.length > 0)
      expect(evaluate(expr, types, passing)).toEqual(passing.map((values) => reference(...values)));
    const failing = rows.find((values) => reference(...values) === FAILS);
    if (failing)
      expect(() => evaluate(expr, types, [...passing, failing])).toThrow(
        expect.objectContaining({ code: 'CONVERSION' }),
      );
  });
  checkProperty(property, numRuns);
}

const strict =
  (reference) =>
  (...values) =>
    values.includes(null) ? null : reference(...values);
const anyExact = (type) => anyScaled(type).map((scaled) => exactValue(type, scaled));
const calling =
  (name) =>
  (...args) =>
    call(name, args);
const unitOf = (type) => 10n ** BigInt(type.scale ?? 0);
const anyText = (units, maxLength) => fc.string({ unit: fc.constantFrom(...units), maxLength, size: 'max' });

function fitted(type, scaled) {
  const [min, max] = rangeOf(type);
  return scaled === FAILS || scaled < min || scaled > max ? FAILS : exactValue(type, scaled);
}

function divideHalfAway(value, divisor) {
  return (2n * value + (value < 0n ? -divisor : divisor)) / (2n * divisor);
}

const EXACT_OPERATORS = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '%': (a, b) => (b === 0n ? FAILS : a % b),
  '//': (a, b) => (b === 0n ? FAILS : a / b),
};

test.each([...INTEGERS, decimal(18, 0), decimal(38, 0)])('exact arithmetic on %o', (type) => {
  for (const [name, operate] of Object.entries(EXACT_OPERATORS)) {
    const result = call(name, [columnExpr(0, type), columnExpr(1, type)]).type;
    if (result.name === 'DOUBLE') continue;
    const reference = (a, b) => {
      const dividesLeast = name === '%' && BigInt(b) === -1n && fitted(type, -BigInt(a)) === FAILS;
      return dividesLeast ? FAILS : fitted(result, operate(BigInt(a), BigInt(b)));
    };
    // Small values stay on the fast pass.
    for (const values of [anyExact(type), fc.bigInt(-7n, 7n).map((scaled) => exactValue(type, scaled))]) {
      checkRows([type, type], [values, values], calling(name), strict(reference), 15);
    }
  }
  checkRows(
    [type],
    [anyExact(type)],
    calling('abs'),
    strict((a) => fitted(type, BigInt(a < 0 ? -a : a))),
  );
});

test('arithmetic on doubles', () => {
  const operators = {
    '+': (a, b) => a + b,
    '-': (a, b) => a - b,
    '*': (a, b) => a * b,
    '/': (a, b) => a / b,
    '%': (a, b) => a % b,
  };
  for (const [name, operate] of Object.entries(operators))
    checkRows([DOUBLE, DOUBLE], [fc.double(), fc.double()], calling(name), strict(operate));
  const round = (a) => Math.sign(a) * Math.round(Math.abs(a));
  for (const [name, operate] of Object.entries({
    '-': (a) => -a,
    abs: Math.abs,
    floor: Math.floor,
    ceil: Math.ceil,
    round,
  })) {
    checkRows(
      [DOUBLE],
      [
        fc.oneof(
          fc.double(),
          fc.integer().map((value) => value / 4),
        ),
      ],
      calling(name),
      strict(operate),
    );
  }
});

test.each(EXACT)('casts from %o', (from) => {
  for (const to of EXACT) {
    const reference = strict((a) => fitted(to, divideHalfAway(BigInt(a) * unitOf(to), unitOf(from))));
    checkRows([from], [anyExact(from)], (a) => castTo(a, to), reference, 4);
    checkRows(
      [from],
      [anyExact(from)],
      (a) => castTo(a, to, true),
      (a) => (reference(a) === FAILS ? null : reference(a)),
      4,
    );
  }
  // 128-bit whole numbers round as DuckDB's do, and are compared with those.
  if (from.precision === 38 && from.scale === 0) return;
  checkRows(
    [from],
    [anyExact(from)],
    (a) => castTo(a, DOUBLE),
    strict((a) => Number(`${a}e-${from.scale ?? 0}`)),
  );
});

test.each([INTEGER, BIGINT, decimal(38, 0)])('whole doubles cast to %o', (type) => {
  const whole = fc.double({ min: -9e37, max: 9e37, noNaN: true }).map(Math.trunc);
  checkRows(
    [DOUBLE],
    [whole],
    (a) => castTo(a, type),
    strict((a) => fitted(type, BigInt(a))),
  );
});

test('rounding of integers and decimals', () => {
  const round = (a, digits) => {
    const unit = 10n ** BigInt(Math.max(-digits, 0));
    return fitted(BIGINT, divideHalfAway(a, unit) * unit);
  };
  checkRows([BIGINT, INTEGER], [anyExact(BIGINT), fc.integer({ min: -22, max: 2 })], calling('round'), strict(round));
  for (const type of DECIMALS) {
    const floor = (a) => a / unitOf(type) - (a % unitOf(type) < 0n ? 1n : 0n);
    checkRows([type], [anyExact(type)], calling('floor'), strict(floor), 10);
    checkRows(
      [type],
      [anyExact(type)],
      calling('ceil'),
      strict((a) => -floor(-a)),
      10,
    );
  }
});

const byValue = (a, b) => Number(a > b) - Number(a < b);
const ORDERED = [
  [INTEGER, fc.oneof(fc.integer(), fc.nat(3)), byValue],
  [BIGINT, anyExact(BIGINT), byValue],
  [decimal(38, 0), anyExact(decimal(38, 0)), byValue],
  [
    DOUBLE,
    fc.oneof(fc.double(), fc.constantFrom(NaN, 0, -0)),
    (a, b) => Number.isNaN(a) - Number.isNaN(b) || byValue(a, b),
  ],
  [VARCHAR, anyText(['a', 'é', '\0', 'twelve bytes'], 3), (a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b))],
].map(([type, values, order]) => [typeText(type), type, values, order]);

test.each(ORDERED)('comparisons of %s', (_, type, values, order) => {
  const signs = { '=': [0], '<>': [-1, 1], '<': [-1], '<=': [-1, 0], '>': [1], '>=': [0, 1] };
  for (const [operator, wanted] of Object.entries(signs)) {
    const reference = strict((a, b) => Number(wanted.includes(order(a, b))));
    checkRows([type, type], [values, values], (a, b) => compare(operator, a, b), reference, 10);
  }
  const distinct = (a, b) => Number(a === null || b === null ? a !== b : order(a, b) !== 0);
  checkRows([type, type], [values, values], (a, b) => compare('IS DISTINCT FROM', a, b), distinct);
});

test.each(ORDERED)('IN lists of %s', (_, type, values, order) => {
  for (const length of [1, 7, 300]) {
    const list = fc.sample(values, { seed: length, numRuns: length });
    const build = (a) =>
      inList(
        a,
        list.map((value) => constantExpr(value, type)),
      );
    const reference = strict((a) => Number(list.some((item) => order(a, item) === 0)));
    checkRows([type], [fc.oneof(values, fc.constantFrom(...list))], build, reference, 10);
  }
});

test('three-valued logic', () => {
  const truth = fc.constantFrom(0, 1, null);
  const fold = (decisive, values) =>
    values.includes(decisive) ? decisive : values.includes(null) ? null : 1 - decisive;
  const build = (a, b, c, d) => conjunction('or', [conjunction('and', [a, not(b), c]), d, isNull(a)]);
  const reference = (a, b, c, d) => fold(1, [fold(0, [a, b === null ? null : 1 - b, c]), d, Number(a === null)]);
  checkRows(Array(4).fill(BOOLEAN), Array(4).fill(truth), build, reference);
});

test.each(ORDERED)('CASE and coalesce of %s', (_, type, values) => {
  const build = (a, b, c, d) =>
    caseWhen(
      [
        { when: a, result: c },
        { when: b, result: call('coalesce', [c, d]) },
      ],
      d,
    );
  const arbitraries = [fc.nat(1), fc.nat(1), fc.option(values, { freq: 2 }), values];
  checkRows([BOOLEAN, BOOLEAN, type, type], arbitraries, build, (a, b, c, d) => (a ? c : b ? (c ?? d) : d));
});

test('dates', () => {
  const days = fc.oneof(fc.integer({ min: -99e6, max: 99e6 }), fc.nat(30_000));
  const parts = {
    year: (date) => date.getUTCFullYear(),
    month: (date) => date.getUTCMonth() + 1,
    day: (date) => date.getUTCDate(),
  };
  for (const [name, part] of Object.entries(parts))
    checkRows(
      [DATE],
      [days],
      calling(name),
      strict((a) => BigInt(part(new Date(a * 864e5)))),
    );
  checkRows(
    [DATE, DATE],
    [days, days],
    calling('-'),
    strict((a, b) => BigInt(a - b)),
  );
  checkRows(
    [DATE, INTEGER],
    [days, fc.integer()],
    calling('+'),
    strict((a, b) => (Math.abs(a + b) < 2 ** 31 - 1 ? a + b : FAILS)),
  );
  checkRows(
    [DATE],
    [days],
    (a) => castTo(a, TIMESTAMP),
    strict((a) => BigInt(a) * 86400_000000n),
  );
  const moments = fc.bigInt(-(2n ** 50n), 2n ** 50n);
  checkRows(
    [TIMESTAMP],
    [moments],
    (a) => castTo(a, DATE),
    strict((a) => Math.floor(Number(a) / 864e8)),
  );
});

test('text', () => {
  for (const text of [anyText([...'azAZ@[`{ 1'], 40), anyText([...'aZéÉ😀Ж€'], 20)]) {
    checkRows(
      [VARCHAR, VARCHAR],
      [text, text],
      calling('||'),
      strict((a, b) => a + b),
    );
    checkRows(
      [VARCHAR],
      [text],
      calling('length'),
      strict((a) => BigInt([...a].length)),
    );
    checkRows(
      [VARCHAR],
      [text],
      calling('lower'),
      strict((a) => a.toLowerCase()),
    );
    checkRows(
      [VARCHAR],
      [text],
      calling('upper'),
      strict((a) => a.toUpperCase()),
    );
  }
});

const isLike = (text, pattern) =>
  Number(new RegExp(`^${pattern.replaceAll('%', '.*').replaceAll('_', '.')}$`, 'u').test(text));

test('LIKE', () => {
  const patterns = anyText([...'%%%__aabéè😀'], 6);
  for (const length of [4, 40])
    checkRows([VARCHAR, VARCHAR], [anyText([...'aaabéè😀%_'], length), patterns], calling('like'), strict(isLike), 200);
});

test('LIKE with one pattern for all rows', () => {
  const LONG = 'a piece of more than 16 bytes';
  const seeded = fc.sample(anyText(['%', '%', '%', 'a', 'b', 'ab', 'é', LONG], 5), { seed: 2048, numRuns: 60 });
  const texts = fc.oneof(anyText([...'abé'], 4), anyText([...'aabé', LONG, LONG.replace('6', '7'), 'x'.repeat(61)], 6));
  for (const pattern of ['', '%', 'a%a', '%ab%ba%', '%a%a', 'a_%', ...seeded]) {
    const build = (a) => call('like', [a, constantExpr(pattern, VARCHAR)]);
    checkRows(
      [VARCHAR],
      [texts],
      build,
      strict((text) => isLike(text, pattern)),
      3,
    );
  }
});

test('128-bit results from operands of either width', () => {
  for (const types of [
    [18, 18],
    [18, 30],
    [30, 18],
    [20, 20],
  ].map((pair) => pair.map((digits) => decimal(digits, 0)))) {
    for (const name of ['+', '-', '*']) {
      const result = call(name, [columnExpr(0, types[0]), columnExpr(1, types[1])]).type;
      const reference = strict((a, b) => fitted(result, EXACT_OPERATORS[name](a, b)));
      const near = (bits) => fc.bigInt(-(2n ** bits), 2n ** bits);
      for (const values of [types.map(anyExact), [near(31n), near(31n)], [near(32n), near(32n)]]) {
        checkRows(types, values, calling(name), reference, 4);
      }
    }
  }
});

test.each(['and', 'or'])('%s of tests on columns that are read already', (kind) => {
  const decisive = Number(kind === 'or');
  const two = constantExpr(2, INTEGER);
  const build = (a, b, c) =>
    conjunction(kind, [compare('<', a, b), compare('=', a, two), compare('>', c, b), compare('<>', c, a)]);
  const reference = (a, b, c) => {
    const test = strict((_left, _right, holds) => Number(holds));
    const values = [test(a, b, a < b), test(a, 2, a === 2), test(c, b, c > b), test(c, a, c !== a)];
    return values.includes(decisive) ? decisive : values.includes(null) ? null : 1 - decisive;
  };
  checkRows(Array(3).fill(INTEGER), Array(3).fill(fc.nat(3)), build, reference);
});

test('the year of every day in four centuries, and of the first and last dates', () => {
  const days = Array.from({ length: 146_097 }, (_, day) => day);
  const years = evaluate(
    call('year', [columnExpr(0, DATE)]),
    [DATE],
    [...days, 2 - 2 ** 31, 2 ** 31 - 2].map((day) => [day]),
  );
  expect(days.filter((day) => Number(years[day]) !== new Date(day * 864e5).getUTCFullYear())).toEqual([]);
  expect(years.slice(-2)).toEqual([-5877641n, 5881580n]);
});
