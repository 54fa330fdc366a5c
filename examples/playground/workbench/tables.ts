import type { Database } from 'morseldb';
import type { Column } from '../cells.js';
import { element } from '../page.js';
import { quoted } from './sql-text.js';

/** A table or a view. */
export interface Table {
  /** `temp` for a temporary one. */
  readonly schema: string;
  readonly name: string;
  readonly columns: readonly Column[];
  /** A name by which SQL finds it, and no other. */
  readonly reference: string;
}

interface Listed {
  readonly database: string;
  readonly schema: string;
  readonly name: string;
  readonly names: string[] | null;
  readonly types: string[];
  readonly hasNamesake: boolean;
}

/** A temporary table, or one earlier on the search path, would take a short name for itself. */
function referenceTo({ database, schema, name, hasNamesake }: Listed): string {
  const inMain = hasNamesake ? [database, schema] : [];
  return [...(schema === 'main' ? inMain : [schema]), name].map(quoted).join('.');
}

/** Those of `main` come first. */
export async function listTables(db: Database): Promise<Table[]> {
  const listed = await db.rows<Listed>(`
    SELECT if("temporary", 'temp', "schema") AS "schema", name, column_names AS names, column_types AS types,
           "database", count(*) OVER (PARTITION BY lower(name)) > 1 AS hasNamesake
    FROM (SHOW ALL TABLES)
    ORDER BY "temporary" OR "schema" <> 'main' ASC, 1 ASC, 2 ASC`);
  return listed.map((table) => ({
    schema: table.schema,
    name: table.name,
    columns: (table.names ?? []).map((name, at) => ({ name, type: table.types[at] })),
    reference: referenceTo(table),
  }));
}

export function selectAll({ reference }: Table): string {
  return `SELECT *\nFROM ${reference}`;
}

export function drawTable(table: Table, onShow: (table: Table) => void): HTMLElement {
  const { schema, name, columns } = table;
  const label = schema === 'main' ? name : `${schema}.${name}`;
  const lines = columns.map(({ name, type }) => element('li', {}, name, element('small', { title: type }, type)));
  const details = element('details', { open: true }, element('summary', {}, label), element('ul', {}, ...lines));
  const show = element('button', { ariaLabel: `Show ${label}`, onclick: () => onShow(table) }, 'Show');
  return element('div', {}, details, show);
}
