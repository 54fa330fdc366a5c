CREATE TABLE t (id INTEGER PRIMARY KEY, name VARCHAR NOT NULL, price DECIMAL(5, 2), day DATE);
SELECT * FROM t;
SELECT count(*), max(name) FROM t;
SELECT * FROM t WHERE id = 1 ORDER BY id LIMIT 1;

-- Column lists, and casts on the way in.
INSERT INTO t VALUES (1, 'one', 1.005, '2024-02-29'), ('2', 2, '2.5', TIMESTAMP '2024-03-01 10:00:00');
INSERT INTO t (name, id) VALUES ('three', 2.6);
INSERT INTO t (ID, price, name) SELECT range + 10, range / 4, range FROM range(5);
INSERT INTO t SELECT id + 100, name || '!', NULL, day + 1 FROM t;
INSERT INTO t SELECT * FROM t WHERE false;
SELECT * FROM t ORDER BY id;

-- A statement that fails changes nothing.
INSERT INTO t (id, name) VALUES (50, 'new'), (1, 'taken'); -- fails: CONSTRAINT
INSERT INTO t (id, name) VALUES (50, 'new'), (50, 'twice'); -- fails: CONSTRAINT
INSERT INTO t (id, name) VALUES (50, 'new'), (NULL, 'no key'); -- fails: CONSTRAINT
INSERT INTO t (id) VALUES (50); -- fails: CONSTRAINT
INSERT INTO t (id, name, price) VALUES (50, 'new', 1), (51, 'dear', 1000); -- fails: CONVERSION
INSERT INTO t (id, name) SELECT name, name FROM t; -- fails: CONVERSION
INSERT INTO t VALUES (50, 'short'); -- fails: BINDER
INSERT INTO t (id, id) VALUES (50, 51); -- fails: BINDER
INSERT INTO t (id, nome) VALUES (50, 'new'); -- fails: BINDER
SELECT * FROM t ORDER BY id;

CREATE TABLE copied AS SELECT id, id, price * 2 AS twice, day IS NULL AS undated, 1.5e0 AS f FROM t WHERE id < 100;
SELECT * FROM copied;
CREATE TABLE totals AS SELECT day, count(*), sum(price) AS total FROM t GROUP BY day;
SELECT * FROM totals;
CREATE TABLE hollow AS SELECT * FROM t WHERE false;
INSERT INTO hollow VALUES (NULL, NULL, NULL, NULL), (NULL, NULL, NULL, NULL);
SELECT * FROM hollow;
CREATE TABLE listed AS VALUES (1, 'a'), (2, NULL);
SELECT * FROM listed;
CREATE TABLE listed (x INTEGER); -- fails: BINDER
CREATE TABLE IF NOT EXISTS listed AS SELECT 7 AS x;
CREATE OR REPLACE TABLE listed AS SELECT col0 + 1 AS x FROM listed;
SELECT * FROM listed;
CREATE TABLE broken AS SELECT name::INTEGER FROM t; -- fails: CONVERSION
SELECT * FROM broken; -- fails: BINDER
CREATE TABLE twice (a INTEGER, A INTEGER); -- fails: BINDER
CREATE TABLE keyless (a INTEGER, PRIMARY KEY (b)); -- fails: BINDER

CREATE INDEX by_name ON t (name);
CREATE INDEX by_name ON t (day); -- fails: BINDER
CREATE INDEX IF NOT EXISTS by_name ON t (day);
CREATE INDEX by_nothing ON t (nothing_here); -- fails: BINDER
SELECT * FROM t WHERE name = 'one';
DROP INDEX by_name;
SELECT * FROM t WHERE name = 'one';
DROP INDEX by_name; -- fails: BINDER
DROP INDEX IF EXISTS by_name;
CREATE INDEX by_name ON t (name, day);
DROP TABLE t;
SELECT * FROM t; -- fails: BINDER
DROP TABLE t; -- fails: BINDER
DROP TABLE IF EXISTS t;
CREATE TABLE t (name BOOLEAN);
CREATE INDEX by_name ON t (name);
SELECT * FROM t;
