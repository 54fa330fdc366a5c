CREATE TABLE shop (id INTEGER, town VARCHAR, size INTEGER);
INSERT INTO shop VALUES (1, 'Ayr', 10), (2, 'Ayr', NULL), (3, 'Bath', 30), (NULL, 'Bath', 5), (5, NULL, 10), (5, NULL, 10);
CREATE TABLE sale (shop INTEGER, item INTEGER, amount DECIMAL(6, 2));
CREATE INDEX sale_shop ON sale (shop);
INSERT INTO sale VALUES (1, 1, 9.5), (1, 2, 20), (3, 2, NULL), (NULL, 1, 1), (7, 3, 10), (1, NULL, 10);
CREATE TABLE item (id INTEGER PRIMARY KEY, name VARCHAR);
INSERT INTO item VALUES (1, 'pen'), (2, 'ink'), (4, NULL);
CREATE TABLE closed (id INTEGER);

SELECT * FROM shop WHERE EXISTS (SELECT 1 FROM sale WHERE sale.shop = shop.id);
SELECT * FROM shop WHERE NOT EXISTS (SELECT * FROM sale WHERE sale.shop = id);
SELECT * FROM shop WHERE NOT NOT EXISTS (SELECT * FROM sale WHERE sale.shop = id);
SELECT * FROM shop WHERE EXISTS (SELECT 1 FROM sale WHERE sale.shop = id AND amount > size);
SELECT * FROM shop WHERE NOT EXISTS (SELECT 1 FROM sale WHERE amount > size);
SELECT * FROM shop WHERE NOT EXISTS (SELECT 1 FROM sale WHERE size > 5);
SELECT * FROM shop WHERE EXISTS (SELECT 1 FROM sale WHERE sale.shop = id OR amount = size);
SELECT * FROM shop WHERE EXISTS (SELECT 1 WHERE size = 10);
SELECT * FROM shop a WHERE NOT EXISTS (SELECT 1 FROM shop b WHERE b.town = a.town AND b.size > a.size);
SELECT * FROM shop WHERE EXISTS (SELECT 1 FROM item WHERE id = 4);
SELECT * FROM shop WHERE EXISTS (SELECT 1 FROM closed);
SELECT * FROM shop WHERE NOT EXISTS (SELECT 1 FROM closed WHERE closed.id = shop.id);
SELECT * FROM shop s WHERE EXISTS (SELECT 1 FROM sale JOIN item ON item.id = sale.item AND sale.shop = s.id WHERE name = 'pen');
SELECT * FROM shop s WHERE EXISTS (SELECT 1 FROM sale LEFT JOIN item ON item.id = sale.item WHERE name IS NULL AND sale.shop = s.id);

-- What does and does not change whether there is a row.
SELECT id FROM shop WHERE EXISTS (SELECT DISTINCT item FROM sale WHERE sale.shop = id ORDER BY 1 LIMIT 1);
SELECT id FROM shop WHERE EXISTS (SELECT item, count(*) FROM sale WHERE sale.shop = id GROUP BY item);
SELECT id FROM shop WHERE EXISTS (SELECT id FROM sale ORDER BY size);
SELECT id FROM shop WHERE EXISTS (SELECT count(*) FROM closed);
SELECT id FROM shop WHERE EXISTS (SELECT 1 FROM sale LIMIT 0);
SELECT id FROM shop WHERE EXISTS (SELECT 1 FROM sale OFFSET 6);
SELECT id FROM shop WHERE EXISTS (SELECT DISTINCT item FROM sale LIMIT 1 OFFSET 4);
SELECT id FROM shop WHERE EXISTS (VALUES (1));

-- As a value.
SELECT NOT EXISTS (SELECT 1 FROM sale WHERE sale.shop = id) AS idle, count(*) FROM shop GROUP BY idle, 1;
SELECT * FROM shop WHERE size = 5 OR EXISTS (SELECT 1 FROM sale WHERE sale.shop = id);
SELECT * FROM shop WHERE NOT EXISTS (SELECT 1 FROM sale WHERE sale.shop = id) OR EXISTS (SELECT 1 FROM item WHERE item.id = shop.id);
SELECT id, EXISTS (SELECT 1 FROM sale WHERE sale.shop = id) AS sells, NOT EXISTS (SELECT 1 FROM closed) AS is_open FROM shop;
SELECT CASE WHEN EXISTS (SELECT 1 FROM sale WHERE sale.shop = id) THEN town END AS selling FROM shop;
SELECT EXISTS (SELECT 1 FROM sale) AS a, EXISTS (SELECT 1 FROM closed) AS b;
SELECT id FROM shop ORDER BY EXISTS (SELECT 1 FROM sale WHERE sale.shop = id), id;
SELECT sum(CASE WHEN EXISTS (SELECT 1 FROM sale WHERE sale.shop = id) THEN size END) AS total FROM shop;
SELECT id, count(*) FROM shop GROUP BY id HAVING EXISTS (SELECT 1 FROM sale WHERE sale.shop = id) OR count(*) > 1;
SELECT id, NOT EXISTS (SELECT 1 FROM sale WHERE sale.shop = id) AS idle FROM shop GROUP BY id;
SELECT EXISTS (SELECT 1 FROM sale WHERE sale.shop = id) AS sells, count(*) FROM shop GROUP BY sells;
SELECT EXISTS (SELECT 1 FROM sale WHERE sale.shop = id) AS sells, count(*) FROM shop GROUP BY 1 HAVING sells;
SELECT town FROM shop GROUP BY town HAVING EXISTS (SELECT 1 FROM sale WHERE sale.shop = id); -- fails: BINDER

-- Nested.
SELECT * FROM shop s WHERE EXISTS (
  SELECT 1 FROM sale WHERE sale.shop = s.id AND NOT EXISTS (SELECT 1 FROM item WHERE item.id = sale.item));
SELECT * FROM shop s WHERE NOT EXISTS (
  SELECT 1 FROM sale WHERE sale.shop = s.id AND (size = 30 OR EXISTS (SELECT 1 FROM item WHERE item.id = sale.item)));
SELECT * FROM shop s WHERE EXISTS (SELECT 1 FROM (SELECT * FROM sale WHERE sale.shop = s.id) WHERE item = 1);

-- IN.
SELECT * FROM shop WHERE id IN (SELECT count(*) FROM sale GROUP BY item);
SELECT * FROM shop WHERE id IN (SELECT item + 1 FROM sale WHERE amount >= size GROUP BY item);
SELECT * FROM shop WHERE id IN (SELECT count(*) FROM sale WHERE amount >= size GROUP BY item);
SELECT * FROM shop WHERE id IN (SELECT item FROM sale WHERE amount >= size ORDER BY 1 LIMIT 1);
SELECT * FROM shop WHERE id IN (SELECT sale.shop FROM sale);
SELECT * FROM shop WHERE size IN (SELECT amount FROM sale) AND town = 'Ayr';
SELECT * FROM shop WHERE id + 1 IN (SELECT item FROM sale WHERE amount >= size);
SELECT * FROM shop WHERE id IN (SELECT sale.shop FROM sale GROUP BY 1 HAVING count(*) > 1);
SELECT * FROM shop WHERE id IN (SELECT id FROM item ORDER BY id DESC LIMIT 2);
SELECT * FROM shop WHERE id IN (SELECT id FROM closed);
SELECT * FROM shop WHERE id IN (SELECT NULL);
SELECT * FROM shop WHERE 10 IN (SELECT size FROM sale);
SELECT * FROM shop WHERE id IN (SELECT size - 9 FROM sale);
SELECT * FROM shop WHERE id IN (SELECT DISTINCT item FROM sale WHERE amount >= size);
SELECT * FROM shop WHERE id IN (SELECT sale.shop FROM sale WHERE item IN (SELECT id FROM item WHERE name = 'pen'));
SELECT * FROM shop WHERE id IN (SELECT * FROM item); -- fails: BINDER
SELECT * FROM shop WHERE id NOT IN (SELECT sale.shop FROM sale);

-- Correlation that no join on plain conditions can stand for.
SELECT id FROM shop WHERE EXISTS (SELECT 1 FROM sale WHERE sale.shop = id HAVING count(*) > 1);
SELECT id FROM shop WHERE EXISTS (SELECT 1 FROM sale WHERE sale.shop = id OFFSET 1);
SELECT id FROM shop s WHERE EXISTS (SELECT 1 FROM sale LEFT JOIN item ON item.id = s.id WHERE name IS NULL);
SELECT id FROM shop s WHERE EXISTS (SELECT 1 FROM item LEFT JOIN (SELECT s.size AS x) ON false WHERE x IS NULL);
SELECT id FROM shop s WHERE 10 IN (SELECT size FROM sale ORDER BY 1 LIMIT 1);
SELECT id FROM shop s WHERE EXISTS (SELECT 1 FROM sale WHERE EXISTS (SELECT 1 FROM item WHERE item.id = s.id));
SELECT id FROM shop s WHERE EXISTS (SELECT 1 FROM range(s.id));
SELECT id FROM shop s WHERE EXISTS (SELECT 1 FROM sale LIMIT s.id); -- fails: BINDER
SELECT id FROM shop s WHERE 1 IN (VALUES (s.id));
SELECT town FROM shop GROUP BY town HAVING EXISTS (SELECT 1 FROM sale WHERE amount = max(size));
SELECT EXISTS (SELECT max(size) FROM sale GROUP BY item) AS found FROM shop;
SELECT size AS area FROM shop WHERE EXISTS (SELECT 1 FROM sale WHERE amount = area);

-- The nearer column wins, so this is a lateral reference and no plain correlation.
SELECT id FROM shop WHERE EXISTS (SELECT 1 FROM item, (SELECT 1 FROM sale WHERE sale.item = id));

-- In FROM.
SELECT * FROM (SELECT town, size * 2 AS twice FROM shop) WHERE twice > 10;
SELECT t.a, size FROM (SELECT id, size FROM shop) AS t(a);
SELECT * FROM (SELECT * FROM (SELECT id + 1 AS x FROM shop) WHERE x > 2) WHERE x < 6;
SELECT * FROM (SELECT id FROM shop ORDER BY id LIMIT 3) WHERE id > 1;
SELECT * FROM (SELECT town, count(*) AS n FROM shop GROUP BY town) WHERE n = 2 AND town > 'B';
SELECT * FROM (SELECT count(*) AS n FROM shop) WHERE false;
SELECT * FROM (SELECT count(*) AS n FROM closed), (SELECT max(id) AS top FROM item);
SELECT id, total FROM shop JOIN (SELECT sale.shop AS id, sum(amount) AS total FROM sale GROUP BY 1) USING (id);
SELECT a, b FROM (SELECT id AS a, id AS b FROM item) WHERE a = b ORDER BY b, a;
SELECT * FROM (SELECT 1 AS a, 2 AS a, 3 AS A, 4 AS a_1);
SELECT id, id_1 FROM (SELECT * FROM shop, item);
SELECT * FROM (SELECT 1 AS a, 2 AS b) t(b);
SELECT * FROM (SELECT 1) t(a, b); -- fails: BINDER
SELECT size FROM (SELECT id FROM shop); -- fails: BINDER
