-- PIVOT, UNPIVOT, COLUMNS, and the short forms around them.

CREATE TABLE city AS FROM (VALUES ('NL', 'Delft', 2000, 96, 1.5), ('NL', 'Delft', 2010, 97, NULL), ('US', NULL, 2000, 564, 2.5), ('US', 'It''s', NULL, 608, 0.5), ('US', 'It''s', 999, 1, 0.5)) t(country, name, year, people, growth);

SELECT * FROM (PIVOT (SELECT country, year, people FROM city) ON year USING sum(people));
SELECT * FROM (PIVOT city ON name USING sum(people) AS total, count(*), coalesce(max(growth), 0) + 1 AS g GROUP BY country);
SELECT * FROM (PIVOT city ON country, year IN (2000 AS early, 2010, NULL) GROUP BY name);
SELECT * FROM (PIVOT city ON country || '-' || year USING count(DISTINCT people) GROUP BY growth ORDER BY growth LIMIT 2);
SELECT * FROM (PIVOT city ON year IN (SELECT DISTINCT year FROM city WHERE year > 999 ORDER BY 1 DESC) USING min(people) GROUP BY country);
SELECT * FROM (PIVOT city USING sum(people) GROUP BY country);
WITH c AS (SELECT country, year, people FROM city) FROM c PIVOT (max(people) FOR (country, year) IN (('NL', 2000), ('US', 2000) AS us)) p(nl);
FROM city PIVOT (sum(people) s FOR year IN (2000, 2010) country IN (NL) GROUP BY name);
CREATE TABLE wide AS PIVOT city ON year USING first(people) GROUP BY country, name;
SELECT * FROM (UNPIVOT wide ON COLUMNS(* EXCLUDE (country, name)) INTO NAME year VALUE people);
SELECT * FROM (UNPIVOT city ON people, growth * 2 AS doubled);
FROM wide UNPIVOT INCLUDE NULLS ((a, b) FOR span IN (("999", "2000") AS old, ("2000", "2010")));
SELECT * FROM (PIVOT city ON nothing); -- fails: BINDER
FROM city UNPIVOT ((a, b) FOR k IN (people)); -- fails: BINDER

SELECT max(COLUMNS('^(.).*e')) AS "\1 of \0" FROM city;
SELECT COLUMNS(['people', 'YEAR']) + COLUMNS(['people', 'YEAR']) FROM city WHERE COLUMNS(* EXCLUDE (growth)) IS NOT NULL;
SELECT COLUMNS(lambda c: c LIKE '%r%') FROM city ORDER BY COLUMNS('people|country') DESC;
SELECT COLUMNS([c FOR c IN * IF len(c) = 4]), COLUMNS(* EXCLUDE (name, year))::VARCHAR AS "t_\0", COLUMNS(* REPLACE (1 AS growth)) FROM city;
SELECT concat_ws('/', *COLUMNS(*)) AS line, 97 IN (UNPACK(COLUMNS('people|year') + 1)) AS has FROM city;
SELECT * LIKE '%e', c.* EXCLUDE (name) NOT ILIKE '%E%' FROM city c;
SELECT #2, twice: #4 * 2 FROM c: city ORDER BY #2;
SELECT people + 1 AS people, alias.people + 1 AS more FROM city WHERE alias.people > 97;
SELECT COLUMNS('nothing') FROM city; -- fails: BINDER
SELECT COLUMNS('name') || COLUMNS('year') FROM city; -- fails: BINDER
SELECT abs(* EXCLUDE (name)) FROM city; -- fails: BINDER

SELECT column_name, column_type, min, max, approx_unique, count, null_percentage, round(std::DOUBLE, 3) AS std FROM (SUMMARIZE city);
SELECT count(*) AS n, count(DISTINCT range) AS d FROM (FROM range(1000) USING SAMPLE 37 ROWS);
SELECT count(*) AS n FROM city TABLESAMPLE reservoir(2 ROWS) REPEATABLE (5), range(3) TABLESAMPLE 100%;
SELECT count(*) BETWEEN 800 AND 1200 AS near, avg(range) BETWEEN 4500 AND 5500 AS even FROM range(10000) USING SAMPLE 10% (bernoulli, 42);
SELECT people FROM city ORDER BY people DESC LIMIT 50% OFFSET 1;
SELECT people FROM city ORDER BY people LIMIT (SELECT count(DISTINCT country) FROM city) OFFSET (SELECT 1);
SELECT j.x, g, u FROM (range(2) a(x) JOIN range(3) b(x) USING (x)) j, generate_series(1, 2) g, unnest([7]) u, repeat('r', 2);
SELECT a.people, b.year FROM city a FULL JOIN city b ON EXISTS (FROM range(2) WHERE a.people + range = b.year - 1903);
SELECT $$it's $1$$ AS a, $q$ $$ $q$ AS b, E'a\tb\\\'''\x41' AS c;
