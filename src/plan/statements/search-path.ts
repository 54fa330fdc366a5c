import { isLabel } from '../../sql/keywords.js';
import { isDatabaseName, parseDottedNames } from '../../sql/parse-name.js';
import { TokenCursor } from '../../sql/token-cursor.js';
import { DATABASE_NAME, INFORMATION_SCHEMA, TEMP_SCHEMA } from '../../storage/names.js';
import { MorselError, UnknownName } from '../../types/errors.js';
import { didYouMean } from '../../types/nearest-match.js';
import { sameName } from '../bind/scope.js';
import type { Catalog } from '../catalog.js';

/** The schemas that a text such as `a, memory.b` lists, as they were declared. */
export function parseSearchPath(text: string, catalog: Catalog): string[] {
  const cursor = new TokenCursor(text);
  if (cursor.sees('end')) return [];
  const schemas = cursor.list(() => {
    const parts = parseDottedNames(cursor, cursor.name('a schema name', isLabel)).map((part) => part.text);
    const [name = catalog.defaultSchema, ...rest] = sameName(parts[0], DATABASE_NAME) ? parts.slice(1) : parts;
    const schema = rest.length === 0 ? catalog.findSchema(name) : undefined;
    if (schema === TEMP_SCHEMA || schema === INFORMATION_SCHEMA || isDatabaseName(name))
      throw new MorselError('BINDER', `"${name}" cannot be in the search path`);
    if (schema) return schema;
    const given = parts.join('.');
    throw new UnknownName(`Unknown schema "${given}".${didYouMean(given, catalog.schemas)}`);
  });
  if (!cursor.sees('end')) throw cursor.expected('","');
  return schemas;
}
