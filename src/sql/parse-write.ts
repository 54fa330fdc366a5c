import type { Assignment, Name, OnConflict, SelectItem, Statement, Write } from './ast.js';
import { isName } from './keywords.js';
import type { ParseContext } from './parse-context.js';
import { parseFrom } from './parse-from.js';
import { parseObjectName } from './parse-name.js';
import { parseSelectItem } from './parse-select-item.js';
import { seesParenthesizedQuery } from './query-lookahead.js';
import * as unsupported from './unsupported.js';

export function parseTarget(parser: ParseContext, allowsBareAlias: boolean): Pick<Write, 'table' | 'alias'> {
  const table = parseObjectName(parser, 'a table name');
  const hasAlias = parser.accept('AS') || (allowsBareAlias && isName(parser.token) && !parser.sees('SET'));
  return { table, alias: hasAlias ? parser.label() : undefined };
}

export function parseReturning(parser: ParseContext): SelectItem[] {
  return parser.accept('RETURNING') ? parser.list(() => parseSelectItem(parser)) : [];
}

/** `(a, b) = (x, y)` is `a = x, b = y`, and any other value goes to each of the columns. */
function parseAssignment(parser: ParseContext): Assignment[] {
  const isList = parser.sees('(');
  const columns = isList ? parser.columnNames() : [parser.name('a column name')];
  parser.expect('=');
  const value = parser.expression();
  const values = isList && value.kind === 'call' && value.name === 'row' ? value.args : columns.map(() => value);
  if (values.length === columns.length) return columns.map((column, position) => ({ column, value: values[position] }));
  throw parser.error('BINDER', `SET names ${columns.length} columns, but gives ${values.length} values.`, value.at);
}

export function parseAssignments(parser: ParseContext): Assignment[] {
  parser.expect('SET');
  return parser.list(() => parseAssignment(parser)).flat();
}

function parseOnConflict(parser: ParseContext): OnConflict {
  const { at } = parser.token;
  parser.expect('ON', 'CONFLICT');
  const columns: Name[] = parser.sees('(') ? parser.columnNames() : [];
  parser.refuse(unsupported.CONFLICT_TARGET);
  parser.expect('DO');
  if (parser.accept('NOTHING')) return { action: 'nothing', columns, at };
  if (!parser.accept('UPDATE')) throw parser.expected('NOTHING or UPDATE');
  const action = parseAssignments(parser);
  return { action, columns, where: parser.accept('WHERE') ? parser.expression() : undefined, at };
}

function parseConflictShorthand(parser: ParseContext): OnConflict | undefined {
  const { at } = parser.token;
  if (!parser.accept('OR')) return undefined;
  if (parser.accept('REPLACE')) return { action: 'replace', columns: [], at };
  if (parser.accept('IGNORE')) return { action: 'nothing', columns: [], at };
  throw parser.expected('REPLACE or IGNORE');
}

export function parseInsert(parser: ParseContext): Statement {
  const { at } = parser.next();
  const shorthand = parseConflictShorthand(parser);
  parser.expect('INTO');
  const target = parseTarget(parser, false);
  const isByName = !parser.accept('BY', 'POSITION') && parser.accept('BY', 'NAME');
  const columns = !isByName && parser.sees('(') && !seesParenthesizedQuery(parser) ? parser.columnNames() : [];
  const query = columns.length === 0 && parser.accept('DEFAULT', 'VALUES') ? undefined : parser.query();
  const onConflict = shorthand ?? (parser.sees('ON') ? parseOnConflict(parser) : undefined);
  return { kind: 'insert', ...target, columns, isByName, query, onConflict, returning: parseReturning(parser), at };
}

export function parseUpdate(parser: ParseContext): Statement {
  const { at } = parser.next();
  const target = parseTarget(parser, true);
  const assignments = parseAssignments(parser);
  const from = parser.accept('FROM') ? parseFrom(parser) : undefined;
  const where = parser.accept('WHERE') ? parser.expression() : undefined;
  return { kind: 'update', ...target, assignments, from, where, returning: parseReturning(parser), at };
}

export function parseDelete(parser: ParseContext): Statement {
  const { at } = parser.next();
  parser.expect('FROM');
  const target = parseTarget(parser, true);
  const from = parser.accept('USING') ? parseFrom(parser) : undefined;
  const where = parser.accept('WHERE') ? parser.expression() : undefined;
  return { kind: 'delete', ...target, from, where, returning: parseReturning(parser), at };
}

export function parseTruncate(parser: ParseContext): Statement {
  const { at } = parser.next();
  parser.accept('TABLE');
  return { kind: 'delete', table: parseObjectName(parser, 'a table name'), returning: [], at };
}
