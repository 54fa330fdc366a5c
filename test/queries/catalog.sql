-- Making, replacing and dropping.
CREATE TABLE t (a INTEGER PRIMARY KEY, b VARCHAR DEFAULT 'it''s', c DECIMAL(5, 2) NOT NULL DEFAULT 1 + 2, d BIGINT UNIQUE,
  e DATE, f BOOLEAN DEFAULT true, g DOUBLE DEFAULT -1.5, h TIMESTAMP, i TINYINT DEFAULT NULL);
INSERT INTO t (a, d) VALUES (1, 10), (2, 20);
CREATE TABLE copy (x, y) AS SELECT a, b, c FROM t;
CREATE TABLE IF NOT EXISTS copy AS SELECT 1;
TABLE copy;
CREATE TABLE copy AS SELECT 1; -- fails: BINDER
CREATE OR REPLACE TABLE copy AS SELECT x + 1 AS x FROM copy;
TABLE copy ORDER BY x DESC LIMIT 1;
CREATE VIEW v (k) AS SELECT a, c, a + 1 AS n FROM t;
DROP TABLE v; -- fails: BINDER
DROP VIEW IF EXISTS t; -- fails: BINDER
DROP TABLE IF EXISTS nothing CASCADE;
DROP VIEW IF EXISTS nowhere.nothing CASCADE;
DROP INDEX IF EXISTS nowhere.nothing;

-- Comments, and quoted and case-blind names.
CREATE /* a /* nested */ comment */ TABLE "Odd ""Name""" ("select" INTEGER, "a.b" INTEGER, MixedCase INTEGER);
INSERT INTO "odd ""name""" VALUES (1, 2, 3);
SELECT "SELECT", "ODD ""NAME"""."a.b", mixedcase FROM MAIN."Odd ""Name""";

-- Descriptions.
CREATE UNIQUE INDEX by_e ON t (e);
DESCRIBE t;
DESC TABLE main.t;
SHOW copy;
DESCRIBE v;
DESCRIBE SELECT a, b AS other, a + 1, c * 2 AS twice, d, d FROM t WHERE a > 0 ORDER BY a LIMIT 1;
DESCRIBE SELECT count(*), avg(a), max(h) FROM t;
DESC (VALUES (1, 'a'));
DESCRIBE WITH w AS (SELECT 1.5 AS x) FROM w;
DESCRIBE DESCRIBE t;
SELECT column_name, column_type FROM (DESCRIBE t) WHERE "null" = 'NO' ORDER BY 1;
SELECT d.column_name FROM (DESC SELECT 1 AS one) d;
CREATE TABLE described AS FROM (DESCRIBE v);
FROM described;
DESCRIBE nothing; -- fails: BINDER
SHOW TABLES;
SELECT count(*) FROM (SHOW TABLES) WHERE name LIKE '%c%';

-- Schemas.
CREATE SCHEMA Sales;
CREATE SCHEMA sales; -- fails: BINDER
CREATE SCHEMA IF NOT EXISTS sales;
CREATE SCHEMA IF NOT EXISTS main;
CREATE OR REPLACE SCHEMA sales;
CREATE SCHEMA information_schema; -- fails: BINDER
CREATE TABLE information_schema.t (a INTEGER); -- fails: BINDER
CREATE TABLE nowhere.t (a INTEGER); -- fails: BINDER
CREATE TABLE sales.t (a INTEGER PRIMARY KEY, z VARCHAR);
CREATE TABLE "sales.t" AS SELECT 'one name' AS z;
CREATE SCHEMA "a.b";
CREATE TABLE "a.b"."""c.d" AS SELECT 5 AS five;
INSERT INTO sales.t VALUES (1, 'one'), (3, 'three') RETURNING t.a;
INSERT INTO sales.t VALUES (3, '!') ON CONFLICT DO UPDATE SET z = t.z || excluded.z;
UPDATE SALES.t SET z = sales.t.z || '?' WHERE t.a = 1;
FROM sales.t, "sales.t", "a.b"."""c.d";
SELECT sales.t.a, main.t.a, memory.sales.t.z, t.b FROM memory.sales.t JOIN t ON sales.t.a = main.t.a;
FROM sales.t, t;
SELECT t.a FROM sales.t, t; -- fails: BINDER
SELECT main.t.a FROM sales.t; -- fails: BINDER
SELECT sales.x.a FROM sales.t x; -- fails: BINDER
CREATE TEMP VIEW passing AS SELECT memory.t.a FROM memory.t;
FROM temp.passing, temp.main.passing p;
DROP VIEW temp.passing;
FROM elsewhere.sales.t; -- fails: BINDER
WITH t AS (SELECT 9 AS a) SELECT x.a, y.a FROM t x, sales.t y;
CREATE INDEX by_e ON sales.t (z);
CREATE INDEX by_e ON sales.t (a); -- fails: BINDER
DROP INDEX sales.by_e;
DROP INDEX sales.by_e; -- fails: BINDER
DROP INDEX by_e;
CREATE VIEW sales.v AS SELECT z, x FROM t, copy;
FROM sales.v;
CREATE TABLE sales.copy AS SELECT 7 AS x;
FROM sales.v;
SHOW TABLES FROM sales;
SHOW TABLES FROM nowhere; -- fails: BINDER
FROM information_schema.tables;
FROM information_schema.columns;
SELECT tables.table_name, count(*) FROM INFORMATION_SCHEMA.TABLES JOIN information_schema.columns
  USING (table_schema, table_name) WHERE table_type = 'VIEW' GROUP BY 1;
SELECT catalog_name, schema_name, sql_path FROM information_schema.schemata WHERE catalog_name = 'memory';
DELETE FROM information_schema.tables; -- fails: BINDER
DELETE FROM sales.t WHERE a = 3;
FROM sales.t;
DROP SCHEMA sales; -- fails: BINDER
CREATE OR REPLACE SCHEMA sales; -- fails: BINDER
DROP SCHEMA main CASCADE; -- fails: BINDER
DROP SCHEMA sales CASCADE;
DROP SCHEMA sales; -- fails: BINDER
DROP SCHEMA IF EXISTS sales;
DROP SCHEMA "a.b" CASCADE;
DROP TABLE t CASCADE;
FROM v; -- fails: BINDER
SELECT table_schema, table_name, column_name FROM information_schema.columns;
