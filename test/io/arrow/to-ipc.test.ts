import * as arrow from 'apache-arrow';
import { expect, test, vi } from 'vitest';
import { toIpc } from '../../../src/io/arrow/to-ipc.js';
import { Pacer } from '../../../src/io/files/pacer.js';
import { arrays, openForTest } from '../../support/database.js';

const doubles = (rows) => arrow.tableFromArrays({ n: Float64Array.from({ length: rows }, (_, row) => row) });

test.each([
  ['no columns', new arrow.Table(), 0],
  ['a few rows', arrow.tableFromArrays({ word: ['a', 'b', 'a'] }), 0],
  ['a buffer of 8 MiB', doubles(2 ** 20), 8],
])("a table with %s gives apache-arrow's bytes, and offers to pause after each MiB", async (_, table, pauses) => {
  const untilReady = vi.fn();
  const bytes = await toIpc(arrow, table, { untilReady });
  expect(Buffer.compare(bytes, arrow.tableToIPC(table, 'stream'))).toBe(0);
  expect(untilReady).toHaveBeenCalledTimes(pauses);
});

test('a signal during the copy stops a read, but not a write that has committed', async () => {
  const db = await openForTest();
  await db.exec('CREATE TABLE t (n BIGINT)');
  const abortingAtPause = async (sql) => {
    const controller = new AbortController();
    const { untilReady } = Pacer.prototype;
    const spy = vi.spyOn(Pacer.prototype, 'untilReady').mockImplementation(function () {
      controller.abort('stopped');
      return untilReady.call(this);
    });
    const outcome = await db.ipc(sql, [], { signal: controller.signal }).catch((reason) => reason);
    expect(spy).toHaveBeenCalled();
    spy.mockRestore();
    return outcome;
  };
  expect(await abortingAtPause('FROM range(300000)')).toBe('stopped');
  const written = await abortingAtPause('INSERT INTO t FROM range(300000) RETURNING n');
  expect(arrow.tableFromIPC(written).numRows).toBe(300000);
  expect(await arrays(db, 'SELECT count(*) FROM t')).toEqual([[300000]]);
});

test('the copy counts against the memory limit, and closing stops it', async () => {
  const db = await openForTest();
  const { untilReady } = Pacer.prototype;
  let used = 0;
  vi.spyOn(Pacer.prototype, 'untilReady').mockImplementationOnce(function () {
    used = db.memory().used;
    void db.close();
    return untilReady.call(this);
  });
  const outcome = await db.ipc('FROM range(300000)').catch((error) => error);
  vi.restoreAllMocks();
  expect(outcome.code).toBe('CLOSED');
  expect(used).toBeGreaterThan(300000 * 8);
});
