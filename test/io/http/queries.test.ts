import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { open, type Progress } from '../../../src/index.js';
import { arrays, openForTest } from '../../support/database.js';
import { folderWith } from '../../support/files.js';
import { duckdbParquet, failure } from '../files/support.js';
import { type Behaviour, type Exchange, sendHalf, serve, status, type TestServer } from './server.js';

const ROWS = 20_000;
const SUMS = [[ROWS, (ROWS * (ROWS - 1)) / 2, 32 * ROWS]];
const NAMES = ['t.csv', 't.csv.gz', 't.json', 't.parquet', 't.arrow', 't.arrows'];

const sumsOf = (name: string): string => `SELECT count(*), sum(n), sum(length(text)) FROM '${name}'`;
const idle = (server: TestServer): Promise<boolean> => vi.waitUntil(() => server.open === 0, { interval: 5 });

async function written(query: string, names: string[]): Promise<Record<string, Uint8Array>> {
  const [db, folder] = [await openForTest(), folderWith()];
  for (const name of names) await db.exec(`COPY (${query}) TO '${folder}/${name}'`);
  return Object.fromEntries(names.map((name) => [name, readFileSync(`${folder}/${name}`)]));
}

let samples: Promise<Record<string, Uint8Array>> | undefined;

async function serveSamples(behaviour?: Behaviour): Promise<TestServer> {
  samples ??= written(`SELECT n, md5(n::VARCHAR) AS text FROM range(${ROWS}) r(n)`, NAMES);
  return serve({ ...(await samples) }, behaviour);
}

function compressed({ whole }: Exchange): ReturnType<Behaviour> {
  const headers = { ...whole.headers, 'content-encoding': 'gzip' };
  return { ...whole, headers, body: gzipSync(whole.body, { level: 1 }) };
}

/** Misbehaves in one request of every file. */
function once(position: number, behaviour: Behaviour): Behaviour {
  const counts = new Map<string | undefined, number>();
  return (exchange) => {
    const count = counts.get(exchange.request.url) ?? 0;
    counts.set(exchange.request.url, count + 1);
    return count === position ? behaviour(exchange) : exchange.reply;
  };
}

const drop: Behaviour = (exchange) => sendHalf(exchange, 'drop');

test.each<[string, Behaviour]>([
  ['behaves', ({ reply }) => reply],
  ['ignores ranges', ({ whole }) => whole],
  ['gives no length', ({ whole }) => ({ ...whole, headers: { 'transfer-encoding': 'chunked' } })],
  ['shows no headers but the length', ({ reply }) => ({ ...reply, headers: {} })],
  ['compresses', compressed],
  ['drops the first connection', once(0, drop)],
  ['drops the second connection', once(1, drop)],
  ['drops a connection and shows no version', once(0, (it) => drop({ ...it, reply: { ...it.reply, headers: {} } }))],
  ['answers 429 once', once(0, () => status(429, { 'retry-after': 0 }))],
  ['answers 503 once', once(1, () => status(503))],
])('a server that %s gives the right rows in every format', async (_, behaviour) => {
  const server = await serveSamples(behaviour);
  const db = await openForTest({ urls: true });
  const results = await Promise.all(NAMES.map((name) => arrays(db, sumsOf(server.url(name)))));
  expect(results).toEqual(NAMES.map(() => SUMS));
  await idle(server);
});

test.each<[string, Behaviour, string]>([
  ['answers 404', () => status(404), 'answered 404'],
  ['answers 429', () => status(429), 'answered 429 Too Many Requests, in 2 attempts'],
  ['answers 503', () => status(503), 'answered 503 Service Unavailable, in 2 attempts'],
  ['drops every connection', ({ response }) => void response.destroy(), 'the connection failed'],
  ['drops every body', (exchange) => drop({ ...exchange, reply: exchange.whole }), 'the connection failed'],
  ['stalls', (exchange) => (exchange.number % 2 ? sendHalf(exchange, 'stall') : undefined), 'sent nothing for 1 s'],
])('a server that %s gives an IO error that names the file', async (_, behaviour, problem) => {
  const server = await serveSamples(behaviour);
  const db = await openForTest({ urls: true }, 'SET http_retries = 1; SET http_timeout = 1');
  const errors = await Promise.all(NAMES.map((name) => db.rows(sumsOf(server.url(`${name}?key=1`))).catch((e) => e)));
  expect(errors).toMatchObject(NAMES.map(() => failure('IO', problem)));
  expect(errors).toMatchObject(NAMES.map((name) => failure('IO', `"${server.url(name)}"`)));
  await idle(server);
});

test.each(['t.parquet', 't.arrow'])('%s that is replaced after the first request is an error', async (name) => {
  const server = await serveSamples(({ reply }) => {
    server.files[name] = Buffer.from(server.files[name]).reverse();
    return reply;
  });
  const db = await openForTest({ urls: true });
  await expect(db.rows(sumsOf(server.url(name)))).rejects.toMatchObject(failure('IO', 'changed while'));
});

test('a small text costs one request, and the next statement sees it anew', async () => {
  const server = await serveSamples();
  const db = await openForTest({ urls: true });
  const progress: Progress[] = [];
  await db.rows(sumsOf(server.url('t.csv')), [], { onProgress: (step) => progress.push(step) });
  const size = server.files['t.csv'].length;
  expect([server.requests.length, server.bytesSent]).toEqual([1, size]);
  expect(progress.at(-1)).toEqual({ file: server.url('t.csv'), bytesRead: size, totalBytes: size });
  server.files['t.csv'] = 'n,text\n7,abc\n';
  expect(await arrays(db, sumsOf(server.url('t.csv')))).toEqual([[1, 7, 3]]);
});

describe('a text that is too large to keep', () => {
  // A statement keeps an eighth of the memory limit.
  const options = { urls: true, memoryLimit: 2 ** 25 };
  const count = 45_000;
  const textOf = (last: number): Buffer => Buffer.from(`n,text\n${`1,${'x'.repeat(100)}\n`.repeat(count)}${last},\n`);
  const withoutVersion: Behaviour = ({ whole }) => ({ ...whole, headers: {} });
  let text: Buffer;
  beforeAll(() => {
    text = textOf(0);
  });

  test.each<[string, Behaviour, RegExp]>([
    ['by ranges', ({ reply }) => reply, /^bytes=\d+-$/],
    ['from its start, if it has no version', withoutVersion, /^undefined$/],
  ])('is fetched again for each reading, %s', async (_, behaviour, range) => {
    const server = await serve({ 't.csv': text }, behaviour);
    const db = await openForTest(options);
    expect(await arrays(db, sumsOf(server.url('t.csv')))).toEqual([[count + 1, count, count * 100]]);
    expect(server.requests.length).toBeLessThanOrEqual(4);
    expect(String(server.requests.at(-1)?.range)).toMatch(range);
  });

  test.each<[string, Behaviour]>([
    ['its version', ({ reply }) => reply],
    ['its bytes alone', withoutVersion],
  ])('is seen to change between two readings by %s', async (_, behaviour) => {
    const server = await serve({ 't.csv': text }, (exchange) => {
      server.files['t.csv'] = textOf(exchange.number + 1);
      return behaviour(exchange);
    });
    const db = await openForTest(options);
    await expect(db.rows(sumsOf(server.url('t.csv')))).rejects.toMatchObject(failure('IO', 'changed while'));
  });
});

test('rows come before the text has ended, and a LIMIT ends the request', async () => {
  const server = await serveSamples((exchange) => sendHalf(exchange, 'stall'));
  const db = await openForTest({ urls: true });
  const sql = "SELECT n FROM read_csv(?, columns = {n: 'BIGINT', text: 'VARCHAR'}, header = true) LIMIT 2";
  expect(await arrays(db, sql, [server.url('t.csv')])).toEqual([[0], [1]]);
  await idle(server);
});

test.each(NAMES)('a signal stops the requests for %s, and so does close', async (name) => {
  const isText = /csv|json/.test(name);
  const server = await serveSamples((it) =>
    isText || it.reply.body.length > 2 ** 17 ? sendHalf(it, 'stall') : it.reply,
  );
  const db = await open({ urls: true, threads: 1 });
  const controller = new AbortController();
  for (const [stop, reason, signal] of [
    [() => controller.abort('enough'), 'enough', controller.signal],
    [() => db.close(), expect.objectContaining({ code: 'CLOSED' }), undefined],
  ] as const) {
    const outcome = db.rows(sumsOf(server.url(name)), [], { signal }).catch((error) => error);
    await vi.waitUntil(() => server.open > 0, { interval: 5 });
    stop();
    expect(await outcome).toEqual(reason);
    await idle(server);
  }
});

describe('one narrow column of a wide file', () => {
  const texts = Array.from({ length: 8 }, (_, index) => `md5((n + ${index})::VARCHAR) AS t${index}`);
  const query = `SELECT ${texts}, (n % 7)::SMALLINT AS narrow FROM range(40960) r(n)`;

  test.each([
    ['wide.parquet', () => duckdbParquet(query, 'ROW_GROUP_SIZE 8192'), 8],
    ['wide.arrow', async () => (await written(query, ['wide.arrow']))['wide.arrow'], 44],
  ])('costs under a twentieth of %s', async (name, write, mostRequests) => {
    const server = await serve({ [name]: await write() });
    const db = await openForTest();
    db.register(name, new URL(server.url(name)));
    // Each of the 5,851 whole rounds of 0 to 6 adds 21, and 0, 1 and 2 are left.
    expect(await arrays(db, `SELECT sum(narrow) FROM '${name}'`)).toEqual([[5851 * 21 + 3]]);
    expect(server.bytesSent / server.files[name].length).toBeLessThan(0.05);
    expect(server.requests.length).toBeLessThanOrEqual(mostRequests);
  });
});

test('the footer of a Parquet file is fetched again only if the file has changed', async () => {
  const server = await serveSamples();
  const db = await openForTest({ urls: true });
  const count = async (): Promise<unknown[]> => {
    server.requests.length = 0;
    return [await arrays(db, `SELECT count(*) FROM '${server.url('t.parquet')}'`), server.requests.length];
  };
  expect([await count(), await count()]).toEqual([
    [[[ROWS]], 2],
    [[[ROWS]], 1],
  ]);
  server.files['t.parquet'] = await db.export('SELECT md5(n::VARCHAR) FROM range(999) r(n)', [], { format: 'parquet' });
  expect(await count()).toEqual([[[999]], 2]);
});

test('a list of URLs is opened several at once, and filename tells them apart by their queries', async () => {
  const server = await serve({ 'y=1/t.csv': 'n\n1\n' }, ({ reply }) =>
    vi.waitUntil(() => server.mostOpen >= 3, { interval: 5 }).then(() => reply),
  );
  const db = await openForTest({ urls: true });
  const urls = [1, 2, 3].map((page) => server.url(`y=1/t.csv?page=${page}`));
  const rows = await arrays(db, 'SELECT n, y, filename FROM read_csv([?, ?, ?], filename = true)', urls);
  expect(rows).toEqual(urls.map((url) => [1, 1, url]));
});

test('of a list of Parquet URLs, several footers are fetched at once, and none that a filter rules out', async () => {
  const bytes = await duckdbParquet('SELECT range AS n, md5(range::VARCHAR) FROM range(2000)');
  const names = [0, 1, 2, 3, 4].map((key) => `k=${key}/t.parquet`);
  const awaited = new Set();
  const server = await serve(Object.fromEntries(names.map((name) => [name, bytes])), async ({ request, reply }) => {
    if (request.headers.range.endsWith(`-${bytes.length - 1}`) && !request.url.includes('k=0')) {
      awaited.add(request.url);
      await vi.waitUntil(() => awaited.size >= 3, { interval: 5 });
    }
    return reply;
  });
  const db = await openForTest({ urls: true });
  const sql = 'SELECT count(*) FROM read_parquet([?, ?, ?, ?, ?]) WHERE k > 1';
  expect(await arrays(db, sql, names.map(server.url))).toEqual([[6000]]);
  expect([...awaited].sort()).toEqual(names.slice(2).map((name) => `/${name}`));
});

test('COPY loads from a URL, and writes to none', async () => {
  const server = await serveSamples();
  const db = await openForTest({ urls: true, files: false }, 'CREATE TABLE t (n BIGINT, text VARCHAR)');
  expect(await db.exec('COPY t FROM ?', [server.url('t.parquet')])).toEqual({ changes: ROWS });
  const { length } = server.requests;
  await expect(db.exec('COPY t TO ?', [server.url('u.csv')])).rejects.toMatchObject(failure('UNSUPPORTED', 'reading'));
  expect(server.requests.length).toBe(length);
});
