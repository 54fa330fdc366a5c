// Runs `SET VARIABLE`, `PREPARE`, `EXECUTE` and `DEALLOCATE`.

import type { PlanRequest } from '../plan/plan-request.js';
import type { Expression, Name, ParsedStatement, Query, Statement } from '../sql/ast.js';
import { errorAt } from '../sql/source-error.js';
import { foldName } from '../storage/schema.js';
import { didYouMean } from '../types/nearest-match.js';
import { NULL_TYPE, type TypedValue } from '../types/sql-type.js';
import { readValue } from '../wasm/values.js';
import type { Call } from './call.js';
import { checkNames } from './check-names.js';
import { guestRules } from './load-guest-rules.js';
import type { Output } from './output.js';
import { Script } from './script.js';
import type { Prepared } from './session-names.js';

type StatementOf<Kind> = Statement & { kind: Kind };

/** The values of expressions in the statement, from a query of one row. */
async function evaluate(
  call: Call,
  parsed: ParsedStatement,
  expressions: readonly Expression[],
): Promise<TypedValue[]> {
  let values: TypedValue[] = [];
  if (expressions.length === 0) return values;
  const { at } = parsed.statement;
  const query: Query = { kind: 'values', rows: [[...expressions]], at };
  const output: Output = {
    isInternal: true,
    open: (heap, columns) => ({
      append: (chunk) => {
        values = columns.map(({ type }, column) => ({ type, value: readValue(heap, chunk.columns[column].flat(), 0) }));
      },
    }),
    rewind: () => {},
  };
  const selecting: ParsedStatement = { ...parsed, statement: { kind: 'query', query, at } };
  await call.atVersion(false, (request) => call.runStatement(new Script(call.sql, []), selecting, request, output));
  return values;
}

export async function setVariable(
  call: Call,
  parsed: ParsedStatement,
  { name, value }: StatementOf<'setVariable'>,
): Promise<void> {
  const [typed] = await evaluate(call, parsed, value ? [value] : []);
  const { names } = call.session;
  const variables = new Map(names.variables);
  if (typed) variables.set(foldName(name.text), { ...typed, name: name.text });
  else variables.delete(foldName(name.text));
  const { guest } = call.connection;
  if (guest && typed) guestRules().checkVariables(guest.permissions, variables);
  names.variables = variables;
}

/** The request for a prepared statement. The time at which the statement began stays the last parameter. */
export function withParameters(request: PlanRequest, sql: string, given: readonly TypedValue[]): PlanRequest {
  const parameters = [...given.map(({ value }) => value), ...request.parameters.slice(-1)];
  return { ...request, sql, parameters, parameterTypes: given.map(({ type }) => type), hasFixedParameters: true };
}

export async function prepare(call: Call, statement: StatementOf<'prepare'>): Promise<void> {
  const { sql } = call;
  const { name, prepared } = statement;
  const { parameterCount } = prepared;
  const nulls = Array.from({ length: Math.min(parameterCount, sql.length) }, () => ({ type: NULL_TYPE, value: null }));
  if (nulls.length < parameterCount)
    throw errorAt('BINDER', 'The parameters must be numbered without gaps', sql, name.at);
  await call.atVersion(false, (request) =>
    checkNames(() => ({ ...withParameters(request, sql, nulls), hasFixedParameters: false }), prepared),
  );
  call.session.names.prepared.set(foldName(name.text), { ...statement, sql });
}

export function preparedNamed(call: Call, { text, at }: Name): Prepared {
  const { prepared } = call.session.names;
  const found = prepared.get(foldName(text));
  if (found) return found;
  throw errorAt(
    'BINDER',
    `Unknown prepared statement "${text}".${didYouMean(text, [...prepared.keys()])}`,
    call.sql,
    at,
  );
}

/** The values for the parameters, in the order of their numbers. */
export function argumentsOf(
  call: Call,
  parsed: ParsedStatement,
  { name, args, at }: StatementOf<'execute'>,
  { prepared: { parameterCount, parameterNames } }: Prepared,
): Promise<TypedValue[]> {
  const fail = (message: string): Error => errorAt('BINDER', `"${name.text}" ${message}`, call.sql, at);
  if (args.length !== parameterCount) throw fail(`takes ${parameterCount} parameters, but ${args.length} were given`);
  const named = parameterNames.map((wanted) => {
    const arg = args.find((arg) => arg.kind === 'named' && foldName(arg.name.text) === wanted);
    if (arg?.kind === 'named') return arg.operand;
    throw fail(`needs its parameter as ${wanted} := value`);
  });
  return evaluate(call, parsed, named.length > 0 ? named : args);
}
