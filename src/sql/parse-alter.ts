import type { Alteration, Statement, TableDefinition } from './ast.js';
import type { ParseContext } from './parse-context.js';
import { parseObjectName } from './parse-name.js';
import { parseCascade, parseIfNotExists } from './parse-schema.js';
import { parseColumn } from './parse-table.js';
import * as unsupported from './unsupported.js';

export function parseAlter(parser: ParseContext): Statement {
  const { at } = parser.next();
  parser.refuse(unsupported.ALTERED_OBJECT);
  const isView = parser.accept('VIEW');
  if (!isView && !parser.accept('TABLE')) throw parser.expected('TABLE or VIEW');
  const ifExists = parser.accept('IF', 'EXISTS');
  const name = parseObjectName(parser, 'a table name');
  if (isView && !parser.sees('RENAME', 'TO')) throw parser.expected('RENAME TO');
  return { kind: 'alter', isView, name, ifExists, alteration: parseAlteration(parser), at };
}

function parseAlteration(parser: ParseContext): Alteration {
  parser.refuse(unsupported.ALTERATION);
  if (parser.accept('RENAME', 'TO')) return { kind: 'rename', to: parser.name('a new name') };
  const { key, at } = parser.token;
  if (key !== 'ADD' && key !== 'DROP' && key !== 'RENAME') throw parser.expected('ADD, DROP or RENAME');
  parser.next();
  parser.accept('COLUMN');
  if (key === 'ADD') {
    const ifNotExists = parseIfNotExists(parser);
    const table: TableDefinition = { columns: [], primaryKey: [], uniqueKeys: [] };
    parseColumn(parser, table);
    if (table.primaryKey.length + table.uniqueKeys.length > 0)
      throw parser.unsupported('adding a column with a key', at);
    return { kind: 'addColumn', column: table.columns[0], ifNotExists };
  }
  const ifExists = key === 'DROP' && parser.accept('IF', 'EXISTS');
  const column = parser.name('a column name');
  if (key === 'RENAME') {
    parser.expect('TO');
    return { kind: 'renameColumn', column, to: parser.name('a new name') };
  }
  parseCascade(parser);
  return { kind: 'dropColumn', column, ifExists };
}
