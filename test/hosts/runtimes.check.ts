import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { OPTIONS } from '../browser/answers.js';
import { binary, emptyFolder, examplesOf, freePort, output, post, project, ranOn, startServer } from './support.js';

test.each([
  ['Node 24', 'node', []],
  ['Bun', 'bun', ['--no-install']],
  [
    'Deno',
    'deno',
    ['run', '--node-modules-dir=manual', '--allow-read', '--allow-write', '--allow-env', '--allow-run=flock'],
  ],
])('%s', async (_, name, flags) => {
  const printed = await output(project, binary(name), ...flags, 'program.js', JSON.stringify(OPTIONS));
  expect(JSON.parse(printed)).toEqual(ranOn(2));
});

test('Kysely 0.29, which needs a newer Node than the other tests have', async () => {
  const printed = await output(project, binary('node'), 'builder.js');
  expect(JSON.parse(printed)).toEqual({ migration: 'Success', stopped: 'TimeoutError', rows: [{ n: 1 }] });
});

/** Bundles as Wrangler does, and serves that with the configuration in the docs. */
async function startWorkerd(entry) {
  const [cwd, port] = [emptyFolder(), await freePort()];
  await build({
    stdin: { contents: entry, resolveDir: project },
    outfile: join(cwd, 'worker.js'),
    bundle: true,
    format: 'esm',
    conditions: ['workerd', 'worker', 'browser'],
    keepNames: true,
    loader: { '.wasm': 'copy' },
    assetNames: '[name]',
  });
  writeFileSync(join(cwd, 'config.capnp'), examplesOf('hosts.md', 'capnp')[0].replace(':8080', `:${port}`));
  return startServer(port, binary('workerd'), ['serve', 'config.capnp'], { cwd });
}

test('workerd', async () => {
  const url = await startWorkerd("export { default } from './edge.js'");
  expect(await Promise.all([post(url, OPTIONS), post(url, OPTIONS)])).toEqual(Array(2).fill(ranOn(1, 'UNSUPPORTED')));
});

test('the example for workerd', async () => {
  const url = await startWorkerd(examplesOf('hosts.md', 'js')[0]);
  const response = await fetch(url, { method: 'POST', body: 'city,fare\nOslo,12\nOslo,3\n' });
  expect(await response.json()).toEqual([{ city: 'Oslo', total: 15 }]);
});
