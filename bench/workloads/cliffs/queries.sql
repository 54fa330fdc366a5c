-- name: range_join
SELECT count(*) FROM a JOIN b ON a.x BETWEEN b.lo AND b.hi;

-- name: band_join
SELECT count(*) FROM a p JOIN a q ON q.x>p.x AND q.x<p.x+50;

-- name: or_null_join
SELECT count(*) FROM a JOIN b ON a.n=b.id OR (a.n IS NULL AND b.id IS NULL);

-- name: correlated_not_in
SELECT count(*) FROM a WHERE x NOT IN (SELECT y FROM b WHERE b.g=a.g);

-- name: correlated_all
SELECT count(*) FROM a WHERE x>=ALL (SELECT y FROM b WHERE b.g=a.g);

-- name: skew_semi_left
SELECT count(*) FROM a WHERE EXISTS (FROM big WHERE big.g%4=a.g AND big.id<100000);

-- name: win_varying_median
SELECT sum(w::DOUBLE)::BIGINT FROM (SELECT median(x) OVER (ORDER BY id ROWS BETWEEN x%5000 PRECEDING AND CURRENT ROW) w FROM a);

-- name: exists_inequality
SELECT count(*) FROM a WHERE EXISTS (FROM b WHERE b.lo>a.x+500000);

-- name: exists_uncorrelated
SELECT EXISTS (FROM big p JOIN big q USING (g) WHERE p.id<300000);

-- name: char_walk
SELECT count(*) FROM range(1,50000) r(i) WHERE substring(repeat('abcdefghij',5000),i,1)='a';

-- name: regexp_prefix
SELECT count(*) FROM big WHERE regexp_matches(s,'^user12');

-- name: upper_unicode
SELECT max(upper(s||'é')) FROM big;

-- name: limit_zero
SELECT * FROM (SELECT sum(i) FROM range(3000000000) r(i)) LIMIT 0;
