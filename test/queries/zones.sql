-- Time zones. DuckDB's client prints a TIMESTAMPTZ in a zone of its own, so queries give text.
CREATE TABLE changes (zone VARCHAR, instant TIMESTAMPTZ);
INSERT INTO changes VALUES
  ('America/New_York', '2024-03-10 07:00:00+00'), ('America/New_York', '2024-11-03 06:00:00+00'),
  ('America/Santiago', '2023-09-03 04:00:00+00'), ('America/Santiago', '2023-04-02 03:00:00+00'),
  ('Australia/Lord_Howe', '2024-04-06 15:00:00+00'), ('Australia/Lord_Howe', '2024-10-05 15:30:00+00');
CREATE TABLE t AS
  SELECT zone, instant + to_hours(24 * d) + to_microseconds(us) AS a, instant - INTERVAL 50 HOUR AS b
  FROM changes, (VALUES (-30), (-1), (0), (1)) days(d), (VALUES (-1800000000), (-1), (0), (4500000000)) steps(us);
INSERT INTO t VALUES ('UTC', NULL, NULL), (NULL, '1975-06-01 12:00:00+00', '1965-06-01 12:00:00+00');

-- A zone for each row, in a session that is in UTC.
SELECT zone, a::VARCHAR, a AT TIME ZONE zone AS local, (a::TIMESTAMP AT TIME ZONE zone)::VARCHAR AS back FROM t;
SELECT a::VARCHAR, (a::TIMESTAMP || ' ' || zone)::TIMESTAMPTZ::VARCHAR AS named FROM t WHERE zone IS NOT NULL;
SELECT zone, a::VARCHAR, time_bucket(INTERVAL 1 DAY, a, zone)::VARCHAR AS d, time_bucket(INTERVAL 2 MONTH, a, zone)::VARCHAR AS m,
  time_bucket(INTERVAL 5 HOUR, a, zone)::VARCHAR AS h FROM t;
SELECT z, timezone(z, TIMESTAMPTZ '2024-07-01 12:00:00+00') AS local
FROM unnest(['UTC+3', 'GMT-0800', 'GMT+05:30', 'Etc/GMT+3', 'asia/kolkata', 'PST', 'EST5EDT', NULL]) zones(z);
SELECT y, timezone('Europe/Dublin', make_timestamptz(y, 1, 15, 12, 0, 0)) AS winter, timezone('Europe/Dublin', make_timestamptz(y, 7, 15, 12, 0, 0)) AS summer
FROM unnest([1, 1700, 1900, 1916, 1970, 2038, 2499, 2501, 9999, 290000]) years(y);
SELECT (TIMESTAMPTZ 'infinity' AT TIME ZONE 'Asia/Tokyo')::VARCHAR AS a, (TIMESTAMP '-infinity' AT TIME ZONE 'Asia/Tokyo')::VARCHAR AS b;
SELECT a AT TIME ZONE 'Asia/Atlantis' FROM t; -- fails: CONVERSION
SELECT time_bucket(INTERVAL 1 DAY, a, zone || '?') FROM t; -- fails: CONVERSION
SELECT TIMESTAMPTZ '294247-01-10 04:00:00+00' AT TIME ZONE 'Asia/Tokyo'; -- fails: CONVERSION
SELECT TRY_CAST(x AS TIMESTAMPTZ)::VARCHAR AS a FROM unnest(['2024-07-01 12:00:00 Nowhere', '2024-07-01 12:00:00 Asia/Tokyo', '2024-07-01 12:00:00']) v(x);
SELECT TIMESTAMP '2024-07-01 12:00:00 Asia/Tokyo' AS a, DATE '2024-07-01 23:00:00 US/Pacific' AS b;
SELECT (a - INTERVAL '1 month 3 hours')::VARCHAR AS a, date_sub('month', a, b - INTERVAL 27 DAY) AS months FROM t;
SET TimeZone = 'Mars/Olympus'; -- fails: BINDER
SET Calendar = 'gregorian';

SET TimeZone = 'America/New_York';
CREATE VIEW casts AS
  SELECT a::VARCHAR AS a, a::TIMESTAMP AS local, a::DATE AS d, a::TIMESTAMP_S AS s, a::TIMETZ::VARCHAR AS z,
    (a AT TIME ZONE 'UTC')::TIMESTAMPTZ::VARCHAR AS from_local, (a AT TIME ZONE 'UTC')::VARCHAR::TIMESTAMPTZ::VARCHAR AS from_text,
    a::DATE::TIMESTAMPTZ::VARCHAR AS from_date, [{'x': a}]::VARCHAR AS nested, [a]::DATE[] AS dates, to_json({'x': a})::VARCHAR AS json,
    strftime(a, '%c %z %Z') AS printed
  FROM t;
CREATE VIEW parts AS
  SELECT a::VARCHAR AS a, year(a) AS y, dayofyear(a) AS d, hour(a) AS h, minute(a) AS m, dayname(a) AS n, last_day(a) AS l, julian(a) AS j,
    epoch(a) AS e, epoch_ms(a) AS ms, date_part('epoch', a) AS named, timezone(a) AS z, extract(timezone_hour FROM a) AS zh, timezone_minute(a) AS zm,
    date_trunc('month', a)::VARCHAR AS tm, date_trunc('day', a)::VARCHAR AS td, date_trunc('hour', a)::VARCHAR AS th,
    date_trunc('minute', a)::VARCHAR AS tmin, time_bucket(INTERVAL 1 DAY, a)::VARCHAR AS bucket
  FROM t;
CREATE VIEW sums AS
  SELECT a::VARCHAR AS a, (a + INTERVAL 1 DAY)::VARCHAR AS d, (a - INTERVAL 1 DAY)::VARCHAR AS e, (a + INTERVAL 25 HOUR)::VARCHAR AS h,
    (a + INTERVAL '1 month 1 hour')::VARCHAR AS m, (a - INTERVAL '1 month 1 day 1 hour')::VARCHAR AS n, a - b AS ahead, b - a AS behind,
    a - b::DATE AS mixed, age(a, b) AS age, date_diff('hour', b, a) AS hours, date_diff('day', b, a) AS days, date_sub('day', b, a) AS whole,
    date_diff('minute', b::TIMESTAMP, a) AS minutes
  FROM t;
FROM casts;
FROM parts;
FROM sums;

-- Comparisons that mix the types, which indexes and block ranges must not get wrong.
CREATE TABLE local (moment TIMESTAMP PRIMARY KEY, day DATE);
INSERT INTO local SELECT moment, moment::DATE FROM range(TIMESTAMP '2024-03-09', TIMESTAMP '2024-03-12', INTERVAL 90 MINUTE) r(moment);
SELECT count(*) FROM local WHERE moment >= TIMESTAMPTZ '2024-03-10 07:00:00+00';
SELECT moment FROM local WHERE moment IN (TIMESTAMPTZ '2024-03-10 07:00:00+00', TIMESTAMPTZ '2024-03-10 05:00:00+00');
SELECT count(*) FROM local WHERE day = TIMESTAMPTZ '2024-03-11 04:00:00+00';
SELECT count(*) FROM local WHERE day < TIMESTAMPTZ '2024-03-11 02:00:00+00';
SELECT count(*) FROM t WHERE a >= DATE '2024-03-10' AND a < '2024-11-03 01:00:00';
SELECT moment FROM local JOIN t ON moment = a;
SELECT count(*) FROM t x JOIN t y ON x.a - y.a BETWEEN INTERVAL 1 DAY AND INTERVAL 2 DAY;
SELECT count(*) FROM t x JOIN t y ON date_diff('day', x.a, y.a) BETWEEN 1 AND 2 WHERE x.zone = 'America/New_York';
SELECT a::VARCHAR, count(*) OVER (ORDER BY a RANGE INTERVAL 1 DAY PRECEDING) AS n FROM t WHERE hour(a) > 3;
SELECT mad(a) AS d, median(a)::VARCHAR AS m, avg(a)::VARCHAR AS a FROM unnest([TIMESTAMPTZ '2024-03-09', TIMESTAMPTZ '2024-03-12']) v(a);
SELECT count(*) FROM range(hour(TIMESTAMPTZ '2024-03-10 12:00:00+00'));

SELECT d::VARCHAR FROM generate_series(TIMESTAMPTZ '2024-03-09', TIMESTAMPTZ '2024-03-12', INTERVAL 1 DAY) s(d);
SELECT d::VARCHAR FROM range(TIMESTAMPTZ '2024-11-03 03:00', TIMESTAMPTZ '2024-11-03', INTERVAL '-1 hour') s(d);
SELECT len(generate_series(TIMESTAMPTZ '1924-01-01', TIMESTAMPTZ '2024-07-01', INTERVAL 1 DAY)) AS n;
SELECT year(x) AS y, decade(x) AS d, date_sub('era', x, TIMESTAMPTZ '2000-01-01') AS e FROM (VALUES (TIMESTAMPTZ '0144-03-15 (BC)')) v(x);
SELECT make_timestamptz(2024, 3, 10, 2, 30, 0)::VARCHAR AS a, make_timestamptz(2024, 14, 35, 25, 0, 0.5, 'Asia/Tokyo')::VARCHAR AS b, make_timestamptz(5)::VARCHAR AS c;
SELECT strptime('2024-07-01 Europe/Berlin', '%Y-%m-%d %Z')::VARCHAR AS a, strptime('2024-07-01 +0530', '%Y-%m-%d %z')::VARCHAR AS b,
  strptime('2024-07-01', ['%Y-%m-%d %Z', '%Y-%m-%d'])::VARCHAR AS c, try_strptime('2024 Nowhere', '%Y %Z')::VARCHAR AS d;

-- The clocks of Santiago skip midnight, and those of Lord Howe move by half an hour.
SET TIME ZONE 'America/Santiago';
FROM casts;
FROM parts;
FROM sums;
SET TimeZone TO 'Australia/Lord_Howe';
FROM casts;
FROM parts;
FROM sums;

SET TimeZone = 'Asia/Kolkata';
CREATE TABLE times (x TIME WITH TIME ZONE);
INSERT INTO times VALUES ('12:00:00+03'), ('11:00:00+02'), ('23:30:00.25-05:30'), ('00:00:00+15:59:59'), ('24:00:00-1559'), ('08:00:00'), (TIME '01:00:00'), (NULL);
SELECT x::VARCHAR AS text FROM times ORDER BY x;
SELECT x::VARCHAR AS x, x::TIME AS t, hour(x) AS h, nanosecond(x) AS n, epoch(x) AS e, epoch_ms(x) AS ms, timezone(x) AS z, date_part('timezone_minute', x) AS m,
  (x + INTERVAL 2 HOUR)::VARCHAR AS later, (x - INTERVAL 13 HOUR)::VARCHAR AS earlier, (DATE '2024-01-01' + x)::VARCHAR AS instant,
  (x AT TIME ZONE 'Asia/Tokyo')::VARCHAR AS tokyo, timezone(INTERVAL '-1 hour', x)::VARCHAR AS west, timetz_byte_comparable(x) AS bits
FROM times WHERE hour(x) < 24;
SELECT '12:00:00+16'::TIMETZ; -- fails: CONVERSION
SELECT '12:00:00+3'::TIMETZ; -- fails: CONVERSION
SELECT typeof(current_time) AS a, timezone(get_current_time()) AS b, current_localtimestamp() = now()::TIMESTAMP AS c, current_date = now()::DATE AS d,
  ago(INTERVAL 1 DAY) = transaction_timestamp() - INTERVAL 1 DAY AS e;
SELECT name, utc_offset, is_dst FROM pg_timezone_names() WHERE name IN ('UTC', 'Asia/Tokyo', 'America/Phoenix');

-- Weeks, nanoseconds and words in strptime, and the rarer functions of times and intervals.
SELECT y, w, strptime(y || ' ' || w || ' 3', '%Y %U %w') AS u, strptime(y || ' ' || w || ' 0', '%Y %W %w') AS m, strptime(y || ' ' || w || ' 7', '%G %V %u') AS v
FROM range(2019, 2025) years(y), unnest([1, 30, 53]) weeks(w);
SELECT strptime('30', '%W') AS a, strptime('2021', '%G') AS b, strptime('2021 10 3 5', '%Y %W %m %d') AS c, strptime('-infinity', '%Y')::VARCHAR AS d,
  strptime('1 123456789', '%d %n') AS e;
SELECT f, try_strptime('12 11', '%Y %V') AS a, try_strptime('12 11', '%G %W') AS b, try_strptime('12 11', '%U %W') AS c, try_strptime('12 11', '%U %j') AS d,
  try_strptime('54', '%U') AS e FROM range(1) r(f);
SELECT p, date_trunc(p, i) AS cut FROM unnest(['decade', 'isoyear', 'quarter', 'week', 'day', 'hour', 'ms']) parts(p),
  unnest([INTERVAL '34 years 5 months 17 days 03:04:05.678912', INTERVAL '-14 months 9 days -90 minutes']) intervals(i);
SELECT normalized_interval(i) AS n FROM unnest([INTERVAL '45 days 30 hours', INTERVAL '-1 hour', INTERVAL '1 year']) intervals(i);
SELECT time_bucket(INTERVAL 7 MINUTE, TIME '12:34') AS a, time_bucket(INTERVAL 1 HOUR, TIME '00:04', INTERVAL 10 MINUTE) AS b,
  time_bucket(INTERVAL 1 DAY, TIMESTAMP '2024-01-01', TIMESTAMP 'infinity') AS c, make_date({'day': 2, 'year': 2024, 'month': 1}) AS d,
  nanosecond(make_timestamp_ns(-5)) AS e, TIME '11:' AS f, INTERVAL '1:30:' AS g;
