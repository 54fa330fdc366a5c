CREATE TABLE t (i INTEGER, k INTEGER, s VARCHAR);
INSERT INTO t VALUES (1, 1, 'a'), (2, 1, NULL), (3, 2, 'a string too long to be inline'), (4, NULL, 'd'), (5, 4, NULL), (6, 2, 'a'), (7, NULL, 'a');

SELECT k, s, count(*), sum(i) + 1 AS more FROM t GROUP BY ALL;
SELECT k + 1 AS j, j * 2 AS twice, max(i) AS top, top + 1 AS above FROM t GROUP BY ALL;
SELECT 1 AS one, count(*) FROM t WHERE false GROUP BY ALL;
SELECT k, (SELECT max(i) FROM t u WHERE u.k = t.k) AS top, count(*) FROM t GROUP BY *;
SELECT * EXCLUDE (i), min(i) FROM t GROUP BY ALL HAVING count(*) = 1 ORDER BY ALL;
SELECT k, i + sum(i) FROM t GROUP BY ALL; -- fails: BINDER
SELECT s, k FROM t ORDER BY ALL DESC NULLS FIRST;
SELECT k FROM t UNION SELECT i FROM t ORDER BY ALL DESC LIMIT 3;
(SELECT s, i FROM t) ORDER BY *;
FROM t ORDER BY i FETCH FIRST ROW ONLY;
FROM t ORDER BY i OFFSET 2 ROWS FETCH NEXT 3 ROWS ONLY;

SELECT DISTINCT ON (k) k, i, s FROM t ORDER BY k, i DESC;
SELECT DISTINCT ON (k) i FROM t ORDER BY s DESC, i;
SELECT DISTINCT ON (1, odd) k, i % 2 AS odd, i FROM t ORDER BY i DESC LIMIT 4;
SELECT DISTINCT ON (s) s, i FROM t;
SELECT DISTINCT ON (count(*)) count(*), k FROM t GROUP BY k ORDER BY k DESC;
SELECT i, (SELECT DISTINCT ON (u.k) u.i FROM t u WHERE u.k = t.k ORDER BY u.i DESC) AS latest FROM t;
SELECT DISTINCT k FROM t ORDER BY i DESC;
SELECT DISTINCT s FROM t ORDER BY k, i;

SELECT * EXCLUDE (k, t.s) FROM t;
SELECT t.* EXCLUDE k REPLACE (i * 10 AS i) RENAME (s AS label) FROM t;
SELECT * REPLACE (coalesce(k, 0) AS K, 'x' AS s) FROM t ORDER BY k, i;
SELECT * EXCLUDE (k) FROM t a JOIN t b USING (k);
SELECT * EXCLUDE (a.i, s) REPLACE (1 AS k) FROM t a, t b;
SELECT * EXCLUDE (z) FROM t; -- fails: BINDER
SELECT * REPLACE (1 AS z) FROM t; -- fails: BINDER
SELECT * EXCLUDE (i, k, s) FROM t; -- fails: BINDER
SELECT * EXCLUDE (i) REPLACE (1 AS i) FROM t; -- fails: BINDER

SELECT i, s FROM t UNION ALL BY NAME SELECT 'x' AS S, 2.5 AS extra UNION ALL BY NAME SELECT k AS i FROM t;
SELECT k, s FROM t UNION BY NAME SELECT s, k, NULL::INTEGER AS z FROM t ORDER BY z, s DESC, k;
SELECT 1 AS a, 2 AS b UNION ALL SELECT 3 AS b, 4 AS a UNION ALL BY NAME SELECT 5 AS b, 6 AS a;
SELECT 1 AS a, 2 AS a UNION BY NAME SELECT 3 AS a; -- fails: BINDER

SELECT unnest(range(2)) AS a, unnest([1.5, 2, NULL, 4, 5]) AS b, unnest(generate_series(9, 3, -3)) + 1 AS c, unnest([]) AS d;
SELECT i, unnest(range(k)) AS n, unnest([s, 'x']) AS label FROM t;
SELECT unnest(range(i, k, -2)) AS a, unnest(generate_series(k, i, k)) AS b FROM t;
SELECT unnest(range(1, 5, 0)) AS a;
SELECT unnest(NULL) AS a;
SELECT k, unnest(range(count(*))) AS n, rank() OVER (ORDER BY k) AS r FROM t GROUP BY k;
SELECT unnest(ARRAY[3, 1, 2]) AS n ORDER BY n DESC LIMIT 2;
SELECT count(*), sum(n) FROM (SELECT unnest(range(5000)) AS n) WHERE n % 3 = 1;
SELECT i FROM t WHERE i IN (SELECT unnest([k, k + 1]));
SELECT i, (SELECT sum(range) FROM range(k + 1)) AS total FROM t;
FROM unnest([1, 2]), generate_series(2), unnest(range(1, 3)) u, unnest(['p', 'q']) v(x);
FROM generate_series(10, 1, -3);
FROM generate_series(1, (SELECT max(k) FROM t)) g(n);
FROM range((SELECT DATE '2024-01-01' + max(k) FROM t), (SELECT DATE '2024-01-05') + INTERVAL 2 DAY, INTERVAL 1 DAY);
FROM generate_series(DATE '2024-02-26', DATE '2024-03-02', INTERVAL 1 DAY);
FROM range(TIMESTAMP '2024-01-01', TIMESTAMP '2024-01-01 06:00:00', INTERVAL 90 MINUTE);
FROM generate_series(DATE '1890-01-01', DATE '2110-03-01', INTERVAL 1 MONTH);
FROM range(DATE '2024-03-01', DATE '2023-03-01', INTERVAL '-1 month');
FROM generate_series(DATE '2024-03-01', DATE '2024-02-29', INTERVAL 1 YEAR);
SELECT i FROM t WHERE unnest([1]) = 1; -- fails: BINDER
SELECT unnest(i) FROM t; -- fails: BINDER
FROM t, unnest([i, k]);
