-- CREATE TYPE and DROP TYPE.
CREATE TYPE mood AS ENUM ('sad', 'ok', 'happy');
CREATE TYPE Money AS DECIMAL(9, 2);
CREATE TYPE entry AS STRUCT(moods mood[], price money);
CREATE TYPE mood AS INTEGER; -- fails: BINDER
CREATE TYPE IF NOT EXISTS mood AS INTEGER;
CREATE TYPE text AS INTEGER; -- fails: BINDER
CREATE TYPE loop AS loop[]; -- fails: BINDER
CREATE TABLE t (m mood PRIMARY KEY, e entry, d mood DEFAULT 'ok'::mood);
INSERT INTO t (m, e) VALUES ('happy', {'moods': ['ok'], 'price': 1.005}), (mood 'sad', NULL);
ALTER TABLE t ADD COLUMN p MAP(mood, MONEY);
SELECT m, e::VARCHAR AS e, d, typeof(e) AS a, typeof(p) AS b, TRY_CAST('none' AS mood) AS c FROM t ORDER BY m;

-- A column keeps its type, and a view looks the name up at each use.
CREATE VIEW v AS SELECT 2.345::money AS price;
DROP TYPE money; -- fails: BINDER
CREATE OR REPLACE TYPE money AS INTEGER; -- fails: BINDER
DROP TYPE money CASCADE;
SELECT NULL::entry; -- fails: BINDER
CREATE TYPE money AS TEXT;
CREATE OR REPLACE TYPE money AS INTEGER;
SELECT price, e.price AS stored FROM v, t;
DROP TYPE money;
DROP TYPE money; -- fails: BINDER
DROP TYPE IF EXISTS money;
FROM v; -- fails: BINDER
SELECT typeof(e) AS type FROM t;

-- Labels from a query come in its order, once each and without NULL.
CREATE TYPE digit AS ENUM (SELECT nullif(n % 4, 2) FROM range(20) r(n) ORDER BY n DESC);
CREATE TYPE empty AS ENUM ();
SELECT typeof(NULL::digit) AS a, typeof(NULL::empty) AS b, TRY_CAST('a' AS empty) IS NULL AS c;
CREATE TYPE pair AS ENUM (SELECT 'a', 'b'); -- fails: BINDER
CREATE TYPE many AS ENUM (SELECT 'label ' || n FROM range(5000) r(n) ORDER BY n);
SELECT max(('label ' || n)::many)::VARCHAR AS last FROM range(990, 1010) r(n);

-- Schemas and transactions.
CREATE SCHEMA s;
CREATE TYPE s.mood AS ENUM ('calm');
CREATE TABLE s.u (own mood, other main.mood);
SELECT column_type FROM (DESCRIBE s.u);
SELECT 'calm'::s.mood AS a, 'calm'::memory.s.mood AS b;
DROP TABLE s.u;
DROP SCHEMA s; -- fails: BINDER
DROP SCHEMA s CASCADE;
SELECT NULL::s.mood; -- fails: BINDER
BEGIN; CREATE TYPE passing AS ENUM ('a'); DROP TYPE digit; CREATE TABLE w (a passing); ROLLBACK;
SELECT 'a'::passing; -- fails: BINDER
SELECT '3'::digit AS a;
CREATE TEMP TYPE digit AS TINYINT;
SELECT '3'::digit AS a;
CREATE MACRO is_low(m mood) AS m = 'sad';
SELECT is_low(m) AS low FROM t;
