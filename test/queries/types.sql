-- Keys, indexes, groups, joins and orders over the types whose values need care. DuckDB has no key on an INTERVAL.

CREATE TABLE floats (k FLOAT PRIMARY KEY, v FLOAT);
INSERT INTO floats VALUES ('0.1', 'nan'), ('nan', NULL), ('-inf', '0.1');
CREATE INDEX floats_v ON floats (v);
INSERT INTO floats VALUES ('0', '0.1'), ('16777216', 'nan');
INSERT INTO floats VALUES ('16777217', NULL); -- fails: CONSTRAINT
SELECT * FROM floats ORDER BY k DESC;
SELECT * FROM floats WHERE k = '16777217';
SELECT * FROM floats WHERE k > '0.1' OR v <= '0.1';
SELECT * FROM floats WHERE v IN ('0.1', '16777217', NULL);
SELECT v, count(*), min(k), max(k) FROM floats GROUP BY v;
SELECT * FROM floats a LEFT JOIN floats b ON b.k = a.v;
SELECT * FROM floats a LEFT JOIN floats b ON b.v < a.k;

CREATE TABLE blobs (k BLOB PRIMARY KEY, v BLOB);
INSERT INTO blobs VALUES ('', '\xFF'), ('\x00', NULL), ('\xFF', '\x00\x01');
CREATE INDEX blobs_v ON blobs (v);
INSERT INTO blobs VALUES ('\x00\x01', '\xFF'), ('more than twelve bytes \x80', '');
INSERT INTO blobs VALUES ('\xff', NULL); -- fails: CONSTRAINT
SELECT * FROM blobs ORDER BY k DESC;
SELECT * FROM blobs WHERE k = '\xff';
SELECT * FROM blobs WHERE k > '\x00' OR v <= '\x00';
SELECT * FROM blobs WHERE v IN ('\x00', '\xff', NULL);
SELECT v, count(*), min(k), max(k) FROM blobs GROUP BY v;
SELECT * FROM blobs a LEFT JOIN blobs b ON b.k = a.v;
SELECT * FROM blobs a LEFT JOIN blobs b ON b.v < a.k;

CREATE TABLE times (k TIME PRIMARY KEY, v TIME);
INSERT INTO times VALUES ('00:00:00', '24:00:00'), ('12:00:00.5', NULL);
CREATE INDEX times_v ON times (v);
INSERT INTO times VALUES ('24:00:00', '00:00:00'), ('01:00:00', '00:00:00');
INSERT INTO times VALUES ('12:00:00.500', NULL); -- fails: CONSTRAINT
SELECT * FROM times ORDER BY k DESC;
SELECT * FROM times WHERE k = '12:00:00.500';
SELECT * FROM times WHERE k > '01:00' OR v <= '01:00';
SELECT * FROM times WHERE v IN ('01:00', '12:00:00.500', NULL);
SELECT v, count(*), min(k), max(k) FROM times GROUP BY v;
SELECT * FROM times a LEFT JOIN times b ON b.k = a.v;
SELECT * FROM times a LEFT JOIN times b ON b.v < a.k;

CREATE TABLE instants (k TIMESTAMPTZ PRIMARY KEY, v TIMESTAMPTZ);
INSERT INTO instants VALUES ('2024-01-01 00:00:00+00', '1969-12-31 23:00:00+00'), ('1969-12-31 23:00:00+00', NULL);
CREATE INDEX instants_v ON instants (v);
INSERT INTO instants VALUES ('2024-01-01 00:00:00+01', '2024-01-01'), ('2024-06-01', '2024-01-01');
INSERT INTO instants VALUES ('2024-01-01 05:30:00+05:30', NULL); -- fails: CONSTRAINT
SELECT * FROM instants ORDER BY k DESC;
SELECT * FROM instants WHERE k = '2024-01-01 05:30:00+05:30';
SELECT * FROM instants WHERE k > '2023-12-31 23:00:00Z' OR v <= '2023-12-31 23:00:00Z';
SELECT * FROM instants WHERE v IN ('2023-12-31 23:00:00Z', '2024-01-01 05:30:00+05:30', NULL);
SELECT v, count(*), min(k), max(k) FROM instants GROUP BY v;
SELECT * FROM instants a LEFT JOIN instants b ON b.k = a.v;
SELECT * FROM instants a LEFT JOIN instants b ON b.v < a.k;

SELECT count(*) FROM instants WHERE k >= TIMESTAMP '2024-01-01' AND k < DATE '2024-06-01';
SELECT k FROM instants UNION SELECT TIMESTAMP '2024-01-01' UNION SELECT DATE '2025-01-01';
SELECT count(*) FROM (SELECT k::TIMESTAMP AS t, k::DATE AS d FROM instants) WHERE t >= TIMESTAMPTZ '2024-01-01 01:00:00+01' AND d < TIMESTAMPTZ '2024-06-01 01:00:00+02';

-- Both zeros are one value, and NaN is the greatest.
CREATE TABLE singles (id INTEGER, x FLOAT);
INSERT INTO singles VALUES (0, '0'), (1, '-0.0'), (2, 'nan'), (3, 'inf'), (4, NULL), (5, 'nan'), (6, '-inf'), (7, '0'), (8, '-0.0'), (9, '1');
SELECT id, x::VARCHAR AS text FROM singles ORDER BY x, id;
SELECT id FROM singles ORDER BY x DESC, id LIMIT 4;
SELECT min(id), count(*) FROM singles GROUP BY x;
SELECT count(DISTINCT x) FROM singles;
SELECT count(*) FROM (SELECT x FROM singles WHERE id % 2 = 0 INTERSECT SELECT x FROM singles WHERE id % 2 = 1);
SELECT a.id, b.id FROM singles a JOIN singles b ON a.x = b.x;
SELECT a.id, b.x::VARCHAR AS text FROM singles a JOIN singles b ON a.x IS NOT DISTINCT FROM b.x AND a.id % 2 = b.id % 2;
SELECT id FROM singles WHERE x IN (SELECT x FROM singles WHERE id < 3);
SELECT id, x::VARCHAR AS text FROM singles WHERE x = '0';
SELECT id FROM singles WHERE x >= 'inf' AND x <> '0';
SELECT id FROM singles WHERE x IN ('0', 'inf', 'nan', '7', '8');

-- Both zeros are one value, and NaN is the greatest.
CREATE TABLE doubles (id INTEGER, x DOUBLE);
INSERT INTO doubles VALUES (0, '0'), (1, '-0.0'), (2, 'nan'), (3, 'inf'), (4, NULL), (5, 'nan'), (6, '-inf'), (7, '0'), (8, '-0.0'), (9, '1');
SELECT id, x::VARCHAR AS text FROM doubles ORDER BY x, id;
SELECT id FROM doubles ORDER BY x DESC, id LIMIT 4;
SELECT min(id), count(*) FROM doubles GROUP BY x;
SELECT count(DISTINCT x) FROM doubles;
SELECT count(*) FROM (SELECT x FROM doubles WHERE id % 2 = 0 INTERSECT SELECT x FROM doubles WHERE id % 2 = 1);
SELECT a.id, b.id FROM doubles a JOIN doubles b ON a.x = b.x;
SELECT a.id, b.x::VARCHAR AS text FROM doubles a JOIN doubles b ON a.x IS NOT DISTINCT FROM b.x AND a.id % 2 = b.id % 2;
SELECT id FROM doubles WHERE x IN (SELECT x FROM doubles WHERE id < 3);
SELECT id, x::VARCHAR AS text FROM doubles WHERE x = '0';
SELECT id FROM doubles WHERE x >= 'inf' AND x <> '0';
SELECT id FROM doubles WHERE x IN ('0', 'inf', 'nan', '7', '8');

-- Intervals of one length are one value, however they are written.
CREATE TABLE spans (id INTEGER, x INTERVAL);
INSERT INTO spans VALUES (0, '1 month'), (1, '30 days'), (2, '24 hours'), (3, '720 hours'), (4, NULL), (5, '1 day'), (6, '1 month -1 day'), (7, '29 days'), (8, '-1 second'), (9, '1 year'), (10, '360 days');
SELECT id, x::VARCHAR AS text FROM spans ORDER BY x, id;
SELECT id FROM spans ORDER BY x DESC, id LIMIT 4;
SELECT min(id), count(*) FROM spans GROUP BY x;
SELECT count(DISTINCT x) FROM spans;
SELECT count(*) FROM (SELECT x FROM spans WHERE id % 2 = 0 INTERSECT SELECT x FROM spans WHERE id % 2 = 1);
SELECT a.id, b.id FROM spans a JOIN spans b ON a.x = b.x;
SELECT a.id, b.x::VARCHAR AS text FROM spans a JOIN spans b ON a.x IS NOT DISTINCT FROM b.x AND a.id % 2 = b.id % 2;
SELECT id FROM spans WHERE x IN (SELECT x FROM spans WHERE id < 3);
SELECT id, x::VARCHAR AS text FROM spans WHERE x = '30 days';
SELECT id FROM spans WHERE x >= '29 days' AND x <> '30 days';
SELECT id FROM spans WHERE x IN ('30 days', '29 days', '1440 minutes', '7 days', '8 days');

SELECT try_strptime('7', '%w') AS a, try_strptime('0', '%u') AS b, try_strptime('8', '%u') AS c, try_strptime('7', '%u') AS d;
SELECT strptime('2023 2 3 100', '%Y %m %d %j') AS a;
SELECT * EXCLUDE 'c' RENAME ('b' AS d) FROM (SELECT 1 AS a, 2 AS b, 3 AS c);
