import { MAX_BUILT_BYTES, StringViewLayout } from '../../../bindings/generated.js';
import { unlessNull } from '../../../expr/conditions.js';
import { callExpr, constantExpr, type Expr, isRowIndependent } from '../../../expr/expr.js';
import type { Invocation } from '../../../expr/invocation.js';
import { Automata, invalid } from '../../../expr/regex/automata.js';
import type { Automaton } from '../../../expr/regex/automaton.js';
import type { RegexGoal } from '../../../expr/regex/compile-regex.js';
import { MorselError } from '../../../types/errors.js';
import { BOOLEAN, INTEGER, type SqlType, VARCHAR } from '../../../types/sql-type.js';
import type { Scratch } from '../../../wasm/scratch.js';
import { readValue } from '../../../wasm/values.js';
import { doc } from '../../entry.js';
import { onHost } from '../on-host.js';
import type { Run, ScalarFunction } from '../scalar-function.js';
import { always, type ScalarOverload, type ScalarParameter, scalar } from '../scalar-function.js';
import { type AlikeRows, alikeRows } from './alike-rows.js';

const MAX_GROUP = 9;
/** The room that `replace` first makes for each row. It doubles whenever that is too little. */
const FIRST_ROW_BYTES = 32;

/** How one function uses its pattern. */
interface RegexUse {
  readonly goal: RegexGoal;
  /** Whether the third argument is the number of a group. */
  readonly takesGroup?: boolean;
  /** An option that only this function knows. */
  readonly ownOption?: string;
  readonly serve: (call: Invocation, automaton: Automaton, rows: AlikeRows, hasOwnOption: boolean) => void;
}

function test({ kernels, args: [text], out }: Invocation, { address }: Automaton, { rows, count }: AlikeRows): void {
  kernels.testMatches(address, text.data, rows, count, out);
}

function extract(
  call: Invocation,
  { address }: Automaton,
  { values, rows, count }: AlikeRows,
  keepsText: boolean,
): void {
  const group = Number(values[1]);
  if (group < 0 || group > MAX_GROUP) throw invalid('group', String(group), `it must be from 0 to ${MAX_GROUP}`);
  call.kernels.extractMatches(address, group, keepsText, call.args[0].data, rows, count, call.out);
}

function replace(call: Invocation, automaton: Automaton, { rows, count }: AlikeRows, isGlobal: boolean): void {
  const {
    kernels,
    args: [text, , replacements],
    out,
    scratch,
  } = call;
  const { heap } = scratch;
  const checkedCount = isRowIndependent(call.expr.args[2]) ? 1 : count;
  const badRow = kernels.findBadReplacement(automaton.address, replacements.data, rows, checkedCount);
  if (badRow >= 0) {
    const reason = 'a backslash must come before another, or before the number of a group';
    throw invalid('replacement', String(readValue(heap, replacements, badRow)), reason);
  }
  for (let done = 0, wanted = count * FIRST_ROW_BYTES; done < count; ) {
    const rest = rows + done * 4;
    const length = heap.get(text.data + heap.get(rest) * StringViewLayout.byteLength + StringViewLayout.length);
    const most = Math.max(MAX_BUILT_BYTES, length);
    const room = Math.min(Math.max(wanted, length), most);
    const bytes = scratch.allocate(room);
    const finished = kernels.replaceMatches(
      automaton.address,
      replacements.data,
      isGlobal,
      text.data,
      rest,
      count - done,
      bytes,
      room,
      out,
    );
    if (finished === 0 && room === most) {
      const problem = `would be longer than ${MAX_BUILT_BYTES / 2 ** 20} MiB`;
      throw new MorselError('LIMIT', `The result of regexp_replace ${problem}`);
    }
    done += finished;
    wanted = room * 2;
  }
}

/** Among options that contradict each other, the last wins. */
function flagsOf(options: string, ownOption: string = ''): string {
  const known = `cilmnps${ownOption}`;
  if ([...options].some((option) => !known.includes(option) && option.trim()))
    throw invalid('options', options, `this function knows ${[...known].join(', ')}`);
  return [/i(?!.*c)/s, /s(?!.*[mnp])/s, /l/].map((flag) => flag.exec(options) ?? '').join('');
}

const NO_OPTIONS = constantExpr('', VARCHAR);
const WHOLE_MATCH = constantExpr(0, INTEGER);
const NO_MATCH = constantExpr('[^\\s\\S]', VARCHAR);

const isNullConstant = (expr: Expr): boolean => expr.kind === 'constant' && expr.value === null;

/** A group that is written as NULL never matches. */
function bindExtract([text, pattern, group, options = NO_OPTIONS]: readonly Expr[], name: string): Expr {
  return isNullConstant(group)
    ? unlessNull(pattern, callExpr(name, VARCHAR, [text, NO_MATCH, WHOLE_MATCH, options]))
    : callExpr(name, VARCHAR, [text, pattern, group, options]);
}

/** Options come last, and may be left out. */
export function withOptions(
  parameters: readonly ScalarParameter[],
  type: SqlType,
  { goal, takesGroup, ownOption, serve }: RegexUse,
): ScalarOverload[] {
  const alikeIn = takesGroup ? [1, 2, parameters.length] : [1, parameters.length];
  const start = (home: Scratch): Run => {
    const automata = new Automata(goal, home);
    return (call) => {
      for (const rows of alikeRows(call, alikeIn)) {
        const options = String(rows.values.at(-1));
        const automaton = automata.get(String(rows.values[0]), options && flagsOf(options, ownOption));
        serve(call, automaton, rows, ownOption !== undefined && options.includes(ownOption));
      }
    };
  };
  return [
    { parameters, result: (args, name) => callExpr(name, type, [...args, NO_OPTIONS]) },
    { parameters: [...parameters, 'VARCHAR'], result: type, start, canFail: always },
  ];
}

export const TWO_TEXTS: readonly ScalarParameter[] = ['VARCHAR', 'VARCHAR'];

export const REGEX_FUNCTIONS: readonly ScalarFunction[] = [
  scalar(
    'regexp_matches',
    doc('Whether any part matches. Also `~`, and `~*` to ignore case.', "regexp_matches('a12', '\\d+')"),
    withOptions(TWO_TEXTS, BOOLEAN, { goal: 'part', serve: test }),
  ),
  scalar(
    'regexp_full_match',
    doc('Whether all of it matches. Also `SIMILAR TO`.', "regexp_full_match('a12', '\\d+')"),
    withOptions(TWO_TEXTS, BOOLEAN, { goal: 'whole', serve: test }),
  ),
  scalar(
    'regexp_replace',
    doc(
      'Replaces the first match, or all with the option `g`. `\\1` stands for a group.',
      "regexp_replace('a12', '(\\d)', '[\\1]', 'g')",
    ),
    withOptions([...TWO_TEXTS, 'VARCHAR'], VARCHAR, { goal: 'groups', ownOption: 'g', serve: replace }),
  ),
  scalar(
    'regexp_extract',
    doc(
      'The first match or a group of it, or empty text. With the option `k`, text without a match is kept.',
      "regexp_extract('a12', '(\\d)(\\d)', 2)",
    ),
    [
      { parameters: TWO_TEXTS, result: (args, name) => bindExtract([...args, WHOLE_MATCH], name) },
      {
        parameters: [...TWO_TEXTS, 'VARCHAR'],
        // A bare NULL is the group here, and not the options.
        result: ([text, pattern, last], name) =>
          bindExtract(isNullConstant(last) ? [text, pattern, last] : [text, pattern, WHOLE_MATCH, last], name),
      },
      ...withOptions([...TWO_TEXTS, 'INTEGER'], VARCHAR, {
        goal: 'groups',
        takesGroup: true,
        ownOption: 'k',
        serve: extract,
      }).map((overload) => ({ ...overload, result: bindExtract })),
    ],
  ),
  scalar('regexp_escape', doc('A pattern that matches just this text.', "regexp_escape('1.5')"), [
    onHost(['VARCHAR'], VARCHAR, (text: string) => text.replace(/[^\w\x80-\uffff]/g, '\\$&')),
  ]),
];
