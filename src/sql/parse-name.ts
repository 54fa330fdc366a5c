import type { Name } from './ast.js';
import { isLabel, isName } from './keywords.js';
import type { TokenCursor } from './token-cursor.js';

/** `name`, `schema.name` or `memory.schema.name`. */
export function qualify(parser: TokenCursor, parts: readonly Name[]): Name {
  if (parts.length === 1) return parts[0];
  const [{ text: first, at }] = parts;
  if (parts.length > 3) throw parser.error('SYNTAX', 'This name has too many parts.', at);
  if (parts.length === 3 && first.toLowerCase() !== 'memory')
    throw parser.error('BINDER', `Unknown database "${first}". The only one is "memory".`, at);
  return { text: parts[parts.length - 1].text, schema: parts[parts.length - 2].text, at };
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
