CREATE TABLE sales (region VARCHAR, year INTEGER, kind VARCHAR, amount DECIMAL(9,2));
INSERT INTO sales SELECT CASE i % 4 WHEN 0 THEN NULL WHEN 1 THEN 'a region with a long name' ELSE 'north' END,
  2020 + i % 3, 'k' || i % 2, CASE WHEN i % 5 > 0 THEN i * 1.25 END FROM range(40) t(i);

SELECT region, year, count(*), count(amount), sum(amount), min(kind) FROM sales GROUP BY ROLLUP (region, year);
SELECT region, year, kind, avg(amount), count(DISTINCT year), grouping(region, kind) AS g FROM sales GROUP BY CUBE (region, year, kind);
SELECT region, year, kind, sum(year), grouping_id(kind, year, region) AS g FROM sales GROUP BY kind, ROLLUP ((region, year));
SELECT region, year, count(*) FROM sales GROUP BY GROUPING SETS (region, (year), (region, year), (), region, ROLLUP (year));
SELECT region, year, grouping() AS g FROM sales GROUP BY ROLLUP (region), CUBE (year);
SELECT year % 2 AS odd, region, max(amount) FROM sales GROUP BY ROLLUP (odd, 2) ORDER BY grouping(region), odd, region, 3;
SELECT year, (year + 1) * 2 AS later, count(*) FROM sales GROUP BY CUBE (year, (year + 1) * 2);
SELECT region, year, count(*) FROM sales GROUP BY (region, year);
SELECT region, grouping(region) AS g FROM sales GROUP BY region;
SELECT region, count(*) FILTER (WHERE year > 2020) AS n, sum(amount) FILTER (WHERE kind = 'k1') AS total FROM sales GROUP BY ROLLUP (region);
SELECT kind, string_agg(amount, ' ' ORDER BY amount DESC) AS amounts, median(year) FROM sales GROUP BY ROLLUP (kind);
SELECT 'all' AS label, year, count(*) FROM sales GROUP BY ROLLUP (label, year);
SELECT count(*) FROM sales GROUP BY ();
SELECT 1 AS one FROM sales GROUP BY ();

-- A set without keys has its row even for no input.
SELECT region, count(*), sum(amount) FROM sales WHERE year < 0 GROUP BY GROUPING SETS ((), region, ());
SELECT region, count(*), avg(amount) FROM sales WHERE year < 0 GROUP BY ROLLUP (region);

-- A filter on a key must not reach the rows that a total is made of.
SELECT region, count(*) FROM sales GROUP BY ROLLUP (region) HAVING region IS NULL;
SELECT * FROM (SELECT region, year, avg(amount) FROM sales GROUP BY CUBE (region, year)) WHERE year = 2021 OR region = 'north';
SELECT year, sum(amount) FROM sales GROUP BY ROLLUP (year) HAVING grouping(year) = 1 OR sum(amount) > 250;
SELECT region, year, rank() OVER (PARTITION BY grouping(region, year) ORDER BY sum(amount)) AS place FROM sales GROUP BY ROLLUP (region, year);
SELECT kind, avg(amount) FROM sales s WHERE amount > (SELECT avg(amount) FROM sales WHERE year = s.year) GROUP BY ROLLUP (kind);
SELECT DISTINCT year, (SELECT sum(n) FROM (SELECT count(*) AS n FROM sales u WHERE u.year < s.year GROUP BY CUBE (region, kind))) AS n FROM sales s;

SELECT kind FROM sales GROUP BY ROLLUP (region); -- fails: BINDER
SELECT grouping(kind) FROM sales GROUP BY ROLLUP (region); -- fails: BINDER
SELECT grouping(kind) FROM sales; -- fails: BINDER
SELECT kind FROM sales WHERE grouping(kind) = 0 GROUP BY kind; -- fails: BINDER

-- Columns and items that have one definition are keys of their own.
SELECT a, b, count(*) FROM (SELECT i AS a, i AS b FROM range(2) r(i)) GROUP BY CUBE (a, b);
WITH c AS (SELECT i + 1 AS a, i + 1 AS b FROM range(2) r(i)) SELECT a, b, grouping(a, b) AS g FROM c GROUP BY CUBE (a, b);
SELECT i + 1 AS a, i + 1 AS b, count(*) FROM range(2) r(i) GROUP BY ROLLUP (a, b);
SELECT i AS a, i AS b, count(*) FROM range(2) r(i) GROUP BY CUBE (1, 2);
SELECT 'all' AS a, 'all' AS b, sum(i) FROM range(3) r(i) GROUP BY ROLLUP (a, b);
SELECT i AS a, count(*) FROM range(2) r(i) GROUP BY GROUPING SETS ((a), (i));
SELECT a FROM (SELECT i AS a, i AS b FROM range(2) r(i)) GROUP BY b; -- fails: BINDER
SELECT count(*) AS n, i % 2 AS k, sum(i) AS s FROM range(3) r(i) GROUP BY ALL HAVING n > 1 ORDER BY s + n;
CREATE SEQUENCE tickets;
CREATE TABLE drawn AS SELECT grouping(i % 2) AS level, sum(nextval('tickets')) AS part FROM range(6) r(i) GROUP BY ROLLUP (i % 2);
SELECT level, sum(part) FROM drawn GROUP BY level;
