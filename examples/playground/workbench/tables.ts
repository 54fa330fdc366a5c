import type { CallOptions, Database } from 'morseldb';
import { element } from '../page.js';

export function quoted(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

async function tableNames(db: Database): Promise<string[]> {
  return (await db.rows<{ name: string }>('SHOW TABLES')).map(({ name }) => name);
}

export async function hasTable(db: Database, name: string): Promise<boolean> {
  return (await tableNames(db)).some((taken) => taken.toLowerCase() === name);
}

/** A name made from the file's that no table has yet. */
export async function freeTableName(db: Database, file: string): Promise<string> {
  const stem = (file.match(/^[^.]*/)?.[0] ?? '').toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '_') || 'data';
  let name = stem;
  for (let number = 2; await hasTable(db, name); number++) name = `${stem}_${number}`;
  return name;
}

/** The file stays registered, so SQL can read it again with other options. */
export async function loadTable(db: Database, table: string, file: File, options: CallOptions): Promise<void> {
  db.register(file.name, file);
  await db.exec(`CREATE TABLE ${quoted(table)} AS FROM '${file.name.replaceAll("'", "''")}'`, [], options);
}

export type Columns = [name: string, type: string][];

export async function describeTables(db: Database): Promise<[string, Columns][]> {
  const describe = (name: string): Promise<Columns> => db.rows(`DESCRIBE ${quoted(name)}`, [], { rowMode: 'array' });
  // A view cannot be described once its table is gone.
  return Promise.all((await tableNames(db)).map(async (name) => [name, await describe(name).catch(() => [])]));
}

export function drawTable([name, columns]: [string, Columns]): HTMLElement {
  const lines = columns.map(([column, type]) => element('li', {}, column, element('small', {}, type)));
  return element('details', { open: true }, element('summary', {}, name), element('ul', {}, ...lines));
}
