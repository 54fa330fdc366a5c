import type { CallOptions, Database } from 'morseldb';
import { counted } from '../page.js';
import { explain, setStatus } from './activity.js';
import { SAMPLE_SCHEMA } from './load-sample.js';
import { OptionsDialog } from './options-dialog.js';
import { fileQuery, likelyEncoding, optionsNamedBy, type ReadOptions } from './read-options.js';
import { quoted } from './sql-text.js';
import { listTables } from './tables.js';

/** What became of a file. */
export interface Loaded {
  readonly file: File;
  readonly text: string;
  readonly table?: string;
  readonly error?: unknown;
}

/** A name made from the file's that no table of the user's has yet. */
async function freeTableName(db: Database, file: string): Promise<string> {
  const tables = (await listTables(db)).filter(({ schema }) => schema !== SAMPLE_SCHEMA);
  const taken = new Set(tables.map(({ name }) => name.toLowerCase()));
  const stem =
    file
      .toLowerCase()
      .replace(/\.[a-z][a-z\d]*(\.gz|\.zst)?$/, '')
      .match(/[\p{L}\p{M}\p{N}_]+/gu)
      ?.join('_') ?? 'data';
  let name = stem;
  for (let number = 2; taken.has(name); number++) name = `${stem}_${number}`;
  return name;
}

/** The file stays registered until a reload, so SQL can read it again in another way. */
async function loadFile(db: Database, file: File, read: ReadOptions, options: CallOptions): Promise<Loaded> {
  setStatus(`Loading ${file.name}…`);
  try {
    db.register(file.name, file);
    const table = await freeTableName(db, file.name);
    const { sql, parameters } = fileQuery(file.name, read);
    const { changes } = await db.exec(`CREATE TABLE main.${quoted(table)} AS ${sql}`, parameters, options);
    return { file, table, text: `${counted(changes, 'row')} in the table ${table}` };
  } catch (error) {
    return { file, error, text: `Not loaded: ${options.signal?.aborted ? 'cancelled' : explain(error)}` };
  }
}

async function loadWithHelp(db: Database, failed: Loaded, options: CallOptions): Promise<Loaded> {
  if (optionsNamedBy(failed.error).size === 0) return failed;
  const dialog = new OptionsDialog(db, failed.file.name, await likelyEncoding(failed.file));
  let loaded = failed;
  // The preview reads only the first rows, so a later one may need one more option.
  while (optionsNamedBy(loaded.error).size > 0 && !options.signal?.aborted) {
    // Another file of the same name may have been registered since.
    db.register(failed.file.name, failed.file);
    setStatus(`Waiting for options for ${failed.file.name}`);
    const read = await dialog.ask(loaded.error);
    if (!read) break;
    loaded = await loadFile(db, failed.file, read, options);
  }
  return loaded;
}

/** Makes a table of each file. One that fails stops no other, and questions wait until the rest are in. */
export async function loadFiles(db: Database, files: readonly File[], options: CallOptions): Promise<Loaded[]> {
  const all: Loaded[] = [];
  for (const file of files) all.push(await loadFile(db, file, new Map(), options));
  for (const [at, loaded] of all.entries()) all[at] = await loadWithHelp(db, loaded, options);
  // Unless it grants this, a browser that is short of space may evict the tables.
  if (all.some(({ table }) => table)) navigator.storage?.persist().catch(() => {});
  return all;
}
