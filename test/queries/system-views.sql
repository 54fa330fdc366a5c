-- The catalog as tools read it. Object numbers are each engine's own, so they are only joined on.
FROM duckdb_tables;
SHOW ALL TABLES;
CREATE SCHEMA shop;
CREATE SCHEMA "Odd One";
CREATE TYPE mood AS ENUM ('low', 'high');
CREATE TYPE shop.money AS DECIMAL(9, 2);
CREATE TABLE people (id INTEGER PRIMARY KEY, name VARCHAR NOT NULL DEFAULT 'it''s', "e mail" VARCHAR UNIQUE, m mood);
CREATE TABLE shop.Lines (invoice BIGINT, line SMALLINT, price DECIMAL(8, 2) DEFAULT 1 + 2, tags VARCHAR[],
  "select" DOUBLE NOT NULL, PRIMARY KEY (invoice, line), UNIQUE (price, line));
CREATE TABLE "Odd One"."a""b" (u UUID, h HUGEINT, b BOOLEAN, t TIMESTAMPTZ, j JSON, s UTINYINT, d DATE);
CREATE TEMP TABLE scratch (x FLOAT);
CREATE UNIQUE INDEX by_name ON people (name, m);
CREATE INDEX "by price" ON shop.Lines (price);
create view named (who) as select name, id + 1 as next from people where id in (1, 2) order by 1 desc nulls first limit 3;
create view shop.totals as select l.invoice, count(*), sum(price) filter (line > 1) from shop.Lines l group by 1 having count(*) > 1;
create temp view joined as with w(n) as (select 1) select p.*, n from people p left join w on n = id, range(2) r(i);
create view united as select id from people union all select 1 order by 1;
CREATE MACRO plus(a, b := 2) AS a + b;
CREATE MACRO shop.upto(n BIGINT) AS TABLE SELECT * FROM range(n);
INSERT INTO people (id) VALUES (1), (2), (3);

SELECT * EXCLUDE (database_oid) FROM duckdb_databases();
SELECT database_name FROM duckdb_databases;
SELECT * EXCLUDE (oid, database_oid) FROM duckdb_schemas();
SELECT schema_name FROM duckdb_schemas;
SELECT * EXCLUDE (database_oid, schema_oid, table_oid) FROM duckdb_tables();
SELECT * EXCLUDE (database_oid, schema_oid, view_oid) FROM duckdb_views;
SELECT * EXCLUDE (database_oid, schema_oid, table_oid) FROM duckdb_columns;
SELECT * EXCLUDE (database_oid, schema_oid, table_oid, index_oid) FROM duckdb_indexes;
SELECT * EXCLUDE (database_oid, schema_oid, table_oid, constraint_index) FROM duckdb_constraints();
SELECT * EXCLUDE (database_oid, schema_oid, type_oid) FROM duckdb_types() WHERE NOT internal;
SELECT DISTINCT database_name, type_name, type_size, logical_type, type_category FROM duckdb_types
  WHERE database_name = 'memory'
  AND type_name IN ('int2', 'bool', 'real', 'numeric', 'text', 'timestamptz', 'uuid', 'list', 'struct', 'enum', 'date');
SELECT * EXCLUDE (database_oid, function_oid) FROM duckdb_functions() WHERE NOT internal;
SELECT DISTINCT database_name, schema_name, function_name, function_type, has_side_effects, stability FROM duckdb_functions()
  WHERE function_name IN ('lower', 'random', 'sum', 'ntile', 'range', 'regexp_replace');
SELECT return_type, parameter_types FROM duckdb_functions() WHERE function_name IN ('sqrt', 'ntile');
FROM duckdb_keywords();
SELECT name, value, input_type, aliases FROM duckdb_settings() WHERE name IN ('integer_division', 'default_null_order', 'default_order');
SELECT t.table_name, s.schema_name, d.database_name, count(*) FROM duckdb_tables t JOIN duckdb_columns c USING (table_oid)
  JOIN duckdb_schemas() s ON s.oid = t.schema_oid JOIN duckdb_databases() d ON d.database_oid = s.database_oid GROUP BY ALL;
SELECT table_name, ordinality FROM duckdb_tables() WITH ORDINALITY;
SELECT count(*) FROM system.main.duckdb_tables, main.duckdb_indexes, DuckDB_Views;
FROM duckdb_tables(1); -- fails: BINDER
FROM shop.duckdb_tables; -- fails: BINDER
FROM duckdb_memory(); -- unsupported
FROM sqlite_master;
SELECT name FROM sqlite_schema WHERE type = 'index';

FROM information_schema.schemata;
FROM information_schema.views WHERE table_catalog <> 'system';
FROM information_schema.table_constraints;
FROM information_schema.key_column_usage;
FROM information_schema.referential_constraints;
FROM information_schema.constraint_column_usage;
FROM information_schema.constraint_table_usage;
FROM system.information_schema.check_constraints;
FROM information_schema.character_sets;
FROM information_schema.nothing; -- fails: BINDER

SELECT * EXCLUDE (oid) FROM pg_database;
SELECT * EXCLUDE (oid) FROM pg_catalog.pg_namespace;
SELECT c.* EXCLUDE (oid, relnamespace, relpersistence), nspname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
  WHERE pg_catalog.pg_table_is_visible(c.oid) AND has_table_privilege(c.oid, 'SELECT');
SELECT relname, a.* EXCLUDE (attrelid, atttypid), format_type(atttypid, atttypmod) FROM pg_attribute a
  JOIN pg_class c ON c.oid = attrelid WHERE relname IN ('people', 'Lines', 'scratch', 'named');
SELECT relname, adnum, pg_get_expr(adbin, adrelid) FROM pg_attrdef JOIN pg_class c ON c.oid = adrelid;
SELECT relname, k.* EXCLUDE (oid, connamespace, conrelid), pg_get_constraintdef(k.oid) FROM pg_constraint k
  JOIN pg_class c ON c.oid = conrelid;
SELECT relname, i.* EXCLUDE (indexrelid, indrelid) FROM pg_index i JOIN pg_class c ON c.oid = indexrelid;
SELECT DISTINCT * EXCLUDE (typnamespace) FROM pg_type WHERE typname IN ('int4', 'varchar', 'bool', 'timestamptz', 'uuid');
SELECT typname, enumsortorder, enumlabel FROM pg_enum JOIN pg_type t ON t.oid = enumtypid;
SELECT proname, nspname, prokind, proretset, pronargs, proargnames, prosqlbody FROM pg_proc
  JOIN pg_namespace n ON n.oid = pronamespace WHERE proname = 'plus';
FROM pg_tables;
FROM pg_views WHERE viewname IN ('named', 'totals');
FROM pg_indexes;
FROM pg_am, pg_tablespace;
FROM pg_collation;
SELECT name, setting, vartype FROM pg_settings WHERE name IN ('integer_division', 'default_order');
SELECT pg_get_viewdef(c.oid) FROM pg_class c WHERE relname IN ('named', 'people');
SELECT pg_typeof(1.5) AS a, pg_catalog.pg_typeof([1]) AS b;
FROM pg_catalog.nothing; -- fails: BINDER

PRAGMA table_info(people);
PRAGMA table_info('shop.lines');
PRAGMA table_info(shop.totals);
PRAGMA table_info(named);
PRAGMA TABLE_INFO('"Odd One"."a""b"');
SELECT name FROM pragma_table_info('memory.main.' || 'people') WHERE pk;
FROM pragma_show('people');
PRAGMA table_info(nothing); -- fails: BINDER
PRAGMA table_info; -- fails: BINDER
PRAGMA show_tables;
PRAGMA show_tables_expanded;
PRAGMA show_databases;
PRAGMA storage_info(people); -- unsupported
PRAGMA disable_profiling; -- unsupported
PRAGMA disable_progress_bar;
SELECT name, file FROM pragma_database_list;
SHOW ALL TABLES;
SELECT name FROM (SHOW ALL) WHERE temporary;
DESCRIBE;
SHOW SCHEMAS;
SHOW DATABASES;
SHOW TABLES FROM memory.shop;
SHOW TABLES FROM memory;
SHOW TABLES FROM other.shop; -- fails: BINDER
SHOW default_order;
CALL range(3);
CALL pragma_table_info('scratch');
CALL checkpoint();
CALL people; -- fails: SYNTAX
ANALYZE;
VACUUM;
VACUUM ANALYZE people (id, name);
ANALYZE shop.lines;
ANALYZE named; -- fails: BINDER
ANALYZE people (nothing); -- fails: BINDER

CREATE SEQUENCE numbers START 3 INCREMENT 2;
CREATE TABLE shop.parents (k INTEGER PRIMARY KEY, n BIGINT DEFAULT nextval('numbers'), size INTEGER CHECK (size > 0 AND size < 9),
  twice AS (k * 2), UNIQUE (n, size), CHECK (k <> size));
CREATE TABLE shop.children (size INTEGER, n BIGINT, k INTEGER, FOREIGN KEY (n, size) REFERENCES shop.parents (n, size),
  FOREIGN KEY (k) REFERENCES shop.parents);
INSERT INTO shop.parents (k, size) VALUES (1, 2);
COMMENT ON TABLE shop.parents IS 'Those before';
COMMENT ON COLUMN shop.parents.size IS 'In metres';
SELECT * EXCLUDE (database_oid, schema_oid, table_oid) FROM duckdb_tables;
SELECT * EXCLUDE (database_oid, schema_oid, table_oid) FROM duckdb_columns WHERE table_name = 'parents';
SELECT * EXCLUDE (database_oid, schema_oid, table_oid, constraint_index) FROM duckdb_constraints;
SELECT * EXCLUDE (database_oid, schema_oid, sequence_oid) FROM duckdb_sequences();
FROM information_schema.columns WHERE table_name = 'parents';
FROM information_schema.key_column_usage;
FROM information_schema.referential_constraints;
FROM information_schema.check_constraints;
FROM pg_sequences;
SELECT relname, relkind, s.* EXCLUDE (seqrelid) FROM pg_sequence s JOIN pg_class c ON c.oid = seqrelid;
SELECT objsubid, description FROM pg_description JOIN pg_class c ON c.oid = objoid WHERE description IS NOT NULL;
PRAGMA table_info(shop.parents);
SET VARIABLE "Some Sizes" = [1, 2];
SET VARIABLE wanted = 'people';
SHOW VARIABLES;
SELECT count(*) FROM query_table(getvariable('wanted'));
USE shop;
SHOW SCHEMAS;
SHOW TABLES;
SELECT current_schema, current_schemas(true) AS path, current_setting('schema') AS setting;
USE main;
CREATE VIEW early WITH (DEFER_BINDING) AS SELECT * FROM late;
SELECT column_count, sql, is_bound FROM duckdb_views WHERE view_name = 'early';
FROM early; -- fails: BINDER
CREATE TABLE late AS SELECT 1 AS n;
FROM early;

-- A table comes before a system view, and a column before a keyword.
CREATE TABLE pg_class AS SELECT 'mine' AS user;
SELECT user, current_user FROM pg_class;
SELECT user FROM late user;
SELECT count(*) FROM pg_catalog.pg_class WHERE relname = 'pg_class' AND relkind = 'r';
SELECT user, session_user, current_role, current_catalog, current_schema, current_database(), current_schema();
SELECT current_schemas(true) AS a, current_schemas(false) AS b, current_schemas(NULL) AS c;
SELECT in_search_path(database_name, schema_name) AS found, database_name, schema_name FROM duckdb_schemas();
SELECT current_query();
SELECT current_setting('Integer_Division') AS a, current_setting('default_' || 'order') AS b;
SELECT current_setting('nothing'); -- fails: BINDER
SELECT current_setting(name) FROM people; -- fails: BINDER
SELECT current_database(1); -- fails: BINDER
CREATE MACRO whoami() AS current_user || '@' || current_database();
CREATE TABLE log (n INTEGER, who VARCHAR DEFAULT current_user);
INSERT INTO log (n) VALUES (1);
SELECT who, whoami() FROM log;

FROM query('SELECT id * 2 AS twice FROM people');
WITH w AS (SELECT 7 AS n) FROM query('FROM ' || 'w') q(m);
SELECT (FROM query('SELECT id + 1')) AS next FROM people;
FROM query('SHOW DATABASES');
FROM query('SELECT 1; SELECT 2'); -- fails: SYNTAX
FROM query('DROP TABLE people'); -- fails: SYNTAX
FROM query('SELEC 1'); -- fails: SYNTAX
FROM query('FROM nothing'); -- fails: BINDER
FROM query(NULL); -- fails: BINDER
FROM query_table(people);
FROM query_table('shop.lines');
FROM query_table(['log', 'log']);
FROM query_table(['log', 'pg_class'], true);
FROM query_table(['log', 'people']); -- fails: BINDER
FROM query_table([]); -- fails: BINDER
FROM query_table(['log', NULL]); -- fails: BINDER
FROM query_table('log WHERE false'); -- fails: BINDER
CREATE MACRO size_of(t) AS (SELECT count(*) FROM query_table(t::VARCHAR));
SELECT size_of('people') AS a, size_of(log) AS b;
FROM repeat('ab', 3);
SELECT count(*), sum(x) FROM repeat(2, 5000) t(x);
FROM repeat([1, 2], 0);
FROM repeat(1, -1); -- fails: BINDER
FROM repeat(1, NULL); -- fails: BINDER
FROM repeat_row(1, 'a', num_rows = 2);
FROM repeat_row(1, 'a'); -- fails: BINDER
FROM generate_series(9223372036854775805, 9223372036854775807);
FROM generate_series(0, -9223372036854775808, -9223372036854775808);
SELECT generate_series(9223372036854775806, 9223372036854775807) AS last;
FROM range(DATE '2024-01-01', DATE '2024-02-01', NULL);
SELECT function_name, parameters, parameter_types, alias_of FROM duckdb_functions() WHERE function_type = 'window';
SELECT column_type, typeof({'key': [{'Year': 1}], 'plain': 2}) AS spelled FROM (DESCRIBE SELECT {'name': 1, 'a b': 2, 'c': 3} AS s);
