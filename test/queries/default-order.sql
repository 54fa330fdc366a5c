-- The settings that complete a sort key, wherever one can stand.
CREATE TABLE t AS FROM (VALUES (2, 'b'), (NULL, 'n'), (1, 'a'), (3, NULL)) v(x, s);
CREATE VIEW sorted AS SELECT list(x ORDER BY x) AS plain, list(x ORDER BY x ASC) AS up, list(x ORDER BY x DESC) AS down,
  list(x ORDER BY x NULLS LAST) AS written, first(s ORDER BY x) AS first, list_sort(list(x)) AS a,
  list_sort(list(x), 'ASC') AS b, list_sort(list(x), 'de' || 'sc') AS c, list_reverse_sort(list(x)) AS d,
  list_grade_up([2, NULL, 1]) AS e, percentile_disc(0.25) WITHIN GROUP (ORDER BY x) AS f FROM t;
SET default_null_order = 'NULLS FIRST';
FROM sorted;
FROM t ORDER BY x;
FROM t ORDER BY x DESC LIMIT 2;
SELECT x, rank() OVER (ORDER BY x) AS r FROM t;
SET default_null_order = sqlite;
FROM sorted;
FROM t ORDER BY ALL DESC;
SELECT current_setting('null_order') AS value;
PRAGMA null_order = 'postgres';
FROM sorted;
SET default_order = 'DESC';
FROM sorted;
SELECT x FROM t UNION SELECT 5 ORDER BY 1;
SELECT x, sum(x) OVER (ORDER BY x RANGE 1 PRECEDING) AS near FROM t ORDER BY s ASC;
SELECT DISTINCT ON (x IS NULL) x FROM t ORDER BY x;
SELECT current_setting('default_order') AS value;
RESET default_null_order;
FROM sorted;
RESET default_order;
FROM sorted;
SET default_order = sideways; -- fails: BINDER
SET default_null_order = 'middle'; -- fails: BINDER
SET preserve_insertion_order = false;
SET threads = 1; -- unsupported
SET ieee_floating_point_ops = false; -- unsupported
