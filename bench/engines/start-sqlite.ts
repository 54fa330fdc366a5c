import { readFile } from 'node:fs/promises';
import type { Sqlite3Static } from '@sqlite.org/sqlite-wasm';

let started: Promise<Sqlite3Static> | undefined;

/**
 * The package's entry for Node imports a file that it does not ship. Its browser module runs in Node too, but fetches
 * its Wasm, and Node cannot fetch a file: so `fetch` reads files while it starts.
 */
async function start(): Promise<Sqlite3Static> {
  const script = new URL('sqlite3.mjs', import.meta.resolve('@sqlite.org/sqlite-wasm/sqlite3.wasm'));
  const { fetch } = globalThis;
  globalThis.fetch = async (url) =>
    new Response(await readFile(new URL(String(url))), { headers: { 'Content-Type': 'application/wasm' } });
  try {
    return await (await import(script.href)).default();
  } finally {
    globalThis.fetch = fetch;
  }
}

export function startSqlite(): Promise<Sqlite3Static> {
  started ??= start();
  return started;
}
