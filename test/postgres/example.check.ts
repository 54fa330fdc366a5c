import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import pg from 'pg';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { postgresTable } from '../../examples/postgres/postgres-table.js';
import type { ScanRequest } from '../../src/index.js';
import { arrays, openForTest } from '../support/database.js';

const connectionString = process.env.TEST_POSTGRES_URL;
if (!connectionString) throw new Error('Run this through scripts/with-postgres.sh, as npm run test:postgres does');

const EXAMPLE = new URL('../../examples/postgres/', import.meta.url);
const COLUMNS = { id: 'BIGINT', customer: 'INTEGER', placed: 'DATE', total: 'DECIMAL(10, 2)', state: 'VARCHAR' };

const server = new pg.Client({ connectionString });
const onServer = async (text: string): Promise<unknown[][]> => (await server.query({ text, rowMode: 'array' })).rows;
const SCANS = "FROM pg_stat_activity WHERE application_name = 'scan' AND state <> 'idle'";
const scanCount = async (): Promise<number> => (await onServer(`SELECT pid ${SCANS}`)).length;

beforeAll(async () => {
  await server.connect();
  await server.query(readFileSync(new URL('orders.sql', EXAMPLE), 'utf8'));
  await server.query('CREATE VIEW slow AS SELECT orders.* FROM orders, pg_sleep(600)');
});
afterAll(() => server.end());

/** A database with the table as `remote()`, and counts of what has left the server. */
async function openWith(table: string) {
  const db = await openForTest({ threads: 2 });
  const pool = new pg.Pool({ connectionString, application_name: 'scan' });
  onTestFinished(() => pool.end());
  const pulled = { rows: 0, columns: [] as string[] };
  const { scan } = postgresTable(pool, table, COLUMNS);
  db.createTableFunction('remote', {
    columns: COLUMNS,
    async *scan(request: ScanRequest) {
      for await (const rows of scan(request)) {
        pulled.rows += rows.length;
        if (rows.length > 0) pulled.columns = Object.keys(rows[0]);
        yield rows;
      }
    },
  });
  return { db, pool, pulled };
}

test('the example prints what PostgreSQL computes by itself', async () => {
  const expected = await onServer(`
    SELECT manager, count(*), sum(total)::float8
    FROM orders JOIN (VALUES (7, 'Ada'), (8, 'Ada'), (42, 'Grace')) accounts(customer, manager) USING (customer)
    WHERE date_trunc('month', placed) = '2024-03-01' GROUP BY 1 ORDER BY 1`);
  const program = [fileURLToPath(new URL('join.js', EXAMPLE)), connectionString];
  const env = { ...process.env, TZ: 'America/Los_Angeles' };
  const { stdout } = await promisify(execFile)(process.execPath, program, { env });
  expect(expected.length).toBe(2);
  expect(stdout).toBe(expected.map((row) => `${row.join(' ')}\n`).join(''));
});

test.each([
  ["placed BETWEEN '2024-03-01' AND '2024-03-31'", ['id', 'placed']],
  ['customer IN (7, 8) AND total > 19.99', ['id', 'customer', 'total']],
  ["state >= 'a' AND id <= 50000", ['id', 'state']],
  ["state IN ('Paid', 'it''s') AND placed IN ('2024-02-29', '2024-12-31')", ['id', 'placed', 'state']],
  ['state IS NULL AND total = 0.07', ['id', 'total', 'state']],
])('only the slice %s leaves the server', async (condition, columns) => {
  const { db, pool, pulled } = await openWith('orders');
  const [expected] = await onServer(`SELECT count(*)::float8, sum(id)::float8 FROM orders WHERE ${condition}`);
  expect(expected[0]).toBeGreaterThan(0);
  expect(await arrays(db, `SELECT count(*), sum(id) FROM remote() WHERE ${condition}`)).toEqual([expected]);
  expect([pulled, pool.idleCount]).toEqual([{ rows: expected[0], columns }, 1]);
});

test('a LIMIT fetches one batch, and ends the transaction', async () => {
  const { db, pulled } = await openWith('orders');
  expect(await db.rows('FROM remote() LIMIT 1')).toEqual([
    { id: 1, customer: 1, placed: new Date('2024-01-02'), total: 0.01, state: 'Paid' },
  ]);
  expect(pulled.rows).toBe(10_000);
  await expect.poll(scanCount, { timeout: 20_000 }).toBe(0);
});

test.each(['a signal', 'the server'])('%s ends a query that the server is busy with', async (who) => {
  const { db } = await openWith('slow');
  const controller = new AbortController();
  const outcome = db.rows('FROM remote()', [], { signal: controller.signal }).catch((error) => error.code);
  await vi.waitUntil(async () => (await onServer(`SELECT 1 ${SCANS} AND query LIKE 'FETCH%'`)).length > 0, 20_000);
  if (who === 'a signal') controller.abort({ code: 'ENOUGH' });
  else await onServer(`SELECT pg_terminate_backend(pid) ${SCANS}`);
  expect(await outcome).toBe(who === 'a signal' ? 'ENOUGH' : 'IO');
  await expect.poll(scanCount, { timeout: 20_000 }).toBe(0);
});

test("the server's error is the cause of an IO error", async () => {
  const { db } = await openWith('missing');
  await expect(db.rows('FROM remote()')).rejects.toMatchObject({ code: 'IO', cause: { code: '42P01' } });
});
