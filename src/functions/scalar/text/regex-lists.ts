// The functions of regular expressions that give lists.

import { castTo } from '../../../expr/coercion.js';
import { caseWhen, coalesce, isNull, unlessNull } from '../../../expr/conditions.js';
import { constantExpr, type Expr } from '../../../expr/expr.js';
import type { Invocation } from '../../../expr/invocation.js';
import { listExpr, structExpr } from '../../../expr/nested.js';
import { invalid } from '../../../expr/regex/automata.js';
import type { Automaton } from '../../../expr/regex/automaton.js';
import { listOf } from '../../../types/nested-type.js';
import { INTEGER, VARCHAR, widthOf } from '../../../types/sql-type.js';
import type { Pointer } from '../../../wasm/heap.js';
import { checkElementCount, packLists } from '../../../wasm/lists.js';
import { FlatVector } from '../../../wasm/vector.js';
import { copyValidity, scatterVector, withoutNeedlessValidity } from '../../../wasm/vector-operations.js';
import { doc } from '../../entry.js';
import { whole } from '../../table/series.js';
import { call } from '../call.js';
import { once } from '../nested/compose.js';
import { constantTexts } from '../nested/lists.js';
import { listOfSequence } from '../nested/sequence.js';
import { internalScalar, LENIENT, type ScalarFunction, type ScalarOverload, scalar } from '../scalar-function.js';
import type { AlikeRows } from './alike-rows.js';
import { TWO_TEXTS, withOptions } from './regex.js';

const TEXTS = listOf(VARCHAR);
const FIRST_GROUPS = 'groups of match';
const ALL_GROUPS = 'groups of matches';
const SPLIT = 'split at matches';
/** The room that is first made for each row. Where that is too little, the texts are searched again. */
const FIRST_ROW_TEXTS = 32;

type Lister = (offsets: Pointer, capacity: number, out: Pointer, validity: Pointer) => number;

/** Gives some rows their lists, through a kernel of assembly/regex/match-lists.ts. */
function giveLists({ out, scratch }: Invocation, { rows, count }: AlikeRows, list: Lister): void {
  const offsets = scratch.allocateZeroed((count + 1) * 4);
  const fill = (capacity: number): [elementCount: number, FlatVector] => {
    const texts = new FlatVector(
      VARCHAR,
      scratch.allocate(capacity * widthOf(VARCHAR)),
      copyValidity(0, capacity, scratch),
    );
    const total = checkElementCount(list(offsets, capacity, texts.data, texts.validity));
    return total > capacity ? fill(total) : [total, withoutNeedlessValidity(texts, total, scratch.heap)];
  };
  const [elementCount, elements] = fill(count * FIRST_ROW_TEXTS);
  const lists = packLists(TEXTS, { offsets, count, elementCount, elements }, 0, scratch);
  scatterVector(lists, rows, count, new FlatVector(TEXTS, out, 0), scratch.heap);
}

function extractAll(call: Invocation, { address, groupCount }: Automaton, alike: AlikeRows): void {
  const { kernels, args } = call;
  const group = Number(alike.values[1]);
  const known = Math.min(group, groupCount);
  giveLists(call, alike, (...target) => {
    if (group < 0) return 0;
    const total = kernels.listPatternMatches(
      address,
      known,
      known,
      true,
      args[0].data,
      alike.rows,
      alike.count,
      ...target,
    );
    if (total > 0 && group > groupCount) throw invalid('group', String(group), `the pattern has ${groupCount}`);
    return total;
  });
}

/** The third argument says how many groups are listed for each match. */
function listGroups(call: Invocation, automaton: Automaton, alike: AlikeRows, isGlobal: boolean): void {
  const { kernels, args } = call;
  const [{ address, groupCount }, wanted] = [automaton, Number(alike.values[1])];
  if (wanted > groupCount)
    throw invalid('regular expression', String(alike.values[0]), `it needs a group for each of the ${wanted} names`);
  giveLists(call, alike, (...target) =>
    kernels.listPatternMatches(address, 1, wanted, isGlobal, args[0].data, alike.rows, alike.count, ...target),
  );
}

/** The overloads with a list of names in the place of a group's number. They give a struct of the first groups. */
function byNames(isGlobal: boolean): ScalarOverload[] {
  const result = ([text, pattern, list, ...options]: readonly Expr[], name: string): Expr => {
    const names = constantTexts(list, `The names of ${name}`);
    const size = whole(names.length);
    const found = call(isGlobal ? ALL_GROUPS : FIRST_GROUPS, [text, pattern, castTo(size, INTEGER), ...options]);
    return once([found], (groups) => {
      const structAt = (first: Expr): Expr =>
        structExpr(
          names.map((field, index) => {
            const group = call('list_extract', [groups, call('+', [first, whole(index + 1)])]);
            return { name: field, expr: isGlobal ? group : coalesce([group, constantExpr('', VARCHAR)]) };
          }),
        );
      if (!isGlobal) return unlessNull(groups, structAt(whole(0)));
      const length = call('//', [call('length', [groups]), size]);
      return listOfSequence({ length, itemAt: (match) => structAt(call('*', [match, size])) });
    });
  };
  return [
    { parameters: [...TWO_TEXTS, 'LIST'], result },
    { parameters: [...TWO_TEXTS, 'LIST', 'VARCHAR'], result },
  ];
}

function listingGroups(name: string, isGlobal: boolean): ScalarFunction {
  return internalScalar(
    name,
    withOptions([...TWO_TEXTS, 'INTEGER'], TEXTS, {
      goal: 'all groups',
      takesGroup: true,
      serve: (call, automaton, alike) => listGroups(call, automaton, alike, isGlobal),
    }),
  );
}

function split(call: Invocation, { address }: Automaton, alike: AlikeRows): void {
  giveLists(call, alike, (offsets, capacity, out) =>
    call.kernels.splitAtMatches(address, call.args[0].data, alike.rows, alike.count, offsets, capacity, out),
  );
}

/** As in `string_split`, a NULL pattern leaves the text in one piece. */
function bindSplit(args: readonly Expr[]): Expr {
  return once(args, (text, ...others) =>
    caseWhen([{ when: isNull(others[0]), result: unlessNull(text, listExpr([text])) }], call(SPLIT, [text, ...others])),
  );
}

export const REGEX_LISTS: readonly ScalarFunction[] = [
  scalar(
    'regexp_extract',
    doc(
      'With a list of names, a struct of the first groups of the match.',
      "regexp_extract('a12', '(a)(\\d)', ['x', 'y'])",
    ),
    byNames(false),
  ),
  scalar(
    'regexp_extract_all',
    doc(
      'A list of all matches, or of a group of each. With a list of names, of a struct of its first groups.',
      "regexp_extract_all('a1 b22', '(\\w)(\\d+)', 2)",
    ),
    [
      { parameters: TWO_TEXTS, result: (args, name) => call(name, [...args, constantExpr(0, INTEGER)]) },
      ...withOptions([...TWO_TEXTS, 'INTEGER'], TEXTS, { goal: 'all groups', takesGroup: true, serve: extractAll }),
      ...byNames(true),
    ],
  ),
  scalar(
    'regexp_split_to_array string_split_regex str_split_regex',
    doc('The parts between matches, as a list.', "regexp_split_to_array('a1b22c', '\\d+')"),
    [TWO_TEXTS, [...TWO_TEXTS, 'VARCHAR'] as const].map((parameters) => ({ parameters, result: bindSplit })),
    LENIENT,
  ),
  listingGroups(FIRST_GROUPS, false),
  listingGroups(ALL_GROUPS, true),
  internalScalar(SPLIT, withOptions(TWO_TEXTS, TEXTS, { goal: 'groups', serve: split })),
];
