import { createHash } from 'node:crypto';
import { createServer, type IncomingMessage, type OutgoingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';

/** What a well-behaved server would answer. */
export interface Reply {
  status: number;
  headers: OutgoingHttpHeaders;
  body: Uint8Array;
}

export interface Exchange {
  /** Counted from 0. */
  readonly number: number;
  readonly request: IncomingMessage;
  readonly response: ServerResponse;
  readonly reply: Reply;
  /** The reply to the same request without its range. */
  readonly whole: Reply;
}

/** Gives the reply to send, or nothing if it has seen to the response itself. */
export type Behaviour = (exchange: Exchange) => Reply | undefined | Promise<Reply | undefined>;

export interface TestServer {
  readonly files: Record<string, Uint8Array | string>;
  readonly requests: { readonly method?: string; readonly path: string; readonly range?: string }[];
  behaviour: Behaviour;
  /** Of the bodies of replies. */
  bytesSent: number;
  /** The responses that have neither ended nor lost their connection, and the most that there have been. */
  open: number;
  mostOpen: number;
  url(path: string): string;
}

function replyTo(content: Uint8Array | string | undefined, range?: string): Reply {
  if (content === undefined) return { status: 404, headers: {}, body: new Uint8Array() };
  const body = typeof content === 'string' ? Buffer.from(content) : content;
  const headers = { etag: `"${tagOf(body)}"` };
  const [, first, last] = /^bytes=(\d+)-(\d*)$/.exec(range ?? '') ?? [];
  if (!first) return { status: 200, headers, body };
  const part = body.subarray(Number(first), last ? Number(last) + 1 : undefined);
  const span = part.length > 0 ? `${first}-${Number(first) + part.length - 1}` : '*';
  const status = part.length > 0 ? 206 : 416;
  return { status, headers: { ...headers, 'content-range': `bytes ${span}/${body.length}` }, body: part };
}

const tags = new WeakMap<Uint8Array, string>();

function tagOf(body: Uint8Array): string {
  const tag = tags.get(body) ?? createHash('md5').update(body).digest('hex');
  tags.set(body, tag);
  return tag;
}

/** Serves the files on loopback until the test ends. */
export async function serve(
  files: TestServer['files'],
  behaviour: Behaviour = ({ reply }) => reply,
): Promise<TestServer> {
  const http = createServer(async (request, response) => {
    const { method, url: path = '', headers } = request;
    const number = server.requests.push({ method, path, range: headers.range }) - 1;
    server.mostOpen = Math.max(server.mostOpen, ++server.open);
    response.on('close', () => server.open--);
    const content = files[path.slice(1).replace(/\?.*/, '')];
    const exchange = { number, request, response, reply: replyTo(content, headers.range), whole: replyTo(content) };
    const reply = await server.behaviour(exchange);
    if (!reply) return;
    if (method !== 'HEAD') server.bytesSent += reply.body.length;
    const length = reply.headers['transfer-encoding'] ? {} : { 'content-length': reply.body.length };
    response.writeHead(reply.status, { ...length, ...reply.headers }).end(reply.body);
  });
  await new Promise<void>((resolve) => http.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => {
    http.close().closeAllConnections();
  });
  const url = (path: string): string => `http://127.0.0.1:${(http.address() as AddressInfo).port}/${path}`;
  const server: TestServer = { files, requests: [], behaviour, bytesSent: 0, open: 0, mostOpen: 0, url };
  return server;
}

export function status(code: number, headers: OutgoingHttpHeaders = {}): Reply {
  return { status: code, headers, body: new Uint8Array() };
}

/** Sends the headers and half of the body. Then it drops the connection, or goes silent. */
export function sendHalf({ response, reply }: Exchange, then: 'drop' | 'stall'): undefined {
  response.writeHead(reply.status, { ...reply.headers, 'content-length': reply.body.length });
  response.write(reply.body.subarray(0, reply.body.length >> 1), () => then === 'drop' && response.socket?.end());
}
