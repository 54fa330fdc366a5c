import type { Token } from './lexer.js';

export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}

export const RESERVED: ReadonlySet<string> = wordSet(`
  ALL ANALYSE ANALYZE AND ANY ARRAY AS ASC ASYMMETRIC BOTH CASE CAST CHECK COLLATE COLUMN CONSTRAINT CREATE DEFAULT
  DEFERRABLE DESC DESCRIBE DISTINCT DO ELSE END EXCEPT FALSE FETCH FOR FOREIGN FROM GROUP HAVING IN INITIALLY INTERSECT
  INTO LAMBDA LATERAL LEADING LIMIT NOT NULL OFFSET ON ONLY OR ORDER PIVOT PIVOT_LONGER PIVOT_WIDER PLACING PRIMARY
  QUALIFY REFERENCES RETURNING SELECT SHOW SOME SUMMARIZE SYMMETRIC TABLE THEN TO TRAILING TRUE UNION UNIQUE UNPIVOT
  USING VARIADIC WHEN WHERE WINDOW WITH`);

export const FUNCTIONS_AND_TYPES_ONLY: ReadonlySet<string> = wordSet(`
  ANTI ASOF AT AUTHORIZATION BINARY BY COLLATION CONCURRENTLY CROSS FREEZE FULL GLOB ILIKE INNER IS ISNULL JOIN LEFT
  LIKE NATURAL NOTNULL OUTER OVERLAPS POSITIONAL RIGHT SEMI SIMILAR TABLESAMPLE UNPACK VERBOSE`);

/** After `AS` or a dot, every keyword is a name. */
export function isLabel({ kind }: Token): boolean {
  return kind === 'word' || kind === 'name';
}

export function isFunctionOrTypeName(token: Token): boolean {
  return isLabel(token) && !RESERVED.has(token.key);
}

/** Whether it can name a column, a table or an index. */
export function isName(token: Token): boolean {
  return isFunctionOrTypeName(token) && !FUNCTIONS_AND_TYPES_ONLY.has(token.key);
}
