import type { TableExpression } from './ast.js';
import { wordSet } from './keywords.js';
import type { ParseContext } from './parse-context.js';
import { parseJoins, parseNamedTable, selectAll } from './parse-from.js';
import { parsePivotStatement, parseUnpivotStatement } from './parse-pivot.js';
import { seesQueryKeyword } from './query-lookahead.js';
import * as unsupported from './unsupported.js';

const KEYWORDS = wordSet('TABLE DESCRIBE DESC SHOW SUMMARIZE PIVOT PIVOT_WIDER UNPIVOT PIVOT_LONGER');

/** `TABLE t`, `DESCRIBE`, `PIVOT` and their like are short for `SELECT *` from a table, which this gives if one of them begins here. */
export function parseShorthandTable(parser: ParseContext): TableExpression | undefined {
  if (!KEYWORDS.has(parser.token.key)) return undefined;
  const { key, at } = parser.next();
  if (key === 'TABLE') return parseNamedTable(parser);
  if (key === 'PIVOT' || key === 'PIVOT_WIDER') return parsePivotStatement(parser, parseJoins(parser), at);
  if (key === 'UNPIVOT' || key === 'PIVOT_LONGER') return parseUnpivotStatement(parser, parseJoins(parser), at);
  parser.refuse(unsupported.SHOWN);
  if (parser.accept('TABLES'))
    return { kind: 'showTables', schema: parser.accept('FROM') ? parser.name('a schema name') : undefined, at };
  const query =
    parser.sees('(') || seesQueryKeyword(parser, 0) ? parser.query() : selectAll(parseNamedTable(parser), at);
  return { kind: key === 'SUMMARIZE' ? 'summarize' : 'describe', query, at };
}
