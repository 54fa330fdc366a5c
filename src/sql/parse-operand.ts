import type { Expression, Name, Query } from './ast.js';
import { isFunctionOrTypeName, isLabel } from './keywords.js';
import { parseCall } from './parse-call.js';
import type { ParseContext } from './parse-context.js';
import { parseBracketed } from './parse-file.js';
import { parseInterval, seesInterval } from './parse-interval.js';
import { isDatabaseName, qualify } from './parse-name.js';
import { parseLambda, parseList, parseMap, parseStruct } from './parse-nested.js';
import { parseStar } from './parse-select-item.js';
import { parseType, seesTypedLiteral } from './parse-type.js';
import { parseOver } from './parse-window.js';
import { seesParenthesizedQuery } from './query-lookahead.js';
import * as unsupported from './unsupported.js';

/** The built-in functions can be named through these schemas. */
const FUNCTION_SCHEMAS = /^(main|system|pg_catalog)$/i;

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
      return parser.sees('ARRAY', '(') ? parseListOfRows(parser) : parseList(parser);
    case '{':
      return parseStruct(parser);
    case 'LAMBDA':
      return parseLambda(parser);
    case 'CASE':
      return parseCase(parser);
  }
  const star = parseStar(parser);
  if (star) return star;
  if (key === 'CAST' || parser.sees('TRY_CAST', '(')) return parseCast(parser);
  if (parser.sees('EXISTS', '(')) {
    parser.next();
    return { kind: 'exists', ...parseSubqueryWithText(parser), at };
  }
  if (parser.sees('MAP', '{')) return parseMap(parser);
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

function parseListOfRows(parser: ParseContext): Expression {
  const { at } = parser.next();
  parser.functionNames.add('list');
  return { kind: 'scalar', asList: true, query: parseSubquery(parser), text: parser.textFrom(at), at };
}

function parseParenthesized(parser: ParseContext): Expression {
  const { at } = parser.token;
  if (seesParenthesizedQuery(parser)) return { kind: 'scalar', ...parseSubqueryWithText(parser), at };
  parser.next();
  if (parser.accept(')')) return parser.call('row', [], at);
  const first = parser.expression();
  if (parser.accept(','))
    return parser.call('row', [first, ...parseBracketed(parser, ')', () => parser.expression())], at);
  parser.expect(')');
  return first;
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

/** `operand.field`, or the method call `operand.function(...)`, from the dot on. */
export function parseMember(parser: ParseContext, operand: Expression): Expression {
  parser.next();
  if (parser.peek(1).key === '(' && isLabel(parser.token)) return parseOver(parser, parseCall(parser, operand));
  return { kind: 'field', operand, name: parser.name('a name', isLabel), at: operand.at };
}

/** The longest that names a column are `schema.table.column` and `database.schema.table.column`. The others are fields. */
function columnOf(parser: ParseContext, parts: readonly Name[]): Expression {
  const [{ text, at }, name] = [parts[0], parts[parts.length - 1]];
  if (parts.length === 1) return { kind: 'column', name, at };
  const owner = columnOf(parser, parts.slice(0, -1));
  if (parts.length > (isDatabaseName(text) ? 4 : 3)) return { kind: 'field', operand: owner, name, at };
  return { kind: 'column', table: qualify(parser, parts.slice(0, -1)), name, owner, at };
}

function parseColumn(parser: ParseContext): Expression {
  const parts = [parser.name('an expression')];
  while (parser.sees('.') && isLabel(parser.peek(1)) && parser.peek(2).key !== '(') {
    parser.next();
    parser.deepen();
    parts.push(parser.label());
  }
  const isQualifiedCall = parser.peek(2).key === '(' && parts.every(({ text }) => FUNCTION_SCHEMAS.test(text));
  return isQualifiedCall && parser.accept('.')
    ? parseOver(parser, parseCall(parser, undefined, parts[0].text))
    : columnOf(parser, parts);
}
