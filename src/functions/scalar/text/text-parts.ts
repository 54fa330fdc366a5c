import { Search, Side } from '../../../bindings/generated.js';
import { callExpr, constantExpr, type Expr } from '../../../expr/expr.js';
import type { Invocation } from '../../../expr/invocation.js';
import { BIGINT, BOOLEAN, INTEGER, VARCHAR } from '../../../types/sql-type.js';
import { doc } from '../../entry.js';
import type { ScalarFunction } from '../scalar-function.js';
import { always, type ScalarOverload, SEARCH, scalar } from '../scalar-function.js';

function searching(search: Search): ScalarOverload[] {
  const run = ({ kernels, args: [text, piece], count, out }: Invocation): void =>
    kernels.searchStrings(search, text.data, piece.data, count, out);
  return [{ parameters: ['VARCHAR', 'VARCHAR'], result: search === Search.Position ? BIGINT : BOOLEAN, run }];
}

function trimming(side: Side): ScalarOverload[] {
  const run = ({ kernels, args: [text, set], count, out }: Invocation): void =>
    kernels.trimStrings(side, text.data, set?.data ?? 0, count, out);
  return [
    { parameters: ['VARCHAR'], result: VARCHAR, run },
    { parameters: ['VARCHAR', 'VARCHAR'], result: VARCHAR, run },
  ];
}

function takingEnd(side: Side): ScalarOverload[] {
  const run = ({ kernels, args: [text, length], count, out }: Invocation): void =>
    kernels.takeEnds(side, text.data, length.data, count, out);
  return [{ parameters: ['VARCHAR', 'BIGINT'], result: VARCHAR, run }];
}

function runSplitPart({ kernels, args, count, out }: Invocation): void {
  kernels.takeParts(args[0].data, args[1].data, args[2].data, count, out);
}

function runSubstring(call: Invocation): void {
  const { kernels, args, validity, count, out } = call;
  const failedRow = kernels.sliceStrings(args[0].data, args[1].data, args[2]?.data ?? 0, validity, count, out);
  call.check(failedRow, 'a position or a length is out of range');
}

function substringCanFail({ args: [, ...numbers] }: Expr): boolean {
  return numbers.some((number) => number.kind !== 'constant' || Math.abs(Number(number.value)) >= 2 ** 32);
}

const SUBSTRING: readonly ScalarOverload[] = [
  { parameters: ['VARCHAR', 'BIGINT'], result: VARCHAR, run: runSubstring, canFail: substringCanFail },
  { parameters: ['VARCHAR', 'BIGINT', 'BIGINT'], result: VARCHAR, run: runSubstring, canFail: substringCanFail },
];

function firstCodePoint(ifEmpty: number): ScalarOverload[] {
  const run = ({ kernels, args, count, out }: Invocation): void =>
    kernels.firstCodePoints(args[0].data, ifEmpty, count, out);
  return [{ parameters: ['VARCHAR'], result: INTEGER, run }];
}

function runChr(call: Invocation): void {
  const { kernels, args, validity, count, out } = call;
  call.check(kernels.encodeCodePoints(args[0].data, validity, count, out), 'no character has that number');
}

export const TEXT_PARTS: readonly ScalarFunction[] = [
  scalar(
    'contains',
    doc('Whether the second occurs in the first.', "contains('morsel', 'se')"),
    searching(Search.Contains),
    SEARCH,
  ),
  scalar(
    'starts_with prefix',
    doc('Whether the first begins with the second.', "starts_with('morsel', 'mo')"),
    searching(Search.Prefix),
    SEARCH,
  ),
  scalar('^@', doc('`starts_with` as an operator.', "'morsel' ^@ 'mo'"), searching(Search.Prefix), SEARCH),
  scalar(
    'ends_with suffix',
    doc('Whether the first ends with the second.', "ends_with('morsel', 'mo')"),
    searching(Search.Suffix),
    SEARCH,
  ),
  scalar(
    'strpos instr',
    doc('Where the second first occurs in the first, or 0.', "strpos('morsel', 'se')"),
    searching(Search.Position),
    SEARCH,
  ),
  scalar(
    'position',
    doc('`strpos`, written with `IN`.', "position('se' IN 'morsel')"),
    searching(Search.Position),
    SEARCH,
  ),
  scalar(
    'trim',
    doc('Takes spaces, or any of the given characters, off both ends.', "trim('--a-b-', '-')"),
    trimming(Side.Both),
  ),
  scalar('ltrim', doc('`trim` at the start.', "ltrim('007', '0')"), trimming(Side.Left)),
  scalar('rtrim', doc('`trim` at the end.', "rtrim('1.500', '0')"), trimming(Side.Right)),
  scalar('left', doc('The first n characters, or all but the last -n.', "left('morsel', 2)"), takingEnd(Side.Left)),
  scalar('right', doc('The last n characters, or all but the first -n.', "right('morsel', 2)"), takingEnd(Side.Right)),
  scalar(
    'substring substr',
    doc('From a position on, the given number of characters or all.', "substring('morsel', 2, 3)"),
    SUBSTRING,
  ),
  scalar(
    'array_extract list_extract list_element',
    doc('The character at a position. Also `text[n]`.', "array_extract('morsel', -1)"),
    [
      {
        parameters: ['VARCHAR', 'BIGINT'],
        result: (args) => callExpr('substring', VARCHAR, [...args, constantExpr(1n, BIGINT)]),
      },
    ],
  ),
  scalar('split_part', doc('The nth part between separators, or empty text.', "split_part('a,b,c', ',', 2)"), [
    { parameters: ['VARCHAR', 'VARCHAR', 'BIGINT'], result: VARCHAR, run: runSplitPart },
  ]),
  scalar('ascii', doc('The first code point, or 0.', "ascii('A')"), firstCodePoint(0)),
  scalar('unicode ord', doc('The first code point, or -1.', "unicode('é')"), firstCodePoint(-1)),
  scalar('chr', doc('The character with a code point.', 'chr(233)'), [
    { parameters: ['INTEGER'], result: VARCHAR, run: runChr, canFail: always },
  ]),
];
