-- ORDER BY in the parentheses of a window's call, and fill.

CREATE TABLE w AS SELECT i::INTEGER AS id, i % 3 AS g, nullif(i * 7 % 11, 4)::INTEGER AS v, CASE WHEN i % 4 > 0 THEN 'a text that is long ' || i * 5 % 13 END AS s FROM range(70) r(i);

SELECT id, first_value(s ORDER BY v DESC, id) OVER f AS a, last_value(s ORDER BY v NULLS FIRST, id) OVER f AS b, nth_value(s, id % 4 ORDER BY s, id) OVER f AS c FROM w WINDOW f AS (PARTITION BY g ORDER BY id ROWS BETWEEN 4 PRECEDING AND 2 FOLLOWING);
SELECT id, first_value(s ORDER BY v, id IGNORE NULLS) OVER f AS a, last(s ORDER BY v, id IGNORE NULLS) OVER f AS b, nth_value(v, 3 ORDER BY s, id IGNORE NULLS) OVER f AS c FROM w WINDOW f AS (ORDER BY id // 3 GROUPS BETWEEN 1 PRECEDING AND 1 FOLLOWING EXCLUDE TIES);
SELECT id, first(id ORDER BY [v, g] DESC, id) OVER (ORDER BY id) AS a, first_value(id ORDER BY -id) OVER (ORDER BY id ROWS BETWEEN 9 PRECEDING AND 5 PRECEDING) AS b FROM w;
SELECT id, rank(ORDER BY v, g DESC) OVER f AS a, percent_rank(ORDER BY s) OVER f AS b, cume_dist(ORDER BY v DESC) OVER f AS c, row_number(ORDER BY v) OVER f AS d, ntile(3 ORDER BY v) OVER f AS e FROM w WINDOW f AS (ORDER BY id ROWS BETWEEN 9 PRECEDING AND 3 FOLLOWING);
SELECT id, rank(ORDER BY v) OVER f AS a, cume_dist(ORDER BY v) OVER f AS b, row_number(ORDER BY v) OVER f AS c, ntile(2 ORDER BY v) OVER f AS d, lag(id ORDER BY v) OVER f AS e, lead(id ORDER BY v) OVER f AS h FROM w WINDOW f AS (PARTITION BY g ORDER BY id ROWS BETWEEN 1 FOLLOWING AND 3 FOLLOWING);
SELECT id, lag(s ORDER BY v, id) OVER (ORDER BY id) AS a, lead(s, g + 1, 'none' ORDER BY v, id) OVER () AS b FROM w;
SELECT id FROM w QUALIFY row_number(ORDER BY v DESC) OVER (PARTITION BY g ORDER BY id) <= 2;
SELECT id, string_agg(s, '|' ORDER BY v, id) OVER f AS a, string_agg(DISTINCT s ORDER BY s DESC) OVER f AS b, string_agg(v ORDER BY s, id) FILTER (g > 0) OVER f AS c FROM w WINDOW f AS (ORDER BY id ROWS BETWEEN 5 PRECEDING AND 2 FOLLOWING EXCLUDE CURRENT ROW);
SELECT id, string_agg(v ORDER BY id) OVER (ORDER BY id) AS a, string_agg(id ORDER BY v, id) OVER (PARTITION BY g ORDER BY id DESC ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) AS b, any_value(s ORDER BY v, id) OVER (ORDER BY id ROWS 6 PRECEDING) AS c FROM w;
SELECT dense_rank(ORDER BY v) OVER () FROM w; -- fails: BINDER
SELECT rank(ORDER BY v) OVER (ORDER BY id ROWS 2 PRECEDING EXCLUDE TIES) FROM w; -- fails: BINDER
SELECT lag(id ORDER BY v) OVER (ORDER BY id ROWS 2 PRECEDING EXCLUDE TIES) FROM w; -- fails: BINDER

CREATE TABLE gaps AS SELECT i AS id, i // 12 AS g, nullif(i * i, 400) AS x, CASE WHEN i * i % 7 IN (2, 4) AND i % 5 > 1 OR i = 50 THEN (i * 37 % 101 - 40)::INTEGER END AS y FROM range(66) r(i);
SELECT id, fill(y) OVER f AS a, fill(y::TINYINT) OVER f AS b, fill(y::DECIMAL(9, 2)) OVER f AS c, fill(y::HUGEINT) OVER f AS d, round(fill(y / 4) OVER f, 9) AS e FROM gaps WINDOW f AS (PARTITION BY g ORDER BY x);
SELECT id, fill(DATE '2024-01-01' + y) OVER (ORDER BY x DESC) AS a, fill(TIMESTAMP '2024-01-01' + to_hours(y) ORDER BY DATE '2020-01-01' + id::INTEGER) OVER (PARTITION BY g) AS b FROM gaps;
SELECT x, fill(y) OVER (ORDER BY x) AS y FROM (VALUES (1::DOUBLE, 1::DOUBLE), (2, 'inf'), (3, NULL), (5, 9), ('inf', NULL)) t(x, y);
SELECT fill(y) OVER () FROM gaps; -- fails: BINDER
SELECT fill(y) OVER (ORDER BY x, id) FROM gaps; -- fails: BINDER
SELECT fill(y::VARCHAR) OVER (ORDER BY x) FROM gaps; -- fails: BINDER
SELECT fill(y IGNORE NULLS) OVER (ORDER BY x) FROM gaps; -- fails: BINDER
