import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';

const ROOT = new URL('../', import.meta.url);
const PAGES = [
  'README.md',
  'CHANGELOG.md',
  ...readdirSync(new URL('docs/', ROOT)).map((file) => `docs/${file}`),
].filter((file) => file.endsWith('.md'));

const read = (path) => readFileSync(new URL(path, ROOT), 'utf8');
const captures = (text, pattern) => Array.from(text.matchAll(pattern), ([, capture]) => capture);
const node = async (...args) => (await promisify(execFile)(process.execPath, args, { cwd: ROOT })).stdout;

test.each([
  'README.md',
  'docs/api.md',
  'docs/live-tables.md',
  'docs/connections.md',
  'docs/kysely.md',
  'docs/from-duckdb-wasm.md',
  'docs/user-functions.md',
])('the examples of %s print what their comments say', async (page) => {
  const program = captures(read(page), /^```js\n(.*?)^```/gms).join('');
  const promised = captures(program, /console\.log\(.*\); \/\/ (.*)/g);
  expect(promised.length).toBeGreaterThan(0);
  expect((await node('--input-type=module', '--eval', program)).trimEnd().split('\n')).toEqual(promised);
});

test.each(PAGES)('the links and source files that %s names exist', (page) => {
  const links = captures(read(page), /\]\((?!https?:|#)([^)#]+)/g).map((link) => new URL(link, new URL(page, ROOT)));
  const sources = captures(read(page), /`((?:src|assembly|scripts|examples|bench|test)\/[\w./-]*)`/g);
  expect([...links, ...sources.map((path) => new URL(path, ROOT))].filter((url) => !existsSync(url))).toEqual([]);
});
