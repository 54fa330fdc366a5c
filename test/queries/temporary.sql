-- Temporary objects have a schema of their own, which is searched first.
CREATE TABLE t AS SELECT 1 AS x;
CREATE VIEW v AS FROM t;
CREATE SCHEMA s;
CREATE TABLE s.t AS SELECT 3 AS x;
CREATE VIEW s.v AS FROM t;
CREATE OR REPLACE TEMP TABLE t AS SELECT 2 AS x;
FROM t;
FROM v;
FROM s.v;
FROM s.t;
FROM main.t;
FROM memory.t;
FROM memory.main.t;
FROM temp.t;
FROM temp.main.t;
FROM temp.s.t; -- fails: BINDER
FROM memory.temp.t; -- fails: BINDER
SELECT temp.t.x AS a, temp.main.t.x AS b, main.t.x AS c FROM t;
SELECT memory.main.t.x FROM t; -- fails: BINDER
SHOW TABLES;
SHOW TABLES FROM temp;
SELECT table_catalog, table_schema, table_name, table_type, commit_action FROM information_schema.tables;
SELECT table_catalog, table_schema, table_name FROM information_schema.columns;
SELECT catalog_name, schema_name FROM information_schema.schemata WHERE catalog_name <> 'system';

-- Writes find the temporary table, and a CREATE without TEMP passes it by.
INSERT INTO t VALUES (20);
UPDATE t SET x = x + 1;
DELETE FROM t WHERE x = 3;
ALTER TABLE t ADD COLUMN y INTEGER;
CREATE INDEX i ON t (x);
CREATE INDEX i ON memory.t (x);
DROP INDEX i;
DROP INDEX i;
CREATE OR REPLACE TABLE t AS SELECT 4 AS x;
FROM t;
FROM memory.t;
ALTER TABLE t RENAME TO u;
FROM temp.u;
FROM t;
CREATE TEMP TABLE IF NOT EXISTS t (z INTEGER);
FROM t;
DROP TABLE t;
FROM v;

CREATE OR REPLACE TEMP VIEW v AS SELECT 5 AS x;
FROM v;
DROP VIEW v;
FROM v;
CREATE TEMP VIEW t AS SELECT 6 AS x;
FROM v;
CREATE TEMP TABLE memory.w (a INTEGER); -- fails: BINDER
CREATE TEMP TABLE s.w (a INTEGER); -- fails: BINDER
CREATE TEMP SCHEMA q; -- fails: SYNTAX
