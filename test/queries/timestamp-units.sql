-- TIMESTAMP_S, TIMESTAMP_MS and TIMESTAMP_NS.
CREATE TABLE t (id INTEGER, x VARCHAR);
INSERT INTO t VALUES (1, '2024-02-29 13:45:30.123456789'), (2, '1969-12-31 23:59:59.9999995'), (3, '1960-01-01 01:02:03.5'),
  (4, '2024-12-31 23:59:59.9995'), (5, 'infinity'), (6, '-infinity'), (7, NULL), (8, '1970-01-01'), (9, '2262-04-11 23:47:16.000000001');
CREATE TABLE u AS SELECT id, x::TIMESTAMP(0) AS s, x::TIMESTAMP(2) AS m, x::TIMESTAMP(5) AS u, x::TIMESTAMP(9) AS n FROM t;
DESCRIBE u;
SELECT id, s::VARCHAR AS s, m::VARCHAR AS m, n::VARCHAR AS n, [n]::VARCHAR AS l, {'s': s}::VARCHAR AS r FROM u;
SELECT id, n::TIMESTAMP::VARCHAR AS a, n::TIMESTAMP_MS::VARCHAR AS b, m::TIMESTAMP_S::VARCHAR AS c, s::TIMESTAMP_NS::VARCHAR AS d,
  u::TIMESTAMP_S::VARCHAR AS e, n::DATE::VARCHAR AS f, m::DATE::TIMESTAMP_NS::VARCHAR AS g FROM u;
SELECT id, n::TIME AS a, s::TIME AS b, epoch_ns(n) AS c, nanosecond(n) AS d, nanosecond(m) AS e, year(s) AS f, (n + INTERVAL 1 DAY)::VARCHAR AS g,
  make_timestamp_ns(epoch_ns(n)) = n AS h, strftime(m, '%d %S.%g') AS i FROM u WHERE isfinite(n);
SELECT id, n > u AS a, s = m AS b, n < DATE '2000-01-01' AS c, s = '2024-02-29 13:45:30.2' AS d, typeof(coalesce(s, m)) AS e,
  typeof(coalesce(u, n)) AS f, typeof(coalesce(m, u)) AS g FROM u;
SELECT min(n)::VARCHAR AS a, (median(n) FILTER (id IN (2, 8)))::VARCHAR AS b, avg(s)::VARCHAR AS c, quantile_cont(m, 0.5)::VARCHAR AS d FROM u WHERE isfinite(n);
SELECT x, TRY_CAST(x AS TIMESTAMP_NS)::VARCHAR AS a, TRY_CAST(x::TIMESTAMP AS TIMESTAMP_NS)::VARCHAR AS b, x::TIMESTAMP_S::VARCHAR AS c
  FROM (VALUES ('1677-09-21'), ('1677-09-22'), ('2262-04-12'), ('2600-01-01'), ('12345-01-01'), ('0044-03-15 (BC)')) v(x);
SELECT '2300-01-01'::TIMESTAMP_NS; -- fails: CONVERSION
SELECT TIMESTAMP '2300-01-01'::TIMESTAMP_NS; -- fails: CONVERSION
