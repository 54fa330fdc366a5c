// The statements that change what a session knows by name.

import type { Statement } from './ast.js';
import { parseArguments } from './parse-call.js';
import type { ParseContext } from './parse-context.js';
import { parseDottedNames } from './parse-name.js';

const PREPARABLE = ['query', 'insert', 'update', 'delete', 'merge', 'copyFrom', 'copyTo', 'explain'];

export function parsePrepare(parser: ParseContext, parseStatement: (parser: ParseContext) => Statement): Statement {
  const { at } = parser.next();
  const name = parser.name('a name for the statement');
  if (parser.sees('(')) throw parser.unsupported('the types of parameters in PREPARE');
  parser.expect('AS');
  const prepared = parser.nested(() => parser.statement(parseStatement, true));
  const { statement } = prepared;
  if (PREPARABLE.includes((statement.kind === 'explain' ? statement.statement : statement).kind))
    return { kind: 'prepare', name, prepared, at };
  throw parser.error('SYNTAX', 'Only a query or a statement that writes rows can be prepared.', statement.at);
}

export function parseExecute(parser: ParseContext): Statement {
  const { at } = parser.next();
  const name = parser.name('the name of a prepared statement');
  return { kind: 'execute', name, args: parser.accept('(') ? parseArguments(parser) : [], at };
}

export function parseDeallocate(parser: ParseContext): Statement {
  const { at } = parser.next();
  parser.accept('PREPARE');
  return { kind: 'deallocate', name: parser.name('the name of a prepared statement'), at };
}

/** `SET VARIABLE` and `RESET VARIABLE`. */
export function parseVariable(parser: ParseContext): Statement {
  const { key, at } = parser.next();
  parser.next();
  const name = parser.name('a variable name');
  if (key === 'RESET') return { kind: 'setVariable', name, at };
  if (!parser.accept('=') && !parser.accept('TO')) throw parser.expected('"=" or TO');
  return { kind: 'setVariable', name, value: parser.expression(), at };
}

/** `USE name` is `SET schema = 'name'`. */
export function parseUse(parser: ParseContext): Statement {
  const { at } = parser.next();
  const parts = parseDottedNames(parser, parser.label());
  const value = parts.map(({ text }) => `"${text.replaceAll('"', '""')}"`).join('.');
  return { kind: 'set', name: { text: 'schema', at }, value, at };
}
