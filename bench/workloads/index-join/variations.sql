-- name: prefix_only
-- params: SELECT s, s + 20 FROM (SELECT draw(i, 40, 1, scaled(200000) - 20) AS s FROM range(10) t(i))
SELECT count(*) AS n, max(r.amount) AS highest FROM alerts a JOIN readings r ON r.site = a.site AND r.taken < a.since
WHERE a.id >= ? AND a.id < ?;

-- name: by_primary_key
-- params: SELECT s, s + 2000 FROM (SELECT draw(i, 41, 1, scaled(200000) - 2000) AS s FROM range(10) t(i))
SELECT count(*) AS n, sum(r.amount) AS total FROM alerts a JOIN readings r ON r.id = a.since WHERE a.id >= ? AND a.id < ?;

-- name: three_tables
-- params: SELECT s, s + 500 FROM (SELECT draw(i, 42, 1, scaled(200000) - 500) AS s FROM range(10) t(i))
SELECT count(*) AS n, sum(b.c3) AS total FROM alerts a
JOIN readings r ON r.site = a.site AND r.sensor = a.sensor JOIN t2 b ON b.c3 = r.amount
WHERE a.id >= ? AND a.id < ?;

-- name: latest_reading
-- params: SELECT s, s + 1000 FROM (SELECT draw(i, 43, 1, scaled(200000) - 1000) AS s FROM range(10) t(i))
SELECT a.id, (SELECT max(r.taken) FROM readings r WHERE r.site = a.site AND r.sensor = a.sensor) AS latest
FROM alerts a WHERE a.id >= ? AND a.id < ?;

-- name: top_matches
-- params: SELECT s, s + 1000 FROM (SELECT draw(i, 44, 1, scaled(200000) - 1000) AS s FROM range(10) t(i))
SELECT a.id, r.id AS reading, r.amount FROM alerts a JOIN readings r ON r.site = a.site AND r.sensor = a.sensor
WHERE a.id >= ? AND a.id < ? ORDER BY r.amount DESC, a.id, r.id LIMIT 10;
