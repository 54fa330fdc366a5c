import { describe, expect, test } from 'vitest';
import { arrays, engineOf, openForTest } from '../../support/database.js';
import { fails } from './tenants.js';

const ENDLESS = 'SELECT count(*) FROM range(1_000_000_000_000) WHERE range % 7 = 9';
const SCHEMAS = `CREATE SCHEMA a; CREATE SCHEMA b; CREATE TABLE t AS SELECT 'main' AS v;
  CREATE TABLE a.t AS SELECT 'a' AS v; CREATE TABLE b.t AS SELECT 'b' AS v`;

const firstOf = async (reader, sql) => (await arrays(reader, sql))[0][0];

async function drain(stream) {
  let rows = 0;
  for await (const { numRows } of stream) rows += numRows;
  return rows;
}

test('bad options are refused at once', async () => {
  const db = await openForTest({}, 'CREATE SCHEMA shop');
  expect(() => db.connect({ readonly: true })).toThrow('Did you mean "readOnly"?');
  expect(() => db.connect({ schema: 'shpo' })).toThrow('Did you mean "shop"?');
  const bad = {
    schema: ['', 'temp', null],
    timeout: [0, Number.NaN, 2 ** 31],
    maxRows: [-1, 0.5],
    memoryLimit: [1],
    files: [1],
    timeZone: ['x'],
  };
  for (const [name, values] of Object.entries(bad))
    for (const value of values)
      expect(() => db.connect({ [name]: value }), name).toThrow(expect.objectContaining({ code: 'BINDER' }));
});

test('settings, variables, prepared statements and temporary objects are its own', async () => {
  const db = await openForTest({ timeZone: 'Asia/Tokyo' });
  const all = [db, db.connect(), db.connect({ readOnly: true, timeZone: 'europe/oslo' })];
  for (const [n, each] of all.entries()) {
    await each.exec(`SET transaction_timeout = ${n + 1}; SET VARIABLE x = ${n}; PREPARE p AS SELECT ${n};
      CREATE TEMP TABLE t (n INTEGER PRIMARY KEY); CREATE TEMP VIEW v AS FROM t; CREATE TEMP MACRO m() AS ${n};
      CREATE TEMP SEQUENCE s START ${n + 1}`);
    await each.insert('t', { n });
  }
  const zones = ['Asia/Tokyo', 'Asia/Tokyo', 'Europe/Oslo'];
  for (const [n, each] of all.entries()) {
    const sql = `SET TimeZone = 'UTC'; RESET TimeZone; SELECT current_setting('transaction_timeout') - 1, getvariable('x'), temp.v.n, m(),
      nextval('s') - 1, current_setting('TimeZone'), (SELECT list(table_name) FROM morseldb_storage) FROM v`;
    expect(await arrays(each, sql)).toEqual([[n, n, n, n, n, zones[n], ['temp.t']]]);
    expect(await firstOf(each, 'EXECUTE p')).toBe(n);
    await fails(each.exec('CREATE TEMP TABLE t (n INTEGER)'), 'BINDER', '"temp.t" already');
    expect(await firstOf(each, 'EXPLAIN FROM t')).toContain('Scan temp.t');
  }
});

test('no kept plan crosses between connections', async () => {
  const db = await openForTest({}, `${SCHEMAS}; CREATE SEQUENCE s`);
  const [a, b, own, reader] = [{ schema: 'a' }, { schema: 'b' }, {}, { readOnly: true }].map((options) =>
    db.connect(options),
  );
  await own.exec("CREATE TEMP TABLE t AS SELECT 'temp' AS v");
  for (let round = 0; round < 3; round++) {
    const seen = [];
    for (const each of [db, a, b, own, reader]) seen.push(await firstOf(each, 'FROM t'));
    expect(seen).toEqual(['main', 'a', 'b', 'temp', 'main']);
    await db.exec('FROM b.t');
    await fails(a.exec('FROM b.t'), 'BINDER');
    for (const sql of ['UPDATE t SET v = v', "SELECT nextval('s')"]) {
      await db.exec(sql);
      await fails(reader.exec(sql), 'DENIED');
    }
  }
});

test('a lookup by key is held to the same rules however often it has run', async () => {
  const db = await openForTest({}, 'CREATE TABLE t (id INTEGER PRIMARY KEY); INSERT INTO t VALUES (1)');
  const guest = db.connect({ readOnly: true, maxRows: 0 });
  for (let round = 0; round < 5; round++) {
    expect(await guest.rows('FROM t WHERE id = ?', [2])).toEqual([]);
    await fails(guest.rows('FROM t WHERE id = ?', [1]), 'LIMIT');
    await fails(guest.exec('INSERT INTO t VALUES (?)', [2]), 'DENIED');
    await fails(guest.exec('DELETE FROM t WHERE id = ?', [1]), 'DENIED');
  }
});

test('every call of a connection has its rights', async () => {
  const db = await openForTest({}, SCHEMAS);
  const [reader, writer] = [db.connect({ schema: 'a', readOnly: true }), db.connect({ schema: 'a' })];
  const statement = await reader.prepare('DELETE FROM t RETURNING *');
  for (const call of [
    () => reader.insert('t', { v: 'x' }),
    () => reader.insert('u', [{ v: 'x' }].values(), { create: true }),
    () => reader.transaction((tx) => tx.exec('DELETE FROM t')),
    () => reader.export('DELETE FROM t RETURNING *', [], { format: 'csv' }),
    () => statement.exec(),
    () => drain(statement.stream()),
    () => writer.exec('SELECT setseed(0.5)'),
  ])
    await fails(call(), 'DENIED');
  for (const call of [
    () => writer.insert({ schema: 'b', name: 't' }, { v: 'x' }),
    () => writer.insert({ schema: 'main', name: 'u' }, { v: 'x' }, { create: true }),
    () => writer.prepare('FROM b.t'),
    () => writer.snapshot().rows('FROM b.t'),
    () => writer.transaction((tx) => tx.rows('FROM b.t')),
    () => new Promise((resolve, onError) => writer.watch('FROM b.t', resolve, { onError })),
  ])
    await fails(call(), 'BINDER', 'Unknown schema');
  await writer.insert('u', { n: 1 }, { create: true });
  await writer.insert('u', { n: 0.5 }, { create: true });
  expect(await arrays(db, 'FROM a.u')).toEqual([[1], [0.5]]);
  await db.exec('DROP SCHEMA a CASCADE');
  await fails(writer.exec('CREATE TABLE u (n INTEGER)'), 'BINDER', 'Unknown schema "a"');
});

test('a connection can be confined to main', async () => {
  const guest = (await openForTest({}, SCHEMAS)).connect({ schema: 'main' });
  await guest.exec('CREATE VIEW v AS FROM memory.t');
  expect(await arrays(guest, 'FROM v UNION ALL SELECT name FROM (SHOW ALL TABLES)')).toEqual([['main'], ['t'], ['v']]);
  await fails(guest.rows('FROM a.t'), 'BINDER');
});

describe('timeout', () => {
  test('stops a statement, a write without effect, and a script of short statements', async () => {
    const db = await openForTest({}, 'CREATE TABLE t (n BIGINT)');
    const guest = db.connect({ timeout: 20 });
    await fails(guest.rows(ENDLESS), 'LIMIT', 'timeout');
    await fails(drain(guest.stream(ENDLESS)), 'LIMIT', 'timeout');
    await fails(guest.exec(`INSERT INTO t SELECT 1 UNION ALL ${ENDLESS}`), 'LIMIT', 'timeout');
    await fails(db.connect({ timeout: 1 }).exec('SELECT 1;'.repeat(3000)), 'LIMIT', 'timeout');
    await db.transaction(() => fails(guest.exec('DELETE FROM t'), 'LIMIT', 'timeout'));
    expect(await arrays(db, 'FROM t')).toEqual([]);
  });

  test('does not count the time that a stream waits for its reader', async () => {
    const db = await openForTest();
    await drain(db.stream('FROM range(30000)'));
    const stream = db.connect({ timeout: 400 }).stream('FROM range(30000)');
    await new Promise((resolve) => setTimeout(resolve, 450));
    expect(await drain(stream)).toBe(30000);
  });
});

test('maxRows holds for every call that gives rows, and undoes a write', async () => {
  const db = await openForTest({ threads: 2 }, 'CREATE TABLE t AS FROM range(4)');
  const guest = db.connect({ maxRows: 3 });
  expect(await guest.rows('FROM t LIMIT 3')).toHaveLength(3);
  await guest.exec('FROM t; PIVOT t ON range USING count(*); CREATE TEMP TABLE u AS FROM t');
  for (const sql of ['FROM range(1_000_000_000_000)', 'DELETE FROM t RETURNING *']) {
    for (const call of ['rows', 'run', 'query', 'ipc']) await fails(guest[call](sql), 'LIMIT', 'maxRows');
    await fails(guest.export(sql, [], { format: 'csv' }), 'LIMIT', 'maxRows');
    await fails(guest.stream(sql).next(), 'LIMIT', 'maxRows');
  }
  await fails(new Promise((resolve, onError) => guest.watch('FROM t', resolve, { onError })), 'LIMIT', 'maxRows');
  expect(await db.rows('FROM t')).toHaveLength(4);
});

describe('memoryLimit', () => {
  test.each([
    'SELECT count(DISTINCT range * 7919) FROM range(1000000)',
    'FROM range(1000000)',
    "SELECT length(repeat('x', 9000000))",
    "FROM repeat(length(repeat('x', 9000000)), 1)",
    "PREPARE p AS SELECT repeat('x', 9000000)",
    "CREATE TEMP MACRO m(x) AS repeat(x, 500000); EXPLAIN SELECT m('a'), m('b'), m('c'), m('d'), m('e')",
    'CREATE TEMP TABLE t AS SELECT hash(range) FROM range(1000000)',
  ])('stops %s', async (sql) => {
    const db = await openForTest({ threads: 2 });
    const { used } = db.memory();
    await fails(db.connect({ memoryLimit: 2 ** 21 }).rows(sql), 'OUT_OF_MEMORY', 'memoryLimit of 2097152');
    expect(db.memory().used).toBe(used);
  });

  test('holds after a stream has begun, and for temporary tables and variables that grow by steps', async () => {
    const guest = (await openForTest()).connect({ memoryLimit: 2 ** 22 });
    const growing = "SELECT repeat('x', if(range < 50000, 1, 5000)) FROM range(100000)";
    await fails(drain(guest.stream(growing)), 'OUT_OF_MEMORY', 'connection');
    const steps = (statementOf) => guest.exec(Array.from({ length: 30 }, (_, n) => statementOf(n)).join(';'));
    await fails(
      steps((n) => `CREATE TEMP TABLE t${n} AS SELECT hash(range) FROM range(30000)`),
      'OUT_OF_MEMORY',
    );
    await guest.exec('DELETE FROM t0; DROP TABLE t1; INSERT INTO t0 FROM t2');
    await fails(
      steps((n) => `SET VARIABLE v${n} = repeat('x', 300000)`),
      'OUT_OF_MEMORY',
    );
  });
});

test('close ends all that the connection has under way, and frees what it holds', async () => {
  const db = await openForTest({}, 'CREATE TABLE t (n INTEGER)');
  const { used } = db.memory();
  const guest = db.connect();
  await guest.exec('CREATE TEMP TABLE u AS FROM range(100000); CREATE TEMP SEQUENCE s; CREATE TEMP VIEW v AS FROM u');
  await new Promise((resolve) => guest.watch('FROM t', resolve));
  const [snapshot, statement, tx] = [guest.snapshot(), await guest.prepare('FROM t'), await guest.begin()];
  await tx.insert('t', { n: 1 });
  const running = [guest.rows(ENDLESS), guest.exec('DELETE FROM t')].map((call) => fails(call, 'CLOSED'));
  await guest[Symbol.asyncDispose]();
  await Promise.all(running);
  for (const call of [guest.rows('FROM t'), snapshot.rows('FROM t'), statement.rows(), tx.commit()])
    await fails(call, 'CLOSED');
  expect(await db.exec('DELETE FROM t')).toEqual({ changes: 0 });
  expect([db.memory().used, engineOf(db).commitListeners.size, engineOf(db).head.views.keys()]).toEqual([used, 0, []]);
  const late = db.connect();
  await db.close();
  await fails(late.rows('SELECT 1'), 'CLOSED');
  await late.close();
});
