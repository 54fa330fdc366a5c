-- Rarer forms of queries: aliases in subqueries, NEAREST, the ends of a series, and names in odd places.

CREATE TABLE p AS SELECT i::INTEGER AS id, i % 3 AS g, nullif(i * i % 31, 4) AS x FROM range(14) r(i);
CREATE TABLE q AS SELECT i::INTEGER AS id, nullif(i * 2.3, 6.9) AS y FROM range(12) r(i);

SELECT id, x + 1 AS more, (SELECT count(*) FROM q WHERE y < more) AS n FROM p;
SELECT id, x * 2 AS twice FROM p WHERE EXISTS (FROM q WHERE q.id IN (SELECT twice - 1 UNION SELECT twice));
SELECT g + 1 AS k, sum(x) AS total, (SELECT max(y) FROM q WHERE y * k * 3 < total) AS y FROM p GROUP BY g;
SELECT id + 100 AS y, (SELECT max(y) FROM q) AS own_column FROM p;
SELECT id, (SELECT (SELECT y + 1) FROM (SELECT 5 AS z)) AS nested FROM (SELECT id, 7 AS y FROM p);
SELECT (SELECT later) AS a, 1 AS later; -- fails: BINDER
SELECT random() AS r, (SELECT r); -- fails: BINDER

SELECT p.id, q.id AS near FROM p JOIN q NEAREST 2 BY DISTANCE abs(x - y) + q.id / 1000;
SELECT p.id, r.y FROM p LEFT JOIN (FROM q WHERE id > 2) r APPROX NEAREST BY SIMILARITY y - x;
SELECT count(*) AS n FROM p JOIN q EXACT NEAREST 50 BY DISTANCE y;
SELECT nearest.id FROM p nearest JOIN q exact ON exact.id = nearest.x;
FROM p JOIN q NEAREST 0 BY DISTANCE y; -- fails: SYNTAX
FROM p FULL JOIN q NEAREST BY DISTANCE y; -- fails: SYNTAX

FROM generate_series(9223372036854775805, 9223372036854775807);
FROM generate_series(9223372036854775807, -9223372036854775808, -9223372036854775808);
SELECT generate_series(-9223372036854775806, -9223372036854775808, -1)::VARCHAR AS l, generate_series(3, 2, 5)::VARCHAR AS m;

SELECT id, (x, 1) IN (SELECT x, nullif(g, 2) FROM p) AS a, (id, NULL::INTEGER) IN (SELECT x, g FROM p) AS b FROM p;
SELECT id FROM p WHERE (id, 0) NOT IN (SELECT x, g FROM p) AND id BETWEEN ASYMMETRIC 1 AND 12;

CREATE TYPE size AS ENUM ('small', 'large', 'huge');
FROM (PIVOT (SELECT g, x, ['large', 'small'][1 + id % 2] AS s FROM p) ON s IN size USING sum(x));

CREATE SCHEMA other;
CREATE TABLE other.q AS SELECT 1 AS y;
SELECT * EXCLUDE (main.q.y) FROM main.q, other.q;

(SELECT g FROM p UNION ALL SELECT id FROM q) UNION ALL BY NAME SELECT 5 AS z ORDER BY id DESC LIMIT 1;
SELECT 1 AS z UNION BY NAME SELECT x + 1 AS more FROM p ORDER BY x + 1 LIMIT 3;

SELECT no_2 FROM (SELECT * SIMILAR TO 'n(\d)' AS 'no_\1' FROM (SELECT 1 AS n1, 2 AS n2, 3 AS other));
SELECT greatest(*COLUMNS('id|g')) FROM p AS t;
