// Every kind of statement goes through a confined connection to two databases, which differ only in what it may not see.
// The answers must be the same, errors and plans included, and nothing outside may change.

import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { DUCKDB_VIEWS } from '../../../src/plan/rare/catalog/duckdb-listings.js';
import { INFORMATION_VIEWS } from '../../../src/plan/rare/catalog/information-schema.js';
import { PG_VIEWS } from '../../../src/plan/rare/catalog/pg-catalog.js';
import { PRAGMAS } from '../../../src/plan/rare/catalog/pragmas.js';
import { parseScript } from '../../../src/sql/parser.js';
import { arrays } from '../../support/database.js';
import { HIDDEN, openTenants } from './tenants.js';

const SOURCE = new URL('../../../src/', import.meta.url);
const TABLES = [
  't',
  'main.t',
  'memory.t',
  'memory.main.t',
  'other.t',
  'system.other.t',
  'othe.t',
  'itemy',
  'v',
  'temp.scratch',
  '"#1".temp',
];
const onTables = (...forms) => forms.flatMap((form) => TABLES.map((table) => form.replaceAll('@', table)));

/**
 * For each kind: what `reads` works on every connection, what `writes` only on one that is not read-only, and what
 * `fails` on both. They run in this order.
 */
const STATEMENTS = {
  query: {
    reads: [
      'FROM items; FROM shop.items; FROM memory.shop.orders; DESCRIBE orders; DESCRIBE leaning; SUMMARIZE orders',
      'PRAGMA table_info(leaning); SHOW TABLES; SHOW ALL TABLES; SHOW SCHEMAS; SHOW VARIABLES; SHOW search_path',
      "SELECT current_schema(), current_schemas(true), getvariable('x'), in_search_path('memory', 'other')",
      'SELECT pg_get_viewdef(oid), obj_description(oid), pg_get_constraintdef(oid) FROM pg_class',
      'PIVOT orders ON note USING count(*) ORDER BY id',
      'FROM duckdb_functions() WHERE NOT internal OR macro_definition IS NOT NULL',
      'FROM duckdb_sequences(); FROM duckdb_variables(); FROM duckdb_settings(); FROM sqlite_master; FROM morseldb_storage',
      ...[DUCKDB_VIEWS, PRAGMAS].flatMap(Object.keys).map((name) => `FROM ${name}()`),
      ...Object.keys(INFORMATION_VIEWS).map((name) => `FROM information_schema.${name}`),
      ...Object.keys(PG_VIEWS).map((name) => `FROM ${name}`),
    ],
    writes: ["SELECT nextval('numbers')", "SELECT setval('numbers', 9)", "FROM query('SELECT nextval(''numbers'')')"],
    fails: [
      ...onTables(
        'FROM @',
        'DESCRIBE @',
        'SUMMARIZE @',
        "FROM query_table('@')",
        "FROM query('FROM @')",
        "PRAGMA table_info('@')",
      ),
      ...[
        'm()',
        'other.m()',
        'main.m()',
        'mm()',
        "'a'::e",
        "'a'::main.e",
        'peek()',
        "shout('a')",
        'rowid FROM orders',
        'tenant FROM orders',
      ].map((item) => `SELECT ${item}`),
      ...['s', 'other.s', 'main.s', 'ss'].flatMap((name) => [`SELECT nextval('${name}')`, `SELECT currval('${name}')`]),
      'SELECT "nextval of"(4096, \'s\')',
      'FROM tm(); FROM peek_rows(); SHOW TABLES FROM other; SHOW TABLES FROM main',
      "FROM 'data.csv'; FROM read_csv('*.csv'); FROM read_csv('data' || '.csv'); FROM query_table('data.csv'); DESCRIBE 'data.csv'",
    ],
  },
  explain: {
    reads: [
      "EXPLAIN FROM orders JOIN items USING (id) WHERE note > 's' OR id > 100",
      'EXPLAIN (FORMAT JSON) SELECT note, count(*) FROM orders GROUP BY ALL',
      'EXPLAIN ANALYZE FROM orders WHERE id = 77; EXPLAIN (ANALYZE, FORMAT JSON) FROM orders',
      'EXPLAIN (WATCH) SELECT count(*) FROM orders',
      'EXPLAIN DELETE FROM parents; EXPLAIN UPDATE parents SET id = id + 1',
    ],
    writes: [
      'EXPLAIN ANALYZE DELETE FROM items WHERE id IN (SELECT -id FROM orders)',
      'EXPLAIN ANALYZE CREATE TABLE e (n INT)',
    ],
    fails: [...onTables('EXPLAIN FROM @', 'EXPLAIN ANALYZE DELETE FROM @'), 'EXPLAIN ANALYZE CREATE SCHEMA other'],
  },
  createTable: {
    reads: ['CREATE TEMP TABLE mine (n INTEGER PRIMARY KEY)'],
    writes: ['CREATE TABLE own (n INTEGER REFERENCES items)'],
    fails: [
      'CREATE TABLE main.t (n INT); CREATE TABLE IF NOT EXISTS other.t (n INT); CREATE OR REPLACE TABLE memory.t (n INT)',
      "CREATE TABLE x (n INT DEFAULT nextval('s')); CREATE TABLE x (n e); CREATE TABLE x (n VARCHAR CHECK (n = m()))",
      'CREATE TEMP TABLE x (n INTEGER REFERENCES items); CREATE TABLE information_schema.x (n INT)',
      ...onTables('CREATE TABLE x (n INTEGER REFERENCES @)'),
    ],
  },
  createTableAs: {
    reads: ['CREATE TEMP TABLE copied AS FROM orders'],
    writes: ['CREATE OR REPLACE TABLE own AS SELECT 1 AS n'],
    fails: [...onTables('CREATE TEMP TABLE x AS FROM @'), 'CREATE OR REPLACE TABLE other.t AS SELECT 1'],
  },
  createType: {
    reads: ['CREATE TEMP TYPE notes AS ENUM (SELECT note FROM orders)'],
    writes: ['CREATE TYPE money AS DECIMAL(9, 2)'],
    fails: ['CREATE TYPE main.e AS INT; CREATE TYPE x AS e[]; CREATE TEMP TYPE x AS ENUM (FROM v)'],
  },
  createSchema: { fails: ['CREATE SCHEMA other; CREATE SCHEMA IF NOT EXISTS other; CREATE OR REPLACE SCHEMA other'] },
  createView: {
    reads: ['CREATE TEMP VIEW later WITH (DEFER_BINDING) AS FROM main.t'],
    writes: ['CREATE VIEW late WITH (DEFER_BINDING) AS FROM other.t', 'CREATE VIEW "a.b" AS FROM orders'],
    fails: [
      ...onTables('CREATE VIEW x AS FROM @'),
      "FROM later; FROM late; CREATE VIEW x AS FROM 'data.csv'; CREATE OR REPLACE VIEW main.v AS SELECT 1",
      'CREATE OR REPLACE VIEW orders AS SELECT 1',
    ],
  },
  createIndex: {
    reads: ['CREATE INDEX k ON copied (id)'],
    writes: ['CREATE INDEX i ON own (n)'],
    fails: onTables('CREATE INDEX j ON @ (n)'),
  },
  createMacro: {
    reads: ['CREATE TEMP MACRO rows_of(name) AS TABLE FROM query_table(name)'],
    writes: ['CREATE MACRO "x.y"(a) AS a + 1'],
    fails: [
      ...onTables('CREATE MACRO x() AS TABLE FROM @', "FROM rows_of('@')"),
      'CREATE OR REPLACE MACRO main.m() AS 1; CREATE MACRO x() AS other.a; CREATE OR REPLACE MACRO peek() AS 1',
    ],
  },
  createSequence: {
    reads: ["CREATE TEMP SEQUENCE counter; SELECT nextval('counter')"],
    writes: ['CREATE SEQUENCE tickets'],
    fails: ['CREATE OR REPLACE SEQUENCE other.s; CREATE SEQUENCE IF NOT EXISTS main.s'],
  },
  ownSequence: {
    reads: ['ALTER SEQUENCE counter OWNED BY mine; ALTER SEQUENCE IF EXISTS s OWNED BY mine'],
    writes: ['ALTER SEQUENCE tickets OWNED BY own'],
    fails: [...onTables('ALTER SEQUENCE numbers OWNED BY @'), 'ALTER SEQUENCE s OWNED BY items'],
  },
  comment: {
    reads: ["COMMENT ON TABLE mine IS 'a'"],
    writes: ["COMMENT ON COLUMN items.id IS 'a'", "COMMENT ON INDEX by_name IS 'a'", "COMMENT ON TYPE mood IS 'a'"],
    fails: [
      ...onTables("COMMENT ON TABLE @ IS 'a'", "COMMENT ON COLUMN @.n IS 'a'", "COMMENT ON VIEW @ IS 'a'"),
      "COMMENT ON MACRO m IS 'a'; COMMENT ON INDEX main.i IS 'a'; COMMENT ON VIEW orders IS 'a'",
    ],
  },
  alter: {
    reads: ['ALTER TABLE copied RENAME TO renamed; ALTER TABLE IF EXISTS t RENAME TO u; FROM renamed'],
    writes: ['ALTER TABLE own ADD COLUMN k INT DEFAULT 1', 'ALTER TABLE e RENAME TO s'],
    fails: [
      ...onTables(
        'ALTER TABLE @ ADD COLUMN n INT',
        'ALTER TABLE @ RENAME TO x',
        'ALTER TABLE own ADD FOREIGN KEY (n) REFERENCES @',
      ),
      "ALTER TABLE items ALTER id SET DEFAULT nextval('s'); ALTER VIEW orders RENAME TO x",
      'ALTER TABLE parents ALTER id TYPE BIGINT; ALTER TABLE leaning ALTER ordered TYPE BIGINT',
    ],
  },
  insert: {
    reads: ['INSERT INTO mine SELECT id FROM orders RETURNING *'],
    writes: ["INSERT OR REPLACE INTO items VALUES (3, 'pin')"],
    fails: [
      ...onTables('INSERT INTO @ VALUES (2)', 'INSERT INTO mine FROM @'),
      'INSERT INTO leaning DEFAULT VALUES; INSERT INTO leaning VALUES (1, NULL); INSERT INTO mine VALUES (1)',
    ],
  },
  update: {
    reads: ['UPDATE mine SET n = n + 10'],
    writes: ["UPDATE items SET name = 'x' WHERE false"],
    fails: [
      ...onTables('UPDATE @ SET n = 1', 'UPDATE mine SET n = 1 FROM @'),
      'UPDATE parents SET id = id + 5; UPDATE orders SET id = 1',
    ],
  },
  merge: {
    reads: ['MERGE INTO mine USING orders ON n = id WHEN NOT MATCHED THEN INSERT VALUES (id)'],
    writes: ['MERGE INTO own USING mine USING (n) WHEN MATCHED THEN DELETE'],
    fails: onTables(
      'MERGE INTO @ USING mine ON true WHEN MATCHED THEN DELETE',
      'MERGE INTO mine USING @ ON true WHEN MATCHED THEN DELETE',
    ),
  },
  delete: {
    reads: ['DELETE FROM mine WHERE n = 1'],
    writes: ['DELETE FROM parents WHERE id = 2', 'TRUNCATE items'],
    fails: [...onTables('DELETE FROM @', 'TRUNCATE @'), 'DELETE FROM parents; TRUNCATE parents'],
  },
  begin: { reads: ['BEGIN READ ONLY ;SELECT 1 ;COMMIT'] },
  commit: { reads: ['BEGIN ;DELETE FROM mine ;COMMIT'], writes: ['BEGIN ;DELETE FROM own ;COMMIT'], fails: ['COMMIT'] },
  rollback: { writes: ['BEGIN ;DROP TABLE own ;ROLLBACK'], fails: ['BEGIN ;DROP TABLE t ;ROLLBACK'] },
  checkpoint: { fails: ['CHECKPOINT; CALL checkpoint()'] },
  analyze: { reads: ['ANALYZE; VACUUM items'], fails: onTables('ANALYZE @') },
  copyFrom: { fails: ["COPY mine FROM 'data.csv'; COPY t FROM 'data.csv'"] },
  copyTo: { fails: ["COPY items TO 'data.csv'; COPY (SELECT 1) TO 'data.csv'"] },
  prepare: {
    reads: ["PREPARE reading AS FROM orders WHERE id = ?; PREPARE writing AS INSERT INTO items VALUES (?, 'a')"],
    fails: onTables('PREPARE x AS FROM @'),
  },
  execute: {
    reads: ['EXECUTE reading(1); EXPLAIN EXECUTE reading(77)'],
    writes: ['EXECUTE writing(7)'],
    fails: ["EXECUTE p; EXECUTE pp; EXECUTE reading(m()); PREPARE f AS FROM 'data.csv' ;EXECUTE f"],
  },
  deallocate: { reads: ['DEALLOCATE p; DEALLOCATE reading'] },
  setVariable: {
    reads: ['SET VARIABLE x = (SELECT max(note) FROM orders); RESET VARIABLE x'],
    writes: ["SET VARIABLE n = nextval('numbers')"],
    fails: onTables('SET VARIABLE x = (FROM @)'),
  },
  set: {
    reads: [
      "USE shop; SET search_path = ''; RESET schema; USE memory; PRAGMA integer_division = true; SELECT current_setting('schema')",
    ],
    fails: [
      "USE other; USE main; USE memory.other; USE othe; SET search_path = 'shop, other'; PRAGMA schema = 'other'",
      ...['timeout', 'max_rows', 'memory_limit', 'access_mode', 'enable_external_access'].map(
        (name) => `SET ${name} = 1`,
      ),
    ],
  },
  drop: {
    reads: [
      'DROP TABLE mine; DROP TABLE IF EXISTS t; DROP VIEW IF EXISTS v; DROP SCHEMA IF EXISTS other CASCADE',
      'DROP MACRO IF EXISTS m; DROP SEQUENCE IF EXISTS other.s; DROP TYPE IF EXISTS e; DROP INDEX IF EXISTS main.i',
    ],
    writes: ['DROP TABLE own', 'DROP INDEX by_name', 'DROP SEQUENCE numbers', 'DROP TYPE mood', 'DROP MACRO "x.y"'],
    fails: [
      ...onTables('DROP TABLE @', 'DROP VIEW @'),
      'DROP SCHEMA other CASCADE; DROP SCHEMA shop CASCADE; DROP SCHEMA "temp" CASCADE; DROP MACRO m; DROP SEQUENCE s',
      'DROP TYPE e; DROP INDEX main.i; DROP TABLE parents; DROP VIEW orders; DROP MACRO peek',
    ],
  },
};

/** A semicolon and a space part two calls, and any other semicolon two statements of one. */
const callsOf = (lines = []) => lines.flatMap((line) => line.split('; '));

function outcomeOf(connection, sql) {
  return connection.run(sql, [], { bigints: 'string' }).catch(({ code, message, cause }) => ({ code, message, cause }));
}

/** Everything in the database, or all but schema `shop`. */
async function contentsOf(db, withShop) {
  const objects = await arrays(
    db,
    `SELECT * FROM (SELECT schema_name, table_name, sql, comment FROM duckdb_tables()
      UNION ALL SELECT schema_name, NULL, sql, comment FROM duckdb_views()
      UNION ALL SELECT schema_name, NULL, sql, comment FROM duckdb_indexes()
      UNION ALL SELECT schema_name, NULL, sql, comment FROM duckdb_sequences()
      UNION ALL SELECT schema_name, NULL, type_name, comment FROM duckdb_types()
      UNION ALL SELECT schema_name, NULL, macro_definition, comment FROM duckdb_functions() WHERE macro_definition IS NOT NULL
      UNION ALL SELECT schema_name, NULL, NULL, NULL FROM duckdb_schemas()
      UNION ALL SELECT '', NULL, name, value FROM duckdb_settings()) WHERE $1 OR schema_name <> 'shop'`,
    [withShop],
  );
  const rows = objects.flatMap(([schema, table]) => (table ? arrays(db, `FROM ${schema}.${table}`) : []));
  return [objects, await Promise.all(rows), await arrays(db, "EXECUTE p; SELECT getvariable('x')")];
}

test('every kind of statement is listed, with statements of that kind', () => {
  const [union] = /export type Statement =[\s\S]*?\n {2}\);/.exec(readFileSync(new URL('sql/ast.ts', SOURCE), 'utf8'));
  const kinds = [...union.matchAll(/\bkind: ([^;]+);/g)].flatMap(([, names]) => names.match(/\w+/g));
  expect(Object.keys(STATEMENTS).sort()).toEqual(kinds.sort());
  for (const [kind, lists] of Object.entries(STATEMENTS)) {
    const [first] = callsOf(Object.values(lists)[0]);
    expect(parseScript(first).map(({ statement }) => statement.kind)).toContain(kind);
  }
});

test.each([false, true])('nothing outside shows or changes, with readOnly: %s', async (readOnly) => {
  const [db, bare] = [await openTenants(), await openTenants({ hasOthers: false })];
  const before = await contentsOf(db, readOnly);
  const [guest, guestOfBare] = [db, bare].map((each) => each.connect({ schema: 'SHOP', readOnly }));
  for (const lists of Object.values(STATEMENTS)) {
    for (const [list, lines] of Object.entries(lists)) {
      for (const sql of callsOf(lines)) {
        const outcome = await outcomeOf(guest, sql);
        expect.soft(outcome, sql).toEqual(await outcomeOf(guestOfBare, sql));
        expect.soft(JSON.stringify(outcome), sql).not.toMatch(HIDDEN);
        // Without the writes before it, a later one may fail for lack of its table.
        const refusal =
          list === 'writes' ? /^(DENIED|BINDER)$/ : /^(BINDER|DENIED|CONSTRAINT|TRANSACTION|UNSUPPORTED)$/;
        const works = list === 'reads' || (list === 'writes' && !readOnly);
        expect.soft(outcome.code ?? 'none', `${sql}: ${outcome.message}`).toMatch(works ? 'none' : refusal);
      }
    }
  }
  expect(await contentsOf(db, readOnly)).toEqual(before);
});

test('the planner finds names only in the catalog that the connection sees', () => {
  const folder = new URL('plan/', SOURCE);
  const lookUp = /manifest\.(find[A-Z]|hasName|(tables|views|definitions|schemas)\b(?!\.isEmpty))/;
  const files = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.ts'));
  expect(files.filter((name) => lookUp.test(readFileSync(new URL(name, folder), 'utf8')))).toEqual(['catalog.ts']);
});
