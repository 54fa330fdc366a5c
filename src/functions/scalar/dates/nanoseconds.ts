import { callExpr, constantExpr, type Expr } from '../../../expr/expr.js';
import { BIGINT, TIMESTAMP_NS } from '../../../types/sql-type.js';
import { doc } from '../../entry.js';
import { call } from '../call.js';
import { type ScalarFunction, type ScalarOverload, scalar } from '../scalar-function.js';

const MINUTE = constantExpr(60_000_000_000n, BIGINT);

/** A remainder has the sign of its dividend, which before 1970 is negative. */
function bindNanosecond(args: readonly Expr[]): Expr {
  const rest = call('%', [callExpr('epoch_ns', BIGINT, args), MINUTE]);
  return call('%', [call('+', [rest, MINUTE]), MINUTE]);
}

const FROM_MICROSECONDS = (['TIMESTAMP', 'TIME', 'TIMETZ', 'INTERVAL'] as const).map(
  (name): ScalarOverload => ({
    parameters: [name],
    result: (args) => call('*', [call('microsecond', args), constantExpr(1000n, BIGINT)]),
  }),
);

export const NANOSECOND_FUNCTIONS: readonly ScalarFunction[] = [
  scalar(
    'nanosecond',
    doc('The nanoseconds since the minute began.', "nanosecond(TIMESTAMP_NS '2024-02-29 13:45:30.123456789')"),
    [...FROM_MICROSECONDS, { parameters: ['TIMESTAMP_NS'], result: bindNanosecond }],
  ),
  scalar('make_timestamp_ns', doc('From nanoseconds since 1970.', 'make_timestamp_ns(1500)::VARCHAR'), [
    { parameters: ['BIGINT'], result: TIMESTAMP_NS, run: (invocation) => invocation.give(invocation.args[0]) },
  ]),
];
