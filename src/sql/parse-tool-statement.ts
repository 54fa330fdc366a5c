// The statements that tools send. Most stand for a `SELECT *` from a table function.

import type { Expression, Name, Statement, TableExpression } from './ast.js';
import { isName } from './keywords.js';
import { parseArguments } from './parse-call.js';
import type { ParseContext } from './parse-context.js';
import { parseConstant } from './parse-file.js';
import { parsePlainTable, selectAll } from './parse-from.js';
import { parseObjectName } from './parse-name.js';

/** `PRAGMA x` reads the table function `pragma_x`. */
export function pragmaTable(name: string, args: Expression[], at: number): TableExpression {
  return { kind: 'function', name: { text: `pragma_${name}`, at }, args, hasOrdinality: false, at };
}

function isCheckpoint({ text }: Name): boolean {
  return /^(force_)?checkpoint$/i.test(text);
}

export function parsePragma(parser: ParseContext): Statement {
  const { at } = parser.next();
  const name = parser.name('the name of a pragma');
  if (parser.accept('=')) return { kind: 'set', name, value: parseConstant(parser, 'a setting'), at };
  if (isCheckpoint(name)) return { kind: 'checkpoint', at };
  const [, turn, feature] = /^(en|dis)able_(progress_bar|object_cache)$/i.exec(name.text) ?? [];
  if (turn) return { kind: 'set', name: { text: `enable_${feature}`, at }, value: /en/i.test(turn), at };
  const args = parser.accept('(') ? parseArguments(parser) : [];
  return { kind: 'query', query: selectAll(pragmaTable(name.text, args, name.at), at), at };
}

export function parseCallStatement(parser: ParseContext): Statement {
  const { at } = parser.next();
  if (isCheckpoint(parser.token) && parser.accept(parser.token.key, '(', ')')) return { kind: 'checkpoint', at };
  const table = parsePlainTable(parser);
  if (table.kind === 'function' || (table.kind === 'file' && table.file.reader))
    return { kind: 'query', query: selectAll(table, at), at };
  throw parser.error('SYNTAX', 'Expected the call of a table function.', table.at);
}

/** Parses `ANALYZE` and `VACUUM`. */
export function parseAnalyze(parser: ParseContext): Statement {
  const { key, at } = parser.next();
  if (key === 'VACUUM' && !parser.accept('ANALYZE')) parser.accept('ANALYSE');
  if (parser.sees('FULL') || parser.sees('(')) throw parser.unsupported(`the options of ${key}`);
  const table = isName(parser.token) ? parseObjectName(parser, 'a table name') : undefined;
  return { kind: 'analyze', table, columns: table && parser.sees('(') ? parser.columnNames() : [], at };
}
