import { expect, test } from 'vitest';
import { compileProjection } from '../../src/evaluation/evaluate.js';
import { caseWhen, compare } from '../../src/expr/conditions.js';
import { columnExpr, constantExpr } from '../../src/expr/expr.js';
import { call } from '../../src/functions/scalar/call.js';
import { DOUBLE, INTEGER, VARCHAR } from '../../src/types/sql-type.js';
import { chunkOf, valuesOf, withContext } from './harness.js';

const integer = (value) => constantExpr(value, INTEGER);
const doubled = () => call('*', [columnExpr(0, INTEGER), integer(2)]);

function project(exprs, type, values, inspect = (_columns) => {}) {
  return withContext((context, scratch) => {
    const rows = values.map((value) => [value]);
    const { columns } = compileProjection(exprs, context)(chunkOf(scratch, [type], rows), scratch);
    inspect(columns);
    return columns.map((column) => valuesOf(column, values.length));
  });
}

test('a repeated part is computed once', () => {
  const exprs = [doubled(), call('+', [doubled(), integer(1)]), doubled()];
  const results = project(exprs, INTEGER, [1, null], (columns) => expect(columns[2]).toBe(columns[0]));
  expect(results).toEqual([
    [2, null],
    [3, null],
    [2, null],
  ]);
});

test('a repeated part in a branch sees only the rows of that branch', () => {
  const branch = (operator) =>
    caseWhen([{ when: compare(operator, columnExpr(0, INTEGER), integer(2)), result: doubled() }]);
  expect(project([branch('<'), branch('='), doubled()], INTEGER, [2, 1])).toEqual([
    [null, 2],
    [4, null],
    [4, 2],
  ]);
});

test('constants that print alike are told apart', () => {
  const times = (value) => call('*', [columnExpr(0, DOUBLE), constantExpr(value, DOUBLE)]);
  expect(project([times(0), times(-0)], DOUBLE, [1])).toEqual([[0], [-0]]);
  const followedBy = (value) => call('||', [columnExpr(0, VARCHAR), constantExpr(value, VARCHAR)]);
  expect(project([followedBy('null'), followedBy(null)], VARCHAR, ['a'])).toEqual([['anull'], [null]]);
});
