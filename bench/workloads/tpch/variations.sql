-- name: many_groups
SELECT l_partkey, l_linenumber, sum(l_quantity) AS quantity FROM lineitem
GROUP BY l_partkey, l_linenumber ORDER BY quantity DESC, l_partkey, l_linenumber LIMIT 10;

-- name: unfiltered_join
SELECT o_orderpriority, count(*) AS n, sum(l_extendedprice) AS price FROM lineitem JOIN orders ON o_orderkey = l_orderkey
GROUP BY o_orderpriority ORDER BY o_orderpriority;

-- name: star_by_text
SELECT p_brand, n_name, sum(l_quantity) AS quantity FROM lineitem
JOIN part ON p_partkey = l_partkey JOIN supplier ON s_suppkey = l_suppkey JOIN nation ON n_nationkey = s_nationkey
WHERE l_shipmode = 'AIR' GROUP BY p_brand, n_name ORDER BY p_brand, n_name;

-- name: two_column_join
SELECT count(*) AS n, sum(ps_supplycost) AS cost FROM lineitem
JOIN partsupp ON ps_partkey = l_partkey AND ps_suppkey = l_suppkey WHERE l_quantity < 20;

-- name: join_on_text
SELECT count(*) AS n FROM customer a JOIN customer b ON a.c_phone = b.c_phone AND a.c_name <= b.c_name;

-- name: distinct_counts
SELECT l_shipmode, count(DISTINCT l_suppkey) AS suppliers, count(DISTINCT l_shipdate) AS days FROM lineitem
GROUP BY l_shipmode ORDER BY l_shipmode;

-- name: whole_sort
SELECT o_orderkey, o_totalprice FROM orders ORDER BY o_totalprice, o_orderkey LIMIT 10 OFFSET 1499990;

-- name: text_sort
SELECT c_name, c_address FROM customer ORDER BY c_address, c_name LIMIT 10 OFFSET 100000;

-- name: or_filter
SELECT count(*) AS n, max(l_extendedprice) AS highest FROM lineitem WHERE l_quantity < 3 OR l_discount > 0.09 OR l_shipmode = 'FOB';

-- name: case_sums
SELECT year(l_shipdate) AS y, sum(CASE WHEN l_returnflag = 'R' THEN l_extendedprice ELSE 0 END) AS returned,
  avg(l_receiptdate - l_shipdate) AS days
FROM lineitem GROUP BY y ORDER BY y;

-- name: not_in
SELECT count(*) AS n FROM part WHERE p_partkey NOT IN (SELECT l_partkey FROM lineitem WHERE l_quantity > 48);

-- name: running_total
SELECT max(total) AS highest FROM (
  SELECT sum(o_totalprice) OVER (PARTITION BY o_custkey ORDER BY o_orderdate, o_orderkey) AS total FROM orders) AS totals;
