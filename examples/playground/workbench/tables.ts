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
}

/** Those of `main` come first. */
export async function listTables(db: Database): Promise<Table[]> {
  const listed = await db.rows<{ schema: string; name: string; names: string[] | null; types: string[] }>(`
    SELECT if("temporary", 'temp', "schema") AS "schema", name, column_names AS names, column_types AS types
    FROM (SHOW ALL TABLES)
    ORDER BY "temporary" OR "schema" <> 'main' ASC, 1 ASC, 2 ASC`);
  return listed.map(({ schema, name, names, types }) => ({
    schema,
    name,
    columns: (names ?? []).map((column, at) => ({ name: column, type: types[at] })),
  }));
}

export function selectAll({ schema, name }: Pick<Table, 'schema' | 'name'>): string {
  return `SELECT *\nFROM ${schema === 'main' ? '' : `${quoted(schema)}.`}${quoted(name)}`;
}

export function drawTable(table: Table, onShow: (table: Table) => void): HTMLElement {
  const { schema, name, columns } = table;
  const label = schema === 'main' ? name : `${schema}.${name}`;
  const lines = columns.map(({ name, type }) => element('li', {}, name, element('small', { title: type }, type)));
  const details = element('details', { open: true }, element('summary', {}, label), element('ul', {}, ...lines));
  const show = element('button', { ariaLabel: `Show ${label}`, onclick: () => onShow(table) }, 'Show');
  return element('div', {}, details, show);
}
