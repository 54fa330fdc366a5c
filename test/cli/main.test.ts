import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { afterAll, expect, test, vi } from 'vitest';
import { main } from '../../src/cli/main.js';
import { MorselError } from '../../src/types/errors.js';
import { BOOLEAN, DOUBLE, decimal, INTEGER, VARCHAR } from '../../src/types/sql-type.js';

const folder = mkdtempSync(join(tmpdir(), 'morseldb-cli-'));
afterAll(() => rmSync(folder, { recursive: true }));

const result = (types, ...rows) => ({ columns: Object.entries(types).map(([name, type]) => ({ name, type })), rows });
const lines = (...each) => `${each.join('\n')}\n`;

/** Runs the command against a database that gives these results, and throws those that are errors. */
async function run(argv, ...results) {
  const seen = { stdout: '', stderr: '', closed: 0 };
  for (const name of ['stdout', 'stderr']) {
    vi.spyOn(process[name], 'write').mockImplementation((text, done) => {
      seen[name] += text;
      done();
    });
  }
  const runner = {
    async *results(sql) {
      seen.sql = sql;
      for (const each of results) {
        if (each instanceof Error) throw each;
        yield each;
      }
    },
    close: async () => void seen.closed++,
  };
  seen.status = await main(argv, async (options) => {
    seen.options = options;
    return runner;
  }).finally(() => vi.restoreAllMocks());
  return seen;
}

test('prints each result that has columns as an aligned table', async () => {
  const seen = await run(
    ['--threads', '2', 'SQL'],
    result({}),
    result(
      { name: VARCHAR, n: INTEGER, price: decimal(9, 2), x: DOUBLE, ok: BOOLEAN },
      ['apples', 5, '1.50', 1, true],
      [null, null, '1234.00', Number.NaN, false],
    ),
    result({ none: VARCHAR }),
  );
  expect(seen).toMatchObject({ status: 0, sql: 'SQL', options: { threads: 2 }, closed: 1, stderr: '' });
  expect(seen.stdout).toBe(
    lines(
      'name   |    n |   price |   x | ok',
      '-------+------+---------+-----+------',
      'apples |    5 |    1.50 | 1.0 | true',
      'NULL   | NULL | 1234.00 | nan | false',
      '(2 rows)',
      '',
      'none',
      '----',
      '(0 rows)',
    ),
  );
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
  const { stdout } = await run(['SQL'], result({ sixsix: VARCHAR, n: INTEGER }, [text, 1]));
  expect(stdout.split('\n')[2]).toBe(`${text}${' '.repeat(6 - width)} | 1`);
});

test('control characters in names, data, plans and errors are escaped', async () => {
  const { stdout, stderr } = await run(
    ['SQL'],
    result({ 'a\x07': VARCHAR }, ['\x1b[2J\n\x9b\u202e']),
    result({ plan: VARCHAR }, ['Scan\n  Filter \x1b\r\n']),
    new MorselError('SYNTAX', 'Near \x1b]0;\r\n\tx\ry\n\t^'),
  );
  expect(stdout).toBe(
    lines('a\\u0007', '-'.repeat(23), '\\u001b[2J\\n\\u009b\\u202e', '(1 row)', '', 'Scan', '  Filter \\u001b'),
  );
  expect(stderr).toBe(lines('morseldb: SYNTAX: Near \\u001b]0;', '\tx\\ry', '\t^'));
});

test('an error ends the script with status 1, and closes the database', async () => {
  const seen = await run(['SQL'], new MorselError('BINDER', 'No table'), result({ a: INTEGER }));
  expect(seen).toMatchObject({ status: 1, stdout: '', stderr: 'morseldb: BINDER: No table\n', closed: 1 });
});

test('a script loses its byte-order mark, and nothing else', async () => {
  const path = join(folder, 'script.sql');
  writeFileSync(path, "\ufeffSELECT 'é';\r\nSELECT 2;\r\n");
  expect(await run(['-f', path])).toMatchObject({ status: 0, sql: "SELECT 'é';\r\nSELECT 2;\r\n" });
});

test('a script that is missing or not UTF-8 is named', async () => {
  writeFileSync(join(folder, 'latin1.sql'), Buffer.from("SELECT 'é'", 'latin1'));
  for (const name of ['missing.sql', 'latin1.sql']) {
    expect(await run(['-f', join(folder, name)])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(name),
      closed: 0,
    });
  }
});

test.each([
  [[]],
  [['SELECT', '1']],
  [['SQL', '-f', 'a.sql']],
  [['-f', 'a.sql', '-f', 'b.sql']],
  [['-f']],
  [['--nope', 'SQL']],
  [['--threads', '0', 'SQL']],
  [['--threads', '1.5', 'SQL']],
])('%j is wrong usage', async (argv) => {
  expect(await run(argv)).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining('--help'),
    closed: 0,
  });
});

test('--help and --version open no database', async () => {
  const { version } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));
  expect(await run(['--version'])).toEqual({ status: 0, stdout: `${version}\n`, stderr: '', closed: 0 });
  expect(await run(['--help'])).toEqual({
    status: 0,
    stdout: expect.stringContaining('--threads'),
    stderr: '',
    closed: 0,
  });
});

test('a closed pipe ends an endless script quietly', async () => {
  const contents = `
    import { main } from '../../src/cli/main.ts';
    async function* results() {
      for (;;) yield { columns: [{ name: 'n', type: { name: 'INTEGER' } }], rows: Array(1000).fill([1]) };
    }
    process.exitCode = await main(['SQL'], async () => ({ results, close: async () => console.error('closed') }));`;
  const outfile = join(folder, 'endless.mjs');
  const resolveDir = fileURLToPath(new URL('.', import.meta.url));
  await build({ stdin: { contents, resolveDir }, outfile, bundle: true, format: 'esm', platform: 'node' });
  const child = spawn(process.execPath, [outfile]);
  const stderr = child.stderr.toArray();
  child.stdout.once('data', () => child.stdout.destroy());
  expect(await once(child, 'close')).toEqual([0, null]);
  expect((await stderr).join('')).toBe('closed\n');
});
