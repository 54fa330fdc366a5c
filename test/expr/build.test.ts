import { expect, test } from 'vitest';
import { castTo, unify } from '../../src/expr/coercion.js';
import { caseWhen, compare, conjunction, inList, isNull, not } from '../../src/expr/conditions.js';
import { describeExpr } from '../../src/expr/describe.js';
import { columnExpr, constantExpr, parameterExpr } from '../../src/expr/expr.js';
import { numberLiteral } from '../../src/expr/literals.js';
import { canFail } from '../../src/functions/properties.js';
import { call } from '../../src/functions/scalar/call.js';
import {
  BIGINT,
  BOOLEAN,
  DATE,
  DOUBLE,
  decimal,
  HUGEINT,
  INTEGER,
  TIMESTAMP,
  UHUGEINT,
  VARCHAR,
} from '../../src/types/sql-type.js';

const NAMES = ['id', 'price', 'name', 'day', 'flag'];
const [id, price, name, day, flag] = [INTEGER, decimal(15, 2), VARCHAR, DATE, BOOLEAN].map((type, index) =>
  columnExpr(index, type),
);
const text = (value) => constantExpr(value, VARCHAR);
const shown = (expr) => describeExpr(expr, (index) => NAMES[index]);

test.each([
  [compare('=', id, numberLiteral('7.0')), 'id = 7'],
  [compare('=', id, numberLiteral('7e0')), 'id = 7'],
  [compare('<', numberLiteral('0.500'), price), '0.50 < price'],
  [compare('<', price, numberLiteral('24')), 'price < 24.00'],
  [inList(id, [numberLiteral('1'), numberLiteral('2.0')]), 'id IN (1, 2)'],
  [compare('=', id, parameterExpr(0, VARCHAR)), 'id = CAST($1 AS INTEGER)'],
  [compare('>', day, text('2024-01-01')), "day > CAST('2024-01-01' AS DATE)"],
  [compare('<', id, numberLiteral('7.5')), 'id < round up(7.5)'],
])('a comparison casts its column only if it must: %#', (expr, expected) => {
  expect(shown(expr)).toBe(expected);
});

test('whole numbers beyond BIGINT are HUGEINT, then UHUGEINT, then DOUBLE', () => {
  expect(numberLiteral('9223372036854775808')).toEqual(constantExpr(2n ** 63n, HUGEINT));
  expect(numberLiteral(`${2n ** 127n}`)).toEqual(constantExpr(2n ** 127n, UHUGEINT));
  expect(numberLiteral(`${2n ** 128n}`)).toEqual(constantExpr(2 ** 128, DOUBLE));
});

test('unify takes 100,000 items, and leaves constants constant', () => {
  const items = unify(
    [...Array.from({ length: 100_000 }, (_, item) => numberLiteral(String(item))), numberLiteral('0.5')],
    'VALUES',
  );
  expect(items[99_999]).toEqual(constantExpr(999_990n, decimal(11, 1)));
});

test('conjunctions are flat', () => {
  expect(conjunction('and', [conjunction('and', [flag, flag]), flag]).args).toEqual([flag, flag, flag]);
  expect(conjunction('or', [flag])).toBe(flag);
});

test.each([
  [() => call('year', [id]), 'There is no year(INTEGER). These signatures exist:\n  year(DATE)\n  year(TIMESTAMP)'],
  [() => call('coalesce', []), 'coalesce(ANY, ...)'],
  [() => unify([id, name], 'VALUES'), 'Cannot mix INTEGER and VARCHAR in VALUES'],
  [() => call('round', [price, id]), 'plain integer'],
])('binder error %#', (build, message) => {
  expect(build).toThrow(message);
  expect(build).toThrow(expect.objectContaining({ code: 'BINDER' }));
});

test('canFail', () => {
  const safe = [
    castTo(id, BIGINT),
    castTo(id, decimal(12, 2)),
    castTo(price, DOUBLE),
    castTo(price, BIGINT),
    castTo(name, DATE, true),
    call('like', [name, text('a%')]),
    call('%', [id, numberLiteral('7')]),
    call('+', [price, price]),
    call('year', [day]),
    compare('<', id, price),
  ];
  const unsafe = [
    castTo(id, decimal(11, 2)),
    castTo(price, decimal(14, 1)),
    castTo(name, DATE),
    castTo(day, TIMESTAMP),
    call('%', [id, id]),
    call('*', [price, price]),
    isNull(call('+', [id, id])),
  ];
  expect(safe.filter(canFail).map(shown)).toEqual([]);
  expect(unsafe.filter((expr) => !canFail(expr)).map(shown)).toEqual([]);
});

test('describeExpr writes SQL, and cuts long lists', () => {
  const either = conjunction('or', [not(isNull(id)), call('like', [call('lower', [name]), text("o'%")])]);
  expect(shown(conjunction('and', [either, flag]))).toBe("(NOT (id IS NULL) OR lower(name) LIKE 'o''%') AND flag");
  expect(shown(call('*', [call('+', [id, id]), id]))).toBe('(id + id) * id');
  expect(shown(caseWhen([{ when: flag, result: constantExpr(0, DATE) }]))).toBe(
    "CASE WHEN flag THEN DATE '1970-01-01' ELSE NULL END",
  );
  expect(shown(inList(id, Array(1000).fill(numberLiteral('1'))))).toBe('id IN (1, 1, 1, 1, 1, 1, ... 994 more)');
});
