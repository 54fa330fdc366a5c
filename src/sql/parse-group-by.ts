import type { Expression, Select } from './ast.js';
import type { ParseContext } from './parse-context.js';
import { seesParenthesizedQuery } from './query-lookahead.js';

/** Each grouping set is an aggregation of its own. This limit allows a `CUBE` of 10. */
const MAX_GROUPING_SETS = 1024;

type Sets = Expression[][];

function checkCount(parser: ParseContext, count: number): void {
  if (count > MAX_GROUPING_SETS)
    throw parser.error('LIMIT', `GROUP BY can have at most ${MAX_GROUPING_SETS} grouping sets.`);
}

/** Each way to take one set from every factor. */
function product(parser: ParseContext, factors: readonly Sets[]): Sets {
  return factors.reduce((left, right) => {
    checkCount(parser, left.length * right.length);
    return left.flatMap((first) => right.map((second) => [...first, ...second]));
  });
}

/** Tells `(a, b)` from `(a + b) * c`. */
function seesKeyList(parser: ParseContext): boolean {
  if (!parser.sees('(') || seesParenthesizedQuery(parser)) return false;
  for (let ahead = 1, depth = 1; depth > 0 && parser.peek(ahead).kind !== 'end'; ahead++) {
    const { key } = parser.peek(ahead);
    if (key === ',' && depth === 1) return true;
    if (key === '(' || key === '[') depth++;
    if (key === ')' || key === ']') depth--;
  }
  return false;
}

function parseKeys(parser: ParseContext): Expression[] {
  return seesKeyList(parser) ? parser.parenthesizedList(() => parser.expression()) : [parser.expression()];
}

function parseSets(parser: ParseContext): Sets {
  if (parser.accept('(', ')')) return [[]];
  if (parser.accept('GROUPING', 'SETS'))
    return parser.nested(() => parser.parenthesizedList(() => parseSets(parser)).flat());
  if (!parser.sees('ROLLUP', '(') && !parser.sees('CUBE', '(')) return [parseKeys(parser)];
  const isCube = parser.next().key === 'CUBE';
  const parts = parser.parenthesizedList(() => parseKeys(parser));
  checkCount(parser, parts.length + 1);
  if (!isCube) return [...parts.map((_, dropped) => parts.slice(0, parts.length - dropped).flat()), []];
  return product(
    parser,
    parts.map((keys) => [keys, []]),
  );
}

/** Begins after `GROUP BY`. */
export function parseGroupBy(parser: ParseContext): Pick<Select, 'groupBy' | 'groupingSets' | 'groupsByAll'> {
  if (parser.accept('ALL') || parser.accept('*')) return { groupBy: [], groupsByAll: true };
  const sets = product(
    parser,
    parser.list(() => parseSets(parser)),
  );
  checkCount(parser, sets.length);
  const groupBy = [...new Set(sets.flat())];
  return sets.length === 1 && groupBy.length > 0 ? { groupBy } : { groupBy, groupingSets: sets };
}
