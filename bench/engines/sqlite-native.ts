import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { ROOT } from '../workload.js';

/** What the benchmark uses of better-sqlite3. */
export interface NativeSqlite {
  exec(sql: string): void;
  prepare(sql: string): { run(...parameters: unknown[]): void; get(): Record<string, unknown> };
  close(): void;
}

/** It may have to be compiled, which would slow every `npm install`, so it is installed here on first use. */
export function openNativeSqlite(path: string): NativeSqlite {
  const folder = fileURLToPath(new URL('build/peers/', ROOT));
  if (!existsSync(`${folder}node_modules/better-sqlite3`))
    execFileSync('npm', ['install', '--prefix', folder, 'better-sqlite3@12'], { stdio: 'inherit' });
  const Database: new (path: string) => NativeSqlite = createRequire(folder)('better-sqlite3');
  const db = new Database(path);
  db.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL');
  return db;
}
