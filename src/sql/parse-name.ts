import type { Name } from './ast.js';
import { isLabel, isName } from './keywords.js';
import { TokenCursor } from './token-cursor.js';

/** DuckDB's databases. The second holds the temporary objects, and is the schema `temp` here. */
export function isDatabaseName(text: string): boolean {
  return /^(memory|temp)$/i.test(text);
}

/** `name`, `schema.name`, `database.name` or `database.schema.name`. */
export function qualify(parser: TokenCursor, parts: readonly Name[]): Name {
  if (parts.length === 1) return parts[0];
  const [{ text: first, at }] = parts;
  if (parts.length > 3) throw parser.error('SYNTAX', 'This name has too many parts.', at);
  const { text } = parts[parts.length - 1];
  // DuckDB keeps the views of its catalog in a database of their own.
  if (parts.length === 3 && /^system$/i.test(first)) return { text, schema: parts[1].text, at };
  if (!isDatabaseName(first)) {
    if (parts.length === 2) return { text, schema: first, at };
    throw parser.error('BINDER', `Unknown database "${first}". There are "memory" and "temp".`, at);
  }
  const schema = parts.length === 3 ? parts[1].text : 'main';
  const isTemporary = /^temp$/i.test(first);
  if (isTemporary ? !/^main$/i.test(schema) : isDatabaseName(schema))
    throw parser.error('BINDER', `The database "${first}" has no schema "${schema}".`, at);
  return isTemporary ? { text, schema: 'temp', at } : { text, schema, isPermanent: true, at };
}

/** The name of an object that `CREATE TEMP` makes. */
export function asTemporary(parser: TokenCursor, name: Name): Name {
  if (!name.isPermanent && /^(main|temp)$/i.test(name.schema ?? 'temp')) return { ...name, schema: 'temp' };
  throw parser.error('BINDER', 'A temporary object can only be in "temp".', name.at);
}

/** The name that was just read, and the names that dots join to it. */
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

/** The name that a string spells, as in `nextval('s.counter')`. One that is no SQL is a name as it stands. */
export function nameInText(text: string): Name {
  if (text.length > 1000 || !/^(("([^"]|"")+"|[a-z_]\w*)(\.(?!$)|$))+$/i.test(text)) return { text, at: 0 };
  const cursor = new TokenCursor(text);
  return qualify(cursor, parseDottedNames(cursor, cursor.label()));
}
