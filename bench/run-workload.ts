import { open } from 'morseldb';
import { checkAnswers, type Rows } from './answers.js';
import type { Series } from './chart.js';
import { type Dataset, makeDataset, type Query, withoutKeys } from './dataset.js';
import { loadNativeDuckDb } from './engines/duckdb-native.js';
import { loadDuckDbWasm } from './engines/duckdb-wasm.js';
import { answersOf, type Engine, preparePass } from './engines/engine.js';
import { loadMorselDb } from './engines/morseldb.js';
import { loadSqliteWasm } from './engines/sqlite-wasm.js';
import { formatRatio, formatTarget, formatTime, geometricMean, printHeading, printTable } from './report.js';
import { bestTime, singleTime } from './timing.js';

async function loadOnThreads(threads: number, dataset: Dataset): Promise<Engine> {
  const db = await open({ threads });
  await db.ready;
  return loadMorselDb(db, dataset);
}

/** All but one run on one thread. */
export const ENGINES = {
  morseldb: (dataset: Dataset): Promise<Engine> => loadOnThreads(1, dataset),
  'morseldb-2': (dataset: Dataset): Promise<Engine> => loadOnThreads(2, dataset),
  'sqlite-wasm': loadSqliteWasm,
  'sqlite-raw': (dataset: Dataset): Promise<Engine> => loadSqliteWasm(dataset, true),
  'duckdb-wasm': loadDuckDbWasm,
  duckdb: loadNativeDuckDb,
};

export type EngineName = keyof typeof ENGINES;

export interface Comparison {
  readonly workload: string;
  /** The ratios are to the first of these that runs. */
  readonly engines: readonly EngineName[];
  /** DuckDB is at its fastest without keys, where no statement needs them. */
  readonly peersWithoutKeys?: boolean;
  /** Queries that are shown, but left out of the geometric mean. */
  readonly outsideMean?: readonly string[];
  /** How many times a peer's speed morseldb should reach in the mean: of the queries, and of their variations. */
  readonly targets?: Partial<Record<EngineName, readonly [queries: number, variations: number]>>;
}

/** Milliseconds for a pass. A read is checked before it is timed; a write, by the rows it changed, after its only pass. */
export async function checkedTime(engine: Engine, query: Query, expected: readonly Rows[]): Promise<number> {
  const pass = await preparePass(engine, query);
  let answers = (): Rows[] => [];
  const firstTime = await singleTime(async () => {
    answers = await pass();
  });
  checkAnswers(engine.name, query, answers(), expected);
  return query.writes ? firstTime : bestTime(pass);
}

interface Timing {
  readonly query: Query;
  /** For each engine. */
  readonly times: readonly number[];
}

function printTimings(
  { engines: names, outsideMean = [], targets }: Comparison,
  engines: readonly Engine[],
  timings: readonly Timing[],
  areVariations: boolean,
): void {
  const peers = engines.slice(1);
  const ratiosOf = ({ times: [own, ...others] }: Timing): number[] => others.map((time) => time / own);
  printTable(
    ['query', 'executions', ...engines.map(({ name }) => `${name} ms`), ...peers.map(({ name }) => `vs ${name}`)],
    timings.map((timing) => [
      timing.query.name,
      String(timing.query.parameters?.length ?? 1),
      ...timing.times.map(formatTime),
      ...ratiosOf(timing).map(formatRatio),
    ]),
  );
  const counted = timings.filter(({ query }) => !outsideMean.includes(query.name));
  const without = counted.length < timings.length ? ` (without ${outsideMean.join(', ')})` : '';
  if (peers.length > 0) console.log(`\nSpeed of ${engines[0].name}, geometric mean of ${counted.length}${without}:`);
  for (const [peer, { name }] of peers.entries()) {
    const mean = geometricMean(counted.map((timing) => ratiosOf(timing)[peer]));
    const target = names[0] === 'morseldb' ? targets?.[names[peer + 1]]?.[Number(areVariations)] : undefined;
    const gain = names[peer + 1] === 'morseldb-2' ? `, so a second thread gains ${formatRatio(1 / mean)}` : '';
    console.log(`  vs ${name}: ${target ? formatTarget(mean, target) : formatRatio(mean)}${gain}`);
  }
  console.log();
}

/** The engines take turns at each query, so that a slow spell of the machine falls on them alike. */
async function timeQueries(queries: readonly Query[], engines: readonly Engine[], oracle: Engine): Promise<Timing[]> {
  const timings: Timing[] = [];
  for (const query of queries) {
    const expected = await answersOf(oracle, query);
    const times: number[] = [];
    for (const engine of engines) times.push(await checkedTime(engine, query, expected));
    timings.push({ query, times });
  }
  return timings;
}

function seriesOf(
  { workload, engines: names, outsideMean = [], targets = {} }: Comparison,
  engines: readonly Engine[],
  timings: readonly Timing[],
): Series[] {
  const counted = timings.filter(({ query }) => !outsideMean.includes(query.name));
  return names.flatMap((name, peer) =>
    name in targets && names[0] === 'morseldb'
      ? { workload, peer: engines[peer].name, ratios: counted.map(({ times }) => times[peer] / times[0]) }
      : [],
  );
}

/** Gives the ratios to the peers that it has a target for. */
export async function runWorkload(comparison: Comparison, scale: number): Promise<Series[]> {
  printHeading(`${comparison.workload} at scale ${scale}: the time of a pass over all executions`);
  const dataset = await makeDataset(comparison.workload, scale);
  const peerDataset = comparison.peersWithoutKeys ? withoutKeys(dataset) : dataset;
  const oracle = await loadNativeDuckDb(peerDataset);
  const engines: Engine[] = [];
  const loadTimes: number[] = [];
  for (const name of comparison.engines) {
    const load = async (): Promise<number> =>
      engines.push(await ENGINES[name](name.startsWith('morseldb') ? dataset : peerDataset));
    loadTimes.push(await singleTime(load));
  }
  console.log(engines.map(({ name, version }) => `${name} ${version}`).join(', '));
  console.log(`Answers are checked against native DuckDB ${oracle.version}\n`);

  const timings = await timeQueries(dataset.queries, engines, oracle);
  printTimings(comparison, engines, timings, false);
  printTable(
    ['engine', 'start and load ms', 'peak linear memory MB'],
    engines.map(({ name, peakBytes }, engine) => [
      name,
      formatTime(loadTimes[engine]),
      peakBytes ? (peakBytes() / 1e6).toFixed(0) : '-',
    ]),
  );
  if (dataset.variations.length > 0) {
    printHeading(`${comparison.workload}: queries of other shapes over the same tables`);
    printTimings(comparison, engines, await timeQueries(dataset.variations, engines, oracle), true);
  }
  for (const engine of [oracle, ...engines]) await engine.close();
  return seriesOf(comparison, engines, timings);
}
