-- For each type: a primary key, and a secondary index with NULLs and repeats, over two rowsets.

CREATE TABLE flag_keys (k BOOLEAN PRIMARY KEY, v BOOLEAN);
INSERT INTO flag_keys VALUES (false, NULL);
CREATE INDEX flag_keys_v ON flag_keys (v);
INSERT INTO flag_keys VALUES (true, true);
INSERT INTO flag_keys VALUES (false, NULL); -- fails: CONSTRAINT
SELECT * FROM flag_keys ORDER BY k;
SELECT * FROM flag_keys WHERE k IN (true, false, NULL);
SELECT * FROM flag_keys WHERE k > false AND k <= true;
SELECT * FROM flag_keys WHERE v = true;
SELECT * FROM flag_keys a LEFT JOIN flag_keys b ON b.k = a.v;
SELECT * FROM flag_keys a LEFT JOIN flag_keys b ON b.v < a.k;

CREATE TABLE tiny_keys (k TINYINT PRIMARY KEY, v TINYINT);
INSERT INTO tiny_keys VALUES (0, -1), (-128, NULL);
CREATE INDEX tiny_keys_v ON tiny_keys (v);
INSERT INTO tiny_keys VALUES (127, -1), (-1, 127);
INSERT INTO tiny_keys VALUES (-128, NULL); -- fails: CONSTRAINT
SELECT * FROM tiny_keys ORDER BY k;
SELECT * FROM tiny_keys WHERE k IN (127, -128, NULL);
SELECT * FROM tiny_keys WHERE k > -128 AND k <= 0;
SELECT * FROM tiny_keys WHERE v = -1;
SELECT * FROM tiny_keys a LEFT JOIN tiny_keys b ON b.k = a.v;
SELECT * FROM tiny_keys a LEFT JOIN tiny_keys b ON b.v < a.k;

CREATE TABLE small_keys (k SMALLINT PRIMARY KEY, v SMALLINT);
INSERT INTO small_keys VALUES (256, 0), (-32768, NULL);
CREATE INDEX small_keys_v ON small_keys (v);
INSERT INTO small_keys VALUES (32767, 0), (0, 32767);
INSERT INTO small_keys VALUES (-32768, NULL); -- fails: CONSTRAINT
SELECT * FROM small_keys ORDER BY k;
SELECT * FROM small_keys WHERE k IN (32767, -32768, NULL);
SELECT * FROM small_keys WHERE k > -32768 AND k <= 256;
SELECT * FROM small_keys WHERE v = 0;
SELECT * FROM small_keys a LEFT JOIN small_keys b ON b.k = a.v;
SELECT * FROM small_keys a LEFT JOIN small_keys b ON b.v < a.k;

CREATE TABLE whole_keys (k INTEGER PRIMARY KEY, v INTEGER);
INSERT INTO whole_keys VALUES (65536, 0), (-2147483648, NULL);
CREATE INDEX whole_keys_v ON whole_keys (v);
INSERT INTO whole_keys VALUES (2147483647, 0), (0, 2147483647);
INSERT INTO whole_keys VALUES (-2147483648, NULL); -- fails: CONSTRAINT
SELECT * FROM whole_keys ORDER BY k;
SELECT * FROM whole_keys WHERE k IN (2147483647, -2147483648, NULL);
SELECT * FROM whole_keys WHERE k > -2147483648 AND k <= 65536;
SELECT * FROM whole_keys WHERE v = 0;
SELECT * FROM whole_keys a LEFT JOIN whole_keys b ON b.k = a.v;
SELECT * FROM whole_keys a LEFT JOIN whole_keys b ON b.v < a.k;

CREATE TABLE big_keys (k BIGINT PRIMARY KEY, v BIGINT);
INSERT INTO big_keys VALUES (4294967296, -1), (-9223372036854775808, NULL);
CREATE INDEX big_keys_v ON big_keys (v);
INSERT INTO big_keys VALUES (9223372036854775807, -1), (-1, 9223372036854775807);
INSERT INTO big_keys VALUES (-9223372036854775808, NULL); -- fails: CONSTRAINT
SELECT * FROM big_keys ORDER BY k;
SELECT * FROM big_keys WHERE k IN (9223372036854775807, -9223372036854775808, NULL);
SELECT * FROM big_keys WHERE k > -9223372036854775808 AND k <= 4294967296;
SELECT * FROM big_keys WHERE v = -1;
SELECT * FROM big_keys a LEFT JOIN big_keys b ON b.k = a.v;
SELECT * FROM big_keys a LEFT JOIN big_keys b ON b.v < a.k;

CREATE TABLE float_keys (k DOUBLE PRIMARY KEY, v DOUBLE);
INSERT INTO float_keys VALUES (1.5, 0), ('-inf', NULL);
CREATE INDEX float_keys_v ON float_keys (v);
INSERT INTO float_keys VALUES ('nan', 0), (0, 'nan');
INSERT INTO float_keys VALUES ('-inf', NULL); -- fails: CONSTRAINT
SELECT * FROM float_keys ORDER BY k;
SELECT * FROM float_keys WHERE k IN ('nan', '-inf', NULL);
SELECT * FROM float_keys WHERE k > '-inf' AND k <= 1.5;
SELECT * FROM float_keys WHERE v = 0;
SELECT * FROM float_keys a LEFT JOIN float_keys b ON b.k = a.v;
SELECT * FROM float_keys a LEFT JOIN float_keys b ON b.v < a.k;

CREATE TABLE money_keys (k DECIMAL(9, 2) PRIMARY KEY, v DECIMAL(9, 2));
INSERT INTO money_keys VALUES (1.5, 0.01), (-9999999.99, NULL);
CREATE INDEX money_keys_v ON money_keys (v);
INSERT INTO money_keys VALUES (9999999.99, 0.01), (0.01, 9999999.99);
INSERT INTO money_keys VALUES (-9999999.99, NULL); -- fails: CONSTRAINT
SELECT * FROM money_keys ORDER BY k;
SELECT * FROM money_keys WHERE k IN (9999999.99, -9999999.99, NULL);
SELECT * FROM money_keys WHERE k > -9999999.99 AND k <= 1.5;
SELECT * FROM money_keys WHERE v = 0.01;
SELECT * FROM money_keys a LEFT JOIN money_keys b ON b.k = a.v;
SELECT * FROM money_keys a LEFT JOIN money_keys b ON b.v < a.k;

CREATE TABLE wide_keys (k DECIMAL(38, 2) PRIMARY KEY, v DECIMAL(38, 2));
INSERT INTO wide_keys VALUES (1.5, 0.01), (-99999999999999999999999999.99, NULL);
CREATE INDEX wide_keys_v ON wide_keys (v);
INSERT INTO wide_keys VALUES (18446744073709551616.00, 0.01), (0.01, 18446744073709551616.00);
INSERT INTO wide_keys VALUES (-99999999999999999999999999.99, NULL); -- fails: CONSTRAINT
SELECT * FROM wide_keys ORDER BY k;
SELECT * FROM wide_keys WHERE k IN (18446744073709551616.00, -99999999999999999999999999.99, NULL);
SELECT * FROM wide_keys WHERE k > -99999999999999999999999999.99 AND k <= 1.5;
SELECT * FROM wide_keys WHERE v = 0.01;
SELECT * FROM wide_keys a LEFT JOIN wide_keys b ON b.k = a.v;
SELECT * FROM wide_keys a LEFT JOIN wide_keys b ON b.v < a.k;

CREATE TABLE word_keys (k VARCHAR PRIMARY KEY, v VARCHAR);
INSERT INTO word_keys VALUES ('a long shared prefix!', 'a long shared prefix'), ('', NULL);
CREATE INDEX word_keys_v ON word_keys (v);
INSERT INTO word_keys VALUES ('é', 'a long shared prefix'), ('a long shared prefix', 'é');
INSERT INTO word_keys VALUES ('', NULL); -- fails: CONSTRAINT
SELECT * FROM word_keys ORDER BY k;
SELECT * FROM word_keys WHERE k IN ('é', '', NULL);
SELECT * FROM word_keys WHERE k > '' AND k <= 'a long shared prefix!';
SELECT * FROM word_keys WHERE v = 'a long shared prefix';
SELECT * FROM word_keys a LEFT JOIN word_keys b ON b.k = a.v;
SELECT * FROM word_keys a LEFT JOIN word_keys b ON b.v < a.k;

CREATE TABLE day_keys (k DATE PRIMARY KEY, v DATE);
INSERT INTO day_keys VALUES ('2024-02-29', '1969-12-31'), ('0001-01-01', NULL);
CREATE INDEX day_keys_v ON day_keys (v);
INSERT INTO day_keys VALUES ('9999-12-31', '1969-12-31'), ('1969-12-31', '9999-12-31');
INSERT INTO day_keys VALUES ('0001-01-01', NULL); -- fails: CONSTRAINT
SELECT * FROM day_keys ORDER BY k;
SELECT * FROM day_keys WHERE k IN ('9999-12-31', '0001-01-01', NULL);
SELECT * FROM day_keys WHERE k > '0001-01-01' AND k <= '2024-02-29';
SELECT * FROM day_keys WHERE v = '1969-12-31';
SELECT * FROM day_keys a LEFT JOIN day_keys b ON b.k = a.v;
SELECT * FROM day_keys a LEFT JOIN day_keys b ON b.v < a.k;

CREATE TABLE moment_keys (k TIMESTAMP PRIMARY KEY, v TIMESTAMP);
INSERT INTO moment_keys VALUES ('2024-02-29', '1969-12-31 23:59:59.999999'), ('0001-01-01', NULL);
CREATE INDEX moment_keys_v ON moment_keys (v);
INSERT INTO moment_keys VALUES ('9999-12-31 23:59:59', '1969-12-31 23:59:59.999999'), ('1969-12-31 23:59:59.999999', '9999-12-31 23:59:59');
INSERT INTO moment_keys VALUES ('0001-01-01', NULL); -- fails: CONSTRAINT
SELECT * FROM moment_keys ORDER BY k;
SELECT * FROM moment_keys WHERE k IN ('9999-12-31 23:59:59', '0001-01-01', NULL);
SELECT * FROM moment_keys WHERE k > '0001-01-01' AND k <= '2024-02-29';
SELECT * FROM moment_keys WHERE v = '1969-12-31 23:59:59.999999';
SELECT * FROM moment_keys a LEFT JOIN moment_keys b ON b.k = a.v;
SELECT * FROM moment_keys a LEFT JOIN moment_keys b ON b.v < a.k;

-- A probe of one type into a key of another.
SELECT * FROM big_keys a LEFT JOIN tiny_keys b ON b.k = a.k;
SELECT * FROM big_keys a LEFT JOIN tiny_keys b ON b.k >= a.k;
SELECT * FROM tiny_keys a LEFT JOIN big_keys b ON b.k = a.k;
SELECT * FROM money_keys a LEFT JOIN whole_keys b ON b.k < a.k;
SELECT * FROM money_keys a LEFT JOIN wide_keys b ON b.k = a.k;
SELECT * FROM wide_keys a LEFT JOIN money_keys b ON b.k = a.k;
SELECT * FROM float_keys a LEFT JOIN money_keys b ON b.k = a.k;
SELECT * FROM moment_keys a LEFT JOIN day_keys b ON b.k = a.k;
SELECT * FROM day_keys a LEFT JOIN moment_keys b ON b.k <= a.k;
SELECT * FROM tiny_keys WHERE k < 1000 AND k > -0.5;
SELECT * FROM tiny_keys WHERE k = 1000;

-- Keys of several columns.
CREATE TABLE reading (site VARCHAR, day DATE, slot INTEGER, level DECIMAL(5, 1), ok BOOLEAN, PRIMARY KEY (site, day, slot));
CREATE INDEX reading_level ON reading (ok, level);
INSERT INTO reading SELECT 's' || range % 3, DATE '2024-01-01' + (range % 5)::INTEGER, range, nullif(range % 4, 0), nullif(range % 7, 0) > 3 FROM range(0, 90, 2);
INSERT INTO reading SELECT 's' || range % 3, DATE '2024-01-01' + (range % 5)::INTEGER, range, nullif(range % 4, 0), nullif(range % 7, 0) > 3 FROM range(1, 90, 2);
SELECT * FROM reading ORDER BY site, day, slot;
SELECT * FROM reading WHERE site = 's1';
SELECT * FROM reading WHERE site IN ('s2', 's0', 's2') AND day IN ('2024-01-02', '2024-01-05') AND slot > 40 ORDER BY site, day, slot;
SELECT * FROM reading WHERE site = 's1' AND day > '2024-01-02' AND day >= '2024-01-04' AND slot < 50;
SELECT * FROM reading WHERE site = 's1' AND site = 's2';
SELECT * FROM reading WHERE site = NULL;
SELECT * FROM reading WHERE day = '2024-01-03';
SELECT * FROM reading WHERE NOT ok AND level < 3;
SELECT * FROM reading WHERE ok AND level IS NULL;
SELECT a.slot, b.slot FROM reading a JOIN reading b ON b.site = a.site AND b.day = a.day AND b.slot = a.slot + 15;
SELECT a.slot, count(b.slot) FROM reading a LEFT JOIN reading b ON b.ok = a.ok AND b.level > a.level GROUP BY a.slot;
SELECT a.slot, count(*) FROM reading a JOIN reading b ON b.site = a.site AND b.level = a.level GROUP BY a.slot;
