-- name: summary
SELECT count(*) AS n, min(started) AS earliest, max(started) AS latest, min(fare) AS cheapest, max(distance) AS farthest,
  avg(delay) AS delay, count(rating) AS rated
FROM trips;

-- name: weekday_by_hour
SELECT dayofweek(started) AS d, hour(started) AS h, avg(minutes) AS minutes FROM trips GROUP BY d, h ORDER BY d, h;

-- name: buckets
SELECT CASE WHEN distance < 1 THEN 'short' WHEN distance < 5 THEN 'medium' ELSE 'long' END AS reach, count(*) AS n
FROM trips GROUP BY reach ORDER BY reach;

-- name: by_host
SELECT split_part(referrer, '/', 3) AS host, count(*) AS n FROM trips GROUP BY host ORDER BY host;

-- name: typed_search
SELECT station, count(*) AS n FROM trips WHERE lower(station) LIKE '%n 12%' GROUP BY station ORDER BY station;

-- name: menu
SELECT DISTINCT city, station FROM trips ORDER BY city, station LIMIT 50;

-- name: one_rider
SELECT started, station, fare FROM trips WHERE rider = (SELECT min(rider) FROM trips) ORDER BY started, fare;

-- name: monthly_riders
SELECT date_trunc('month', started) AS month, count(DISTINCT rider) AS riders FROM trips GROUP BY month ORDER BY month;

-- name: above_average
SELECT city, count(*) AS n FROM trips t WHERE minutes > (SELECT avg(minutes) FROM trips WHERE station = t.station)
GROUP BY city ORDER BY city;

-- name: subtotals
SELECT city, vehicle, sum(minutes) AS minutes FROM trips GROUP BY ROLLUP (city, vehicle) ORDER BY city, vehicle;

-- name: longest_by_station
SELECT station, distance FROM trips WHERE vehicle = 'cargo'
QUALIFY row_number() OVER (PARTITION BY station ORDER BY distance DESC) <= 2;

-- name: points
SELECT started, distance, fare, city FROM trips WHERE delay = 100;
