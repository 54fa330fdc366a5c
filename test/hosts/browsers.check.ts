import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { describe, expect, test } from 'vitest';
import { OPTIONS } from '../browser/answers.js';
import { ISOLATION, serve } from '../browser/support.js';
import { browserOf, evaluateInWebKit, openTab } from './browsers.js';
import { emptyFolder, project, ranOn } from './support.js';

const SCRIPT = `script(morseldb, ${JSON.stringify(OPTIONS)})`;

describe.each([
  ['an isolated page', ISOLATION, 2],
  ['an ordinary page', {}, 1],
])('%s', (_, headers, threads) => {
  test('in Firefox', async () => {
    const tab = await openTab(browserOf('Firefox'), (await serve(project, headers)).url);
    expect(await tab.evaluate(SCRIPT)).toEqual(ranOn(threads));
  });

  test('in Firefox, as the inlined build', async () => {
    const outdir = emptyFolder();
    const contents = readFileSync(join(project, 'page.js'), 'utf8').replace(/\.\/node_modules[^']*/, 'morseldb');
    const stdin = { contents, resolveDir: project };
    await build({ stdin, bundle: true, minify: true, outfile: join(outdir, 'page.js') });
    copyFileSync(join(project, 'page.html'), join(outdir, 'page.html'));
    const tab = await openTab(browserOf('Firefox'), (await serve(outdir, headers)).url);
    expect(await tab.evaluate(SCRIPT)).toEqual(ranOn(threads));
  });

  test('in WebKit', async () => {
    expect(await evaluateInWebKit((await serve(project, headers)).url, SCRIPT)).toEqual(ranOn(threads, 'IO'));
  });
});
