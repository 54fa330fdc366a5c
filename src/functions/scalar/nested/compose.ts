// Tools for the functions that are made of other expressions.

import { caseWhen } from '../../../expr/conditions.js';
import type { Evaluator } from '../../../expr/evaluator.js';
import { callExpr, columnExpr, constantExpr, type Expr } from '../../../expr/expr.js';
import type { Invocation } from '../../../expr/invocation.js';
import { asList, elementTypeOf } from '../../../expr/nested.js';
import { MorselError } from '../../../types/errors.js';
import { BIGINT, NULL_TYPE, type SqlType, VARCHAR } from '../../../types/sql-type.js';
import { Chunk } from '../../../wasm/chunk.js';
import { readValue } from '../../../wasm/values.js';
import { lambdaCall } from '../lambda.js';
import { always, internalScalar, type Lambda, type ScalarFunction } from '../scalar-function.js';
import { filtered, transformed } from './lambdas.js';

type Build = (...parameters: Expr[]) => Expr;

const WITH_VALUES = 'with values';
const FAIL = 'fail with';

/** The last id that a lambda under construction has taken. Those of a query's columns, and of a sequence, are greater. */
let lastId = -1;

export function lambdaOf(types: readonly SqlType[], build: Build): Lambda {
  const parameters = types.map(() => --lastId);
  try {
    return { parameters, body: build(...types.map((type, position) => columnExpr(parameters[position], type))) };
  } finally {
    lastId += types.length;
  }
}

/** `build` takes an element and its position. */
export function eachElement(list: Expr, build: Build): Expr {
  return transformed(asList(list), lambdaOf([elementTypeOf(list), BIGINT], build));
}

export function elementsWhere(list: Expr, build: Build): Expr {
  return filtered(asList(list), lambdaOf([elementTypeOf(list), BIGINT], build));
}

/** Computes each of the values once for a row, however often `build` uses it. */
export function once(values: readonly Expr[], build: Build): Expr {
  const shared = values.filter(({ args, kind }) => args.length > 0 || kind === 'call');
  if (shared.length === 0) return build(...values);
  const lambda = lambdaOf(
    shared.map(({ type }) => type),
    (...parameters) => build(...values.map((value) => parameters[shared.indexOf(value)] ?? value)),
  );
  return lambdaCall(WITH_VALUES, lambda.body.type, shared, lambda);
}

/** DuckDB gives some counts this type. */
export const UBIGINT: SqlType = { name: 'UBIGINT' };

/** Fails in the rows where the condition holds. */
export function failingIf(when: Expr, message: string, otherwise: Expr): Expr {
  return caseWhen([{ when, result: callExpr(FAIL, otherwise.type, [constantExpr(message, VARCHAR)]) }], otherwise);
}

function runWithValues(call: Invocation, body: Evaluator): void {
  const { args, count, scratch } = call;
  // The parameters stand for the first arguments.
  call.give(body(new Chunk([...args, ...args], count), scratch).flat());
}

function fail({ args, scratch }: Invocation): void {
  throw new MorselError('CONVERSION', String(readValue(scratch.heap, args[0], 0)));
}

export const COMPOSING: readonly ScalarFunction[] = [
  {
    ...internalScalar(WITH_VALUES, [
      {
        parameters: [],
        isVariadic: true,
        result: NULL_TYPE,
        start: (_, body) => (call) => runWithValues(call, body as Evaluator),
      },
    ]),
    isStrict: false,
  },
  internalScalar(FAIL, [{ parameters: ['VARCHAR'], result: NULL_TYPE, run: fail, canFail: always }]),
];
