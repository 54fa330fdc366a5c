// PIVOT and UNPIVOT, as statements and as clauses after a table.

import type { Expression, Name, PivotEntry, PivotKey, Query, SelectItem, TableExpression } from './ast.js';
import { isName } from './keywords.js';
import type { ParseContext } from './parse-context.js';
import { OTHER, parseExpression } from './parse-expression.js';
import { parseSubquery } from './parse-operand.js';
import { parseExpressionItem } from './parse-select-item.js';
import { parseType } from './parse-type.js';
import { seesParenthesizedQuery } from './query-lookahead.js';

function partsOf(expression: Expression): Expression[] {
  return expression.kind === 'call' && expression.name === 'row' ? expression.args : [expression];
}

function parseEntry(parser: ParseContext): PivotEntry {
  const { expression, alias } = parseExpressionItem(parser);
  return { expressions: partsOf(expression), alias };
}

function parseKey(parser: ParseContext): PivotKey {
  const keys = partsOf(parseExpression(parser, OTHER));
  if (!parser.accept('IN')) return { keys };
  if (seesParenthesizedQuery(parser)) return { keys, query: parseSubquery(parser) };
  if (parser.sees('(')) return { keys, values: parser.parenthesizedList(() => parseEntry(parser)) };
  return { keys, query: parseEnumValues(parser) };
}

/** The name of an ENUM stands for a query of its values. */
function parseEnumValues(parser: ParseContext): Query {
  const { at } = parser.token;
  const sample: Expression = {
    kind: 'cast',
    operand: { kind: 'null', at },
    type: parseType(parser),
    orNull: false,
    at,
  };
  const expression = parser.call('unnest', [parser.call('enum_range', [sample], at)], at);
  const items: SelectItem[] = [{ kind: 'expression', expression, text: 'value' }];
  return { kind: 'select', distinct: false, items, groupBy: [], orderBy: [], at };
}

function parseGroups(parser: ParseContext): Expression[] | undefined {
  return parser.accept('GROUP', 'BY') ? parser.list(() => parser.expression()) : undefined;
}

function parseNames(parser: ParseContext): Name[] {
  return parser.sees('(') ? parser.parenthesizedList(() => parser.label()) : parser.list(() => parser.label());
}

/** `PIVOT source ON ... USING ... GROUP BY ...`, from after the source. */
export function parsePivotStatement(parser: ParseContext, source: TableExpression, at: number): TableExpression {
  const on = parser.accept('ON') ? parser.list(() => parseKey(parser)) : [];
  const using = parser.accept('USING') ? parser.list(() => parseExpressionItem(parser)) : [];
  return { kind: 'pivot', source, on, using, groupBy: parseGroups(parser), at };
}

/** `UNPIVOT source ON ... INTO NAME ... VALUE ...`, from after the source. */
export function parseUnpivotStatement(parser: ParseContext, source: TableExpression, at: number): TableExpression {
  parser.expect('ON');
  const on = parser.list(() => parseEntry(parser));
  let [name, values]: [Name, Name[]] = [{ text: 'name', at }, [{ text: 'value', at }]];
  if (parser.accept('INTO', 'NAME')) {
    name = parser.label();
    if (!parser.accept('VALUES')) parser.expect('VALUE');
    values = parseNames(parser);
  }
  return { kind: 'unpivot', source, on, name, values, includesNulls: false, at };
}

/** `PIVOT (aggregates FOR key IN (...) ... GROUP BY ...)`, from its parenthesis on. */
export function parsePivotClause(parser: ParseContext, source: TableExpression): TableExpression {
  parser.expect('(');
  const using = parser.list(() => parseExpressionItem(parser));
  parser.expect('FOR');
  const on = [parseKey(parser)];
  while (isName(parser.token) || parser.sees('(')) on.push(parseKey(parser));
  const groupBy = parseGroups(parser);
  parser.expect(')');
  return { kind: 'pivot', source, on, using, groupBy, at: source.at };
}

/** `UNPIVOT [INCLUDE NULLS] (values FOR name IN (...))`, from after its keyword. */
export function parseUnpivotClause(parser: ParseContext, source: TableExpression): TableExpression {
  const includesNulls = !parser.accept('EXCLUDE', 'NULLS') && parser.accept('INCLUDE', 'NULLS');
  parser.expect('(');
  const values = parseNames(parser);
  parser.expect('FOR');
  const name = parser.label();
  parser.expect('IN');
  const on = parser.parenthesizedList(() => parseEntry(parser));
  parser.expect(')');
  return { kind: 'unpivot', source, on, name, values, includesNulls, at: source.at };
}
