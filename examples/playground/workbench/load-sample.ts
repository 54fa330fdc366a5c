import type { CallOptions, Database } from 'morseldb';
import { fetchSample } from '../page.js';
import type { Sample } from './samples.js';

export const SAMPLE_SCHEMA = 'samples';
/** This comment tells a sample's table from one that the user made or replaced. */
const MARK = 'A sample from vega-datasets';

/** Lets `FROM weather` find the sample, as long as the user has no table of that name. */
export async function addSamplesToPath(db: Database): Promise<void> {
  const found = await db.sql`FROM duckdb_schemas() WHERE schema_name = ${SAMPLE_SCHEMA}`;
  const [{ path }] = await db.rows<{ path: string }>("SELECT current_setting('search_path') AS path");
  if (found.length > 0 && !path) await db.exec(`SET search_path = 'main,${SAMPLE_SCHEMA}'`);
}

/** The first schema in which the user has none of these names, and which of them are there already. */
async function findPlace(db: Database, names: string[]): Promise<{ schema: string; loaded: string[] }> {
  const taken = await db.sql<{ schema: string; name: string; isSample: boolean }>`
    SELECT lower(schema_name) AS "schema", lower(table_name) AS name, comment IS NOT DISTINCT FROM ${MARK} AS isSample
    FROM (SELECT schema_name, table_name, comment FROM duckdb_tables()
          UNION ALL SELECT schema_name, view_name, NULL FROM duckdb_views())
    WHERE lower(table_name) IN ${names}`;
  for (let number = 1; ; number++) {
    const schema = number === 1 ? SAMPLE_SCHEMA : `${SAMPLE_SCHEMA}_${number}`;
    const there = taken.filter((table) => table.schema === schema);
    if (there.every(({ isSample }) => isSample)) return { schema, loaded: there.map(({ name }) => name) };
  }
}

/** Loads those of its tables that are missing, and gives its query. */
export async function loadSample(db: Database, { tables, sql }: Sample, options: CallOptions): Promise<string> {
  const { schema, loaded } = await findPlace(db, Object.keys(tables));
  for (const [name, file] of Object.entries(tables)) {
    if (loaded.includes(name)) continue;
    // The name of a dropped file has no slash.
    const path = `samples/${file}`;
    db.register(path, await fetchSample(file, options.signal));
    const load = `
      BEGIN;
      CREATE SCHEMA IF NOT EXISTS ${schema};
      CREATE TABLE ${schema}.${name} AS FROM '${path}';
      COMMENT ON TABLE ${schema}.${name} IS '${MARK}';
      COMMIT`;
    await db.exec(load, [], options).finally(() => db.unregister(path));
  }
  await addSamplesToPath(db);
  return sql(schema);
}
