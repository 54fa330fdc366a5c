import { open } from 'morseldb';
import { formatRatio, formatTime, printHeading, printTable } from '../report.js';
import { cpuTime } from '../timing.js';
import { KEY_ORDERS, type KeyOrder, keyedRows } from './keys.js';

const SMALL_ROWS = 100_000;
const GROWTH = 10;
/** Only the small size fits the processor's caches, and hash tables grow by doubling. Quadratic growth is still far over. */
const ALLOWANCE = 2;
const PASSES = 3;

interface Operation {
  readonly sql: string;
  readonly setup?: string;
  /** What its plan must show, lest another method be measured. */
  readonly operator?: string;
}

const OUTER = 'CREATE TABLE u (k BIGINT PRIMARY KEY); INSERT INTO u SELECT id FROM t';
const JOIN = 'SELECT sum(t.id) FROM u LEFT JOIN t ON t.k = u.k';
const SEMI_JOIN = 'SELECT count(*) FROM t a SEMI JOIN t b ON b.k = a.k';
const joinBy = (method: string): string => `${OUTER}; CREATE INDEX by_k ON t (k); SET join_method = '${method}'`;

/** With any order of the keys of `t`, the output of each grows no faster than `t`. */
const OPERATIONS: Record<string, Operation> = {
  load: { sql: 'CREATE OR REPLACE TABLE w (id BIGINT, k BIGINT, PRIMARY KEY (k, id)); INSERT INTO w FROM t' },
  'index build': { sql: 'DROP INDEX IF EXISTS by_k; CREATE INDEX by_k ON t (k)' },
  group: { sql: 'SELECT k, sum(id) FROM t GROUP BY k' },
  median: { sql: 'SELECT median(k) FROM t' },
  sort: { sql: 'FROM t ORDER BY k' },
  window: { sql: 'SELECT rank() OVER w, max(id) OVER (w ROWS 1000 PRECEDING) FROM t WINDOW w AS (ORDER BY k)' },
  'index join': { setup: joinBy('index'), sql: JOIN, operator: 'IndexNestedLoopJoin' },
  'merge join': { setup: joinBy('merge'), sql: JOIN, operator: 'MergeJoin' },
  'hash join': { setup: `${OUTER}; SET join_method = 'hash'`, sql: JOIN, operator: 'HashJoin' },
  'index semi join': { setup: joinBy('index'), sql: SEMI_JOIN, operator: 'IndexNestedLoopJoin' },
  'hash semi join': { setup: "SET join_method = 'hash'", sql: SEMI_JOIN, operator: 'HashJoin' },
  'nested loop join': { sql: 'SELECT count(*) FROM t JOIN range(8) ON k > range', operator: 'NestedLoopJoin' },
};

interface Cost {
  readonly time: number;
  readonly mebibytes: number;
}

async function measure({ sql, setup = '', operator }: Operation, order: KeyOrder, rows: number): Promise<Cost> {
  const db = await open({ threads: 1 });
  await db.exec(`CREATE TABLE t AS ${keyedRows(order, rows)}; ${setup}`);
  if (operator) {
    const [{ plan }] = await db.rows(`EXPLAIN ${sql}`);
    if (!String(plan).includes(operator)) throw new Error(`No ${operator} in the plan of ${sql}:\n${plan}`);
  }
  let time = Infinity;
  for (let pass = 0; pass < PASSES; pass++) {
    const [clock, cpu] = [performance.now(), cpuTime()];
    await db.exec(sql);
    // The clock also counts other processes, and the process's time its other threads.
    time = Math.min(time, performance.now() - clock, cpuTime() - cpu);
  }
  const mebibytes = db.memory().peak / 2 ** 20;
  await db.close();
  return { time, mebibytes };
}

/** How time and memory grow with the rows, whatever the order of their keys. */
export async function runScaling(scale: number): Promise<void> {
  const rows = Math.max(10, Math.round(SMALL_ROWS * scale));
  const nLogN = (GROWTH * Math.log(rows * GROWTH)) / Math.log(rows);
  printHeading(
    `scaling from ${rows} to ${rows * GROWTH} rows, on one thread: n log n is ${formatRatio(nLogN)}, and over ` +
      `${ALLOWANCE} times that is flagged. Memory is the database's peak, with its tables`,
  );
  const body: string[][] = [];
  for (const [name, operation] of Object.entries(OPERATIONS)) {
    for (const order of Object.keys(KEY_ORDERS) as KeyOrder[]) {
      // The large size first, so that the small one is not charged for compiling.
      const large = await measure(operation, order, rows * GROWTH);
      const small = await measure(operation, order, rows);
      const [time, memory] = [large.time / small.time, large.mebibytes / small.mebibytes];
      body.push([
        `${name}, ${order}`,
        ...[formatTime(small.time), formatTime(large.time), formatRatio(time)],
        ...[small.mebibytes.toFixed(1), large.mebibytes.toFixed(1), formatRatio(memory)],
        Math.max(time, memory) > nLogN * ALLOWANCE ? 'TOO STEEP' : '',
      ]);
    }
  }
  printTable(['operation, keys', 'small ms', 'large ms', 'ratio', 'small MiB', 'large MiB', 'ratio', ''], body);
}
