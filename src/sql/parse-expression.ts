import { BOOLEAN } from '../types/sql-type.js';
import type { Expression, Query, TableExpression } from './ast.js';
import { wordSet } from './keywords.js';
import type { ParseContext } from './parse-context.js';
import { parseSubscript } from './parse-nested.js';
import { parseMember, parseOperand, parseSubqueryWithText } from './parse-operand.js';
import { parseOverlay, parsePosition, parseTrim } from './parse-special-call.js';
import { parseType } from './parse-type.js';
import { seesParenthesizedQuery } from './query-lookahead.js';
import * as unsupported from './unsupported.js';

/** Precedence, from the loosest to the tightest. */
const OR = 1;
const AND = 2;
const NOT = 3;
const IS = 4;
const COMPARISON = 5;
const MEMBERSHIP = 6;
export const OTHER = 7;
const SUM = 8;
const PRODUCT = 9;
const POWER = 10;
const ZONE = 11;
const COLLATE = 12;
const SIGN = 13;
const CAST = 14;

/** Before these tokens, `%` is the end of `LIMIT n%`. */
const AFTER_PERCENTAGE = wordSet('end ; ) OFFSET');

const QUANTIFIERS: readonly string[] = ['ANY', 'SOME', 'ALL'];
const OPPOSITES = { '=': '<>', '<>': '=', '<': '>=', '<=': '>', '>': '<=', '>=': '<' } as const;

/** Begins at the operator, which follows `left`. */
type Rule = (parser: ParseContext, left: Expression, precedence: number) => Expression;

interface Operator {
  readonly precedence: number;
  readonly rule: Rule;
}

function operators(keys: string, precedence: number, rule: Rule): [string, Operator][] {
  return keys.split(' ').map((key) => [key, { precedence, rule }]);
}

const OPERATORS = new Map<string, Operator>([
  ...operators('OR', OR, parseConnective),
  ...operators('AND', AND, parseConnective),
  ...operators('IS ISNULL NOTNULL NULL', IS, parseTest),
  ...operators('= == <> != < <= > >=', COMPARISON, parseComparison),
  ...operators('BETWEEN', MEMBERSHIP, parseBetween),
  ...operators('IN', MEMBERSHIP, parseIn),
  ...operators('LIKE ILIKE GLOB ~~ ~~* ~~~ !~~ !~~*', MEMBERSHIP, parseLike),
  ...operators('SIMILAR ~ ~* !~ !~*', MEMBERSHIP, parseRegexMatch),
  ...operators('|| & | << >> ^@ -> ->> <-> <=> && @> <@', OTHER, parseBinary),
  ...operators('+ -', SUM, parseBinary),
  ...operators('* / // %', PRODUCT, parseBinary),
  ...operators('** ^', POWER, parseBinary),
  ...operators('COLLATE', COLLATE, parseCollate),
  ...operators('!', CAST, (parser, left) => parser.call('factorial', [left], parser.next().at)),
  ...operators('::', CAST, parseCastSuffix),
  ...operators('[', CAST, parseSubscript),
  ...operators('.', CAST, parseMember),
]);

/** Reads operators that bind at least as tightly as `minimum`. */
export function parseExpression(parser: ParseContext, minimum: number = OR): Expression {
  return parser.nested(() => {
    let left = parsePrefixed(parser);
    for (
      let operator = nextOperator(parser);
      operator && operator.precedence >= minimum;
      operator = nextOperator(parser)
    ) {
      const negated = parser.accept('NOT');
      parser.deepen();
      left = operator.rule(parser, left, operator.precedence);
      if (negated) left = negate(parser, left);
    }
    return left;
  });
}

/** Looks past the `NOT` of `NOT IN`, `NOT BETWEEN`, `NOT LIKE` and `NOT NULL`. */
function nextOperator(parser: ParseContext): Operator | undefined {
  parser.refuse(unsupported.OPERATOR);
  const { key } = parser.token;
  if (key === 'AT') return parser.sees('AT', 'TIME', 'ZONE') ? { precedence: ZONE, rule: parseZone } : undefined;
  if (parser.sees('.', '*') || (key === '%' && AFTER_PERCENTAGE.has(parser.peek(1).key))) return undefined;
  if (key !== 'NOT') return key === 'NULL' ? undefined : OPERATORS.get(key);
  const negatedKey = parser.peek(1).key;
  const operator = OPERATORS.get(negatedKey);
  return negatedKey === 'NULL' || operator?.precedence === MEMBERSHIP ? operator : undefined;
}

function negate(parser: ParseContext, operand: Expression): Expression {
  parser.deepen();
  return { kind: 'not', operand, at: operand.at };
}

function parsePrefixed(parser: ParseContext): Expression {
  const { key, at } = parser.token;
  if (parser.accept('NOT')) return { kind: 'not', operand: parseExpression(parser, NOT), at };
  if (parser.accept('~') || parser.accept('@')) return parser.operator(key, [parseExpression(parser, OTHER + 1)], at);
  if (parser.sees('POSITION', '(')) return parsePosition(parser, () => parseExpression(parser, MEMBERSHIP + 1));
  if (parser.sees('OVERLAY', '(')) return parseOverlay(parser);
  if (parser.sees('TRIM', '(')) return parseTrim(parser);
  if (key !== '-' && key !== '+') return parseOperand(parser);
  parser.next();
  const operand = parseExpression(parser, SIGN);
  // The least integer of a type has no positive counterpart, so the sign must be part of the literal.
  if (key === '-' && operand.kind === 'number' && operand.text[0] !== '-') {
    return { kind: 'number', text: `-${operand.text}`, at };
  }
  return parser.operator(key, [operand], at);
}

function parseConnective(parser: ParseContext, left: Expression, precedence: number): Expression {
  const { key } = parser.token;
  const args = [left];
  while (parser.accept(key)) args.push(parseExpression(parser, precedence + 1));
  return { kind: key === 'AND' ? 'and' : 'or', args, at: left.at };
}

function parseTest(parser: ParseContext, left: Expression): Expression {
  const { at } = left;
  const { key } = parser.next();
  const negated = key === 'IS' ? parser.accept('NOT') : key === 'NOTNULL';
  if (key !== 'IS' || parser.accept('NULL') || parser.accept('UNKNOWN')) {
    const test: Expression = { kind: 'isNull', operand: left, at };
    return negated ? negate(parser, test) : test;
  }
  if (parser.sees('TRUE') || parser.sees('FALSE')) {
    parser.deepen();
    const cast: Expression = { kind: 'cast', operand: left, type: BOOLEAN, orNull: false, at };
    const operator = negated ? 'IS DISTINCT FROM' : 'IS NOT DISTINCT FROM';
    return { kind: 'compare', operator, left: cast, right: parseOperand(parser), at };
  }
  if (!parser.accept('DISTINCT')) throw parser.expected('NULL, TRUE, FALSE or DISTINCT FROM');
  parser.expect('FROM');
  const operator = negated ? 'IS NOT DISTINCT FROM' : 'IS DISTINCT FROM';
  return { kind: 'compare', operator, left, right: parseExpression(parser, IS + 1), at };
}

function parseComparison(parser: ParseContext, left: Expression): Expression {
  const { key } = parser.next();
  const operator = (key === '==' ? '=' : key === '!=' ? '<>' : key) as keyof typeof OPPOSITES;
  if (QUANTIFIERS.some((word) => parser.sees(word, '('))) return parseQuantified(parser, operator, left);
  return { kind: 'compare', operator, left, right: parseUnchained(parser, COMPARISON), at: left.at };
}

/** With `convert` it takes only a list, and compares with the elements of what that makes of it. */
function parseQuantified(
  parser: ParseContext,
  operator: keyof typeof OPPOSITES,
  operand: Expression,
  convert?: (list: Expression) => Expression,
): Expression {
  const { key } = parser.next();
  const rows =
    !convert && seesParenthesizedQuery(parser) ? parseSubqueryWithText(parser) : parseElements(parser, convert);
  const test = { kind: 'any', operator, operand, ...rows, at: operand.at } as const;
  return key === 'ALL' ? negate(parser, { ...test, operator: OPPOSITES[operator] }) : test;
}

/** A list in parentheses, as a query of its elements. */
function parseElements(parser: ParseContext, convert = (list: Expression) => list): { query: Query; text: string } {
  const { at } = parser.next();
  const args = [convert(parser.expression())];
  parser.expect(')');
  parser.deepen(2);
  const from: TableExpression = { kind: 'function', name: { text: 'unnest', at }, args, hasOrdinality: false, at };
  const query: Query = {
    kind: 'select',
    distinct: false,
    items: [{ kind: 'star', at }],
    from,
    groupBy: [],
    orderBy: [],
    at,
  };
  return { query, text: parser.textFrom(at) };
}

/** The last operand of an operator that does not associate: `a < b < c` is an error. */
function parseUnchained(parser: ParseContext, precedence: number): Expression {
  const operand = parseExpression(parser, precedence + 1);
  if (nextOperator(parser)?.precedence === precedence) throw parser.expected('AND or OR between two comparisons');
  return operand;
}

function parseBetween(parser: ParseContext, operand: Expression): Expression {
  parser.next();
  parser.accept('ASYMMETRIC');
  const low = parseExpression(parser, MEMBERSHIP + 1);
  parser.expect('AND');
  return { kind: 'between', operand, low, high: parseUnchained(parser, MEMBERSHIP), at: operand.at };
}

function parseIn(parser: ParseContext, operand: Expression): Expression {
  const { at } = parser.next();
  if (seesParenthesizedQuery(parser))
    return { kind: 'any', operator: '=', operand, ...parseSubqueryWithText(parser), at: operand.at };
  if (parser.accept('(', ')')) {
    // An empty list holds nothing, but DuckDB gives NULL for a NULL.
    const when: Expression = { kind: 'not', operand: { kind: 'isNull', operand, at }, at };
    parser.deepen(2);
    return { kind: 'case', branches: [{ when, result: { kind: 'boolean', value: false, at } }], at: operand.at };
  }
  if (!parser.sees('(')) return parser.call('contains', [parseExpression(parser, MEMBERSHIP + 1), operand], operand.at);
  return { kind: 'inList', operand, list: parser.parenthesizedList(() => parser.expression()), at: operand.at };
}

/** Reads a pattern, or ANY or ALL and a list of patterns. `test` makes the test of one. */
function parsePatterns(parser: ParseContext, test: (pattern: Expression) => Expression): Expression {
  const { at } = parser.token;
  if (!QUANTIFIERS.some((word) => parser.sees(word, '('))) return test(parseUnchained(parser, MEMBERSHIP));
  const name = { text: 'the pattern', at };
  return parseQuantified(parser, '=', { kind: 'boolean', value: true, at }, (list) => {
    const body = test({ kind: 'column', name, at });
    parser.deepen(3);
    return parser.call('list_apply', [list, { kind: 'lambda', parameters: [name], body, at }], at);
  });
}

function parseLike(parser: ParseContext, left: Expression): Expression {
  const { key } = parser.next();
  const name = /GLOB|~~~/.test(key) ? 'GLOB' : /^I|\*/.test(key) ? 'ILIKE' : 'LIKE';
  return parsePatterns(parser, (pattern) => {
    const args = [left, pattern];
    if (parser.accept('ESCAPE')) args.push(parseUnchained(parser, MEMBERSHIP));
    const test = parser.operator(name, args, left.at);
    return key[0] === '!' ? negate(parser, test) : test;
  });
}

function parseRegexMatch(parser: ParseContext, left: Expression): Expression {
  const { key, at } = parser.next();
  if (key === 'SIMILAR') parser.expect('TO');
  return parsePatterns(parser, (pattern) => {
    const args = [left, pattern];
    if (parser.sees('ESCAPE')) throw parser.unsupported('ESCAPE after a regular expression');
    if (key.endsWith('*')) args.push({ kind: 'string', value: 'i', at });
    const test = parser.call(key === 'SIMILAR' ? 'regexp_full_match' : 'regexp_matches', args, left.at);
    return key[0] === '!' ? negate(parser, test) : test;
  });
}

function parseBinary(parser: ParseContext, left: Expression, precedence: number): Expression {
  const name = parser.next().key;
  return parser.operator(name, [left, parseExpression(parser, precedence + 1)], left.at);
}

function parseZone(parser: ParseContext, moment: Expression): Expression {
  parser.accept('AT', 'TIME', 'ZONE');
  return parser.call('timezone', [parseExpression(parser, ZONE + 1), moment], moment.at);
}

function parseCollate(parser: ParseContext, text: Expression): Expression {
  const { at } = parser.next();
  return parser.call('with collation', [text, { kind: 'string', value: parseCollation(parser), at }], text.at);
}

/** What follows `COLLATE`. */
export function parseCollation(parser: ParseContext): string {
  const names: string[] = [];
  do names.push(parser.sees('BINARY') ? parser.next().text : parser.name('a collation').text);
  while (parser.accept('.'));
  return names.join('.');
}

function parseCastSuffix(parser: ParseContext, operand: Expression): Expression {
  parser.next();
  return { kind: 'cast', operand, type: parseType(parser), orNull: false, at: operand.at };
}
