import { expect, test } from 'vitest';
import { ChunkLimiter, MAX_TOKENS } from '../../src/pipeline/chunk-limiter.js';
import { arrays, engineOf, openForTest, workOf } from '../support/database.js';
import { testHeap } from '../support/heap.js';
import { turns } from './support.js';

const CHUNK_ROWS = 2048;
const TABLE = 'CREATE TABLE t (id INTEGER); INSERT INTO t SELECT range FROM range(1000000)';

/** A stream runs four chunks ahead. With several drivers each has a full lane too, and one chunk in its hands. */
const chunksAhead = (threads) => 5 + (threads > 1 ? threads * (MAX_TOKENS + 1) : 0);

test.each([1, 2])('a stalled stream stops the scan, on %i threads', async (threads) => {
  const db = await openForTest({ threads }, TABLE);
  const { result, total } = await workOf(db, async () => {
    const stream = db.stream('SELECT id FROM t');
    const { value } = await stream.next();
    // Meanwhile every thread gets through many times this stream's work, in a query that is not to be counted.
    engineOf(db).onExecution = undefined;
    expect(await arrays(db, 'SELECT max(range % 1000) FROM range(20000000)')).toEqual([[999]]);
    await turns(20);
    await stream.return();
    return value;
  });
  expect([...result.getChild('id')].slice(0, 3)).toEqual([0, 1, 2]);
  expect(total('Scan t', 'rowsRead')).toBeLessThanOrEqual(result.numRows + chunksAhead(threads) * CHUNK_ROWS);
});

test.each([1, 2])('a stream runs in constant memory, on %i threads', async (threads) => {
  const db = await openForTest({ threads }, 'CREATE TABLE d (id BIGINT PRIMARY KEY); INSERT INTO d VALUES (1), (3)');
  const { used } = db.memory();
  let [rows, most] = [0, 0];
  const sql = "SELECT range, 'a long label for row ' || range, id FROM range(1500000) LEFT JOIN d ON id = range % 5";
  for await (const batch of db.stream(sql)) {
    expect(batch.getChildAt(1).get(0)).toBe(`a long label for row ${rows}`);
    rows += batch.numRows;
    most = Math.max(most, db.memory().used - used);
  }
  expect(rows).toBe(1_500_000);
  // The rows take 90 MB in all, at 60 bytes each.
  expect(most).toBeLessThan(2 ** 20 + chunksAhead(threads) * CHUNK_ROWS * 64);
  expect(db.memory().used).toBe(used);
});

test.each([1, 2])('LIMIT 1 reads a bounded number of chunks, and WHERE false none, on %i threads', async (threads) => {
  const db = await openForTest({ threads }, TABLE);
  const first = await workOf(db, 'SELECT id FROM t LIMIT 1');
  expect(first.result).toEqual([[0]]);
  expect(first.total('Scan t', 'rowsRead')).toBeLessThanOrEqual((threads > 1 ? chunksAhead(threads) : 1) * CHUNK_ROWS);

  for (const [condition, parameters] of [
    ['false', []],
    ['id > 5 AND NULL', []],
    ['? = 2', [1]],
  ]) {
    const none = await workOf(db, () => arrays(db, `SELECT id FROM t WHERE ${condition}`, parameters));
    expect([none.result, none.total('Scan t', 'rowsRead'), none.total('Scan t', 'morsels')]).toEqual([[], 0, 0]);
  }
});

test('a limiter gives out as many tokens as its capacity', () => {
  const heap = testHeap(2 ** 20);
  const limiter = new ChunkLimiter(heap, heap.allocateZeroed(0, ChunkLimiter.byteLength), CHUNK_ROWS);
  expect([limiter.tryAcquire(), limiter.tryAcquire(), limiter.hasToken, limiter.tryAcquire()]).toEqual([
    true,
    true,
    false,
    false,
  ]);
  limiter.release();
  expect([limiter.hasToken, limiter.tryAcquire(), limiter.tryAcquire()]).toEqual([true, true, false]);
});

// The budget is a 32nd of the limit, and a chunk of BIGINTs takes 16 KB a column.
test.each([
  [2 ** 30, 8, MAX_TOKENS],
  [2 ** 24, 2, 16],
  [2 ** 24, 8, 4],
  [2 ** 25, 8, 8],
  [2 ** 23, 12, 2],
])('with %i bytes of memory, a buffer of %i columns holds %i chunks', async (memoryLimit, columnCount, capacity) => {
  const db = await openForTest({ threads: 2, memoryLimit }, 'SET morsel_rows = 2048');
  const columns = Array.from({ length: columnCount }, (_, column) => `range + ${column}`);
  const { total, drivers } = await workOf(db, () => db.exec(`SELECT ${columns} FROM range(${80 * CHUNK_ROWS})`));
  expect(total('Result', 'rows')).toBe(80 * CHUNK_ROWS);
  expect(drivers('GatherSink').map(({ counters }) => counters.bufferCapacity)).toEqual([capacity, capacity]);
});
