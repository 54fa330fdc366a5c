-- DuckDB SQL. An application's event log, with a struct, two lists and a JSON column.
-- Set the scale first: SET VARIABLE scale = 1;

CREATE MACRO scaled(n) AS CAST(n * getvariable('scale') AS BIGINT);
CREATE MACRO draw(id, salt, lo, hi) AS lo + CAST(hash(CAST(id AS BIGINT) * 256 + salt) % CAST(hi - lo + 1 AS UBIGINT) AS BIGINT);
CREATE MACRO skewed(id, salt, n) AS CAST(floor(pow(draw(id, salt, 0, 999999999) / 1e9, 3) * n) AS BIGINT);

CREATE TABLE events AS
SELECT i AS event_id, TIMESTAMP '2025-05-01' + to_seconds(i * 2592000 // scaled(2000000)) AS seen,
  skewed(i, 1, scaled(200000)) AS user_id, ['view', 'click', 'search', 'cart', 'buy'][1 + skewed(i, 2, 5)] AS kind,
  draw(i, 3, 1, 9000) AS amount,
  CASE WHEN draw(i, 4, 0, 49) > 0 THEN {
    os: ['Android', 'iOS', 'Windows', 'macOS', 'Linux'][1 + skewed(i, 5, 5)], version: 10 + skewed(i, 6, 9), load_ms: draw(i, 7, 1, 9000),
    screen: {width: 320 + 40 * skewed(i, 8, 50), height: 480 + 40 * skewed(i, 9, 30)}
  } END AS device,
  ['tag-' || skewed(i, 20 + n, 400) FOR n IN range(draw(i, 10, 0, 6))] AS tags,
  [draw(i, 30 + n, 0, 1000) / 8 FOR n IN range(draw(i, 11, 1, 5))] AS scores,
  json_object(
    'page', '/item/' || skewed(i, 12, 50000), 'browser', ['Chrome', 'Safari', 'Firefox', 'Edge'][1 + skewed(i, 13, 4)],
    'campaign', CASE WHEN draw(i, 14, 0, 3) = 0 THEN json_object('source', 'source-' || skewed(i, 15, 30), 'cost', draw(i, 16, 1, 500)) END,
    'items', [draw(i, 40 + n, 1, 999) FOR n IN range(draw(i, 17, 0, 3))], 'duration', draw(i, 18, 0, 600)
  ) AS props
FROM range(scaled(2000000)) t(i);
