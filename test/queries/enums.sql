-- ENUM, whose values are ordered as its labels are, and are text beside any other type.
CREATE TABLE t (id INTEGER, a ENUM('sad', 'ok', 'happy', 'it''s a label too long for a view'), b ENUM('happy', '1', 'ok'));
INSERT INTO t VALUES (1, 'ok', 'happy'), (2, 'happy', 'happy'), (3, 'sad', '1'), (4, NULL, 'ok'), (5, 'it''s a label too long for a view', NULL), (6, 'ok', 'ok');
INSERT INTO t VALUES (7, 'OK', NULL); -- fails: CONVERSION
DESCRIBE t;
SELECT id, a::VARCHAR AS label FROM t ORDER BY a DESC, id;
SELECT id, a = b AS c, a < b AS d, a < 'ok' AS e, a = 'ok' AS f, a = 'none' AS g, a IN ('ok', 'sad') AS h, a NOT IN ('ok', 'none') AS i,
  a IS DISTINCT FROM 'ok' AS j, a BETWEEN 'ok' AND 'sad' AS k FROM t;
SELECT x.id, y.id FROM t x JOIN t y ON x.a < y.a;
SELECT x.id, y.id, y.a || '!' AS label FROM t x LEFT JOIN t y ON x.b = y.a;
SELECT id, coalesce(a, 'none') AS c, typeof(coalesce(a, NULL)) AS d, upper(a) AS e, a LIKE '%a%' AS f, CASE a WHEN 'ok' THEN b ELSE a END AS g,
  [a, NULL]::VARCHAR AS h, {'b': b}::VARCHAR AS i, TRY_CAST(b AS INTEGER) AS j, TRY_CAST(a AS ENUM('ok', 'sad'))::VARCHAR AS k FROM t;
SELECT min(a)::VARCHAR AS a, max(a)::VARCHAR AS b, median(a)::VARCHAR AS c, mode(a)::VARCHAR AS d, string_agg(a ORDER BY a) AS e, count(DISTINCT a) AS f FROM t;
SELECT a FROM t UNION SELECT b FROM t;
SELECT '[ok, sad]'::ENUM('sad', 'ok')[] < ['sad']::ENUM('sad', 'ok')[] AS a;
SELECT a + 1 FROM t; -- fails: BINDER
SELECT 'a'::ENUM('a', 'a'); -- fails: BINDER
SELECT id, enum_code(a) AS c, enum_first(a) AS d, enum_last(b) AS e, enum_range(b) AS f, enum_range_boundary(a, NULL) AS g, enum_range_boundary(NULL, b) AS h FROM t;
SELECT enum_range('a'); -- fails: BINDER
SELECT enum_range_boundary(a, b) FROM t; -- fails: BINDER
