import { caseWhen, compare, conjunction, inList } from '../../../expr/conditions.js';
import { constantExpr, type Expr } from '../../../expr/expr.js';
import type { Invocation } from '../../../expr/invocation.js';
import { listOf } from '../../../types/nested-type.js';
import { VARCHAR, widthOf } from '../../../types/sql-type.js';
import { allocateOffsets, checkElementCount, packLists } from '../../../wasm/lists.js';
import { FlatVector } from '../../../wasm/vector.js';
import { doc } from '../../entry.js';
import { whole } from '../../table/series.js';
import { call } from '../call.js';
import { eachElement, elementsWhere, once } from '../nested/compose.js';
import { LENIENT, type ScalarFunction, scalar } from '../scalar-function.js';

function runSplit(call: Invocation): void {
  const { kernels, type, args, count, scratch } = call;
  const [text, separator] = args;
  const offsets = allocateOffsets(count, scratch);
  const split = (out: number): number =>
    kernels.splitStrings(text.data, text.validity, separator.data, separator.validity, count, offsets, out);
  const elementCount = checkElementCount(split(0));
  const elements = new FlatVector(VARCHAR, scratch.allocate(elementCount * widthOf(VARCHAR)), 0);
  split(elements.data);
  call.give(packLists(type, { offsets, count, elementCount, elements }, text.validity, scratch));
}

function text(value: string): Expr {
  return constantExpr(value, VARCHAR);
}

/** A separator at the start is the first part. A kind of separators that is not known stands for both. */
function bindPath([given, givenKind = text('both_slash')]: readonly Expr[]): Expr {
  return once([given, givenKind], (path, kind) => {
    const isKind = (...names: string[]): Expr => inList(kind, names.map(text));
    const splitAt = (separator: string, joined: Expr): Expr => call('string_split', [joined, text(separator)]);
    const branches = [
      { when: isKind('system', 'forward_slash'), result: splitAt('/', path) },
      { when: isKind('backslash'), result: splitAt('\\', path) },
    ];
    const parts = caseWhen(branches, splitAt('/', call('replace', [path, text('\\'), text('/')])));
    const rooted = eachElement(parts, (part, position) => {
      const when = conjunction('and', [compare('=', position, whole(1)), compare('=', part, text(''))]);
      return caseWhen([{ when, result: call('left', [path, whole(1)]) }], part);
    });
    return elementsWhere(rooted, (part) => compare('<>', part, text('')));
  });
}

export const SPLIT_FUNCTIONS: readonly ScalarFunction[] = [
  scalar(
    'string_split str_split string_to_array split',
    doc('The parts between separators, as a list.', "string_split('a,b,c', ',')"),
    [{ parameters: ['VARCHAR', 'VARCHAR'], result: listOf(VARCHAR), run: runSplit }],
    LENIENT,
  ),
  scalar(
    'parse_path',
    doc(
      "The parts of a path, between slashes of either kind, or only `'forward_slash'` or `'backslash'`.",
      "parse_path('/data/a.csv')",
    ),
    [
      { parameters: ['VARCHAR'], result: bindPath },
      { parameters: ['VARCHAR', 'VARCHAR'], result: bindPath },
    ],
    LENIENT,
  ),
];
