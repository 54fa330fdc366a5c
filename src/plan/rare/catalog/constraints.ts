import { quoted } from '../../../sql/dialect-keywords.js';
import { MAIN_SCHEMA, partsOf } from '../../../storage/names.js';
import { type Check, type ForeignKey, foldName, type IndexSchema } from '../../../storage/schema.js';
import { sameName } from '../../bind/scope.js';
import { partition } from '../../partition.js';
import type { PlanContext } from '../../plan-context.js';
import { mentionsIn } from '../../statements/formulas.js';
import { type ListedTable, listedTable, tablesOf } from './objects.js';
import { expressionText, quotedList } from './query-text.js';

export interface Constraint {
  readonly type: 'PRIMARY KEY' | 'UNIQUE' | 'NOT NULL' | 'CHECK' | 'FOREIGN KEY';
  /** A check has a column as often as it names it. */
  readonly columns: readonly number[];
  readonly text: string;
  readonly expression?: string;
  readonly referenced?: { readonly table: ListedTable; readonly columns: readonly number[] };
}

export interface ListedConstraint extends Constraint {
  readonly owner: ListedTable;
  readonly name: string;
  /** The constraint's position among all the constraints of the database. */
  readonly position: number;
  readonly oid: number;
}

const SUFFIXES: Readonly<Record<Constraint['type'], string>> = {
  'PRIMARY KEY': 'pkey',
  UNIQUE: 'key',
  'NOT NULL': 'not_null',
  CHECK: 'check',
  'FOREIGN KEY': 'fkey',
};

export function columnNames({ columns }: ListedTable, positions: readonly number[]): string[] {
  return positions.map((position) => columns[position].name);
}

export function isKey({ type }: Constraint): boolean {
  return type === 'PRIMARY KEY' || type === 'UNIQUE';
}

function keyOf(owner: ListedTable, { isPrimary, columns }: IndexSchema): Constraint {
  const type = isPrimary ? 'PRIMARY KEY' : 'UNIQUE';
  return { type, columns, text: `${type}(${quotedList(columnNames(owner, columns))})` };
}

function checkOf(owner: ListedTable, check: Check): Constraint {
  const expression = expressionText(check.expression) ?? check.text;
  return { type: 'CHECK', columns: mentionsIn(check, owner.table.schema), text: `CHECK(${expression})`, expression };
}

function referenceOf(context: PlanContext, owner: ListedTable, key: ForeignKey): Constraint {
  const table = listedTable(context, context.request.manifest.tableWithId(key.table) ?? owner.table);
  const columns = key.referenced.map((text) => table.columns.findIndex(({ name }) => sameName(name, text)));
  const { schema } = partsOf(table.table.schema.name);
  const parent = `${table.place.schema_name === MAIN_SCHEMA ? '' : `${quoted(schema)}.`}${quoted(table.name)}`;
  const text = `FOREIGN KEY (${quotedList(columnNames(owner, key.columns))}) REFERENCES ${parent}(${quotedList(key.referenced)})`;
  return { type: 'FOREIGN KEY', columns: key.columns, text, referenced: { table, columns } };
}

function notNull(column: number): Constraint {
  return { type: 'NOT NULL', columns: [column], text: 'NOT NULL' };
}

/**
 * A table's constraints in the order in which they are usually declared: each column's, the table's own, and what its
 * key implies.
 */
export function constraintsOfTable(context: PlanContext, owner: ListedTable): Constraint[] {
  const { indexes, checks = [], foreignKeys = [] } = owner.table.schema;
  const keys = indexes.filter(({ name, isUnique }) => name === undefined && isUnique).map((key) => keyOf(owner, key));
  const implied = keys.find(({ type }) => type === 'PRIMARY KEY')?.columns ?? [];
  const ofColumns = owner.columns.flatMap((column, position) => [
    ...(column.notNull && !implied.includes(position) ? [notNull(position)] : []),
    ...keys.filter(({ columns }) => columns.length === 1 && columns[0] === position),
  ]);
  const [ofOne, ofSeveral] = partition(
    checks.map((check) => checkOf(owner, check)),
    ({ columns }) => new Set(columns).size === 1,
  );
  return [
    ...ofColumns,
    ...ofOne,
    ...keys.filter(({ columns }) => columns.length > 1),
    ...ofSeveral,
    ...foreignKeys.map((key) => referenceOf(context, owner, key)),
    ...implied.map(notNull),
  ];
}

/** As in DuckDB, a constraint is named after its table and columns, whatever name it was declared with. */
function namesOf(owner: ListedTable, constraints: readonly Constraint[]): string[] {
  const counts = new Map<string, number>();
  return constraints.map(({ type, columns, referenced }) => {
    const words = [
      ...columnNames(owner, columns),
      ...(referenced ? columnNames(referenced.table, referenced.columns) : []),
    ];
    const name = [owner.name, ...words.map(foldName), SUFFIXES[type]].join('_');
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return count > 1 ? `${name}_${count}` : name;
  });
}

export function constraintsOf(context: PlanContext): ListedConstraint[] {
  return tablesOf(context)
    .flatMap((owner) => {
      const constraints = constraintsOfTable(context, owner);
      return namesOf(owner, constraints).map((name, index) => ({
        ...constraints[index],
        owner,
        name,
        oid: owner.oid * 1_000_000 + index,
      }));
    })
    .map((constraint, position) => ({ ...constraint, position }));
}
