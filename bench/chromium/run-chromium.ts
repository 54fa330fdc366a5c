import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { tableFromIPC } from 'apache-arrow';
import { build } from 'esbuild';
import { type Browser, chromium, type Page } from 'playwright-core';
import { checkAnswers } from '../answers.js';
import { copyFromCsv, makeDataset } from '../dataset.js';
import { arrowRows } from '../engines/arrow-rows.js';
import { loadNativeDuckDb } from '../engines/duckdb-native.js';
import { answersOf } from '../engines/engine.js';
import { formatRatio, formatTime, geometricMean, printHeading, printTable } from '../report.js';
import { ROOT } from '../workload.js';
import { findChromium } from './find-chromium.js';
import type { BenchPage } from './page.js';

declare const bench: BenchPage;

const NAMES = ['morseldb', 'DuckDB-Wasm'];
const pathOf = (file: string): string => fileURLToPath(new URL(file, ROOT));

/** Every request is answered from here, so no server is needed. */
async function openPage(browser: Browser): Promise<Page> {
  const { outputFiles } = await build({
    entryPoints: [pathOf('bench/chromium/page.ts')],
    alias: {
      '@duckdb/duckdb-wasm/blocking': pathOf('node_modules/@duckdb/duckdb-wasm/dist/duckdb-browser-blocking.mjs'),
    },
    bundle: true,
    format: 'esm',
    write: false,
  });
  const files: Record<string, { body?: string; path?: string; contentType: string }> = {
    '/': {
      body: '<input type="file" multiple><script type="module" src="page.js"></script>',
      contentType: 'text/html',
    },
    '/page.js': { body: outputFiles[0].text, contentType: 'text/javascript' },
    '/duckdb.wasm': {
      path: pathOf('node_modules/@duckdb/duckdb-wasm/dist/duckdb-eh.wasm'),
      contentType: 'application/wasm',
    },
  };
  const page = await browser.newPage();
  page.on('pageerror', console.error);
  await page.route('**', (route) => route.fulfill(files[new URL(route.request().url()).pathname] ?? { status: 404 }));
  await page.goto('http://localhost/');
  await page.waitForFunction(() => 'bench' in globalThis);
  return page;
}

export async function runChromium(scale: number): Promise<void> {
  const dataset = await makeDataset('dashboard', scale);
  const oracle = await loadNativeDuckDb(dataset);
  const browser = await chromium.launch({ executablePath: findChromium() });
  printHeading(`dashboard at scale ${scale} in Chromium ${browser.version()}, on a page's one thread`);
  try {
    const page = await openPage(browser);
    const { tables, queries } = dataset;
    await page.setInputFiles(
      'input',
      tables.map(({ csv }) => csv),
    );
    const script = tables.map((table) => `${table.definition}; ${copyFromCsv({ ...table, csv: basename(table.csv) })}`);
    await page.evaluate((sql) => bench.load(sql), script.join(';'));
    const times: number[][] = [];
    for (const query of queries) {
      const expected = await answersOf(oracle, query);
      const outcomes = await page.evaluate((sql) => bench.run(sql), query.sql);
      for (const [engine, { bytes }] of outcomes.entries())
        checkAnswers(NAMES[engine], query, [arrowRows(tableFromIPC(Uint8Array.from(bytes)))], expected);
      times.push(outcomes.map(({ time }) => time));
    }
    const ratios = times.map(([own, peer]) => peer / own);
    printTable(
      ['query', ...NAMES.map((name) => `${name} ms`), `vs ${NAMES[1]}`],
      queries.map(({ name }, query) => [name, ...times[query].map(formatTime), formatRatio(ratios[query])]),
    );
    console.log(`\nSpeed of morseldb, geometric mean of ${queries.length}: ${formatRatio(geometricMean(ratios))}`);
  } finally {
    await browser.close();
    await oracle.close();
  }
}
