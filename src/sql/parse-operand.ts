import type { Expression, Query } from './ast.js';
import { isFunctionOrTypeName } from './keywords.js';
import { parseCall } from './parse-call.js';
import type { ParseContext } from './parse-context.js';
import { parseBracketed } from './parse-file.js';
import { parseInterval, seesInterval } from './parse-interval.js';
import { parseDottedNames, qualify } from './parse-name.js';
import { parseType, seesTypedLiteral } from './parse-type.js';
import { parseOver } from './parse-window.js';
import { seesParenthesizedQuery } from './query-lookahead.js';
import * as unsupported from './unsupported.js';

/** An expression with no operator at its top. */
export function parseOperand(parser: ParseContext): Expression {
  parser.refuse(unsupported.OPERAND);
  const { key, at } = parser.token;
  switch (key) {
    case 'number':
      return { kind: 'number', text: parser.next().text.replaceAll('_', ''), at };
    case 'string':
      return { kind: 'string', value: parser.string(), at };
    case 'parameter':
      return parser.parameter();
    case 'NULL':
      parser.next();
      return { kind: 'null', at };
    case 'DEFAULT':
      parser.next();
      return { kind: 'default', at };
    case 'TRUE':
    case 'FALSE':
      return { kind: 'boolean', value: parser.next().key === 'TRUE', at };
    case '(':
      return parseParenthesized(parser);
    case '[':
    case 'ARRAY':
      return parseList(parser);
    case 'CASE':
      return parseCase(parser);
  }
  if (key === 'CAST' || parser.sees('TRY_CAST', '(')) return parseCast(parser);
  if (parser.sees('EXISTS', '(')) {
    parser.next();
    return { kind: 'exists', ...parseSubqueryWithText(parser), at };
  }
  if (seesInterval(parser)) return parseInterval(parser, parseOperand);
  if (!isFunctionOrTypeName(parser.token)) throw parser.expected('an expression');
  if (seesTypedLiteral(parser)) return parseTypedLiteral(parser);
  return parser.peek(1).key === '(' ? parseOver(parser, parseCall(parser)) : parseColumn(parser);
}

export function parseSubquery(parser: ParseContext): Query {
  parser.expect('(');
  const query = parser.query();
  parser.expect(')');
  return query;
}

export function parseSubqueryWithText(parser: ParseContext): { query: Query; text: string } {
  const { at } = parser.token;
  return { query: parseSubquery(parser), text: parser.textFrom(at) };
}

function parseParenthesized(parser: ParseContext): Expression {
  const { at } = parser.token;
  if (seesParenthesizedQuery(parser)) return { kind: 'scalar', ...parseSubqueryWithText(parser), at };
  parser.next();
  const expression = parser.expression();
  const others = parser.accept(',') ? parser.list(() => parser.expression()) : undefined;
  parser.expect(')');
  return others ? parser.call('row', [expression, ...others], at) : expression;
}

function parseList(parser: ParseContext): Expression {
  const { at } = parser.token;
  parser.accept('ARRAY');
  parser.expect('[');
  const args = parseBracketed(parser, ']', () => parser.expression());
  return parser.call('list_value', args, at);
}

function parseCase(parser: ParseContext): Expression {
  const { at } = parser.next();
  const operand = parser.sees('WHEN') ? undefined : parser.expression();
  const branches: { when: Expression; result: Expression }[] = [];
  do {
    parser.expect('WHEN');
    const when = parser.expression();
    parser.expect('THEN');
    branches.push({ when, result: parser.expression() });
  } while (parser.sees('WHEN'));
  const otherwise = parser.accept('ELSE') ? parser.expression() : undefined;
  parser.expect('END');
  return { kind: 'case', operand, branches, otherwise, at };
}

function parseCast(parser: ParseContext): Expression {
  const { key, at } = parser.next();
  parser.expect('(');
  const operand = parser.expression();
  parser.expect('AS');
  const type = parseType(parser);
  parser.expect(')');
  return { kind: 'cast', operand, type, orNull: key === 'TRY_CAST', at };
}

function parseTypedLiteral(parser: ParseContext): Expression {
  const { at } = parser.token;
  const type = parseType(parser);
  const operand: Expression = { kind: 'string', at: parser.token.at, value: parser.string() };
  return { kind: 'cast', operand, type, orNull: false, at };
}

function parseColumn(parser: ParseContext): Expression {
  const first = parser.name('an expression');
  const { at } = first;
  if (!parser.sees('.')) return { kind: 'column', name: first, at };
  const parts = parseDottedNames(parser, first);
  if (parser.accept('.')) throw parser.unsupported('* inside an expression');
  if (parser.sees('(')) throw parser.unsupported('method calls and schema-qualified functions', at);
  return { kind: 'column', table: qualify(parser, parts.slice(0, -1)), name: parts[parts.length - 1], at };
}
