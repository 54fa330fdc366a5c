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

-- name: method_matrix
SELECT method, status, count(*), sum(bytes), max(millis) FROM requests GROUP BY ALL;

-- name: quiet_hours
SELECT hour(seen) AS h, count(DISTINCT address) AS n FROM requests WHERE status = 500 GROUP BY 1 ORDER BY n, h LIMIT 5;

-- name: cart_hosts
SELECT split_part(url, '/', 3) AS host, count(*) AS n, avg(bytes) FROM requests WHERE url LIKE '%/cart/%' GROUP BY 1 ORDER BY n DESC, host LIMIT 20;

-- name: heavy_addresses
SELECT address, sum(bytes) AS total FROM requests GROUP BY 1 HAVING total > 50000000 ORDER BY total DESC, address LIMIT 100;

-- name: visit_spans
SELECT count(*), avg(epoch(last - first)) FROM (SELECT min(seen) AS first, max(seen) AS last FROM requests GROUP BY visitor HAVING count(*) > 3);

-- name: phone_share
SELECT seen::DATE AS day, avg((agent LIKE '%iPhone%' OR agent LIKE '%Android%')::INTEGER) FROM requests GROUP BY 1;

-- name: slow_and_large
SELECT request_id, url, millis FROM requests WHERE bytes > 1900000 AND millis > 890 ORDER BY millis DESC, request_id LIMIT 30;

-- name: phrase_places
SELECT phrase, count(DISTINCT place) AS n FROM requests WHERE phrase IS NOT NULL GROUP BY 1 ORDER BY n DESC, phrase LIMIT 15;

-- name: millis_histogram
SELECT floor(millis / 25) * 25 AS bin, count(*) FROM requests WHERE method = 'GET' GROUP BY 1;

-- name: new_visitors
SELECT first_day, count(*) FROM (SELECT min(seen)::DATE AS first_day FROM requests GROUP BY visitor) GROUP BY 1;

-- name: above_place_mean
SELECT count(*) FROM requests JOIN (SELECT place, avg(millis) AS mean FROM requests GROUP BY 1) USING (place) WHERE millis > 1.9 * mean;

-- name: upper_agents
SELECT upper(left(agent, 8)) AS family, count(*), min(place) FROM requests GROUP BY 1;

-- name: searched_never_bought
SELECT count(*) FROM (SELECT visitor FROM requests WHERE phrase IS NOT NULL EXCEPT SELECT visitor FROM requests WHERE method = 'PUT');

-- name: top_of_places
SELECT place, request_id FROM requests WHERE place < 50 QUALIFY row_number() OVER (PARTITION BY place ORDER BY bytes DESC, request_id) <= 3;

-- name: error_rates
SELECT place, count(*) FILTER (status >= 400) / count(*) AS rate FROM requests GROUP BY 1 HAVING count(*) > 500 ORDER BY rate DESC, place LIMIT 10;

-- name: one_request
SELECT * FROM requests WHERE request_id = (SELECT max(request_id) FROM requests);

-- name: weekly_agents
SELECT date_trunc('week', seen) AS week, count(DISTINCT agent), median(bytes) FROM requests GROUP BY 1;

-- name: address_classes
SELECT address >> 24 AS class, status, count(*) FROM requests GROUP BY ALL;

-- name: help_pages
SELECT count(*), count(DISTINCT url) FROM requests WHERE starts_with(url, 'https://shop1') AND contains(url, '/help/') AND status <> 304;

-- name: size_and_speed
SELECT method, round(corr(bytes, millis), 12), round(regr_slope(millis, bytes), 15), var_samp(millis) FROM requests GROUP BY 1;
