CREATE TABLE sales (id INTEGER, shop VARCHAR, amount INTEGER);
INSERT INTO sales VALUES (1, 'north', 10), (2, 'north', 30), (3, 'south', 5), (4, 'west', NULL);
CREATE TABLE bounds (id INTEGER, amount INTEGER);
INSERT INTO bounds VALUES (1, 7), (2, 20);

-- Macros for values
CREATE MACRO twice(v) AS v + v;
CREATE FUNCTION scaled(v, factor := 10, shift := 0) AS twice(v) * factor + shift;
SELECT twice(amount) AS a, scaled(id) AS b, scaled(id, 3) AS c, scaled(id, shift := 1) AS d FROM sales ORDER BY id;
SELECT scaled(factor := 2, v := 1.5::DOUBLE) AS a, (4).twice() AS b, TWICE(twice(1)) AS c;
SELECT twice(id % 2) AS k, count(*) AS n FROM sales GROUP BY twice(id % 2) ORDER BY k;
SELECT scaled(); -- fails: BINDER
SELECT scaled(1, 2, 3, 4); -- fails: BINDER
SELECT scaled(1, v := 2); -- fails: BINDER
SELECT scaled(1, slope := 2); -- fails: BINDER
SELECT twice(DISTINCT id) FROM sales; -- fails: BINDER
CREATE MACRO twice(v) AS v; -- fails: BINDER
CREATE MACRO IF NOT EXISTS twice(v) AS v;
CREATE MACRO broken(v) AS v + w; -- fails: BINDER
CREATE MACRO broken(v) AS no_such_function(v); -- fails: BINDER
CREATE MACRO broken(v) AS (SELECT v FROM no_such_table); -- fails: BINDER
CREATE MACRO broken(v, v) AS v; -- fails: BINDER
CREATE MACRO broken(v := random()) AS v; -- fails: BINDER
CREATE MACRO broken(v := 1, w) AS v; -- fails: SYNTAX
CREATE MACRO broken(v) AS 1, (w) AS 2; -- fails: BINDER

-- Aggregates, windows, fields and lambdas in a body
CREATE MACRO spread(v) AS max(v) - min(v);
CREATE MACRO highest(v) AS coalesce(max(v), 0);
CREATE MACRO previous(v, k) AS lag(v) OVER (ORDER BY k);
SELECT shop, spread(amount) AS s FROM sales GROUP BY ALL HAVING highest(amount) > 0 ORDER BY shop;
SELECT highest(amount) OVER (PARTITION BY shop) AS h, previous(amount, id) AS p FROM sales ORDER BY id;
SELECT spread(amount) OVER () FROM sales; -- fails: BINDER
CREATE MACRO city(person) AS upper(person.home.city);
SELECT city({'home': {'city': 'Oslo'}}) AS c;
CREATE MACRO raised(numbers, step) AS list_transform(numbers, lambda n: n + step);
SELECT list_transform([10, 20], lambda k: raised([1, 2], k))::VARCHAR AS l;
SELECT raised([1, 2], n)::VARCHAR AS l FROM (VALUES (100)) v(n);

-- An argument's columns are the caller's, even where a subquery of the body has the same names.
CREATE MACRO below(edge) AS (SELECT count(*) FROM sales WHERE amount < edge);
SELECT below(amount) AS a, below(6) AS b, below(100) AS c FROM bounds ORDER BY id;
SELECT below(amount) AS a FROM (SELECT 11 AS amount);
SELECT below(amount) AS k, count(*) AS n FROM bounds GROUP BY k ORDER BY k;

-- Overloads, by number and by type
CREATE MACRO kind(v INTEGER) AS 'whole', (v DOUBLE) AS 'real', (v VARCHAR[]) AS 'words', (v) AS 'other', (v, w) AS 'pair';
SELECT kind(1) AS a, kind(1.5) AS b, kind(['x']) AS c, kind('x') AS d, kind(1, 2) AS e, kind(1::TINYINT) AS f;
CREATE MACRO widened(v BIGINT := 1) AS typeof(v);
SELECT widened(2) AS a, widened() AS b;
SELECT widened(1.5); -- fails: BINDER

-- Macros for tables
CREATE MACRO best(n, floor := 0) AS TABLE SELECT id, amount FROM sales WHERE amount > floor ORDER BY amount DESC LIMIT n;
FROM best(2);
SELECT b.k FROM best(5, floor := 7) b(k) ORDER BY k;
CREATE MACRO totals(key) AS TABLE SELECT key, count(*) AS n FROM sales GROUP BY ROLLUP (key) ORDER BY ALL;
FROM totals(shop);
CREATE MACRO over_edge(edge) AS TABLE SELECT id AS found FROM sales WHERE amount > edge;
SELECT b.id, found FROM bounds b, over_edge(b.amount) ORDER BY ALL;
SELECT best(1); -- fails: BINDER
CREATE VIEW leaders AS SELECT twice(id) AS id FROM best(1);
FROM leaders;
CREATE OR REPLACE MACRO twice(v) AS v * 200;
FROM leaders;

-- Schemas, temporary macros and built-in names
CREATE SCHEMA tools;
CREATE MACRO tools.answer() AS 42;
CREATE MACRO tools.answer() AS TABLE SELECT 43 AS a;
SELECT tools.answer() AS v, memory.tools.answer() AS w, a FROM tools.answer();
SELECT answer(); -- fails: BINDER
DROP SCHEMA tools; -- fails: BINDER
DROP MACRO TABLE tools.answer;
FROM tools.answer(); -- fails: BINDER
DROP SCHEMA tools CASCADE;
CREATE TEMP MACRO twice(v) AS -v;
CREATE MACRO abs(v) AS system.main.abs(v) + 1;
SELECT twice(1) AS a, abs(-1) AS b;
DROP MACRO twice;
DROP FUNCTION abs;
SELECT twice(1) AS a, abs(-1) AS b;
DROP MACRO abs; -- fails: BINDER
DROP MACRO IF EXISTS nothing_here;
BEGIN; DROP MACRO twice; CREATE MACRO fleeting() AS 1; ROLLBACK;
SELECT twice(2) AS a;
SELECT fleeting(); -- fails: BINDER

-- Prepared statements. Those whose names begin with `read` are compared.
PREPARE read_shop AS SELECT id FROM sales WHERE shop = ? AND amount > ? ORDER BY id;
EXECUTE read_shop('north', 10);
EXECUTE READ_SHOP('so' || 'uth', 0.5);
EXECUTE read_shop('north'); -- fails: BINDER
PREPARE read_named AS SELECT $low + $high AS s, $low AS l;
EXECUTE read_named(high := 5, low := 1);
EXECUTE read_named(1, 5); -- fails: BINDER
PREPARE read_part AS SELECT date_part($2, $1) AS p, len($3) AS n;
EXECUTE read_part(DATE '2024-03-05', 'month', [1, 2]);
PREPARE add_sale AS INSERT INTO sales VALUES ($1, 'east', $1 * 2);
EXECUTE add_sale(5);
BEGIN; EXECUTE add_sale(6); COMMIT;
BEGIN; PREPARE clear AS DELETE FROM sales; EXECUTE clear; ROLLBACK;
EXECUTE read_shop('east', 0);
PREPARE read_all AS FROM bounds ORDER BY id;
ALTER TABLE bounds ADD COLUMN note VARCHAR;
EXECUTE read_all;
DEALLOCATE PREPARE read_all;
EXECUTE read_all; -- fails: BINDER
PREPARE broken AS SELECT ? FROM no_such_table; -- fails: BINDER
PREPARE broken AS DROP TABLE sales; -- fails: SYNTAX

-- Tables that an argument names
CREATE MACRO largest(source, field) AS (SELECT max(field) FROM query_table(source::VARCHAR));
SELECT largest(bounds, amount) AS a, largest('main.sales', id) AS b;
SELECT id, amount FROM query_table(['bounds', 'sales'], true) ORDER BY ALL;
FROM query('SELECT count(*) AS n FROM ' || 'bounds');

-- Variables
SET VARIABLE top = (SELECT max(amount) FROM sales);
SET VARIABLE Shops TO ['north', 'west'];
SELECT id, getvariable('TOP') - amount AS gap FROM sales WHERE shop IN getvariable('shops') ORDER BY id;
BEGIN; SET VARIABLE top = 'text'; ROLLBACK;
SELECT getvariable('top') AS v;
RESET VARIABLE top;
SELECT getvariable('top') IS NULL AS v;
SELECT getvariable(shop) FROM sales; -- fails: BINDER

-- The search path
CREATE SCHEMA one;
CREATE SCHEMA two;
CREATE SEQUENCE numbers;
CREATE TABLE numbered (n INTEGER DEFAULT nextval('numbers'));
USE one;
CREATE TABLE sales AS SELECT 'one' AS place;
CREATE SEQUENCE numbers START 100;
CREATE MACRO here() AS 1;
SELECT place, current_schema() AS s, one.here() AS h, nextval('numbers') AS n FROM sales;
SELECT count(*) AS n FROM bounds;
SET search_path = 'two,one';
CREATE VIEW places AS FROM sales;
SELECT place, here() AS h, current_schemas(false)::VARCHAR AS s FROM two.places;
SHOW TABLES;
SET search_path = 'one,three'; -- fails: BINDER
SET schema = 'two';
SELECT count(*) AS n FROM sales;
USE memory;
FROM places; -- fails: BINDER
