import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { SmallStatements } from '../../src/engine/small-statements.js';
import { Execution } from '../../src/pipeline/execution.js';
import { Heap } from '../../src/wasm/heap.js';
import { arrays, compacted, engineOf, openForTest } from '../support/database.js';
import { oracleForTest } from '../support/oracle.js';
import { evictEverything, openOnDiskForTest, SimulatedDisk } from '../support/simulated-disk.js';

const SETUP = `CREATE TABLE t (id INTEGER PRIMARY KEY, kind INTEGER, amount INTEGER CHECK (amount < 1000000), note VARCHAR);
  CREATE INDEX by_kind ON t (kind);
  CREATE TABLE kinds (kind INTEGER PRIMARY KEY, name VARCHAR);
  INSERT INTO kinds SELECT i, 'the kind numbered ' || i FROM range(0, 300, 2) r(i);
  INSERT INTO t SELECT i, nullif(i * 7 % 301, 5), i * 13 % 100, 'a note that is long ' || i % 9 FROM range(6000) r(i)`;

/** Each has a total order, and takes an id. */
const QUERIES = [
  'SELECT * FROM t WHERE id = $1',
  "SELECT amount + $1, upper(note) || $1, regexp_extract(note, '\\d'), note IN ('a', 'b', 'c', 'd', 'a note that is long ' || $1 % 9) FROM t WHERE id = $1",
  "SELECT ($1 + 1) * id, ($1 + 1) * amount, CASE WHEN amount > 50 THEN 'high' ELSE 'low' END, list_transform([id], lambda x: x + $1)[1] FROM t WHERE id = $1",
  'SELECT id FROM t WHERE id = $1 AND $1 % 2 = 0',
  'SELECT id, note FROM t WHERE id BETWEEN $1 AND $1 + 30 AND amount > 20 ORDER BY id',
  'SELECT id FROM t WHERE id > $1 ORDER BY id LIMIT 3 OFFSET 1',
  'SELECT id FROM t WHERE id IN ($1, $1 + 9, 3, NULL) ORDER BY id DESC',
  'SELECT id, amount FROM t WHERE kind = $1 % 301 ORDER BY amount DESC, id LIMIT 4',
  'SELECT amount FROM t WHERE amount < $1 % 50 + 5 ORDER BY amount DESC LIMIT 2',
  'SELECT t.id, name FROM t JOIN kinds USING (kind) WHERE t.id >= $1 AND t.id < $1 + 20 ORDER BY 1',
  'SELECT a.id, count(b.id)::INTEGER FROM t a LEFT JOIN t b ON b.kind = a.kind AND b.amount > a.amount WHERE a.id BETWEEN $1 AND $1 + 4 GROUP BY 1 ORDER BY 1',
  'SELECT id, (SELECT max(amount) FROM t b WHERE b.kind = a.kind) FROM t a WHERE id BETWEEN $1 AND $1 + 4 ORDER BY 1',
  'SELECT a.kind, b.kind FROM kinds a FULL JOIN (FROM kinds WHERE kind < $1 % 20) b USING (name) WHERE coalesce(a.kind, 0) < 24 ORDER BY 1',
  'SELECT id, (sum(amount) OVER (ORDER BY id))::INTEGER FROM t WHERE kind = $1 % 301 ORDER BY 1',
  'SELECT id FROM t WHERE id = $1 UNION ALL SELECT kind FROM kinds WHERE kind = $1 % 300 ORDER BY 1',
];

const WRITES = [
  'UPDATE t SET amount = amount + 1 WHERE id = $1',
  'UPDATE t SET id = id + 10000, kind = NULL WHERE id = $1',
  "UPDATE t SET note = note || '!' WHERE kind = $1 % 301",
  'DELETE FROM t WHERE id = $1 + 1',
  "INSERT INTO t VALUES ($1 + 1, $1 % 301, 0, 'new') ON CONFLICT DO UPDATE SET amount = amount + 2",
  'INSERT OR IGNORE INTO t SELECT id + 20000, kind, amount, note FROM t WHERE id BETWEEN $1 AND $1 + 2',
];

afterEach(() => void vi.restoreAllMocks());

/** Stops the clock, so that no run is too long, and gives the number of executions so far. */
function countExecutions() {
  vi.spyOn(performance, 'now').mockReturnValue(0);
  const start = vi.spyOn(Execution.prototype, 'start');
  return () => start.mock.calls.length;
}

async function openRepeated(sql, parameters, setup = SETUP) {
  const db = await openForTest({}, setup);
  const executions = countExecutions();
  for (let run = 0; run < 2; run++) await db.exec(sql, parameters);
  return { db, executions };
}

describe('a statement that comes again', () => {
  test.each(['', 'SET chunk_rows = 3'])(
    'gives the answers of DuckDB between small writes, with %j',
    async (settings) => {
      const [db, oracle] = [await openForTest({}, `${SETUP}; ${settings}`), await oracleForTest(SETUP)];
      const executions = countExecutions();
      const direct = new Set();
      for (let round = 0; round < 12; round++) {
        for (const [position, sql] of [...WRITES, ...QUERIES].entries()) {
          const id = 100 + ((round * 37 + position * 11) % 60);
          const before = executions();
          const expected = await oracle.runAndReadAll(sql.replaceAll('$1', String(id)));
          if (WRITES.includes(sql)) expect((await db.exec(sql, [id])).changes, sql).toBe(expected.rowsChanged);
          else expect(await arrays(db, sql, [id]), `${sql} with ${id}`).toEqual(expected.getRowsJS());
          if (executions() === before) direct.add(sql);
        }
      }
      expect([...WRITES, ...QUERIES].filter((sql) => !direct.has(sql))).toEqual([]);
      await compacted(db);
      await db.exec('DROP TABLE t; DROP TABLE kinds');
      expect(db.memory().used).toBe(0);
    },
  );

  test('keeps its operators, and has its rows before the call returns', async () => {
    const { db, executions } = await openRepeated(QUERIES[1], [1]);
    const { runtime } = engineOf(db);
    const creations = ['pointLookup', 'project'].map((kind) => vi.spyOn(runtime.factoryOf({ kind }), 'create'));
    expect(await Promise.race([db.rows(QUERIES[1], [2]), Promise.resolve('later')])).toHaveLength(1);
    expect([executions(), ...creations.map(({ mock }) => mock.calls.length)]).toEqual([1, 0, 0]);
  });

  test('is abandoned for the usual way if it turns out to be long, and then tried seldom', async () => {
    const sql = 'SELECT count(*) FROM range(?)';
    const { db, executions } = await openRepeated(sql, [100_000], '');
    let now = 0;
    performance.now.mockImplementation(() => now++);
    const tries = vi.spyOn(SmallStatements.prototype, 'abandon');
    for (let run = 0; run < 20; run++) expect(await arrays(db, sql, [100_000])).toEqual([[100_000]]);
    expect([executions(), tries.mock.calls.length]).toEqual([21, 2]);
  });

  test('fails as it did the first time, and draws from a sequence once', async () => {
    const sql = "INSERT INTO u VALUES (nextval('s'), ?) RETURNING id";
    const setup = 'CREATE SEQUENCE s; CREATE TABLE u (id INTEGER PRIMARY KEY, n INTEGER CHECK (n > 0))';
    const { db, executions } = await openRepeated(sql, [1], setup);
    await expect(db.exec(sql, [0])).rejects.toMatchObject({ code: 'CONSTRAINT' });
    expect([await arrays(db, sql, [1]), executions()]).toEqual([[[4]], 1]);
    const repeat = 'INSERT INTO u VALUES (1, 1)';
    for (let run = 0; run < 3; run++)
      await expect(db.exec(repeat)).rejects.toThrow('Duplicate primary key in table "u": id = 1');
  });

  test('waits for an open transaction, and belongs to the one that runs it', async () => {
    const { db } = await openRepeated(WRITES[0], [0]);
    const amountIn = async (reader) => (await reader.rows(QUERIES[0], [0]))[0].amount;
    const tx = await db.begin();
    const waiting = db.exec(WRITES[0], [0]);
    for (let run = 0; run < 3; run++) await tx.exec(WRITES[0], [0]);
    expect([await amountIn(db), await amountIn(tx), await amountIn(db)]).toEqual([2, 5, 2]);
    await tx.rollback();
    await waiting;
    expect(await amountIn(db)).toBe(3);
    await expect(tx.exec(WRITES[0], [0])).rejects.toMatchObject({ code: 'TRANSACTION' });
    await expect(db.snapshot().rows(WRITES[0], [0])).rejects.toMatchObject({ code: 'TRANSACTION' });
    await expect(db.exec(WRITES[0], [0], { signal: AbortSignal.abort('stop') })).rejects.toBe('stop');
  });

  test('runs directly in a script too', async () => {
    const sql = `BEGIN; ${WRITES[0]}; ${WRITES[0]}; COMMIT; ${QUERIES[0]}`;
    const { db, executions } = await openRepeated(sql, [0]);
    const before = executions();
    expect(await db.run(sql, [0])).toMatchObject({ changes: 2, rows: [{ amount: 6 }] });
    expect(executions()).toBe(before);
  });

  test('may be an insert of rows, whose plan follows their shape and the table', async () => {
    const db = await openForTest({}, 'CREATE TABLE u (id INTEGER PRIMARY KEY, a INTEGER DEFAULT 7, b VARCHAR)');
    const executions = countExecutions();
    const replace = (...rows) => db.insert('u', rows, { onConflict: 'replace' });
    for (const a of [1, 2, 3]) await replace({ id: 1, a });
    expect(executions()).toBe(1);
    for (const b of ['x', 'y']) await replace({ id: 1, b }, { id: 2, b }, { id: 2, a: 5 });
    await expect(db.insert('u', [{ id: 1, a: 0 }])).rejects.toMatchObject({ code: 'CONSTRAINT' });
    await expect(replace({ id: 1, a: 0.5 })).rejects.toMatchObject({ code: 'CONVERSION' });
    await db.exec("ALTER TABLE u ALTER b SET DEFAULT 'new'");
    await replace({ id: 3, a: 4 });
    expect(await arrays(db, 'FROM u ORDER BY id')).toEqual([
      [1, 3, 'y'],
      [2, 5, 'y'],
      [3, 4, 'new'],
    ]);
  });

  test('on a file, waits for columns that are not in memory, and for its flush', async () => {
    const disk = new SimulatedDisk();
    const db = await openOnDiskForTest(disk, {}, SETUP);
    const executions = countExecutions();
    const counts = [];
    for (let round = 1; round <= 6; round++) {
      if (round === 4) await evictEverything(db);
      const before = executions();
      await db.exec(WRITES[0], [0]);
      counts.push(executions() - before);
      expect(engineOf(db).published).toBe(engineOf(db).head);
      expect(await db.rows(QUERIES[0], [0])).toMatchObject([{ amount: round }]);
      expect(await arrays(db, QUERIES[5], [10])).toEqual([[12], [13], [14]]);
    }
    expect(counts.slice(0, 4)).toEqual([1, 0, 0, 1]);
  });

  test("calls a user's function once, also if that throws", async () => {
    const db = await openForTest({}, SETUP);
    const check = vi.fn((id) => (id < 3 ? id : JSON.parse('')));
    db.createFunction('checked', { args: ['INTEGER'], returns: 'INTEGER' }, check);
    const run = (id) => arrays(db, 'SELECT checked(id) FROM t WHERE id = ?', [id]);
    for (const id of [0, 1, 2]) expect(await run(id)).toEqual([[id]]);
    await expect(run(3)).rejects.toThrow('The function checked failed');
    expect(check).toHaveBeenCalledTimes(4);
  });

  test('lets timers run', async () => {
    const db = await openForTest({}, SETUP);
    let hasFired = false;
    setTimeout(() => {
      hasFired = true;
    }, 20);
    while (!hasFired) expect(await db.rows(QUERIES[0], [1])).toHaveLength(1);
  });

  test.each([WRITES[0], WRITES[4], QUERIES[1], QUERIES[9]])(
    'leaves nothing behind wherever memory ends in %s',
    async (sql) => {
      const db = await openForTest({}, SETUP);
      const executions = countExecutions();
      const { allocate } = Heap.prototype;
      onTestFinished(() => {
        Heap.prototype.allocate = allocate;
      });
      let left = -1;
      for (let point = 0; left < 0; point++) {
        // Another text has another plan, whose direct runs have not failed yet.
        const text = `${sql} -- ${point}`;
        await db.exec(text, [1]);
        const [{ head }, { used }, before] = [engineOf(db), db.memory(), executions()];
        left = point;
        Heap.prototype.allocate = function (owner, bytes) {
          return allocate.call(this, owner, left-- > 0 ? bytes : this.limit);
        };
        const error = await db.rows(text, [1]).then(
          () => undefined,
          (reason) => reason,
        );
        Heap.prototype.allocate = allocate;
        if (left >= 0) expect([error, executions(), point > 2]).toEqual([undefined, before, true]);
        else
          expect([error?.code, db.memory().used, engineOf(db).head === head, head.pins]).toEqual([
            'OUT_OF_MEMORY',
            used,
            true,
            1,
          ]);
      }
    },
  );
});
