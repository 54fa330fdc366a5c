import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { main } from '../../src/cli/main.js';
import { progressText } from '../../src/cli/progress-bar.js';
import { serve } from '../io/http/server.js';
import { folderWith } from '../support/files.js';

const lines = (...each) => `${each.join('\n')}\n`;
const ENDLESS = 'FROM range(1_000_000_000_000)';

async function run(argv, { isTTY = false } = {}) {
  const seen = { stdout: '', stderr: '', status: undefined };
  for (const name of ['stdout', 'stderr']) {
    vi.spyOn(process[name], 'write').mockImplementation((piece, done) => {
      seen[name] += Buffer.from(piece).toString();
      done();
    });
  }
  const wasTTY = process.stdout.isTTY;
  process.stdout.isTTY = isTTY;
  seen.status = await main(['--threads', '1', ...argv]).finally(() => {
    vi.restoreAllMocks();
    process.stdout.isTTY = wasTTY;
  });
  return seen;
}

function start(...argv) {
  const child = spawn(process.execPath, ['dist/cli.js', '--threads', '1', ...argv]);
  onTestFinished(() => void child.kill());
  const textOf = async (stream) => (await stream.toArray()).join('');
  return { child, status: once(child, 'close').then(([code]) => code), stderr: textOf(child.stderr), textOf };
}

test('reads a URL only with --urls', async () => {
  const server = await serve({ 't.csv': 'n\n7\n' });
  const argv = ['--format', 'csv', `FROM '${server.url('t.csv')}'`];
  expect([(await run(argv)).status, server.requests]).toEqual([1, []]);
  expect(await run(['--urls', ...argv])).toEqual({ status: 0, stdout: lines('n', 7), stderr: '' });
});

test('prints each result that has columns as an aligned table', async () => {
  const { stdout, ...rest } = await run([
    `CREATE TABLE t (name VARCHAR, n INTEGER, price DECIMAL(9, 2), x DOUBLE, ok BOOLEAN);
     INSERT INTO t VALUES ('apples', 5, 1.5, 1, true), (NULL, NULL, 1234, 'nan', false);
     FROM t; SELECT name FROM t WHERE n = 0`,
  ]);
  expect(rest).toEqual({ status: 0, stderr: '' });
  expect(stdout).toBe(
    lines(
      'name   |    n |   price |   x | ok',
      '-------+------+---------+-----+------',
      'apples |    5 |    1.50 | 1.0 | true',
      'NULL   | NULL | 1234.00 | nan | false',
      '(2 rows)',
      '',
      'name',
      '----',
      '(0 rows)',
    ),
  );
});

test.each([
  ['csv', lines('a,a_1,n', '"x,y",,9007199254740993')],
  ['json', lines('[', '{"a":"x,y","a_1":null,"n":9007199254740993}', ']')],
])('--format %s', async (format, stdout) => {
  const sql = "SELECT 'x,y' AS a, NULL AS a, 9007199254740993 AS n";
  expect(await run(['--format', format, sql])).toEqual({ status: 0, stdout, stderr: '' });
});

test('--format json gives nested values as JSON', async () => {
  const sql = `SELECT [1, NULL] AS l, {a: '"', b: [1.5]} AS s, MAP {1: DATE '2024-02-29'} AS m, '{"a": 1}'::JSON AS j`;
  expect(JSON.parse((await run(['--format', 'json', sql])).stdout)).toEqual([
    { l: [1, null], s: { a: '"', b: [1.5] }, m: { 1: '2024-02-29' }, j: { a: 1 } },
  ]);
});

test.each([
  ['東京', 4],
  ['ｱＡ', 3],
  ['e\u0301', 1],
  ['か\u3099', 2],
  ['\u1112\u1161\u11ab', 2],
  ['😀𠮷', 4],
  ['🇯🇵', 2],
])('%s takes %i cells', async (text, width) => {
  const { stdout } = await run([`SELECT '${text}' AS sixsix, 1 AS n`]);
  expect(stdout.split('\n')[2]).toBe(`${text}${' '.repeat(6 - width)} | 1`);
});

test('control characters never reach a terminal, and a pipe gets them in CSV', async () => {
  const value = '\x1b[2J\x9b\u202e';
  const sql = `SELECT '${value}' AS "a\x07"`;
  expect((await run([sql])).stdout).toBe(lines('a\\u0007', '-'.repeat(21), '\\u001b[2J\\u009b\\u202e', '(1 row)'));
  for (const format of ['csv', 'json']) {
    const { stdout } = await run(['--format', format, sql], { isTTY: true });
    expect(stdout).toContain('\\u001b[2J\\u009b\\u202e');
    expect(stdout).toMatch(/^[ -~\n]+$/);
  }
  expect((await run(['--format', 'csv', sql])).stdout).toContain(value);
  expect((await run([`EXPLAIN ${sql}`])).stdout).toMatch(/^[\P{Cc}\n]+$/u);
  expect((await run([`SELECT '${value}'::INTEGER`])).stderr).toMatch(/^morseldb: CONVERSION[\P{Cc}\n]+$/u);
  expect(progressText(1500, { file: `/data/${value}`, bytesRead: 1, totalBytes: 4 })).toBe(
    '1.5 s [#####               ] 25% \\u001b[2J\\u009b\\u202e',
  );
});

test('a terminal gets the start of a long table, and is told so', async () => {
  const { stdout } = await run(['FROM range(5000)'], { isTTY: true });
  expect(stdout.endsWith(lines('  999', '(5000 rows, of which the first 1000 are shown)'))).toBe(true);
  expect((await run(['FROM range(5000)'])).stdout.endsWith(lines(' 4999', '(5000 rows)'))).toBe(true);
});

test('an error ends the script with status 1, and a failed write shows no rows', async () => {
  const sql = `CREATE TABLE t (id BIGINT PRIMARY KEY); INSERT INTO t VALUES (1) RETURNING id;
    INSERT INTO t FROM range(30000) RETURNING id; SELECT 2`;
  expect(await run(['--format', 'csv', sql])).toEqual({
    status: 1,
    stdout: lines('id', '1'),
    stderr: expect.stringMatching(/^morseldb: CONSTRAINT/),
  });
});

test('a script may have a byte-order mark, and one that is missing or not UTF-8 is named', async () => {
  const folder = folderWith({ 'a.sql': "\ufeffSELECT 'é' AS e;\r\n", 'b.sql': Buffer.from("SELECT 'é'", 'latin1') });
  expect(await run(['--format', 'csv', '-f', `${folder}/a.sql`])).toMatchObject({ status: 0, stdout: 'e\né\n' });
  for (const name of ['b.sql', 'missing.sql'])
    expect(await run(['-f', `${folder}/${name}`])).toMatchObject({ status: 1, stderr: expect.stringContaining(name) });
});

test.each([
  [['SELECT', '1']],
  [['SQL', '-f', 'a.sql']],
  [['-f', 'a.sql', '-f', 'b.sql']],
  [['-f']],
  [['--nope', 'SQL']],
  [['--format', 'constructor', 'SQL']],
  [['--threads', '0', 'SQL']],
  [['--threads', '1.5', 'SQL']],
])('%j is wrong usage', async (argv) => {
  expect(await run(argv)).toEqual({ status: 2, stdout: '', stderr: expect.stringContaining('--help') });
});

test('--help and --version', async () => {
  const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
  expect(await run(['--version'])).toEqual({ status: 0, stdout: `${version}\n`, stderr: '' });
  expect(await run(['--help'])).toEqual({ status: 0, stdout: expect.stringContaining('--threads'), stderr: '' });
});

test.each([
  ['a;b\n1;2,5\n', ["SELECT a + b AS n FROM 'stdin'"]],
  ['{"n":3.5}', ["CREATE TABLE t (n DOUBLE); COPY t FROM '/dev/stdin' (FORMAT json); FROM t"]],
  ['SELECT 3.5 AS n', []],
])('%j on standard input', async (input, argv) => {
  const { child, status, textOf } = start('--format', 'csv', ...argv);
  child.stdin.end(input);
  expect([await textOf(child.stdout), await status]).toEqual(['n\n3.5\n', 0]);
});

test('a closed pipe ends an endless query quietly', async () => {
  const { child, status, stderr } = start('--format', 'csv', ENDLESS);
  child.stdout.once('data', () => child.stdout.destroy());
  expect([await status, await stderr]).toEqual([0, '']);
});

test('a closed pipe is a failure if a file was still to be written', async () => {
  const { child, status, stderr } = start('--format', 'csv', `${ENDLESS}; COPY (SELECT 1) TO '${folderWith()}/t.csv'`);
  child.stdout.once('data', () => child.stdout.destroy());
  expect([await status, await stderr]).toEqual([1, expect.stringContaining('COPY ... TO')]);
});

test('CSV has its formulas escaped unless a flag says otherwise, and keeps a row of NULLs', async () => {
  const argv = ['--format', 'csv', `FROM (VALUES ('=1+1', -2), (NULL, NULL)) v("@f(x)", n)`];
  expect((await run(argv)).stdout).toBe(lines(`"'@f(x)",n`, `"'=1+1",-2`, ',""'));
  expect((await run(['--no-escape-formulas', ...argv])).stdout).toBe(lines('@f(x),n', '=1+1,-2', ',""'));
});

test('Ctrl-C cancels an endless query', async () => {
  const { child, status, stderr } = start(`SELECT 1; SELECT sum(range % 2) ${ENDLESS}`);
  child.stdout.once('data', () => child.kill('SIGINT'));
  expect([await status, await stderr]).toEqual([130, 'morseldb: Cancelled\n']);
});
