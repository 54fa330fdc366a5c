import { expect, test } from 'vitest';
import { open } from '../../src/index.js';
import { arrays, compacted } from '../support/database.js';
import { applied, openOnDisk, SimulatedDisk } from '../support/simulated-disk.js';

// A workload runs once, and the disk notes each call. The power is then cut after each of those, in several ways: what
// has not been flushed is kept, dropped, torn or reordered. The expected states come from a database in memory.

const wide = (from, to) => `SELECT i, i * 7 % 1000, md5(i::VARCHAR) FROM range(${from}, ${to}) r(i)`;

/** The statements of an array are made at once, and so share a flush. */
const WORKLOAD = [
  'CREATE TABLE t (id INTEGER PRIMARY KEY, v INTEGER, s VARCHAR)',
  "INSERT INTO t VALUES (1, 1, 'one'), (2, NULL, NULL)",
  'CREATE SEQUENCE ids',
  "CREATE TABLE notes (id BIGINT DEFAULT nextval('ids'), tags VARCHAR[])",
  ["INSERT INTO notes (tags) VALUES (['a'])", 'UPDATE t SET v = 5', "INSERT INTO notes (tags) VALUES (['b', NULL])"],
  `INSERT INTO t ${wide(10, 3000)}`,
  'DELETE FROM t WHERE id % 10 = 3',
  'BEGIN; UPDATE t SET v = -v WHERE id < 20; DELETE FROM notes WHERE id = 1; CREATE VIEW w AS FROM t; COMMIT',
  'CREATE INDEX by_v ON t (v)',
  'reopen',
  `INSERT INTO t ${wide(3000, 12_000)}`,
  'ALTER TABLE notes ADD COLUMN n INTEGER DEFAULT 4',
  `CREATE TABLE big AS ${wide(0, 9000)}`,
  'DELETE FROM t WHERE id % 3 > 0',
  "INSERT OR REPLACE INTO t VALUES (1, 9, 'nine')",
  'DROP TABLE big',
  'INSERT INTO notes (tags) VALUES ([])',
  'CHECKPOINT',
  'UPDATE t SET s = s || s WHERE id < 100',
  'DELETE FROM notes',
];

async function stateOf(db) {
  const tables = (await arrays(db, 'SELECT table_name FROM information_schema.tables ORDER BY ALL')).flat();
  const counters = await arrays(db, 'SELECT last_value FROM duckdb_sequences()');
  const parts = [
    await arrays(db, 'SELECT sequence_name FROM duckdb_sequences()'),
    await arrays(db, 'SELECT index_name FROM duckdb_indexes()'),
  ];
  for (const table of tables)
    parts.push(table, await arrays(db, `SELECT count(*), bit_xor(hash(COLUMNS(*)))::VARCHAR FROM ${table}`));
  return `${JSON.stringify(parts)}\n${JSON.stringify(counters)}`;
}

/** A commit saves the sequences as they stand, and so with the numbers that the statements beside it have drawn. */
function statesOfCommit(number, states, commits) {
  const [rows] = states[number].split('\n');
  const last = commits.findLastIndex(({ madeAt }) => madeAt < commits[number - 1]?.resolvedAt) + 1;
  return states.slice(number, Math.max(number, last) + 1).map((later) => `${rows}\n${later.split('\n')[1]}`);
}

async function expectedStates() {
  const db = await open({ threads: 1 });
  const states = [await stateOf(db)];
  for (const sql of WORKLOAD.flat().filter((step) => step !== 'reopen'))
    states.push(await db.exec(sql).then(() => stateOf(db)));
  await db.close();
  return states;
}

/** The disk's history, and for each statement how many calls had begun when it was made, and when it resolved. */
async function record(options) {
  const disk = new SimulatedDisk();
  const commits = [];
  disk.history = [];
  let db = await openOnDisk(disk, options);
  for (const step of WORKLOAD) {
    if (step === 'reopen') db = await db.close().then(() => openOnDisk(disk, options));
    const run = async (sql) => {
      const commit = { madeAt: disk.history.length, resolvedAt: Infinity };
      commits.push(commit);
      await db.exec(sql);
      commit.resolvedAt = disk.history.length;
    };
    if (step !== 'reopen') await Promise.all([step].flat().map(run));
    await compacted(db);
  }
  await db.close();
  return { history: disk.history, commits };
}

/** A flush covers the calls that had resolved when it began. One that is under way at the cut covers none. */
function splitAt(history, cut, skippedFlush) {
  const flushes = history.filter(
    ({ kind, endedAt }, at) => kind === 'flush' && endedAt <= cut && at < cut && at !== skippedFlush,
  );
  const lastWhole = history.indexOf(flushes.findLast(({ only }) => !only));
  const writtenThrough = new Set(flushes.map(({ only }) => only));
  const lasts = (call) => call.endedAt <= lastWhole || writtenThrough.has(call);
  const calls = history.slice(0, cut).filter(({ kind }) => kind !== 'flush');
  return [calls.filter(lasts), calls.filter((call) => !lasts(call))];
}

/** The first part of a write is kept, and its end is as it was. */
const torn = (call, share) =>
  call.data ? { ...call, data: call.data.subarray(0, Math.floor(call.data.length * share)) } : call;
/** Only its end is kept. */
const beheaded = (call) =>
  call.data
    ? { ...call, position: call.position + (call.data.length >> 1), data: call.data.subarray(call.data.length >> 1) }
    : call;

const FATES = {
  'all are lost': () => [],
  'all are kept': (calls) => calls,
  'only the last is kept': (calls) => calls.slice(-1),
  'only the very start of the last is kept': (calls) => calls.slice(-1).map((call) => torn(call, 0.01)),
  'all are torn': (calls) => calls.map((call) => torn(call, 0.4)),
  'they land in reverse, and every other without its start': (calls) =>
    calls.map((call, at) => (at % 2 ? beheaded(call) : call)).reverse(),
};

async function stateAfter(calls, options) {
  const db = await openOnDisk(new SimulatedDisk(calls.reduce(applied, new Uint8Array(0))), options);
  try {
    return await stateOf(db);
  } finally {
    await db.close();
  }
}

/** The first fate of the unflushed calls that leaves a state which it must not, if there is one. */
async function faultAt({ history, commits }, states, cut, { skippedFlush = -1, mayLose = false } = {}) {
  const [flushed, unflushed] = splitAt(history, cut, skippedFlush);
  const resolved = mayLose ? 0 : commits.findLastIndex(({ resolvedAt }) => resolvedAt <= cut) + 1;
  const made = commits.filter(({ madeAt }) => madeAt < cut);
  const allowed = [...states.keys()]
    .slice(resolved, made.length + 1)
    .flatMap((number) => statesOfCommit(number, states, made));
  for (const [name, fate] of Object.entries(FATES).slice(0, unflushed.length > 0 ? undefined : 1)) {
    const state = await stateAfter([...flushed, ...fate(unflushed)], {}).catch((error) => error.message);
    if (!allowed.includes(state)) return `After call ${cut}, where ${name}: ${state}`;
  }
}

const states = await expectedStates();
const full = await record({});

test('a loss of power at any moment keeps every commit that had resolved, and none in part', async () => {
  expect(new Set(states).size).toBe(states.length - 1);
  for (let cut = 0; cut <= full.history.length; cut++) expect(await faultAt(full, states, cut)).toBeUndefined();
});

test('every one of the flushes is needed for that', async () => {
  const { history } = full;
  const flushes = history.flatMap(({ kind }, at) => (kind === 'flush' ? at : []));
  const needless = [];
  for (const [number, skippedFlush] of flushes.entries()) {
    let fault: string | undefined;
    for (let cut = skippedFlush + 1; !fault && cut <= (flushes[number + 1] ?? history.length); cut++)
      fault = await faultAt(full, states, cut, { skippedFlush });
    if (!fault) needless.push(skippedFlush);
  }
  expect(flushes.length).toBeGreaterThan(WORKLOAD.length);
  expect(needless).toEqual([]);
});

test('with relaxed durability the last commits may be lost, but the file is never damaged', async () => {
  const relaxed = await record({ durability: 'relaxed' });
  const flushesOf = ({ history }) => history.filter(({ kind }) => kind === 'flush').length;
  expect(flushesOf(relaxed)).toBeLessThan(flushesOf(full));
  for (let cut = 0; cut <= relaxed.history.length; cut++)
    expect(await faultAt(relaxed, states, cut, { mayLose: true })).toBeUndefined();
});

test('an owner that takes over from a killed one loses nothing to a later loss of power', async () => {
  const { history, commits } = full;
  // The kill comes between a header's write and its flush, so the new owner reads a header that may not last.
  const kills = history.flatMap(({ kind }, at) => (kind === 'flush' && history[at - 1].data?.length === 72 ? at : []));
  expect(kills.length).toBeGreaterThan(4);
  for (const kill of kills.slice(2, 6)) {
    const before = history.slice(0, kill);
    const disk = new SimulatedDisk(before.filter(({ kind }) => kind !== 'flush').reduce(applied, new Uint8Array(0)));
    disk.history = [...before];
    const db = await openOnDisk(disk);
    const found = await stateOf(db);
    expect(states.indexOf(found)).toBeGreaterThanOrEqual(
      commits.findLastIndex(({ resolvedAt }) => resolvedAt <= kill) + 1,
    );
    const commit = { madeAt: disk.history.length, resolvedAt: Infinity };
    await db.exec(`CREATE TABLE later AS ${wide(0, 9000)}`);
    commit.resolvedAt = disk.history.length;
    const outcomes = [found, await stateOf(db)];
    await db.close();
    for (let cut = commit.madeAt; cut <= commit.resolvedAt; cut++)
      expect(await faultAt({ history: disk.history, commits: [commit] }, outcomes, cut)).toBeUndefined();
  }
});
