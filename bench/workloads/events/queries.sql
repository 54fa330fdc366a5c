-- name: plain_sum
SELECT sum(amount) FROM events;

-- name: field_sum
SELECT sum(device.load_ms) FROM events;

-- name: by_field
SELECT device.os, count(*), avg(device.screen.width) FROM events WHERE device.version >= 12 GROUP BY ALL ORDER BY 1;

-- name: by_struct
SELECT screen.width, screen.height, n FROM (SELECT device.screen, count(*) AS n FROM events GROUP BY ALL) ORDER BY n DESC, 1, 2 LIMIT 10;

-- name: top_tags
SELECT tag, count(*) AS n FROM events, unnest(tags) t(tag) GROUP BY tag ORDER BY n DESC, tag LIMIT 10;

-- name: tag_revenue
SELECT tag, sum(amount) AS total FROM (SELECT unnest(tags) AS tag, amount FROM events WHERE kind = 'buy') GROUP BY tag ORDER BY total DESC, tag LIMIT 10;

-- name: has_tag
SELECT kind, count(*) FROM events WHERE list_contains(tags, 'tag-7') GROUP BY kind ORDER BY kind;

-- name: first_tag
SELECT tags[1] AS tag, len(tags) AS length, count(*) AS n FROM events GROUP BY ALL ORDER BY n DESC, tag, length LIMIT 10;

-- name: high_scores
SELECT kind, sum(len(list_filter(scores, lambda s: s > 100))) FROM events GROUP BY kind ORDER BY kind;

-- name: score_totals
SELECT max(list_sum([s * amount FOR s IN scores])), min(list_sort(scores)[1]) FROM events;

-- name: journeys
SELECT path[1] AS first, path[-1] AS last, count(*) FROM (SELECT list(kind ORDER BY event_id) AS path FROM events GROUP BY user_id) GROUP BY ALL ORDER BY 1, 2;

-- name: by_property
SELECT props ->> 'browser' AS browser, count(*) FROM events GROUP BY browser ORDER BY browser;

-- name: campaigns
SELECT props ->> '$.campaign.source' AS source, sum((props ->> '$.campaign.cost')::INTEGER) AS cost FROM events GROUP BY source ORDER BY cost DESC, source LIMIT 10;

-- name: long_visits
SELECT count(*), sum(json_array_length(props, '$.items')) FROM events WHERE (props ->> 'duration')::INTEGER > 540;
