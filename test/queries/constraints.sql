-- Checks
CREATE TABLE stock (id INTEGER PRIMARY KEY, held INTEGER CHECK (held >= 0), sold INTEGER DEFAULT 0, CONSTRAINT covered CHECK (stock.sold <= held));
INSERT INTO stock VALUES (1, 5, 2), (2, NULL, 9), (3, 0, 0), (4, 1, 1);
INSERT INTO stock VALUES (5, 1, 0), (6, 1, 0), (7, 1, 0), (8, -1, NULL); -- fails: CONSTRAINT
UPDATE stock SET sold = sold + 1; -- fails: CONSTRAINT
UPDATE stock SET (held, sold) = (held + 2, sold + 1);
INSERT INTO stock VALUES (1, 1, 0) ON CONFLICT DO UPDATE SET held = excluded.held; -- fails: CONSTRAINT
INSERT INTO stock VALUES (1, 9, 0) ON CONFLICT DO UPDATE SET held = excluded.held;
ALTER TABLE stock RENAME sold TO "order";
ALTER TABLE stock RENAME TO goods;
INSERT INTO goods VALUES (9, 1, 2); -- fails: CONSTRAINT
ALTER TABLE goods DROP COLUMN held; -- fails: BINDER
FROM goods ORDER BY id;
CREATE TABLE tagged (tags VARCHAR[] CHECK (len(tags) < 3), n INTEGER CHECK (n));
INSERT INTO tagged VALUES (['a', 'b', 'c'], 1); -- fails: CONSTRAINT
INSERT INTO tagged VALUES ([], 0); -- fails: CONSTRAINT
ALTER TABLE tagged DROP COLUMN n;
INSERT INTO tagged VALUES (['a']);
CREATE TABLE broken (a INTEGER CHECK (b > 0)); -- fails: BINDER
CREATE TABLE broken (a INTEGER CHECK (sum(a) > 0)); -- fails: BINDER

-- Generated columns
CREATE TABLE boxes (label VARCHAR AS (area || ' m2'), id INTEGER PRIMARY KEY, area GENERATED ALWAYS AS (w * h) VIRTUAL, w INTEGER, h INTEGER DEFAULT 2);
INSERT INTO boxes VALUES (1, 3, 4), (2, 5, DEFAULT), (3, NULL, 1);
INSERT INTO boxes (id, area) VALUES (4, 1); -- fails: BINDER
UPDATE boxes SET area = 1; -- fails: BINDER
UPDATE boxes SET w = area WHERE area > 10;
INSERT INTO boxes VALUES (2, 7, 7), (4, 1, 1) ON CONFLICT DO UPDATE SET h = excluded.h;
ALTER TABLE boxes RENAME w TO width;
INSERT INTO boxes BY NAME SELECT 5 AS id, 6 AS width;
FROM boxes ORDER BY id;
ALTER TABLE boxes DROP COLUMN h; -- fails: BINDER
ALTER TABLE boxes DROP COLUMN h CASCADE;
FROM boxes ORDER BY id;
CREATE TABLE broken (a INTEGER, b AS (c), c AS (b)); -- fails: BINDER
CREATE TABLE broken (b AS (1)); -- fails: BINDER

-- Sequences
CREATE SEQUENCE tickets START WITH 10 INCREMENT BY 5;
SELECT currval('tickets'); -- fails: CONSTRAINT
CREATE TABLE queue (ticket INTEGER DEFAULT nextval('tickets'), who VARCHAR);
INSERT INTO queue (who) VALUES ('a'), ('b'), ('c'), ('d');
INSERT INTO queue VALUES (DEFAULT, 'e'), (1, 'f'), (DEFAULT, 'g'), (DEFAULT, 'h');
BEGIN; INSERT INTO queue (who) VALUES ('gone'); ROLLBACK;
INSERT INTO queue DEFAULT VALUES;
FROM queue ORDER BY ticket;
SELECT currval('main."tickets"') AS last;
SELECT setval('tickets', 100) AS v;
SELECT nextval('tickets') AS v;
DELETE FROM queue WHERE who = 'b';
CREATE SEQUENCE places;
ALTER TABLE queue ADD COLUMN place BIGINT DEFAULT nextval('places');
SELECT min(place) AS least, count(DISTINCT place) AS n FROM queue;
DROP SEQUENCE tickets; -- fails: BINDER
DROP SEQUENCE tickets CASCADE;
FROM queue; -- fails: BINDER
CREATE SEQUENCE dial INCREMENT -3 MINVALUE -4 MAXVALUE 5 START 1 CYCLE;
SELECT nextval('dial') AS v FROM range(11) ORDER BY v;
CREATE SEQUENCE short MAXVALUE 2;
SELECT nextval('short') FROM range(3); -- fails: LIMIT
CREATE SEQUENCE broken START 0; -- fails: SYNTAX
SELECT nextval('nothing'); -- fails: BINDER
ALTER SEQUENCE dial OWNED BY tagged;
DROP TABLE tagged;
SELECT nextval('dial'); -- fails: BINDER

-- Changes to columns and keys
CREATE TABLE readings (id INTEGER, raw VARCHAR, unit VARCHAR);
INSERT INTO readings VALUES (3, '30', 'c'), (1, '10', NULL), (2, 'bad', 'f'), (1, '11', 'k');
ALTER TABLE readings ALTER raw TYPE INTEGER; -- fails: CONVERSION
UPDATE readings SET raw = '20' WHERE raw = 'bad';
ALTER TABLE readings ALTER raw TYPE INTEGER;
ALTER TABLE readings ALTER COLUMN raw SET DATA TYPE DOUBLE USING raw / 4 + id;
ALTER TABLE readings ALTER unit SET NOT NULL; -- fails: CONSTRAINT
ALTER TABLE readings ADD PRIMARY KEY (id); -- fails: CONSTRAINT
ALTER TABLE readings ADD UNIQUE (id); -- fails: CONSTRAINT
DELETE FROM readings WHERE unit IS NULL;
ALTER TABLE readings ALTER unit SET NOT NULL;
ALTER TABLE readings ADD PRIMARY KEY (id);
ALTER TABLE readings ADD CONSTRAINT one_each UNIQUE (unit);
INSERT INTO readings VALUES (3, 0, 'x'); -- fails: CONSTRAINT
INSERT INTO readings VALUES (4, 0, 'c'); -- fails: CONSTRAINT
INSERT INTO readings (id) VALUES (4); -- fails: CONSTRAINT
ALTER TABLE readings ALTER unit SET DEFAULT 'z';
INSERT INTO readings (id) VALUES (4);
ALTER TABLE readings ALTER unit DROP DEFAULT;
ALTER TABLE readings ALTER unit DROP NOT NULL;
ALTER TABLE readings ALTER id DROP NOT NULL; -- fails: BINDER
INSERT INTO readings (id) VALUES (5);
FROM readings ORDER BY id;
COMMENT ON TABLE readings IS 'By the hour';
COMMENT ON COLUMN readings.raw IS 'As measured';
SELECT table_comment, column_comment FROM information_schema.tables JOIN information_schema.columns USING (table_name) WHERE table_name = 'readings' ORDER BY ordinal_position;
CREATE TABLE blank AS FROM readings WITH NO DATA;
FROM blank;
VACUUM ANALYZE readings(id);

-- Changes to fields
CREATE TABLE trips (id INTEGER, route STRUCT(line VARCHAR, stops STRUCT(city VARCHAR, wait INTEGER)[]));
INSERT INTO trips VALUES (1, {'line': 'a', 'stops': [{'city': 'x', 'wait': 1}, NULL]}), (2, NULL);
ALTER TABLE trips ADD COLUMN route.fare INTEGER DEFAULT 7;
ALTER TABLE trips RENAME route.stops.element.city TO town;
ALTER TABLE trips DROP COLUMN route.stops.element.wait;
ALTER TABLE trips DROP COLUMN route.stops.element.town; -- fails: BINDER
ALTER TABLE trips ADD COLUMN route.line INTEGER; -- fails: BINDER
SELECT typeof(route) AS t, route.line AS n, route.stops::VARCHAR AS s FROM trips ORDER BY id;
SELECT route.fare FROM trips WHERE id = 1;
CREATE TABLE points (p STRUCT(x INTEGER) DEFAULT {'x': 3}, pair STRUCT(x INTEGER)[2]);
ALTER TABLE points RENAME p.x TO y;
ALTER TABLE points ADD COLUMN p.z INTEGER DEFAULT 4;
ALTER TABLE points ADD COLUMN pair.element.z INTEGER; -- fails: BINDER
INSERT INTO points DEFAULT VALUES;
SELECT p.y, p.z FROM points;
CREATE UNIQUE INDEX twice_named ON trips (id, id);
INSERT INTO trips (id) VALUES (1); -- fails: CONSTRAINT

-- Foreign keys
CREATE TABLE teams (id INTEGER PRIMARY KEY, league VARCHAR, code VARCHAR, note VARCHAR, UNIQUE (league, code));
CREATE TABLE players (id INTEGER PRIMARY KEY, team INTEGER REFERENCES teams, coach INTEGER REFERENCES players (id));
CREATE TABLE scarves (league VARCHAR, code VARCHAR, FOREIGN KEY (league, code) REFERENCES teams (league, code) ON DELETE RESTRICT);
INSERT INTO teams VALUES (1, 'east', 'a', ''), (2, 'east', 'b', ''), (3, 'west', 'a', ''), (4, 'west', 'b', '');
INSERT INTO players VALUES (1, 1, NULL), (2, 2, NULL), (3, NULL, NULL), (4, 1, NULL);
INSERT INTO players VALUES (5, 1, 1), (6, 1, 1), (7, 1, 1), (8, 9, 1); -- fails: CONSTRAINT
INSERT INTO players VALUES (5, 1, 99); -- fails: CONSTRAINT
INSERT INTO players VALUES (5, 1, 3);
INSERT INTO scarves VALUES ('west', 'a'), ('north', NULL);
INSERT INTO scarves VALUES ('west', 'c'); -- fails: CONSTRAINT
UPDATE players SET team = 7 WHERE id = 2; -- fails: CONSTRAINT
INSERT INTO players VALUES (2, 7, NULL) ON CONFLICT DO UPDATE SET team = excluded.team; -- fails: CONSTRAINT
UPDATE teams SET id = 20 WHERE id = 2; -- fails: CONSTRAINT
UPDATE teams SET code = 'z' WHERE id = 3; -- fails: CONSTRAINT
UPDATE teams SET note = 'kept';
DELETE FROM teams WHERE id >= 3; -- fails: CONSTRAINT
DELETE FROM players WHERE id = 3; -- fails: CONSTRAINT
TRUNCATE teams; -- fails: CONSTRAINT
DELETE FROM teams WHERE id = 4;
DROP TABLE teams; -- fails: BINDER
CREATE OR REPLACE TABLE teams AS SELECT 1; -- fails: BINDER
ALTER TABLE teams RENAME id TO key; -- fails: BINDER
ALTER TABLE teams ALTER id TYPE BIGINT; -- fails: BINDER
ALTER TABLE players DROP COLUMN team; -- fails: BINDER
CREATE TABLE broken (team BIGINT REFERENCES teams); -- fails: BINDER
CREATE TABLE broken (note VARCHAR REFERENCES teams (note)); -- fails: BINDER
DESCRIBE players;
SELECT constraint_type, constraint_text, referenced_table FROM duckdb_constraints() WHERE table_name IN ('scarves', 'players') ORDER BY ALL;
SELECT sequence_name, start_value, max_value, cycle FROM duckdb_sequences() ORDER BY ALL;
DROP TABLE scarves;
DELETE FROM teams WHERE id = 3;
FROM teams JOIN players ON players.team = teams.id ORDER BY players.id;
CREATE TABLE broken (team INTEGER REFERENCES teams ON DELETE CASCADE); -- fails: UNSUPPORTED

-- rowid
CREATE TABLE visits AS SELECT i % 4 AS page, i AS n FROM range(14) r(i);
SELECT rowid, *, v.rowid % 2 AS odd FROM visits v WHERE page > 1 ORDER BY rowid DESC;
SELECT page, (SELECT count(*) FROM visits b WHERE b.rowid < a.rowid AND b.page = a.page) AS earlier FROM visits a ORDER BY n;
SELECT page, rowid FROM visits GROUP BY page; -- fails: BINDER
SELECT rowid FROM visits a, visits b; -- fails: BINDER
SELECT rowid FROM (SELECT page + 1 FROM visits); -- fails: BINDER
UPDATE visits SET n = n + rowid;
DELETE FROM visits WHERE rowid NOT IN (SELECT max(rowid) FROM visits GROUP BY page);
FROM visits ORDER BY page;
DELETE FROM visits WHERE rowid = 100; -- unsupported
INSERT INTO goods VALUES (1, 1, 0) ON CONFLICT (id, ID) DO NOTHING;
