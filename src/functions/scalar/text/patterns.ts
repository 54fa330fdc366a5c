import { not } from '../../../expr/conditions.js';
import { constantExpr, type Expr } from '../../../expr/expr.js';
import { VARCHAR } from '../../../types/sql-type.js';
import { doc } from '../../entry.js';
import { call } from '../call.js';
import { onHost } from '../on-host.js';
import { internalScalar, type ScalarFunction, type ScalarOverload, SEARCH, scalar } from '../scalar-function.js';

const GLOB_AS_REGEX = 'glob as regex';
const MATCHES_NOTHING = '[^\\x00-\\x{10FFFF}]';
/** A class, an escape, or one character. A `]` is plain at the start of a class. */
const GLOB_PART = /\[(?:!|(?!!)).[^\]]*\]|\\.|./gsu;

function literal(character: string): string {
  return /[!-/:-@[-`{-~]/.test(character) ? `\\${character}` : character;
}

function classAsRegex(inside: string): string {
  const isNegated = inside[0] === '!';
  const ranges = inside
    .slice(Number(isNegated))
    .replace(/(.)(?:-(.))?/gsu, (_, low: string, high: string = low) =>
      Number(low.codePointAt(0)) > Number(high.codePointAt(0)) ? '' : `${literal(low)}-${literal(high)}`,
    );
  return ranges ? `[${isNegated ? '^' : ''}${ranges}]` : isNegated ? '.' : MATCHES_NOTHING;
}

/** As in DuckDB, a pattern that ends within a class or an escape matches nothing. */
function globAsRegex(pattern: string): string {
  return pattern.replace(GLOB_PART, (part) => {
    if (part === '[' || part === '\\') return MATCHES_NOTHING;
    if (part[0] === '[') return classAsRegex(part.slice(1, -1));
    return part === '*' ? '.*' : part === '?' ? '.' : literal(part[0] === '\\' ? part.slice(1) : part);
  });
}

function bindGlob([text, pattern]: readonly Expr[]): Expr {
  return call('regexp_full_match', [text, call(GLOB_AS_REGEX, [pattern]), constantExpr('s', VARCHAR)]);
}

function escaping(operator: string, finish: (test: Expr) => Expr = (test) => test): ScalarOverload[] {
  return [{ parameters: ['VARCHAR', 'VARCHAR', 'VARCHAR'], result: (args) => finish(call(operator, args)) }];
}

export const PATTERNS: readonly ScalarFunction[] = [
  scalar(
    'glob',
    doc(
      '`*` matches any text, `?` one character, `[a-c]` one of those and `[!a-c]` any other. Also `~~~`.',
      "'a1.csv' glob '?[0-9].*'",
    ),
    [{ parameters: ['VARCHAR', 'VARCHAR'], result: bindGlob }],
    SEARCH,
  ),
  internalScalar(GLOB_AS_REGEX, [onHost(['VARCHAR'], VARCHAR, globAsRegex)]),
  scalar('like_escape', doc('`LIKE` with `ESCAPE`.', "like_escape('5%', '_!%', '!')"), escaping('like'), SEARCH),
  scalar(
    'not_like_escape',
    doc('`NOT LIKE` with `ESCAPE`.', "not_like_escape('5%', '_!%', '!')"),
    escaping('like', not),
    SEARCH,
  ),
  scalar('ilike_escape', doc('`ILIKE` with `ESCAPE`.', "ilike_escape('A%', 'a!%', '!')"), escaping('ilike'), SEARCH),
  scalar(
    'not_ilike_escape',
    doc('`NOT ILIKE` with `ESCAPE`.', "not_ilike_escape('A%', 'a!%', '!')"),
    escaping('ilike', not),
    SEARCH,
  ),
];
