// Runs files of SQLite's sqllogictest suite on the built package: npm run test:sqllogic -- [--excused] <folder or file>...

import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { gunzipSync } from 'node:zlib';
import { open } from '../../dist/index.js';
import { runFile } from './run-file.js';

function filesAt(path) {
  if (!statSync(path).isDirectory()) return [path];
  const names = readdirSync(path, { recursive: true }).filter((name) => /\.test(\.gz)?$/.test(name));
  return names.sort().map((name) => join(path, name));
}

function summary({ passed, excused, failed }, { user, system }) {
  return `${passed} passed, ${failed} failed, ${excused} that DuckDB fails too (${((user + system) / 1e6).toFixed(1)} s of CPU)`;
}

const { values, positionals } = parseArgs({ options: { excused: { type: 'boolean' } }, allowPositionals: true });
const files = positionals.flatMap(filesAt);
if (files.length === 0) throw new Error('Name a folder that holds .test or .test.gz files');

const total = { passed: 0, excused: 0, failed: 0 };
for (const file of files) {
  const before = process.cpuUsage();
  const bytes = readFileSync(file);
  const db = await open();
  const { passed, excused, failed } = await runFile(String(file.endsWith('.gz') ? gunzipSync(bytes) : bytes), db);
  await db.close();
  for (const { line, sql, fault, duckDbFault } of values.excused ? [...excused, ...failed] : failed)
    console.log(`${file}:${line}\n${sql}\n  morseldb: ${fault}\n  DuckDB: ${duckDbFault ?? 'passes'}\n`);
  const counts = { passed, excused: excused.length, failed: failed.length };
  console.log(`${file}: ${summary(counts, process.cpuUsage(before))}`);
  for (const key of Object.keys(total)) total[key] += counts[key];
}
console.log(`In all: ${summary(total, process.cpuUsage())}`);
process.exitCode = total.failed > 0 ? 1 : 0;
