import type { Name } from './ast.js';
import { isLabel, isName } from './keywords.js';
import type { TokenCursor } from './token-cursor.js';

/** DuckDB's databases. There is one here, in which a temporary table is an ordinary one. */
export function isDatabaseName(text: string): boolean {
  return /^(memory|temp)$/i.test(text);
}

/** `name`, `schema.name`, `memory.name` or `memory.schema.name`. */
export function qualify(parser: TokenCursor, parts: readonly Name[]): Name {
  if (parts.length === 1) return parts[0];
  const [{ text: first, at }] = parts;
  if (parts.length > 3) throw parser.error('SYNTAX', 'This name has too many parts.', at);
  if (parts.length === 3 && !isDatabaseName(first))
    throw parser.error('BINDER', `Unknown database "${first}". The only one is "memory".`, at);
  const [schema, text] = parts.slice(-2).map((part) => part.text);
  return { text, schema: isDatabaseName(schema) ? 'main' : schema, at };
}

/** The name that was just read, and those that dots join to it. */
export function parseDottedNames(parser: TokenCursor, first: Name): Name[] {
  const parts = [first];
  while (parser.peek(1).key !== '*' && parser.accept('.')) parts.push(parser.name('a name', isLabel));
  return parts;
}

/** The name of a table, a view or an index. */
export function parseObjectName(parser: TokenCursor, what: string): Name {
  const first = parser.name(what, (token) => isName(token) || (token.kind === 'string' && token.text !== ''));
  return qualify(parser, parseDottedNames(parser, first));
}
