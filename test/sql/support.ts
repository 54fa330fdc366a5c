import { parseScript } from '../../src/sql/parser.js';
import { MorselError } from '../../src/types/errors.js';
import { typeText } from '../../src/types/sql-type.js';

/** Parses only: nothing is bound or run. */
export function duckDbParses(duckDb, sql) {
  return duckDb.extractStatements(sql).then(
    () => true,
    () => false,
  );
}

/** The MorselError that parsing raises, if any. */
export function errorOf(sql) {
  try {
    parseScript(sql);
    return undefined;
  } catch (error) {
    if (error instanceof MorselError) return error;
    throw new Error(`Not a MorselError, for ${sql}`, { cause: error });
  }
}

export function expressionOf(text) {
  return parseScript(`SELECT ${text}`)[0].statement.query.items[0].expression;
}

/** The tree without positions and absent fields, and with each name as its text. */
export function outline(node) {
  const simplify = (key, value) => {
    if (key === 'at') return undefined;
    return value?.text !== undefined && value.kind === undefined ? value.text : value;
  };
  return JSON.parse(JSON.stringify(node, simplify));
}

/** An expression as SQL, with every operator in parentheses. */
export function print(node) {
  const list = (nodes, separator = ', ') => nodes.map(print).join(separator);
  switch (node.kind) {
    case 'null':
      return 'NULL';
    case 'boolean':
      return `${node.value}`;
    case 'number':
      return node.text[0] === '-' ? `(${node.text})` : node.text;
    case 'string':
      return `'${node.value.replaceAll("'", "''")}'`;
    case 'parameter':
      return `$${node.index + 1}`;
    case 'column':
      return node.table ? `${node.table.text}.${node.name.text}` : node.name.text;
    case 'operator':
      return node.args.length === 1 ? `(${node.name} ${list(node.args)})` : `(${list(node.args, ` ${node.name} `)})`;
    case 'compare':
      return `(${print(node.left)} ${node.operator} ${print(node.right)})`;
    case 'and':
    case 'or':
      return `(${list(node.args, ` ${node.kind.toUpperCase()} `)})`;
    case 'not':
      return `(NOT ${print(node.operand)})`;
    case 'isNull':
      return `(${print(node.operand)} IS NULL)`;
    case 'between':
      return `(${print(node.operand)} BETWEEN ${print(node.low)} AND ${print(node.high)})`;
    case 'inList':
      return `(${print(node.operand)} IN (${list(node.list)}))`;
    case 'any':
      return `(${print(node.operand)} ${node.operator} ANY <${node.query.kind}>)`;
    case 'scalar':
      return `<${node.query.kind}>`;
    case 'exists':
      return `EXISTS <${node.query.kind}>`;
    case 'case': {
      const branches = node.branches.map(({ when, result }) => `WHEN ${print(when)} THEN ${print(result)}`);
      const parts = [
        node.operand && print(node.operand),
        ...branches,
        node.otherwise && `ELSE ${print(node.otherwise)}`,
      ];
      return `CASE ${parts.filter(Boolean).join(' ')} END`;
    }
    case 'cast':
      return `${node.orNull ? 'TRY_CAST' : 'CAST'}(${print(node.operand)} AS ${typeText(node.type)})`;
    case 'call':
      return `${node.name}(${node.distinct ? 'DISTINCT ' : ''}${node.star ? '*' : list(node.args)})`;
  }
  throw new Error(`Unknown kind ${node.kind}`);
}
