import { withCollation } from '../types/collation.js';
import type { SqlType } from '../types/sql-type.js';
import type { ColumnDefinition, Constraint, Expression, Formula, Name, TableDefinition } from './ast.js';
import type { ParseContext } from './parse-context.js';
import { OTHER, parseCollation, parseExpression } from './parse-expression.js';
import { parseObjectName } from './parse-name.js';
import { parseType } from './parse-type.js';
import * as unsupported from './unsupported.js';

export function seesConstraint(parser: ParseContext): boolean {
  return ['CONSTRAINT', 'PRIMARY', 'UNIQUE', 'CHECK', 'FOREIGN'].includes(parser.token.key);
}

export function parseTableDefinition(parser: ParseContext): TableDefinition {
  const { at } = parser.token;
  if (!parser.sees('(')) throw parser.expected('"(" or AS');
  const table: TableDefinition = { columns: [], constraints: [] };
  parser.parenthesizedList(() =>
    seesConstraint(parser)
      ? table.constraints.push(parseTableConstraint(parser))
      : table.columns.push(parseColumn(parser, table.constraints)),
  );
  if (table.columns.length === 0) throw parser.error('SYNTAX', 'A table must have at least one column.', at);
  const [, second] = table.constraints.filter(({ kind }) => kind === 'primaryKey');
  if (second) throw parser.error('SYNTAX', 'A table can have only one primary key.', second.at);
  if (parser.sees('PARTITION')) table.partitioning = parsePartitioning(parser);
  return table;
}

function parsePartitioning(parser: ParseContext): TableDefinition['partitioning'] {
  parser.expect('PARTITION', 'BY', 'HASH');
  const columns = parser.columnNames();
  parser.expect('PARTITIONS');
  if (!parser.sees('number')) throw parser.expected('the number of partitions');
  const { text, at } = parser.next();
  return { columns, count: Number(text.replaceAll('_', '')), at };
}

/** An expression that the table keeps, with its text. */
function parseKept(parser: ParseContext, what: string, parse: () => Expression): Formula {
  const { parameterCount, token } = parser;
  const expression = parse();
  if (parser.parameterCount > parameterCount)
    throw parser.error('BINDER', `${what} cannot be a parameter.`, expression.at);
  return { expression, text: parser.textFrom(token.at) };
}

export function parseDefault(parser: ParseContext): Pick<ColumnDefinition, 'default' | 'defaultText'> {
  // Looser operators are left out, lest NOT NULL after it be taken for one.
  const { expression, text } = parseKept(parser, 'A default', () => parseExpression(parser, OTHER));
  return { default: expression, defaultText: text };
}

function parseFormula(parser: ParseContext, what: string): Formula {
  parser.expect('(');
  const formula = parseKept(parser, what, () => parser.expression());
  parser.expect(')');
  return formula;
}

/** Whether `(a, b) AS` comes next. */
export function seesOnlyNames(parser: ParseContext): boolean {
  let ahead = 2;
  while (parser.peek(ahead).key === ',') ahead += 2;
  return parser.sees('(') && parser.peek(ahead).key === ')' && parser.peek(ahead + 1).key === 'AS';
}

/** The column's constraints go to the table's. */
export function parseColumn(parser: ParseContext, constraints: Constraint[]): ColumnDefinition {
  const name = parser.name('a column name');
  const type = parser.sees('AS') || parser.sees('GENERATED', 'ALWAYS') ? undefined : parseType(parser);
  const column: ColumnDefinition = { name, type, notNull: false };
  if (parser.accept('GENERATED', 'ALWAYS', 'AS') || parser.accept('AS')) {
    parser.refuse(unsupported.COLUMN_CONSTRAINT);
    column.generated = parseFormula(parser, 'A generated column');
    if (!parser.accept('VIRTUAL')) parser.accept('STORED');
  } else if (!type) throw parser.expected('a type');
  for (;;) {
    const named = parseConstraintName(parser);
    parser.refuse(unsupported.COLUMN_CONSTRAINT);
    const constraint = parseConstraint(parser, named, name);
    if (constraint) constraints.push(constraint);
    else if (!column.generated && parser.accept('DEFAULT')) Object.assign(column, parseDefault(parser));
    else if (type && parser.accept('COLLATE')) column.type = withCollation(type as SqlType, parseCollation(parser));
    else if (parser.accept('NOT')) {
      parser.expect('NULL');
      column.notNull = true;
    } else if (parser.accept('USING', 'COMPRESSION')) {
      // The name of a compression is ignored, since each segment chooses its own encoding.
      parser.label();
    } else if (!parser.accept('NULL')) {
      if (named) throw parser.expected('a constraint');
      return column;
    }
  }
}

function parseConstraintName(parser: ParseContext): Name | undefined {
  return parser.accept('CONSTRAINT') ? parser.name('a constraint name') : undefined;
}

export function parseTableConstraint(parser: ParseContext): Constraint {
  const constraint = parseConstraint(parser, parseConstraintName(parser));
  if (!constraint) throw parser.expected('PRIMARY KEY, UNIQUE, CHECK or FOREIGN KEY');
  return constraint;
}

/** Parses a constraint of the table or, if `column` is given, of that column. */
function parseConstraint(parser: ParseContext, name: Name | undefined, column?: Name): Constraint | undefined {
  const { at } = parser.token;
  const keyColumns = (): Name[] => (column ? [column] : parser.columnNames());
  if (parser.accept('CHECK')) return { kind: 'check', name, condition: parseFormula(parser, 'A check'), at };
  if (parser.accept('UNIQUE')) return { kind: 'unique', name, columns: keyColumns(), at };
  if (parser.accept('PRIMARY')) {
    parser.expect('KEY');
    return { kind: 'primaryKey', name, columns: keyColumns(), at };
  }
  if (!(column ? parser.sees('REFERENCES') : parser.accept('FOREIGN', 'KEY'))) return undefined;
  const columns = keyColumns();
  parser.expect('REFERENCES');
  const table = parseObjectName(parser, 'a table name');
  const referenced = parser.sees('(') ? parser.columnNames() : [];
  while (parser.accept('ON', 'DELETE') || parser.accept('ON', 'UPDATE')) {
    parser.refuse(unsupported.REFERENCE_ACTION);
    if (!parser.accept('RESTRICT')) parser.expect('NO', 'ACTION');
  }
  return { kind: 'foreignKey', name, columns, table, referenced, at };
}
