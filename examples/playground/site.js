import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'vite';
import { ISOLATION, serveFolders } from './static-server.js';

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));

/** CodeMirror and Observable Plot write their own style elements. */
const POLICY =
  "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self' 'unsafe-inline'; img-src 'self' data:";

/** Builds every page against dist/, and serves it with the sample data. */
export async function serveSite(port, outDir = path('../../build/playground')) {
  const input = readdirSync(path('.'))
    .filter((name) => name.endsWith('.html'))
    .map(path);
  process.env.NODE_ENV = 'production';
  await build({
    root: path('.'),
    configFile: false,
    logLevel: 'error',
    build: { outDir, emptyOutDir: true, reportCompressedSize: false, rolldownOptions: { input } },
  });
  const folders = { '/data/': path('../../node_modules/vega-datasets/data'), '/': outDir };
  return serveFolders(folders, { ...ISOLATION, 'Content-Security-Policy': POLICY }, port);
}
