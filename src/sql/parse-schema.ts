import type { ColumnDefinition, Name, Statement } from './ast.js';
import { isName } from './keywords.js';
import type { ParseContext } from './parse-context.js';
import { parseType } from './parse-type.js';
import * as unsupported from './unsupported.js';

/** The name of a table or an index. */
export function parseObjectName(parser: ParseContext, what: string): Name {
  const name = parser.name(what, (token) => isName(token) || (token.kind === 'string' && token.text !== ''));
  parser.refuse(unsupported.AFTER_OBJECT_NAME);
  return name;
}

export function parseCreate(parser: ParseContext): Statement {
  const { at } = parser.next();
  const orReplace = parser.accept('OR');
  if (orReplace) parser.expect('REPLACE');
  // Many callers share one database, so a temporary table is an ordinary one.
  parser.accept('LOCAL');
  if (!parser.accept('TEMP')) parser.accept('TEMPORARY');
  const object = parseObjectKind(parser);
  if (orReplace && object === 'index') throw parser.unsupported('CREATE OR REPLACE INDEX', at);
  if (orReplace && parser.sees('IF', 'NOT')) {
    throw parser.error('SYNTAX', 'OR REPLACE and IF NOT EXISTS cannot be used together.');
  }
  const ifNotExists = parser.accept('IF', 'NOT');
  if (ifNotExists) parser.expect('EXISTS');
  if (object === 'index') return parseIndex(parser, ifNotExists, at);
  const name = parseObjectName(parser, 'a table name');
  parser.refuse(unsupported.TABLE_OPTION);
  const statement: Statement = parser.accept('AS')
    ? { kind: 'createTableAs', name, ifNotExists, orReplace, query: parser.query(), at }
    : { kind: 'createTable', name, ifNotExists, orReplace, ...parseTableElements(parser), at };
  parser.refuse(unsupported.TABLE_OPTION);
  return statement;
}

export function parseDrop(parser: ParseContext): Statement {
  const { at } = parser.next();
  const object = parseObjectKind(parser);
  const ifExists = parser.accept('IF', 'EXISTS');
  const name = parseObjectName(parser, `the name of the ${object}`);
  parser.refuse(unsupported.AFTER_DROP);
  parser.accept('RESTRICT');
  return { kind: 'drop', object, name, ifExists, at };
}

function parseObjectKind(parser: ParseContext): 'table' | 'index' {
  parser.refuse(unsupported.SCHEMA_OBJECT);
  if (parser.accept('TABLE')) return 'table';
  if (parser.accept('INDEX')) return 'index';
  throw parser.expected('TABLE or INDEX');
}

function parseIndex(parser: ParseContext, ifNotExists: boolean, at: number): Statement {
  const name = parseObjectName(parser, 'an index name');
  parser.expect('ON');
  const table = parseObjectName(parser, 'a table name');
  parser.refuse(unsupported.INDEX_OPTION);
  const columns = parser.parenthesizedList(() => {
    const key = parser.expression();
    if (key.kind !== 'column' || key.table) throw parser.unsupported('an index on an expression', key.at);
    // An index's direction changes no answer, and DuckDB too passes over it.
    if (!parser.accept('ASC')) parser.accept('DESC');
    if (!parser.accept('NULLS', 'FIRST')) parser.accept('NULLS', 'LAST');
    return key.name;
  });
  parser.refuse(unsupported.INDEX_OPTION);
  return { kind: 'createIndex', name, ifNotExists, table, columns, at };
}

interface TableElements {
  columns: ColumnDefinition[];
  primaryKey: Name[];
}

function parseTableElements(parser: ParseContext): TableElements {
  const { at } = parser.token;
  if (!parser.sees('(')) throw parser.expected('"(" or AS');
  if (seesOnlyNames(parser)) throw parser.unsupported('column names in CREATE TABLE AS');
  const table: TableElements = { columns: [], primaryKey: [] };
  parser.parenthesizedList(() => {
    const named = acceptConstraintName(parser);
    parser.refuse(unsupported.TABLE_CONSTRAINT);
    if (named || parser.sees('PRIMARY')) parsePrimaryKey(parser, table);
    else parseColumn(parser, table);
  });
  if (table.columns.length === 0) throw parser.error('SYNTAX', 'A table must have at least one column.', at);
  return table;
}

/** `(a, b) AS` */
function seesOnlyNames(parser: ParseContext): boolean {
  let ahead = 2;
  while (parser.peek(ahead).key === ',') ahead += 2;
  return parser.peek(ahead).key === ')' && parser.peek(ahead + 1).key === 'AS';
}

function parseColumn(parser: ParseContext, table: TableElements): void {
  const name = parser.name('a column name');
  if (parser.sees('AS') || parser.sees('GENERATED')) parser.refuse(unsupported.COLUMN_CONSTRAINT);
  const column: ColumnDefinition = { name, type: parseType(parser), notNull: false };
  table.columns.push(column);
  for (;;) {
    const named = acceptConstraintName(parser);
    parser.refuse(unsupported.COLUMN_CONSTRAINT);
    if (parser.sees('PRIMARY')) {
      parsePrimaryKey(parser, table, name);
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

function parsePrimaryKey(parser: ParseContext, table: TableElements, column?: Name): void {
  const { at } = parser.token;
  parser.expect('PRIMARY', 'KEY');
  if (table.primaryKey.length > 0) throw parser.error('SYNTAX', 'A table can have only one primary key.', at);
  table.primaryKey = column ? [column] : parser.columnNames();
}
