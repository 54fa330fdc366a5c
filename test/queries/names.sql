CREATE TABLE "Mixed Case" (Id INTEGER, "two words" VARCHAR, "__proto__" INTEGER, "select" BOOLEAN);
INSERT INTO "mixed case" VALUES (1, 'x', 2, true), (NULL, NULL, NULL, NULL);
SELECT * FROM "MIXED CASE";
SELECT ID, m."Two Words", __proto__, "select" FROM "Mixed Case" M;
SELECT m.* FROM "Mixed Case" m(a, b);
SELECT "Mixed Case".id FROM "Mixed Case" m; -- fails: BINDER

-- An alias serves later items and WHERE, but a column of that name comes first.
SELECT id + 1 AS a, a * 2 AS b FROM "Mixed Case" WHERE b = 4;
SELECT id + 1 AS id, id AS again FROM "Mixed Case" WHERE id = 1;
SELECT 1 AS a, a FROM "Mixed Case";
SELECT b AS a, 1 AS b; -- fails: BINDER
SELECT a + 1 AS a; -- fails: BINDER
SELECT *; -- fails: BINDER

-- The names of columns without an alias. CASE, EXISTS, NOT LIKE and typed literals are spelled otherwise than in DuckDB.
CREATE TABLE t (a INTEGER, s VARCHAR, "two words" INTEGER);
INSERT INTO t VALUES (1, 'x', 3), (NULL, NULL, NULL);
SELECT 1, -1, 1.50, 'it''s', true, false;
SELECT NULL;
SELECT a+1, -a, (a), a*(a-2), t.a/2, s||'y', "two words"+1 FROM t;
SELECT a=1, a<>1, a!=2, a IS DISTINCT FROM 1 FROM t;
SELECT a IS NULL, a IS NOT NULL, NOT (a IS NULL OR a > 1 OR a < 0), a > 0 and a < 2 FROM t;
SELECT a between 1 and 2, a not between 1 and 2, a in (1,2), a not in (1,2), s like 'x' FROM t;
SELECT a::BIGINT, cast(a as varchar), try_cast(s as decimal(4,1)) FROM t;
SELECT ABS(a), coalesce(a,0), nullif(a,1), length(s) FROM t;
SELECT COUNT(*), Sum(a), count(DISTINCT a), max(a)+1 FROM t;
