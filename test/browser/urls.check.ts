import { gzipSync } from 'node:zlib';
import { expect, inject, test } from 'vitest';
import { duckdbParquet } from '../io/files/support.js';
import { type Behaviour, type Reply, serve as serveFiles, status } from '../io/http/server.js';
import { serve, visit } from './support.js';

const ROWS = 40_960;
const TOTAL = [{ total: (ROWS / 8) * 28 }];
const CSV = `narrow\n${Array.from({ length: ROWS }, (_, n) => n % 8).join('\n')}\n`;

async function files(): Promise<Record<string, Uint8Array | string>> {
  const texts = Array.from({ length: 4 }, (_, index) => `md5((n + ${index})::VARCHAR) AS t${index}`);
  const query = `SELECT ${texts}, n % 8 AS narrow FROM range(${ROWS}) r(n)`;
  return { 'in/t.parquet': await duckdbParquet(query, 'ROW_GROUP_SIZE 8192'), 'in/t.csv': CSV, 'out/t.csv': CSV };
}

/** The server allows any origin, and exposes no header. */
function withCors(behaviour: Behaviour): Behaviour {
  return async (exchange) => {
    const reply = (await behaviour(exchange)) as Reply;
    return { ...reply, headers: { ...reply.headers, 'access-control-allow-origin': '*' } };
  };
}

/** Sums each of the URLs in a page of another origin, and gives the rows or the error of each. */
async function sumsInPage(urls: string[], allowed: true | string[] = true): Promise<unknown[]> {
  const { page } = await visit(`${(await serve(inject('project'))).url}blank.html`);
  return page.evaluate(`(async () => {
    const { open } = await import('/node_modules/morseldb/dist/browser/index.js');
    const db = await open({ urls: ${JSON.stringify(allowed)} });
    await db.exec('SET http_retries = 1');
    const sumOf = (url) => db.rows("SELECT sum(narrow) AS total FROM '" + url + "'");
    return Promise.all(${JSON.stringify(urls)}.map((url) => sumOf(url).catch(({ code, message }) => ({ code, message }))));
  })()`);
}

test('a server that hides its headers from CORS is still read by ranges, and without a preflight', async () => {
  const server = await serveFiles(
    await files(),
    withCors(({ reply }) => reply),
  );
  expect(await sumsInPage([server.url('in/t.parquet')])).toEqual([TOTAL]);
  expect(server.bytesSent / server.files['in/t.parquet'].length).toBeLessThan(0.05);
  expect(new Set(server.requests.map(({ method }) => method))).toEqual(new Set(['GET', 'HEAD']));
});

test.each(['whole files', 'ranges too'])('a server that compresses %s, unseen, gives the right rows', async (what) => {
  const gzipped = Object.entries(await files()).map(([name, content]) => [name, gzipSync(content)]);
  const server = await serveFiles(
    Object.fromEntries(gzipped),
    withCors(({ reply, whole }) => {
      const sent = what === 'whole files' ? whole : reply;
      return { ...sent, headers: { ...sent.headers, 'content-encoding': 'gzip' } };
    }),
  );
  expect(await sumsInPage(['in/t.parquet', 'in/t.csv'].map(server.url))).toEqual([TOTAL, TOTAL]);
});

test('a redirect is checked where it has led, and a server without CORS is an IO error that says so', async () => {
  const server = await serveFiles(
    await files(),
    withCors(({ request: { url = '' }, reply }) =>
      url.startsWith('/in/to/') ? status(302, { location: url.slice('/in/to'.length) }) : reply,
    ),
  );
  const closed = await serveFiles({ 't.csv': CSV });
  const paths = ['in/to/in/t.parquet', 'in/to/in/t.csv', 'in/to/out/t.csv', 'out/never.csv'];
  expect(
    await sumsInPage([...paths.map(server.url), closed.url('t.csv')], [server.url('in/'), closed.url('')]),
  ).toEqual([
    TOTAL,
    TOTAL,
    { code: 'DENIED', message: expect.stringContaining(`redirects to ${server.url('out/t.csv')}`) },
    { code: 'DENIED', message: expect.stringContaining('does not allow') },
    { code: 'IO', message: expect.stringContaining('CORS') },
  ]);
  expect(server.requests.map(({ path }) => path)).not.toContain('/out/never.csv');
});
