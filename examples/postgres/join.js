// Joins one month of a table in PostgreSQL to rows that live here. Only that month, in three columns, leaves the server.
//
//   psql "$URL" -f examples/postgres/orders.sql
//   node examples/postgres/join.js "$URL"
import { open } from 'morseldb';
import pg from 'pg';
import { postgresTable } from './postgres-table.js';

const [connectionString] = process.argv.slice(2);
if (!connectionString) throw new Error('Give the URL of the PostgreSQL database');

const pool = new pg.Pool({ connectionString });
const db = await open();

const columns = { id: 'BIGINT', customer: 'INTEGER', placed: 'DATE', total: 'DECIMAL(10, 2)', state: 'VARCHAR' };
db.createTableFunction('orders', postgresTable(pool, 'orders', columns));

const accounts = [
  { customer: 7, manager: 'Ada' },
  { customer: 8, manager: 'Ada' },
  { customer: 42, manager: 'Grace' },
];
await db.insert('accounts', accounts, { create: true });

const rows = await db.rows(`
  SELECT manager, count(*) AS orders, sum(total) AS revenue
  FROM orders() JOIN accounts USING (customer)
  WHERE placed >= DATE '2024-03-01' AND placed < DATE '2024-04-01'
  GROUP BY manager ORDER BY manager`);
for (const { manager, orders, revenue } of rows) console.log(manager, orders, revenue);

await Promise.all([db.close(), pool.end()]);
