import type { CommonTable, Expression, Modifiers, NamedWindow, Ordering, Query, Select, SetOperation } from './ast.js';
import type { ParseContext } from './parse-context.js';
import { parseShorthandTable } from './parse-describe.js';
import { parseFrom, parseValues, selectAll } from './parse-from.js';
import { parseGroupBy } from './parse-group-by.js';
import { parseSubquery } from './parse-operand.js';
import { parseSample } from './parse-sample.js';
import { parseSelectItem } from './parse-select-item.js';
import { parseDirection, parseOrdering, parseWindowDefinition } from './parse-window.js';
import { parseWith } from './parse-with.js';

/** A set operation becomes up to this many nodes of a plan, one above the other. */
const SET_OPERATION_DEPTH = 4;

/** `tables` is given when the `WITH` has been read already. */
export function parseQuery(parser: ParseContext, tables?: CommonTable[], at: number = parser.token.at): Query {
  return parser.nested(() => {
    const commonTables = tables ?? parseWith(parser);
    const { starCount } = parser;
    const query = parseModified(parser);
    if (parser.starCount > starCount && 'orderBy' in query) query.hasStars = true;
    return commonTables.length > 0 ? { kind: 'with', tables: commonTables, query, at } : query;
  });
}

function hasModifiers({ orderBy, orderByAll, limit, offset }: Modifiers): boolean {
  return orderBy.length > 0 || (orderByAll ?? limit ?? offset) !== undefined;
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

/** Parses a chain of set operators of one precedence, which group from the left. */
function parseChain(parser: ParseContext, operators: SetOperation['operator'][], parseNext: () => Query): Query {
  let left = parseNext();
  for (;;) {
    const operator = operators.find((word) => parser.accept(word));
    if (!operator) return left;
    const all = !parser.accept('DISTINCT') && parser.accept('ALL');
    const byName = (operator === 'UNION' && parser.accept('BY', 'NAME')) || undefined;
    const isFlat = (query: Query): query is SetOperation =>
      operator === 'UNION' &&
      query.kind === 'setOperation' &&
      query.operator === operator &&
      query.all === all &&
      query.byName === byName &&
      !hasModifiers(query);
    if (!isFlat(left)) parser.deepen(SET_OPERATION_DEPTH);
    const chain: SetOperation = isFlat(left)
      ? left
      : { kind: 'setOperation', operator, all, byName, operands: [left], orderBy: [], at: left.at };
    const right = parseNext();
    for (const operand of isFlat(right) ? right.operands : [right]) chain.operands.push(operand);
    if (isFlat(right) || chain.rightCount) chain.rightCount = isFlat(right) ? right.operands.length : 1;
    left = chain;
  }
}

function parseOperand(parser: ParseContext): Query {
  const { key, at } = parser.token;
  const table = parseShorthandTable(parser);
  if (table) return selectAll(table, at);
  if (key === 'SELECT' || key === 'FROM') return parseSelect(parser);
  if (key !== 'VALUES' && key !== '(') throw parser.expected('a query');
  return key === '(' ? parseSubquery(parser) : parseValues(parser);
}

function parseSelect(parser: ParseContext): Select {
  const { starCount } = parser;
  const { at } = parser.token;
  const select = selectAll(parser.accept('FROM') ? parseFrom(parser) : undefined, at);
  if (parser.accept('SELECT')) {
    select.distinct = !parser.accept('ALL') && parser.accept('DISTINCT');
    if (select.distinct && parser.accept('ON')) select.distinctOn = parser.parenthesizedList(() => parser.expression());
    select.items = parser.list(() => parseSelectItem(parser));
    if (!select.from && parser.accept('FROM')) select.from = parseFrom(parser);
  }
  acceptSample(parser, select);
  if (parser.accept('WHERE')) select.where = parser.expression();
  if (parser.accept('GROUP')) {
    parser.expect('BY');
    Object.assign(select, parseGroupBy(parser));
  }
  if (parser.accept('HAVING')) select.having = parser.expression();
  if (parser.accept('WINDOW')) select.windows = parser.list(() => parseNamedWindow(parser));
  if (parser.accept('QUALIFY')) select.qualify = parser.expression();
  acceptSample(parser, select);
  if (parser.starCount > starCount) select.hasStars = true;
  return select;
}

/** Wherever it is written, the sample is of the rows of `FROM`. */
function acceptSample(parser: ParseContext, select: Select): void {
  if (select.from && parser.accept('USING', 'SAMPLE')) select.from = parseSample(parser, select.from);
}

/** In `ORDER BY`, `#1` is a position in the select list. */
function parseSortKey(parser: ParseContext): Ordering {
  if (parser.sees('#', 'number')) parser.next();
  return parseOrdering(parser);
}

function parseNamedWindow(parser: ParseContext): NamedWindow {
  const name = parser.name('a name for the window');
  parser.expect('AS');
  return { name, definition: parseWindowDefinition(parser) };
}

/** Adds `ORDER BY`, `LIMIT` and `OFFSET` to `select`. */
function parseModifiers<Node extends Modifiers>(parser: ParseContext, select: Node): Node {
  if (parser.accept('ORDER')) {
    parser.expect('BY');
    if (parser.accept('ALL') || parser.accept('*')) select.orderByAll = parseDirection(parser);
    else select.orderBy = parser.list(() => parseSortKey(parser));
  }
  select.offset = parseOffset(parser);
  if (parser.accept('FETCH')) select.limit = parseFetch(parser);
  else if (parser.accept('LIMIT') && !parser.accept('ALL')) {
    select.limit = parser.expression();
    if (parser.accept('%') || parser.accept('PERCENT')) select.limitsShare = true;
  }
  select.offset ??= parseOffset(parser);
  return select;
}

function parseOffset(parser: ParseContext): Expression | undefined {
  if (!parser.accept('OFFSET')) return undefined;
  const offset = parser.expression();
  if (!parser.accept('ROWS')) parser.accept('ROW');
  return offset;
}

function parseFetch(parser: ParseContext): Expression {
  const { at } = parser.token;
  if (!parser.accept('FIRST')) parser.expect('NEXT');
  const count: Expression =
    parser.sees('ROW') || parser.sees('ROWS') ? { kind: 'number', text: '1', at } : parser.expression();
  if (!parser.accept('ROW')) parser.expect('ROWS');
  parser.expect('ONLY');
  return count;
}
