-- name: as_of_by_symbol
SELECT venue, sum(shares * cents) FROM trades t ASOF JOIN quotes q ON t.symbol = q.symbol AND traded >= quoted GROUP BY venue ORDER BY venue;

-- name: as_of
SELECT count(*), sum(cents) FROM trades ASOF LEFT JOIN quotes ON traded >= quoted;

-- name: walk
WITH RECURSIVE reached(account, depth) AS (
  SELECT 0, 0 UNION ALL SELECT r.account, depth + 1 FROM reached JOIN referrals r ON referrer = reached.account
)
SELECT depth, count(*) FROM reached GROUP BY depth ORDER BY depth;

-- name: walk_distinct
WITH RECURSIVE reached(account) AS (SELECT 0 UNION SELECT r.account FROM reached JOIN referrals r ON referrer = reached.account)
SELECT count(*), sum(account) FROM reached;

-- name: pivot
PIVOT trades ON venue USING sum(shares) GROUP BY symbol ORDER BY symbol;

-- name: local_days
SELECT CAST(traded AT TIME ZONE 'UTC' AT TIME ZONE 'Europe/Berlin' AS DATE) AS day, count(*), sum(shares) FROM trades GROUP BY day ORDER BY day;

-- name: local_buckets
SELECT epoch(time_bucket(INTERVAL 1 DAY, traded AT TIME ZONE 'UTC', 'America/New_York')) AS day, sum(shares) FROM trades GROUP BY day ORDER BY day;
