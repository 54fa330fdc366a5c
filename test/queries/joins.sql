CREATE TABLE city (id INTEGER PRIMARY KEY, name VARCHAR, country VARCHAR);
INSERT INTO city VALUES (1, 'Oslo', 'NO'), (2, 'Bergen', 'NO'), (3, 'Lima', 'PE');
INSERT INTO city VALUES (4, NULL, 'PE'), (5, 'Atlantis', NULL);
CREATE TABLE route (origin INTEGER, destination INTEGER, seats SMALLINT, PRIMARY KEY (origin, destination));
INSERT INTO route VALUES (1, 2, 100), (2, 1, 90), (1, 3, NULL), (3, 1, 250), (3, 4, 20), (9, 1, 5), (1, 1, 0);
CREATE TABLE visit (id BIGINT, country VARCHAR, days TINYINT);
CREATE INDEX visit_id ON visit (id);
INSERT INTO visit VALUES (1, 'NO', 3), (1, 'NO', 3), (1, 'PE', 4), (3, 'PE', NULL), (NULL, 'NO', 1), (8, NULL, 2);
CREATE TABLE nothing_yet (id INTEGER PRIMARY KEY, note VARCHAR);

-- Inner joins, in each spelling.
SELECT * FROM city JOIN route ON route.origin = city.id;
SELECT * FROM route INNER JOIN city ON city.id = destination;
SELECT name, seats FROM route, city WHERE id = origin AND seats > 50;
SELECT a.id, b.id FROM city a CROSS JOIN city b;
SELECT a.id, b.id FROM city a JOIN city b ON true WHERE a.id < 3;
SELECT * FROM city JOIN route ON false;
SELECT * FROM city JOIN route ON NULL;

-- Two columns: both in the index, one in the index, and a bound on the second.
SELECT * FROM route a JOIN route b ON b.origin = a.destination AND b.destination = a.origin;
SELECT * FROM city c JOIN visit v ON v.id = c.id AND v.country = c.country;
SELECT * FROM city c JOIN route r ON r.origin = c.id AND r.destination > c.id;
SELECT * FROM city c JOIN route r ON r.origin = c.id AND r.destination BETWEEN c.id - 2 AND c.id + 1;
SELECT * FROM city c JOIN route r ON r.origin = 1 AND r.destination = c.id;

-- No usable index.
SELECT c.id, v.days FROM city c JOIN visit v ON c.country = v.country;
SELECT c.id, v.days FROM city c JOIN visit v ON c.country IS NOT DISTINCT FROM v.country;
SELECT c.id, r.seats FROM city c JOIN route r ON c.id = r.origin OR c.id = r.destination;
SELECT c.id, v.id FROM city c JOIN visit v ON c.id + v.id = 4;
SELECT c.id, v.id FROM city c JOIN visit v ON c.id <> v.id;

-- Outer joins. A condition in ON keeps the row that the same one in WHERE drops.
SELECT * FROM city c LEFT JOIN route r ON r.origin = c.id;
SELECT * FROM city c LEFT OUTER JOIN route r ON r.origin = c.id AND r.seats > 95;
SELECT * FROM city c LEFT JOIN route r ON r.origin = c.id WHERE r.seats > 95;
SELECT * FROM city c LEFT JOIN route r ON r.origin = c.id AND c.country = 'PE';
SELECT * FROM city c LEFT JOIN route r ON r.origin = c.id WHERE r.origin IS NULL;
SELECT * FROM city c LEFT JOIN route r ON false;
SELECT * FROM city c RIGHT JOIN route r ON r.origin = c.id;
SELECT * FROM city c RIGHT JOIN visit v ON v.id = c.id AND v.days > 3 WHERE coalesce(c.id, 0) < 2;
SELECT c.id, one, known FROM city c LEFT JOIN (SELECT id, 1 AS one, coalesce(days, 0) AS known FROM visit) v ON v.id = c.id;
SELECT c.id FROM city c LEFT JOIN (SELECT id, 1 AS one FROM visit) v ON v.id = c.id WHERE one IS NULL;
SELECT c.id, count(r.origin), count(*) FROM city c LEFT JOIN route r ON r.origin = c.id GROUP BY c.id ORDER BY c.id;

SELECT * FROM city c SEMI JOIN visit v ON v.id = c.id;
SELECT * FROM city c ANTI JOIN visit v ON v.id = c.id AND v.days > 3;
SELECT * FROM visit v ANTI JOIN city c ON v.id = c.id AND v.days > 3;
SELECT v.days FROM city c SEMI JOIN visit v ON v.id = c.id; -- fails: BINDER

-- Several joins.
SELECT a.name, b.name, seats FROM route JOIN city a ON a.id = origin JOIN city b ON b.id = destination;
SELECT a.name, b.name FROM city a LEFT JOIN route ON a.id = origin LEFT JOIN city b ON b.id = destination;
SELECT a.name, b.name FROM city a LEFT JOIN route ON a.id = origin JOIN city b ON b.id = destination;
SELECT a.name, b.name FROM city a LEFT JOIN (route JOIN city b ON b.id = destination AND b.country = 'PE') ON a.id = origin;
SELECT a.id, b.id, v.days FROM city a, city b, visit v WHERE a.id + b.id = v.days;

-- USING.
SELECT * FROM city JOIN visit USING (id);
SELECT * FROM city JOIN visit USING (country, id);
SELECT * FROM city LEFT JOIN visit USING (id);
SELECT * FROM city RIGHT JOIN visit USING (id);
SELECT id, city.id, visit.id FROM city RIGHT JOIN visit USING (id);
SELECT city.*, visit.* FROM city LEFT JOIN visit USING (id);
SELECT city.*, visit.* FROM city RIGHT JOIN visit USING (id);
SELECT * FROM city a JOIN visit b USING (id) JOIN city c USING (id);
SELECT * FROM city a RIGHT JOIN visit b USING (id) LEFT JOIN city c USING (id);
SELECT * FROM city a RIGHT JOIN visit b USING (id) RIGHT JOIN city c USING (id);
SELECT * FROM city ANTI JOIN visit USING (id);
SELECT * FROM city JOIN visit USING (id, ID);
SELECT id, count(*) FROM city LEFT JOIN visit USING (ID) WHERE id > 1 GROUP BY id ORDER BY id;
SELECT country FROM city JOIN visit USING (id); -- fails: BINDER
SELECT * FROM city JOIN visit USING (name); -- fails: BINDER
SELECT * FROM city a JOIN city b ON true JOIN visit USING (id); -- fails: BINDER

-- One name for two tables.
SELECT count(*) FROM city, city;
SELECT * FROM city, city; -- fails: BINDER
SELECT city.id FROM city, city; -- fails: BINDER
SELECT t.name, t.seats FROM city t, route t;
SELECT * FROM city t, route t;
SELECT t.* FROM city t, route t; -- fails: BINDER

-- Empty sides.
SELECT * FROM city JOIN nothing_yet USING (id);
SELECT * FROM city LEFT JOIN nothing_yet USING (id);
SELECT * FROM nothing_yet LEFT JOIN city USING (id);
SELECT * FROM city LEFT JOIN nothing_yet ON note = name;
SELECT * FROM city ANTI JOIN nothing_yet USING (id);
SELECT count(*) FROM city, nothing_yet;

-- Lateral references.
SELECT * FROM city c, (SELECT c.id + 1 AS next);
SELECT * FROM city c, (SELECT seats FROM route WHERE origin = id);
SELECT * FROM city c, range(c.id);
SELECT * FROM city c, (VALUES (c.id));
SELECT * FROM city c, route r JOIN visit v ON v.id = c.id;

-- A condition that can fail is guarded by those before it, as in Mosaic's dense lines.
SELECT * FROM (
  SELECT round(i * dy / dx)::INTEGER AS y
  FROM (VALUES (0, 0), (3, 2), (4, 1)) steps(dx, dy), (VALUES (0), (1), (2), (3)) indices(i)
  WHERE i < abs(dx)
) WHERE 0 <= y;
