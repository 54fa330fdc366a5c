-- WITH RECURSIVE.

CREATE TABLE edge (source INTEGER, target INTEGER, label VARCHAR, weight DOUBLE);
INSERT INTO edge SELECT i // 2, i, 'an edge that leads to ' || i, i % 3 FROM range(2, 60) r(i);
INSERT INTO edge VALUES (40, 5, 'back', -0.0), (NULL, 1, 'in', 0), (59, NULL, 'out', NULL);
CREATE TABLE staff (id INTEGER PRIMARY KEY, boss INTEGER, name VARCHAR);
INSERT INTO staff SELECT i, nullif(i // 3, 0), 'name ' || i FROM range(1, 30) r(i);

WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 50) SELECT i FROM n;
WITH RECURSIVE f(a, b) AS (VALUES (0::BIGINT, 1::BIGINT) UNION ALL SELECT b, a + b FROM f) SELECT a FROM f LIMIT 20;
WITH RECURSIVE n(i) AS (SELECT 1 WHERE false UNION ALL SELECT i + 1 FROM n) FROM n;
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT 2 UNION ALL SELECT i + 2.4 FROM n WHERE i < 9) FROM n WHERE i > 3;
WITH RECURSIVE plain AS (SELECT 1 AS i UNION SELECT 2), other AS (FROM plain) FROM other;

-- A cycle ends only under UNION.
WITH RECURSIVE r(n) AS (SELECT 5 UNION SELECT target FROM r JOIN edge ON source = n) FROM r;
WITH RECURSIVE r(n, w) AS (SELECT 5, [0::DOUBLE] UNION SELECT target, [weight] FROM edge, r WHERE source = n) SELECT count(*) AS n FROM r;
WITH RECURSIVE p(n, path) AS (SELECT 5, [5] UNION ALL SELECT target, path || [target] FROM p JOIN edge ON source = n WHERE NOT list_contains(path, target)) SELECT n, path::VARCHAR AS path FROM p;
WITH RECURSIVE up AS (SELECT *, name AS chain FROM staff WHERE id = 29 UNION ALL SELECT s.*, chain || ' < ' || s.name FROM up JOIN staff s ON s.id = up.boss) FROM up;

-- What a step can hold.
WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT 2 UNION ALL (SELECT n * 2 FROM r WHERE n < 9 UNION ALL SELECT n * 3 FROM r WHERE n < 9)) FROM r;
WITH RECURSIVE r(n, d) AS (SELECT 1, 0 UNION ALL SELECT max(target), d + 1 FROM r JOIN edge ON source = n WHERE d < 7 GROUP BY d) FROM r;
WITH RECURSIVE r(n, d) AS (SELECT 1, 0 UNION ALL (SELECT target, d + 1 FROM r JOIN edge ON source = n WHERE d < 6 ORDER BY label DESC LIMIT 3)) FROM r;
WITH RECURSIVE r(n, d) AS (SELECT 14, 0 UNION ALL SELECT target, d + 1 FROM r LEFT JOIN edge ON source = n WHERE d < 4) FROM r;
WITH RECURSIVE r(n) AS (SELECT 1 UNION SELECT coalesce(n + 40, id) FROM r FULL JOIN (FROM staff WHERE id < 4) ON id = n WHERE coalesce(n, 0) < 99) FROM r;
WITH RECURSIVE r(n) AS (SELECT 2 UNION SELECT target FROM edge WHERE source IN (FROM r)) FROM r;
WITH RECURSIVE r(n) AS (SELECT 1 UNION SELECT n + 1 FROM r WHERE EXISTS (FROM (FROM staff WHERE id > n LIMIT 1)) AND n < (SELECT count(*) FROM staff) - 20) FROM r;
WITH RECURSIVE r(n) AS (SELECT 1 UNION (SELECT n * 2 FROM r WHERE n < 20 UNION ALL SELECT target FROM r JOIN edge ON source = n WHERE target % 5 = 3)) FROM r;
WITH RECURSIVE r(n) AS (VALUES (1), (2) UNION SELECT a.n + b.n FROM r a, r b WHERE a.n + b.n < 20) FROM r;
WITH RECURSIVE few AS (FROM edge WHERE target < 30), r(n) AS (SELECT min(source) FROM few UNION (WITH last AS (SELECT n FROM r) SELECT target FROM few JOIN last ON source = n WHERE n IN (FROM last))) SELECT count(*) AS n FROM r a JOIN r b USING (n);
WITH RECURSIVE r(n, d) AS (SELECT 1, 0 UNION ALL SELECT (n + row_number() OVER (ORDER BY target))::INTEGER, d + 1 FROM r JOIN edge ON source = n WHERE d < 3) FROM r;

-- One in another, and one for each outer row.
WITH RECURSIVE a(i) AS (SELECT 1 UNION ALL (WITH RECURSIVE b(j, k) AS (SELECT i, 0 FROM a UNION ALL SELECT j + id, k + 1 FROM b JOIN staff ON id = k + 1 WHERE k < 2) SELECT max(j) FROM b HAVING max(j) < 20)) FROM a;
SELECT id, (WITH RECURSIVE up(b) AS (SELECT s.boss UNION ALL SELECT boss FROM up JOIN staff ON id = b) SELECT count(b) FROM up) AS depth FROM staff s;
SELECT k, i FROM (VALUES (2), (NULL), (4), (4)) t(k), LATERAL (WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < k) FROM n);

WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i, i FROM n) FROM n; -- fails: BINDER
WITH RECURSIVE n(i) AS (FROM n UNION ALL SELECT 1) FROM n; -- fails: BINDER
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i * 1000 FROM n) SELECT max(i) FROM n; -- fails: CONVERSION
CREATE TABLE numbers AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 9) FROM n;
WITH RECURSIVE under(i) AS (SELECT 3 UNION ALL SELECT id FROM staff JOIN under ON boss = i) DELETE FROM staff WHERE id IN (FROM under);
SELECT count(*) AS n FROM staff, numbers;
