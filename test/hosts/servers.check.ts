import { cpSync, existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { build as buildWithVite } from 'vite';
import { expect, test } from 'vitest';
import { OPTIONS } from '../browser/answers.js';
import { visit } from '../browser/support.js';
import { binary, emptyFolder, examplesOf, freePort, output, post, project, ranOn, startServer } from './support.js';

const entry = join(project, 'program.js');

async function esbuild(folder, file, options) {
  const { warnings } = await build({ entryPoints: [entry], bundle: true, outfile: join(folder, file), ...options });
  expect(warnings).toEqual([]);
}

/** None is told anything about morseldb. Each writes a file named main. */
const BUNDLERS = {
  'esbuild, as ESM': (folder) => esbuild(folder, 'main.mjs', { platform: 'node', format: 'esm' }),
  'esbuild, as minified CommonJS': (folder) =>
    esbuild(folder, 'main.cjs', { platform: 'node', minify: true, keepNames: true }),
  async webpack(path) {
    const { default: webpack } = await import('webpack');
    // Minifying takes most of a minute, and the sites below are minified.
    const options = { mode: 'production', target: 'node', entry, output: { path }, optimization: { minimize: false } };
    expect((await promisify(webpack)(options)).toJson()).toMatchObject({ errors: [], warnings: [] });
  },
  Vite: (outDir) =>
    buildWithVite({
      root: project,
      logLevel: 'error',
      ssr: { noExternal: true },
      build: {
        ssr: entry,
        outDir,
        rolldownOptions: { output: { entryFileNames: 'main.mjs', chunkFileNames: '[hash].mjs' } },
      },
    }),
};

async function runBundle(bundle) {
  const folder = emptyFolder();
  await bundle(folder);
  const main = readdirSync(folder).find((file) => /^main\.[cm]?js$/.test(file));
  return JSON.parse(await output(folder, process.execPath, main, JSON.stringify(OPTIONS)));
}

test.each(Object.keys(BUNDLERS))('a program bundled by %s runs without node_modules, and ends', async (bundler) => {
  expect(await runBundle(BUNDLERS[bundler])).toEqual(ranOn(2));
});

test('a program bundled by Bun runs in Bun', async () => {
  const folder = emptyFolder();
  await output(project, binary('bun'), 'build', '--target=bun', `--outdir=${folder}`, entry);
  const printed = await output(folder, binary('bun'), '--no-install', 'program.js', JSON.stringify(OPTIONS));
  expect(JSON.parse(printed)).toEqual(ranOn(2));
});

test('the inlined build for pages does not keep Node alive', async () => {
  expect(await runBundle((folder) => esbuild(folder, 'main.mjs', { format: 'esm' }))).toEqual(ranOn(1, 'IO'));
});

test('a bundler without the condition module is sent to morseldb/inline', async () => {
  const options = { platform: 'node', format: 'esm', conditions: [] };
  await expect(runBundle((folder) => esbuild(folder, 'main.mjs', options))).rejects.toThrow("from 'morseldb/inline'");
  const alias = { morseldb: 'morseldb/inline' };
  const inlined = (folder) => esbuild(folder, 'main.mjs', { ...options, alias, absWorkingDir: project });
  expect(await runBundle(inlined)).toEqual(ranOn(2));
});

test.each(['turbopack', 'webpack'])('a Next.js site built by %s, with the React hook of the docs', async (bundler) => {
  const site = join(project, 'site');
  const [hook, component] = examplesOf('react.md', 'jsx');
  writeFileSync(join(site, 'app/use-query.js'), hook);
  writeFileSync(join(site, 'app/tally.js'), component);
  await output(site, process.execPath, binary('next'), 'build', `--${bundler}`);

  const [cwd, port] = [emptyFolder(), await freePort()];
  cpSync(join(site, '.next/standalone'), cwd, { recursive: true });
  cpSync(join(site, '.next/static'), join(cwd, 'site/.next/static'), { recursive: true });
  expect(existsSync(join(cwd, 'node_modules/morseldb/dist/kernels.wasm'))).toBe(false);
  const env = { PORT: String(port), HOSTNAME: '127.0.0.1' };
  const url = await startServer(port, process.execPath, ['site/server.js'], { cwd, env });
  expect(await post(`${url}api`, OPTIONS)).toEqual(ranOn(2));

  const { page, faults } = await visit(url);
  expect(await page.locator('h1').textContent()).toBe('42');
  const shown = () => page.locator('li').allTextContents();
  for (const name of ['tea', 'coffee', 'tea']) await page.getByRole('button', { name }).click();
  await expect.poll(shown).toEqual(['tea: 2', 'coffee: 1']);
  await page.getByLabel('At least').fill('2');
  await expect.poll(shown).toEqual(['tea: 2']);
  await page.getByLabel('At least').fill('two');
  await expect
    .poll(() => page.locator('main [role=alert]').allTextContents())
    .toEqual([expect.stringContaining('two')]);
  expect(faults).toEqual([]);
});
