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

-- name: repeat_buyers
SELECT visits, count(*) FROM (SELECT shopper_id, count(DISTINCT basket) AS visits FROM shop_sales GROUP BY 1) GROUP BY 1;

-- name: town_takings
SELECT town, sum(paid) AS total FROM web_sales JOIN shoppers USING (shopper_id) JOIN addresses USING (address_id) GROUP BY town ORDER BY total DESC,
  town LIMIT 20;

-- name: away_from_home
SELECT s.region, count(*), avg(paid) FROM shop_sales JOIN shops s USING (shop_id) JOIN shoppers USING (shopper_id) JOIN addresses a USING (address_id)
  WHERE a.region <> s.region AND quantity > 80 GROUP BY 1;

-- name: refund_rates
SELECT department, count(r.amount) / count(*) FROM shop_sales s LEFT JOIN refunds r USING (product_id, basket) JOIN products USING (product_id) GROUP
  BY 1;

-- name: weekly_changes
SELECT week_no, total - lag(total) OVER (ORDER BY week_no) FROM (SELECT week_no, sum(paid) AS total FROM shop_sales JOIN calendar USING (day_id) GROUP
  BY 1);

-- name: price_deciles
SELECT decile, sum(quantity) FROM web_sales JOIN (SELECT product_id, ntile(10) OVER (ORDER BY price, product_id) AS decile FROM products) USING
  (product_id) GROUP BY 1;

-- name: unsold_stock
SELECT count(*), sum(on_hand) FROM stock ANTI JOIN (SELECT product_id FROM web_sales WHERE quantity = 100) USING (product_id) WHERE shop_id = 2;

-- name: bought_together
SELECT pa.department, pb.department, count(*) FROM web_sales a JOIN web_sales b ON a.basket = b.basket AND a.product_id < b.product_id JOIN products
  pa ON pa.product_id = a.product_id JOIN products pb ON pb.product_id = b.product_id WHERE a.quantity > 90 GROUP BY ALL;

-- name: median_baskets
SELECT year, median(total::DOUBLE) FROM (SELECT basket, min(day_id) AS day_id, sum(paid) AS total FROM shop_sales GROUP BY 1) JOIN calendar USING
  (day_id) GROUP BY 1;

-- name: mail_hosts
SELECT split_part(email, '@', 2) AS host, count(DISTINCT shopper_id), sum(amount) FROM refunds JOIN shoppers USING (shopper_id) GROUP BY 1;

-- name: late_in_december
SELECT shipped.weekday, count(*) FROM web_sales JOIN calendar sold USING (day_id) JOIN calendar shipped ON shipped.day_id = shipped_day_id WHERE
  sold.month = 12 AND shipped.year > sold.year GROUP BY 1;

-- name: stock_value
SELECT month_no, sum(on_hand * price) FROM stock JOIN products USING (product_id) JOIN calendar USING (day_id) GROUP BY 1;

-- name: channels_by_day
SELECT coalesce(s.day_id, w.day_id), s.total, w.total FROM (SELECT day_id, sum(paid) AS total FROM shop_sales GROUP BY 1) s FULL JOIN (SELECT day_id,
  sum(paid) AS total FROM web_sales GROUP BY 1) w ON s.day_id = w.day_id;

-- name: lapsed_shoppers
SELECT count(*) FROM (SELECT shopper_id FROM web_sales JOIN calendar USING (day_id) WHERE year = 2020 EXCEPT SELECT shopper_id FROM web_sales JOIN
  calendar USING (day_id) WHERE year = 2024);

-- name: above_own_mean
SELECT shop_id, count(*) FROM web_sales w WHERE paid > (SELECT 1.9 * avg(paid) FROM web_sales WHERE product_id = w.product_id) GROUP BY 1;

-- name: tier_sets
SELECT tier, shop_id, sum(paid), count(*) FROM web_sales JOIN shoppers USING (shopper_id) GROUP BY GROUPING SETS ((tier), (shop_id), (tier, shop_id));

-- name: blurb_search
SELECT brand, sum(quantity) AS sold FROM shop_sales JOIN products USING (product_id) WHERE blurb LIKE '%abc%' GROUP BY 1 ORDER BY sold DESC, brand
  LIMIT 10;

-- name: discount_links
SELECT shop_id, corr(quantity, discount), stddev(paid) FROM shop_sales GROUP BY 1;

-- name: last_counts
SELECT count(*), sum(on_hand) FROM (FROM stock WHERE product_id < 4000 QUALIFY row_number() OVER (PARTITION BY product_id, shop_id ORDER BY day_id
  DESC) = 1);

-- name: one_family
SELECT given_name, day, name, paid FROM shop_sales JOIN shoppers USING (shopper_id) JOIN calendar USING (day_id) JOIN products USING (product_id)
  WHERE family_name = 'Family71';

-- name: tier_quarters
SELECT tier, year, quarter, sum(paid), count(DISTINCT shop_id) FROM web_sales JOIN shoppers USING (shopper_id) JOIN calendar USING (day_id) GROUP BY ALL;

-- name: brand_leaders
SELECT department, arg_max(brand, (total, brand)), max(total) FROM (SELECT department, brand, sum(quantity) AS total FROM shop_sales JOIN products
  USING (product_id) GROUP BY ALL) GROUP BY 1;

-- name: sold_below_price
SELECT shelf, count(*), avg(price * quantity - paid) FROM shop_sales JOIN products USING (product_id) WHERE paid < price * quantity / 2 GROUP BY 1;

-- name: quick_refunds
SELECT s.shop_id, count(*), sum(amount) FROM shop_sales s JOIN refunds r USING (product_id, basket) WHERE r.day_id - s.day_id <= 7 GROUP BY 1;

-- name: web_only_shoppers
SELECT country, count(*) FROM shoppers WHERE shopper_id IN (SELECT shopper_id FROM web_sales WHERE quantity > 95)
  AND NOT EXISTS (FROM refunds WHERE refunds.shopper_id = shoppers.shopper_id) GROUP BY 1;

-- name: running_takings
SELECT shop_id, month_no, sum(sum(paid)) OVER (PARTITION BY shop_id ORDER BY month_no) FROM shop_sales JOIN calendar USING (day_id) GROUP BY 1, 2;

-- name: basket_sizes
SELECT lines, count(*) FROM (SELECT basket, count(paid) AS lines FROM shop_sales GROUP BY 1) GROUP BY 1;

-- name: weekend_share
SELECT region, sum(paid) FILTER (weekday IN ('Saturday', 'Sunday')) / sum(paid) FROM shop_sales JOIN shops USING (shop_id) JOIN calendar USING (day_id) GROUP BY 1;

-- name: empty_shelves
SELECT year, month, count(*) FROM stock JOIN calendar USING (day_id) JOIN products USING (product_id) WHERE on_hand < 5 AND department = 'Department 3' GROUP BY ALL;

-- name: best_towns
SELECT town, region, sum(paid - discount) AS net FROM web_sales JOIN shoppers USING (shopper_id) JOIN addresses USING (address_id) GROUP BY ALL ORDER BY net DESC, town, region LIMIT 25;

-- name: year_on_year
WITH yearly AS (SELECT product_id, year, sum(quantity) AS sold FROM shop_sales JOIN calendar USING (day_id) GROUP BY ALL)
SELECT count(*), max(b.sold - a.sold) FROM yearly a JOIN yearly b USING (product_id) WHERE a.year = 2021 AND b.year = 2022 AND b.sold > a.sold * 1.5;

-- name: channel_gap
SELECT product_id, coalesce(s.n, 0) - coalesce(w.n, 0) AS gap FROM (SELECT product_id, count(*) AS n FROM shop_sales WHERE shop_id = 3 GROUP BY 1) s
  FULL JOIN (SELECT product_id, count(*) AS n FROM web_sales WHERE shop_id = 3 GROUP BY 1) w USING (product_id) ORDER BY gap DESC, product_id LIMIT 50;

-- name: paid_percentiles
SELECT shop_id, quantile_disc(paid, 0.1), quantile_disc(paid, 0.9) FROM web_sales GROUP BY 1;

-- name: slow_shipping
SELECT c.year, s.month, count(*) FROM web_sales w JOIN calendar c ON c.day_id = w.day_id JOIN calendar s ON s.day_id = w.shipped_day_id WHERE s.year > c.year GROUP BY ALL;

-- name: namesakes
SELECT given_name, family_name, count(*) AS n, min(email) FROM shoppers GROUP BY ALL ORDER BY n DESC, given_name, family_name LIMIT 20;

-- name: missing_values
SELECT count(*) - count(day_id), count(*) - count(shopper_id), count(*) FILTER (paid IS NULL AND quantity IS NULL), max(discount) FROM shop_sales;

-- name: gold_departments
SELECT department, count(DISTINCT shopper_id) FROM shop_sales JOIN shoppers USING (shopper_id) JOIN products USING (product_id) WHERE tier = 'gold' AND quantity > 50 GROUP BY 1;

-- name: stock_by_sets
SELECT shop_id, quarter, grouping(shop_id, quarter), avg(on_hand) FROM stock JOIN calendar USING (day_id) GROUP BY GROUPING SETS ((shop_id), (quarter), ());

-- name: second_visits
SELECT avg(gap), count(*) FROM (SELECT day_id - lag(day_id) OVER (PARTITION BY shopper_id ORDER BY day_id) AS gap FROM (SELECT DISTINCT shopper_id, day_id FROM web_sales));

-- name: one_card
SELECT day, count(*), sum(paid) FROM shop_sales JOIN calendar USING (day_id) WHERE shopper_id = (SELECT max(shopper_id) FROM shoppers WHERE card LIKE 'CARD-AB%') GROUP BY 1;
