-- Lists, structs and maps wherever a value can be.

CREATE TABLE e (id INTEGER PRIMARY KEY, who STRUCT(name VARCHAR, age INTEGER, home STRUCT(city VARCHAR, zip BIGINT)), tags VARCHAR[], scores DOUBLE[], counts MAP(VARCHAR, INTEGER), xy INTEGER[2]);
INSERT INTO e VALUES
  (1, {name: 'a name too long for a view', age: 30, home: {city: 'Oslo', zip: 150}}, ['x', 'y'], [0.0, 1], MAP {'x': 1}, [1, 2]),
  (2, {name: 'b', age: NULL, home: NULL}, [], [-0.0::DOUBLE, 1], MAP {}, [1, NULL]),
  (3, NULL, NULL, NULL, NULL, NULL),
  (4, {name: NULL, age: NULL, home: {city: NULL, zip: NULL}}, ['y', NULL, 'a tag too long for a view'], ['nan'::DOUBLE], MAP {'y': NULL, 'x': 2}, [0, 9]),
  (5, {name: 'b', age: 7, home: {city: 'Oslo', zip: 151}}, ['x', 'y'], [NULL], MAP {'x': 1}, [1, 2]),
  (6, ('c', 300, ('Bern', 3000)), ['x'], [-1], '{z=3}', '[256, 1]');
SELECT id, who::VARCHAR AS w, tags::VARCHAR AS t, counts::VARCHAR AS c, xy::VARCHAR AS p FROM e;
SELECT *, (id, tags) AS pair, [who, NULL] AS whos, [xy] AS xys, [NULL] AS n, MAP {tags[1:1]: counts} AS m FROM e WHERE id <> 3;
FROM e;
SELECT column_name, column_type FROM (DESCRIBE SELECT tags, xy, counts, who.home FROM e);

-- Fields, elements and methods.
SELECT id, who.name, e.who.home.city, main.e.who.home.zip, who['age'] AS age, (who).home['zip'] AS z, who IS NULL AS n, who.home IS NULL AS h FROM e;
SELECT tags[1], tags[-1] AS l, counts['x'] AS x, counts.y AS y, xy[2], who.name.upper() AS u, tags.len() AS n FROM e;
SELECT who.* EXCLUDE (home) FROM e;
SELECT id, unnest(who, recursive := true) FROM e ORDER BY 3, 1;
SELECT t::VARCHAR AS r FROM (SELECT id, tags FROM e) t;
SELECT sum(who.age) AS s, max(who.home.zip) AS z, count(who) AS n, count(who.home) AS h FROM e WHERE who.home.city = 'Oslo' OR id = 2;
SELECT who.nam FROM e; -- fails: BINDER
SELECT id.x FROM e; -- fails: BINDER
SELECT {a: 1, A: 2}; -- fails: BINDER

-- Order and equality.
SELECT id FROM e ORDER BY who, id;
SELECT id FROM e ORDER BY tags DESC NULLS FIRST, id LIMIT 4;
SELECT id FROM e ORDER BY xy, counts, id;
SELECT min(id) AS i, count(*) AS n FROM e GROUP BY scores;
SELECT min(id) AS i, count(*) AS n FROM e GROUP BY ROLLUP (tags, who.home.city);
SELECT count(DISTINCT scores) AS s, count(DISTINCT tags) AS t, min(xy)::VARCHAR AS a, max(who)::VARCHAR AS b, arg_max(id, xy) AS i, median(xy)::VARCHAR AS m FROM e;
SELECT first(id ORDER BY xy DESC) AS f, string_agg(id, '' ORDER BY scores, id) AS s FROM e;
SELECT a.id, b.id FROM e a JOIN e b USING (scores);
SELECT a.id, b.id FROM e a JOIN e b ON a.xy < b.xy AND a.tags = b.tags OR a.who > b.who;
SELECT id, rank() OVER (ORDER BY xy) AS r, count(*) OVER (PARTITION BY scores) AS n, (max(tags) OVER (ORDER BY id))::VARCHAR AS m, (lag(who) OVER (ORDER BY id)).name AS l FROM e;
SELECT count(*) AS n FROM (SELECT scores FROM e INTERSECT SELECT [0, 1]);
SELECT id FROM e WHERE tags = ['x', 'y'] OR who.home = {city: 'Bern', zip: 3000} OR xy IN (SELECT [0, 9]);
SELECT id, (SELECT count(*) FROM e o WHERE o.scores = e.scores) AS n FROM e;
SELECT id, 'y' IN tags AS i, 'y' = ANY (tags) AS a, 'z' > ALL (tags) AS l FROM e;
SELECT v::VARCHAR AS v FROM (SELECT {a: 1} AS v UNION ALL SELECT {b: 'x', a: 2.5});

-- Rows from lists.
SELECT id, unnest(tags) AS t, unnest(scores) > 0 AS s, unnest(range(id % 3)) AS r FROM e;
SELECT id, t, n FROM e, unnest(tags) WITH ORDINALITY u(t, n) WHERE n < 3;
SELECT id, t FROM e LEFT JOIN unnest(tags) u(t) ON t <> 'x';
SELECT unnest(tags) AS t, count(*) AS n FROM e GROUP BY t;
SELECT unnest([[1, 2], [], NULL, [3]], recursive := true) AS a, unnest([7, 8]) AS b;
SELECT unnest([{a: 1, b: {c: 2}}, NULL], recursive := true, keep_parent_names := true);
SELECT id, top FROM e, LATERAL (SELECT max(t) AS top FROM unnest(tags) u(t));
SELECT unnest(1); -- fails: BINDER
SELECT id FROM e WHERE unnest(tags) = 'x'; -- fails: BINDER

-- Lambdas.
SELECT id, [t || who.name FOR t IN tags IF t <> 'y']::VARCHAR AS l, [i FOR t, i IN tags IF t = 'y']::VARCHAR AS p FROM e;
SELECT list_transform(range(3), lambda x: x + sum(id) + id % 2)::VARCHAR AS l FROM e GROUP BY id % 2;
SELECT list_transform([{a: 1}], lambda p: p.a + id)::VARCHAR AS l FROM e;
SELECT list_transform(tags[:0], lambda t: who.name::INTEGER)::VARCHAR AS l FROM e WHERE id = 3;
SELECT list_transform([1], lambda x, y, z: x); -- fails: BINDER

-- Changes.
UPDATE e SET tags = tags || ['z'], who = {name: who.name, age: id, home: who.home} WHERE id % 2 = 0;
INSERT INTO e (id, who) VALUES (3, {name: 'd'}) ON CONFLICT DO UPDATE SET who = excluded.who;
DELETE FROM e WHERE who.age = 7;
ALTER TABLE e DROP COLUMN scores;
ALTER TABLE e ADD COLUMN size STRUCT(w INTEGER, h INTEGER) DEFAULT {w: 1, h: 2};
ALTER TABLE e ADD COLUMN note VARCHAR;
CREATE TABLE copied AS SELECT *, [] AS nothing FROM e;
SELECT id, who::VARCHAR AS w, tags::VARCHAR AS t, size.h, note, typeof(nothing) IS NULL AS n FROM copied;
INSERT INTO e (id, xy) VALUES (9, [1, 2, 3]); -- fails: CONVERSION
INSERT INTO e (id, counts) VALUES (9, MAP {'a': 1, 'a': 2}); -- fails: CONVERSION
CREATE INDEX by_tags ON e (tags); -- fails: BINDER

-- Stored structs, in tables large enough to be merged, and through joins that pad with NULLs.
CREATE TABLE big (k INTEGER PRIMARY KEY, s STRUCT(a INTEGER, t STRUCT(b VARCHAR, l INTEGER[])), note VARCHAR, u STRUCT(c DOUBLE));
INSERT INTO big SELECT 499 - i, CASE WHEN i % 9 > 0 THEN {a: i % 13, t: CASE WHEN i % 4 > 0 THEN {b: 'a long text, number ' || i % 3, l: range(i % 3)} END} END, 'n' || i, {c: i} FROM range(500) r(i);
INSERT INTO big SELECT k + 490, s, note, u FROM big WHERE k < 20 ON CONFLICT DO UPDATE SET s = {a: excluded.s.a + big.s.a, t: excluded.s.t};
INSERT INTO big SELECT 1, s, note, u FROM big WHERE k = 7 ON CONFLICT DO UPDATE SET note = excluded.s.t.b;
UPDATE big SET u = {c: s.a} WHERE s.t IS NULL;
ALTER TABLE big DROP COLUMN note;
SELECT k, s::VARCHAR AS s, u.c FROM big ORDER BY s.a DESC, k LIMIT 25;
SELECT s.t.b, count(*) AS n, count(s) AS structs, sum(s.a) AS a, max(u.c) AS c FROM big WHERE s.a BETWEEN 2 AND 9 OR s IS NULL GROUP BY ALL;
SELECT s::VARCHAR AS s, count(*) AS n FROM big WHERE s = {a: 1, t: NULL} OR s.t IN ({b: 'a long text, number 0', l: []}) GROUP BY big.s;
SELECT e.id, b.s.a, b.s.t.l[1] AS l, b.s IS NULL AS n, b.s::VARCHAR AS whole FROM e LEFT JOIN big b ON b.k = e.id * 100;
SELECT count(*) AS n FROM big x JOIN (FROM big WHERE k < 5) y ON x.s = y.s;
SELECT min(s.a) AS low, max(s.a) AS high, min(s)::VARCHAR AS least FROM big;
ALTER TABLE big DROP COLUMN s;
SELECT sum(u.c) AS c FROM big;

-- In a set operation, parts meet as columns do.
SELECT {a: 'x', b: true} AS s UNION ALL SELECT {a: 1, b: 1.5, c: [2]};
SELECT [1] AS l UNION SELECT ['1'] UNION SELECT [DATE '2024-02-29'];
SELECT MAP {'k': [true]} AS m EXCEPT SELECT MAP {1: ['x']};
SELECT typeof(j) AS t, j::VARCHAR AS j FROM (SELECT '[1]'::JSON AS j UNION ALL SELECT '{}'::JSON UNION ALL SELECT 2);

-- Brackets in the name of a field need no partner.
SELECT '{f(x: 1, {"y"}: [2, 3], z}: 4}'::STRUCT("f(x" INTEGER, "{y}" INTEGER[], "z}" INTEGER)::VARCHAR AS s;
SELECT '{{a:b}: 1}'::STRUCT("{a:b}" INTEGER); -- fails: CONVERSION
SELECT n, contains((1, 'x', n * 2), n) AS a, n IN row(2, NULL) AS b FROM (VALUES (0), (1), (2), (NULL)) v(n);
SELECT g, histogram(DISTINCT n, [1, 3]) AS a, histogram_exact(DISTINCT n, [3, 4]) FILTER (n > 1) AS b
  FROM (VALUES (1, 1), (1, 1), (1, 2), (1, 3), (1, 3), (1, 9), (1, NULL), (2, NULL), (3, 1)) v(g, n) GROUP BY g;
SELECT typeof(NULL::MAP("NULL", "NULL")) AS a, typeof([]::"null"[]) AS b, map_keys(NULL::MAP("NULL", "NULL")) AS c;

-- A struct that is built as a key.
CREATE TABLE visits AS SELECT nullif(i % 3, 0) AS day, ['a', 'A', NULL][1 + i % 7 % 3] AS page, ['1.5', 'nan'][1 + i % 2]::DOUBLE AS load FROM range(60) r(i);
SELECT {'day': day, 'more': (page, [load], 1)} AS visit, day, count(*) AS n FROM visits GROUP BY ALL HAVING count(*) > 2;
SELECT DISTINCT {'a': NULL::INTEGER, 'b': day, 'c': day} AS visit FROM visits ORDER BY 1;
SELECT {'one': 1} AS visit, count(*) AS n FROM visits WHERE day = 7 GROUP BY 1;

-- The extremes of nested values settle these.
CREATE TABLE baskets AS SELECT i, CASE WHEN i <> 1 THEN [i // 5] END AS items FROM range(6) r(i);
SELECT i, items <> ANY (SELECT items FROM baskets WHERE i < 4) AS a, items = ALL (SELECT items FROM baskets WHERE i IN (0, 2)) AS b FROM baskets;
SELECT i FROM baskets a WHERE EXISTS (FROM baskets b WHERE b.i < 4 AND b.items <> a.items);

-- A struct without fields has a type that can be written.
CREATE TABLE fieldless (e STRUCT, l STRUCT[], n STRUCT(a ROW, b INTEGER));
INSERT INTO fieldless VALUES ({}, [{}, NULL], {a: {}, b: 1}), (NULL, NULL, NULL);
SELECT e::VARCHAR AS e, l::VARCHAR AS l, n::VARCHAR AS n, typeof(e) AS te, typeof(l) AS tl, typeof(n) AS tn FROM fieldless;
SELECT '{}'::STRUCT::VARCHAR AS parsed, CAST(NULL AS STRUCT) IS NULL AS missing;
