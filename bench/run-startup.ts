import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { formatTarget, formatTime, printHeading, printTable } from './report.js';
import { ROOT } from './workload.js';

const SQL = "SELECT k, sum(n)::INTEGER AS n FROM (VALUES ('a', 1), ('b', 2), ('a', 3)) t(k, n) GROUP BY k ORDER BY k";
const ANSWER = '[{"k":"a","n":4},{"k":"b","n":2}]';
const RUNS = 9;
const TARGET = 8;

const script = (file: string): string[] => [fileURLToPath(new URL(`bench/startup/${file}`, ROOT)), SQL];

const PROGRAMS: Record<string, string[]> = {
  'Node alone': ['--print', JSON.stringify(ANSWER)],
  morseldb: script('morseldb.js'),
  'DuckDB-Wasm': script('duckdb-wasm.cjs'),
};

async function timeToRows(args: readonly string[]): Promise<number> {
  const start = performance.now();
  // Variables such as NODE_OPTIONS and NODE_EXTRA_CA_CERTS slow every start of Node.
  const child = spawn(process.execPath, args, { env: {}, stdio: ['ignore', 'pipe', 'inherit'] });
  const closed = once(child, 'close');
  const [printed] = await Promise.race([once(child.stdout, 'data'), closed]);
  const time = performance.now() - start;
  await closed;
  if (String(printed).trim() !== ANSWER) throw new Error(`${args[0]} printed ${printed}`);
  return time;
}

/** Each engine with its defaults, in a new process. The programs take turns, so that noise falls on all alike. */
export async function runStartup(): Promise<void> {
  const times: number[][] = Object.keys(PROGRAMS).map(() => []);
  for (let run = 0; run < RUNS; run++)
    for (const [at, args] of Object.values(PROGRAMS).entries()) times[at].push(await timeToRows(args));
  const medians = times.map((runs) => runs.sort((a, b) => a - b)[RUNS >> 1]);
  printHeading(`From process start to first rows, the median of ${RUNS} runs`);
  printTable(
    ['program', 'ms'],
    Object.keys(PROGRAMS).map((name, at) => [name, formatTime(medians[at])]),
  );
  console.log(`\nSooner than DuckDB-Wasm: ${formatTarget(medians[2] / medians[1], TARGET)}`);
}
