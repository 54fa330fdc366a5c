import type { CommonTable, KeyItem } from './ast.js';
import type { ParseContext } from './parse-context.js';
import * as unsupported from './unsupported.js';

function parseKeyItem(parser: ParseContext): KeyItem {
  return { expression: parser.expression(), alias: parser.accept('AS') ? parser.label() : undefined };
}

function parseCommonTable(parser: ParseContext): CommonTable {
  const name = parser.name('a name for the WITH query');
  const columns = parser.sees('(') ? parser.columnNames() : [];
  const key = parser.accept('USING', 'KEY') && parser.parenthesizedList(() => parseKeyItem(parser));
  parser.expect('AS');
  const isInlined = parser.accept('NOT', 'MATERIALIZED');
  if (!isInlined) parser.accept('MATERIALIZED');
  parser.expect('(');
  parser.refuse(unsupported.COMMON_TABLE_BODY);
  const query = parser.query();
  parser.expect(')');
  return { name, columns, isInlined, query, ...(key && { key }) };
}

/** Gives none when no `WITH` stands here. */
export function parseWith(parser: ParseContext): CommonTable[] {
  const tables: CommonTable[] = [];
  if (!parser.accept('WITH')) return tables;
  const isRecursive = !['AS', '('].includes(parser.peek(1).key) && parser.accept('RECURSIVE');
  do tables.push({ ...parseCommonTable(parser), ...(isRecursive && { isRecursive }) });
  while (parser.accept(','));
  return tables;
}
