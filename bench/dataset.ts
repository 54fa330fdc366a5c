import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type DuckDBConnection, DuckDBInstance, version } from '@duckdb/node-api';
import { ROOT, readWorkload, type Workload, type WorkloadQuery } from './workload.js';

export interface Query extends WorkloadQuery {
  /** A row for each execution. */
  readonly parameters?: readonly number[][];
}

export interface Table {
  readonly name: string;
  readonly definition: string;
  readonly csv: string;
}

/** A workload at one scale. */
export interface Dataset {
  readonly tables: readonly Table[];
  readonly indexes: readonly string[];
  readonly queries: readonly Query[];
  readonly variations: readonly Query[];
}

export function openDuckDb(options: Record<string, string> = {}): Promise<DuckDBInstance> {
  return DuckDBInstance.create(':memory:', {
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
    ...options,
  });
}

function quote(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

export function copyFromCsv({ name, csv }: Table): string {
  return `COPY ${name} FROM ${quote(csv)} (HEADER)`;
}

/** The same rows, in tables that have no primary key. */
export function withoutKeys(dataset: Dataset): Dataset {
  const tables = dataset.tables.map((table) => ({
    ...table,
    definition: table.definition.replace(/,\s*PRIMARY KEY \([^)]*\)/, '').replace('PRIMARY KEY', 'NOT NULL'),
  }));
  return { ...dataset, tables, indexes: [] };
}

/** Named for all that decides the rows, which includes DuckDB's `hash`. */
function cacheFolder({ name, generator }: Workload, scale: number): string {
  const digest = createHash('sha256')
    .update([version(), ...generator].join())
    .digest('hex');
  return fileURLToPath(new URL(`build/data/${name}-${scale}-${digest.slice(0, 8)}`, ROOT));
}

async function saveCsv(generator: DuckDBConnection, { name, csv }: Table): Promise<void> {
  // An interrupted run must not leave half a file in the cache.
  const partial = `${csv}.${process.pid}`;
  await generator.run(`COPY ${name} TO ${quote(partial)} (FORMAT csv, HEADER)`);
  renameSync(partial, csv);
}

async function withParameters(generator: DuckDBConnection, query: WorkloadQuery): Promise<Query> {
  if (!query.parametersSql) return query;
  try {
    const rows = (await generator.runAndReadAll(query.parametersSql)).getRows();
    if (rows.flat().includes(null)) throw new Error('One is NULL');
    return { ...query, parameters: rows.map((row) => row.map(Number)) };
  } catch (cause) {
    throw new Error(`Cannot make the parameters of ${query.name}. Is the scale too small?`, { cause });
  }
}

/** Generates the CSV files, unless build/data has them, and the parameters. */
export async function makeDataset(name: string, scale: number): Promise<Dataset> {
  const workload = readWorkload(name);
  const folder = cacheFolder(workload, scale);
  const tables = workload.tables.map((table) => ({ ...table, csv: join(folder, `${table.name}.csv`) }));
  const missing = tables.filter(({ csv }) => !existsSync(csv));
  const instance = await openDuckDb();
  const generator = await instance.connect();
  try {
    await generator.run(`SET VARIABLE scale = ${scale}`);
    for (const statement of workload.generator) {
      if (missing.length > 0 || statement.startsWith('CREATE MACRO')) await generator.run(statement);
    }
    const queries: Query[] = [];
    for (const query of [...workload.queries, ...workload.variations])
      queries.push(await withParameters(generator, query));
    const variations = queries.splice(workload.queries.length);
    mkdirSync(folder, { recursive: true });
    for (const table of missing) await saveCsv(generator, table);
    return { tables, indexes: workload.indexes, queries, variations };
  } finally {
    generator.closeSync();
    instance.closeSync();
  }
}
