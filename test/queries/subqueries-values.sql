CREATE TABLE shop (id INTEGER, town VARCHAR, size INTEGER);
INSERT INTO shop VALUES (1, 'Ayr', 10), (2, 'Ayr', NULL), (3, 'Bath', 30), (NULL, 'Bath', 5), (5, NULL, 10), (5, NULL, 10);
CREATE TABLE sale (shop INTEGER, item INTEGER, amount DECIMAL(6, 2));
CREATE INDEX sale_shop ON sale (shop);
INSERT INTO sale VALUES (1, 1, 9.5), (1, 2, 20), (3, 2, NULL), (NULL, 1, 1), (7, 3, 10), (1, NULL, 10);
CREATE TABLE item (id INTEGER PRIMARY KEY, name VARCHAR);
INSERT INTO item VALUES (1, 'pen'), (2, 'ink'), (4, NULL);
CREATE TABLE closed (id INTEGER);

-- Scalar subqueries.
SELECT (SELECT 1) AS a, (SELECT NULL) AS b, (SELECT id FROM closed) AS c, ((SELECT max(id) FROM item) + 1) AS d;
SELECT id FROM shop WHERE size > (SELECT avg(size) FROM shop);
SELECT id, (SELECT name FROM item WHERE item.id = shop.id) AS x FROM shop;
SELECT id, (SELECT 7 FROM item WHERE item.id = shop.id) AS x FROM shop;
SELECT id, (SELECT coalesce(name, town) FROM item WHERE item.id = shop.id + 1) AS x FROM shop;
SELECT id, (SELECT size FROM item WHERE item.id + 2 = shop.id) AS x FROM shop;
SELECT id, (SELECT 'found' FROM sale WHERE sale.shop IS NOT DISTINCT FROM id AND amount = 1) AS x FROM shop;
SELECT id, (SELECT id + size) AS x, (SELECT size WHERE id > 1) AS y, (SELECT (SELECT town)) AS z FROM shop;
SELECT id, (SELECT DISTINCT sale.shop FROM sale WHERE sale.shop = id) AS x FROM shop;
SELECT id, (SELECT id FROM closed) AS x FROM shop;

-- A second row is an error, but only for an outer row that is there.
SELECT (SELECT id FROM item) AS x; -- fails: CONSTRAINT
SELECT (SELECT item FROM sale WHERE sale.shop = id) AS x FROM shop; -- fails: CONSTRAINT
SELECT (SELECT 1 FROM sale WHERE sale.shop = id GROUP BY item) AS x FROM shop; -- fails: CONSTRAINT
SELECT id, (SELECT item FROM sale WHERE sale.shop = id) AS x FROM shop WHERE id > 1;
SELECT (SELECT id, name FROM item WHERE id = 1) AS x; -- fails: BINDER
SELECT 1 > ALL (SELECT * FROM item) AS x; -- fails: BINDER

-- An aggregate without keys has a row for every outer row, NULLs and repeats too.
SELECT id, (SELECT count(*) FROM sale WHERE sale.shop = id) AS x FROM shop;
SELECT id FROM shop WHERE (SELECT count(DISTINCT item) FROM sale WHERE sale.shop = id) = 0;
SELECT id, (SELECT count(item) + coalesce(sum(amount), size) FROM sale WHERE sale.shop = id) AS x FROM shop;
SELECT id, (SELECT count(*) FROM sale WHERE sale.shop = id GROUP BY sale.shop) AS x FROM shop;
SELECT id, (SELECT count(*) FROM sale WHERE sale.shop = id HAVING count(*) < 2) AS x FROM shop;
SELECT id, (SELECT count(*) FROM sale WHERE sale.shop = id OR id IS NULL) AS x FROM shop;
SELECT id, (SELECT sum(amount * size) FROM sale) AS x FROM shop;
SELECT id, (SELECT max(amount) FROM sale WHERE sale.shop < id AND amount < size) AS x FROM shop;
SELECT id, (SELECT count(*) + size FROM sale) AS x FROM shop;
SELECT id FROM shop WHERE 0 IN (SELECT count(*) FROM sale WHERE sale.shop = id);
SELECT id FROM shop WHERE EXISTS (SELECT count(*) FROM sale WHERE sale.shop = id);
SELECT id, (SELECT count(*) FROM sale WHERE sale.shop = closed.id) AS x FROM closed;

-- IN, ANY and ALL have three values.
SELECT id, id IN (SELECT sale.shop FROM sale) AS a, id NOT IN (SELECT id FROM item) AS b FROM shop;
SELECT id, id IN (SELECT id FROM closed) AS a, id NOT IN (SELECT id FROM closed) AS b FROM shop;
SELECT id FROM shop WHERE id NOT IN (SELECT id FROM item);
SELECT id FROM shop WHERE id NOT IN (SELECT id FROM closed);
SELECT id FROM shop WHERE 3 NOT IN (SELECT item FROM sale WHERE sale.shop = id);
SELECT id, size IN (SELECT amount FROM sale WHERE sale.shop = id) AS x FROM shop;
SELECT id, NULL IN (SELECT item FROM sale WHERE sale.shop = id) AS x FROM shop;
SELECT id, 10 IN (SELECT size FROM sale WHERE sale.shop = id) AS x FROM shop;
SELECT id FROM shop WHERE (id IN (SELECT sale.shop FROM sale)) IS NULL;
SELECT id FROM shop WHERE id IN (SELECT id FROM item) OR size NOT IN (SELECT amount FROM sale WHERE amount > 1);
SELECT id, id > ANY (SELECT item FROM sale) AS a, id <= SOME (SELECT item FROM sale) AS b FROM shop;
SELECT id, id >= ALL (SELECT item FROM sale) AS a, id < ALL (SELECT id + 1 FROM item) AS b FROM shop;
SELECT id, id > ALL (SELECT id FROM closed) AS a, id < ANY (SELECT id FROM closed) AS b FROM shop;
SELECT id, id <> ANY (SELECT 1 FROM item) AS a, id <> ANY (SELECT id FROM item) AS b, id = ALL (VALUES (1), (NULL)) AS c FROM shop;
SELECT id, id <> ALL (SELECT id FROM item) AS a, id = ANY (SELECT id FROM item) AS b, id > ANY (SELECT NULL) AS c FROM shop;
SELECT id FROM shop WHERE town < ALL (SELECT name FROM item WHERE name IS NOT NULL) AND size > ANY (SELECT amount FROM sale);
SELECT id FROM shop WHERE size >= ALL (SELECT amount FROM sale WHERE sale.shop = id);
SELECT id FROM shop WHERE NOT size < ALL (SELECT amount FROM sale WHERE sale.shop = id);
SELECT id FROM shop WHERE (SELECT max(item) FROM sale WHERE sale.shop = id) IN (SELECT id FROM item);
SELECT id FROM shop WHERE id IN (SELECT id FROM item) AND (id IN (SELECT id FROM item) OR size > 10);

-- In every clause.
SELECT id FROM shop ORDER BY (SELECT count(*) FROM sale WHERE sale.shop = id) DESC, id;
SELECT DISTINCT (SELECT count(*) FROM sale WHERE sale.shop = id) AS x FROM shop ORDER BY (SELECT count(*) FROM sale WHERE sale.shop = id);
SELECT (SELECT count(*) FROM sale WHERE sale.shop = id) AS x, count(*) AS n FROM shop GROUP BY x;
SELECT (SELECT min(item) FROM sale WHERE sale.shop = id) AS x FROM shop GROUP BY (SELECT min(item) FROM sale WHERE sale.shop = id);
SELECT town, sum((SELECT count(*) FROM sale WHERE sale.shop = id)) AS x FROM shop GROUP BY town;
SELECT town, (SELECT count(*) FROM shop s WHERE s.town < shop.town) AS x FROM shop GROUP BY town;
SELECT town, (SELECT count(*) FROM sale WHERE sale.shop = id) AS x FROM shop GROUP BY town; -- fails: BINDER
SELECT town FROM shop GROUP BY town HAVING sum(size) > (SELECT sum(amount) / 2 FROM sale);
SELECT town FROM shop GROUP BY town HAVING count(size) IN (SELECT item FROM sale WHERE amount > 9.5);
SELECT town, (SELECT count(*) FROM sale WHERE amount < max(size)) AS x FROM shop GROUP BY town;
SELECT (SELECT max(size)) AS x FROM shop;
SELECT id FROM shop WHERE size = (SELECT max(size)); -- fails: BINDER
SELECT count(*) AS n, (SELECT count(*) FROM item) AS m FROM closed;
SELECT id, CASE WHEN id IN (SELECT id FROM item) THEN (SELECT name FROM item WHERE item.id = shop.id) ELSE town END AS x FROM shop;
SELECT id FROM shop WHERE id BETWEEN (SELECT min(id) FROM item) AND (SELECT max(id) FROM item) AND id IN ((SELECT 1), 3);
VALUES (1, 'a'), (2, 'c'), ((SELECT max(id) FROM item), 'b'), (3, (SELECT min(name) FROM item)), (5, NULL);
SELECT id, (SELECT max(x) FROM (VALUES (id), (size), (7)) v(x)) AS x FROM shop;
SELECT id FROM shop ORDER BY id LIMIT (SELECT 2);
SELECT * FROM range((SELECT 2));

-- In the conditions of joins.
SELECT s.id, i.id FROM shop s JOIN item i ON i.id = (SELECT max(item) FROM sale WHERE sale.shop = s.id);
SELECT s.id, i.id FROM shop s JOIN item i ON EXISTS (SELECT 1 FROM sale WHERE sale.shop = s.id AND item = i.id);
SELECT s.id, i.id FROM shop s LEFT JOIN item i ON i.id = (SELECT max(item) FROM sale WHERE sale.shop = s.id);
SELECT s.id, i.id FROM shop s LEFT JOIN item i ON i.id = s.id AND i.id IN (SELECT item FROM sale WHERE amount > 10);
SELECT s.id, i.id FROM shop s RIGHT JOIN item i ON i.id = s.id AND s.size > (SELECT min(size) FROM shop);
SELECT s.id, i.id FROM shop s FULL JOIN item i ON s.id = (SELECT max(sale.shop) FROM sale WHERE item = i.id);

-- In writes, which read the table as it was before.
CREATE TABLE stock (item INTEGER PRIMARY KEY, amount INTEGER);
INSERT INTO stock VALUES (1, (SELECT count(*) FROM sale)), ((SELECT max(id) FROM item), 0), (2, 5);
UPDATE stock SET amount = (SELECT sum(amount) FROM stock s WHERE s.item <= stock.item) WHERE item NOT IN (SELECT 1);
SELECT * FROM stock;
DELETE FROM stock WHERE amount > (SELECT avg(amount) FROM stock s WHERE s.item <> stock.item);
SELECT * FROM stock;
