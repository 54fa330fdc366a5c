-- What the two files beside this hold. They are of format 1, and neither they nor this script may ever change.
-- closed.db was saved after all of it. killed.db.gz was copied while open, with what follows CHECKPOINT in its log.

CREATE SCHEMA shop;
CREATE TYPE mood AS ENUM ('sad', 'ok', 'glad');
CREATE TYPE shop.price AS DECIMAL(9, 2);
CREATE SEQUENCE ids START 100 INCREMENT BY 5;
CREATE SEQUENCE wheel MINVALUE -2 MAXVALUE 2 START 2 INCREMENT BY -1 CYCLE;

CREATE TABLE numbers (
  id INTEGER PRIMARY KEY, yes BOOLEAN, i1 TINYINT, i2 SMALLINT, i4 INTEGER, i8 BIGINT, i16 HUGEINT, near HUGEINT,
  u1 UTINYINT, u2 USMALLINT, u4 UINTEGER, u8 UBIGINT, u16 UHUGEINT,
  d4 DECIMAL(4, 1), d18 DECIMAL(18, 6), d38 DECIMAL(38, 10), f4 FLOAT, f8 DOUBLE, nothing INTEGER
);
INSERT INTO numbers VALUES
  (1, false, -128, -32768, -2147483648, -9223372036854775808, -170141183460469231731687303715884105727, -5,
   0, 0, 0, 0, 0, -999.9, -999999999999.999999, -9999999999999999999999999999.9999999999, -1.5, '-inf', NULL),
  (2, true, 127, 32767, 2147483647, 9223372036854775807, 170141183460469231731687303715884105727, 300,
   255, 65535, 4294967295, 18446744073709551615, '340282366920938463463374607431768211455', 999.9, 0.000001, 0.1, 0.1, 'nan', NULL);

CREATE TABLE times (
  day DATE, clock TIME, zoned TIMETZ, moment TIMESTAMP, instant TIMESTAMPTZ, s TIMESTAMP_S, ms TIMESTAMP_MS,
  ns TIMESTAMP_NS, span INTERVAL
);
INSERT INTO times VALUES
  ('1969-12-31', '00:00:00.000001', '12:30:00+05:30', '1901-02-03 04:05:06.789', '2024-03-31 01:30:00+00',
   '2001-01-01 01:01:01', '2002-02-02 02:02:02.222', '2003-03-03 03:03:03.123456789', '1 year 2 days 3 seconds'),
  ('infinity', '24:00:00', '00:00:00-15:59', '-infinity', 'infinity', NULL, NULL, NULL, '-24 hours');

CREATE TABLE texts (
  word VARCHAR UNIQUE, folded VARCHAR COLLATE NOCASE, doc JSON, bytes BLOB, bits BIT, code UUID, feeling mood
);
INSERT INTO texts VALUES
  ('', 'Ab', '{"a": [1, "é"]}', '\x00\xFF', '10110', '00000000-0000-0000-0000-000000000001', 'sad'),
  ('a text of more than twelve bytes, with é and 🦆', 'aB', 'null', '', '0', 'ffffffff-0000-4000-8000-000000000000', 'glad');

CREATE TABLE nests (
  list INTEGER[], words VARCHAR[][], triple DOUBLE[3], lookup MAP(VARCHAR, DATE),
  person STRUCT(name VARCHAR, home STRUCT(lat DOUBLE, tags mood[])), pets STRUCT(kind VARCHAR, legs TINYINT, fed INTERVAL)[]
);
INSERT INTO nests VALUES
  ([1, NULL, 3], [['a', NULL], [], NULL], [1, 2.5, NULL], MAP {'k': DATE '2020-01-01', 'none': NULL},
   {name: 'x', home: {lat: 1.5, tags: ['ok']}}, [{kind: 'a cat of great length', legs: 4, fed: INTERVAL 1 DAY}, NULL]),
  ([], NULL, NULL, MAP {}, {name: NULL, home: NULL}, [{kind: NULL, legs: NULL, fed: NULL}]);

CREATE TABLE shop.items (
  id BIGINT PRIMARY KEY DEFAULT nextval('ids'), name VARCHAR NOT NULL DEFAULT 'new', cost shop.price CHECK (cost >= 0),
  doubled DECIMAL(12, 2) GENERATED ALWAYS AS (cost * 2)
);
INSERT INTO shop.items (name, cost) VALUES ('pen', 1.5), ('ink', 20);
CREATE TABLE shop.sales (item BIGINT REFERENCES shop.items (id), amount INTEGER);
INSERT INTO shop.sales VALUES (100, 3), (NULL, 1);

CREATE TABLE many (id INTEGER PRIMARY KEY, kind VARCHAR, n INTEGER);
INSERT INTO many SELECT i, CASE WHEN i % 7 > 0 THEN 'kind ' || i % 3 END, nullif(i * i % 1000, 9) FROM range(2500) r(i);
CREATE INDEX by_n ON many (n);
DELETE FROM many WHERE id % 100 = 1;

CREATE TABLE spread (name VARCHAR, n INTEGER, x DOUBLE, PRIMARY KEY (name, n, x)) PARTITION BY HASH (name, n, x) PARTITIONS 4;
INSERT INTO spread SELECT repeat('n', i), i - 9, i / 4 FROM range(20) r(i);

CREATE VIEW shop.totals (what, total) AS SELECT name, sum(amount * cost) FROM shop.items JOIN shop.sales ON item = id GROUP BY ALL;
CREATE MACRO shout(word, marks := 2) AS upper(word) || repeat('!', marks) || left(md5(word), 2);
CREATE MACRO cheap(most) AS TABLE SELECT name FROM shop.items WHERE cost < most;
COMMENT ON TABLE many IS 'Rows of two blocks';
COMMENT ON COLUMN many.n IS 'A square';
CREATE TABLE gone AS SELECT 1 AS a;

CHECKPOINT;

CREATE TABLE late AS SELECT 'first' AS a;
INSERT INTO late VALUES ('second');
INSERT INTO numbers (id) VALUES (3);
INSERT INTO times (day) VALUES (NULL);
INSERT INTO texts (word) VALUES (NULL);
INSERT INTO nests (list) VALUES (NULL);
DELETE FROM many WHERE id % 100 = 2;
UPDATE many SET kind = 'changed' WHERE id = 2400;
ALTER TABLE late ADD COLUMN b INTEGER DEFAULT 7;
ALTER TABLE late RENAME TO later;
INSERT INTO later (a, b) VALUES ('third', nextval('wheel'));
DROP TABLE gone;
CREATE VIEW kinds AS SELECT DISTINCT kind FROM many;
