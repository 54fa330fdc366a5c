import type { RE2JS } from 're2js';
import { MAX_BUILT_BYTES } from '../../../bindings/generated.js';
import { describeValue } from '../../../expr/describe.js';
import { callExpr, constantExpr } from '../../../expr/expr.js';
import { MorselError } from '../../../types/errors.js';
import { loadRegexLibrary, missingRegexLibrary, regexLibrary } from '../../../types/regex-library.js';
import { BOOLEAN, INTEGER, type SqlType, VARCHAR } from '../../../types/sql-type.js';
import type { Doc, LazyModule } from '../../entry.js';
import { doc } from '../../entry.js';
import { onHost } from '../on-host.js';
import type { ScalarFunction } from '../scalar-function.js';
import { always, type ScalarOverload, type ScalarParameter, scalar } from '../scalar-function.js';

/** More than a query is likely to hold. Each keeps the automaton that it has built so far. */
const MAX_KEPT_PATTERNS = 32;
const MAX_GROUP = 9;

const kept: Map<string, { readonly options: string; readonly regex: RE2JS }> = new Map();

function invalid(what: string, text: string, reason: string): MorselError {
  return new MorselError('CONVERSION', `Invalid ${what} ${describeValue(VARCHAR, text)}: ${reason}`);
}

function checkOptions(options: string, own: string): void {
  const known = `cilmnps${own}`;
  if ([...options].some((option) => !known.includes(option) && option.trim()))
    throw invalid('options', options, `this function knows ${[...known].join(', ')}`);
}

/** Of options that contradict each other, the last wins. */
function compile(pattern: string, options: string): RE2JS {
  const known = kept.get(pattern);
  if (known?.options === options) return known.regex;
  if (!regexLibrary) throw missingRegexLibrary();
  const flags =
    (/i[^c]*$/.test(options) ? regexLibrary.CASE_INSENSITIVE : 0) |
    (/s[^mnp]*$/.test(options) ? regexLibrary.DOTALL : 0);
  try {
    const regex = regexLibrary.compile(options.includes('l') ? regexLibrary.quote(pattern) : pattern, flags);
    if (kept.size === MAX_KEPT_PATTERNS) kept.clear();
    kept.set(pattern, { options, regex });
    return regex;
  } catch (error) {
    throw invalid('regular expression', pattern, (error as Error).message.replace('error parsing regexp: ', ''));
  }
}

function extract(text: string, pattern: string, group: number, options: string): string {
  if (group < 0 || group > MAX_GROUP) throw invalid('group', String(group), `it must be from 0 to ${MAX_GROUP}`);
  const regex = compile(pattern, options);
  const match = regex.matcher(text);
  if (group <= regex.groupCount() && match.find()) return match.group(group) ?? '';
  return options.includes('k') ? text : '';
}

function replace(text: string, pattern: string, replacement: string, options: string): string {
  const regex = compile(pattern, options);
  // Literal text, and between each two pieces of it the character after a backslash.
  const pieces = replacement.split(/\\(.?)/s);
  if (pieces.some((piece, index) => index % 2 && piece !== '\\' && !(/\d/.test(piece) && +piece <= regex.groupCount())))
    throw invalid('replacement', replacement, 'a backslash must come before another, or before the number of a group');
  const match = regex.matcher(text);
  let result = '';
  let end = -1;
  while ((end < 0 || options.includes('g')) && match.find()) {
    const start = match.start();
    // RE2 takes no empty match right after another match.
    if (match.end() === end) continue;
    result += text.slice(Math.max(end, 0), start);
    for (const [index, piece] of pieces.entries())
      result += index % 2 && piece !== '\\' ? (match.group(+piece) ?? '') : piece;
    end = match.end();
    if (result.length > Math.max(MAX_BUILT_BYTES, text.length))
      throw new MorselError(
        'LIMIT',
        `The result of regexp_replace would be longer than ${MAX_BUILT_BYTES / 2 ** 20} MiB`,
      );
  }
  return result + text.slice(Math.max(end, 0));
}

const NO_OPTIONS = constantExpr('', VARCHAR);
const WHOLE_MATCH = constantExpr(0, INTEGER);

/** Options come last, and may be left out. `own` are those that only this function knows. */
function withOptions<Args extends unknown[]>(
  parameters: readonly ScalarParameter[],
  type: SqlType,
  own: string,
  compute: (...args: Args) => string | number,
): ScalarOverload[] {
  let checked = '';
  const { run } = onHost(parameters, type, (...args: Args) => {
    const options = args[parameters.length] as string;
    if (options !== checked) checkOptions(options, own);
    checked = options;
    return compute(...args);
  });
  return [
    { parameters, result: (args, name) => callExpr(name, type, [...args, NO_OPTIONS]) },
    { parameters: [...parameters, 'VARCHAR'], result: type, run, canFail: always },
  ];
}

const PART: LazyModule = {
  get isLoaded(): boolean {
    return regexLibrary !== undefined;
  },
  load: () => loadRegexLibrary(),
};

function regexFunction(name: string, doc: Doc, overloads: readonly ScalarOverload[]): ScalarFunction {
  return scalar(name, doc, overloads, { part: PART });
}

const TWO_TEXTS: readonly ScalarParameter[] = ['VARCHAR', 'VARCHAR'];

export const REGEX_FUNCTIONS: readonly ScalarFunction[] = [
  regexFunction(
    'regexp_matches',
    doc('Whether any part matches. Also `~`, and `~*` to ignore case.', "regexp_matches('a12', '\\d+')"),
    withOptions(TWO_TEXTS, BOOLEAN, '', (text: string, pattern: string, options: string) =>
      Number(compile(pattern, options).test(text)),
    ),
  ),
  regexFunction(
    'regexp_full_match',
    doc('Whether all of it matches. Also `SIMILAR TO`.', "regexp_full_match('a12', '\\d+')"),
    withOptions(TWO_TEXTS, BOOLEAN, '', (text: string, pattern: string, options: string) =>
      Number(compile(pattern, options).testExact(text)),
    ),
  ),
  regexFunction(
    'regexp_replace',
    doc(
      'Replaces the first match, or all with the option `g`. `\\1` stands for a group.',
      "regexp_replace('a12', '(\\d)', '[\\1]', 'g')",
    ),
    withOptions([...TWO_TEXTS, 'VARCHAR'], VARCHAR, 'g', replace),
  ),
  regexFunction(
    'regexp_extract',
    doc(
      'The first match or a group of it, or empty text. With the option `k`, text without a match is kept.',
      "regexp_extract('a12', '(\\d)(\\d)', 2)",
    ),
    [
      ...[TWO_TEXTS, [...TWO_TEXTS, 'VARCHAR'] as const].map(
        (parameters): ScalarOverload => ({
          parameters,
          result: ([text, pattern, options = NO_OPTIONS], name) =>
            callExpr(name, VARCHAR, [text, pattern, WHOLE_MATCH, options]),
        }),
      ),
      ...withOptions([...TWO_TEXTS, 'INTEGER'], VARCHAR, 'k', extract),
    ],
  ),
  scalar('regexp_escape', doc('A pattern that matches just this text.', "regexp_escape('1.5')"), [
    onHost(['VARCHAR'], VARCHAR, (text: string) => text.replace(/[^\w\x80-\uffff]/g, '\\$&')),
  ]),
];
