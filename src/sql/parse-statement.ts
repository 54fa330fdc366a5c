import type { Query, SelectItem, Statement } from './ast.js';
import { parseAlter, parseComment } from './parse-alter.js';
import type { ParseContext } from './parse-context.js';
import { parseConstant, parseCopyFile } from './parse-file.js';
import { selectAll } from './parse-from.js';
import { parseMerge } from './parse-merge.js';
import { parseObjectName } from './parse-name.js';
import { parseSubquery } from './parse-operand.js';
import { parseQuery } from './parse-query.js';
import { parseCreate, parseDrop } from './parse-schema.js';
import { parseDeallocate, parseExecute, parsePrepare, parseUse, parseVariable } from './parse-session.js';
import { parseAnalyze, parseCallStatement, parsePragma } from './parse-tool-statement.js';
import { parseWith } from './parse-with.js';
import { parseDelete, parseInsert, parseTruncate, parseUpdate } from './parse-write.js';
import { seesParenthesizedQuery, seesQueryKeyword } from './query-lookahead.js';
import * as unsupported from './unsupported.js';

/** Each rule begins at its keyword. */
const STATEMENTS = new Map<string, (parser: ParseContext) => Statement>([
  ['CREATE', parseCreate],
  ['ALTER', parseAlter],
  ['DROP', parseDrop],
  ['INSERT', parseInsert],
  ['UPDATE', parseUpdate],
  ['DELETE', parseDelete],
  ['MERGE', parseMerge],
  ['COMMENT', parseComment],
  ['USE', parseUse],
  ['TRUNCATE', parseTruncate],
  ['WITH', parseAfterWith],
  ['COPY', parseCopy],
  ['BEGIN', parseTransaction('begin')],
  ['START', parseTransaction('begin')],
  ['COMMIT', parseTransaction('commit')],
  ['END', parseTransaction('commit')],
  ['ROLLBACK', parseTransaction('rollback')],
  ['ABORT', parseTransaction('rollback')],
  ['CHECKPOINT', parseCheckpoint],
  ['FORCE', parseCheckpoint],
  ['ANALYZE', parseAnalyze],
  ['ANALYSE', parseAnalyze],
  ['VACUUM', parseAnalyze],
  ['PRAGMA', parsePragma],
  ['CALL', parseCallStatement],
  ['EXPLAIN', parseExplain],
  ['SET', parseSet],
  ['RESET', parseSet],
  ['PREPARE', (parser): Statement => parsePrepare(parser, parseStatement)],
  ['EXECUTE', parseExecute],
  ['DEALLOCATE', parseDeallocate],
]);

export function parseStatement(parser: ParseContext): Statement {
  parser.refuse(unsupported.STATEMENT);
  const { key, at } = parser.token;
  const rule = STATEMENTS.get(key);
  if (rule) return rule(parser);
  if (key !== '(' && key !== 'VALUES' && !seesQueryKeyword(parser, 0)) throw parser.expected('a statement');
  return { kind: 'query', query: parser.query(), at };
}

function parseAfterWith(parser: ParseContext): Statement {
  const { at } = parser.token;
  const commonTables = parser.nested(() => parseWith(parser));
  if (!['INSERT', 'UPDATE', 'DELETE', 'MERGE'].includes(parser.token.key))
    return { kind: 'query', query: parseQuery(parser, commonTables, at), at };
  return Object.assign(parseStatement(parser), { commonTables, at });
}

function acceptAnalyze(parser: ParseContext): boolean {
  return parser.accept('ANALYZE') || parser.accept('ANALYSE');
}

function parseExplain(parser: ParseContext): Statement {
  const { at } = parser.next();
  const options: { analyze: boolean; isJson?: boolean; isWatch?: boolean } = { analyze: acceptAnalyze(parser) };
  if (!seesParenthesizedQuery(parser) && parser.accept('(')) {
    do {
      if (acceptAnalyze(parser)) options.analyze = true;
      else if (parser.accept('WATCH')) options.isWatch = true;
      else if (parser.accept('FORMAT', 'JSON')) options.isJson = true;
      else if (!parser.accept('FORMAT', 'TEXT'))
        throw parser.unsupported('EXPLAIN options but ANALYZE, WATCH, FORMAT TEXT and FORMAT JSON');
    } while (parser.accept(','));
    parser.expect(')');
  }
  if (parser.sees('EXPLAIN')) throw parser.expected('a statement to explain');
  return { kind: 'explain', ...options, statement: parseStatement(parser), at };
}

function parseTransaction(kind: 'begin' | 'commit' | 'rollback'): (parser: ParseContext) => Statement {
  return (parser) => {
    const { at } = parser.next();
    if (!parser.accept('TRANSACTION')) parser.accept('WORK');
    if (kind === 'begin' && !parser.accept('READ', 'WRITE') && parser.accept('READ', 'ONLY'))
      return { kind, isReadOnly: true, at };
    return { kind, at };
  };
}

function parseCheckpoint(parser: ParseContext): Statement {
  const { at } = parser.token;
  parser.accept('FORCE');
  parser.expect('CHECKPOINT');
  return { kind: 'checkpoint', at };
}

function parseCopy(parser: ParseContext): Statement {
  const { at } = parser.next();
  if (parser.sees('(')) return parseCopyTo(parser, parseSubquery(parser), at);
  const table = parseObjectName(parser, 'a table name');
  const columns = parser.sees('(') ? parser.columnNames() : [];
  if (parser.accept('FROM')) return { kind: 'copyFrom', table, columns, file: parseCopyFile(parser), at };
  const all = selectAll({ kind: 'table', name: table, at: table.at }, at);
  const items = columns.map(
    (name): SelectItem => ({ kind: 'expression', expression: { kind: 'column', name, at: name.at }, text: name.text }),
  );
  return items.length > 0
    ? parseCopyTo(parser, { ...all, items }, at)
    : { ...parseCopyTo(parser, all, at), isOfTable: true };
}

function parseCopyTo(parser: ParseContext, query: Query, at: number): Statement & { kind: 'copyTo' } {
  parser.expect('TO');
  return { kind: 'copyTo', query, file: parseCopyFile(parser), at };
}

function parseSet(parser: ParseContext): Statement {
  if (parser.peek(1).key === 'VARIABLE') return parseVariable(parser);
  const { key, at } = parser.next();
  // Settings hold for the whole database, whatever their scope.
  if (!parser.accept('GLOBAL')) parser.accept('SESSION');
  if (parser.accept('TIME', 'ZONE')) {
    const isReset = key === 'RESET' || parser.accept('DEFAULT') || parser.accept('LOCAL');
    const value = isReset ? undefined : parseConstant(parser, 'a time zone');
    return { kind: 'set', name: { text: 'TimeZone', at }, value, at };
  }
  const name = parser.name('the name of a setting');
  if (key === 'RESET') return { kind: 'set', name, at };
  const isOfSchema = parser.peek(-1).key === 'SCHEMA' && parser.sees('string');
  if (!parser.accept('=') && !parser.accept('TO') && !isOfSchema) throw parser.expected('"=" or TO');
  return { kind: 'set', name, value: parser.accept('DEFAULT') ? undefined : parseConstant(parser, 'a setting'), at };
}
