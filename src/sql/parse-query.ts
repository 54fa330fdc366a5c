import type {
  CommonTable,
  Expression,
  Modifiers,
  Name,
  Ordering,
  Query,
  Select,
  SelectItem,
  SetOperation,
  TableExpression,
} from './ast.js';
import { isName, wordSet } from './keywords.js';
import type { ParseContext } from './parse-context.js';
import { parseShorthandTable } from './parse-describe.js';
import { parseFrom, parseValues } from './parse-from.js';
import { parseSubquery } from './parse-operand.js';
import { parseWith } from './parse-with.js';
import * as unsupported from './unsupported.js';

/** These need `AS` to be an alias, lest `d + 1 DAY` pass for `d + 1`. */
const TIME_UNITS = wordSet(`
  YEAR YEARS QUARTER QUARTERS MONTH MONTHS WEEK WEEKS DAY DAYS HOUR HOURS MINUTE MINUTES SECOND SECONDS
  MILLISECOND MILLISECONDS MICROSECOND MICROSECONDS DECADE DECADES CENTURY CENTURIES MILLENNIUM MILLENNIA`);

/** A set operation becomes up to this many nodes of a plan, one above the other. */
const SET_OPERATION_DEPTH = 4;

/** `tables` is given when the `WITH` has been read already. */
export function parseQuery(parser: ParseContext, tables?: CommonTable[], at: number = parser.token.at): Query {
  return parser.nested(() => {
    const commonTables = tables ?? parseWith(parser);
    const query = parseModified(parser);
    return commonTables.length > 0 ? { kind: 'with', tables: commonTables, query, at } : query;
  });
}

function hasModifiers({ orderBy, limit, offset }: Modifiers): boolean {
  return orderBy.length > 0 || limit !== undefined || offset !== undefined;
}

function parseModified(parser: ParseContext): Query {
  const { key, at } = parser.token;
  const query = parseChain(parser, ['UNION', 'EXCEPT'], () =>
    parseChain(parser, ['INTERSECT'], () => parseOperand(parser)),
  );
  if (query.kind === 'setOperation' ? !hasModifiers(query) : query.kind === 'select' && key !== '(')
    return parseModifiers(parser, query as Select | SetOperation);
  const outer = parseModifiers(parser, selectAll({ kind: 'subquery', query, at }, at));
  return hasModifiers(outer) ? outer : query;
}

/** Set operators of one precedence, which group from the left. */
function parseChain(parser: ParseContext, operators: SetOperation['operator'][], parseNext: () => Query): Query {
  let left = parseNext();
  for (;;) {
    const operator = operators.find((word) => parser.accept(word));
    if (!operator) return left;
    const all = !parser.accept('DISTINCT') && parser.accept('ALL');
    parser.refuse(unsupported.AFTER_SET_OPERATOR);
    const isFlat = (query: Query): query is SetOperation =>
      operator === 'UNION' &&
      query.kind === 'setOperation' &&
      query.operator === operator &&
      query.all === all &&
      !hasModifiers(query);
    if (!isFlat(left)) parser.deepen(SET_OPERATION_DEPTH);
    const chain: SetOperation = isFlat(left)
      ? left
      : { kind: 'setOperation', operator, all, operands: [left], orderBy: [], at: left.at };
    const right = parseNext();
    for (const operand of isFlat(right) ? right.operands : [right]) chain.operands.push(operand);
    left = chain;
  }
}

function parseOperand(parser: ParseContext): Query {
  parser.refuse(unsupported.QUERY);
  const { key, at } = parser.token;
  const table = parseShorthandTable(parser, selectAll);
  if (table) return selectAll(table, at);
  if (key === 'SELECT' || key === 'FROM') return parseSelect(parser);
  if (key !== 'VALUES' && key !== '(') throw parser.expected('a query');
  return key === '(' ? parseSubquery(parser) : parseValues(parser);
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
function parseModifiers<Node extends Modifiers>(parser: ParseContext, select: Node): Node {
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
