import { BIGINT, BOOLEAN, INTEGER, VARCHAR } from '../../types/sql-type.js';
import { Search, Side } from '../../wasm/generated.js';
import { coalesce } from '../conditions.js';
import { constantExpr, type Expr } from '../expr.js';
import type { Invocation } from '../invocation.js';
import { always, callExpr, type FunctionGroup, type Overload } from './overload.js';

function searching(search: Search): Overload[] {
  const run = ({ kernels, args: [text, piece], count, out }: Invocation): void =>
    kernels.searchStrings(search, text.data, piece.data, count, out);
  return [{ parameters: ['VARCHAR', 'VARCHAR'], result: search === Search.Position ? BIGINT : BOOLEAN, run }];
}

function trimming(side: Side): Overload[] {
  const run = ({ kernels, args: [text, set], count, out }: Invocation): void =>
    kernels.trimStrings(side, text.data, set?.data ?? 0, count, out);
  return [
    { parameters: ['VARCHAR'], result: VARCHAR, run },
    { parameters: ['VARCHAR', 'VARCHAR'], result: VARCHAR, run },
  ];
}

function takingEnd(side: Side): Overload[] {
  const run = ({ kernels, args: [text, length], count, out }: Invocation): void =>
    kernels.takeEnds(side, text.data, length.data, count, out);
  return [{ parameters: ['VARCHAR', 'BIGINT'], result: VARCHAR, run }];
}

function takingPart(orNull: boolean): Overload {
  const run = (call: Invocation): void => {
    const { kernels, args, count, out } = call;
    kernels.takeParts(args[0].data, args[1].data, args[2].data, count, out, orNull ? call.writableValidity() : 0);
  };
  return { parameters: ['VARCHAR', 'VARCHAR', 'BIGINT'], result: VARCHAR, run };
}

/** A NULL separator splits nothing, like one that is longer than the text. */
function bindSplitItem([text, separator, number]: readonly Expr[], name: string): Expr {
  const tooLong = callExpr('||', VARCHAR, [text, constantExpr('.', VARCHAR)]);
  const isKnown = separator.kind === 'constant' && separator.value !== null;
  return callExpr(name, VARCHAR, [text, isKnown ? separator : coalesce([separator, tooLong]), number]);
}

function runSubstring(call: Invocation): void {
  const { kernels, args, validity, count, out } = call;
  const failedRow = kernels.sliceStrings(args[0].data, args[1].data, args[2]?.data ?? 0, validity, count, out);
  call.check(failedRow, 'a position or a length is out of range');
}

function substringCanFail({ args: [, ...numbers] }: Expr): boolean {
  return numbers.some((number) => number.kind !== 'constant' || Math.abs(Number(number.value)) >= 2 ** 32);
}

const SUBSTRING: readonly Overload[] = [
  { parameters: ['VARCHAR', 'BIGINT'], result: VARCHAR, run: runSubstring, canFail: substringCanFail },
  { parameters: ['VARCHAR', 'BIGINT', 'BIGINT'], result: VARCHAR, run: runSubstring, canFail: substringCanFail },
];

function firstCodePoint(ifEmpty: number): Overload[] {
  const run = ({ kernels, args, count, out }: Invocation): void =>
    kernels.firstCodePoints(args[0].data, ifEmpty, count, out);
  return [{ parameters: ['VARCHAR'], result: INTEGER, run }];
}

function runChr(call: Invocation): void {
  const { kernels, args, validity, count, out } = call;
  call.check(kernels.encodeCodePoints(args[0].data, validity, count, out), 'no character has that number');
}

/** `string_split(text, separator)[number]`, which needs no list. */
export const SPLIT_ITEM = 'string_split item';

export const TEXT_PARTS: FunctionGroup = {
  contains: searching(Search.Contains),
  starts_with: searching(Search.Prefix),
  prefix: searching(Search.Prefix),
  '^@': searching(Search.Prefix),
  ends_with: searching(Search.Suffix),
  suffix: searching(Search.Suffix),
  strpos: searching(Search.Position),
  instr: searching(Search.Position),
  position: searching(Search.Position),
  trim: trimming(Side.Both),
  ltrim: trimming(Side.Left),
  rtrim: trimming(Side.Right),
  left: takingEnd(Side.Left),
  right: takingEnd(Side.Right),
  substring: SUBSTRING,
  substr: SUBSTRING,
  array_extract: [
    {
      parameters: ['VARCHAR', 'BIGINT'],
      result: (args) => callExpr('substring', VARCHAR, [...args, constantExpr(1n, BIGINT)]),
    },
  ],
  split_part: [takingPart(false)],
  [SPLIT_ITEM]: [{ ...takingPart(true), result: bindSplitItem }],
  ascii: firstCodePoint(0),
  unicode: firstCodePoint(-1),
  ord: firstCodePoint(-1),
  chr: [{ parameters: ['INTEGER'], result: VARCHAR, run: runChr, canFail: always }],
};
