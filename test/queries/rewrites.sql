CREATE TABLE a (id INTEGER PRIMARY KEY, x INTEGER, s VARCHAR, d DOUBLE, u INTEGER UNIQUE, n INTEGER NOT NULL UNIQUE);
INSERT INTO a VALUES (1, 1, '1', 0.0, NULL, 10), (2, 2, '2', '-0.0', NULL, 20), (3, NULL, 'three', 'NaN', 3, 30),
  (4, 7, 'four', 'inf', 4, 40), (5, 2, NULL, NULL, NULL, 50), (6, 4, '6', -1.5, 6, 60);
CREATE TABLE b (id INTEGER PRIMARY KEY, y BIGINT, t VARCHAR, e DOUBLE);
INSERT INTO b VALUES (1, 1, '10', '-0.0'), (2, 2, '20', 0.0), (3, 2, NULL, 'NaN'), (4, NULL, 'none', NULL), (5, 9, 'nine', 1), (6, 3000000000, 'big', 2);
CREATE TABLE pairs (p INTEGER, q INTEGER, r INTEGER, PRIMARY KEY (p, q));
INSERT INTO pairs SELECT range % 3, (range * 7) % 20, range % 4 FROM range(20);
INSERT INTO pairs VALUES (1, -1, 0), (1, 50, 1);

-- Constants
SELECT 1 + 2 AS v, 'a' || 'é' AS w, DATE '2020-01-31' + INTERVAL 1 MONTH AS m, 0.06 - 0.01 AS c, (-(0.0::DOUBLE))::VARCHAR AS z, NULL::INTEGER + 1 AS o;
SELECT id FROM a WHERE id > 100 AND x = 'x'::INTEGER + x;
SELECT CASE WHEN id > 100 THEN 2147483647 + 1 ELSE 0 END AS v FROM a;
SELECT CASE WHEN id > 1 THEN 2147483647 + 1 ELSE 0 END AS v FROM a; -- fails: CONVERSION
SELECT id, x > 1 AND NULL AS p, x > 1 OR NULL AS q, x > 1 AND TRUE AS r, x > 1 OR 1 = 1 AS s, x > 1 AND 1 = 0 AS t FROM a;
SELECT id, CASE WHEN 1 = 0 THEN 1 WHEN x > 1 THEN 2 WHEN NULL THEN 3 WHEN 1 = 1 THEN 4 WHEN x = 1 THEN 5 ELSE 6 END AS v, CASE WHEN FALSE THEN x END AS w FROM a;
SELECT id, NOT d < 1 AS p, NOT d >= 'NaN'::DOUBLE AS q, NOT d = d AS r, NOT d > 'inf'::DOUBLE AS s, NOT x IS DISTINCT FROM 2 AS t FROM a;
SELECT id FROM a WHERE NOT (d <= 0 OR NOT (x > 1 AND id <> 2));
SELECT id, x = 1 OR 7 = x OR id = 5 OR x IN (4, NULL) AS p, d = 0 OR d = 'NaN'::DOUBLE AS q FROM a;
SELECT id FROM a WHERE NOT (x = 1 OR x = 2 OR x = NULL);
SELECT id FROM (SELECT id, 1 AS k FROM a) WHERE k = 2 OR id = 1;

-- OR
SELECT a.id, b.id FROM a, b WHERE (x = y AND s = '1' AND t = '10') OR (x = y AND a.id > 4 AND t IS NULL);
SELECT a.id, b.id FROM a, b WHERE (x = y AND s = '1') OR x = y;
SELECT a.id, b.id FROM a, b WHERE (a.id = 1 AND b.id = 2) OR (a.id = 2 AND b.id = 1) OR b.id = 5;
SELECT a.id, b.id FROM a LEFT JOIN b ON x = y WHERE (a.id = 4 AND b.id IS NULL) OR (a.id = 2 AND b.id = 3);
SELECT a.id, b.id FROM a LEFT JOIN b ON (a.id = 4 AND b.id = 1) OR (a.id = 2 AND b.id = 3);
SELECT id FROM a WHERE (d::VARCHAR = (0.0::DOUBLE)::VARCHAR AND id > 0) OR (d::VARCHAR = ('-0.0'::DOUBLE)::VARCHAR AND id > 1);

-- Transitive conditions
SELECT a.id, b.id FROM a JOIN b ON x = y WHERE x < 2;
SELECT a.id, b.id FROM a JOIN b ON x = y WHERE y IN (2, 3000000000);
SELECT a.id, b.id FROM a JOIN b ON d = e WHERE d >= 0;
SELECT a.id, b.id FROM a LEFT JOIN b ON x = y WHERE x > 1;
SELECT a.id, b.id FROM a LEFT JOIN b ON x = y AND x > 1;
SELECT a.id, b.id FROM a LEFT JOIN (SELECT * FROM b WHERE y > 1) b ON x = y;
SELECT a.id, b.id FROM a JOIN (SELECT * FROM b ORDER BY id LIMIT 2) b ON x = y WHERE x > 1;
SELECT id FROM a WHERE x > 1 AND x IN (SELECT y FROM b WHERE y < 5);
SELECT id FROM a WHERE EXISTS (SELECT 1 FROM b WHERE y = x AND y > 1 AND a.id < 5);
SELECT id FROM a WHERE NOT EXISTS (SELECT 1 FROM b WHERE y = x AND y > 1 AND a.id < 5);
SELECT id, EXISTS (SELECT 1 FROM b WHERE y = x AND y < 2) AS found FROM a WHERE x < 5;

-- Outer joins
SELECT a.id, b.id FROM a LEFT JOIN b ON x = y WHERE t > '1';
SELECT a.id, b.id FROM a LEFT JOIN b ON x = y WHERE t IS NULL;
SELECT a.id, b.id FROM a LEFT JOIN b ON x = y WHERE t > '1' OR a.id = 4;
SELECT a.id, b.id FROM a LEFT JOIN b ON x = y WHERE coalesce(t, s) > '1';
SELECT a.id, b.id FROM a LEFT JOIN b ON x = y WHERE greatest(y, x) > 1;
SELECT a.id, b.id FROM a LEFT JOIN b ON x = y WHERE y IS DISTINCT FROM 2;
SELECT a.id, b.id FROM a LEFT JOIN b ON x = y WHERE x IN (y, 7);
SELECT a.id, b.id, p, q FROM a LEFT JOIN b ON x = y JOIN pairs ON q = b.id;
SELECT a.id, b.id, p, q FROM a LEFT JOIN b ON x = y LEFT JOIN pairs ON q = b.id;
SELECT a.id, b.id FROM a LEFT JOIN b ON x = y WHERE NOT EXISTS (SELECT 1 FROM pairs WHERE q = b.id);
SELECT * FROM (SELECT a.id, b.id AS other FROM a LEFT JOIN b ON x = y ORDER BY 1, 2 LIMIT 5) WHERE other > 0;
SELECT a.id, count(*) AS n FROM a LEFT JOIN b ON x = y GROUP BY a.id HAVING count(*) > 0;
SELECT y, count(*) AS n FROM a LEFT JOIN b ON x = y GROUP BY y HAVING y > 0;

-- Grouping keys
SELECT id, s, d, x + 1 AS v, NULL::INTEGER AS nothing, count(*) AS c FROM a GROUP BY id, s, d, v, nothing;
SELECT DISTINCT u, s FROM a;
SELECT DISTINCT n, s, NULL AS nothing FROM a;
SELECT DISTINCT p, r FROM pairs;
SELECT DISTINCT q, r FROM pairs WHERE p = 1;
SELECT x, id, count(*) AS c FROM a WHERE x = 1 AND id = 2 GROUP BY x, id;
SELECT y, a.s, count(*) AS c FROM a JOIN b ON a.id = y GROUP BY y, a.s;
SELECT DISTINCT b.id, t, s FROM a LEFT JOIN b ON x = y;
SELECT DISTINCT x, y FROM a LEFT JOIN b ON x = y AND a.id < 5;
SELECT DISTINCT a.x > 0 AS positive, y FROM a LEFT JOIN (SELECT * FROM b WHERE y = 2) b ON x = y;
SELECT DISTINCT t, filled FROM a LEFT JOIN (SELECT y, t, coalesce(t, '') AS filled FROM b) b ON x = y;
SELECT count(*) AS c FROM (SELECT DISTINCT d, d::VARCHAR FROM a);
SELECT count(*) AS c FROM (SELECT DISTINCT d, text FROM (SELECT d, d::VARCHAR AS text FROM a));
SELECT count(*) AS c FROM (SELECT DISTINCT x, d::VARCHAR FROM (SELECT 1 AS x, d FROM a) WHERE d = 0);

-- Sorts
SELECT q, r FROM pairs WHERE p = 1 ORDER BY q;
SELECT q, r FROM pairs WHERE p = 1 ORDER BY p DESC, q, r DESC LIMIT 3;
SELECT p, q FROM pairs WHERE p IN (1, 2) ORDER BY q, p;
SELECT p, q FROM pairs WHERE q = 7 ORDER BY p;
SELECT id, u FROM a ORDER BY u, id DESC;
SELECT r FROM (SELECT * FROM pairs ORDER BY r DESC, q LIMIT 15) WHERE p > 0 ORDER BY r DESC;
SELECT r FROM (SELECT * FROM pairs ORDER BY r DESC, q LIMIT 15) ORDER BY r;
SELECT x FROM (SELECT x FROM a ORDER BY x NULLS FIRST LIMIT 4) ORDER BY x;
SELECT y, a.id FROM a LEFT JOIN (SELECT * FROM b WHERE y = 2) b ON x = y ORDER BY y, a.id;

-- Unions
SELECT id FROM (SELECT id, 1 AS k FROM a UNION ALL SELECT id + 10, 2 FROM b) WHERE k = 2 OR id = 1;
SELECT * FROM (SELECT a.id, t FROM a LEFT JOIN b ON x = y UNION ALL SELECT id, s FROM a) WHERE t > '1';

-- Subqueries in which NULLs or second matches count
SELECT id FROM a WHERE x < 8 AND x NOT IN (SELECT y FROM b);
SELECT id, x IN (SELECT y FROM b) AS found FROM a WHERE x < 8;
SELECT id FROM a WHERE x < 8 AND x NOT IN (SELECT y FROM a other LEFT JOIN b ON other.x = y);
SELECT id, (SELECT t FROM b WHERE y = x) AS t FROM a WHERE x > 2;

-- Left joins that keep only their unmatched rows, and some that seem to
SELECT a.id FROM a LEFT JOIN b ON x = y WHERE y IS NULL;
SELECT a.id FROM a LEFT JOIN b ON x < y AND a.id > 1 WHERE y IS NULL AND s IS NOT NULL;
SELECT a.id, t FROM a LEFT JOIN b ON x = y WHERE y IS NULL;
SELECT a.id FROM a LEFT JOIN b ON x = y WHERE t IS NULL;
SELECT a.id FROM a LEFT JOIN b ON x IS NOT DISTINCT FROM y WHERE y IS NULL;
SELECT a.id FROM a LEFT JOIN b ON x = y OR a.id = b.id WHERE y IS NULL;

-- Left joins that may move among inner ones
SELECT a.id, t, q FROM a LEFT JOIN b ON x = y JOIN pairs ON p = a.id AND q < 5;
SELECT a.id, t, r FROM a LEFT JOIN b ON x = y LEFT JOIN pairs ON q = b.id JOIN a other ON other.id = a.x;
SELECT a.id, t, q FROM a LEFT JOIN b ON y = 2 JOIN pairs ON p = a.id AND q < 5;
SELECT a.id, t FROM a LEFT JOIN b ON x = y WHERE NOT EXISTS (FROM pairs WHERE p = y);

-- Left joins of which nothing is read, with one match or several
SELECT a.id FROM a LEFT JOIN b ON x = b.id AND t IS NULL;
SELECT a.id FROM a LEFT JOIN (SELECT y, count(*) FROM b GROUP BY y) ON x = y;
SELECT a.id FROM a LEFT JOIN (SELECT y, t FROM b GROUP BY y, t) ON x = y;
SELECT a.id FROM a LEFT JOIN pairs ON x = p;
SELECT b.id FROM b LEFT JOIN a ON y IS NOT DISTINCT FROM u;
SELECT a.id, r FROM a LEFT JOIN b ON x = b.id LEFT JOIN pairs ON p = y AND q = 7;

-- Marks of which only TRUE counts, and others
SELECT id FROM a WHERE x IN (SELECT y FROM b) OR id = 3;
SELECT id FROM a WHERE x NOT IN (SELECT y FROM b) OR id = 3;
SELECT id FROM a WHERE (x IN (SELECT y FROM b) OR id = 3) IS NULL;
SELECT id, found FROM (SELECT id, x IN (SELECT y FROM b) AS found FROM a) WHERE found OR id > 3;
SELECT a.id, q FROM a JOIN pairs ON p = x WHERE (x, a.id) IN (SELECT y, id FROM b) OR q > ANY (SELECT y FROM b);

-- A join with one row
SELECT id, m, t FROM a, (SELECT max(y) AS m, min(t) AS t FROM b);
SELECT id, m FROM a JOIN (SELECT min(y) AS m FROM b) ON x <> m;
SELECT id, m FROM a LEFT JOIN (SELECT min(y) AS m FROM b) ON x <> m;
SELECT id, (SELECT t FROM b WHERE id = 3) AS t, (SELECT t FROM b WHERE id = 5) AS u FROM a;

-- Full joins
SELECT a.id, b.id FROM a FULL JOIN b ON x = y AND x > 1 AND t IS NULL;
SELECT a.id, b.id FROM a FULL JOIN b ON x = y WHERE x > 1;
SELECT a.id, b.id FROM a FULL JOIN b ON x = y WHERE y > 1;
SELECT a.id, b.id FROM a FULL JOIN b ON x = y WHERE x > 1 AND t IS NOT NULL;
SELECT a.id, b.id FROM a FULL JOIN b ON x = y WHERE x IS NULL;
SELECT a.id, b.id FROM a FULL JOIN b ON x = y WHERE x = 7 OR y = 9;
SELECT DISTINCT x, y FROM (SELECT * FROM a WHERE x = 7) a FULL JOIN (SELECT * FROM b WHERE y = 9) b ON x = y;

-- A NULL operand spares the others.
SELECT id // 0 + NULL AS a, 1 // 0 * CAST(NULL AS INTEGER) AS b, NULL IN (id // 0, 1) AS c FROM a;
SELECT id, x IN () AS a, x NOT IN () AS b FROM a;
