-- For PostgreSQL: the table that join.js reads.
CREATE TABLE orders AS
SELECT n::bigint AS id,
       n % 100 AS customer,
       DATE '2024-01-01' + n % 366 AS placed,
       (n % 5000 / 100.0)::numeric(10, 2) AS total,
       (ARRAY['open', 'Paid', 'sent', NULL])[n % 7 % 4 + 1] AS state
FROM generate_series(1, 200000) n;
