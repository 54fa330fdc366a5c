// Fails when a page would load too much to answer a query. What loads on first use is listed, and does not count.
import { readdirSync, readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';

const MAX_BYTES = 320_000;
const ALWAYS = ['browser/index.js', 'browser/parts/engine.js', 'browser/worker.js', 'browser/core.wasm'];

const kilobytes = (bytes) => `${(bytes / 1000).toFixed(1).padStart(7)} KB`;

function list(files) {
  const sizes = files.map((file) => gzipSync(readFileSync(`dist/${file}`), { level: 9 }).length);
  for (const [index, file] of files.entries()) console.log(`${kilobytes(sizes[index])}  ${file}`);
  return sizes.reduce((sum, size) => sum + size, 0);
}

const total = list(ALWAYS);
console.log(`${kilobytes(total)}  gzipped in all, of at most ${MAX_BYTES / 1000} KB\n\nOn first use:`);
list(
  readdirSync('dist/browser/parts')
    .map((file) => `browser/parts/${file}`)
    .filter((file) => !ALWAYS.includes(file)),
);
process.exitCode = total > MAX_BYTES ? 1 : 0;
