import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Browser, chromium } from 'playwright-core';
import { afterAll, onTestFinished } from 'vitest';
import { findChromium } from '../../bench/chromium/find-chromium.js';
import { serveSite } from '../../examples/playground/site.js';
import { ISOLATION, serveFolders } from '../../examples/playground/static-server.js';

export { ISOLATION };
export const POLICY = { 'Content-Security-Policy': "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'" };

let launched: Promise<Browser> | undefined;
afterAll(async () => (await launched)?.close());

/** `faults` gathers uncaught errors, errors in the console (a policy's too) and requests to other origins. */
export async function visit(url, options = {}) {
  launched ??= chromium.launch({
    executablePath: findChromium(),
    args: ['--disable-gpu', '--disable-quic'],
    ignoreDefaultArgs: ['--hide-scrollbars'],
  });
  const context = await (await launched).newContext({ viewport: { width: 1360, height: 860 }, ...options });
  onTestFinished(() => context.close());
  context.setDefaultTimeout(60_000);
  const faults = [];
  // These hear the tabs that a test opens later, too.
  context.on('weberror', (failure) => faults.push(failure.error().message));
  context.on('console', (message) => {
    if (message.type() === 'error' && !message.location().url.endsWith('favicon.ico')) faults.push(message.text());
  });
  context.on('request', (request) => {
    if (new URL(request.url()).origin !== new URL(url).origin) faults.push(`fetched ${request.url()}`);
  });
  const page = await context.newPage();
  await page.goto(url);
  return { page, faults };
}

/** Serves the example pages to one file of tests, from a build of its own, since files run side by side. */
export async function servePages(): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), 'morseldb-pages-'));
  const { server, url } = await serveSite(0, folder);
  afterAll(() => {
    server.close();
    rmSync(folder, { recursive: true });
  });
  return url;
}

/** `paths` gathers what is asked for. */
export async function serve(folder, headers = {}) {
  const { server, url } = await serveFolders({ '/': folder }, headers);
  onTestFinished(() => void server.close());
  const paths = [];
  server.on('request', (request) => paths.push(request.url.split('?')[0]));
  return { url, paths };
}

/** Calls a function of app/scenarios.js from the page's own script, where its policy holds. */
export async function play(url, scenario, options = {}) {
  const { page, faults } = await visit(`${url}?${new URLSearchParams({ scenario, options: JSON.stringify(options) })}`);
  const outcome = JSON.parse(await page.locator('output').textContent());
  return { ...outcome, faults };
}
