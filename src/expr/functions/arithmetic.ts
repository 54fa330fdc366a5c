import { DOUBLE } from '../../types/sql-type.js';
import { Arithmetic, DoubleFunction, IS_TRUE, Physical, WHEN_EQUAL } from '../../wasm/generated.js';
import { widthOf } from '../../wasm/physical.js';
import { FlatVector } from '../../wasm/vector.js';
import { castVector } from '../cast.js';
import { formatOf } from '../exact-type.js';
import type { Expr } from '../expr.js';
import type { Invocation } from '../invocation.js';
import { bindProduct, bindRemainder, bindSum, productCanOverflow, sumCanOverflow } from './decimal-results.js';
import { always, callExpr, type FunctionGroup, INTEGER_TYPES, type Overload } from './overload.js';

function runExact(operator: Arithmetic, call: Invocation, [left, right]: readonly FlatVector[] = call.args): void {
  const { kernels, type, validity, count, out } = call;
  const [leftWidth, rightWidth] = [widthOf(left.type), widthOf(right.type)];
  call.check(
    kernels.combineExact(operator, formatOf(type), left.data, leftWidth, right.data, rightWidth, validity, count, out),
  );
}

function onIntegers(operator: Arithmetic, canFail: Overload['canFail']): Overload[] {
  const run = (call: Invocation): void => runExact(operator, call);
  return INTEGER_TYPES.map((type) => ({ parameters: [type.name, type.name], result: type, run, canFail }));
}

function onDecimals(operator: Arithmetic, result: Overload['result'], canFail: Overload['canFail']): Overload {
  return { parameters: ['DECIMAL', 'DECIMAL'], result, run: (call) => runExact(operator, call), canFail };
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

/** The least integer overflows when divided by -1. */
function divisionCanFail({ args: [, divisor] }: Expr): boolean {
  return divisor.kind !== 'constant' || [0, -1].includes(Number(divisor.value ?? 1));
}

/** Divides as doubles, but refuses a zero divisor, which `/` does not. */
function runStrict(operator: Arithmetic, call: Invocation): void {
  const { kernels, args, validity, count, out, scratch } = call;
  const [left, right] = args.map((arg) =>
    arg.type.name === 'DOUBLE' ? arg : castVector(arg, DOUBLE, false, count, scratch),
  );
  const zeros = scratch.allocateZeroed(count * 8);
  const zeroRows = scratch.allocate(count * 4);
  kernels.compareValues(Physical.F64, WHEN_EQUAL, right.data, zeros, count, out);
  if (kernels.keepRows(IS_TRUE, out, validity, 0, count, zeroRows) > 0) call.check(scratch.heap.get(zeroRows));
  kernels.combineDoubles(operator, left.data, right.data, count, out);
}

function runDecimalRemainder(call: Invocation): void {
  (call.type.name === 'DOUBLE' ? runStrict : runExact)(Arithmetic.Remainder, call);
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
    {
      parameters: ['DOUBLE', 'DOUBLE'],
      result: DOUBLE,
      run: (call) => runStrict(Arithmetic.Divide, call),
      canFail: divisionCanFail,
    },
  ],
  '%': [
    ...onIntegers(Arithmetic.Remainder, divisionCanFail),
    { parameters: ['DECIMAL', 'DECIMAL'], result: bindRemainder, run: runDecimalRemainder, canFail: divisionCanFail },
    onDoubles(Arithmetic.Remainder),
  ],
  abs: changingSign(runAbs, DoubleFunction.Abs),
};
