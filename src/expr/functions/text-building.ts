import { MorselError } from '../../types/errors.js';
import { BIGINT, VARCHAR } from '../../types/sql-type.js';
import { Building, MAX_BUILT_BYTES } from '../../wasm/generated.js';
import { readValue } from '../../wasm/values.js';
import { castTo } from '../coercion.js';
import { coalesce } from '../conditions.js';
import { constantExpr, type Expr } from '../expr.js';
import type { Invocation } from '../invocation.js';
import { always, callExpr, type FunctionGroup, type Overload, type Parameter } from './overload.js';

const EMPTY = constantExpr('', VARCHAR);

function runConcatenate({ kernels, args: [left, right], count, out, scratch }: Invocation): void {
  const bytes = kernels.totalStringBytes(left.data, count) + kernels.totalStringBytes(right.data, count);
  kernels.concatenateStrings(left.data, right.data, count, scratch.allocate(bytes), out);
}

function joined(left: Expr, right: Expr): Expr {
  return callExpr('||', VARCHAR, [castTo(left, VARCHAR), castTo(right, VARCHAR)]);
}

/** Halves are joined, so that a long list is neither a deep tree nor copied again for each item. */
function bindConcat(args: readonly Expr[]): Expr {
  if (args.length === 1) return coalesce([castTo(args[0], VARCHAR), EMPTY]);
  return joined(bindConcat(args.slice(0, args.length >> 1)), bindConcat(args.slice(args.length >> 1)));
}

/** Each item gets a separator before it, and the first of those is cut off. */
function bindConcatWithSeparator([separator, ...items]: readonly Expr[]): Expr {
  const start = callExpr('+', BIGINT, [callExpr('length', BIGINT, [separator]), constantExpr(1n, BIGINT)]);
  return callExpr('substring', VARCHAR, [bindConcat(items.map((item) => joined(separator, item))), start]);
}

function building(kind: Building, parameters: readonly Parameter[]): Overload[] {
  const run = (call: Invocation): void => {
    const { kernels, args, validity, count, out, scratch } = call;
    const [text, second, third = text] = args;
    const build = (bytes: number): number =>
      kernels.buildStrings(kind, text.data, second.data, third.data, validity, count, bytes, out);
    const room = build(0);
    if (room < 0) {
      const row = -1 - room;
      if (readValue(scratch.heap, third, row) === '') call.check(row, 'the padding is empty');
      const problem = `the result would be longer than ${MAX_BUILT_BYTES / 2 ** 20} MiB`;
      throw new MorselError('LIMIT', `Cannot compute ${call.describeRow(row)}: ${problem}`);
    }
    build(scratch.allocate(room));
  };
  return [{ parameters, result: VARCHAR, run, canFail: kind === Building.Replace ? undefined : always }];
}

export const TEXT_BUILDING: FunctionGroup = {
  '||': [{ parameters: ['ANY', 'ANY'], result: ([left, right]) => joined(left, right), run: runConcatenate }],
  concat: [{ parameters: ['ANY'], isVariadic: true, result: bindConcat }],
  concat_ws: [{ parameters: ['VARCHAR', 'ANY'], isVariadic: true, result: bindConcatWithSeparator }],
  repeat: building(Building.Repeat, ['VARCHAR', 'BIGINT']),
  lpad: building(Building.PadLeft, ['VARCHAR', 'INTEGER', 'VARCHAR']),
  rpad: building(Building.PadRight, ['VARCHAR', 'INTEGER', 'VARCHAR']),
  replace: building(Building.Replace, ['VARCHAR', 'VARCHAR', 'VARCHAR']),
};
