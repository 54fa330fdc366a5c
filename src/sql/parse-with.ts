import type { CommonTable } from './ast.js';
import type { ParseContext } from './parse-context.js';
import * as unsupported from './unsupported.js';

function parseCommonTable(parser: ParseContext): CommonTable {
  const name = parser.name('a name for the WITH query');
  const columns = parser.sees('(') ? parser.columnNames() : [];
  parser.expect('AS');
  const isInlined = parser.accept('NOT', 'MATERIALIZED');
  if (!isInlined) parser.accept('MATERIALIZED');
  parser.expect('(');
  parser.refuse(unsupported.COMMON_TABLE_BODY);
  const query = parser.query();
  parser.expect(')');
  return { name, columns, isInlined, query };
}

/** Gives none when no `WITH` stands here. */
export function parseWith(parser: ParseContext): CommonTable[] {
  parser.refuse(unsupported.WITH);
  const tables: CommonTable[] = [];
  if (!parser.accept('WITH')) return tables;
  do tables.push(parseCommonTable(parser));
  while (parser.accept(','));
  return tables;
}
