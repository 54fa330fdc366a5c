-- US flights of 2008 (Bureau of Transportation Statistics), as packaged by vega-datasets.

CREATE TABLE routes (origin VARCHAR, destination VARCHAR, flights INTEGER, PRIMARY KEY (origin, destination));
CREATE TABLE airports (
  iata VARCHAR PRIMARY KEY, name VARCHAR, city VARCHAR, state VARCHAR, country VARCHAR, latitude DOUBLE, longitude DOUBLE
);
COPY routes FROM 'node_modules/vega-datasets/data/flights-airport.csv' (HEADER);
COPY airports FROM 'node_modules/vega-datasets/data/airports.csv' (HEADER);

-- The busiest round trips: each route is joined to its return route on both columns, and then to its two airports.
SELECT there.origin, a.city AS origin_city, there.destination, b.city AS destination_city,
  there.flights AS outbound, back.flights AS inbound, there.flights + back.flights AS total
FROM routes there
JOIN routes back ON back.origin = there.destination AND back.destination = there.origin
JOIN airports a ON a.iata = there.origin
JOIN airports b ON b.iata = there.destination
WHERE there.origin < there.destination
ORDER BY total DESC, there.origin
LIMIT 10;

EXPLAIN ANALYZE
SELECT there.origin, a.city AS origin_city, there.destination, b.city AS destination_city,
  there.flights AS outbound, back.flights AS inbound, there.flights + back.flights AS total
FROM routes there
JOIN routes back ON back.origin = there.destination AND back.destination = there.origin
JOIN airports a ON a.iata = there.origin
JOIN airports b ON b.iata = there.destination
WHERE there.origin < there.destination
ORDER BY total DESC, there.origin
LIMIT 10;
