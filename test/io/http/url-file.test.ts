import { randomBytes } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { expect, test, vi } from 'vitest';
import { openUrl, type UrlOptions } from '../../../src/io/http/url-file.js';
import type { StoredFile } from '../../../src/types/platform.js';
import { type Behaviour, sendHalf, serve, status, type TestServer } from './server.js';

const CONTENT = randomBytes(1_000_000);

function open(server: TestServer, options?: Partial<UrlOptions>): Promise<StoredFile> {
  return openUrl(new URL(server.url('file?token=secret')), { yieldToHost: setImmediate, ...options });
}

async function expectRanges(file: StoredFile, ranges: [number, number][]): Promise<void> {
  const parts = await Promise.all(ranges.map(([start, end]) => file.read(start, end)));
  expect(parts.map((part, index) => CONTENT.subarray(...ranges[index]).equals(part))).not.toContain(false);
}

test('close ranges of one turn share a request, and far ones do not', async () => {
  const server = await serve({ file: CONTENT });
  const file = await open(server);
  expect(file.size).toBe(CONTENT.length);
  await expectRanges(file, [
    [101_000, 102_000],
    [900_000, 1_000_000],
    [100_000, 100_500],
    [100_200, 100_300],
    [10, 20],
    [500_000, 500_000],
  ]);
  const ranges = server.requests.map(({ range }) => range);
  expect(ranges.sort()).toEqual(['bytes=0-8191', 'bytes=100000-101999', 'bytes=900000-999999']);
});

test('six requests run at once, and no more', async () => {
  const server = await serve({ file: CONTENT });
  const file = await open(server);
  server.behaviour = ({ reply }) => vi.waitUntil(() => server.mostOpen >= 6, { interval: 5 }).then(() => reply);
  await expectRanges(
    file,
    Array.from({ length: 18 }, (_, index) => [(index + 1) * 50_000, (index + 1) * 50_000 + 10]),
  );
  expect([server.mostOpen, server.requests.length]).toEqual([6, 19]);
});

test.each([0, 1, 8191, 8192, 8193])('a file of %i bytes is read whole by pieces', async (size) => {
  for (const hides of [false, true]) {
    const content = CONTENT.subarray(0, size);
    const file = await open(await serve({ file: content }, ({ reply }) => (hides ? { ...reply, headers: {} } : reply)));
    const pieces: Uint8Array[] = [];
    for await (const piece of file.pieces()) pieces.push(piece);
    expect([file.size, Buffer.concat(pieces).equals(content)]).toEqual([size, true]);
  }
});

const SURVIVED: [string, Behaviour, requests: number][] = [
  ['ignores ranges', ({ whole }) => whole, 1],
  ['stops giving ranges', ({ number, reply, whole }) => (number > 0 ? whole : reply), 2],
  ['hides its headers', ({ reply }) => ({ ...reply, headers: {} }), 4],
  [
    'hides its headers and refuses HEAD',
    ({ request, reply }) => (request.method === 'HEAD' ? status(403) : { ...reply, headers: {} }),
    5,
  ],
  ['compresses', ({ whole }) => ({ ...whole, headers: { 'content-encoding': 'gzip' }, body: gzipSync(whole.body) }), 1],
  ['shortens ranges', ({ reply }) => ({ ...reply, body: reply.body.subarray(0, 40_000) }), 4],
  ['drops a connection', (exchange) => (exchange.number === 1 ? sendHalf(exchange, 'drop') : exchange.reply), 3],
  ['is busy at first', ({ number, reply }) => (number === 0 ? status(503) : reply), 3],
];

test.each(SURVIVED)('a server that %s gives the right bytes', async (_, behaviour, requests) => {
  const server = await serve({ file: CONTENT }, behaviour);
  const file = await open(server);
  expect(file.size).toBe(CONTENT.length);
  await expectRanges(file, [[900_000, 1_000_000]]);
  expect(server.requests.length).toBe(requests);
});

const REFUSED: [Behaviour, string][] = [
  [() => status(404), 'the server answered 404 Not Found'],
  [() => status(429), 'the server answered 429 Too Many Requests, in 2 attempts'],
  [() => status(503, { 'retry-after': 3600 }), 'the server answered 503 Service Unavailable'],
  [() => undefined, 'the server sent nothing for 0.2 s'],
  [({ reply }) => ({ ...reply, headers: { etag: '"other"' } }), 'it changed while it was being read'],
  [
    ({ reply }) => ({ ...reply, headers: { 'content-range': 'bytes 900000-900009/1000001' } }),
    'it changed while it was being read',
  ],
  [
    ({ reply }) => ({ ...reply, headers: { 'content-range': 'bytes 0-9/1000000' } }),
    'the server sent another range than was asked for',
  ],
  [({ reply }) => ({ ...reply, body: CONTENT }), 'the server sent more than the range asked for'],
];

test.each(REFUSED)(
  'failure %# names the file without its query, and leaves no request open',
  async (behaviour, why) => {
    const server = await serve({ file: CONTENT });
    const file = await open(server, { retries: 1, timeoutSeconds: why.includes('nothing') ? 0.2 : 30 });
    server.behaviour = behaviour;
    const message = `Cannot read "${server.url('file')}": ${why}`;
    await expect(file.read(900_000, 900_010)).rejects.toMatchObject({ code: 'IO', message });
    await vi.waitUntil(() => server.open === 0, { interval: 5 });
  },
);

test('a signal stops the requests that run, and those that wait are never sent', async () => {
  const server = await serve({ file: CONTENT });
  const controller = new AbortController();
  const file = await open(server, { signal: controller.signal });
  server.behaviour = (exchange) => sendHalf(exchange, 'stall');
  const reads = Array.from({ length: 10 }, (_, index) => file.read((index + 1) * 50_000, (index + 1) * 50_000 + 10));
  await vi.waitUntil(() => server.open === 6, { interval: 5 });
  controller.abort('enough');
  expect(await Promise.all(reads.map((read) => read.catch((reason) => reason)))).toEqual(Array(10).fill('enough'));
  await vi.waitUntil(() => server.open === 0, { interval: 5 });
  expect(server.requests.length).toBe(7);
});
