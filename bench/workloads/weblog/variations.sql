-- name: not_found
SELECT count(*) FROM requests WHERE status <> 200;

-- name: mean_visitor
SELECT avg(visitor), sum(status), count(*) FROM requests;

-- name: phrase_count
SELECT count(DISTINCT phrase) FROM requests;

-- name: top_phrases
SELECT phrase, count(*) AS n FROM requests WHERE phrase <> '' GROUP BY phrase ORDER BY n DESC, phrase LIMIT 10;

-- name: phrase_visitors
SELECT phrase, count(DISTINCT visitor) AS n FROM requests WHERE phrase <> '' GROUP BY phrase ORDER BY n DESC, phrase LIMIT 10;

-- name: visitor_minutes
SELECT visitor, minute(seen) AS m, count(*) AS n FROM requests GROUP BY ALL ORDER BY n DESC, visitor, m LIMIT 10;

-- name: item_pages
SELECT phrase, min(url), count(*) AS n FROM requests WHERE url LIKE '%/item/%' AND agent NOT LIKE '%Linux%' AND phrase <> ''
GROUP BY phrase ORDER BY n DESC, phrase LIMIT 10;

-- name: earliest_phrases
SELECT phrase FROM requests WHERE phrase <> '' ORDER BY seen, phrase LIMIT 10;

-- name: long_urls
SELECT place, avg(length(url)) AS mean, count(*) AS n FROM requests GROUP BY place HAVING n > 5000;

-- name: domains
SELECT regexp_replace(url, '^https?://(?:www\.)?([^/]+)/.*$', '\1') AS domain, count(*), min(url) FROM requests GROUP BY domain;

-- name: one_place
SELECT url, count(*) AS n FROM requests WHERE place = 3 AND seen >= '2025-05-08' AND seen < '2025-05-20' GROUP BY url ORDER BY n DESC, url LIMIT 10 OFFSET 100;

-- name: platforms
SELECT CASE WHEN agent ILIKE '%iphone%' OR agent ILIKE '%android%' THEN 'mobile' ELSE 'desktop' END AS kind, method, sum(bytes) FROM requests GROUP BY ALL;

-- name: latencies
SELECT date_trunc('hour', seen) AS hour, quantile_cont(millis, 0.95), max(millis) FROM requests GROUP BY hour;

-- name: page_numbers
SELECT split_part(url, '=', 2)::INTEGER AS page, count(*) FROM requests GROUP BY page;

-- name: sessions
SELECT count(*) FROM (SELECT seen - lag(seen) OVER (PARTITION BY visitor ORDER BY seen) AS gap FROM requests) WHERE gap IS NULL OR gap > INTERVAL 30 MINUTE;

-- name: by_address
SELECT count(*), max(total) FROM (SELECT address, sum(bytes) AS total, avg(millis) AS mean, max(status) AS worst FROM requests GROUP BY address) WHERE mean > 1 AND worst > 0;

-- name: five_keys
SELECT count(*), max(n) FROM (SELECT place, method, status, agent, bytes % 10, count(*) AS n FROM requests GROUP BY ALL);

-- name: came_back
SELECT count(DISTINCT visitor) FROM requests WHERE seen >= '2025-05-24' AND visitor IN (SELECT visitor FROM requests WHERE status = 500 AND seen < '2025-05-08');

-- name: daily_labels
SELECT strftime(seen, '%Y-%m-%d') AS day, count(*) FILTER (status >= 400), count(*) FROM requests GROUP BY day;

-- name: size_and_time
SELECT method, status, round(corr(bytes, millis), 6), round(stddev(millis), 6) FROM requests GROUP BY ALL;

-- name: status_shares
SELECT method, status, count(*) / sum(count(*)) OVER (PARTITION BY method) FROM requests GROUP BY 1, 2;

-- name: hourly_tails
SELECT hour(seen), quantile_cont(millis, 0.99) FROM requests GROUP BY 1;

-- name: shared_addresses
SELECT address, count(DISTINCT visitor) AS n FROM requests GROUP BY 1 ORDER BY n DESC, address LIMIT 10;

-- name: largest_replies
SELECT url, bytes, seen FROM requests WHERE status = 200 ORDER BY bytes DESC, request_id LIMIT 25;

-- name: sections
SELECT split_part(url, '/', 4) AS section, count(*), avg(millis) FROM requests GROUP BY 1;

-- name: phone_errors
SELECT seen::DATE, count(*) FILTER (status >= 500), count(*) FROM requests WHERE agent ILIKE '%iphone%' GROUP BY 1;

-- name: size_classes
SELECT floor(log2(bytes + 1)) AS class, count(*) FROM requests GROUP BY 1;

-- name: single_visits
SELECT count(*) FROM (SELECT visitor FROM requests GROUP BY 1 HAVING count(*) = 1);

-- name: landing_pages
SELECT url, count(*) AS n FROM (SELECT arg_min(url, request_id) AS url FROM requests WHERE place < 100 GROUP BY visitor) GROUP BY 1 ORDER BY n DESC,
  url LIMIT 10;

-- name: phrase_lengths
SELECT length(phrase), count(*) FROM requests WHERE phrase IS NOT NULL GROUP BY 1;

-- name: few_places
SELECT place, min(seen), max(seen), sum(bytes) FROM requests WHERE place IN (3, 77, 500, 1999) AND method <> 'GET' GROUP BY 1;

-- name: moving_load
SELECT minute, avg(n) OVER (ORDER BY minute ROWS 59 PRECEDING) FROM (SELECT date_trunc('minute', seen) AS minute, count(*) AS n FROM requests GROUP BY
  1);

-- name: failed_then_posted
SELECT count(DISTINCT visitor) FROM requests WHERE method = 'POST' AND visitor IN (SELECT visitor FROM requests WHERE status = 500);

-- name: agent_kinds
SELECT DISTINCT agent, method FROM requests WHERE status = 404;

-- name: deep_page
SELECT request_id, millis FROM requests ORDER BY millis, request_id LIMIT 20 OFFSET 5000;

-- name: last_urls
SELECT url FROM requests WHERE method = 'PUT' ORDER BY url DESC LIMIT 10;

-- name: builds
SELECT regexp_extract(agent, 'build (\d+)', 1)::INTEGER AS build, sum(bytes) FROM requests GROUP BY 1;

-- name: networks
SELECT address >> 16 AS network, count(*) AS n, max(millis) FROM requests GROUP BY 1 ORDER BY n DESC, network LIMIT 20;

-- name: one_afternoon
SELECT agent, count(*) AS n FROM requests WHERE seen BETWEEN '2025-05-02 12:00' AND '2025-05-02 18:00' GROUP BY 1 ORDER BY n DESC, agent LIMIT 10;

-- name: place_spread
SELECT place, stddev(millis), min(url), count(phrase) FROM requests GROUP BY 1;
