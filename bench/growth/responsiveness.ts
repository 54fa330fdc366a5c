import { setImmediate as nextTurn } from 'node:timers/promises';
import { type Database, open } from 'morseldb';
import { formatTime, printHeading, printTable } from '../report.js';
import { cpuTime } from '../timing.js';
import { type LongCall, prepareLongCalls } from './long-calls.js';

const ROWS = 1_000_000;
const TARGET_MS = 50;
/** How far through a call it is cancelled. */
const CANCEL_POINTS = [0.2, 0.6];
const POINT_QUERIES = 200;

async function start(db: Database, { run }: LongCall, signal?: AbortSignal): Promise<void> {
  await (typeof run === 'string' ? db.exec(run, [], { signal }) : run({ signal }));
}

/** The time of the call, and the longest gap between two turns of the event loop, by the clock and by the processor. */
async function watch(db: Database, call: LongCall): Promise<{ time: number; gap: number; cpuGap: number }> {
  await db.exec(call.before ?? '');
  let [gap, cpuGap, isRunning] = [0, 0, true];
  const begin = performance.now();
  const beat = async (): Promise<void> => {
    while (isRunning) {
      const [clock, cpu] = [performance.now(), cpuTime()];
      await nextTurn();
      const elapsed = performance.now() - clock;
      gap = Math.max(gap, elapsed);
      // The process's time also counts the threads of the garbage collector and the compiler.
      cpuGap = Math.max(cpuGap, Math.min(elapsed, cpuTime() - cpu));
    }
  };
  await Promise.all([beat(), start(db, call).finally(() => (isRunning = false))]);
  return { time: performance.now() - begin, gap, cpuGap };
}

/** From when the abort is due, so that a timer that is held up counts. Undefined if the call ended before that. */
async function timeToCancel(db: Database, call: LongCall, delay: number): Promise<number | undefined> {
  await db.exec(call.before ?? '');
  const due = performance.now() + delay;
  const signal = AbortSignal.timeout(delay);
  await start(db, call, signal).catch((error: unknown) => {
    if (error !== signal.reason) throw error;
  });
  const late = performance.now() - due;
  return late >= 0 || signal.aborted ? Math.max(late, 0) : undefined;
}

/** Each is timed from the end of the one before, so its wait for the event loop counts. */
async function pointTimesBesideScan(db: Database): Promise<number[]> {
  await db.exec('CREATE TABLE points (id BIGINT PRIMARY KEY); INSERT INTO points SELECT id FROM t');
  const controller = new AbortController();
  const { signal } = controller;
  const scan = db.exec('SELECT sum(range % 7) FROM range(1000000000000)', [], { signal }).catch((error: unknown) => {
    if (!signal.aborted) throw error;
  });
  const times: number[] = [];
  for (let id = 0; id < POINT_QUERIES; id++) {
    const begin = performance.now();
    await nextTurn();
    await db.rows('FROM points WHERE id = ?', [id]);
    times.push(performance.now() - begin);
  }
  controller.abort();
  await scan;
  return times.sort((left, right) => left - right);
}

/** How long big calls hold the event loop, and how soon a signal stops them. */
export async function runResponsiveness(scale: number): Promise<void> {
  const rows = Math.ceil(ROWS * scale);
  printHeading(`responsiveness with ${rows} rows, on one thread: over ${TARGET_MS} ms is flagged`);
  const db = await open({ threads: 1 });
  const body: string[][] = [];
  for (const [name, call] of Object.entries(await prepareLongCalls(db, rows))) {
    const { time, gap, cpuGap } = await watch(db, call);
    const cancels: number[] = [];
    for (const point of CANCEL_POINTS) {
      const late = await timeToCancel(db, call, Math.floor(time * point));
      if (late !== undefined) cancels.push(late);
    }
    const cancel = cancels.length > 0 ? formatTime(Math.max(...cancels)) : '-';
    body.push([
      name,
      ...[time, gap, cpuGap].map(formatTime),
      cancel,
      Math.max(gap, ...cancels) > TARGET_MS ? 'SLOW' : '',
    ]);
  }
  printTable(['call', 'total ms', 'longest gap ms', 'by CPU time', 'cancel ms', ''], body);
  const times = await pointTimesBesideScan(db);
  const [median, longest] = [times[times.length >> 1], times[times.length - 1]].map(formatTime);
  console.log(`\nA point query beside a long scan: ${median} ms at the median, and ${longest} ms at most`);
  await db.close();
}
