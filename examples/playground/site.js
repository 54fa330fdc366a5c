import { fileURLToPath } from 'node:url';
import { build } from 'vite';
import { ISOLATION, serveFolders } from './static-server.js';

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));

/** CodeMirror and Observable Plot write their own style elements. */
const POLICY =
  "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self' 'unsafe-inline'; img-src 'self' data:";

/** Builds both pages against dist/, and serves them with the sample data. */
export async function serveSite(port) {
  const outDir = path('../../build/playground');
  const input = [path('index.html'), path('flights.html')];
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
