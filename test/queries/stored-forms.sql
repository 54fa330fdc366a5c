-- Some aggregates, functions and sorts work on columns as they are stored. These tables have each width and encoding.
CREATE TABLE numbers AS SELECT
  i, (i % 200 - 100)::TINYINT AS one, (i * 211 - 30000)::INTEGER AS two, (i * 14000000 - 2147483648)::INTEGER AS four,
  -9223372036854775807 + i % 7 AS least, 9223372036854775807 - i * 1000 AS greatest,
  (i - 150) * 61000000000000000 AS eight, nullif(i % 5, 0)::INTEGER AS holes, (i / 8)::DOUBLE AS raw,
  (i * 0.37 - 50)::DECIMAL(9,2) AS price
FROM range(301) t(i);
SELECT sum(one), sum(two), sum(four), sum(holes), sum(raw), sum(price), count(two), count(holes) FROM numbers;
SELECT avg(least)::FLOAT AS a, avg(greatest)::FLOAT AS b, sum(eight), avg(one), count(raw) FROM numbers;
SELECT sum(one), sum(four), sum(raw) FROM numbers WHERE i BETWEEN 17 AND 203;
SELECT i % 5 AS k, min(holes), max(holes), min(four), max(nullif(raw, raw)), max(least) FROM numbers GROUP BY k ORDER BY k;

CREATE TABLE texts AS SELECT
  i, 'a long common prefix ' || (i * 37 % 23) AS coded, CASE WHEN i % 4 > 0 THEN 'größe ' || (i * 7 % 11) END AS holes,
  'a long common prefix ' || (i * 37 % 301) AS plain, CASE WHEN i = 300 THEN 'é' ELSE repeat('x', i % 19) END AS late
FROM range(301) t(i);
SELECT sum(length(coded)), sum(length(holes)), sum(strlen(holes)), sum(length(plain)), sum(length(late)) FROM texts;
SELECT i, length(coded), strlen(holes), length(plain) FROM texts WHERE i % 37 = 0 ORDER BY i;
SELECT min(coded), max(coded), min(holes), max(holes), count(holes), min(plain) FROM texts;
SELECT i % 4 AS k, min(coded), max(coded), min(holes), count(*) FROM texts GROUP BY k ORDER BY k;
SELECT right(coded, 1) AS k, i % 2 AS j, max(coded) FROM texts GROUP BY ROLLUP (k, j) ORDER BY k, j;
SELECT coded FROM texts ORDER BY coded LIMIT 20;
SELECT coded, i FROM texts ORDER BY coded DESC, i DESC LIMIT 5;
SELECT holes, coded, i FROM texts ORDER BY holes NULLS FIRST, coded DESC, i LIMIT 7;
SELECT holes, i FROM texts ORDER BY holes DESC NULLS FIRST, i DESC LIMIT 80;
SELECT holes, coded, count(*) AS n FROM texts GROUP BY ALL HAVING n > 1 ORDER BY n DESC, holes, coded LIMIT 6;
