import { existsSync, renameSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { checkAnswers, type Rows } from './answers.js';
import { copyFromCsv, type Dataset, makeDataset, openDuckDb, type Query, type Table } from './dataset.js';
import { answersOf, type Engine, preparePass } from './engines/engine.js';
import { SHAPES } from './parquet-shapes.js';
import { formatRatio, formatTarget, formatTime, geometricMean, printHeading, printTable } from './report.js';
import { ENGINES } from './run-workload.js';
import { bestTime, singleTime } from './timing.js';

/** Of native DuckDB's speed on one thread, and the gain from a second thread. */
const TARGETS = { inPlace: 0.8, loaded: 1, secondThread: 1.6 };

/** A query runs until it has had so long, but at least twice. A short one needs several runs to be compiled on each thread. */
const QUERY_MS = 200;
const MAX_RUNS = 10;
/** One in so many of the workload's variations is run. */
const VARIATION_STRIDE = 4;

/** Has DuckDB write a file or a folder, unless it is there. `setup` makes what the rows need. */
async function written(path: string, setup: string, rows: string, options = ''): Promise<string> {
  if (existsSync(path)) return path;
  const instance = await openDuckDb();
  const connection = await instance.connect();
  const partial = `${path}.${process.pid}`;
  await connection.run(`${setup}; COPY (${rows}) TO '${partial}' (FORMAT parquet${options && ', '}${options})`);
  connection.closeSync();
  instance.closeSync();
  renameSync(partial, path);
  return path;
}

/** The table as DuckDB writes it by default, beside its CSV file. */
function parquetOf(table: Table): Promise<string> {
  return written(
    table.csv.replace(/csv$/, 'parquet'),
    `${table.definition}; ${copyFromCsv(table)}`,
    `FROM ${table.name}`,
  );
}

async function queriesOfShapes(whole: string): Promise<Query[]> {
  const setup = `CREATE VIEW requests AS FROM '${whole}' WHERE seen < '2025-05-06'`;
  const queries: Query[] = [];
  for (const { name, rows, options, outputs } of SHAPES) {
    const path = await written(join(dirname(whole), `${name}.parquet`), setup, rows, options);
    const files = statSync(path).isDirectory() ? `${path}/*/*.parquet` : path;
    queries.push({ name, sql: `SELECT ${outputs} FROM '${files}'`, writes: false });
  }
  return queries;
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

/** The shortest of some runs, whose first is checked. */
async function timeOf(engine: Engine, query: Query, expected: readonly Rows[]): Promise<number> {
  const pass = await preparePass(engine, query);
  let answers = (): Rows[] => [];
  const run = async (): Promise<void> => {
    answers = await pass();
  };
  const times = [await singleTime(run)];
  checkAnswers(engine.name, query, answers(), expected);
  do times.push(await singleTime(run));
  while (times.length < MAX_RUNS && times.reduce((sum, time) => sum + time) - times[0] < QUERY_MS);
  return Math.min(...times);
}

async function timeQueries(queries: readonly Query[], engines: readonly Engine[]): Promise<void> {
  const rows: [string, number[]][] = [];
  for (const query of queries) {
    const expected = await answersOf(engines[3], query);
    const times: number[] = [];
    for (const engine of engines) times.push(await timeOf(engine, query, expected));
    rows.push([query.name, times]);
  }
  printTimes(rows, TARGETS.inPlace);
}

export async function runParquet(scale: number): Promise<void> {
  const dataset = await makeDataset('weblog', scale);
  const [table] = dataset.tables;
  const file = await parquetOf(table);
  const shapes = await queriesOfShapes(file);
  const engines = await startEngines(dataset);
  for (const engine of engines) await engine.query(`CREATE VIEW ${table.name} AS FROM '${file}'`);
  printHeading(`weblog at scale ${scale} as one Parquet file, in place`);
  await timeQueries(dataset.queries, engines);
  printHeading('Other queries over the same file');
  await timeQueries(
    dataset.variations.filter((_, at) => at % VARIATION_STRIDE === 0),
    engines,
  );
  printHeading('Files of other shapes');
  await timeQueries(shapes, engines);
  printHeading('Loading the first file');
  const times: number[] = [];
  for (const engine of engines) {
    times.push(await bestTime(() => engine.query(`CREATE OR REPLACE TABLE loaded AS FROM '${file}'`)));
    await engine.close();
  }
  printTimes([['CREATE TABLE AS', times]], TARGETS.loaded);
}
