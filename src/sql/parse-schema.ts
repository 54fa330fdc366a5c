import { enumOf } from '../types/enum-labels.js';
import type { DeclaredType, Name, ObjectKind, Query, Statement } from './ast.js';
import type { ParseContext } from './parse-context.js';
import { selectAll } from './parse-from.js';
import { parseMacro } from './parse-macro.js';
import { asTemporary, isDatabaseName, parseObjectName } from './parse-name.js';
import { parseSequenceOptions } from './parse-sequence.js';
import { parseTableDefinition, seesOnlyNames } from './parse-table.js';
import { parseType } from './parse-type.js';
import * as unsupported from './unsupported.js';

export function parseIfNotExists(parser: ParseContext): boolean {
  const isThere = parser.accept('IF', 'NOT');
  if (isThere) parser.expect('EXISTS');
  return isThere;
}

export function parseCascade(parser: ParseContext): boolean {
  return !parser.accept('RESTRICT') && parser.accept('CASCADE');
}

/** A schema may have the database's name before it. */
function parseSchemaName(parser: ParseContext): Name {
  parser.accept('MEMORY', '.');
  const name = parser.name('a schema name');
  if (!isDatabaseName(name.text)) return name;
  throw parser.error('BINDER', `"${name.text}" names a database, and cannot name a schema.`, name.at);
}

export function parseCreate(parser: ParseContext): Statement {
  const { at } = parser.next();
  const orReplace = parser.accept('OR');
  if (orReplace) parser.expect('REPLACE');
  parser.accept('LOCAL');
  const isTemporary = parser.accept('TEMP') || parser.accept('TEMPORARY');
  const isUnique = parser.sees('UNIQUE', 'INDEX') && parser.accept('UNIQUE');
  const object = parseObjectKind(parser);
  if (isTemporary && (object === 'index' || object === 'schema'))
    throw parser.error('SYNTAX', `No ${object} can be temporary.`, at);
  if (orReplace && object === 'index') throw parser.unsupported('CREATE OR REPLACE INDEX', at);
  if (orReplace && parser.sees('IF', 'NOT')) {
    throw parser.error('SYNTAX', 'OR REPLACE and IF NOT EXISTS cannot be used together.');
  }
  const ifNotExists = parseIfNotExists(parser);
  if (object === 'schema') return { kind: 'createSchema', name: parseSchemaName(parser), ifNotExists, orReplace, at };
  if (object === 'index') return parseIndex(parser, ifNotExists, isUnique, at);
  const given = parseObjectName(parser, `a ${object} name`);
  const name = isTemporary ? asTemporary(parser, given) : given;
  if (object === 'macro') return { kind: 'createMacro', name, ifNotExists, orReplace, ...parseMacro(parser), at };
  if (object === 'type')
    return { kind: 'createType', name, ifNotExists, orReplace, ...parseTypeDefinition(parser), at };
  if (object === 'sequence')
    return { kind: 'createSequence', name, ifNotExists, orReplace, options: parseSequenceOptions(parser), at };
  const columns = (object === 'view' ? parser.sees('(') : seesOnlyNames(parser)) ? parser.columnNames() : [];
  const isDeferred = object === 'view' && parseDeferral(parser);
  parser.refuse(unsupported.TABLE_OPTION);
  if (object === 'view') {
    parser.expect('AS');
    const start = parser.token.at;
    const query = parser.query();
    if (parser.parameterCount > 0) throw parser.error('BINDER', 'A view cannot hold parameters.', query.at);
    return {
      kind: 'createView',
      name,
      ifNotExists,
      orReplace,
      isDeferred,
      columns,
      query,
      text: parser.textFrom(start),
      at,
    };
  }
  if (parser.sees('PARTITION', 'BY')) throw parser.unsupported('PARTITION BY without a list of columns');
  const statement: Statement = parser.accept('AS')
    ? { kind: 'createTableAs', name, ifNotExists, orReplace, columns, query: parseRowsOfTable(parser), at }
    : { kind: 'createTable', name, ifNotExists, orReplace, ...parseTableDefinition(parser), at };
  parser.accept('ON', 'COMMIT', 'PRESERVE', 'ROWS');
  parser.refuse(unsupported.TABLE_OPTION);
  return statement;
}

function parseDeferral(parser: ParseContext): boolean {
  if (!parser.accept('WITH', '(', 'DEFER_BINDING')) return false;
  const isDeferred = !parser.accept('=', 'FALSE');
  if (isDeferred) parser.accept('=', 'TRUE');
  parser.expect(')');
  return isDeferred;
}

function parseRowsOfTable(parser: ParseContext): Query {
  const query = parser.query();
  const { at } = query;
  if (parser.accept('WITH', 'DATA') || !parser.accept('WITH', 'NO', 'DATA')) return query;
  return { ...selectAll({ kind: 'subquery', query, at }, at), limit: { kind: 'number', text: '0', at } };
}

export function parseDrop(parser: ParseContext): Statement {
  const { at } = parser.next();
  const object = parser.accept('MACRO', 'TABLE') ? 'table macro' : parseObjectKind(parser);
  const ifExists = parser.accept('IF', 'EXISTS');
  const [name, ...others] = parser.list(() =>
    object === 'schema' ? parseSchemaName(parser) : parseObjectName(parser, `the name of the ${object}`),
  );
  if (object === 'index' && others.length > 0) throw parser.unsupported('DROP of several indexes', others[0].at);
  return { kind: 'drop', object, name, others, ifExists, cascades: parseCascade(parser), at };
}

export function parseObjectKind(parser: ParseContext): ObjectKind {
  parser.refuse(unsupported.SCHEMA_OBJECT);
  if (parser.accept('TABLE')) return 'table';
  if (parser.accept('VIEW')) return 'view';
  if (parser.accept('INDEX')) return 'index';
  if (parser.accept('SCHEMA')) return 'schema';
  if (parser.accept('SEQUENCE')) return 'sequence';
  if (parser.accept('TYPE')) return 'type';
  if (parser.accept('MACRO') || parser.accept('FUNCTION')) return 'macro';
  throw parser.expected('TABLE, VIEW, INDEX, SCHEMA, SEQUENCE, TYPE or MACRO');
}

function parseTypeDefinition(parser: ParseContext): { type: DeclaredType; query?: Query } {
  parser.expect('AS');
  if (!parser.sees('ENUM', '(') || parser.sees('ENUM', '(', 'string')) return { type: parseType(parser) };
  parser.accept('ENUM', '(');
  const query = parser.sees(')') ? undefined : parser.query();
  parser.expect(')');
  return { type: enumOf([]), query };
}

function parseIndex(parser: ParseContext, ifNotExists: boolean, isUnique: boolean, at: number): Statement {
  const name = parseObjectName(parser, 'an index name');
  if (name.schema)
    throw parser.error('SYNTAX', 'An index is in the schema of its table: name no schema for it.', name.at);
  parser.expect('ON');
  const table = parseObjectName(parser, 'a table name');
  parser.accept('USING', 'ART');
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
  return { kind: 'createIndex', name, ifNotExists, isUnique, table, columns, at };
}
