import { parseArgs } from 'node:util';
import { type Series, writeChart } from './chart.js';
import { runChromium } from './chromium/run-chromium.js';
import { runResponsiveness } from './growth/responsiveness.js';
import { runScaling } from './growth/scaling.js';
import { runFilter } from './kernels/filter.js';
import { runMerge } from './kernels/merge.js';
import { runProbe } from './kernels/probe.js';
import { printMachine } from './report.js';
import { runBatching } from './run-batching.js';
import { runDurable } from './run-durable.js';
import { runParquet } from './run-parquet.js';
import { runStartup } from './run-startup.js';
import { runWatches } from './run-watches.js';
import { type Comparison, ENGINES, runWorkload } from './run-workload.js';

interface Options {
  readonly scale: number;
  readonly skipped: readonly string[];
}

type Part = (options: Options) => Promise<void>;

const charted: Series[] = [];

function workload(comparison: Comparison): Part {
  return async ({ scale, skipped }) => {
    const engines = comparison.engines.filter((engine) => !skipped.includes(engine));
    if (engines.length > 0) charted.push(...(await runWorkload({ ...comparison, engines }, scale)));
  };
}

function analytics(name: string): Part {
  return workload({
    workload: name,
    engines: ['morseldb', 'morseldb-2', 'duckdb-wasm', 'duckdb'],
    peersWithoutKeys: true,
    targets: { duckdb: [2, 1.6], 'duckdb-wasm': [4, 2] },
  });
}

function besideNative(name: string, targets?: Comparison['targets']): Part {
  return workload({ workload: name, engines: ['morseldb', 'duckdb'], peersWithoutKeys: true, targets });
}

/** They run in this order. Typed-array loops are slower once the peers have run, which would flatter the kernels. */
const PARTS: Record<string, Part> = {
  async kernels() {
    for (const run of [runFilter, runProbe, runMerge]) await run();
  },
  batching: ({ scale }) => runBatching(scale),
  'index-join': workload({
    workload: 'index-join',
    engines: ['morseldb', 'sqlite-wasm', 'sqlite-raw', 'duckdb-wasm'],
    outsideMean: ['point'],
    targets: { 'sqlite-wasm': [12, 8] },
  }),
  live: workload({ workload: 'live', engines: ['morseldb', 'sqlite-wasm', 'duckdb-wasm', 'duckdb'] }),
  watches: ({ scale, skipped }) => runWatches(scale, skipped),
  durable: ({ scale }) => runDurable(scale),
  tpch: analytics('tpch'),
  dashboard: analytics('dashboard'),
  retail: besideNative('retail', { duckdb: [2, 1.6] }),
  weblog: besideNative('weblog', { duckdb: [2, 1.6] }),
  parquet: ({ scale }) => runParquet(scale),
  cliffs: besideNative('cliffs'),
  analyst: besideNative('analyst'),
  events: besideNative('events'),
  responsiveness: ({ scale }) => runResponsiveness(scale),
  scaling: ({ scale }) => runScaling(scale),
  chromium: ({ scale }) => runChromium(scale),
  startup: runStartup,
};

const DEFAULT_PARTS = [
  'kernels',
  'batching',
  'index-join',
  'live',
  'watches',
  'durable',
  'tpch',
  'dashboard',
  'retail',
  'weblog',
  'parquet',
  'cliffs',
  'analyst',
  'events',
  'startup',
];

const PEERS = [...Object.keys(ENGINES), 'perspective'];

const USAGE = `Usage: npm run bench -- [part ...] [--scale N] [--skip engine ...]

  part           ${Object.keys(PARTS).join(', ')}; by default ${DEFAULT_PARTS.join(', ')}
  --scale N      the size of a workload's tables, 1 by default; the kernels have one size
  --skip engine  leaves out one of ${PEERS.join(', ')}; may be repeated`;

function parseCommand(): Options & { parts: string[]; help: boolean } {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { scale: { type: 'string' }, skip: { type: 'string', multiple: true }, help: { type: 'boolean' } },
  });
  const { scale = '1', skip: skipped = [], help = false } = values;
  if (!(Number(scale) > 0 && Number(scale) < Infinity))
    throw new Error(`The scale must be a positive number, not ${scale}`);
  for (const part of positionals) if (!Object.hasOwn(PARTS, part)) throw new Error(`Unknown part ${part}\n\n${USAGE}`);
  for (const engine of skipped) if (!PEERS.includes(engine)) throw new Error(`Unknown engine ${engine}\n\n${USAGE}`);
  return { parts: positionals.length > 0 ? positionals : DEFAULT_PARTS, scale: Number(scale), skipped, help };
}

async function main(): Promise<void> {
  const { parts, help, ...options } = parseCommand();
  if (help) return console.log(USAGE);
  printMachine();
  for (const [name, run] of Object.entries(PARTS)) if (parts.includes(name)) await run(options);
  if (charted.length > 0) writeChart(charted);
}

// Caught here, since DuckDB-Wasm installs handlers of its own for errors that nothing catches.
await main().catch((error: unknown) => {
  console.error(error);
  process.exit(1);
});
