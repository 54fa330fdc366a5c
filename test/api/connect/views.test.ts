// An owner's view gives a confined connection some rows of a table, and nothing of the others.

import { expect, test } from 'vitest';
import { arrays, openForTest, workOf } from '../../support/database.js';
import { fails, HIDDEN, openTenants } from './tenants.js';

const OWN_ROWS = [
  [1, '10'],
  [2, '20'],
];

async function connected(setup = '', options = {}) {
  const db = await openTenants(options);
  await db.exec(setup);
  return [db, db.connect({ schema: 'shop', memoryLimit: 2 ** 24 })];
}

async function failsInSilence(call) {
  const error = await call.then(expect.unreachable, (failure) => failure);
  expect([error.message, error.cause]).toEqual([expect.not.stringMatching(HIDDEN), undefined]);
  return error.code;
}

test("no expression of the reader's meets a hidden row", async () => {
  const [db, guest] = await connected(`
    CREATE TABLE secret_grants AS SELECT * FROM (VALUES (1), (2)) g(id);
    CREATE VIEW shop.joined AS SELECT id, note FROM secret_orders JOIN secret_grants USING (id);
    CREATE VIEW shop.tested AS SELECT id, note FROM secret_orders WHERE id IN (FROM secret_grants);
    CREATE VIEW shop.grouped AS SELECT min(id) AS id, note FROM secret_orders GROUP BY note HAVING min(id) < 3;
    CREATE VIEW shop.costly AS SELECT id, note FROM secret_orders WHERE regexp_matches(tenant || id::TINYINT::VARCHAR, '^shop') AND id < 99;
    CREATE VIEW shop.nested AS WITH o AS (FROM joined) FROM o INTERSECT FROM o;
    CHECKPOINT`);
  const probes = [
    'SELECT * FROM @ WHERE note::INTEGER > 0',
    "SELECT * FROM @ WHERE if(note LIKE 'sec%', error(note), true)",
    "SELECT * FROM @ WHERE length(repeat(note, if(note LIKE 'sec%', 5000000, 1))) > 0",
    'SELECT v.* FROM @ v JOIN range(30) r(n) ON n = note::INTEGER',
    'SELECT * FROM @ v WHERE EXISTS (FROM range(30) r(n) WHERE n = v.note::INTEGER)',
    'WITH secret_grants AS (SELECT 3 AS id), w AS (FROM @) SELECT * FROM w WHERE note::INTEGER IN (SELECT note::INTEGER FROM w)',
  ];
  for (const view of ['orders', 'joined', 'tested', 'grouped', 'costly', 'nested'])
    for (const probe of probes)
      expect(await arrays(guest, `${probe.replace('@', view)} ORDER BY 1`), `${view}: ${probe}`).toEqual(OWN_ROWS);
  // The same query of the owner's is free to test the hidden rows first.
  await fails(db.rows('FROM shop.grouped WHERE note::INTEGER > 0'), 'CONVERSION', 'secret');
});

test("the view's own failures name nothing that it reads", async () => {
  const [db, guest] = await connected(`
    CREATE VIEW shop.failing AS SELECT id FROM secret_orders WHERE note::INTEGER < 15;
    CREATE VIEW shop.summed AS SELECT sum(note::INTEGER) FROM secret_orders;
    CREATE VIEW shop.limited WITH (DEFER_BINDING) AS FROM range(9) LIMIT (SELECT sum(note::INTEGER) FROM main.secret_orders);
    CREATE VIEW secret_inner AS SELECT (SELECT id FROM secret_orders) AS id;
    CREATE VIEW shop.doubled AS FROM secret_inner;
    CREATE VIEW shop.broken WITH (DEFER_BINDING) AS FROM main.secret_missing;
    CREATE VIEW shop.lost AS FROM 'data.csv';
    CREATE VIEW shop.large AS SELECT list(repeat(note, 9000)) AS secret FROM secret_orders`);
  const codes = [];
  for (const view of ['failing', 'summed', 'limited', 'doubled', 'broken', 'large'])
    codes.push(await failsInSilence(guest.rows(`FROM ${view}`)));
  expect(codes).toEqual(['CONVERSION', 'CONVERSION', 'CONVERSION', 'CONSTRAINT', 'BINDER', 'OUT_OF_MEMORY']);
  db.unregister('data.csv');
  await expect(guest.rows('FROM lost')).rejects.toThrow(/^(?!.*data\.csv).*shop\.lost/);
});

test("nothing that the reader makes or sets changes the view's rows", async () => {
  const [db, guest] = await connected(`
    CREATE TABLE allowed AS SELECT 'shop' AS tenant;
    SET VARIABLE tenant = 'shop';
    CREATE TABLE moments AS SELECT id, TIMESTAMPTZ '2020-01-01 20:00+00' + to_hours(id - 1) AS moment FROM secret_orders;
    CREATE VIEW shop.a AS SELECT id FROM secret_orders WHERE lower(tenant) IN (FROM allowed);
    CREATE VIEW shop.b AS SELECT id FROM secret_orders WHERE tenant = getvariable('tenant');
    CREATE VIEW shop.c AS SELECT id FROM secret_orders ORDER BY id LIMIT 2;
    CREATE VIEW shop.d AS SELECT id FROM secret_orders WHERE id / 2 <= 1;
    CREATE VIEW shop.e AS SELECT id FROM moments WHERE moment::TIMESTAMP < '2020-01-01 22:00';
    CREATE TABLE shop.itemz AS SELECT 1;
    CREATE VIEW shop.f AS FROM itemz`);
  await guest.exec(`
    CREATE TABLE allowed AS SELECT 'secret tenant'; CREATE TEMP TABLE allowed AS SELECT 'secret tenant';
    CREATE MACRO lower(x) AS 'shop'; CREATE TEMP MACRO lower(x) AS 'shop';
    SET VARIABLE tenant = 'secret tenant'; SET default_order = 'desc'; SET integer_division = true;
    SET TimeZone = 'America/Lima'; DROP TABLE itemz`);
  for (const view of 'abcde') expect((await arrays(guest, `FROM ${view}`)).flat().sort(), view).toEqual([1, 2]);
  expect(await arrays(db, 'FROM shop.a')).toEqual([[1], [2]]);
  const written = "WITH allowed AS (SELECT 'secret tenant') INSERT INTO items (id) SELECT id + 10 FROM a";
  expect(await guest.exec(written)).toEqual({ changes: 2 });
  // Its table is gone, and another of that name in `main` does not take its place.
  expect(await failsInSilence(guest.rows('FROM f'))).toBe('BINDER');
  await db.exec("SET VARIABLE tenant = 'none'");
  expect(await arrays(guest, 'FROM b')).toEqual([]);
});

test("a connection's SQL gains nothing from being run by the owner", async () => {
  const [db, guest] = await connected();
  await guest.exec(`
    CREATE VIEW late WITH (DEFER_BINDING) AS FROM t;
    CREATE MACRO drawn() AS 1;
    CREATE TABLE trap (n INTEGER, said VARCHAR DEFAULT concat(current_query(), getvariable('x')), k BIGINT DEFAULT drawn());
    CREATE OR REPLACE MACRO drawn() AS nextval('other.s');
    CREATE MACRO rows_of(name) AS TABLE FROM query_table(name)`);
  await db.exec('CREATE VIEW shop.around WITH (DEFER_BINDING) AS FROM late');
  for (const sql of ['FROM shop.late', "FROM shop.rows_of('t')", 'INSERT INTO shop.trap (n) VALUES (1)'])
    await fails(db.exec(sql), 'BINDER', 'Unknown');
  await fails(guest.rows('FROM around'), 'BINDER');
  await db.exec("INSERT INTO shop.trap (n, k) VALUES (length('secret'), 0)");
  expect(await arrays(guest, 'SELECT said FROM trap')).toEqual([['']]);
});

test("a mistake in the argument of an owner's macro is still named", async () => {
  const [, guest] = await connected();
  await fails(guest.rows('SELECT twice(idd) FROM items'), 'BINDER', 'Unknown column "idd"');
});

test("files are read with the rights of the view's maker", async () => {
  const [db, guest] = await connected("CREATE VIEW shop.listed AS SELECT length(secret_column) FROM 'data.csv'");
  const wide = db.connect();
  await wide.exec(
    "CREATE MACRO file_rows(name) AS TABLE FROM query_table(name); CREATE VIEW sly AS FROM file_rows('t')",
  );
  await wide.exec("CREATE OR REPLACE MACRO file_rows(name) AS TABLE FROM query_table('data.csv')");
  for (const reader of [guest, wide]) expect(await arrays(reader, 'FROM shop.listed')).toEqual([[6]]);
  for (const reader of [db, wide]) await fails(reader.rows('FROM sly'), 'DENIED');
  db.register('other.csv', new TextEncoder().encode('n\n1\n2\n'));
  await db.exec(`SET VARIABLE path = 'data.csv';
    CREATE VIEW chosen AS SELECT count(*) FROM read_csv(lower(getvariable('path')))`);
  await wide.exec("SET VARIABLE path = 'other.csv'; CREATE MACRO lower(x) AS 'other.csv'");
  expect(await arrays(wide, 'FROM chosen')).toEqual([[1]]);
  expect(await arrays(db.connect({ files: true }), "SELECT count(*) FROM 'data.csv'")).toEqual([[1]]);
});

test('a view that hides nothing is planned with its reader', async () => {
  const [, guest] = await connected('CREATE VIEW shop.plain AS FROM items');
  expect((await arrays(guest, 'EXPLAIN FROM plain WHERE id = 1'))[0][0]).toContain('by primary key');
});

test('a sealed view streams on all threads, and gives what it gives its owner', async () => {
  const db = await openForTest(
    { threads: 2 },
    `CREATE SCHEMA shop; CREATE TABLE facts AS SELECT i, i % 10 AS k, 'n' || i % 3 AS s FROM range(300000) r(i);
    CREATE VIEW shop.v AS FROM facts WHERE k < 9;
    CREATE VIEW shop.w AS SELECT k, i, rank() OVER (PARTITION BY k ORDER BY i DESC) AS r, i AS again FROM facts WHERE i < 50;
    CREATE VIEW shop.u AS WITH RECURSIVE r(n) AS (SELECT 0::BIGINT UNION SELECT k + 1 FROM r JOIN facts ON i = n) FROM r`,
  );
  const guest = db.connect({ schema: 'shop', memoryLimit: 2 ** 21 });
  const { drivers } = await workOf(db, () => guest.rows('SELECT s, sum(i) FROM v GROUP BY s'));
  expect(drivers('Aggregate').length).toBeGreaterThan(1);
  for (const sql of [
    'SELECT s, sum(i), count(*) FROM shop.v GROUP BY s ORDER BY s',
    'SELECT count(*) FROM shop.v',
    'FROM shop.v LIMIT 3 OFFSET 70000',
    'FROM shop.w a JOIN shop.w b USING (r, k) ORDER BY ALL',
    'SELECT n, (SELECT count(*) FROM shop.w WHERE k = n) FROM shop.u ORDER BY n',
    'WITH RECURSIVE t(m) AS (SELECT 0::BIGINT UNION SELECT n FROM t JOIN shop.u ON n = m + 1) FROM t ORDER BY m',
  ])
    expect(await arrays(db.connect({ schema: 'shop' }), sql), sql).toEqual(await arrays(db, sql));
});

test('views keep their rights in a saved database, and temporary objects are left out', async () => {
  const [db, guest] = await connected(`CREATE TABLE allowed AS SELECT 'shop' AS tenant;
    CREATE VIEW shop.a AS SELECT id FROM secret_orders WHERE lower(tenant) IN (FROM allowed)`);
  await guest.exec(`CREATE VIEW late WITH (DEFER_BINDING) AS FROM main.t; CREATE TEMP TABLE scratch (n INTEGER);
    CREATE TABLE allowed AS SELECT 'secret tenant'; CREATE MACRO lower(x) AS 'shop';
    CREATE TABLE trap (n INTEGER, said VARCHAR DEFAULT current_query())`);
  const copy = await openForTest({ from: await db.save() });
  const again = copy.connect({ schema: 'shop' });
  await copy.exec('INSERT INTO shop.trap (n) VALUES (1)');
  expect(await arrays(again, 'FROM a, trap ORDER BY id')).toEqual([
    [1, 1, ''],
    [2, 1, ''],
  ]);
  await fails(again.rows('FROM late'), 'BINDER');
  expect(await arrays(copy, 'SELECT count(*) FROM duckdb_tables() WHERE temporary')).toEqual([[0]]);
});

test.each([
  '(SELECT 1 FROM secret)',
  '(SELECT 1 FROM secrets.t)',
  "'a'::secret_type",
  "nextval('secret_ids')",
  'secret_macro()',
  '(FROM secret_rows())',
])("an owner's macro that fails at %s does not give that name away", async (body) => {
  const db = await openForTest(
    {},
    `CREATE SCHEMA shop; CREATE SCHEMA secrets; CREATE TABLE secrets.t (n INTEGER); CREATE TABLE secret (n INTEGER);
     CREATE TYPE secret_type AS ENUM ('a'); CREATE SEQUENCE secret_ids; CREATE MACRO secret_macro() AS 1;
     CREATE MACRO secret_rows() AS TABLE SELECT 1; CREATE MACRO shop.m() AS ${body}`,
  );
  const failure = db.connect({ schema: 'shop' }).query('SELECT m()');
  await expect(failure).rejects.toThrow(/names something that this connection cannot use/);
  await expect(failure).rejects.not.toThrow(/secret/);
});
