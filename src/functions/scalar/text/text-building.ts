import { Building, JoinedPartLayout, MAX_BUILT_BYTES } from '../../../bindings/generated.js';
import { castTo } from '../../../expr/coercion.js';
import { callExpr, constantExpr, type Expr } from '../../../expr/expr.js';
import type { Invocation } from '../../../expr/invocation.js';
import { MorselError } from '../../../types/errors.js';
import { BIGINT, BLOB, isList, isVariableList, type SqlType, VARCHAR } from '../../../types/sql-type.js';
import type { Pointer } from '../../../wasm/heap.js';
import type { Scratch } from '../../../wasm/scratch.js';
import { readValue } from '../../../wasm/values.js';
import type { FlatVector } from '../../../wasm/vector.js';
import { doc } from '../../entry.js';
import { concatenatedLists, JOIN_LISTS, joinedElements } from '../nested/lists.js';
import type { ScalarFunction } from '../scalar-function.js';
import { always, LENIENT, type ScalarOverload, type ScalarParameter, scalar } from '../scalar-function.js';

/** Joins the strings of each row, leaving out NULLs. */
export function concatenateInto(out: Pointer, args: readonly FlatVector[], count: number, scratch: Scratch): void {
  const { kernels } = scratch.heap;
  const parts = scratch.allocate(args.length * JoinedPartLayout.byteLength);
  let bytes = 16;
  for (const [index, { data, validity }] of args.entries()) {
    const part = parts + index * JoinedPartLayout.byteLength;
    scratch.heap.set(part + JoinedPartLayout.views, data);
    scratch.heap.set(part + JoinedPartLayout.validity, validity);
    bytes += kernels.totalStringBytes(data, count);
  }
  kernels.concatenateStrings(parts, args.length, count, scratch.allocate(bytes), out);
}

function runConcatenate({ args, count, out, scratch }: Invocation): void {
  concatenateInto(out, args, count, scratch);
}

function runConcat(call: Invocation): void {
  runConcatenate(call);
  call.validity = 0;
}

function joined(left: Expr, right: Expr): Expr {
  return callExpr('||', VARCHAR, [castTo(left, VARCHAR), castTo(right, VARCHAR)]);
}

function hasList(args: readonly Expr[]): boolean {
  return args.some(({ type }) => isList(type));
}

function bindJoin(args: readonly Expr[]): Expr {
  return hasList(args) ? concatenatedLists(args, JOIN_LISTS) : joined(args[0], args[1]);
}

function bindConcat(args: readonly Expr[]): Expr {
  if (hasList(args)) return concatenatedLists(args, 'list_concat');
  return callExpr(
    'concat',
    VARCHAR,
    args.map((arg) => castTo(arg, VARCHAR)),
  );
}

/** Each item gets a separator before it, and the first of those is cut off. A list stands for its elements. */
function bindConcatWithSeparator([separator, ...given]: readonly Expr[]): Expr {
  const items = given.map((item) => (isVariableList(item.type) ? joinedElements(item, separator) : item));
  const start = callExpr('+', BIGINT, [callExpr('length', BIGINT, [separator]), constantExpr(1n, BIGINT)]);
  return callExpr('substring', VARCHAR, [bindConcat(items.map((item) => joined(separator, item))), start]);
}

function building(kind: Building, parameters: readonly ScalarParameter[], result: SqlType = VARCHAR): ScalarOverload[] {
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
  return [{ parameters, result, run, canFail: kind === Building.Replace ? undefined : always }];
}

export const TEXT_BUILDING: readonly ScalarFunction[] = [
  scalar('||', doc('Joins two BLOBs, two lists, or any other values as text.', "'a' || 1"), [
    { parameters: ['BLOB', 'BLOB'], result: BLOB, run: runConcatenate },
    { parameters: ['ANY', 'ANY'], result: bindJoin, run: runConcatenate },
  ]),
  scalar(
    'concat',
    doc('Joins lists, or other values as text, leaving out NULLs.', "concat('a', NULL, 1)"),
    [{ parameters: ['ANY'], isVariadic: true, result: bindConcat, run: runConcat }],
    LENIENT,
  ),
  scalar(
    'concat_ws',
    doc(
      '`concat`, with the first argument between the others, or between the elements of a list.',
      "concat_ws('-', 'a', NULL, 1)",
    ),
    [{ parameters: ['VARCHAR', 'ANY'], isVariadic: true, result: bindConcatWithSeparator }],
    LENIENT,
  ),
  scalar('repeat', doc('The given number of copies, joined.', "repeat('ab', 3)"), [
    ...building(Building.Repeat, ['VARCHAR', 'BIGINT']),
    ...building(Building.Repeat, ['BLOB', 'BIGINT'], BLOB),
  ]),
  scalar(
    'lpad',
    doc('Fills at the start, or cuts at the end, to a length.', "lpad('7', 3, '0')"),
    building(Building.PadLeft, ['VARCHAR', 'INTEGER', 'VARCHAR']),
  ),
  scalar(
    'rpad',
    doc('Fills or cuts at the end, to a length.', "rpad('a', 4, '.-')"),
    building(Building.PadRight, ['VARCHAR', 'INTEGER', 'VARCHAR']),
  ),
  scalar(
    'replace',
    doc('Replaces each occurrence.', "replace('a-b-c', '-', '+')"),
    building(Building.Replace, ['VARCHAR', 'VARCHAR', 'VARCHAR']),
  ),
];
