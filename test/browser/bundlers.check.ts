import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import * as esbuild from 'esbuild';
import { createServer } from 'vite';
import { expect, inject, onTestFinished, test } from 'vitest';
import { OPTIONS, workedOn } from './answers.js';
import { ROOT, run } from './install-package.js';
import { ISOLATION, POLICY, play, serve } from './support.js';

const project = inject('project');
const BLOB_POLICY = { 'Content-Security-Policy': `${POLICY['Content-Security-Policy']} blob:` };

/** None is told anything about morseldb. */
const BUNDLERS = {
  vite: (out) => run(project, join(ROOT, 'node_modules/.bin/vite'), 'build', '--outDir', out),
  async webpack(path) {
    const { default: webpack } = await import('webpack');
    const stats = await new Promise((resolve, reject) =>
      webpack({ context: project, mode: 'production', entry: './main.js', output: { path } }, (error, stats) =>
        error ? reject(error) : resolve(stats),
      ),
    );
    const { errors, warnings } = stats.toJson();
    // It warns of any file above 244 KiB before compression.
    expect([...errors, ...warnings].filter(({ message }) => !/size limit|performance/.test(message))).toEqual([]);
  },
  esbuild: (outdir) => esbuild.build({ absWorkingDir: project, entryPoints: ['main.js'], bundle: true, outdir }),
  'esbuild-splitting': (outdir) =>
    esbuild.build({
      absWorkingDir: project,
      entryPoints: ['main.js'],
      bundle: true,
      outdir,
      splitting: true,
      format: 'esm',
      minify: true,
      target: 'es2020',
    }),
};

test.each([
  ['vite', POLICY],
  ['webpack', POLICY],
  ['esbuild', BLOB_POLICY],
  ['esbuild-splitting', BLOB_POLICY],
])('an app built by %s', async (bundler, policy) => {
  const out = join(project, `out-${bundler}`);
  await BUNDLERS[bundler](out);
  if (bundler !== 'vite') copyFileSync(join(project, 'index.html'), join(out, 'index.html'));
  const isolated = await serve(out, { ...ISOLATION, ...policy });
  expect(await play(isolated.url, 'firstRows', { threads: 2 })).toMatchObject({ threads: 2, faults: [] });
  const files = new Set(isolated.paths.filter((path) => /\.(js|wasm)$/.test(path)));
  const bytes = [...files].reduce((sum, file) => sum + gzipSync(readFileSync(join(out, file)), { level: 9 }).length, 0);
  // Without splitting, esbuild puts apache-arrow and all that should load on first use into its one file.
  if (bundler !== 'esbuild') expect(bytes).toBeLessThan(320_000);
  expect(await play(isolated.url, 'work', OPTIONS)).toEqual(workedOn(2));
  expect(await play((await serve(out, POLICY)).url, 'work', OPTIONS)).toEqual(workedOn(1));
});

test("an app on Vite's development server", async () => {
  const options = { root: project, configFile: false, logLevel: 'error' };
  const vite = await createServer({ ...options, server: { host: '127.0.0.1', port: 0, headers: ISOLATION } });
  onTestFinished(() => vite.close());
  await vite.listen();
  expect(await play(vite.resolvedUrls.local[0], 'work', OPTIONS)).toEqual(workedOn(2));
});
