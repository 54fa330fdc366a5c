-- ASOF and POSITIONAL joins.

CREATE TABLE trade AS SELECT i AS id, nullif('a long name of a stock ' || i % 4, 'a long name of a stock 3') AS stock, i % 3 AS venue, CASE WHEN i % 11 > 0 THEN TIMESTAMP '2024-01-01' + INTERVAL (i * 7 % 50) MINUTE END AS time FROM range(60) r(i);
CREATE TABLE quote AS SELECT 'a long name of a stock ' || i % 2 AS stock, i % 3 AS venue, CASE WHEN i <> 9 THEN TIMESTAMP '2024-01-01' + INTERVAL (i * 13 % 47) MINUTE END AS time, i AS price FROM range(3, 30) r(i);

SELECT id, price FROM trade t ASOF JOIN quote q ON t.stock = q.stock AND t.time >= q.time;
SELECT id, price FROM trade t ASOF LEFT JOIN quote q ON q.time < t.time AND t.venue = q.venue;
SELECT id, price FROM trade t ASOF LEFT JOIN quote q ON t.time <= q.time;
SELECT id, price FROM trade t ASOF JOIN quote q ON t.time + INTERVAL 5 MINUTE < q.time AND t.stock IS NOT DISTINCT FROM q.stock;
SELECT * FROM trade ASOF JOIN quote USING (stock, venue, time);
SELECT id, price FROM trade ASOF RIGHT JOIN quote USING (venue, time);
SELECT id, price, time FROM trade ASOF FULL JOIN quote USING (stock, time);
SELECT id FROM trade ASOF ANTI JOIN quote USING (stock, time);
SELECT id FROM trade ASOF SEMI JOIN quote USING (stock, time);

-- A condition of the join chooses among the rows, and a filter above it only sees the one that was chosen.
SELECT id, price FROM trade t ASOF LEFT JOIN quote q ON t.time >= q.time AND price % 2 = 0 AND (id + price) % 3 <> 0;
SELECT id, price FROM trade t ASOF LEFT JOIN quote q ON t.time >= q.time WHERE price % 2 = 0;
SELECT id, price FROM trade t ASOF FULL JOIN quote q ON t.time >= q.time WHERE price < 9 AND id > 5;
SELECT t.venue, sum(price) AS total FROM trade t ASOF JOIN quote q USING (venue, time) WHERE t.time = '2024-01-01 00:14' GROUP BY ALL;
SELECT DISTINCT id FROM trade t ASOF JOIN quote q USING (time) WHERE price > 20;
SELECT id FROM trade t ASOF LEFT JOIN (FROM quote WHERE false) q USING (time) WHERE price IS NULL;
FROM trade ASOF JOIN quote q ON trade.stock = q.stock; -- fails: BINDER
FROM trade t ASOF JOIN quote q ON t.time > q.time AND t.venue < q.venue; -- fails: BINDER

SELECT id, price FROM trade POSITIONAL JOIN quote;
SELECT * FROM (VALUES (1), (2)) a(x) POSITIONAL JOIN range(5) POSITIONAL JOIN (SELECT 'z') c WHERE range <> 3;
SELECT price, id FROM quote POSITIONAL JOIN trade LIMIT 3 OFFSET 26;
