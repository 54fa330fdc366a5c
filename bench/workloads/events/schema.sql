CREATE TABLE events (
  event_id BIGINT, seen TIMESTAMP, user_id INTEGER, kind VARCHAR, amount INTEGER,
  device STRUCT(os VARCHAR, version INTEGER, load_ms INTEGER, screen STRUCT(width INTEGER, height INTEGER)),
  tags VARCHAR[], scores DOUBLE[], props JSON
);
