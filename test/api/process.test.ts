import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { openOracle } from '../support/oracle.js';

const root = fileURLToPath(new URL('../..', import.meta.url));
const node = (...args) => spawnSync(process.execPath, args, { cwd: root, encoding: 'utf8', timeout: 60_000 });
const program = (code) =>
  node(
    '--expose-gc',
    '--input-type=module',
    '-e',
    `import { open } from 'morseldb'; const db = await open({ threads: 2 }); ${code}`,
  );

test.each([
  ['an idle database', "console.log('done')"],
  [
    'a query on workers, which is waited for',
    "await db.ready; await db.rows('SELECT sum(i) FROM range(50000000) r(i)'); console.log('done')",
  ],
  ['a stream that is left', "await db.ready; await db.stream('FROM range(1000000000000)').next(); console.log('done')"],
  ['a watch', "db.watch('SELECT 1', () => console.log('done'))"],
])('the process ends by itself after %s', (_, code) => {
  expect(program(code)).toMatchObject({ status: 0, stdout: 'done\n', stderr: '' });
});

test('a stream and a snapshot that are dropped give their memory back', () => {
  const { stdout } = program(`
    await db.exec('CREATE TABLE t AS FROM range(500000)');
    await (async () => { db.snapshot(); await db.stream('FROM t').next(); })();
    await db.exec('DROP TABLE t');
    for (let tries = 0; tries < 500 && db.memory().used > 0; tries++) { gc(); await new Promise((resolve) => setTimeout(resolve, 10)); }
    console.log(db.memory().used);`);
  expect(stdout).toBe('0\n');
});

test('the command prints each result, and fails on an error', () => {
  const { status, stdout, stderr } = node(
    'dist/cli.js',
    "CREATE TABLE t (n INT); BEGIN; INSERT INTO t VALUES (10) RETURNING n; COMMIT; SELECT 'a' AS text; FROM u",
  );
  expect(stdout).toMatch(/^ n\n-+\n10\n.*text\n-+\na\n/s);
  expect([status, stderr]).toEqual([1, expect.stringContaining('Unknown table "u". Did you mean "t"?')]);
});

test("the example prints DuckDB's busiest round trips, and a batched index join on both columns", async () => {
  const { status, stdout } = node('dist/cli.js', '-f', 'examples/round-trips.sql');
  const routes = `'${root}/node_modules/vega-datasets/data/flights-airport.csv'`;
  const oracle = await (
    await openOracle()
  ).runAndReadAll(`SELECT a.origin, a.destination, a.count + b.count FROM ${routes} a, ${routes} b
    WHERE a.origin = b.destination AND a.destination = b.origin AND a.origin < a.destination ORDER BY 3 DESC LIMIT 10`);
  const printed = stdout
    .split('\n')
    .slice(2, 12)
    .map((line) => line.split('|').map((cell) => cell.trim()));
  expect([status, printed.map((cells) => [cells[0], cells[2], cells[6]])]).toEqual([0, oracle.getRowsJson()]);
  expect(stdout).toMatch(/IndexNestedLoopJoin inner, batched by 1024, routes by primary key \[[^,]+, [^,]+\]/);
});
