-- DuckDB SQL. A year of trades and quotes, and the tree of accounts that referred each other.
-- Set the scale first: SET VARIABLE scale = 1;

CREATE MACRO scaled(n) AS CAST(n * getvariable('scale') AS BIGINT);
CREATE MACRO draw(id, salt, lo, hi) AS lo + CAST(hash(CAST(id AS BIGINT) * 256 + salt) % CAST(hi - lo + 1 AS UBIGINT) AS BIGINT);

-- No two quotes have the same time, so each trade has just one that is nearest.
CREATE TABLE quotes AS
SELECT draw(i, 1, 1, 500) AS symbol, TIMESTAMP '2025-01-01' + to_seconds(i * 31536000 // scaled(1000000)) AS quoted,
  draw(i, 2, 100, 99999) AS cents
FROM range(scaled(1000000)) t(i);

CREATE TABLE trades AS
SELECT draw(i, 3, 1, 500) AS symbol, TIMESTAMP '2025-01-01' + to_seconds(draw(i, 4, 0, 31535999)) AS traded,
  ['Amsterdam', 'Frankfurt', 'London', 'Madrid', 'Milan', 'Paris', 'Stockholm', 'Zurich'][draw(i, 5, 1, 8)] AS venue,
  draw(i, 6, 1, 1000) AS shares
FROM range(scaled(2000000)) t(i);

CREATE TABLE referrals AS
SELECT draw(i, 7, i // 2, i - 1) AS referrer, i AS account FROM range(1, scaled(1000000) + 1) t(i);
