CREATE TABLE t (b BOOLEAN, i8 TINYINT, i16 SMALLINT, i INTEGER, l BIGINT, f DOUBLE, d DECIMAL(9, 2), w DECIMAL(30, 4), s VARCHAR, day DATE, ts TIMESTAMP);
INSERT INTO t VALUES
  (true, 127, 32767, 2147483647, 4000000000000000000, 1.5, 9999999.99, 1e20, 'a text too long for its view', '2024-02-29', '2024-02-29 12:00:00.5'),
  (true, 127, 32767, 2147483647, 4000000000000000000, 1.5, 9999999.99, 1e20, 'a text too long for its view', '2024-02-29', '2024-02-29 12:00:00.5'),
  (false, -128, -32768, -2147483648, -1, -0.25, -0.01, -0.0001, '', '1969-12-31', '1969-12-31 23:59:59'),
  (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO t VALUES
  (false, 1, 2, 3, 4, 0, 1.5, 7, 'é', '2000-01-01', '2000-01-01'),
  (true, 1, NULL, 3, NULL, 8, NULL, 7, NULL, '2000-01-01', NULL),
  (NULL, NULL, 2, NULL, 4, NULL, 1.5, NULL, 'é', NULL, '2000-01-01');

SELECT count(*), count(b), count(i8), count(i16), count(i), count(l), count(f), count(d), count(w), count(s), count(day), count(ts) FROM t;
SELECT min(b), min(i8), min(i16), min(i), min(l), min(f), min(d), min(w), min(s), min(day), min(ts) FROM t;
SELECT b, max(b), max(i8), max(i16), max(i), max(l), max(f), max(d), max(w), max(s), max(day), max(ts) FROM t GROUP BY b;
SELECT sum(i8), sum(i16), sum(i), sum(l), sum(f), sum(d), sum(w) FROM t;
SELECT s, avg(i8), avg(i16), avg(i), avg(l), avg(f), avg(d), avg(w) FROM t GROUP BY s;
SELECT count(DISTINCT s), count(DISTINCT w), sum(DISTINCT i8), avg(DISTINCT d), count(s) FROM t;
SELECT count(*), count(i), sum(i), avg(f), min(s) FROM t WHERE false;
SELECT b, count(*) FROM t WHERE false GROUP BY b;
SELECT count(*), sum(2), max('x'), count(NULL);
SELECT sum(s) FROM t; -- fails: BINDER

-- Every type as a key.
SELECT i8, count(*) FROM t GROUP BY i8;
SELECT i16, i, count(*) FROM t GROUP BY i16, i;
SELECT l, f, count(*) FROM t GROUP BY f, l;
SELECT d, w, count(*) FROM t GROUP BY d, w;
SELECT day, ts, count(*) FROM t GROUP BY day, ts;
SELECT * FROM t GROUP BY b, i8, i16, i, l, f, d, w, s, day, ts;
SELECT DISTINCT * FROM t;

-- Ways to name a key.
SELECT i % 2 AS parity, count(*) FROM t GROUP BY parity;
SELECT i % 2, count(*) FROM t GROUP BY 1;
SELECT (T.i % 2) + 1 AS shifted, count(*) FROM t GROUP BY I % 2;
SELECT count(*) FROM t GROUP BY i, i, t.i;
SELECT i % 2 AS i, count(*) FROM t GROUP BY i;
SELECT 'all' AS label, count(*) FROM t GROUP BY label;
SELECT 5 AS five, count(*) FROM t WHERE false GROUP BY 1;
SELECT year(day) AS y, y + 1 AS next, count(*) FROM t GROUP BY y;
SELECT i BETWEEN 0 AND 5 AS small, count(*) FROM t GROUP BY small HAVING small AND count(*) > 0;
SELECT (i BETWEEN 0 AND 5) AND count(*) > 1 AS both_hold FROM t GROUP BY i BETWEEN 0 AND 5;
SELECT i FROM t GROUP BY b; -- fails: BINDER
SELECT i, count(*) FROM t; -- fails: BINDER
SELECT * FROM t GROUP BY b; -- fails: BINDER
SELECT i FROM t GROUP BY i % 2; -- fails: BINDER
SELECT count(*) FROM t GROUP BY 1; -- fails: BINDER
SELECT i FROM t GROUP BY 2; -- fails: BINDER
SELECT i FROM t GROUP BY 0; -- fails: BINDER
SELECT max(count(*)) FROM t; -- fails: BINDER
SELECT i FROM t WHERE count(*) > 1; -- fails: BINDER

-- HAVING.
SELECT b FROM t GROUP BY b HAVING count(*) > 2;
SELECT b, count(*) AS n FROM t GROUP BY b HAVING n = 2 AND b IS NOT NULL;
SELECT b, sum(i8) AS i8 FROM t GROUP BY b HAVING i8 > 127;
SELECT b, sum(i8) AS i8 FROM t GROUP BY b HAVING max(i8) = 127;
SELECT b FROM t GROUP BY b HAVING b;
SELECT b FROM t GROUP BY b HAVING NULL;
SELECT count(*) FROM t HAVING count(*) > 100;
SELECT count(*) FROM t HAVING false;
SELECT 1 AS one FROM t HAVING true;
SELECT 1 AS i FROM t HAVING i = 1;
SELECT i16 % 5 + 1 AS i16 FROM t GROUP BY i16 % 5 + 1 HAVING i16 % 5 + 1 = 3;
SELECT i16 % 5 + 1 AS i16 FROM t GROUP BY 1 HAVING i16 = 3;
SELECT i % 2 AS i FROM t GROUP BY i HAVING i = 3;
SELECT b FROM t GROUP BY b HAVING i > 0; -- fails: BINDER
SELECT i FROM t HAVING i > 0; -- fails: BINDER

-- With DISTINCT and ORDER BY.
SELECT DISTINCT b, i8 IS NULL AS missing FROM t ORDER BY b DESC, missing;
SELECT DISTINCT count(*) FROM t GROUP BY s;
SELECT DISTINCT 1 AS one FROM t;
SELECT DISTINCT 1 AS one FROM t WHERE false;
SELECT DISTINCT i, i FROM t ORDER BY i;
SELECT DISTINCT i8 FROM t ORDER BY i8 % 5, t.i8;
SELECT DISTINCT b FROM t ORDER BY i;
SELECT s FROM t GROUP BY s ORDER BY count(*) DESC, max(i), s;
SELECT b, sum(i8) AS i8 FROM t GROUP BY b ORDER BY i8;
SELECT b, sum(i8) AS total FROM t GROUP BY b ORDER BY -total;
SELECT b, sum(i8) AS i8 FROM t GROUP BY b ORDER BY -i8; -- fails: BINDER
SELECT 1 AS one FROM t ORDER BY count(*);
SELECT b FROM t GROUP BY b ORDER BY i; -- fails: BINDER
