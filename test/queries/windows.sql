CREATE TABLE w (id INTEGER PRIMARY KEY, g VARCHAR, k INTEGER, v INTEGER, d DECIMAL(30,2), f DOUBLE, s VARCHAR, day DATE);
INSERT INTO w SELECT i,
  CASE WHEN i % 7 = 0 THEN NULL WHEN i % 3 = 0 THEN 'a group with a long name' ELSE 'b' END,
  CASE WHEN i % 11 = 0 THEN NULL ELSE i * 7 % 13 END,
  CASE WHEN i % 4 = 0 THEN NULL ELSE i * i % 31 - 9 END,
  i * 17 % 23 * 10000000000000000000.25, (i * 5 % 9 - 4) / 4,
  CASE WHEN i % 5 = 0 THEN NULL ELSE 'a string too long to be inline ' || (i * 29 % 37) END,
  DATE '2024-01-01' + (i * 3 % 40)::INTEGER
FROM range(90) t(i);
CREATE TABLE nothing (k INTEGER, v INTEGER);

-- Ranking
SELECT id, row_number() OVER (PARTITION BY g ORDER BY k, id) AS n, rank() OVER p AS r, dense_rank() OVER p AS dr,
  percent_rank() OVER p AS pr, cume_dist() OVER p AS c FROM w WINDOW p AS (PARTITION BY g ORDER BY k DESC NULLS FIRST);
SELECT id, row_number() OVER () AS n, rank() OVER () AS r, percent_rank() OVER (PARTITION BY id) AS p FROM w;
SELECT id, ntile(7) OVER o AS a, ntile(200) OVER o AS b, ntile(k + 1) OVER o AS c FROM w WINDOW o AS (PARTITION BY g ORDER BY id);
SELECT id, rank() OVER (ORDER BY d) AS a, rank() OVER (ORDER BY s DESC) AS b, dense_rank() OVER (ORDER BY -f, day) AS c FROM w;
SELECT rank() OVER (ORDER BY x) AS r FROM (VALUES (0.0::DOUBLE), (-0.0::DOUBLE), ('nan'), ('nan'), ('inf'), (NULL)) t(x);
SELECT row_number() OVER (ORDER BY k) AS n, sum(v) OVER () AS total FROM nothing;
SELECT row_number() OVER () AS n, count(*) OVER (ORDER BY 1) AS c, lag(NULL) OVER () AS l;
SELECT count(*), max(n) FROM (SELECT row_number() OVER () AS n FROM w);

-- Values of other rows
SELECT id, lag(v) OVER o AS a, lead(s, 2) OVER o AS b, lag(d, -3, 1) OVER o AS c, lead(v, k, id) OVER o AS e, lag(s, 0) OVER o AS h
FROM w WINDOW o AS (PARTITION BY g ORDER BY id);
SELECT id, lag(v IGNORE NULLS) OVER o AS a, lead(s, 2, 'none' IGNORE NULLS) OVER o AS b, lag(v RESPECT NULLS) OVER o AS c
FROM w WINDOW o AS (PARTITION BY g ORDER BY id DESC);
SELECT id, first_value(v) OVER o AS a, last_value(s) OVER o AS b, nth_value(v, 3) OVER o AS c, nth_value(id, k) OVER o AS e,
  last_value(v IGNORE NULLS) OVER o AS h, nth_value(s, 2 IGNORE NULLS) OVER o AS j, first(v) OVER o AS m
FROM w WINDOW o AS (PARTITION BY g ORDER BY id ROWS BETWEEN 3 PRECEDING AND 1 FOLLOWING EXCLUDE CURRENT ROW);

-- Frames
SELECT id, sum(v) OVER (ORDER BY id) AS a, sum(v) OVER (ORDER BY k) AS b, avg(f) OVER (PARTITION BY g) AS c,
  count(v) OVER () AS e, max(s) OVER (ORDER BY id) AS h, min(day) OVER (PARTITION BY k) AS j FROM w;
SELECT id, sum(d) OVER o AS a, min(s) OVER o AS b, max(f) OVER o AS c, count(*) OVER o AS e, any_value(s) OVER o AS h
FROM w WINDOW o AS (ORDER BY id ROWS BETWEEN 50 PRECEDING AND 3 PRECEDING);
SELECT id, sum(v) OVER (ORDER BY id ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING) AS a,
  count(*) OVER (ORDER BY id ROWS BETWEEN 2 PRECEDING AND 5 PRECEDING) AS b,
  sum(v) OVER (ORDER BY id ROWS BETWEEN id % 5 PRECEDING AND id % 40 FOLLOWING) AS c FROM w;
SELECT id, sum(v) OVER (ORDER BY k RANGE BETWEEN 2 PRECEDING AND 1 FOLLOWING) AS a,
  sum(v) OVER (ORDER BY k DESC NULLS FIRST RANGE BETWEEN 1 FOLLOWING AND 3.5 FOLLOWING) AS b,
  count(*) OVER (PARTITION BY g ORDER BY f RANGE 0.25 PRECEDING) AS c,
  count(*) OVER (ORDER BY d RANGE BETWEEN UNBOUNDED PRECEDING AND 20000000000000000000.5 PRECEDING) AS e,
  count(*) OVER (ORDER BY day RANGE BETWEEN INTERVAL 7 DAY PRECEDING AND 2 FOLLOWING) AS h FROM w;
SELECT id, sum(v) OVER (ORDER BY k GROUPS BETWEEN 2 PRECEDING AND 1 FOLLOWING EXCLUDE TIES) AS a,
  sum(v) OVER (PARTITION BY g ORDER BY k GROUPS BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING) AS b,
  max(v) OVER (ORDER BY k RANGE BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING EXCLUDE GROUP) AS c FROM w;
SELECT id, count(DISTINCT v) OVER (PARTITION BY g) AS a, sum(DISTINCT v) OVER (ORDER BY k) AS b,
  count(DISTINCT s) OVER (ORDER BY id ROWS BETWEEN 4 PRECEDING AND 9 FOLLOWING EXCLUDE CURRENT ROW) AS c FROM w;
SELECT id, median(v) OVER o AS a, quantile_disc(s, 0.3) OVER o AS b, quantile_cont(d, -0.25) OVER o AS c, median(day) OVER o AS e,
  median(f) OVER (PARTITION BY g) AS h, count(DISTINCT k) OVER (PARTITION BY g ORDER BY day) AS j
FROM w WINDOW o AS (PARTITION BY g ORDER BY id ROWS BETWEEN 7 PRECEDING AND 1 PRECEDING);
SELECT id, round(stddev(v) OVER o, 6) AS a, round(corr(v, k) OVER o, 6) AS b, arg_max(s, id * 7 % 101) OVER o AS c, bool_or(v > 20) OVER o AS e,
  bit_xor(v) OVER o AS h, string_agg(k, '-') OVER o AS j, (regr_count(v, k) OVER o)::BIGINT AS m
FROM w WINDOW o AS (ORDER BY id ROWS BETWEEN 40 PRECEDING AND 5 FOLLOWING);
SELECT id, sum(v) FILTER (WHERE k > 5) OVER o AS a, count(*) FILTER (WHERE v < 0) OVER o AS b, count(DISTINCT v) FILTER (WHERE k > 5) OVER o AS c,
  mode(id // 30) OVER (PARTITION BY id // 40) AS e FROM w WINDOW o AS (ORDER BY day);
SELECT id, string_agg(s, '' ORDER BY v DESC, id) OVER (PARTITION BY k) AS a, first(s ORDER BY id DESC) OVER (ORDER BY k) AS b FROM w;

-- With the other clauses
SELECT id, sum(v) OVER (p ORDER BY id ROWS 1 PRECEDING) AS a, rank() OVER q AS b FROM w WINDOW p AS (PARTITION BY g), q AS (p ORDER BY k);
SELECT g, k, count(*) AS n, rank() OVER (PARTITION BY g ORDER BY count(*) DESC) AS place, sum(sum(v)) OVER () AS total
FROM w GROUP BY g, k HAVING count(*) > 1 QUALIFY place <= 2;
SELECT k + 1 AS j, sum(j) OVER (ORDER BY j) AS r FROM w QUALIFY j = 3;
SELECT id FROM w ORDER BY rank() OVER (ORDER BY k DESC), id LIMIT 7;
SELECT DISTINCT g, sum(v) OVER (PARTITION BY g) AS total FROM w;
SELECT id FROM w QUALIFY row_number() OVER (PARTITION BY g ORDER BY k DESC, id) <= 3;
SELECT id FROM w QUALIFY rank() OVER (PARTITION BY g ORDER BY s NULLS FIRST) < 20;
SELECT id FROM w QUALIFY dense_rank() OVER (PARTITION BY g ORDER BY k) <= 2;
SELECT id FROM w QUALIFY row_number() OVER (ORDER BY f, id DESC) IN (2, 5);
SELECT g, count(*) FROM (FROM w QUALIFY row_number() OVER (PARTITION BY g) <= 2) GROUP BY g;
SELECT id, count(*) OVER o AS n FROM w WINDOW o AS (ORDER BY id ROWS BETWEEN CURRENT ROW AND 5 FOLLOWING) QUALIFY row_number() OVER o <= 3;
SELECT id, rank() OVER (ORDER BY id DESC) AS r FROM w QUALIFY row_number() OVER (PARTITION BY g ORDER BY id) = 1;
SELECT * FROM (SELECT id, g, k, sum(v) OVER (PARTITION BY g ORDER BY id) AS a FROM w) WHERE g = 'b' AND k > 5 AND id > 20;
SELECT id, rank() OVER (ORDER BY v) IN (SELECT k FROM w) AS a, sum((SELECT max(k) FROM w)) OVER (ORDER BY id) AS b FROM w;
SELECT id FROM w QUALIFY row_number() OVER (ORDER BY id) > (SELECT max(k) * 7 FROM w);
SELECT id, (SELECT max(r) FROM (SELECT rank() OVER (ORDER BY u.v) AS r FROM w u WHERE u.k = w.k)) AS a FROM w;
SELECT id, (SELECT u.id FROM w u WHERE u.k < w.k QUALIFY row_number() OVER (ORDER BY u.v + w.v, u.id) = 1) AS a FROM w;
SELECT id FROM w WHERE v IN (SELECT lag(u.v, 1, w.k) OVER (ORDER BY u.id) FROM w u WHERE u.g = w.g AND u.id < 9);
SELECT g, k, count(*) OVER () AS total FROM w GROUP BY g, k ORDER BY g, k LIMIT 4 OFFSET 3;
SELECT sum(count(*)) OVER () AS total, rank() OVER (ORDER BY max(v)) AS r FROM w;
SELECT a.id, b.n FROM w a JOIN (SELECT id, count(*) OVER () AS n FROM w) b ON a.k = b.id WHERE a.id < 4;
SELECT x, sum(x) OVER (ORDER BY x) AS a, lag(y) OVER (ORDER BY x, y) AS b FROM (SELECT id AS x, s AS y FROM w UNION ALL SELECT 5, 'five');
SELECT count(*), max(n) FROM (SELECT row_number() OVER () AS n, y FROM (SELECT s AS y FROM w UNION ALL SELECT 'five') QUALIFY lag(y) OVER () <> y);
WITH ranked AS (SELECT id, k, rank() OVER (PARTITION BY g ORDER BY k) AS r FROM w) SELECT a.id, b.id AS other FROM ranked a, ranked b WHERE a.r = 1 AND b.r > 40 AND a.k < b.k;
SELECT n, dense_rank() OVER (ORDER BY gap) AS r, count(*) OVER (ORDER BY gap RANGE INTERVAL 1 DAY PRECEDING) AS c
FROM (VALUES (1, INTERVAL 1 DAY), (2, INTERVAL 24 HOUR), (3, INTERVAL 1 MONTH), (4, INTERVAL 29 DAY), (5, NULL)) t(n, gap);
SELECT id, (SELECT sum(n) FROM (SELECT count(*) OVER (ORDER BY range ROWS w.id PRECEDING) AS n FROM range(5))) AS a FROM w;
SELECT id FROM w WHERE EXISTS (SELECT 1 FROM w u WHERE u.k = w.k QUALIFY row_number() OVER () = 7);
CREATE VIEW latest AS SELECT id, g FROM w QUALIFY row_number() OVER (PARTITION BY g ORDER BY id DESC) = 1;
FROM latest WHERE g = 'b' OR id < 85;
INSERT INTO nothing SELECT k, rank() OVER (ORDER BY id DESC) FROM w;
FROM nothing;

UPDATE w SET v = row_number() OVER (); -- fails: BINDER
SELECT rank() OVER () AS r FROM w GROUP BY r; -- fails: BINDER
SELECT id FROM w WHERE row_number() OVER () = 1; -- fails: BINDER
SELECT g FROM w GROUP BY g HAVING rank() OVER () = 1; -- fails: BINDER
SELECT sum(rank() OVER ()) FROM w; -- fails: BINDER
SELECT sum(rank() OVER ()) OVER () FROM w; -- fails: BINDER
SELECT g, sum(v) OVER () FROM w GROUP BY g; -- fails: BINDER
SELECT id FROM w QUALIFY id > 1; -- fails: BINDER
SELECT rank() FROM w; -- fails: BINDER
SELECT abs(v) OVER () FROM w; -- fails: BINDER
SELECT rank(v) OVER () FROM w; -- fails: BINDER
SELECT lag(v, 1.5) OVER () FROM w; -- fails: BINDER
SELECT sum(v IGNORE NULLS) OVER () FROM w; -- fails: BINDER
SELECT rank() OVER missing FROM w; -- fails: BINDER
SELECT rank() OVER (o ORDER BY v) FROM w WINDOW o AS (ORDER BY k); -- fails: BINDER
SELECT sum(v) OVER (ORDER BY k, id RANGE 1 PRECEDING) FROM w; -- fails: BINDER
SELECT sum(v) OVER (ORDER BY s RANGE 1 PRECEDING) FROM w; -- fails: BINDER
SELECT sum(v) OVER (ORDER BY id ROWS BETWEEN 1 FOLLOWING AND CURRENT ROW) FROM w; -- fails: SYNTAX
SELECT sum(v) OVER (ORDER BY id ROWS UNBOUNDED FOLLOWING) FROM w; -- fails: SYNTAX
SELECT sum(v) OVER (ORDER BY id ROWS -1 PRECEDING) FROM w; -- fails: CONVERSION
SELECT sum(v) OVER (ORDER BY id ROWS k PRECEDING) FROM w; -- fails: CONVERSION
SELECT sum(v) OVER (ORDER BY id RANGE -1 PRECEDING) FROM w; -- fails: CONVERSION
SELECT ntile(0) OVER () FROM w; -- fails: CONVERSION
