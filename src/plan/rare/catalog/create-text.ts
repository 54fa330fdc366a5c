// The statements that would make the catalog's objects again.

import { MAIN_SCHEMA } from '../../../storage/names.js';
import { concreteType } from '../../../types/nested-type.js';
import { type SqlType, typeText } from '../../../types/sql-type.js';
import type { PlanContext } from '../../plan-context.js';
import { type Constraint, columnNames, constraintsOfTable, isKey } from './constraints.js';
import type { CatalogObject, ListedColumn, ListedIndex, ListedTable, ListedView } from './objects.js';
import { expressionText, queryText, quoted, quotedList } from './query-text.js';

/** A bare NULL leaves the database as an INTEGER. */
export function typeNameOf(type: SqlType): string {
  return typeText(concreteType(type));
}

export function defaultTextOf({ default: expression, defaultText }: Partial<ListedColumn>): string | undefined {
  return expression && (expressionText(expression) ?? defaultText);
}

export function generationTextOf({ generated }: Partial<ListedColumn>): string | undefined {
  return generated && (expressionText(generated.expression) ?? generated.text);
}

function qualified({ place: { schema_name: schema }, name }: CatalogObject): string {
  return schema === MAIN_SCHEMA ? quoted(name) : `${quoted(schema)}.${quoted(name)}`;
}

export function create(kind: string, object: CatalogObject): string {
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
    if (column.generated) words.push(`GENERATED ALWAYS AS(${generationTextOf(column)})`);
    return [...words, ...own.map(({ type }) => type)].join(' ');
  });
  const others = constraints.filter((constraint) => !isOfColumn(constraint)).map(({ text }) => text);
  const { partitioning } = owner.table.schema;
  const partitions = partitioning
    ? ` PARTITION BY HASH (${quotedList(columnNames(owner, partitioning.columns))}) PARTITIONS ${partitioning.count}`
    : '';
  return `${create('TABLE', owner)}(${[...columns, ...others].join(', ')})${partitions};`;
}

export function createViewText(object: ListedView): string {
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
