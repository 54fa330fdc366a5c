CREATE TABLE t (k INTEGER PRIMARY KEY, g INTEGER, s VARCHAR);
INSERT INTO t SELECT range, nullif(range % 4, 3), 'a string too long to be inline ' || range FROM range(20);

WITH c AS (FROM t WHERE k > 15) FROM c;
WITH c (a, b) AS (FROM t) SELECT a, b, s FROM c WHERE a < 3;
WITH c (a, b, extra) AS (SELECT 1, 2) FROM c;
WITH c AS (SELECT k, k, g AS k FROM t) FROM c x, c y WHERE x.k = 1 AND y.k_1 = 2;
WITH c AS (FROM t) SELECT x.s, y.g FROM c x JOIN c y ON x.k = y.k + 1;
WITH c AS (FROM t) SELECT count(*) FROM c x, c y;
WITH c AS (FROM t WHERE k < 0) FROM c x LEFT JOIN c y USING (k);
WITH c AS MATERIALIZED (SELECT g, count(*) AS n FROM t GROUP BY g) FROM c x JOIN c y ON x.g < y.g;
WITH c AS NOT MATERIALIZED (FROM t) FROM c x JOIN c y USING (k) WHERE k = 3;
WITH c AS (FROM t ORDER BY k DESC) (FROM c LIMIT 2) UNION ALL (FROM c LIMIT 2 OFFSET 7);
WITH a AS (FROM t), b AS (SELECT x.k, y.s FROM a x JOIN a y ON x.g = y.k) FROM b x JOIN b y USING (k) JOIN a USING (k);
WITH a AS (FROM t), b AS (SELECT g FROM a UNION ALL SELECT k FROM a) SELECT g FROM b EXCEPT ALL SELECT g + 1 FROM b;
WITH c AS (SELECT 1 AS one) SELECT t.k, x.one, y.one FROM t LEFT JOIN c x ON k = x.one LEFT JOIN c y ON k = y.one + 1;
WITH c AS (VALUES (1), (2)) FROM c UNION ALL FROM c ORDER BY 1 DESC LIMIT 3;

-- Names.
WITH t AS (SELECT k + 1 AS k FROM t) FROM T;
WITH c AS (SELECT 1 AS x) FROM c, (WITH c AS (SELECT x + 1 AS y FROM c) FROM c), c again;
WITH a AS (SELECT 1 AS x), b AS (FROM a) FROM (WITH a AS (SELECT 2 AS x) FROM b);
WITH unused AS (SELECT missing) SELECT 1;
WITH a AS (FROM b), b AS (SELECT 1) FROM a; -- fails: BINDER
WITH c AS (FROM c) FROM c; -- fails: BINDER
FROM (WITH c AS (SELECT 1) FROM c), c; -- fails: BINDER
WITH c AS (SELECT 1), C AS (SELECT 2) FROM c; -- fails: SYNTAX
WITH RECURSIVE c (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < 3) FROM c;

-- In subqueries.
WITH c AS (SELECT g FROM t) SELECT k FROM t WHERE k IN (FROM c) AND NOT EXISTS (FROM c WHERE c.g = k + 1);
SELECT k FROM t o WHERE EXISTS (WITH c AS (FROM t WHERE g = o.k) FROM c x, c y WHERE x.k < y.k);
SELECT k FROM t o WHERE EXISTS (WITH c AS (FROM t WHERE g = o.k), d AS (FROM c) FROM d x, d y WHERE x.k < y.k);
SELECT k FROM t o WHERE EXISTS (WITH c AS (FROM t) FROM c x, c y WHERE x.k = o.k AND y.g = x.k);
WITH c AS (SELECT g, count(*) AS n FROM t GROUP BY g) FROM c WHERE n = (SELECT max(n) FROM c);
WITH c AS (FROM t) SELECT k, (SELECT count(*) FROM c i WHERE i.k < o.g) AS v FROM c o;
WITH c AS (FROM t) SELECT (SELECT min(k) FROM c) AS least, k FROM c WHERE least = k;
SELECT k, (WITH c AS (SELECT o.g AS x) SELECT count(*) FROM t o WHERE EXISTS (FROM c WHERE x = o.k)) AS v FROM t o;
SELECT k, (WITH c AS (SELECT o.g) SELECT count(*) FROM (FROM c UNION ALL FROM c) WHERE g > 0) AS v FROM t o;
WITH c AS (SELECT k, (SELECT max(k) FROM t i WHERE i.g = o.g) AS most FROM t o) FROM c x JOIN c y ON x.most = y.k;

-- Before writes.
WITH c AS (SELECT k + 100 AS k FROM t WHERE k < 3) INSERT INTO t (k) FROM c UNION ALL SELECT k + 100 FROM c;
INSERT INTO t (k) WITH c AS (SELECT 300) FROM c;
WITH t AS (SELECT 400) INSERT INTO t (k) FROM t;
WITH c AS (SELECT g FROM t) UPDATE t SET s = 'changed' WHERE k IN (FROM c) AND k - 1 IN (FROM c);
WITH c AS (SELECT k FROM t WHERE g = 2) DELETE FROM t WHERE EXISTS (FROM c WHERE c.k = t.k + 1);
WITH c AS (SELECT 1) DELETE FROM c; -- fails: BINDER
FROM t;
