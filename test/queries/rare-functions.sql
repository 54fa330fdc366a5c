CREATE TABLE t AS SELECT i, i % 3 AS g, if(i % 5 = 0, NULL, i * i % 17) AS x, (i * 7 % 11 / 4)::DECIMAL(5, 2) AS d FROM range(60) r(i);

-- Sums that plain addition would round away.
SELECT fsum(v), favg(v), kahan_sum(v) FILTER (v < 2) FROM (SELECT if(i = 0, 2.0 ** 53, 1) AS v FROM range(1001) r(i));
SELECT g, fsum(x), favg(x), weighted_avg(x, i), wavg(d, x), decimal_average(d), count_star() FROM t GROUP BY g;
SELECT fsum(x), favg(x), wavg(x, i), decimal_average(d), bitstring_agg(x, 0, 16)::VARCHAR, bit_or(x::BIT)::VARCHAR AS bits FROM t WHERE i < 0;
SELECT i, fsum(x) OVER w AS total, favg(x) OVER w AS mean FROM t WINDOW w AS (ORDER BY i ROWS BETWEEN 40 PRECEDING AND 1 FOLLOWING);

-- On so few values DuckDB's estimates are exact too.
SELECT g, approx_quantile(d::DOUBLE, 0.5), reservoir_quantile(i, 0.5), reservoir_quantile(i, [0, 0.5, 1], 100) FROM t GROUP BY g;
SELECT approx_quantile(i, 0.5), approx_quantile(DATE '2024-01-01' + i::INTEGER, 0.5) FROM t WHERE i < 9;
SELECT i, reservoir_quantile(i, 0.5) OVER (ORDER BY i ROWS 4 PRECEDING) AS middle FROM t;
SELECT g, lttb(i::DOUBLE, x::DOUBLE, 5 ORDER BY i)::VARCHAR FROM t GROUP BY g;

SELECT g, bitstring_agg(x, 0, 20)::VARCHAR, bit_and(x::TINYINT::BIT)::VARCHAR AS shared, bit_xor(x::TINYINT::BIT)::VARCHAR AS odd FROM t GROUP BY g;
SELECT bitstring_agg(x)::VARCHAR FROM t;
SELECT i, (bit_or(x::TINYINT::BIT) OVER w)::VARCHAR AS bits, (bitstring_agg(x, 0, 16) OVER w)::VARCHAR AS marks FROM t WINDOW w AS (ORDER BY i ROWS 2 PRECEDING);
SELECT b::VARCHAR FROM (SELECT unnest(['1', '0', '00', '01', '10', '000000000', '011111111'])::BITSTRING AS b) ORDER BY b;

SELECT s, s ~ ANY(['^a', 'z']) AS a, s !~* ALL(['B', 'y']) AS b, s ~ ANY(['q', NULL]) AS c, s ~ ALL([]::VARCHAR[]) AS d FROM (VALUES ('abc'), ('xyz'), ('m')) v(s);
SELECT s, s NOT GLOB 'a*' AS n, s ~~~ '?y?' AS y FROM (VALUES ('abc'), ('xyz')) v(s);
SELECT alias(x), try(x::TINYINT * 20::TINYINT) AS product, count(*) FROM t GROUP BY ALL;
SELECT B'0110'::VARCHAR AS bits, repeat('a\x00'::BLOB, 2) AS twice;

-- The order of distinct values may follow from them.
SELECT g, string_agg(DISTINCT x, '-' ORDER BY x % 4, -x) AS joined, list(DISTINCT x ORDER BY abs(x - 8), x) AS listed FROM t GROUP BY g;
SELECT string_agg(DISTINCT x, '-' ORDER BY x + i) FROM t; -- fails: BINDER
