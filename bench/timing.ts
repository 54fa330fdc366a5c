import { Bench, type BenchOptions } from 'tinybench';

async function shortestTime(work: () => unknown, options: BenchOptions): Promise<number> {
  const bench = new Bench({ time: 0, warmupTime: 0, throws: true, ...options });
  bench.add('work', async () => void (await work()), { async: true });
  const [{ result }] = await bench.run();
  if (result.state !== 'completed') throw new Error(`The measurement ended as ${result.state}`);
  return result.latency.min;
}

/** The best of three warm passes, in milliseconds. */
export function bestTime(work: () => unknown): Promise<number> {
  return shortestTime(work, { warmupIterations: 1, iterations: 3 });
}

/** For work that cannot be repeated. */
export function singleTime(work: () => unknown): Promise<number> {
  return shortestTime(work, { warmup: false, iterations: 1 });
}

/** What the process has used so far, in milliseconds. */
export function cpuTime(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}
