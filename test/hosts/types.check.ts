import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../browser/install-package.js';
import { binary, output, project } from './support.js';

const packed = join(
  project,
  readdirSync(project).find((file) => file.endsWith('.tgz')),
);

const COMPILERS = { 5: binary('tsc'), 7: join(ROOT, 'node_modules/.bin/tsc') };

test.each([
  [7, 'node16', 'es2022'],
  [7, 'node16', 'es2022,dom'],
  [7, 'bundler', 'es2022'],
  [7, 'bundler', 'es2022,dom'],
  [5, 'node16', 'es2022'],
  [5, 'bundler', 'es2022,dom'],
])('the types compile in TypeScript %i, with resolution %s and lib %s', async (version, resolution, lib) => {
  const module = resolution === 'bundler' ? 'preserve' : resolution;
  const flags = ['--module', module, '--moduleResolution', resolution, '--lib', lib, '--target', 'es2022'];
  const strict = ['--strict', '--exactOptionalPropertyTypes', '--skipLibCheck', 'false'];
  const files = await output(project, COMPILERS[version], '--noEmit', '--listFiles', ...strict, ...flags, 'typed.ts');
  // No dependency brings the DOM library in by itself.
  expect(files.includes('lib.dom.d.ts')).toBe(lib.includes('dom'));
});

test('publint finds no fault', async () => {
  expect(await output(project, binary('publint'), 'run', '--strict', packed)).not.toMatch(/error|warning/i);
});

test('attw finds no fault', async () => {
  const kernels = ['kernels.wasm', 'kernels-unshared.wasm'];
  const flags = ['--profile', 'esm-only', '--no-definitely-typed', '--exclude-entrypoints', ...kernels];
  expect(await output(project, binary('attw'), packed, ...flags)).toContain('morseldb/kysely');
});

test('the types show no member that the docs do not name', () => {
  const read = (...path) => readFileSync(join(...path), 'utf8');
  const pages = readdirSync(join(ROOT, 'docs')).filter((file) =>
    /^(?!architecture|contributing|functions).*\.md$/.test(file),
  );
  const code = pages.flatMap((page) => read(ROOT, 'docs', page).match(/^```.*?^```|`[^`\n]+`/gms) ?? []);
  const documented = new Set(code.join(' ').match(/\w+/g));
  const types = read(project, 'node_modules/morseldb/dist/types/index.d.ts');
  const members = Array.from(types.matchAll(/^ {4}(?:readonly |get )?(#?\w+)\??[:(<;]/gm), ([, name]) => name);
  expect(members).toContain('rows');
  expect(members.filter((name) => !documented.has(name) && name !== 'constructor')).toEqual([]);
});
