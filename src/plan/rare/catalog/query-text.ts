// Syntax trees as SQL, in DuckDB's spelling. Each function gives nothing for a form that it does not know.

import type {
  Alias,
  Expression,
  Modifiers,
  Name,
  Query,
  Select,
  SelectItem,
  TableExpression,
} from '../../../sql/ast.js';
import { quoted } from '../../../sql/dialect-keywords.js';
import { parseScript } from '../../../sql/parser.js';
import { MorselError } from '../../../types/errors.js';
import { spell, spellDirection } from '../../bind/column-name.js';

type Text = string | undefined;

export function quotedList(names: readonly string[]): string {
  return names.map(quoted).join(', ');
}

/** A template that gives nothing if one of its parts is missing. A list has commas between its items. */
function sql(strings: TemplateStringsArray, ...parts: (Text | Text[])[]): Text {
  if (parts.flat().includes(undefined)) return undefined;
  return String.raw(strings, ...parts.map((part) => (Array.isArray(part) ? part.join(', ') : part)));
}

function spelled(expression: Expression): Text {
  return spell(expression, quoted);
}

function clause(keyword: string, ...expressions: (Expression | undefined)[]): Text {
  const given = expressions.filter((expression) => expression !== undefined);
  return given.length > 0 ? sql` ${keyword} ${given.map(spelled)}` : '';
}

function nameText({ schema, text }: Name): string {
  return schema ? `${quoted(schema)}.${quoted(text)}` : quoted(text);
}

function namesText(names: readonly Name[]): string {
  return names.length > 0 ? `(${names.map(nameText).join(', ')})` : '';
}

function aliasText(alias: Alias | undefined): string {
  return alias ? ` AS ${nameText(alias.name)}${namesText(alias.columns)}` : '';
}

function itemText(item: SelectItem): Text {
  if (item.kind === 'star') return item.table ? `${nameText(item.table)}.*` : '*';
  return sql`${spelled(item.expression)}${item.alias ? ` AS ${nameText(item.alias)}` : ''}`;
}

function fromText(from: TableExpression): Text {
  switch (from.kind) {
    case 'table':
      return nameText(from.name) + aliasText(from.alias);
    case 'function':
      return sql`${nameText(from.name)}(${from.args.map(spelled)})${aliasText(from.alias)}`;
    case 'subquery':
      return sql`(${spelledQuery(from.query)})${aliasText(from.alias)}`;
    case 'join': {
      const { left, right, type, on, using } = from;
      if (!on && !using) return sql`${fromText(left)} , ${fromText(right)}`;
      const words = `${using === 'natural' ? 'NATURAL ' : ''}${type.toUpperCase()} JOIN`;
      const condition = on ? sql` ON (${spelled(on)})` : Array.isArray(using) ? ` USING ${namesText(using)}` : '';
      return sql`(${fromText(left)} ${words} ${fromText(right)}${condition})`;
    }
    default:
      return undefined;
  }
}

function modifiersText({ orderBy, limit, offset }: Modifiers): Text {
  const keys = orderBy.map((key) => sql`${spelled(key.expression)}${spellDirection(key)}`);
  return sql`${keys.length > 0 ? sql` ORDER BY ${keys}` : ''}${clause('LIMIT', limit)}${clause('OFFSET', offset)}`;
}

function selectText(select: Select): Text {
  const { distinct, items, from, where, groupBy, groupsByAll, having } = select;
  const head = sql`SELECT ${distinct ? 'DISTINCT ' : ''}${items.map(itemText)}${from ? sql` FROM ${fromText(from)}` : ''}`;
  const groups = groupsByAll ? ' GROUP BY ALL' : clause('GROUP BY', ...groupBy);
  return sql`${head}${clause('WHERE', where)}${groups}${clause('HAVING', having)}${modifiersText(select)}`;
}

function spelledQuery(query: Query): Text {
  if (query.kind === 'select') return selectText(query);
  if (query.kind === 'setOperation' && query.operands.length === 2) {
    const [left, right] = query.operands.map(spelledQuery);
    return sql`(${left}) ${query.operator}${query.all ? ' ALL' : ''} (${right})${modifiersText(query)}`;
  }
  if (query.kind !== 'with') return undefined;
  const tables = query.tables.map(
    ({ name, columns, query: body }) =>
      sql`${`${nameText(name)} ${namesText(columns)}`.trimEnd()} AS (${spelledQuery(body)})`,
  );
  const words = query.tables.some(({ isRecursive }) => isRecursive) ? 'WITH RECURSIVE' : 'WITH';
  return sql`${words} ${tables} ${spelledQuery(query.query)}`;
}

/** A tree without what depends on how it was written. */
function shapeOf(tree: object): string {
  return JSON.stringify(tree, function (this: { kind?: string }, key, value) {
    if (key === 'at' || (key === 'text' && this.kind === 'expression')) return undefined;
    return key === 'name' && value === 'count_star' ? 'count' : key === 'star' ? undefined : value;
  });
}

/** The parser's reading of a spelling shows whether that has left anything out. */
function readsAs(text: string, tree: object, partOf: (query: Query) => object | undefined): boolean {
  try {
    const [{ statement }] = parseScript(text);
    return statement.kind === 'query' && shapeOf(partOf(statement.query) ?? {}) === shapeOf(tree);
  } catch (error) {
    if (error instanceof MorselError) return false;
    throw error;
  }
}

export function queryText(query: Query): Text {
  const text = spelledQuery(query);
  return text !== undefined && readsAs(text, query, (read) => read) ? text : undefined;
}

export function expressionText(expression: Expression): Text {
  const text = spelled(expression);
  if (expression.kind === 'string' || expression.kind === 'number') return text;
  const partOf = (read: Query): object | undefined => (read.kind === 'select' ? read.where : undefined);
  return text !== undefined && readsAs(`SELECT 1 WHERE ${text}`, expression, partOf) ? text : undefined;
}
