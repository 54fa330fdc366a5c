CREATE TABLE accounts (id INTEGER PRIMARY KEY, balance INTEGER CHECK (balance < 1000), kind VARCHAR DEFAULT 'new');
INSERT INTO accounts VALUES (1, 10, 'old'), (2, 20, 'old'), (3, 30, 'old'), (4, 40, 'old'), (5, 50, 'old');
CREATE TABLE moves (id INTEGER, amount INTEGER);
INSERT INTO moves VALUES (1, 5), (2, -20), (4, NULL), (6, 60), (7, -1), (NULL, -1);

MERGE INTO accounts a USING moves m ON a.id = m.id
  WHEN MATCHED AND balance + amount = 0 THEN DELETE
  WHEN MATCHED AND amount IS NULL THEN DO NOTHING
  WHEN MATCHED THEN UPDATE SET balance = balance + amount
  WHEN NOT MATCHED AND amount > 0 THEN INSERT (id, balance) VALUES (id, amount)
  WHEN NOT MATCHED BY SOURCE AND id = 3 THEN UPDATE SET kind = DEFAULT, balance = (SELECT max(amount) FROM moves WHERE id > a.id);
FROM accounts ORDER BY id;

MERGE INTO accounts USING (VALUES (1, 1, 'x'), (8, 8, 'y')) s(id, b, k) USING (id) WHEN MATCHED THEN UPDATE WHEN NOT MATCHED THEN INSERT *;
WITH s AS (SELECT 'z' AS kind, unnest([3, 9]) AS id)
  MERGE INTO accounts USING s USING (id) WHEN MATCHED THEN UPDATE BY NAME WHEN NOT MATCHED BY TARGET THEN INSERT BY NAME;
FROM accounts ORDER BY id;

MERGE INTO accounts USING (FROM range(3, 9) r(id)) USING (id) WHEN NOT MATCHED BY SOURCE THEN DELETE;
FROM accounts ORDER BY id;

-- A failure leaves every row as it was.
MERGE INTO accounts USING (VALUES (3), (4), (5), (6), (3)) s(id) USING (id) WHEN MATCHED THEN DELETE; -- fails: CONSTRAINT
MERGE INTO accounts USING (VALUES (3), (20), (20)) s(id) USING (id) WHEN NOT MATCHED THEN INSERT (id) VALUES (id); -- fails: CONSTRAINT
MERGE INTO accounts USING moves USING (id) WHEN MATCHED THEN UPDATE SET balance = amount * 100; -- fails: CONSTRAINT
MERGE INTO accounts USING moves USING (id) WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN ERROR 'no ' || id; -- fails: CONSTRAINT
MERGE INTO accounts USING moves USING (id) WHEN NOT MATCHED THEN INSERT (id) VALUES (balance); -- fails: BINDER
MERGE INTO accounts USING moves USING (id) WHEN NOT MATCHED THEN INSERT; -- fails: BINDER
MERGE INTO accounts USING moves USING (id) WHEN NOT MATCHED THEN DELETE; -- fails: SYNTAX
MERGE INTO accounts USING moves USING (id) WHEN MATCHED THEN DELETE WHEN MATCHED THEN DELETE; -- fails: SYNTAX
FROM accounts ORDER BY id;

-- A table without a key, a condition that is no equality, and a table that is its own source
MERGE INTO moves USING (SELECT 4 AS edge) ON id > edge WHEN MATCHED THEN UPDATE SET amount = edge WHEN NOT MATCHED THEN INSERT DEFAULT VALUES;
MERGE INTO moves USING (SELECT 40 AS edge) ON id > edge WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT DEFAULT VALUES;
MERGE INTO moves t USING moves s ON t.id = s.id + 1 WHEN MATCHED THEN UPDATE SET amount = s.amount WHEN NOT MATCHED THEN INSERT VALUES (s.id + 1, 0);
FROM moves ORDER BY ALL;

-- Subqueries in every place, a struct, a generated column and a sequence
CREATE SEQUENCE stamps;
CREATE TABLE parts (k INTEGER PRIMARY KEY, v INTEGER, s STRUCT(a INTEGER), doubled AS (v * 2), stamp INTEGER DEFAULT nextval('stamps'));
INSERT INTO parts (k, v, s) VALUES (1, 1, {'a': 1}), (2, 2, NULL);
MERGE INTO parts USING range(2) x(i) ON k = i
  WHEN MATCHED AND EXISTS (FROM parts other WHERE other.k > i) THEN UPDATE SET v = (SELECT count(*) FROM parts), s = {'a': 7}
  WHEN NOT MATCHED THEN INSERT (k, v) VALUES (i + 100, (SELECT max(v) + 1 FROM parts));
MERGE INTO parts USING (SELECT 1 AS k) x ON false WHEN NOT MATCHED BY SOURCE THEN UPDATE SET v = v + 1 WHEN NOT MATCHED THEN DO NOTHING;
MERGE INTO parts USING (SELECT 1 AS k WHERE false) USING (k) WHEN NOT MATCHED BY SOURCE AND k = 2 THEN DELETE WHEN NOT MATCHED THEN ERROR;
SELECT k, v, s.a, doubled, stamp FROM parts ORDER BY k;
