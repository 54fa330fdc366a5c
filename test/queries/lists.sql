CREATE TABLE t AS
SELECT i AS id, (i * 7919) % 5003 AS k, i % 7 AS g, i // 3 AS many, nullif(i % 11, 3)::INTEGER AS n,
  CASE WHEN i % 5 > 0 THEN repeat('x', i % 17) || (i % 13) END AS s, (i % 9) * 0.25::DOUBLE - 1 AS d,
  CASE WHEN i % 4 > 0 THEN [i % 3, nullif(i % 2, 1)] END AS l
FROM range(300) r(i);

-- A list has the values in the order of the source, with NULLs.
SELECT list(n), array_agg(s), list(d), list(l) FROM t;
SELECT g, list(n), list(s), list({a: d, b: s}) AS structs, list(d::DECIMAL(30, 2)) AS wide, list(n * INTERVAL 1 DAY) AS spans FROM t GROUP BY g;
SELECT many, list(s), list(id) FILTER (n > 5) AS v3 FROM t GROUP BY many;
SELECT list(n), list(NULL::INTEGER) AS v2 FROM t WHERE id < 0;
SELECT g, list(n ORDER BY k) AS v2, list(s ORDER BY d DESC, k) AS v3, list(n ORDER BY n DESC NULLS FIRST) AS v4, sum(n) FROM t GROUP BY g;
SELECT g, list(DISTINCT s ORDER BY s) AS v2, list(DISTINCT l ORDER BY l DESC) FILTER (n < 5) AS v3, list_sort(list(DISTINCT n)) AS v4 FROM t GROUP BY g;
SELECT list(l ORDER BY ALL DESC) AS a, first(l ORDER BY ALL) AS b FROM (SELECT l FROM t);
SELECT mode(l), count(DISTINCT l) AS v2 FROM t;
SELECT len(list(DISTINCT x)) AS v1, len(list(x)) AS v2 FROM (VALUES ([0.0::DOUBLE]), (['-0.0'::DOUBLE]), (NULL)) v(x);
SELECT g, n, list(id ORDER BY k) AS v3 FROM t WHERE id < 200 GROUP BY ROLLUP (g, n);
SELECT id, list(s) OVER (PARTITION BY g ORDER BY id ROWS BETWEEN 2 PRECEDING AND 1 PRECEDING) AS v2 FROM t;
SELECT id, list(n) FILTER (d > 0) OVER (ORDER BY id) AS v2, list(n ORDER BY k) OVER (PARTITION BY g) AS v3 FROM t WHERE id < 60;
SELECT id, list(DISTINCT n ORDER BY n) OVER (ORDER BY id ROWS 20 PRECEDING EXCLUDE CURRENT ROW) AS v2 FROM t WHERE id < 90;
SELECT id, list(s ORDER BY n % 3 DESC NULLS FIRST, k) FILTER (g > 0) OVER (ORDER BY id ROWS 7 PRECEDING) AS a FROM t WHERE id < 90;

-- The rows of a subquery.
SELECT ARRAY(SELECT s FROM t ORDER BY k) AS v1, ARRAY(SELECT n FROM t WHERE id < 0) AS v2, ARRAY(SELECT DISTINCT g FROM t ORDER BY g DESC LIMIT 3) AS v3;
SELECT i, ARRAY(SELECT id FROM t WHERE g = i ORDER BY k DESC) AS v2, ARRAY(SELECT s FROM t WHERE n > i ORDER BY k LIMIT 3) AS v3 FROM range(12) r(i);
SELECT (SELECT 1) AS v1, ARRAY(SELECT 1) AS v2;
SELECT ARRAY(SELECT 1, 2) AS v1; -- fails: BINDER

-- The least and the greatest.
SELECT min(k, 3), max(s, 40), min(l, 90), max(d, 1), max(id, 6000) FROM t;
SELECT g, arg_min(s, k, 5) AS v2, max_by(l, k, 9) FILTER (n > 2) AS v3, arg_max(id, (s, k), 3) AS v4, min(DISTINCT n, 4) AS v5 FROM t GROUP BY g;
SELECT many, max(s, 2), min(n, 2) FROM t GROUP BY many;
SELECT id, max(s, 2) OVER (ORDER BY id ROWS 5 PRECEDING) AS v2 FROM t WHERE id < 100;
SELECT g, arg_min_nulls_last(s, nullif(k, 0), 4) AS a, arg_max_nulls_last(n, nullif(k, 0), 99) AS b, arg_min_nulls_last(s, k) FROM t GROUP BY g;
SELECT min(n, 0) FROM t; -- fails: CONVERSION
SELECT min(n, NULL) FROM t; -- fails: CONVERSION

-- Lists of quantiles.
SELECT g, quantile_cont(k, [0.25, 1, 0]) AS a, quantile_disc(s, [0.9, 0.55]) AS b, quantile(l, [0.5]) AS c, quantile_cont(d::FLOAT, [0.5]) AS e, quantile_disc(n, []) AS f FROM t GROUP BY g;
SELECT percentile_disc([0.1, 0.5]) WITHIN GROUP (ORDER BY k DESC) AS a, quantile_cont(n, [0.5]) FILTER (id < 0) AS b FROM t;
SELECT id, quantile_cont(n, [0.25, 0.5]) OVER w AS a, quantile_disc(s, [0, 1]) OVER w AS b FROM t WINDOW w AS (ORDER BY id ROWS BETWEEN 4 PRECEDING AND 1 PRECEDING);
SELECT quantile_cont(n, [0.5, NULL]) FROM t; -- fails: BINDER

-- Calls that give rows.
SELECT id, unlist(l) AS a, generate_subscripts(l, 1) AS b, regexp_split_to_table(s, '1') AS c FROM t WHERE id < 30;

-- Histograms, and what follows from them.
SELECT histogram(k) AS v1, histogram(s) AS v2, histogram(l) AS v3, histogram(d) FILTER (n > 4) AS v4, histogram(DISTINCT n) AS v5 FROM t;
SELECT many, histogram(n % 2) AS v2 FROM t GROUP BY many;
SELECT g, histogram(n, [7, 2, 2, 40]) AS v2, histogram(d, [0, 0.5]) AS v3, histogram(s, ['5', 'xx']) AS v4, histogram(l, [[1]]) AS v5, histogram_exact(n, [3, 4]) AS v6 FROM t GROUP BY g;
SELECT histogram(n, bounds) AS v1 FROM t, (SELECT [min(n), 5] AS bounds FROM t);
SELECT histogram(n, [1]) AS v1, histogram(n) AS v2, entropy(n) FROM t WHERE id < 0;
SELECT histogram(n, [1, NULL]) AS v1 FROM t; -- fails: CONVERSION
SELECT id, histogram(g) OVER (ORDER BY id ROWS 9 PRECEDING) AS v2 FROM t WHERE id < 50;
SELECT approx_top_k(floor(sqrt(id)), 2) AS v1 FROM t WHERE id < 49;
SELECT g, round(entropy(s), 9) AS v2, round(sem(n), 9) AS v3, mad(k), mad(d::DECIMAL(6, 2)) AS v5, round(kurtosis(k), 9) AS v6, round(kurtosis_pop(n), 9) AS v7 FROM t GROUP BY g;

SELECT mad(TIME '01:00' + n * INTERVAL 1 MINUTE) AS a, mad(DATE '2024-01-01' + n) AS b FROM t;

SELECT list_reduce(l[5:], lambda a, b: a + b) AS a FROM t; -- fails: CONVERSION
SELECT many, list_reduce(list(s), lambda a, b, i: concat(b, i, a[:20])) AS a FROM t WHERE id % 13 > many % 5 GROUP BY many;

-- Lists that are longer than a chunk.
SELECT list_sum(a)::BIGINT AS v1, list_min(b), list_mode(b), list_median(a), list_sort(b)[1:-1:97] AS v5, list_unique(a)::BIGINT AS v6 FROM (SELECT repeat(list(k), 9) AS a, repeat(list(s), 9) AS b FROM t);
