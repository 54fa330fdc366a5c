// The statements that would make the catalog's objects again.

import type { Formula } from '../../../sql/ast.js';
import { quoted } from '../../../sql/dialect-keywords.js';
import type { Sequence } from '../../../storage/definition.js';
import { MAIN_SCHEMA } from '../../../storage/names.js';
import { SequenceCounter } from '../../../storage/sequence-counter.js';
import { concreteType } from '../../../types/nested-type.js';
import { type SqlType, spellType } from '../../../types/sql-type.js';
import type { PlanContext } from '../../plan-context.js';
import { type Constraint, columnNames, constraintsOfTable, isKey } from './constraints.js';
import type { CatalogObject, ListedColumn, ListedIndex, ListedTable, ListedView } from './objects.js';
import { expressionText, queryText, quotedList } from './query-text.js';

/** A bare NULL leaves the database as an INTEGER. */
export function typeNameOf(type: SqlType): string {
  return spellType(concreteType(type), quoted);
}

export function defaultTextOf({ default: expression, defaultText }: Partial<ListedColumn>): string | undefined {
  return expression && (expressionText(expression) ?? defaultText);
}

function formulaText({ expression, text }: Formula): string {
  return expressionText(expression) ?? text;
}

export function generationTextOf({ generated, type }: ListedColumn): string | undefined {
  return generated && `CAST(${formulaText(generated)} AS ${typeNameOf(type)})`;
}

/** DuckDB lists what generates a column as its default too, but for `DESCRIBE`. */
export function listedDefaultOf(column: ListedColumn): string | undefined {
  return generationTextOf(column) ?? defaultTextOf(column);
}

function qualified({ place: { schema_name: schema }, name }: CatalogObject): string {
  return schema === MAIN_SCHEMA ? quoted(name) : `${quoted(schema)}.${quoted(name)}`;
}

function create(kind: string, object: CatalogObject): string {
  return `CREATE ${object.isTemporary ? 'TEMP ' : ''}${kind} ${qualified(object)}`;
}

function isOfColumn(constraint: Constraint): boolean {
  return constraint.type === 'NOT NULL' || (isKey(constraint) && constraint.columns.length === 1);
}

export function createTableText(context: PlanContext, owner: ListedTable): string {
  const constraints = constraintsOfTable(context, owner);
  const keyColumns = constraints.find(({ type }) => type === 'PRIMARY KEY')?.columns ?? [];
  const columns = owner.columns.map((column, position) => {
    const own = constraints
      .filter((constraint) => isOfColumn(constraint) && constraint.columns[0] === position)
      .filter(({ type }) => type !== 'NOT NULL' || !keyColumns.includes(position));
    const spelled = column.default && expressionText(column.default);
    const value = spelled ? `(${spelled})` : column.default && ` ${column.defaultText}`;
    const words = [quoted(column.name), typeNameOf(column.type), ...(value ? [`DEFAULT${value}`] : [])];
    if (column.generated) words.push(`GENERATED ALWAYS AS(${formulaText(column.generated)})`);
    return [...words, ...own.map(({ type }) => type)].join(' ');
  });
  const others = constraints.filter((constraint) => !isOfColumn(constraint)).map(({ text }) => text);
  const { partitioning } = owner.table.schema;
  const partitions = partitioning
    ? ` PARTITION BY HASH (${quotedList(columnNames(owner, partitioning.columns))}) PARTITIONS ${partitioning.count}`
    : '';
  return `${create('TABLE', owner)}(${[...columns, ...others].join(', ')})${partitions};`;
}

export function createViewText(object: ListedView): string | undefined {
  if (object.isTextHidden) return undefined;
  const { columns, query, text } = object.view;
  return `${create('VIEW', object)}${columns.length > 0 ? ` (${quotedList(columns)})` : ''} AS ${queryText(query) ?? text};`;
}

export function indexKeysOf({ owner, index }: ListedIndex): string[] {
  return columnNames(owner, index.columns).map(quoted);
}

export function createIndexText(object: ListedIndex): string {
  const { name, owner, index } = object;
  const keys = indexKeysOf(object).join(', ');
  return `CREATE ${index.isUnique ? 'UNIQUE ' : ''}INDEX ${quoted(name)} ON ${qualified(owner)}(${keys});`;
}

export type ListedSequence = CatalogObject & { readonly definition: Sequence };

export function lastValueOf({ request: { heap } }: PlanContext, { definition }: ListedSequence): bigint | undefined {
  return new SequenceCounter(heap, definition.counter.addressIn(heap), definition.name).last;
}

/** The new sequence would go on where this one stands, unless that is its end. */
export function createSequenceText(context: PlanContext, object: ListedSequence): string {
  const { start, min, max, increment, cycles } = object.definition.options;
  const last = lastValueOf(context, object);
  const next = last === undefined ? start : last + increment;
  const first = next >= min && next <= max ? next : increment > 0 === cycles ? min : max;
  const bounds = `INCREMENT BY ${increment} MINVALUE ${min} MAXVALUE ${max} START ${first}`;
  return `${create('SEQUENCE', object)} ${bounds} ${cycles ? '' : 'NO '}CYCLE;`;
}
