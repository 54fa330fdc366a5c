import { Arithmetic, DoubleFunction, IS_TRUE } from '../../../bindings/generated.js';
import { castVector } from '../../../expr/cast.js';
import { formatOf } from '../../../expr/exact-type.js';
import type { Expr } from '../../../expr/expr.js';
import { callExpr } from '../../../expr/expr.js';
import type { Invocation } from '../../../expr/invocation.js';
import { MorselError } from '../../../types/errors.js';
import { DOUBLE, isDoublePrecision, widthOf } from '../../../types/sql-type.js';
import { readValue } from '../../../wasm/values.js';
import { FlatVector } from '../../../wasm/vector.js';
import { compareVectors } from '../../../wasm/vector-operations.js';
import { doc } from '../../entry.js';
import type { ScalarFunction } from '../scalar-function.js';
import { always, INTEGER_TYPES, type ScalarOverload, scalar } from '../scalar-function.js';
import { bindProduct, bindRemainder, bindSum, productCanOverflow, sumCanOverflow } from './decimal-results.js';
import { BINARY_FLOAT, UNARY_FLOAT } from './floats.js';
import { divisor, onUhugeints } from './uhugeint.js';

/** Throws for the row at which the kernel failed, if there is one. */
function checkResult(operator: Arithmetic, call: Invocation, failedRow: number): void {
  const divides = operator === Arithmetic.Divide || operator === Arithmetic.Remainder;
  if (divides && failedRow >= 0 && Number(readValue(call.scratch.heap, call.args[1], failedRow)) === 0)
    throw new MorselError('CONVERSION', `Division by zero in ${call.describeRow(failedRow)}`);
  call.check(failedRow);
}

function runExact(operator: Arithmetic, call: Invocation, args: readonly FlatVector[] = call.args): void {
  const { kernels, type, validity, count, out } = call;
  const left = args[0];
  const right = args[1];
  const leftWidth = widthOf(left.type);
  const rightWidth = widthOf(right.type);
  checkResult(
    operator,
    call,
    kernels.combineExact(operator, formatOf(type), left.data, leftWidth, right.data, rightWidth, validity, count, out),
  );
}

function onIntegers(operator: Arithmetic, canFail: ScalarOverload['canFail']): ScalarOverload[] {
  const run = (call: Invocation): void => runExact(operator, call);
  return INTEGER_TYPES.map((type) => ({ parameters: [type.name, type.name], result: type, run, canFail }));
}

function onDecimals(
  operator: Arithmetic,
  result: ScalarOverload['result'],
  canFail: ScalarOverload['canFail'],
): ScalarOverload {
  return { parameters: ['DECIMAL', 'DECIMAL'], result, run: (call) => runExact(operator, call), canFail };
}

function onDoubles(operator: Arithmetic): ScalarOverload {
  return {
    parameters: ['DOUBLE', 'DOUBLE'],
    result: DOUBLE,
    run: ({ kernels, args, count, out }) => kernels.combineDoubles(operator, args[0].data, args[1].data, count, out),
  };
}

export function mapDouble(operation: DoubleFunction): ScalarOverload {
  return {
    parameters: ['DOUBLE'],
    result: DOUBLE,
    run: ({ kernels, args, count, out }) => kernels.mapDoubles(operation, args[0].data, count, out),
  };
}

/** The least integer overflows when divided by -1. */
function divisionCanFail({ args: [, divisor] }: Expr): boolean {
  return divisor.kind !== 'constant' || [0, -1].includes(Number(divisor.value ?? 1));
}

/** Divides as doubles, but refuses a zero divisor, which `/` does not. */
function runStrict(operator: Arithmetic, call: Invocation): void {
  const { kernels, args, validity, count, out, scratch } = call;
  const [left, right] = args.map((arg) =>
    isDoublePrecision(arg.type) ? arg : castVector(arg, DOUBLE, false, count, scratch),
  );
  const zeros = scratch.allocateZeroed(count * 8);
  const zeroRows = scratch.allocate(count * 4);
  compareVectors('=', right, new FlatVector(DOUBLE, zeros, 0), count, out, scratch.heap);
  if (kernels.keepRows(IS_TRUE, out, validity, 0, count, zeroRows) > 0)
    checkResult(operator, call, scratch.heap.get(zeroRows));
  kernels.combineDoubles(operator, left.data, right.data, count, out);
}

function runDecimalRemainder(call: Invocation): void {
  (isDoublePrecision(call.type) ? runStrict : runExact)(Arithmetic.Remainder, call);
}

function runNegate(call: Invocation): void {
  const { type, args, count, scratch } = call;
  runExact(Arithmetic.Subtract, call, [
    new FlatVector(type, scratch.allocateZeroed(count * widthOf(type)), 0),
    args[0],
  ]);
}

function runAbs(call: Invocation): void {
  call.check(call.kernels.absExact(formatOf(call.type), call.args[0].data, call.validity, call.count, call.out));
}

/** Only integers can overflow, having one negative value more than positive ones. */
function changingSign(run: ScalarOverload['run'], operation: DoubleFunction): ScalarOverload[] {
  return [
    ...INTEGER_TYPES.map((type) => ({ parameters: [type.name], result: type, run, canFail: always })),
    { parameters: ['DECIMAL'], result: (args, name) => callExpr(name, args[0].type, args), run },
    mapDouble(operation),
    UNARY_FLOAT,
  ];
}

const NUMERIC_NAMES = [...INTEGER_TYPES.map(({ name }) => name), 'UHUGEINT', 'DECIMAL', 'DOUBLE', 'FLOAT'] as const;

const REMAINDER: readonly ScalarOverload[] = [
  ...onIntegers(Arithmetic.Remainder, divisionCanFail),
  { parameters: ['DECIMAL', 'DECIMAL'], result: bindRemainder, run: runDecimalRemainder, canFail: divisionCanFail },
  onDoubles(Arithmetic.Remainder),
  onUhugeints((left, right) => left % divisor(right)),
  BINARY_FLOAT,
];

export const ARITHMETIC: readonly ScalarFunction[] = [
  scalar('+', doc('Adds.', '1 + 2.5'), [
    ...onIntegers(Arithmetic.Add, always),
    onDecimals(Arithmetic.Add, bindSum, sumCanOverflow),
    onDoubles(Arithmetic.Add),
    onUhugeints((left, right) => left + right),
    ...NUMERIC_NAMES.map((name): ScalarOverload => ({ parameters: [name], result: ([operand]) => operand })),
    BINARY_FLOAT,
  ]),
  scalar('-', doc('Subtracts, or negates.', '1 - 2.5'), [
    ...onIntegers(Arithmetic.Subtract, always),
    onDecimals(Arithmetic.Subtract, bindSum, sumCanOverflow),
    onDoubles(Arithmetic.Subtract),
    onUhugeints((left, right) => left - right),
    onUhugeints((value) => -value),
    ...changingSign(runNegate, DoubleFunction.Negate),
    BINARY_FLOAT,
  ]),
  scalar('*', doc('Multiplies.', '2 * 2.5'), [
    ...onIntegers(Arithmetic.Multiply, always),
    onDecimals(Arithmetic.Multiply, bindProduct, productCanOverflow),
    onDoubles(Arithmetic.Multiply),
    onUhugeints((left, right) => left * right),
    BINARY_FLOAT,
  ]),
  scalar('/', doc('Divides in floating point, unless `integer_division` is set.', '7 / 2'), [
    onDoubles(Arithmetic.Divide),
    BINARY_FLOAT,
  ]),
  scalar('//', doc('Divides integers, rounding toward zero. A divisor of 0 is an error.', '-7 // 2'), [
    ...onIntegers(Arithmetic.Divide, divisionCanFail),
    onUhugeints((left, right) => left / divisor(right)),
    {
      parameters: ['DOUBLE', 'DOUBLE'],
      result: DOUBLE,
      run: (call) => runStrict(Arithmetic.Divide, call),
      canFail: divisionCanFail,
    },
    BINARY_FLOAT,
  ]),
  scalar(
    '%',
    doc('The remainder, with the sign of the dividend. An exact divisor of 0 is an error.', '-7 % 2'),
    REMAINDER,
  ),
  scalar('mod', doc('`%` as a function.', 'mod(7, 2)'), REMAINDER),
  scalar(
    'abs',
    doc('The magnitude.', 'abs(-2.5)'),
    [...changingSign(runAbs, DoubleFunction.Abs), onUhugeints((value) => value)],
    { inDifference: 'magnitude' },
  ),
];
