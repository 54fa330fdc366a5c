// The entries for Node and other servers. They share their chunks, and so have one `MorselError`.
import { readFile } from 'node:fs/promises';
import { build } from 'rolldown';

const ENTRIES = {
  index: 'src/index.ts',
  inline: 'src/inline.ts',
  workerd: 'src/workerd.ts',
  worker: 'src/worker.ts',
  cli: 'src/cli.ts',
  mosaic: 'src/connectors/mosaic.ts',
  kysely: 'src/connectors/kysely.ts',
};

/**
 * Node takes about a millisecond for each file, and a chunk for each set of importers would make over fifty before the
 * first query. Each of these takes all that its modules import, but for what an earlier one has.
 */
const CHUNKS = [
  // The connectors need no more, and go into pages too.
  { name: 'checks', test: /api[\\/]check-options\.ts$/ },
  { name: 'runtime', test: /(?:pipeline[\\/]worker-service|operators[\\/]registry)\.ts$/ },
  { name: 'engine', test: /api[\\/]open\.ts$/ },
];

function bundle(input, output, options) {
  return build({
    input,
    // The libraries' builds for Node import its modules, which workerd lacks.
    platform: 'browser',
    transform: { target: 'node20' },
    external: [/^node:/, 'apache-arrow', 'kysely'],
    preserveEntrySignatures: 'allow-extension',
    // V8 checks at each use that a constant of a module has been set, and need not for a variable.
    output: { comments: { jsdoc: false }, topLevelVar: true, ...output },
    ...options,
  });
}

/** A worker's script is one text, with all that it would load on first use, so that no bundler rewrites or drops it. */
async function inlinedAssets() {
  const worker = await bundle(ENTRIES.worker, { format: 'cjs', codeSplitting: false, minify: true }, { write: false });
  return { kernels: await readFile('dist/kernels.wasm', 'base64'), workerSource: worker.output[0].code };
}

/** Provides the modules of src/built-modules.d.ts. */
const builtModules = {
  name: 'built-modules',
  resolveId: {
    filter: { id: /^morseldb:/ },
    handler: (id) => (id === 'morseldb:compiled-kernels' ? { id: './kernels-unshared.wasm', external: true } : id),
  },
  load: {
    filter: { id: /^morseldb:inlined-assets$/ },
    handler: async () => `export default ${JSON.stringify(await inlinedAssets())};`,
  },
};

/** It needs the kernels in dist/. */
export async function bundleForServers() {
  await bundle(ENTRIES, { dir: 'dist', codeSplitting: { groups: CHUNKS } }, { plugins: [builtModules] });
}
