import type { Expression, TableExpression } from './ast.js';
import { wordSet } from './keywords.js';
import type { ParseContext } from './parse-context.js';
import { parseJoins, parseNamedTable, selectAll } from './parse-from.js';
import { parseDottedNames } from './parse-name.js';
import { parsePivotStatement, parseUnpivotStatement } from './parse-pivot.js';
import { pragmaTable } from './parse-tool-statement.js';
import { seesQueryKeyword } from './query-lookahead.js';

const KEYWORDS = wordSet('TABLE DESCRIBE DESC SHOW SUMMARIZE PIVOT PIVOT_WIDER UNPIVOT PIVOT_LONGER');
const LISTED = wordSet('TABLES SCHEMAS DATABASES VARIABLES');

/** `TABLE t`, `DESCRIBE`, `PIVOT` and their like are short for `SELECT *` from a table, which this gives if one of them begins here. */
export function parseShorthandTable(parser: ParseContext): TableExpression | undefined {
  if (!KEYWORDS.has(parser.token.key)) return undefined;
  const { key, at } = parser.next();
  if (key === 'TABLE') return parseNamedTable(parser);
  if (key === 'PIVOT' || key === 'PIVOT_WIDER') return parsePivotStatement(parser, parseJoins(parser), at);
  if (key === 'UNPIVOT' || key === 'PIVOT_LONGER') return parseUnpivotStatement(parser, parseJoins(parser), at);
  const kind = key === 'SUMMARIZE' ? 'summarize' : 'describe';
  const listed = kind === 'describe' && parseListed(parser, at);
  if (listed) return listed;
  if (parser.sees('(') || seesQueryKeyword(parser, 0)) return { kind, query: parser.query(), at };
  const table = parseNamedTable(parser);
  const setting = key === 'SHOW' && table.kind === 'table' && !table.name.schema ? table.name : undefined;
  return { kind, query: selectAll(table, at), setting, at };
}

/** `SHOW TABLES` and the other lists of the catalog. */
function parseListed(parser: ParseContext, at: number): TableExpression | undefined {
  const { key } = parser.token;
  if (parser.accept('ALL', 'TABLES') || parser.accept('ALL') || ['end', ';', ')'].includes(key))
    return pragmaTable('show_tables_expanded', [], at);
  if (!LISTED.has(key) || parser.peek(1).key === '.') return undefined;
  parser.next();
  const names = key === 'TABLES' && parser.accept('FROM') ? parseDottedNames(parser, parser.name('a schema name')) : [];
  const args = names.map(({ text, at }): Expression => ({ kind: 'string', value: text, at }));
  return pragmaTable(`show_${key.toLowerCase()}`, args, at);
}
