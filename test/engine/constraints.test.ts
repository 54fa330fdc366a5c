import { expect, test } from 'vitest';
import { arrays, openForTest } from '../support/database.js';

const SHOP = `CREATE TABLE shelves (id INTEGER PRIMARY KEY) PARTITION BY HASH (id) PARTITIONS 3;
  INSERT INTO shelves FROM range(10);
  CREATE SEQUENCE ids;
  CREATE TABLE items (id BIGINT PRIMARY KEY DEFAULT nextval('ids'), shelf INTEGER REFERENCES shelves,
    price INTEGER CHECK (price > 0), taxed AS (price * 2))`;

const broken = { code: 'CONSTRAINT' };

test('constraints hold for insert and for COPY', async () => {
  const db = await openForTest({}, SHOP);
  await db.insert('items', [{ shelf: 1, price: 5 }, { id: 50, price: 6 }, { shelf: 2 }]);
  await expect(db.insert('items', [{ shelf: 10 }])).rejects.toMatchObject(broken);
  await expect(db.insert('items', [{ id: 1, price: 0 }], { onConflict: 'replace' })).rejects.toMatchObject(broken);
  await expect(db.insert('items', [{ taxed: 1 }])).rejects.toMatchObject({ code: 'BINDER' });
  await db.insert('items', [{ id: 1, price: 7 }], { onConflict: 'replace' });
  for (const row of ['60,10,1', '60,1,-1', '60,1,4'])
    db.register(`${row}.csv`, new TextEncoder().encode(`id,shelf,price\n${row}\n`));
  await expect(db.exec("COPY items FROM '60,10,1.csv'")).rejects.toMatchObject(broken);
  await expect(db.exec("COPY items FROM '60,1,-1.csv'")).rejects.toMatchObject(broken);
  await db.exec("COPY items FROM '60,1,4.csv'");
  expect(await arrays(db, 'FROM items ORDER BY id')).toEqual([
    [1, 1, 7, 14],
    [2, 2, null, null],
    [50, null, 6, 12],
    [60, 1, 4, 8],
  ]);
});

test('a foreign key is checked at the end of each statement', async () => {
  const db = await openForTest({}, 'CREATE TABLE chain (id INTEGER PRIMARY KEY, next INTEGER REFERENCES chain)');
  await db.exec('INSERT INTO chain SELECT i, (i + 1) % 5000 FROM range(5000) t(i)');
  await db.exec('UPDATE chain SET id = id + 7, next = next + 7');
  await expect(db.exec('UPDATE chain SET id = id + 1')).rejects.toThrow('id = 7');
  await expect(db.exec('DELETE FROM chain WHERE id > 7')).rejects.toThrow('id = 8');
  expect(await db.exec('DELETE FROM chain WHERE id > 0')).toEqual({ changes: 5000 });
});

test("a foreign key sees its transaction's writes, and a kept plan a key that came later", async () => {
  const db = await openForTest({}, SHOP);
  const clear = await db.prepare('DELETE FROM shelves WHERE id = ?');
  await clear.exec([9]);
  await db.exec('CREATE TABLE lamps (shelf INTEGER REFERENCES shelves); INSERT INTO lamps VALUES (8)');
  await expect(clear.exec([8])).rejects.toMatchObject(broken);
  await db.transaction(async (tx) => {
    await tx.exec('INSERT INTO shelves VALUES (20); INSERT INTO lamps VALUES (20); DELETE FROM shelves WHERE id = 7');
    await expect(tx.exec('INSERT INTO lamps VALUES (7)')).rejects.toMatchObject(broken);
  });
  await db.exec('ALTER TABLE shelves RENAME TO racks; INSERT OR REPLACE INTO racks VALUES (8)');
  await expect(db.exec('MERGE INTO racks USING lamps ON id = shelf WHEN MATCHED THEN DELETE')).rejects.toMatchObject(
    broken,
  );
  await db.exec('DROP TABLE racks, lamps, items');
});

test.each([
  ['CHECK (n < 10)', 'UPDATE t SET n = 10 WHERE n = 1'],
  ['FOREIGN KEY (n) REFERENCES digits', 'DELETE FROM digits WHERE d = 1'],
  ['UNIQUE (n)', 'INSERT INTO t VALUES (1)'],
  ['PRIMARY KEY (n)', 'INSERT INTO t VALUES (1)'],
])('%s can be added once the rows keep it, and dropped', async (constraint, breach) => {
  const db = await openForTest(
    {},
    `CREATE TABLE digits (d BIGINT PRIMARY KEY); INSERT INTO digits FROM range(10);
    CREATE TABLE t AS FROM range(12) r(n); INSERT INTO t VALUES (11); CREATE INDEX by_n ON t (n)`,
  );
  const add = `ALTER TABLE t ADD CONSTRAINT rule ${constraint}`;
  await expect(db.exec(add)).rejects.toMatchObject(broken);
  await db.exec('DELETE FROM t WHERE n > 9');
  expect(await db.exec(add)).toEqual({ changes: 0 });
  await expect(db.exec(breach)).rejects.toMatchObject(broken);
  await db.exec(`ALTER TABLE t DROP CONSTRAINT rule; ${breach}`);
  expect(await arrays(db, 'FROM t WHERE n = 5')).toEqual([[5]]);
});

test('all threads draw from one sequence, whose memory goes with it', async () => {
  const db = await openForTest({ threads: 3 }, 'SET morsel_rows = 2048; CREATE TABLE t AS FROM range(100000)');
  await db.exec('CREATE SEQUENCE s');
  expect(await arrays(db, "SELECT count(DISTINCT v), max(v) FROM (SELECT nextval('s') AS v FROM t)")).toEqual([
    [100000, 100000],
  ]);
  const next = await db.prepare("SELECT nextval('s') AS v");
  const snapshot = db.snapshot();
  await next.rows();
  await db.exec('CREATE OR REPLACE SEQUENCE s START 5');
  expect(await next.rows()).toEqual([{ v: 5 }]);
  expect(await snapshot.rows("SELECT nextval('s') AS v")).toEqual([{ v: 100002 }]);
  snapshot.close();
});

test('MERGE returns its action with each row, and counts the rows that it changed', async () => {
  const db = await openForTest({}, 'CREATE TABLE t AS SELECT i, 0 AS v FROM range(3) r(i)');
  const merge = `MERGE INTO t USING range(1, 4) s(i) USING (i) WHEN MATCHED AND i = 1 THEN UPDATE SET v = v + 1
    WHEN NOT MATCHED THEN INSERT VALUES (i, 9) WHEN NOT MATCHED BY SOURCE THEN DELETE`;
  expect((await arrays(db, `${merge} RETURNING *, merge_action`)).sort()).toEqual([
    [0, 0, 'DELETE'],
    [1, 1, 'UPDATE'],
    [3, 9, 'INSERT'],
  ]);
  expect(await db.exec(merge)).toEqual({ changes: 1 });
});

test('two scans on several threads give a row the same rowid', async () => {
  const db = await openForTest(
    { threads: 3 },
    `SET morsel_rows = 2048;
    CREATE TABLE t (id INTEGER PRIMARY KEY) PARTITION BY HASH (id) PARTITIONS 6; INSERT INTO t FROM range(60000)`,
  );
  expect(await arrays(db, 'SELECT count(*) FROM t a JOIN t b USING (id) WHERE a.rowid = b.rowid')).toEqual([[60000]]);
  await db.exec('DELETE FROM t WHERE rowid NOT IN (SELECT rowid FROM t WHERE id % 1000 = 7)');
  expect(await arrays(db, 'SELECT id % 1000, count(*) FROM t GROUP BY 1')).toEqual([[7, 60]]);
});
