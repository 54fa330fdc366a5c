import { quoteName } from '../types/nested-text.js';
import {
  formatValue,
  isBoolean,
  isNested,
  isNumeric,
  isPlainText,
  isStruct,
  isTuple,
  type SqlType,
  type StructType,
  typeText,
} from '../types/sql-type.js';
import type { Value } from '../types/value.js';
import { type Expr, jsonIndexOf, STATEMENT_TIME } from './expr.js';

// These limits keep an expression to about one line of a plan.
const MAX_LIST_ITEMS = 6;
const MAX_TEXT_LENGTH = 60;

type NameOf = (columnIndex: number) => string;

export function describeValue(type: SqlType, value: Value): string {
  if (value === null) return 'NULL';
  const text = formatValue(type, value);
  if (isNumeric(type) || isBoolean(type)) return text;
  const shown = text.length > MAX_TEXT_LENGTH ? `${text.slice(0, MAX_TEXT_LENGTH)}...` : text;
  if (isNested(type)) return shown;
  return `${isPlainText(type) ? '' : `${type.name} `}'${shown.replaceAll("'", "''")}'`;
}

function describeList<T>(items: readonly T[], separator: string, describe: (item: T) => string): string {
  const shown = items.slice(0, MAX_LIST_ITEMS).map(describe);
  if (items.length > MAX_LIST_ITEMS) shown.push(`... ${items.length - MAX_LIST_ITEMS} more`);
  return shown.join(separator);
}

function isOperator(name: string): boolean {
  return name === 'like' || !/^\w/.test(name);
}

function needsParentheses(expr: Expr): boolean {
  if (expr.kind === 'call') return isOperator(expr.name);
  return ['compare', 'and', 'or', 'not', 'isNull', 'in'].includes(expr.kind);
}

/** Short SQL text, for plans and messages. */
export function describeExpr(expr: Expr, nameOf: NameOf): string {
  const plain = (arg: Expr): string => describeExpr(arg, nameOf);
  const operand = (arg: Expr): string => (needsParentheses(arg) ? `(${plain(arg)})` : plain(arg));
  const { args } = expr;
  switch (expr.kind) {
    case 'column':
      return nameOf(expr.index);
    case 'constant':
      return describeValue(expr.type, expr.value);
    case 'parameter':
      return expr.index === STATEMENT_TIME ? 'now()' : `$${Math.max(expr.index, jsonIndexOf(expr.index)) + 1}`;
    case 'cast':
      return `${expr.orNull ? 'TRY_CAST' : 'CAST'}(${plain(args[0])} AS ${typeText(expr.type)})`;
    case 'compare':
      return args.map(operand).join(` ${expr.operator} `);
    case 'and':
    case 'or': {
      const term = (arg: Expr): string => (arg.kind === 'and' || arg.kind === 'or' ? operand(arg) : plain(arg));
      return describeList(args, ` ${expr.kind.toUpperCase()} `, term);
    }
    case 'not':
      return `NOT ${operand(args[0])}`;
    case 'isNull':
      return `${operand(args[0])} IS NULL`;
    case 'in':
      return `${operand(args[0])} IN (${describeList(args.slice(1), ', ', plain)})`;
    case 'coalesce':
      return `${expr.kind}(${describeList(args, ', ', plain)})`;
    case 'case': {
      const starts = Array.from({ length: args.length >> 1 }, (_, branch) => branch * 2);
      const branches = describeList(starts, ' ', (at) => `WHEN ${plain(args[at])} THEN ${plain(args[at + 1])}`);
      return `CASE ${branches} ELSE ${plain(args[args.length - 1])} END`;
    }
    case 'pack': {
      const { type } = expr;
      if (!isStruct(type)) return `[${describeList(args, ', ', plain)}]`;
      if (isTuple(type)) return `(${describeList(args, ', ', plain)})`;
      return `{${describeList([...args.keys()], ', ', (at) => `${quoteName(type.fields[at].name)}: ${plain(args[at])}`)}}`;
    }
    case 'field': {
      const { name } = (args[0].type as StructType).fields[expr.position];
      return operand(args[0]) + (name ? `.${quoteName(name)}` : `[${expr.position + 1}]`);
    }
    case 'call': {
      if (expr.body) {
        const inBody: NameOf = (index) => (args[index] ? operand(args[index]) : `x${index - args.length + 1}`);
        return `${expr.name}(${args[0] ? `${plain(args[0])}, ` : ''}lambda: ${describeExpr(expr.body, inBody)})`;
      }
      if (!isOperator(expr.name)) return `${expr.shownName ?? expr.name}(${describeList(args, ', ', plain)})`;
      const symbol = expr.name.toUpperCase();
      if (args.length === 1) return `${symbol}(${plain(args[0])})`;
      const [left, right, escapeCharacter] = args.map(operand);
      return `${left} ${symbol} ${right}${escapeCharacter ? ` ESCAPE ${escapeCharacter}` : ''}`;
    }
  }
}
