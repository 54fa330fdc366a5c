-- JSON in tables, as rows and in aggregates.

CREATE TABLE raw (id INTEGER PRIMARY KEY, body VARCHAR);
INSERT INTO raw VALUES
  (1, '{"kind": "view", "n": 2, "tags": ["x", "y"], "page": {"path": "/a path too long for a view", "ms": 1.50}}'),
  (2, '{"n": "3", "kind": "click", "tags": [], "page": null, "a b": {"": [true, {"c\"": -1}]}}'),
  (3, NULL), (4, '[1, [2, 3]]'), (5, '"text"'), (6, '{"kind": "view", "tags": ["y", null]}'), (7, '{"kind": ');
CREATE TABLE e (id INTEGER, j JSON);
INSERT INTO e FROM raw; -- fails: CONVERSION
INSERT INTO e FROM raw WHERE json_valid(body) IS NOT FALSE;
INSERT INTO e VALUES (8, {kind: 'built', tags: ['z']});
FROM e;
SELECT id, body ->> 'kind' AS kind FROM raw WHERE id < 7;
SELECT body ->> 'kind' FROM raw; -- fails: CONVERSION
SELECT j ->> 'kind' AS kind, count(*) AS n, sum((j ->> 'n')::INTEGER) AS total FROM e GROUP BY ALL;
SELECT id, j.page.path AS path, e.j.tags[0] AS tag, j['page']['ms']::DOUBLE AS ms, (j -> 'tags')::VARCHAR[] AS tags FROM e;
SELECT id FROM e WHERE j.n = 3 OR j.kind = '"built"' OR j.page.ms > 1;
SELECT id, coalesce(j.n, 0) AS n, length(j) AS bytes, j || '!' AS text, [j.kind, j.tags]::VARCHAR AS printed FROM e;
SELECT key, count(*) AS n FROM (SELECT unnest(json_keys(j)) AS key FROM e) GROUP BY key;
SELECT id, unnest(from_json(j, '{"kind": "VARCHAR", "page": {"ms": "DOUBLE"}}'), recursive := true) FROM e;

-- Rows.
SELECT e.id AS e, key, value, type, atom, m.id::BIGINT AS node, parent::BIGINT AS up, fullkey, path FROM e, json_each(j) m;
SELECT e.id AS e, key, value, type, atom, m.id::BIGINT AS node, parent::BIGINT AS up, fullkey, path FROM e, json_tree(j) m;
SELECT e.id AS e, key, value, m.id::BIGINT AS node, fullkey FROM e, json_each(j, '$.tags') m;
SELECT e.id AS e, key, value, m.id::BIGINT AS node, parent::BIGINT AS up, fullkey, path FROM e, json_tree(j, 'a b') m;
SELECT count(*) AS n, max(fullkey) AS last, sum(id)::BIGINT AS ids FROM json_tree(to_json(range(500)));
FROM json_each('[1]', '$[*]'); -- fails: CONVERSION

-- Aggregates.
SELECT json_group_array(j.kind) AS kinds, json_group_object(id, j -> 'tags') AS tags, json_group_structure(j.page) AS page FROM e;
SELECT j ->> 'kind' AS kind, json_group_array({id: id}) AS ids FROM e GROUP BY ALL;
SELECT id, json_group_array(id) OVER (ORDER BY id ROWS 1 PRECEDING) AS pair FROM e;
SELECT json_group_array(id) AS a, json_group_object(id, id) AS o FROM e WHERE id < 0;
SELECT json_group_object(j ->> 'kind', id) FROM e; -- fails: CONVERSION

-- Any value stands in for JSON, but in a subscript.
UPDATE e SET j = json_set(j, '$.page.seen', id) WHERE id < 3;
SELECT id, j -> 'page' AS page FROM e;
SELECT id[0] FROM e; -- fails: BINDER
SELECT [id]['a'] FROM e; -- fails: CONVERSION

-- Mistakes.
SELECT j -> '$.a[' FROM e; -- fails: BINDER
SELECT j -> [id::VARCHAR] FROM e; -- fails: BINDER
SELECT json_object('a'); -- fails: BINDER
SELECT json_object(1, 2); -- fails: BINDER
SELECT from_json(j, '{}') FROM e; -- fails: BINDER
SELECT from_json(j, '["INTEGER", "DATE"]') FROM e; -- fails: BINDER
SELECT from_json(j, j) FROM e; -- fails: BINDER
SELECT '{"a": 1, "a": 2}'::JSON::MAP(VARCHAR, INTEGER); -- fails: CONVERSION
SELECT '{"a": 1, "a": 2}'::JSON::STRUCT(a INTEGER); -- fails: CONVERSION
SELECT j -> ('$.tags[*' || repeat(']', id)) FROM e; -- fails: CONVERSION
SELECT p, '{"\"a\"": 1, "b\"": {"c": 2}, "b\"/c": 3, "d\"~": 4}'::JSON -> p AS found FROM (VALUES ('"a"'), ('b"/c'), ('d"~'), ('d"~0')) paths(p);
