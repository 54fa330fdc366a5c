import { createReadStream } from 'node:fs';
import type { Database, Sqlite3Static } from '@sqlite.org/sqlite-wasm';
import { parse } from 'csv-parse';
import type { Rows } from '../answers.js';
import type { Dataset, Table } from '../dataset.js';
import type { Engine } from './engine.js';
import { startSqlite } from './start-sqlite.js';

/** Enough to spread the cost of a call thin. */
const LOAD_BATCH_ROWS = 10_000;

type Prepare = (sqlite: Sqlite3Static, db: Database, sql: string) => (parameters: number[]) => Rows;

/** The module's own exports. */
interface CApi {
  sqlite3_bind_int(statement: number, position: number, value: number): number;
  sqlite3_step(statement: number): number;
  sqlite3_reset(statement: number): number;
  sqlite3_column_type(statement: number, column: number): number;
  sqlite3_column_double(statement: number, column: number): number;
  sqlite3_column_text(statement: number, column: number): number;
}

/** SQLite-Wasm reads no CSV, so the fields go in as JSON, and the columns' affinities convert them. */
async function loadCsv(db: Database, { name, csv }: Table): Promise<void> {
  const fields = db
    .selectValues('SELECT cid FROM pragma_table_info(?)', [name])
    .map((n) => `nullif(value ->> ${n}, '')`);
  const sql = `INSERT INTO ${name} SELECT ${fields.join(', ')} FROM json_each(?)`;
  const batch: string[][] = [];
  const flush = (): void => void db.exec({ sql, bind: [JSON.stringify(batch.splice(0))] });
  for await (const record of createReadStream(csv).pipe(parse({ from: 2 }))) {
    if (batch.push(record) === LOAD_BATCH_ROWS) flush();
  }
  flush();
}

/** Through the object interface, as its documentation shows. The statement lasts until the database closes. */
function prepareObject(_: Sqlite3Static, db: Database, sql: string): (parameters: number[]) => Rows {
  const statement = db.prepare(sql);
  return (parameters) => {
    if (parameters.length > 0) statement.bind(parameters);
    const rows: unknown[][] = [];
    while (statement.step()) rows.push(statement.get([]));
    statement.reset();
    return rows;
  };
}

/** Straight through the exports, without the checks and conversions that slow small queries. */
function prepareRaw({ capi, wasm }: Sqlite3Static, db: Database, sql: string): (parameters: number[]) => Rows {
  const { pointer: statement = 0, columnCount } = db.prepare(sql);
  const c: CApi = wasm.exports;
  function readCell(column: number): unknown {
    const type = c.sqlite3_column_type(statement, column);
    if (type === capi.SQLITE_NULL) return null;
    if (type === capi.SQLITE_TEXT) return wasm.cstrToJs(c.sqlite3_column_text(statement, column));
    return c.sqlite3_column_double(statement, column);
  }
  return (parameters) => {
    for (let index = 0; index < parameters.length; index++) c.sqlite3_bind_int(statement, index + 1, parameters[index]);
    const rows: unknown[][] = [];
    while (c.sqlite3_step(statement) === capi.SQLITE_ROW) {
      const row: unknown[] = [];
      for (let column = 0; column < columnCount; column++) row.push(readCell(column));
      rows.push(row);
    }
    const status = c.sqlite3_reset(statement);
    if (status !== capi.SQLITE_OK) db.checkRc(status);
    return rows;
  };
}

/** In memory, with every index and with statistics. */
export async function loadSqliteWasm({ tables, indexes }: Dataset, isRaw = false): Promise<Engine> {
  const prepare: Prepare = isRaw ? prepareRaw : prepareObject;
  const sqlite = await startSqlite();
  const db = new sqlite.oo1.DB(':memory:');
  db.exec('PRAGMA temp_store = MEMORY');
  for (const table of tables) await loadCsv(db.exec(table.definition), table);
  db.exec([...indexes, 'ANALYZE'].join(';\n'));
  return {
    name: isRaw ? 'raw SQLite-Wasm' : 'SQLite-Wasm',
    version: sqlite.version.libVersion,
    async query(sql) {
      const rows = prepare(sqlite, db, sql)([]);
      return () => rows;
    },
    async prepareRead(sql) {
      const execute = prepare(sqlite, db, sql);
      return (parameters) => parameters.map(execute);
    },
    async prepareWrite(sql) {
      const execute = prepare(sqlite, db, sql);
      return (parameters) =>
        parameters.map((row) => {
          execute(row);
          return db.changes();
        });
    },
    close: () => db.close(),
  };
}
