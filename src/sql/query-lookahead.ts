import { wordSet } from './keywords.js';
import type { TokenCursor } from './token-cursor.js';

const QUERY_KEYWORDS = wordSet(
  'SELECT FROM WITH TABLE DESCRIBE DESC SHOW SUMMARIZE PIVOT PIVOT_WIDER UNPIVOT PIVOT_LONGER',
);
const AFTER_PARENTHESIZED_QUERY = wordSet(') ORDER LIMIT OFFSET FETCH UNION INTERSECT EXCEPT');

/** Whether a query's first keyword stands `ahead` tokens on. */
export function seesQueryKeyword(cursor: TokenCursor, ahead: number): boolean {
  const { key } = cursor.peek(ahead);
  if (key === 'VALUES') return cursor.peek(ahead + 1).key === '(';
  return QUERY_KEYWORDS.has(key);
}

/** Tells `((SELECT 1) LIMIT 1)` from `((SELECT 1) + 1)` and `((SELECT 1) a JOIN b ...)`, with no backtracking. */
export function seesParenthesizedQuery(cursor: TokenCursor): boolean {
  let unclosed = 0;
  while (cursor.peek(unclosed).key === '(') unclosed++;
  if (unclosed === 0 || !seesQueryKeyword(cursor, unclosed)) return false;
  for (let ahead = unclosed, depth = unclosed; unclosed > 1 && cursor.peek(ahead).kind !== 'end'; ahead++) {
    const { key } = cursor.peek(ahead);
    if (key === '(') depth++;
    if (key === ')' && --depth < unclosed) {
      if (!AFTER_PARENTHESIZED_QUERY.has(cursor.peek(ahead + 1).key)) return false;
      unclosed = depth;
    }
  }
  return true;
}
