import type { MergeClause, Statement } from './ast.js';
import type { ParseContext } from './parse-context.js';
import { parseJoins } from './parse-from.js';
import { parseAssignments, parseReturning, parseTarget } from './parse-write.js';

type Action = Pick<MergeClause, 'action'> & Partial<Pick<MergeClause, 'columns' | 'values' | 'message'>>;

/** Each is bound over the whole join, and becomes a branch in every column. */
const MAX_CLAUSES = 200;

function seesEndOfClause({ token }: ParseContext): boolean {
  return ['WHEN', 'RETURNING', ';', 'end'].includes(token.key);
}

/** All the source's columns, if that is what is written. */
function parseAllColumns(parser: ParseContext): MergeClause['values'] | undefined {
  const isByName = !parser.accept('BY', 'POSITION') && parser.accept('BY', 'NAME');
  if (parser.accept('*') || parser.accept('SET', '*') || isByName || seesEndOfClause(parser))
    return isByName ? 'byName' : 'byPosition';
  return undefined;
}

function parseAction(parser: ParseContext, when: MergeClause['when']): Action {
  if (parser.accept('DO', 'NOTHING')) return { action: 'NOTHING' };
  if (parser.accept('ERROR'))
    return { action: 'ERROR', message: seesEndOfClause(parser) ? undefined : parser.expression() };
  if (when === 'notInTarget') {
    if (!parser.accept('INSERT')) throw parser.expected('INSERT, DO NOTHING or ERROR');
    if (parser.accept('DEFAULT', 'VALUES')) return { action: 'INSERT' };
    const columns = parser.sees('(') ? parser.columnNames() : [];
    const values = parseAllColumns(parser);
    if (!values) parser.expect('VALUES');
    return { action: 'INSERT', columns, values: values ?? parser.parenthesizedList(() => parser.expression()) };
  }
  if (parser.accept('DELETE')) return { action: 'DELETE' };
  if (!parser.accept('UPDATE')) throw parser.expected('UPDATE, DELETE, DO NOTHING or ERROR');
  const values = when === 'matched' && parseAllColumns(parser);
  if (values) return { action: 'UPDATE', values };
  const assignments = parseAssignments(parser);
  return {
    action: 'UPDATE',
    columns: assignments.map(({ column }) => column),
    values: assignments.map(({ value }) => value),
  };
}

function parseClause(parser: ParseContext, earlier: readonly MergeClause[]): MergeClause {
  const { at } = parser.token;
  parser.expect('WHEN');
  const isUnmatched = parser.accept('NOT');
  parser.expect('MATCHED');
  const isBySource = isUnmatched && !parser.accept('BY', 'TARGET') && parser.accept('BY', 'SOURCE');
  const when = isBySource ? 'notInSource' : isUnmatched ? 'notInTarget' : 'matched';
  if (earlier.length === MAX_CLAUSES)
    throw parser.error('LIMIT', `A MERGE can have at most ${MAX_CLAUSES} clauses.`, at);
  if (earlier.some((clause) => clause.when === when && !clause.condition))
    throw parser.error('SYNTAX', 'No row can reach this clause, since one before it has no condition.', at);
  const condition = parser.accept('AND') ? parser.expression() : undefined;
  parser.expect('THEN');
  return { when, condition, columns: [], values: [], ...parseAction(parser, when), at };
}

export function parseMerge(parser: ParseContext): Statement {
  const { at } = parser.next();
  parser.expect('INTO');
  const target = parseTarget(parser, true);
  parser.expect('USING');
  const source = parseJoins(parser);
  const condition = parser.accept('USING')
    ? { using: parser.columnNames() }
    : parser.accept('ON') && { on: parser.expression() };
  if (!condition) throw parser.expected('ON or USING');
  const clauses: MergeClause[] = [];
  do clauses.push(parseClause(parser, clauses));
  while (parser.sees('WHEN'));
  return { kind: 'merge', ...target, source, ...condition, clauses, returning: parseReturning(parser), at };
}
