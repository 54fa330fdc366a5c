import { tableFromIPC } from 'apache-arrow';
import { describe, expect, test } from 'vitest';
import { arrays, openForTest } from '../support/database.js';

const TABLE = 'CREATE TABLE t (id INTEGER PRIMARY KEY, name VARCHAR)';
const fails = (call, code, text = '') =>
  expect(call).rejects.toMatchObject({ code, message: expect.stringContaining(text) });
const firstOf = async (batches) => (await batches.next()).value;
const watched = (db, sql, options) =>
  new Promise((resolve, onError) => db.watch(sql, resolve, { ...options, onError }));

describe('the sql tag', () => {
  test('makes each value a parameter', async () => {
    const db = await openForTest({}, TABLE);
    const name = "'); DROP TABLE t; --";
    expect(await db.sql`INSERT INTO t VALUES (${1}, ${name}), (${2}, ${null}), (3, 'c')`).toEqual([]);
    expect(await db.sql`FROM t WHERE id IN ${[1, 2]} ORDER BY id`).toEqual([
      { id: 1, name },
      { id: 2, name: null },
    ]);
    expect(await db.sql`FROM t WHERE id IN ${[]}`).toEqual([]);
    expect(await db.snapshot().sql`SELECT ${'7'}::INTEGER + ${1}AS n`).toEqual([{ n: 8 }]);
  });

  test('refuses what would lose a value or let one into the text', async () => {
    const db = await openForTest();
    await fails(db.sql('SELECT 1'), 'BINDER', 'tag');
    await fails(db.sql(['SELECT 1']), 'BINDER', 'tag');
    await fails(db.sql`SELECT '${1}', ${2}`, 'BINDER', 'takes 1 parameters');
    await fails(db.sql`SELECT ${1}1`, 'SYNTAX');
    await fails(db.sql`SELECT '\1'`, 'SYNTAX', 'backslash');
    await fails(db.sql`SELECT ${undefined}`, 'CONVERSION');
  });
});

describe('named parameters', () => {
  test('work in every call', async () => {
    const db = await openForTest();
    const [sql, params] = ['SELECT $b - $a + $B AS n', { A: 1, b: 5 }];
    const statement = await db.prepare(sql);
    const results = [
      await db.rows(sql, params),
      (await db.run(sql, params)).rows,
      (await db.query(sql, params)).toArray(),
      tableFromIPC(await db.ipc(sql, params)).toArray(),
      (await firstOf(db.stream(sql, params))).toArray(),
      (await watched(db, sql, { params })).toArray(),
      await statement.rows(params),
      await db.snapshot().rows(sql, params),
      await db.transaction((tx) => tx.rows(sql, params)),
    ];
    expect(results.map(([{ n }]) => n)).toEqual(results.map(() => 9));
  });

  test('are shared by a script, but for the statement in a PREPARE', async () => {
    const db = await openForTest({}, TABLE);
    const script = `SELECT 1; INSERT INTO t VALUES ($id, $name); PREPARE p AS SELECT $name || $other || name FROM t;
      EXECUTE p(other := $name, name := $id::VARCHAR)`;
    expect(await arrays(db, script, { name: 'x', id: 4 })).toEqual([['4xx']]);
    db.register('a.csv', new TextEncoder().encode('n\n3\n'));
    expect(await arrays(db, 'FROM read_csv($file)', { file: 'a.csv' })).toEqual([[3]]);
    expect(await arrays(db, 'SELECT 1', {})).toEqual([[1]]);
  });

  test('must each be given once, and no others', async () => {
    const db = await openForTest();
    await fails(db.rows('SELECT $name', { nmae: 1 }), 'BINDER', 'Did you mean "name"?');
    await fails(db.rows('SELECT $constructor', {}), 'BINDER', '$constructor was given no value');
    await fails(db.rows('SELECT $name'), 'BINDER', '$name was given no value');
    await fails(db.rows('SELECT $name', { name: 1, NAME: 2 }), 'BINDER', 'twice');
    await fails(db.rows('SELECT $name', [1]), 'BINDER', '{ name }');
    await fails(db.rows('SELECT $name', { name: undefined }), 'CONVERSION', '$name');
    await fails(db.rows('SELECT ?', { name: 1 }), 'BINDER', 'array');
    await fails(db.rows('SELECT $name, ?', { name: 1 }), 'UNSUPPORTED');
  });
});

test('run gives rows, columns and changes', async () => {
  const db = await openForTest({}, TABLE);
  expect(await db.run("INSERT INTO t VALUES (1, 'a')")).toEqual({ rows: [], columns: [], changes: 1 });
  const statement = await db.prepare('DELETE FROM t WHERE id = ? RETURNING [name] AS names, 1.50 AS price');
  const columns = [
    { name: 'names', type: 'VARCHAR[]' },
    { name: 'price', type: 'DECIMAL(3,2)' },
  ];
  expect(await statement.run([1], { rowMode: 'array' })).toEqual({ rows: [[['a'], 1.5]], columns, changes: 1 });
  expect(await statement.run([1])).toEqual({ rows: [], columns, changes: 0 });
  expect(await db.run('')).toEqual({ rows: [], columns: [], changes: 0 });
});

test("decimals: 'double' leaves no Decimal128, at any depth", async () => {
  const db = await openForTest();
  const sql = `SELECT (i + 0.25)::DECIMAL(6, 2) AS a, nullif(i, 1)::DECIMAL(30, 0) AS b, 10::HUGEINT ** 2 * 1 AS c,
    (1::HUGEINT << 70) AS d, {p: [1.5, NULL]} AS e, i AS f FROM range(2) r(i)`;
  const options = { decimals: 'double' };
  const results = [
    await db.query(sql, [], options),
    tableFromIPC(await db.ipc(sql, [], options)),
    await firstOf(db.stream(sql, [], options)),
    await watched(db, sql, options),
  ];
  for (const result of results) {
    const column = (name) => [...result.getChild(name)];
    expect([column('a'), column('b'), column('d'), column('f')]).toEqual([
      [0.25, 1.25],
      [0, null],
      [2 ** 70, 2 ** 70],
      [0n, 1n],
    ]);
    expect([...column('e')[1].p]).toEqual([1.5, null]);
  }
  expect((await db.rows(sql, [], options))[0]).toMatchObject({ a: 0.25, b: 0, d: 2 ** 70, e: { p: [1.5, null] } });
});

describe('begin', () => {
  test('holds its writes back until it commits, and other writers until it ends', async () => {
    const db = await openForTest({}, TABLE);
    const tx = await db.begin();
    await tx.insert('t', { id: 1 });
    const other = db.exec('UPDATE t SET id = id + 10');
    void tx.exec('INSERT INTO t (id) VALUES (2)');
    expect(await arrays(db, 'FROM t')).toEqual([]);
    await tx.commit();
    expect(await other).toEqual({ changes: 2 });
    for (const call of [tx.commit(), tx.rollback(), tx.rows('SELECT 1')]) await fails(call, 'TRANSACTION');
  });

  test('rolls back, also from within db.transaction', async () => {
    const db = await openForTest({}, TABLE);
    const tx = await db.begin();
    await tx.insert('t', { id: 1 });
    await Promise.all([tx.rollback(), tx.rollback()]);
    await fails(tx.commit(), 'TRANSACTION');
    await db.transaction((inner) => inner.insert('t', { id: 2 }).then(() => inner.rollback()));
    expect(await arrays(db, 'FROM t')).toEqual([]);
  });

  test('cannot commit once the database is closed', async () => {
    const db = await openForTest({}, TABLE);
    const tx = await db.begin();
    await db.close();
    await fails(tx.commit(), 'CLOSED');
    await tx.rollback();
  });
});

test.each(['dispose', 'asyncDispose'])('Symbol.%s closes, and rolls back', async (name) => {
  const db = await openForTest({}, TABLE);
  const [snapshot, statement, tx] = [db.snapshot(), await db.prepare('FROM t'), await db.begin()];
  await tx.insert('t', { id: 1 });
  for (const owner of [snapshot, statement, tx]) await owner[Symbol[name]]();
  await fails(snapshot.rows('FROM t'), 'CLOSED');
  await fails(statement.rows(), 'CLOSED');
  const next = await db.begin();
  await next.insert('t', { id: 1 });
  await next.commit();
  await next[Symbol[name]]();
  expect(await arrays(db, 'SELECT count(*) FROM t')).toEqual([[1]]);
  await db[Symbol[name]]();
  await fails(db.rows('SELECT 1'), 'CLOSED');
});
