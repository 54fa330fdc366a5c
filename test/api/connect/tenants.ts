import { expect } from 'vitest';
import { openForTest } from '../../support/database.js';

/** Every name and value that schema `shop` must not learn of has this in it. */
export const HIDDEN = /secret/i;

/** The schema `shop`, and what its owner has put there that leans on the rest. */
const SHOP = `
  CREATE SCHEMA shop;
  CREATE TABLE shop.items (id INTEGER PRIMARY KEY, name VARCHAR);
  CREATE TABLE shop.parents (id INTEGER PRIMARY KEY);
  INSERT INTO shop.items VALUES (1, 'bolt'), (2, 'nut');
  INSERT INTO shop.parents VALUES (1), (2);
  CREATE INDEX by_name ON shop.items (name);
  CREATE SEQUENCE shop.numbers;
  CREATE TYPE shop.mood AS ENUM ('ok');
  CREATE SCHEMA secret_schema;
  CREATE SEQUENCE secret_schema.secret_numbers;
  CREATE MACRO secret_rate(x) AS x * 2;
  CREATE TABLE secret_orders (id INTEGER PRIMARY KEY, tenant VARCHAR, note VARCHAR DEFAULT 'secret default');
  INSERT INTO secret_orders VALUES (1, 'shop', '10'), (2, 'shop', '20');
  CREATE TABLE secret_children (secret_id INTEGER REFERENCES shop.parents);
  INSERT INTO secret_children VALUES (1);
  CREATE TABLE shop.leaning (
    id INTEGER DEFAULT nextval('secret_schema.secret_numbers'),
    ordered INTEGER REFERENCES secret_orders,
    CHECK (secret_rate(id) > 0));
  CREATE VIEW shop.orders AS SELECT id, note FROM secret_orders WHERE tenant = 'shop';
  CREATE MACRO secret_schema.upper(x) AS x;
  CREATE MACRO shop.shout(x) AS secret_schema.upper(x);
  CREATE MACRO shop.twice(x) AS x * 2;
  CREATE MACRO shop.peek() AS (SELECT max(note) FROM secret_orders);
  CREATE MACRO shop.peek_rows() AS TABLE FROM main.secret_orders`;

/** What one database has and the other has not. The names are those that the statements ask for, or nearly. */
const OTHERS = `
  INSERT INTO secret_orders SELECT i, 'secret tenant', 'secret ' || i % 7 FROM range(3, 5000) r(i);
  CREATE SCHEMA other;
  CREATE TABLE other.t (secret_column INTEGER PRIMARY KEY);
  CREATE TABLE t (secret_column INTEGER);
  CREATE TABLE itemz (secret_column INTEGER);
  CREATE TEMP TABLE scratch (secret_column INTEGER);
  INSERT INTO other.t VALUES (1);
  INSERT INTO t VALUES (1);
  CREATE INDEX i ON t (secret_column);
  CREATE VIEW v AS SELECT 'secret' AS secret_column;
  CREATE SEQUENCE s;
  CREATE SEQUENCE other.s;
  CREATE TYPE e AS ENUM ('secret');
  CREATE MACRO m() AS 'secret';
  CREATE MACRO other.m() AS 'secret';
  CREATE MACRO tm() AS TABLE SELECT 'secret';
  COMMENT ON TABLE t IS 'secret';
  SET VARIABLE x = 'secret';
  PREPARE p AS SELECT 'secret'`;

export async function openTenants({ hasOthers = true, ...options } = {}) {
  const db = await openForTest(options, hasOthers ? `${SHOP}; ${OTHERS}` : SHOP);
  if (!hasOthers) return db;
  db.register('data.csv', new TextEncoder().encode('secret_column\nsecret\n'));
  // It stays open for as long as the database is held.
  db.neighbour = db.connect();
  await db.neighbour.exec("CREATE TEMP TABLE scratch AS SELECT 'secret'; CREATE TEMP TABLE secret_temp (n INTEGER)");
  return db;
}

export function fails(call, code, text = '') {
  return expect(call).rejects.toMatchObject({ code, message: expect.stringContaining(text) });
}
