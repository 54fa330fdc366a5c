import { existsSync, renameSync } from 'node:fs';
import { copyFromCsv, type Dataset, makeDataset, openDuckDb, type Query, type Table } from './dataset.js';
import { answersOf, type Engine } from './engines/engine.js';
import { formatRatio, formatTarget, formatTime, geometricMean, printHeading, printTable } from './report.js';
import { checkedTime, ENGINES } from './run-workload.js';
import { bestTime } from './timing.js';

/** Of native DuckDB's speed on one thread, and the gain from a second thread. */
const TARGETS = { inPlace: 0.8, loaded: 1, secondThread: 1.6 };

/** Has DuckDB write the table as it does by default, beside its CSV file. */
async function parquetOf(table: Table): Promise<string> {
  const path = table.csv.replace(/csv$/, 'parquet');
  if (existsSync(path)) return path;
  const instance = await openDuckDb();
  const connection = await instance.connect();
  const partial = `${path}.${process.pid}`;
  await connection.run(
    `${table.definition}; ${copyFromCsv(table)}; COPY ${table.name} TO '${partial}' (FORMAT parquet)`,
  );
  connection.closeSync();
  instance.closeSync();
  renameSync(partial, path);
  return path;
}

/** morseldb and DuckDB on one thread, and then both on two. */
async function startEngines(dataset: Dataset): Promise<Engine[]> {
  const empty = { ...dataset, tables: [], indexes: [] };
  const names = ['morseldb', 'duckdb', 'morseldb-2', 'duckdb'] as const;
  const engines = await Promise.all(names.map((name) => ENGINES[name](empty)));
  await engines[3].query('SET threads = 2');
  return engines;
}

function printTimes(rows: readonly (readonly [name: string, times: readonly number[]])[], target: number): void {
  const header = ['morseldb ms', 'DuckDB ms', 'morseldb on 2 ms', 'DuckDB on 2 ms', 'vs DuckDB', 'second thread'];
  printTable(
    ['query', ...header],
    rows.map(([name, times]) => [
      name,
      ...times.map(formatTime),
      formatRatio(times[1] / times[0]),
      formatRatio(times[0] / times[2]),
    ]),
  );
  const mean = (slow: number, fast: number): number =>
    geometricMean(rows.map(([, times]) => times[slow] / times[fast]));
  console.log(`\nGeometric mean of ${rows.length}:`);
  console.log(`  vs DuckDB on one thread: ${formatTarget(mean(1, 0), target)}, and on two: ${formatRatio(mean(3, 2))}`);
  const gain = target === TARGETS.inPlace ? formatTarget(mean(0, 2), TARGETS.secondThread) : formatRatio(mean(0, 2));
  console.log(`  a second thread gains ${gain}, and gains DuckDB ${formatRatio(mean(1, 3))}`);
}

async function timeQueries(queries: readonly Query[], engines: readonly Engine[]): Promise<void> {
  const rows: [string, number[]][] = [];
  for (const query of queries) {
    const expected = await answersOf(engines[3], query);
    const times: number[] = [];
    for (const engine of engines) times.push(await checkedTime(engine, query, expected));
    rows.push([query.name, times]);
  }
  printTimes(rows, TARGETS.inPlace);
}

export async function runParquet(scale: number): Promise<void> {
  const dataset = await makeDataset('weblog', scale);
  const [table] = dataset.tables;
  const file = `'${await parquetOf(table)}'`;
  const engines = await startEngines(dataset);
  for (const engine of engines) await engine.query(`CREATE VIEW ${table.name} AS FROM ${file}`);
  printHeading(`weblog at scale ${scale} as one Parquet file, in place`);
  await timeQueries(dataset.queries, engines);
  printHeading('Queries of other shapes over the same file');
  await timeQueries(dataset.variations, engines);
  printHeading('Loading that file');
  const times: number[] = [];
  for (const engine of engines) {
    times.push(await bestTime(() => engine.query(`CREATE OR REPLACE TABLE loaded AS FROM ${file}`)));
    await engine.close();
  }
  printTimes([['CREATE TABLE AS', times]], TARGETS.loaded);
}
