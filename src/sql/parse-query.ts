import type { Expression, Name, Ordering, Query, Select, SelectItem, TableExpression } from './ast.js';
import { isName, wordSet } from './keywords.js';
import type { ParseContext } from './parse-context.js';
import { parseFrom, parseValues } from './parse-from.js';
import { parseSubquery } from './parse-operand.js';
import * as unsupported from './unsupported.js';

/** These need `AS` to be an alias, lest `d + 1 DAY` pass for `d + 1`. */
const TIME_UNITS = wordSet(`
  YEAR YEARS QUARTER QUARTERS MONTH MONTHS WEEK WEEKS DAY DAYS HOUR HOURS MINUTE MINUTES SECOND SECONDS
  MILLISECOND MILLISECONDS MICROSECOND MICROSECONDS DECADE DECADES CENTURY CENTURIES MILLENNIUM MILLENNIA`);

export function parseQuery(parser: ParseContext): Query {
  return parser.nested(() => {
    parser.refuse(unsupported.QUERY);
    const { key, at } = parser.token;
    if (key === 'SELECT' || key === 'FROM') return parseModifiers(parser, parseSelect(parser));
    if (key !== 'VALUES' && key !== '(') throw parser.expected('a query');
    const query = key === '(' ? parseSubquery(parser) : parseValues(parser);
    const outer = parseModifiers(parser, selectAll({ kind: 'subquery', query, at }, at));
    return outer.orderBy.length > 0 || outer.limit || outer.offset ? outer : query;
  });
}

function selectAll(from: TableExpression | undefined, at: number): Select {
  return { kind: 'select', distinct: false, items: [{ kind: 'star', at }], from, groupBy: [], orderBy: [], at };
}

function parseSelect(parser: ParseContext): Select {
  const { at } = parser.token;
  const select = selectAll(parser.accept('FROM') ? parseFrom(parser) : undefined, at);
  if (parser.accept('SELECT')) {
    parser.refuse(unsupported.SELECT_MODIFIER);
    select.distinct = !parser.accept('ALL') && parser.accept('DISTINCT');
    select.items = parser.list(() => parseSelectItem(parser));
    parser.refuse(unsupported.AFTER_SELECT_ITEM);
    if (!select.from && parser.accept('FROM')) select.from = parseFrom(parser);
  }
  if (parser.accept('WHERE')) select.where = parser.expression();
  if (parser.accept('GROUP')) {
    parser.expect('BY');
    select.groupBy = parser.list(() => {
      parser.refuse(unsupported.GROUPING);
      return parser.expression();
    });
  }
  if (parser.accept('HAVING')) select.having = parser.expression();
  return select;
}

export function parseSelectItem(parser: ParseContext): SelectItem {
  const { at } = parser.token;
  const qualifiedStar = parser.peek(1).key === '.' && parser.peek(2).key === '*';
  if (qualifiedStar || parser.sees('*')) {
    const table = qualifiedStar ? parser.name('a table name') : undefined;
    parser.accept('.');
    parser.expect('*');
    parser.refuse(unsupported.AFTER_STAR);
    return { kind: 'star', table, at };
  }
  const expression = parser.expression();
  const text = parser.textFrom(at);
  return { kind: 'expression', expression, alias: parseColumnAlias(parser), text };
}

function parseColumnAlias(parser: ParseContext): Name | undefined {
  const bare = isName(parser.token) && !TIME_UNITS.has(parser.token.key);
  return bare || parser.accept('AS') ? parser.label() : undefined;
}

/** Adds `ORDER BY`, `LIMIT` and `OFFSET` to `select`. */
function parseModifiers(parser: ParseContext, select: Select): Select {
  if (parser.accept('ORDER')) {
    parser.expect('BY');
    select.orderBy = parser.list(() => parseOrdering(parser));
  }
  select.offset = parseOffset(parser);
  if (parser.accept('LIMIT') && !parser.accept('ALL')) {
    parser.refuse(unsupported.PERCENTAGE);
    select.limit = parser.expression();
    parser.refuse(unsupported.PERCENTAGE);
  }
  select.offset ??= parseOffset(parser);
  parser.refuse(unsupported.QUERY_CLAUSE);
  return select;
}

function parseOffset(parser: ParseContext): Expression | undefined {
  if (!parser.accept('OFFSET')) return undefined;
  const offset = parser.expression();
  if (!parser.accept('ROWS')) parser.accept('ROW');
  return offset;
}

function parseOrdering(parser: ParseContext): Ordering {
  parser.refuse(unsupported.ORDERING);
  const expression = parser.expression();
  const descending = !parser.accept('ASC') && parser.accept('DESC');
  const nullsFirst = parser.accept('NULLS', 'FIRST');
  if (!nullsFirst && parser.accept('NULLS') && !parser.accept('LAST')) throw parser.expected('FIRST or LAST');
  return { expression, descending, nullsFirst };
}
