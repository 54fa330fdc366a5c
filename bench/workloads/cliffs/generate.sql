-- DuckDB SQL. Plain tables, on which a quadratic plan or a slow function shows at once.
-- Set the scale first: SET VARIABLE scale = 1;

CREATE MACRO scaled(n) AS CAST(n * getvariable('scale') AS BIGINT);

CREATE TABLE big AS SELECT i::INT id,(i*7919%1000003)::INT x,(i%1000)::INT g,(i*31%100000)::INT h,((i*7919%1000003)/7)::DOUBLE d,'user'||(i*7919%1000003)||'@host'||(i%977)||'.example.com/path/'||i s
FROM range(scaled(1000000)) r(i);

CREATE TABLE a AS SELECT i::INT id,(i*7919%1000003)::INT x,(i%4)::INT g,CASE WHEN i%1000=0 THEN NULL ELSE i::INT END n
FROM range(scaled(20000)) r(i);

CREATE TABLE b AS SELECT i::INT id,(i*20)::INT lo,(i*20+19)::INT hi,(i%4)::INT g,(i*104729%1000003)::INT y
FROM range(scaled(20000)) r(i);

CREATE TABLE longs AS SELECT i::INT id,repeat('abcdefghij',500)||(i*7919%10007) s
FROM range(scaled(10000)) r(i);
