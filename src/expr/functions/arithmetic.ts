import { MorselError } from '../../types/errors.js';
import { DOUBLE, decimal, MAX_DECIMAL_PRECISION, typeText } from '../../types/sql-type.js';
import { Arithmetic, DoubleFunction, IS_TRUE, Physical, WHEN_EQUAL } from '../../wasm/generated.js';
import { MAX_I64_DIGITS, physicalOf, widthOf } from '../../wasm/physical.js';
import { castTo } from '../coercion.js';
import { asDecimal, formatOf } from '../exact-type.js';
import type { Expr } from '../expr.js';
import type { Invocation } from '../invocation.js';
import { always, callExpr, type FunctionGroup, INTEGER_TYPES, type Overload } from './overload.js';

function runExact(operator: Arithmetic): (call: Invocation) => void {
  return (call) => {
    const { kernels, type, args, validity, count, out } = call;
    call.check(kernels.combineExact(operator, formatOf(type), args[0].data, args[1].data, validity, count, out));
  };
}

function onIntegers(operator: Arithmetic, canFail: Overload['canFail']): Overload[] {
  const run = runExact(operator);
  return INTEGER_TYPES.map((type) => ({ parameters: [type.name, type.name], result: type, run, canFail }));
}

function onDecimals(operator: Arithmetic, result: Overload['result'], canFail: Overload['canFail']): Overload {
  return { parameters: ['DECIMAL', 'DECIMAL'], result, run: runExact(operator), canFail };
}

function onDoubles(operator: Arithmetic): Overload {
  return {
    parameters: ['DOUBLE', 'DOUBLE'],
    result: DOUBLE,
    run: ({ kernels, args, count, out }) => kernels.combineDoubles(operator, args[0].data, args[1].data, count, out),
  };
}

export function mapDouble(operation: DoubleFunction): Overload {
  return {
    parameters: ['DOUBLE'],
    result: DOUBLE,
    run: ({ kernels, args, count, out }) => kernels.mapDoubles(operation, args[0].data, count, out),
  };
}

/** The digits before and after the point that both operands fit in. */
function alignDigits(args: readonly Expr[]): [whole: number, scale: number] {
  const [left, right] = args.map((arg) => asDecimal(arg.type));
  return [Math.max(left.precision - left.scale, right.precision - right.scale), Math.max(left.scale, right.scale)];
}

function bindSum(args: readonly Expr[], name: string): Expr {
  const [whole, scale] = alignDigits(args);
  const type = decimal(Math.min(whole + scale + 1, MAX_DECIMAL_PRECISION), scale);
  return callExpr(
    name,
    type,
    args.map((arg) => castTo(arg, type)),
  );
}

function bindRemainder(args: readonly Expr[], name: string): Expr {
  const [whole, scale] = alignDigits(args);
  const type = whole + scale > MAX_DECIMAL_PRECISION ? DOUBLE : decimal(whole + scale, scale);
  return callExpr(
    name,
    type,
    args.map((arg) => castTo(arg, type)),
  );
}

function bindProduct(args: readonly Expr[], name: string): Expr {
  const factors = args.map((arg) => asDecimal(arg.type));
  const [left, right] = factors;
  const scale = left.scale + right.scale;
  if (scale > MAX_DECIMAL_PRECISION) {
    const product = factors.map(typeText).join(' * ');
    throw new MorselError('BINDER', `${product} needs ${scale} digits after the point: cast an operand to DOUBLE`);
  }
  // As in DuckDB, a product of 64-bit operands stays in 64 bits, and may overflow there.
  const staysNarrow = Math.max(left.precision, right.precision) <= MAX_I64_DIGITS && scale < MAX_I64_DIGITS;
  const precision = Math.min(left.precision + right.precision, staysNarrow ? MAX_I64_DIGITS : MAX_DECIMAL_PRECISION);
  const type = decimal(precision, scale);
  const operands = factors.map((factor, index) =>
    castTo(args[index], physicalOf(factor) === physicalOf(type) ? factor : decimal(precision, factor.scale)),
  );
  return callExpr(name, type, operands);
}

function sumCanOverflow({ type }: Expr): boolean {
  return asDecimal(type).precision === MAX_DECIMAL_PRECISION;
}

function productCanOverflow({ type }: Expr): boolean {
  return [MAX_I64_DIGITS, MAX_DECIMAL_PRECISION].includes(asDecimal(type).precision);
}

/** The least integer overflows when divided by -1. */
function divisionCanFail({ args: [, divisor] }: Expr): boolean {
  return divisor.kind !== 'constant' || [0, -1].includes(Number(divisor.value ?? 1));
}

/** Unlike `/`, `//` refuses a zero divisor for doubles too. */
function runStrictDivision(call: Invocation): void {
  const { kernels, args, validity, count, out, scratch } = call;
  const zeros = scratch.allocateZeroed(count * 8);
  kernels.compareValues(Physical.F64, WHEN_EQUAL, args[1].data, zeros, count, out);
  if (kernels.keepRows(IS_TRUE, out, validity, 0, count, zeros) > 0) call.check(scratch.heap.get(zeros));
  kernels.combineDoubles(Arithmetic.Divide, args[0].data, args[1].data, count, out);
}

function runNegate(call: Invocation): void {
  const { kernels, type, args, validity, count, out, scratch } = call;
  const zeros = scratch.allocateZeroed(count * widthOf(type));
  call.check(kernels.combineExact(Arithmetic.Subtract, formatOf(type), zeros, args[0].data, validity, count, out));
}

function runAbs(call: Invocation): void {
  call.check(call.kernels.absExact(formatOf(call.type), call.args[0].data, call.validity, call.count, call.out));
}

/** Only integers can overflow, having one negative value more than positive ones. */
function changingSign(run: Overload['run'], operation: DoubleFunction): Overload[] {
  return [
    ...INTEGER_TYPES.map((type) => ({ parameters: [type.name], result: type, run, canFail: always })),
    { parameters: ['DECIMAL'], result: (args, name) => callExpr(name, args[0].type, args), run },
    mapDouble(operation),
  ];
}

const NUMERIC_NAMES = [...INTEGER_TYPES.map(({ name }) => name), 'DECIMAL', 'DOUBLE'] as const;

export const ARITHMETIC: FunctionGroup = {
  '+': [
    ...onIntegers(Arithmetic.Add, always),
    onDecimals(Arithmetic.Add, bindSum, sumCanOverflow),
    onDoubles(Arithmetic.Add),
    ...NUMERIC_NAMES.map((name): Overload => ({ parameters: [name], result: ([operand]) => operand })),
  ],
  '-': [
    ...onIntegers(Arithmetic.Subtract, always),
    onDecimals(Arithmetic.Subtract, bindSum, sumCanOverflow),
    onDoubles(Arithmetic.Subtract),
    ...changingSign(runNegate, DoubleFunction.Negate),
  ],
  '*': [
    ...onIntegers(Arithmetic.Multiply, always),
    onDecimals(Arithmetic.Multiply, bindProduct, productCanOverflow),
    onDoubles(Arithmetic.Multiply),
  ],
  '/': [onDoubles(Arithmetic.Divide)],
  '//': [
    ...onIntegers(Arithmetic.Divide, divisionCanFail),
    { parameters: ['DOUBLE', 'DOUBLE'], result: DOUBLE, run: runStrictDivision, canFail: divisionCanFail },
  ],
  '%': [
    ...onIntegers(Arithmetic.Remainder, divisionCanFail),
    onDecimals(Arithmetic.Remainder, bindRemainder, divisionCanFail),
    onDoubles(Arithmetic.Remainder),
  ],
  abs: changingSign(runAbs, DoubleFunction.Abs),
};
