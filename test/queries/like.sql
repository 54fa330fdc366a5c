-- LIKE compares the start of a pattern 16 bytes at a time, and searches for a piece only once the pattern has repeated.
CREATE TABLE texts AS SELECT i, left('größer_als 100% of the rest', i % 29) || repeat('x', i // 29) AS s FROM range(87) t(i);
CREATE TABLE patterns AS SELECT j, left('größer_als 100% of the rest', j % 29) || CASE j // 29 WHEN 0 THEN '' WHEN 1 THEN '%' ELSE '_x' END AS p FROM range(87) t(j);
SELECT j, sum(i * (s LIKE p)::INTEGER) FROM texts, patterns GROUP BY j ORDER BY j;
SELECT j, sum(i * (s LIKE replace(replace(p, '%', '!%'), 'r_', 'r!_') ESCAPE '!')::INTEGER) AS total FROM texts, patterns GROUP BY j ORDER BY j;
SELECT i, s LIKE 'gr%als 1%' ESCAPE CASE WHEN i % 7 < 4 THEN 's' ELSE '!' END AS m, s LIKE 'grü%' AS n FROM texts ORDER BY i;
