import type { Alteration, Constraint, Name, Statement } from './ast.js';
import { isLabel } from './keywords.js';
import type { ParseContext } from './parse-context.js';
import { parseDottedNames, parseObjectName, qualify } from './parse-name.js';
import { parseCascade, parseIfNotExists, parseObjectKind } from './parse-schema.js';
import { parseColumn, parseDefault, parseTableConstraint, seesConstraint } from './parse-table.js';
import { parseType } from './parse-type.js';
import * as unsupported from './unsupported.js';

export function parseAlter(parser: ParseContext): Statement {
  const { at } = parser.next();
  parser.refuse(unsupported.ALTERED_OBJECT);
  const { key } = parser.token;
  if (!['TABLE', 'VIEW', 'SEQUENCE'].includes(key)) throw parser.expected('TABLE, VIEW or SEQUENCE');
  parser.next();
  const ifExists = parser.accept('IF', 'EXISTS');
  const name = parseObjectName(parser, `a ${key.toLowerCase()} name`);
  if (key === 'SEQUENCE') {
    if (!parser.accept('OWNED', 'BY')) throw parser.unsupported('ALTER SEQUENCE but for OWNED BY');
    return { kind: 'ownSequence', name, ifExists, table: parseObjectName(parser, 'a table name'), at };
  }
  const isView = key === 'VIEW';
  if (isView && !parser.sees('RENAME', 'TO')) throw parser.expected('RENAME TO');
  return { kind: 'alter', isView, name, ifExists, alteration: parseAlteration(parser), at };
}

/** The names before that of a field: `a.b.` in `a.b.c`. */
function parsePath(parser: ParseContext): Name[] {
  const path: Name[] = [];
  while (parser.peek(1).key === '.') {
    parser.deepen(4);
    path.push(parser.name('a column name', isLabel));
    parser.next();
  }
  return path;
}

function parseColumnChange(parser: ParseContext): Alteration {
  const column = parser.name('a column name');
  if (parser.accept('SET', 'DEFAULT')) return { kind: 'setDefault', column, ...parseDefault(parser) };
  if (parser.accept('DROP', 'DEFAULT')) return { kind: 'setDefault', column };
  if (parser.accept('SET', 'NOT', 'NULL')) return { kind: 'setNotNull', column, notNull: true };
  if (parser.accept('DROP', 'NOT', 'NULL')) return { kind: 'setNotNull', column, notNull: false };
  if (parser.accept('SET')) parser.accept('DATA');
  if (!parser.accept('TYPE')) throw parser.expected('TYPE, or SET or DROP with DEFAULT or NOT NULL');
  const type = parser.sees('USING') ? undefined : parseType(parser);
  return { kind: 'setType', column, type, using: parser.accept('USING') ? parser.expression() : undefined };
}

function parseAlteration(parser: ParseContext): Alteration {
  parser.refuse(unsupported.ALTERATION);
  if (parser.accept('RENAME', 'TO')) return { kind: 'rename', to: parser.name('a new name') };
  const { key } = parser.token;
  if (!['ADD', 'ALTER', 'DROP', 'RENAME'].includes(key)) throw parser.expected('ADD, ALTER, DROP or RENAME');
  parser.next();
  if (key === 'ADD' && seesConstraint(parser))
    return { kind: 'addConstraint', constraint: parseTableConstraint(parser) };
  const dropsConstraint = key === 'DROP' && parser.accept('CONSTRAINT');
  if (!dropsConstraint) parser.accept('COLUMN');
  if (key === 'ALTER') return parseColumnChange(parser);
  if (key === 'ADD') {
    const ifNotExists = parseIfNotExists(parser);
    const constraints: Constraint[] = [];
    return {
      kind: 'addColumn',
      path: parsePath(parser),
      column: parseColumn(parser, constraints),
      constraints,
      ifNotExists,
    };
  }
  const ifExists = key === 'DROP' && parser.accept('IF', 'EXISTS');
  if (dropsConstraint) return { kind: 'dropConstraint', name: parser.name('a constraint name'), ifExists };
  const path = parsePath(parser);
  const column = parser.name('a column name');
  if (key === 'DROP') return { kind: 'dropColumn', path, column, ifExists, cascades: parseCascade(parser) };
  parser.expect('TO');
  return { kind: 'renameColumn', path, column, to: parser.name('a new name') };
}

export function parseComment(parser: ParseContext): Statement {
  const { at } = parser.next();
  parser.expect('ON');
  const isOnColumn = parser.accept('COLUMN');
  const object = isOnColumn ? 'table' : parser.accept('MACRO', 'TABLE') ? 'table macro' : parseObjectKind(parser);
  const parts = parseDottedNames(parser, parser.name('a name'));
  if (isOnColumn && parts.length < 2) throw parser.expected('"." and a column of this table');
  const column = isOnColumn ? parts.pop() : undefined;
  parser.expect('IS');
  return {
    kind: 'comment',
    object,
    name: qualify(parser, parts),
    column,
    comment: parser.accept('NULL') ? undefined : parser.string(),
    at,
  };
}
