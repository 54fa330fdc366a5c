// The entries for Node and other servers. They share their chunks, and so have one `MorselError`.
import { readFile } from 'node:fs/promises';
import { build } from 'esbuild';

const COMMON = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  // Without it, hyparquet's entry point brings in node:fs.
  conditions: ['browser'],
  external: ['apache-arrow', 'kysely'],
  logLevel: 'warning',
};

const ENTRIES = {
  index: 'src/index.ts',
  inline: 'src/inline.ts',
  workerd: 'src/workerd.ts',
  worker: 'src/worker.ts',
  cli: 'src/cli.ts',
  mosaic: 'src/connectors/mosaic.ts',
  kysely: 'src/connectors/kysely.ts',
};

/** A worker's script is one text, with all that it would load on first use, so that no bundler rewrites or drops it. */
async function inlinedAssets() {
  const worker = await build({ ...COMMON, entryPoints: [ENTRIES.worker], format: 'cjs', minify: true, write: false });
  return { kernels: await readFile('dist/kernels.wasm', 'base64'), workerSource: worker.outputFiles[0].text };
}

/** Provides the modules of src/built-modules.d.ts. */
const builtModules = {
  name: 'built-modules',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^morseldb:compiled-kernels$/ }, () => ({ path: './kernels-unshared.wasm', external: true }));
    onResolve({ filter: /^morseldb:inlined-assets$/ }, () => ({ path: 'inlined-assets', namespace: 'morseldb' }));
    onLoad({ filter: /^/, namespace: 'morseldb' }, async () => ({
      contents: JSON.stringify(await inlinedAssets()),
      loader: 'json',
    }));
  },
};

/** It needs the kernels in dist/. */
export async function bundleForServers() {
  await build({
    ...COMMON,
    entryPoints: ENTRIES,
    outdir: 'dist',
    splitting: true,
    format: 'esm',
    plugins: [builtModules],
  });
}
