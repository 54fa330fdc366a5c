-- WITH RECURSIVE ... USING KEY, and the result so far as recurring.name.

CREATE TABLE road (a INTEGER, b INTEGER, miles INTEGER);
INSERT INTO road SELECT i % 23, (i * 7 + i // 23) % 29, 1 + i * i % 13 FROM range(70) r(i);

-- Under UNION a round reads the rows that changed, so these end by themselves.
WITH RECURSIVE best(town, total) USING KEY (town, min(total)) AS (SELECT 1, 0 UNION SELECT b, total + miles FROM best JOIN road ON a = town) FROM best;
WITH RECURSIVE best(town, total, via) USING KEY (town, min(total), arg_min(via, total * 100 + via)) AS (SELECT 1, 0, 0 UNION SELECT b, total + miles, a FROM best JOIN road ON a = town) SELECT town, total FROM best WHERE total > 4;
WITH RECURSIVE s(k, total, seen) USING KEY (k, sum(total)) AS (VALUES (1, 1, 'none') UNION SELECT k, 2, 'when it was only ' || total FROM s WHERE total < 8) FROM s;
WITH RECURSIVE s(k) USING KEY (k) AS (VALUES (1), (NULL), (1) UNION SELECT (k + 1) % 9 FROM s) FROM s;
WITH RECURSIVE s(k, v) USING KEY (k) AS (VALUES ([0::DOUBLE], NULL::INTEGER) UNION SELECT [-k[1]], v FROM s) SELECT count(*) AS n FROM s;
WITH RECURSIVE s(k, n) USING KEY (k, count() AS n) AS (SELECT a % 5, 0 FROM road UNION SELECT k, 0 FROM s WHERE n < 17) FROM s;

-- Under UNION ALL it reads the last round's own rows.
WITH RECURSIVE part(town, least_town) USING KEY (town, min(least_town)) AS (SELECT DISTINCT a, a FROM road UNION ALL SELECT r.town, min(p.least_town) FROM part p JOIN road ON a = p.town JOIN recurring.part r ON r.town = b WHERE p.least_town < r.least_town GROUP BY ALL) FROM part;
WITH RECURSIVE s(k, n, a, b, c, d, e) USING KEY (k, avg(a), list(b), median(c), string_agg(d, '/'), histogram(e)) AS (SELECT i, 0, i, i, i, 'a text that is long', i FROM range(7) r(i) UNION ALL SELECT k, s.n + 1, r.a * 3, len(r.b), r.c + 5, length(r.d), cardinality(r.e) FROM s JOIN recurring.s r USING (k) WHERE s.n < 4) SELECT k, n, a, b::VARCHAR AS b, c, d, e::VARCHAR AS e FROM s;
WITH RECURSIVE s(k, v) USING KEY (k) AS (VALUES (1, 0) UNION ALL SELECT k, v + 1 FROM recurring.s WHERE v < 3) FROM s;
WITH RECURSIVE s(k, v) USING KEY (k, sum(v)) AS (VALUES (1, 1), (1, 2), (2, 2) UNION VALUES (1, 4)) FROM s;
WITH RECURSIVE s(k, v) USING KEY (k) AS (SELECT 1, 2 WHERE false UNION ALL FROM s) FROM s;
SELECT i, k, v FROM range(4) r(i), LATERAL (WITH RECURSIVE s(k, v) USING KEY (k, max(v)) AS (SELECT 0, i UNION SELECT (s.k + 1) % 2, r.v + 1 FROM s JOIN recurring.s r USING (k) WHERE r.v < 2 * i) FROM s);

-- Without a key, the result so far is the rows of all rounds.
WITH RECURSIVE s(k) AS (VALUES (1) UNION ALL SELECT k + 1 FROM recurring.s WHERE (SELECT count(*) FROM recurring.s) < 9) FROM s;
WITH RECURSIVE s(k) AS (VALUES (1) UNION ALL SELECT DISTINCT b FROM s JOIN road ON a = k WHERE b NOT IN (FROM recurring.s)) FROM s;

WITH RECURSIVE s(k, v) USING KEY (sum(v)) AS (VALUES (1, 0) UNION FROM s) FROM s; -- fails: BINDER
WITH RECURSIVE s(k, v) USING KEY (k, sum(k)) AS (VALUES (1, 0) UNION FROM s) FROM s; -- fails: BINDER
WITH RECURSIVE s(k, v) USING KEY (k, min(v), max(v)) AS (VALUES (1, 0) UNION FROM s) FROM s; -- fails: BINDER
WITH RECURSIVE s(k, v) USING KEY (k, min(v + 1)) AS (VALUES (1, 0) UNION FROM s) FROM s; -- fails: BINDER
WITH RECURSIVE s(k, v) USING KEY (k, min(DISTINCT v)) AS (VALUES (1, 0) UNION FROM s) FROM s; -- fails: BINDER
WITH RECURSIVE s(k, v) USING KEY (k + 1) AS (VALUES (1, 0) UNION FROM s) FROM s; -- fails: BINDER
WITH RECURSIVE s(k, v) USING KEY (other) AS (VALUES (1, 0) UNION FROM s) FROM s; -- fails: BINDER
WITH RECURSIVE s(k, v) USING KEY (k) AS (VALUES (1, 0) UNION FROM s) FROM recurring.s; -- fails: BINDER
