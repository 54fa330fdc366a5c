-- HUGEINT and the unsigned integers, at the ends of their ranges.
CREATE TABLE u (id INTEGER, a UTINYINT, b USMALLINT, c UINTEGER, d UBIGINT, h HUGEINT);
INSERT INTO u VALUES (1, 0, 0, 0, 0, -170141183460469231731687303715884105728), (2, 1, 1, 1, 1, -1),
  (3, 255, 65535, 4294967295, 18446744073709551615, 170141183460469231731687303715884105727),
  (4, 128, 32768, 2147483648, 9223372036854775808, 18446744073709551616), (5, NULL, NULL, NULL, NULL, NULL);
FROM u;
SELECT id, a::VARCHAR AS a, c::VARCHAR AS c, d::VARCHAR AS d, h::VARCHAR::HUGEINT AS h, h::DOUBLE AS f, d::FLOAT AS g FROM u;
SELECT typeof(9223372036854775808) AS a, typeof(-9223372036854775808) AS b, typeof(c + 3000000000) AS c, typeof(a + 300) AS d,
  typeof(d + -1) AS e, typeof(coalesce(a, 1::TINYINT)) AS f, typeof(coalesce(d, id)) AS g, typeof(c * 1.5) AS h FROM u WHERE id = 2;

SELECT a - 1 FROM u; -- fails: CONVERSION
SELECT h + 1 FROM u; -- fails: CONVERSION
SELECT id, round(a, -1) AS a, trunc(c, -3) AS c, round(d, -19) AS d, trunc(h, -30) AS e, round(h // 2, -37) AS f, trunc(h, -39) AS g FROM u;
SELECT id, ~a AS a, ~b AS b, ~c AS c, ~d AS d, ~h AS e, d & c AS f, h | 5 AS g, xor(h, d) AS h, bit_count(d) AS i, bit_count(h) AS j FROM u;
SELECT id, gcd(d, 255) AS a, lcm(d, 14) AS b, gcd(h, 48) AS c, hex(h) AS d, hex(d) AS e, bin(d) AS f FROM u WHERE id > 1;

-- Casts.
SELECT id, TRY_CAST(h AS UTINYINT) AS a, TRY_CAST(h AS UBIGINT) AS b, TRY_CAST(d AS BIGINT) AS c, TRY_CAST(c AS INTEGER) AS d,
  TRY_CAST(a AS TINYINT) AS e, TRY_CAST(h AS DECIMAL(38,0)) AS f, TRY_CAST(d AS DECIMAL(21,1)) AS g, h::BOOLEAN AS h FROM u;
SELECT n, TRY_CAST(n AS UTINYINT) AS a, TRY_CAST(n AS UINTEGER) AS b, TRY_CAST(n AS UBIGINT) AS c, TRY_CAST(n * 1.5 AS USMALLINT) AS d,
  TRY_CAST(n / 1 AS UINTEGER) AS e FROM range(-3, 4) r(n);
SELECT s, TRY_CAST(s AS UTINYINT) AS a, TRY_CAST(s AS UBIGINT) AS b, TRY_CAST(s AS HUGEINT) AS c FROM (VALUES ('-1'), ('255.4'), ('255.5'),
  ('0xFF'), ('18446744073709551616'), ('1e38'), ('2e38'), ('170141183460469231731687303715884105728'), ('1e39'),
  ('-170141183460469231731687303715884105729'), ('999999999999999999999999999999999999999'), ('340282366920938463463374607431768211457')) v(s);
SELECT f, TRY_CAST(f::DOUBLE AS HUGEINT) AS a, TRY_CAST(f::DOUBLE AS UBIGINT) AS b
  FROM (VALUES ('nan'), ('inf'), ('1e38'), ('-1.8e38'), ('1.8e19'), ('1.9e19')) v(f);

-- Comparisons across signs, and aggregates.
SELECT x.id, y.id FROM u x JOIN u y ON x.d > y.h;
SELECT id FROM u WHERE d > -1 AND a < 300 AND d > 0.5 AND c <> -1;
SELECT sum(a) AS a, sum(c) AS c, sum(d) AS d, sum(h) FILTER (id % 2 = 1) AS h, avg(d) AS e, min(h) AS f, max(d) AS g, median(d) AS i, quantile_disc(h, 0.5) AS j FROM u;
SELECT id, sum(h) AS h, bit_and(h) AS a FROM u GROUP BY id;
SELECT bit_and(d) AS a, bit_or(d) AS b, bit_xor(h) AS c, bit_or(a) AS d, bit_xor(c) AS e FROM u WHERE id > 2;
SELECT id, sum(d) OVER w AS a, bit_xor(h) OVER w AS b FROM u WINDOW w AS (ORDER BY id ROWS 1 PRECEDING);
SELECT sum(h) FROM u WHERE h > 0; -- fails: CONVERSION
SELECT id, [d, a]::VARCHAR AS l, {'h': h}::VARCHAR AS s, [h] < [0] AS c FROM u;

-- UHUGEINT, on both sides of its top bit.
CREATE TABLE w (id INTEGER, v UHUGEINT);
INSERT INTO w VALUES (1, 0), (2, 6), (3, 170141183460469231731687303715884105728), (4, 340282366920938463463374607431768211455), (5, NULL);
SELECT id, v::VARCHAR AS v, [v, 1]::VARCHAR AS l, to_json({'v': v}) AS j, typeof(170141183460469231731687303715884105728) AS t FROM w ORDER BY [v];
SELECT sum(v) AS a, avg(v) AS b, median(v) AS c, min(v)::VARCHAR AS d, max(v)::VARCHAR AS e, quantile_disc(v, 0.7)::VARCHAR AS f, histogram(v)::VARCHAR AS g FROM w;
SELECT id, (bit_and(v) OVER f)::VARCHAR AS a, (bit_or(v) OVER f)::VARCHAR AS b, (bit_xor(v) OVER f)::VARCHAR AS c FROM w WINDOW f AS (ORDER BY id ROWS 1 PRECEDING);
SELECT list_bit_or(list(v))::VARCHAR AS a, list_sum(list(v)) AS b, list_sort(list(v))::VARCHAR AS c FROM w;
SELECT u.id, w.id FROM u JOIN w ON u.d = w.v OR u.a > w.v;
SELECT id FROM u WHERE d >= 9223372036854775808::UHUGEINT;
SELECT v + 1 FROM w; -- fails: CONVERSION
SELECT v::HUGEINT FROM w; -- fails: CONVERSION
