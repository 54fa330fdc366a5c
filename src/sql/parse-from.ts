import type { Alias, FileReference, JoinType, Ordering, Select, TableExpression, Values } from './ast.js';
import { isFunctionOrTypeName, isName, wordSet } from './keywords.js';
import { parseArguments } from './parse-call.js';
import type { ParseContext } from './parse-context.js';
import { parseReadFunction, seesReadFunction } from './parse-file.js';
import { parseObjectName } from './parse-name.js';
import { parseSubquery } from './parse-operand.js';
import { parsePivotClause, parseUnpivotClause } from './parse-pivot.js';
import { parseSample } from './parse-sample.js';
import { parsePrefixAlias } from './parse-select-item.js';
import { seesParenthesizedQuery } from './query-lookahead.js';
import * as unsupported from './unsupported.js';

const JOIN_TYPES = new Map<string, JoinType>([
  ['JOIN', 'inner'],
  ['INNER', 'inner'],
  ['CROSS', 'inner'],
  ['LEFT', 'left'],
  ['RIGHT', 'right'],
  ['FULL', 'full'],
  ['SEMI', 'semi'],
  ['ANTI', 'anti'],
]);

const BEFORE_STEP = wordSet('NATURAL ASOF POSITIONAL PIVOT UNPIVOT');

/** A comma binds more loosely than `JOIN`. */
export function parseFrom(parser: ParseContext): TableExpression {
  return parser.nested(() => {
    const tables = parser.list(() => {
      parser.deepen();
      return parseJoins(parser);
    });
    return tables.reduce((left, right) => ({ kind: 'join', type: 'inner', left, right, at: left.at }));
  });
}

export function parseValues(parser: ParseContext): Values {
  const { at } = parser.next();
  let width: number | undefined;
  const rows = parser.list(() => {
    const rowAt = parser.token.at;
    const row = parser.parenthesizedList(() => parser.expression());
    width ??= row.length;
    if (row.length === width) return row;
    throw parser.error(
      'SYNTAX',
      `Expected as many values as in the first row (${width}), but found ${row.length}.`,
      rowAt,
    );
  });
  return { kind: 'values', rows, at };
}

export function parseJoins(parser: ParseContext): TableExpression {
  return parser.nested(() => {
    let left = parseTable(parser);
    while (JOIN_TYPES.has(parser.token.key) || BEFORE_STEP.has(parser.token.key)) {
      parser.deepen();
      if (parser.accept('PIVOT')) left = withAlias(parsePivotClause(parser, left), parseAlias(parser));
      else if (parser.accept('UNPIVOT')) left = withAlias(parseUnpivotClause(parser, left), parseAlias(parser));
      else left = parseJoin(parser, left);
    }
    return left;
  });
}

function parseJoin(parser: ParseContext, left: TableExpression): TableExpression {
  const { at } = left;
  if (parser.accept('POSITIONAL', 'JOIN'))
    return { kind: 'join', type: 'full', pairing: 'positional', left, right: parseTable(parser), at };
  const pairing = parser.accept('ASOF') ? ({ pairing: 'asOf' } as const) : undefined;
  const isNatural = !pairing && parser.accept('NATURAL');
  const type = JOIN_TYPES.get(parser.token.key);
  if (!type || ((isNatural || pairing) && parser.sees('CROSS'))) throw parser.expected('JOIN');
  const { key } = parser.next();
  if (type === 'left' || type === 'right' || type === 'full') parser.accept('OUTER');
  if (key !== 'JOIN') parser.expect('JOIN');
  if (isNatural) return { kind: 'join', type, left, right: parseTable(parser), using: 'natural', at };
  if (key === 'CROSS') return { kind: 'join', type, left, right: parseTable(parser), at };
  // In `a JOIN b JOIN c ON x ON y`, the right side is itself a join.
  const right = parseJoins(parser);
  if (seesNearest(parser) && !pairing && (type === 'inner' || type === 'left'))
    return { kind: 'join', type, left, right, nearest: parseNearest(parser), at };
  if (parser.accept('ON')) {
    const on = parser.expression();
    parser.refuse(unsupported.AFTER_TABLE);
    return { kind: 'join', type, ...pairing, left, right, on, at };
  }
  if (!parser.accept('USING')) throw parser.expected('ON or USING');
  const using = parser.columnNames();
  parser.refuse(unsupported.AFTER_TABLE);
  return { kind: 'join', type, ...pairing, left, right, using, at };
}

/** These words are names elsewhere. */
function seesNearest(parser: ParseContext): boolean {
  const skipped = Number(parser.sees('APPROX') || parser.sees('EXACT'));
  const next = parser.peek(skipped + 1);
  return parser.peek(skipped).key === 'NEAREST' && (next.key === 'BY' || next.kind === 'number');
}

/** `APPROX` allows a search that is not exact, and gets one that is. */
function parseNearest(parser: ParseContext): Ordering & { count: number } {
  if (parser.next().key !== 'NEAREST') parser.next();
  const { at } = parser.token;
  const count = parser.sees('BY') ? 1 : parser.wholeNumber();
  if (count < 1) throw parser.error('SYNTAX', 'NEAREST needs a count of at least 1.', at);
  parser.expect('BY');
  const descending = parser.accept('SIMILARITY');
  if (!descending && !parser.accept('DISTANCE')) throw parser.expected('DISTANCE or SIMILARITY');
  return { expression: parser.expression(), descending, count };
}

/** A join or a sample has no name of its own, so it becomes a subquery. */
function withAlias(table: TableExpression, alias: Alias | undefined): TableExpression {
  if (!alias) return table;
  const { kind, at } = table;
  return kind === 'join' || kind === 'sample'
    ? { kind: 'subquery', query: selectAll(table, at), alias, at }
    : { ...table, alias };
}

function parseTable(parser: ParseContext): TableExpression {
  const name = parsePrefixAlias(parser);
  const table = withAlias(parsePlainTable(parser), name && { name, columns: [] });
  return parser.accept('TABLESAMPLE') ? parseSample(parser, table) : table;
}

export function selectAll(from: TableExpression | undefined, at: number): Select {
  return { kind: 'select', distinct: false, items: [{ kind: 'star', at }], from, groupBy: [], orderBy: [], at };
}

export function parsePlainTable(parser: ParseContext): TableExpression {
  // As in DuckDB, a table can use those before it with or without this word.
  parser.accept('LATERAL');
  const { at } = parser.token;
  if (seesReadFunction(parser)) return parseFileAlias(parser, parseReadFunction(parser));
  if (parser.sees('VALUES', '('))
    return { kind: 'subquery', query: parseValues(parser), alias: parseAlias(parser), at };
  if (seesParenthesizedQuery(parser)) {
    return { kind: 'subquery', query: parseSubquery(parser), alias: parseAlias(parser), at };
  }
  if (parser.accept('(')) {
    const table = parseJoins(parser);
    parser.expect(')');
    return withAlias(table, parseAlias(parser));
  }
  let afterName = 1;
  while (parser.peek(afterName).key === '.') afterName += 2;
  if (parser.sees('string') || parser.peek(afterName).key !== '(')
    return { ...parseNamedTable(parser), alias: parseAlias(parser) };
  const name = afterName > 1 ? parseObjectName(parser, 'a table') : parser.name('a table', isFunctionOrTypeName);
  parser.functionNames.add(name.text.toLowerCase());
  parser.next();
  const args = parseArguments(parser);
  return {
    kind: 'function',
    name,
    args,
    hasOrdinality: parser.accept('WITH', 'ORDINALITY'),
    alias: parseAlias(parser),
    at,
  };
}

/** A table, a view or a file, without an alias. */
export function parseNamedTable(parser: ParseContext): TableExpression & { kind: 'table' | 'file' } {
  const { at } = parser.token;
  if (!parser.sees('string')) {
    return { kind: 'table', name: parseObjectName(parser, 'a table'), at };
  }
  const file = { paths: [parser.string()], options: [], at };
  parser.files.push(file);
  return { kind: 'file', file, at };
}

function parseFileAlias(parser: ParseContext, file: FileReference): TableExpression {
  parser.files.push(file);
  return { kind: 'file', file, alias: parseAlias(parser), at: file.at };
}

/** Parses the alias, with which every table may end. */
function parseAlias(parser: ParseContext): Alias | undefined {
  let alias: Alias | undefined;
  if (parser.accept('AS') || (isName(parser.token) && !seesNearest(parser))) {
    alias = { name: parser.label(), columns: parser.sees('(') ? parser.columnNames() : [] };
  }
  parser.refuse(unsupported.AFTER_TABLE);
  return alias;
}
