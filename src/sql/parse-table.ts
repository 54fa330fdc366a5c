import type { ColumnDefinition, Expression, Name, TableDefinition } from './ast.js';
import type { ParseContext } from './parse-context.js';
import { OTHER, parseExpression } from './parse-expression.js';
import { parseType } from './parse-type.js';
import * as unsupported from './unsupported.js';

export function parseTableDefinition(parser: ParseContext): TableDefinition {
  const { at } = parser.token;
  if (!parser.sees('(')) throw parser.expected('"(" or AS');
  const table: TableDefinition = { columns: [], primaryKey: [], uniqueKeys: [] };
  parser.parenthesizedList(() => {
    const named = acceptConstraintName(parser);
    parser.refuse(unsupported.TABLE_CONSTRAINT);
    if (parser.accept('UNIQUE')) table.uniqueKeys.push(parser.columnNames());
    else if (named || parser.sees('PRIMARY')) parsePrimaryKey(parser, table);
    else parseColumn(parser, table);
  });
  if (table.columns.length === 0) throw parser.error('SYNTAX', 'A table must have at least one column.', at);
  if (parser.sees('PARTITION')) table.partitioning = parsePartitioning(parser);
  return table;
}

function parsePartitioning(parser: ParseContext): TableDefinition['partitioning'] {
  parser.expect('PARTITION', 'BY', 'HASH');
  const columns = parser.columnNames();
  parser.expect('PARTITIONS');
  if (!parser.sees('number')) throw parser.expected('the number of partitions');
  const { text, at } = parser.next();
  return { columns, count: Number(text.replaceAll('_', '')), at };
}

function parseDefault(parser: ParseContext): Expression {
  const { parameterCount } = parser;
  // Looser operators are left out, lest NOT NULL after it be taken for one.
  const value = parseExpression(parser, OTHER);
  if (parser.parameterCount > parameterCount)
    throw parser.error('BINDER', 'A default cannot be a parameter.', value.at);
  return value;
}

/** `(a, b) AS` */
export function seesOnlyNames(parser: ParseContext): boolean {
  let ahead = 2;
  while (parser.peek(ahead).key === ',') ahead += 2;
  return parser.sees('(') && parser.peek(ahead).key === ')' && parser.peek(ahead + 1).key === 'AS';
}

export function parseColumn(parser: ParseContext, table: TableDefinition): void {
  const name = parser.name('a column name');
  if (parser.sees('AS') || parser.sees('GENERATED')) parser.refuse(unsupported.COLUMN_CONSTRAINT);
  const column: ColumnDefinition = { name, type: parseType(parser), notNull: false };
  table.columns.push(column);
  for (;;) {
    const named = acceptConstraintName(parser);
    parser.refuse(unsupported.COLUMN_CONSTRAINT);
    if (parser.sees('PRIMARY')) {
      parsePrimaryKey(parser, table, name);
    } else if (parser.accept('UNIQUE')) {
      table.uniqueKeys.push([name]);
    } else if (parser.accept('DEFAULT')) {
      const { at } = parser.token;
      column.default = parseDefault(parser);
      column.defaultText = parser.textFrom(at);
    } else if (parser.accept('NOT')) {
      parser.expect('NULL');
      column.notNull = true;
    } else if (!parser.accept('NULL')) {
      if (named) throw parser.expected('a constraint');
      return;
    }
  }
}

function acceptConstraintName(parser: ParseContext): boolean {
  const named = parser.accept('CONSTRAINT');
  if (named) parser.name('a constraint name');
  return named;
}

function parsePrimaryKey(parser: ParseContext, table: TableDefinition, column?: Name): void {
  const { at } = parser.token;
  parser.expect('PRIMARY', 'KEY');
  if (table.primaryKey.length > 0) throw parser.error('SYNTAX', 'A table can have only one primary key.', at);
  table.primaryKey = column ? [column] : parser.columnNames();
}
