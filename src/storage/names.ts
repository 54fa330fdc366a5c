// A table or a view is known by its full name: `t` in the main schema, and `s.t` in another. A part that holds a dot or
// starts with a quote is a JSON string, so no two objects have one full name. A temporary object of `db.connect` has a
// third part in front, which stands for its connection.

import type { Name } from '../sql/ast.js';
import { foldName } from './schema.js';

export const MAIN_SCHEMA = 'main';
/** Holds the temporary tables and views. */
export const TEMP_SCHEMA = 'temp';
export const INFORMATION_SCHEMA = 'information_schema';
/** DuckDB's name for a database in memory. */
export const DATABASE_NAME = 'memory';

export interface NameParts {
  readonly schema: string;
  readonly name: string;
}

function spell(part: string): string {
  return /^"|\./.test(part) ? JSON.stringify(part) : part;
}

export function fullName(name: string, schema: string = MAIN_SCHEMA): string {
  return foldName(schema) === MAIN_SCHEMA ? spell(name) : `${spell(schema)}.${spell(name)}`;
}

/** Whether a name may stand for a temporary object. To DuckDB those are in a `main` schema too, of the database `temp`. */
export function reachesTemporary({ schema = MAIN_SCHEMA, isPermanent }: Pick<Name, 'schema' | 'isPermanent'>): boolean {
  return !isPermanent && foldName(schema) === MAIN_SCHEMA;
}

/** The schemas in which a name is looked for, in order: the schema of temporary objects, then `path`, and `main`. */
export function searchPathOf(name: Pick<Name, 'schema' | 'isPermanent'>, path: readonly string[]): string[] {
  const own = name.schema ? [name.schema] : [...path, MAIN_SCHEMA];
  return reachesTemporary(name) ? [TEMP_SCHEMA, ...own] : own;
}

export function partsOf(full: string): NameParts {
  if (!full.includes('.') && full[0] !== '"') return { schema: MAIN_SCHEMA, name: full };
  const parts = Array.from(full.matchAll(/"(?:\\.|[^"\\])*"|[^.]+/gs), ([part]) =>
    part[0] === '"' ? (JSON.parse(part) as string) : part,
  );
  return { schema: parts.at(-2) ?? MAIN_SCHEMA, name: parts[parts.length - 1] };
}

export function isTemporary(full: string): boolean {
  return full.includes('.') && foldName(partsOf(full).schema) === TEMP_SCHEMA;
}
