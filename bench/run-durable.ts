import { mkdirSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { open as openFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { open } from 'morseldb';
import { makeDataset } from './dataset.js';
import { loadNativeDuckDb } from './engines/duckdb-native.js';
import { answersOf } from './engines/engine.js';
import { loadMorselDb } from './engines/morseldb.js';
import { openNativeSqlite } from './engines/sqlite-native.js';
import { formatRatio, formatTarget, formatTime, geometricMean, printHeading, printTable } from './report.js';
import { checkedTime } from './run-workload.js';
import { singleTime } from './timing.js';
import { ROOT } from './workload.js';

const COMMITS = 1000;
const WRITERS = 100;
/** The contenders take turns, and each counts with its best round. V8 is still compiling during the first six or so. */
const ROUNDS = 15;
const TABLE = 'CREATE TABLE events (id INTEGER PRIMARY KEY, kind VARCHAR, amount DOUBLE)';
const INSERT = 'INSERT INTO events VALUES (?, ?, ?)';

interface Contender {
  commit(id: number): unknown;
  /** Resolves to the number of commits that it holds. */
  close(): Promise<unknown>;
}

async function morselDb(path?: string): Promise<Contender> {
  const db = await open({ path, threads: 1 });
  await db.exec(TABLE);
  const insert = await db.prepare(INSERT);
  return {
    commit: (id) => insert.exec([id, 'sale', id / 4]),
    async close() {
      const last = path ? await db.close().then(() => open(path)) : db;
      return (await last.rows('SELECT count(*) AS n FROM events').finally(() => last.close()))[0].n;
    },
  };
}

function sqlite(path: string): Contender {
  const db = openNativeSqlite(path);
  db.exec(TABLE);
  const insert = db.prepare(INSERT);
  return {
    commit: (id) => insert.run(id, 'sale', id / 4),
    async close() {
      const { n } = db.prepare('SELECT count(*) AS n FROM events').get();
      db.close();
      return n;
    },
  };
}

/** The least that a durable commit can cost a thread that must not block: a small write over zeros, and a flush. */
async function bareFlush(path: string): Promise<Contender> {
  const record = new Uint8Array(256).fill(1);
  const file = await openFile(path, 'w');
  await file.write(new Uint8Array(COMMITS * record.length));
  let count = 0;
  return {
    commit: () => file.write(record, 0, record.length, (count++ % COMMITS) * record.length).then(() => file.datasync()),
    close: () => file.close().then(() => count),
  };
}

/** A commit in memory, and then a bare flush. Each part is slower than by itself, since the thread has slept in between. */
async function memoryAndFlush(path: string): Promise<Contender> {
  const [memory, flush] = [await morselDb(), await bareFlush(path)];
  return {
    commit: (id) => (memory.commit(id) as Promise<unknown>).then(() => flush.commit(id)),
    close: () => flush.close().then(memory.close),
  };
}

/** Microseconds for each commit, when so many writers each wait for their own commit before they make the next. */
async function commitTimes(contenders: readonly Contender[], writerCount: number): Promise<number[]> {
  const best = contenders.map(() => Infinity);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [number, { commit }] of contenders.entries()) {
      const write = async (_: unknown, writer: number): Promise<void> => {
        for (let id = writer; id < COMMITS; id += writerCount) await commit(round * COMMITS + id);
      };
      const time = await singleTime(() => Promise.all(Array.from({ length: writerCount }, write)));
      best[number] = Math.min(best[number], (time * 1000) / COMMITS);
    }
  }
  for (const { close } of contenders) if ((await close()) !== ROUNDS * COMMITS) throw new Error('Commits are missing');
  return best;
}

async function runCommits(folder: string): Promise<void> {
  printHeading('durable: one-row commits to a file, beside better-sqlite3 (WAL, synchronous = FULL)');
  const at = (name: string): string => join(folder, name);
  const alone = [await morselDb(at('one.db')), sqlite(at('one.sqlite')), await morselDb(), await bareFlush(at('bare'))];
  const [own, peer, inMemory, flush, both] = await commitTimes([...alone, await memoryAndFlush(at('both'))], 1);
  const [shared, peerShared] = await commitTimes([await morselDb(at('many.db')), sqlite(at('many.sqlite'))], WRITERS);
  printTable(
    ['writers', 'morseldb µs', 'better-sqlite3 µs', 'vs better-sqlite3'],
    [
      ['1', formatTime(own), formatTime(peer), formatTarget(peer / own, 1)],
      [String(WRITERS), formatTime(shared), formatTime(peerShared), formatTarget(peerShared / shared, 3)],
    ],
  );
  const parts = `the commit in memory (${formatTime(inMemory)} µs) and a bare flush (${formatTime(flush)} µs)`;
  console.log(`\nOne writer's speed against ${parts}: ${formatTarget((inMemory + flush) / own, 1)}`);
  console.log(`Against those two done in turn (${formatTime(both)} µs): ${formatRatio(both / own)}`);
}

async function runTpch(folder: string, scale: number): Promise<void> {
  printHeading(`durable: tpch at scale ${scale} in a file, beside the same in memory`);
  const dataset = await makeDataset('tpch', scale);
  const path = join(folder, 'tpch.db');
  const loadTimes = [Infinity, Infinity];
  for (let round = 0; round < 3; round++) {
    rmSync(path, { force: true });
    for (const [number, options] of [{}, { path }].entries()) {
      const load = async (): Promise<void> =>
        (await loadMorselDb(await open({ ...options, threads: 1 }), dataset)).close();
      loadTimes[number] = Math.min(loadTimes[number], await singleTime(load));
    }
  }
  const opening = open({ path, threads: 1 });
  const reopenTime = await singleTime(() => opening);
  const stored = await loadMorselDb(await opening, { ...dataset, tables: [], indexes: [] });
  const inMemory = await loadMorselDb(await open({ threads: 1 }), dataset);
  const oracle = await loadNativeDuckDb(dataset);
  const ratios: number[] = [];
  let coldTime = 0;
  for (const query of dataset.queries) {
    const expected = await answersOf(oracle, query);
    coldTime += await singleTime(() => answersOf(stored, query));
    await answersOf(inMemory, query);
    ratios.push((await checkedTime(inMemory, query, expected)) / (await checkedTime(stored, query, expected)));
  }
  for (const engine of [oracle, stored, inMemory]) await engine.close();
  printTable(
    ['measure', 'result', 'target'],
    [
      ['load in memory, ms', formatTime(loadTimes[0]), ''],
      ['load into a file and close, ms', formatTime(loadTimes[1]), ''],
      ['  as a multiple', formatRatio(loadTimes[1] / loadTimes[0]), 'at most 1.3x'],
      ['the file, MB', formatTime(statSync(path).size / 1e6), ''],
      ['reopen, ms', formatTime(reopenTime), 'under 50'],
      ['first pass over all queries, ms', formatTime(coldTime), ''],
      ['warm speed against memory, geometric mean', formatRatio(geometricMean(ratios)), '1x'],
    ],
  );
}

/** The files lie under build/, since a temporary folder is often in memory. */
export async function runDurable(scale: number): Promise<void> {
  const build = fileURLToPath(new URL('build/', ROOT));
  mkdirSync(build, { recursive: true });
  const folder = mkdtempSync(join(build, 'durable-'));
  try {
    await runCommits(folder);
    await runTpch(folder, scale);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
