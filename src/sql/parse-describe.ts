import type { Query, TableExpression } from './ast.js';
import { wordSet } from './keywords.js';
import type { ParseContext } from './parse-context.js';
import { parseNamedTable } from './parse-from.js';
import { seesQueryKeyword } from './query-lookahead.js';
import * as unsupported from './unsupported.js';

const KEYWORDS = wordSet('TABLE DESCRIBE DESC SHOW');

/** `TABLE t`, `DESCRIBE` and `SHOW` are short for `SELECT *` from a table, which this gives if one of them begins here. */
export function parseShorthandTable(
  parser: ParseContext,
  selectAll: (from: TableExpression, at: number) => Query,
): TableExpression | undefined {
  if (!KEYWORDS.has(parser.token.key)) return undefined;
  const { key, at } = parser.next();
  if (key === 'TABLE') return parseNamedTable(parser);
  parser.refuse(unsupported.SHOWN);
  if (parser.accept('TABLES'))
    return { kind: 'showTables', schema: parser.accept('FROM') ? parser.name('a schema name') : undefined, at };
  const query =
    parser.sees('(') || seesQueryKeyword(parser, 0) ? parser.query() : selectAll(parseNamedTable(parser), at);
  return { kind: 'describe', query, at };
}
