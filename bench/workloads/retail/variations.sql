-- name: brand_month
SELECT year, brand, sum(paid) AS total FROM shop_sales JOIN calendar USING (day_id) JOIN products USING (product_id)
WHERE month = 12 AND shelf = 'Shelf 7' GROUP BY ALL ORDER BY year, total DESC, brand LIMIT 100;

-- name: gold_averages
SELECT products.name, avg(quantity), avg(paid), avg(discount) FROM shop_sales JOIN shoppers USING (shopper_id) JOIN calendar USING (day_id)
JOIN products USING (product_id) WHERE tier = 'gold' AND year = 2021 GROUP BY 1 ORDER BY 1 LIMIT 100;

-- name: shelf_shares
SELECT department, shelf, sum(paid) AS total, sum(paid) * 100 / sum(sum(paid)) OVER (PARTITION BY department)
FROM web_sales JOIN products USING (product_id) JOIN calendar USING (day_id) WHERE day BETWEEN DATE '2023-02-01' AND DATE '2023-03-03' GROUP BY department, shelf;

-- name: heavy_refunders
WITH totals AS (SELECT shopper_id, shop_id, sum(amount) AS total FROM refunds JOIN calendar USING (day_id) WHERE year = 2022 GROUP BY ALL)
SELECT card, total FROM totals a JOIN shoppers USING (shopper_id) WHERE total > (SELECT avg(total) * 2 FROM totals b WHERE b.shop_id = a.shop_id);

-- name: both_in_spring
SELECT tier, country, count(*) FROM shoppers c
WHERE EXISTS (FROM shop_sales s JOIN calendar USING (day_id) WHERE s.shopper_id = c.shopper_id AND year = 2022 AND quarter = 2)
  AND NOT EXISTS (FROM web_sales w JOIN calendar USING (day_id) WHERE w.shopper_id = c.shopper_id AND year = 2022 AND quarter = 2) GROUP BY ALL;

-- name: quantity_bands
SELECT (SELECT avg(paid) FROM shop_sales WHERE quantity BETWEEN 1 AND 20), (SELECT avg(discount) FROM shop_sales WHERE quantity BETWEEN 21 AND 40),
  (SELECT count(*) FROM shop_sales WHERE quantity BETWEEN 41 AND 60), (SELECT count(DISTINCT paid) FROM shop_sales WHERE quantity > 95);

-- name: region_cube
SELECT shops.region, department, year, sum(paid), count(*) FROM shop_sales JOIN shops USING (shop_id) JOIN products USING (product_id)
JOIN calendar USING (day_id) GROUP BY CUBE (shops.region, department, year);

-- name: refund_delays
SELECT name, count(*), avg(r.day_id - s.day_id) FROM shop_sales s JOIN refunds r USING (product_id, basket) JOIN shops ON shops.shop_id = s.shop_id
JOIN calendar c ON c.day_id = r.day_id WHERE year = 2023 AND month = 8 GROUP BY name;

-- name: large_baskets
SELECT family_name, given_name, basket, n FROM (SELECT basket, shopper_id, count(*) AS n FROM shop_sales JOIN calendar USING (day_id)
  WHERE weekday = 'Saturday' AND year IN (2021, 2022) GROUP BY ALL) JOIN shoppers USING (shopper_id) WHERE n = 10;

-- name: top_by_department
SELECT department, brand, total FROM (SELECT department, brand, sum(quantity * paid) AS total FROM shop_sales JOIN products USING (product_id) GROUP BY ALL)
QUALIFY rank() OVER (PARTITION BY department ORDER BY total DESC) <= 3;

-- name: all_channels
SELECT town, sum(paid) FROM (SELECT shopper_id, day_id, paid FROM shop_sales UNION ALL SELECT shopper_id, day_id, paid FROM web_sales)
JOIN calendar USING (day_id) JOIN shoppers USING (shopper_id) JOIN addresses USING (address_id) WHERE year = 2020 AND region IN ('R1', 'R2') GROUP BY town;

-- name: month_over_month
SELECT shop_id, month_no, sum(paid) - lag(sum(paid)) OVER (PARTITION BY shop_id ORDER BY month_no) FROM shop_sales JOIN calendar USING (day_id)
GROUP BY shop_id, month_no;

-- name: stocked_and_sold
SELECT DISTINCT name, price FROM products JOIN stock USING (product_id) JOIN calendar USING (day_id) JOIN web_sales USING (product_id)
WHERE price BETWEEN 20 AND 21 AND on_hand BETWEEN 100 AND 500 AND day BETWEEN DATE '2021-03-01' AND DATE '2021-04-30';

-- name: either_profile
SELECT sum(quantity) FROM shop_sales JOIN shoppers USING (shopper_id) JOIN addresses USING (address_id) JOIN calendar USING (day_id)
WHERE year = 2021 AND ((tier = 'gold' AND region IN ('R3', 'R4') AND paid BETWEEN 100 AND 5000) OR (tier = 'new' AND region = 'R9' AND paid > 15000));

-- name: shoppers_by_country
SELECT country, count(DISTINCT shopper_id), count(DISTINCT product_id) FROM web_sales JOIN shoppers USING (shopper_id) GROUP BY country;

-- name: never_refunded
SELECT department, count(*), sum(paid) FROM shop_sales s JOIN products USING (product_id) LEFT JOIN refunds r USING (product_id, basket)
WHERE r.basket IS NULL AND s.shop_id = 4 GROUP BY department;

-- name: stock_swings
SELECT shop_id, max(on_hand) - min(on_hand), median(on_hand) FROM stock JOIN products USING (product_id) WHERE department = 'Department 2' GROUP BY shop_id;

-- name: first_purchases
SELECT year, count(*) FROM (SELECT shopper_id, min(day_id) AS day_id FROM shop_sales GROUP BY shopper_id) JOIN calendar USING (day_id) GROUP BY year;

-- name: dearest_lines
SELECT card, products.name, paid FROM shop_sales JOIN shoppers USING (shopper_id) JOIN products USING (product_id)
ORDER BY paid DESC, card, products.name LIMIT 50;

-- name: postcode_prefixes
SELECT left(postcode, 2) AS area, sum(paid) FROM web_sales JOIN shoppers USING (shopper_id) JOIN addresses USING (address_id) JOIN calendar USING (day_id)
WHERE (left(postcode, 1) IN ('1', '8') OR paid > 19000) AND year = 2022 AND quarter = 3 GROUP BY area;
