CREATE TABLE t (id INTEGER, k INTEGER, b BOOLEAN, i8 TINYINT, i INTEGER, l BIGINT, r FLOAT, f DOUBLE, d DECIMAL(9, 2), w DECIMAL(30, 4), s VARCHAR, bin BLOB, day DATE, tm TIME, ts TIMESTAMP, tz TIMESTAMPTZ, span INTERVAL);
INSERT INTO t SELECT n, nullif(n % 5, 3), nullif(n % 3, 2) = 0, nullif(n * 37 % 41 - 20, 4), nullif(n * 7919 % 23 - 9, 0), nullif(n * 104729 % 43, 1) * 1000000007,
  nullif(n * 13 % 17, 2) / 4, nullif(n * 31 % 47, 5) / 8 - 2, nullif(n * 61 % 53, 7) * 1.37 - 30, nullif(n * 11 % 43, 9) * 12345678.9012,
  CASE n % 7 WHEN 0 THEN NULL WHEN 1 THEN '' WHEN 2 THEN 'é' || n % 3 ELSE 'a text too long for its view ' || n * 7 % 11 END,
  CAST('bytes that lie out of line ' || nullif(n * 5 % 13, 1) AS BLOB), DATE '1969-12-01' + CAST(nullif(n * 17 % 59, 3) AS INTEGER),
  CAST('10:' || nullif(n * 7 % 47, 0) + 10 || ':01.000003' AS TIME), CAST(DATE '2024-02-01' + CAST(nullif(n * 19 % 61, 8) AS INTEGER) AS TIMESTAMP),
  CAST('2024-03-01 10:' || nullif(n * 3 % 41, 6) + 10 || ':00+00' AS TIMESTAMPTZ), CAST(nullif(n * 29 % 43, 2) || ' days 5 hours' AS INTERVAL)
  FROM range(40) r(n);
INSERT INTO t (id, k) VALUES (40, 8), (41, 8);
INSERT INTO t (id, k, i, f, s) VALUES (42, 9, 1, 2.5, 'only');

-- Moments
SELECT k, var_samp(f), variance(i), var_pop(d), stddev(r), stddev_samp(l), stddev_pop(w) FROM t GROUP BY k;
SELECT k, skewness(f * f) AS a, skewness(i * i) AS b, skewness(d * d) AS c, skewness(DISTINCT abs(i)) + 1 AS e FROM t GROUP BY k;
SELECT n, skewness(x * x), skewness(5) FROM range(5) a(n), range(5) b(x) WHERE x <= n GROUP BY n;
SELECT id, round(skewness(id * id % 17) OVER (ORDER BY id ROWS 9 PRECEDING), 6) AS a FROM t WHERE id < 60;
SELECT k, corr(f, i), covar_samp(f, i), covar_pop(f, i), regr_count(f, i)::BIGINT AS n, regr_avgx(f, i), regr_avgy(f, i) FROM t GROUP BY k;
SELECT k, regr_sxx(f, i), regr_syy(f, i), regr_sxy(f, i), regr_slope(f, i), regr_intercept(f, i), regr_r2(f, i) FROM t GROUP BY k;
SELECT corr(1, i), corr(i, 1), regr_r2(1, i), regr_r2(i, 1), regr_slope(i, 1), regr_slope(1, i), regr_intercept(i, 1), regr_intercept(1, i), var_pop(0.1), var_samp('1') FROM t;
SELECT var_samp(f), corr(f, i), regr_count(f, i)::BIGINT AS n, regr_avgx(f, i), regr_r2(f, i), var_pop(NULL) FROM t WHERE id < 0;
SELECT var_pop('nan'::DOUBLE) AS a, stddev_pop('inf'::DOUBLE) AS b;
SELECT var_samp(x), corr(x, x), covar_pop(x, x), regr_slope(x, x), regr_sxx(x, x), regr_r2(x, x), regr_intercept(x, x) FROM (VALUES (1), ('nan'::DOUBLE)) v(x);
SELECT regr_avgx(x, x), regr_avgy(x, x) FROM (VALUES ('inf'::DOUBLE), (1)) v(x);
SELECT round(var_samp(1e9 + id), 4) AS a, round(covar_pop(1e9 + id, 1e9 - id), 4) AS b FROM t;
SELECT k, var_samp(DISTINCT i % 4), covar_pop(DISTINCT i % 3, id % 2), regr_count(DISTINCT i % 3, id % 2)::BIGINT AS n FROM t GROUP BY k;
SELECT covar_samp(DISTINCT i // 4, id // 9) FROM t;
SELECT var_samp(s) FROM t; -- fails: BINDER
SELECT corr(f) FROM t; -- fails: BINDER

-- Quantiles
SELECT k, median(b), median(i8), median(i), median(l), median(r), median(f), median(d), median(w), median(s), median(bin), median(day), median(tm), median(ts), median(tz), median(span) FROM t GROUP BY k;
SELECT median(b), median(i), median(f), median(d), median(w), median(s), median(day), median(span), median(NULL), median(3), median('x') FROM t;
SELECT k, quantile_cont(i, 0.25), quantile_cont(r, 0.3), quantile_cont(f, 0.95), quantile_cont(d, 0.37), quantile_cont(day, 0.3), quantile_cont(tm, 0.3), quantile_cont(ts, 0.75), quantile_cont(tz, 0.5) FROM t GROUP BY k;
SELECT k, quantile_disc(b, 0.5), quantile_disc(i8, 0.1), quantile(l, 0.9), quantile_disc(r, 0.3), quantile_disc(f, 0.5), quantile_disc(d, 0.2), quantile_disc(w, 0.7), quantile_disc(s, 0.6), quantile_disc(day, 0.4), quantile_disc(span, 0.8) FROM t GROUP BY k;
SELECT quantile_cont(f, 0), quantile_cont(f, 1), quantile_disc(f, 0), quantile_disc(f, 1), quantile_cont(f, -0.3), quantile_disc(s, -0.3), quantile_cont(f, 1 / 4) FROM t;
SELECT quantile_disc(n, 0.55) AS a FROM range(100) r(n);
SELECT quantile_disc(n, 0.55::DOUBLE) AS b, quantile_disc(n, 0.07::DOUBLE) AS c FROM range(100) r(n);
SELECT k, percentile_cont(0.3) WITHIN GROUP (ORDER BY f), percentile_cont(0.3) WITHIN GROUP (ORDER BY f DESC), percentile_disc(0.5) WITHIN GROUP (ORDER BY s DESC), percentile_disc(0) WITHIN GROUP (ORDER BY i DESC) FILTER (WHERE b) FROM t GROUP BY k;
SELECT median(x), quantile_cont(x, 0), quantile_cont(x, 1), quantile_cont(x, 0.25) FROM (VALUES ('-inf'::DOUBLE), ('nan'::DOUBLE), (1), ('inf'::DOUBLE)) v(x);
SELECT median(x) FROM (VALUES (TIMESTAMP '1960-01-01 00:00:00.000001'), (TIMESTAMP '1960-01-01 00:00:00.000002')) v(x);
SELECT median(x) FROM (VALUES (DATE 'infinity'), (DATE '-infinity')) v(x);
SELECT median(x), quantile_cont(x, 0.25), quantile_cont(x, -0.1) FROM (SELECT y::DECIMAL(38, 0) AS x FROM (VALUES ('99999999999999999999999999999999999999'), ('-99999999999999999999999999999999999999')) v(y));
SELECT k, median(w - 250000000), quantile_cont(-w, 0.3), quantile_cont(w, -0.3) FROM t GROUP BY k;
SELECT k, median(DISTINCT i % 4), quantile_disc(DISTINCT s, 0.5) FROM t GROUP BY k;
SELECT median(f), quantile_disc(s, 0.5) FROM t WHERE id < 0;
SELECT quantile_cont(f, 1.5) FROM t; -- fails: BINDER
SELECT quantile_cont(f, NULL) FROM t; -- fails: BINDER
SELECT quantile_cont(f, r) FROM t; -- fails: BINDER
SELECT quantile_cont(s, 0.5) FROM t; -- fails: BINDER
SELECT percentile_cont(f, 0.5) FROM t; -- fails: BINDER
SELECT percentile_cont(-0.5) WITHIN GROUP (ORDER BY f) FROM t; -- fails: BINDER
SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY f, i) FROM t; -- fails: BINDER
SELECT sum() WITHIN GROUP (ORDER BY f) FROM t; -- fails: BINDER

-- Values of one row
SELECT k, first(b), first(i), first(f), first(w), first(s), first(span), last(b), last(l), last(r), last(d), last(s), last(bin), any_value(s), any_value(span), arbitrary(day) FROM t GROUP BY k;
SELECT first(s), last(s), any_value(s), first(1), last('x'), first(NULL) FROM t;
SELECT k, arg_min(s, i), arg_max(s, f), min_by(id, s), max_by(id, s), argmin(w, w), argmax(span, span), arg_min(id, b), arg_max(bin, bin), arg_max(tm, day), arg_min_null(s, id), arg_max_null(i, id) FROM t GROUP BY k;
SELECT arg_min(id, b), arg_max(id, b), arg_min(id, 1), arg_max(s, s), arg_min(id, NULL), arg_min(NULL, id) FROM t;
SELECT arg_min(n, x), arg_max(n, x) FROM (VALUES (1, 0::DOUBLE), (2, -0.0::DOUBLE), (3, 'nan'), (4, 'inf'), (5, 'nan')) v(n, x);
SELECT k, first(id ORDER BY f), last(f ORDER BY f), first(f ORDER BY f DESC NULLS FIRST), last(f ORDER BY f NULLS FIRST), last(s ORDER BY s DESC) FROM t WHERE id <> 41 GROUP BY k;
SELECT k, first(id ORDER BY b, id DESC), last(s ORDER BY b, id DESC), any_value(s ORDER BY id DESC), arg_min(id, b ORDER BY id DESC) FROM t GROUP BY k;
SELECT first(s), last(i), arg_max(s, i), mode(s) FROM t WHERE id < 0;
SELECT mode(b), mode(i > 0), mode(greatest(f, 1)), mode(least(s, 'a text too long for its view 5')), mode(least(w, 2e8::DECIMAL(30, 4))) AS w, mode(NULL), mode(7) FROM t;
SELECT k, mode(greatest(id, 22)), mode(id ORDER BY id DESC), mode() WITHIN GROUP (ORDER BY id) AS least FROM t WHERE id < 40 GROUP BY k;
SELECT mode(x) FROM (VALUES (1::DOUBLE), (1), ('nan'), ('nan'), (NULL), (NULL), (NULL), (NULL), ('nan')) v(x);

-- Text
SELECT k, string_agg(s), string_agg(s, ' | '), group_concat(i, ''), listagg(day, ' is a long separator '), string_agg(s, NULL), string_agg(NULL) FROM t GROUP BY k;
SELECT string_agg(s, ','), string_agg('x', '-' || '-') FROM t;
SELECT string_agg(s) FROM t WHERE id < 0;
SELECT k, string_agg(id, ',' ORDER BY s DESC NULLS FIRST, id), count(*), sum(i) FROM t GROUP BY k;
SELECT k, string_agg(id, ',' ORDER BY f, id), string_agg(id, ',' ORDER BY id DESC) FILTER (WHERE b), string_agg(DISTINCT s ORDER BY s), count(*), count(DISTINCT b), median(f) FROM t GROUP BY k;
SELECT string_agg(DISTINCT s, ';' ORDER BY s DESC) FROM t;
SELECT string_agg(id) FROM (SELECT id FROM t ORDER BY f DESC, id LIMIT 30);
SELECT string_agg(s, s) FROM t; -- fails: BINDER
SELECT string_agg(s, 1) FROM t; -- fails: BINDER
SELECT string_agg(DISTINCT s ORDER BY i) FROM t; -- fails: BINDER

-- Folds and counts
SELECT k, bool_and(b), bool_or(b), bool_and(id >= 0), bit_and(i8), bit_or(i), bit_xor(l), bit_and(id + 64), product(f), product(i), count_if(b), countif(i > 0), count(), mean(i) FROM t GROUP BY k;
SELECT bool_and('true'), bool_or(NULL), bit_or(NULL), bit_xor(DISTINCT i), product(DISTINCT i8 % 3 + 4), count_if(NULL), approx_count_distinct(b), sum(i ORDER BY s) FROM t;
SELECT bool_and(b), bit_and(i), product(f), count_if(b), approx_count_distinct(s) FROM t WHERE id < 0;
SELECT k, sum(r), avg(r), avg(tm), avg(tz), avg(span), avg(CAST(i || ' months ' || i8 || ' days ' || l || ' microseconds' AS INTERVAL)) AS parts, min(r), max(bin), min(tm), max(tz), min(span), max(span), count(DISTINCT span) FROM t GROUP BY k;
SELECT bool_and(i) FROM t; -- fails: BINDER
SELECT bit_or(f) FROM t; -- fails: BINDER
SELECT k, geomean(id + 1), geomean(i), geomean(NULL) FROM t GROUP BY k;

-- FILTER
SELECT k, count(*) FILTER (WHERE b), count(*) FILTER (WHERE NOT b), count(s) FILTER (WHERE i > 0), sum(d) FILTER (b), min(s) FILTER (WHERE id > 20), count(DISTINCT i % 3) FILTER (WHERE b), avg(day) FILTER (WHERE b) FROM t GROUP BY k;
SELECT k, first(s) FILTER (WHERE id > 6), last(s) FILTER (WHERE id < 36), first(s ORDER BY id DESC) FILTER (WHERE id < 36), arg_max(id, f) FILTER (WHERE b), arg_min_null(s, id) FILTER (WHERE id > 6), corr(f, id) FILTER (WHERE i > -5), median(f) FILTER (WHERE b), string_agg(id) FILTER (WHERE b) FROM t GROUP BY k;
SELECT count(*) FILTER (WHERE false), count(*) FILTER (WHERE NULL), count(*) FILTER (WHERE i), sum(i) FILTER (WHERE true), mode(b) FILTER (WHERE NOT b) FROM t;
SELECT k FROM t GROUP BY k HAVING count(*) FILTER (WHERE b) > 2 ORDER BY median(f), k;
SELECT k, b, count(*) FILTER (WHERE i > 0), median(f), string_agg(id ORDER BY id DESC), approx_count_distinct(b) FROM t GROUP BY ROLLUP (k, b);
SELECT sum(i) FILTER (WHERE id IN (SELECT i FROM t)) AS total FROM t;
SELECT sum(i) FILTER (WHERE sum(i) > 0) FROM t; -- fails: BINDER
SELECT abs(i) FILTER (WHERE b) FROM t; -- fails: BINDER
SELECT abs(i ORDER BY b) FROM t; -- fails: BINDER

-- In correlated subqueries, where a group may be missing
SELECT n, (SELECT count(*) FILTER (WHERE b) FROM t WHERE k = n) AS a, (SELECT approx_count_distinct(b) FROM t WHERE k = n) AS b, (SELECT regr_count(i, f)::BIGINT FROM t WHERE k < n) AS c,
  (SELECT string_agg(id, ',' ORDER BY id DESC) FROM t WHERE k = n) AS d, (SELECT quantile_cont(f, 0.25) FROM t WHERE k > n) AS e FROM range(10) r(n);

-- Over frames, which merge states many times
SELECT id, first(s) OVER w AS a, last(s) OVER w AS b, any_value(i) OVER w AS c, arg_min(id, b) OVER w AS d, arg_max(s, s) OVER w AS e, bit_xor(i) OVER w AS f, round(var_pop(f) OVER w + 1e-7, 4) AS g,
  median(f) OVER w AS h, string_agg(id) OVER w AS j, avg(span) OVER w AS m, approx_count_distinct(b) OVER w AS n FROM t WINDOW w AS (ORDER BY id ROWS BETWEEN 35 PRECEDING AND 1 FOLLOWING);
SELECT id, first(s) OVER w AS a, last(s) OVER w AS b, any_value(s) OVER w AS c, arg_min(id, b) OVER w AS d FROM t WINDOW w AS (ORDER BY id);
SELECT n, first(n) OVER w AS a, last(n) OVER w AS b, any_value(n) OVER w AS c, arg_max(n, n % 7) OVER w AS d FROM range(400) r(n) WINDOW w AS (ORDER BY n ROWS BETWEEN 150 PRECEDING AND 30 FOLLOWING);

-- An interpolated DECIMAL is exact before it is cut.
SELECT quantile_cont(i::DECIMAL(10, 2), 0.9) AS a, quantile_cont((-i)::DECIMAL(10, 2), 0.1) AS b FROM range(10) r(i);
SELECT quantile_cont(i::DECIMAL(10, 2), 0.9::DOUBLE) AS a FROM range(10) r(i);
SELECT quantile_cont(i::DECIMAL(10, 2), 0.9) OVER (ORDER BY i ROWS 9 PRECEDING) AS a FROM range(10) r(i) QUALIFY i = 9;
SELECT k, approx_count_distinct(s) AS a, approx_count_distinct(s COLLATE NOCASE) FILTER (b) AS c FROM t WHERE id < 12 GROUP BY k;
