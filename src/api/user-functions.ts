import { requestWithNulls } from '../engine/check-names.js';
import type { Connection } from '../engine/connection.js';
import type { ScanRequest } from '../functions/user/definitions.js';
import { classOf } from '../io/js-values.js';
import { resolveType } from '../plan/named-types.js';
import { PlanContext } from '../plan/plan-context.js';
import { READ_FUNCTION } from '../sql/parse-file.js';
import { parseType } from '../sql/parse-type.js';
import { TokenCursor } from '../sql/token-cursor.js';
import { foldName } from '../storage/schema.js';
import { MorselError } from '../types/errors.js';
import type { SqlType } from '../types/sql-type.js';
import { checkOptions, type OptionRule } from './check-options.js';
import { BOOLEAN, FUNCTION } from './option-rules.js';

export interface FunctionOptions {
  /** The SQL types of its arguments, such as `'VARCHAR'` or `'DOUBLE[]'`. By default it has none. */
  args?: readonly string[];
  returns: string;
  /** Whether it must be called for every row, since it has effects or gives other results each time. */
  volatile?: boolean;
}

export interface TableFunctionOptions<Args extends readonly unknown[] = unknown[]> {
  /** The SQL types of its arguments. By default it has none. */
  args?: readonly string[];
  /** The SQL type of each column, by its name. */
  columns: Readonly<Record<string, string>>;
  /** Gives whatever `insert` takes. It is usually an async generator of rows or batches. */
  scan(request: ScanRequest<Args>): object;
}

/** A worker's mailbox must hold the addresses of all the arguments. */
const MAX_ARGUMENTS = 255;

const isText = (value: unknown): boolean => typeof value === 'string';

const ARGS: OptionRule = {
  expected: `an array of at most ${MAX_ARGUMENTS} SQL types`,
  accepts: (value) => Array.isArray(value) && value.length <= MAX_ARGUMENTS && value.every(isText),
};

const COLUMNS: OptionRule = {
  expected: 'an object of SQL types, with distinct names',
  accepts: (value) => {
    const names = Object.keys(value ?? {});
    const areDistinct = new Set(names.map(foldName)).size === names.length;
    return (
      classOf(value) === 'Object' && names.length > 0 && areDistinct && Object.values(value as object).every(isText)
    );
  },
};

function nameOf(name: string): string {
  if (isText(name) && /^[\p{L}_][\p{L}\d_]*$/u.test(name)) return name.toLowerCase();
  throw new MorselError('BINDER', 'The name of a function must be one word of letters, digits and underscores');
}

function typeOf(connection: Connection, text: string): SqlType {
  const cursor = new TokenCursor(text);
  const type = parseType(cursor);
  cursor.expect('end');
  return resolveType(new PlanContext(requestWithNulls(connection, { sql: text, parameterCount: 0 })), type);
}

export function createFunction(connection: Connection, name: string, options: FunctionOptions, compute: unknown): void {
  const returnsRule = { expected: 'a SQL type', accepts: isText };
  checkOptions('createFunction', options, { args: ARGS, returns: returnsRule, volatile: BOOLEAN });
  if (!options?.returns || typeof compute !== 'function')
    throw new MorselError('BINDER', 'createFunction needs a name, the option returns, and a function');
  connection.engine.userFunctions.addScalar({
    name: nameOf(name),
    args: (options.args ?? []).map((text) => typeOf(connection, text)),
    returns: typeOf(connection, options.returns),
    isVolatile: options.volatile === true,
    compute: compute as () => unknown,
  });
}

export function createTableFunction(connection: Connection, name: string, options: TableFunctionOptions): void {
  checkOptions('createTableFunction', options, { args: ARGS, columns: COLUMNS, scan: FUNCTION });
  if (!options?.columns || !options.scan)
    throw new MorselError('BINDER', 'createTableFunction needs a name, and the options columns and scan');
  if (READ_FUNCTION.test(nameOf(name))) throw new MorselError('BINDER', `${name} is the name of a reader of files`);
  connection.engine.userFunctions.addTable({
    name: nameOf(name),
    args: (options.args ?? []).map((text) => typeOf(connection, text)),
    columns: Object.entries(options.columns).map(([column, text]) => ({
      name: column,
      type: typeOf(connection, text),
    })),
    scan: options.scan.bind(options),
  });
}
