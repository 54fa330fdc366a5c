CREATE TABLE shop (id INTEGER, town VARCHAR, size INTEGER);
INSERT INTO shop VALUES (1, 'Ayr', 10), (2, 'Ayr', NULL), (3, 'Bath', 30), (NULL, 'Bath', 5), (5, NULL, 10), (5, NULL, 10);
CREATE TABLE sale (shop INTEGER, item INTEGER, amount DECIMAL(6, 2));
CREATE INDEX sale_shop ON sale (shop);
INSERT INTO sale VALUES (1, 1, 9.5), (1, 2, 20), (3, 2, NULL), (NULL, 1, 1), (7, 3, 10), (1, NULL, 10);
CREATE TABLE item (id INTEGER PRIMARY KEY, name VARCHAR);
INSERT INTO item VALUES (1, 'pen'), (2, 'ink'), (4, NULL);
CREATE TABLE closed (id INTEGER);

-- At any depth.
SELECT id, (SELECT count(*) FROM item i WHERE EXISTS (SELECT 1 FROM sale WHERE sale.shop = s.id AND item = i.id)) AS x FROM shop s;
SELECT id, (SELECT sum((SELECT count(*) FROM sale WHERE sale.shop = s.id AND item >= i.id)) FROM item i) AS x FROM shop s;
SELECT id FROM shop s WHERE NOT EXISTS (SELECT 1 FROM item i WHERE name IS NOT NULL AND NOT EXISTS (SELECT 1 FROM sale WHERE sale.shop = s.id AND item = i.id));
SELECT id FROM shop s WHERE id IN (SELECT i.id FROM item i WHERE i.id NOT IN (SELECT item FROM sale WHERE amount > s.size));
SELECT id, (SELECT max((SELECT min((SELECT count(*) FROM shop t WHERE t.size > s.size + i.id - item)) FROM sale)) FROM item i) AS x FROM shop s;
SELECT id FROM shop s WHERE EXISTS (SELECT 1 FROM sale a WHERE a.shop = s.id AND amount > (SELECT avg(amount) FROM sale b WHERE b.item = a.item));
SELECT * FROM (SELECT id, size, (SELECT count(*) FROM sale WHERE amount < size) AS x FROM shop) WHERE id > 1 AND x > 1;

-- Through grouping, DISTINCT and subqueries in FROM.
SELECT id, (SELECT max(n) FROM (SELECT count(*) AS n FROM sale WHERE amount <= size GROUP BY item)) AS x FROM shop;
SELECT id, (SELECT count(*) FROM (SELECT DISTINCT item FROM sale WHERE amount <= size)) AS x FROM shop;
SELECT id, (SELECT count(*) FROM (SELECT 1 FROM sale GROUP BY amount < size)) AS x FROM shop;
SELECT id, (SELECT count(*) FROM (SELECT item FROM sale GROUP BY item HAVING sum(amount) > size)) AS x FROM shop;
SELECT id, (SELECT sum(n + 1) FROM (SELECT count(*) AS n FROM sale WHERE sale.shop = id)) AS x FROM shop;

-- Through joins.
SELECT id, (SELECT count(*) FROM item i JOIN sale ON item = i.id AND amount < s.size) AS x FROM shop s;
SELECT id, (SELECT count(*) FROM (FROM item WHERE item.id <= s.id) i JOIN (FROM sale WHERE amount < s.size) a ON a.item = i.id) AS x FROM shop s;
SELECT id, (SELECT count(*) FROM item i JOIN (SELECT item, count(*) FROM sale WHERE sale.shop = s.id GROUP BY item) a ON a.item = i.id) AS x FROM shop s;
SELECT id, (SELECT count(*) * 10 + count(item) FROM item i LEFT JOIN (FROM sale WHERE sale.shop = s.id) a ON a.item = i.id) AS x FROM shop s;
SELECT id, (SELECT count(*) * 10 + count(item) FROM item i RIGHT JOIN (FROM sale WHERE sale.shop = s.id) a ON a.item = i.id) AS x FROM shop s;
SELECT id, (SELECT count(*) FROM item i SEMI JOIN (FROM sale WHERE sale.shop = s.id) a ON a.item = i.id) AS x FROM shop s;
SELECT id, (SELECT count(*) FROM item i ANTI JOIN (FROM sale WHERE sale.shop = s.id) a ON a.item = i.id) AS x FROM shop s;

-- Through set operations and WITH.
SELECT id FROM shop s WHERE 2 IN (SELECT item FROM sale WHERE sale.shop = s.id UNION ALL SELECT s.id);
SELECT id, (SELECT count(*) FROM (SELECT item FROM sale WHERE amount <= size UNION SELECT id FROM item)) AS x FROM shop;
SELECT id, (SELECT count(*) FROM (SELECT id FROM item EXCEPT SELECT item FROM sale WHERE sale.shop = s.id)) AS x FROM shop s;
SELECT id, (SELECT count(*) FROM (SELECT item FROM sale WHERE amount <= size INTERSECT ALL SELECT item FROM sale)) AS x FROM shop;
SELECT id, (WITH own AS (FROM sale WHERE sale.shop = s.id) SELECT count(*) FROM own a, own b WHERE a.item <= b.item) AS x FROM shop s;
WITH sold AS (SELECT id, (SELECT sum(amount) FROM sale WHERE sale.shop = id) AS total FROM shop) SELECT id FROM sold a WHERE total >= (SELECT max(total) FROM sold b WHERE b.id <= a.id);

-- A limit counts for each outer row.
SELECT id, (SELECT item FROM sale WHERE sale.shop = id ORDER BY amount DESC LIMIT 1) AS x FROM shop;
SELECT id, (SELECT item FROM sale WHERE amount <= size ORDER BY amount, item LIMIT 1 OFFSET 2) AS x FROM shop;
SELECT id, (SELECT sum(amount) FROM (FROM sale ORDER BY abs(amount - size), amount LIMIT 2)) AS x FROM shop;
SELECT id, (SELECT count(*) FROM (FROM sale WHERE amount <= size OFFSET 2)) AS x FROM shop;
SELECT id, (SELECT count(*) FROM sale WHERE sale.shop = id LIMIT 0) AS x FROM shop;
SELECT id, (SELECT name FROM item WHERE name > town OR town IS NULL ORDER BY name LIMIT 1) AS x FROM shop;
SELECT id, (SELECT max(amount) FROM (FROM sale ORDER BY amount LIMIT 2) WHERE amount < size) AS x FROM shop;
SELECT id, 1 NOT IN (SELECT item FROM sale WHERE sale.shop = id ORDER BY amount DESC LIMIT 2) AS x FROM shop;
SELECT sum((SELECT b.range FROM range(9000) b WHERE b.range // 3 = a.range ORDER BY 1 DESC LIMIT 1 OFFSET 1)) AS x FROM range(3100) a;
