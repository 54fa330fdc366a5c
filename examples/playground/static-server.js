import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join, posix } from 'node:path';

/** With these a page is cross-origin isolated, and morseldb can use workers. */
export const ISOLATION = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

const TYPES = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};

function fileOf(folders, url) {
  const path = posix.normalize(decodeURIComponent(url.split('?')[0]).replaceAll('\\', '/'));
  const [prefix, folder] = Object.entries(folders).find(([prefix]) => path.startsWith(prefix));
  return join(folder, path.replace(/\/$/, '/index.html').slice(prefix.length));
}

/** Serves each folder under its prefix, to this machine alone. The first prefix that fits is taken. */
export async function serveFolders(folders, headers, port = 0) {
  const server = createServer(async (request, response) => {
    try {
      const file = fileOf(folders, request.url);
      const content = await readFile(file);
      const type = TYPES[extname(file)] ?? 'application/octet-stream';
      response.writeHead(200, { ...headers, 'Content-Type': type, 'Content-Length': content.length }).end(content);
    } catch {
      response.writeHead(404).end('Not found');
    }
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return { server, url: `http://127.0.0.1:${server.address().port}/` };
}
