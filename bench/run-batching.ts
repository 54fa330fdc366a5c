import { open } from 'morseldb';
import { makeDataset } from './dataset.js';
import { loadNativeDuckDb } from './engines/duckdb-native.js';
import { answersOf } from './engines/engine.js';
import { loadMorselDb } from './engines/morseldb.js';
import { formatTarget, formatTime, printHeading, printTable } from './report.js';
import { checkedTime } from './run-workload.js';

const QUERY = 'probe_10k';
const TARGET = 2;

/** The index join with its batches, against one outer row at a time. */
export async function runBatching(scale: number): Promise<void> {
  printHeading(`batching at scale ${scale}, on one thread: the default against join_batch_rows = 1`);
  const dataset = await makeDataset('index-join', scale);
  const query = dataset.queries.find(({ name }) => name === QUERY);
  if (!query) throw new Error(`index-join has no ${QUERY}`);
  const oracle = await loadNativeDuckDb(dataset);
  const expected = await answersOf(oracle, query);
  await oracle.close();

  const db = await open({ threads: 1 });
  const engine = await loadMorselDb(db, dataset);
  const batched = await checkedTime(engine, query, expected);
  await db.exec('SET join_batch_rows = 1');
  const unbatched = await checkedTime(engine, query, expected);
  await engine.close();
  printTable(
    ['query', 'batched ms', 'unbatched ms', 'ratio'],
    [[QUERY, formatTime(batched), formatTime(unbatched), formatTarget(unbatched / batched, TARGET)]],
  );
}
