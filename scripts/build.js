import { readFile, rm, writeFile } from 'node:fs/promises';
import asc from 'assemblyscript/asc';
import { build } from 'esbuild';
import { describeBindings } from './bindings.js';
import { unshare } from './unshare.js';

async function compileKernels() {
  let program;
  const transform = {
    afterInitialize(initialized) {
      program = initialized;
    },
  };
  const { error } = await asc.main(['--config', 'asconfig.json'], { stderr: process.stderr, transforms: [transform] });
  if (error) throw error;
  await writeFile('src/wasm/generated.ts', describeBindings(program));
  await writeFile('dist/kernels-unshared.wasm', unshare(await readFile('dist/kernels.wasm')));
}

async function bundle() {
  await build({
    entryPoints: ['src/index.ts', 'src/worker.ts', 'src/cli.ts', { in: 'src/connectors/mosaic.ts', out: 'mosaic' }],
    outdir: 'dist',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    // Without it, hyparquet's entry point brings in node:fs.
    conditions: ['browser'],
    external: ['apache-arrow'],
    logLevel: 'warning',
  });
}

await rm('dist', { recursive: true, force: true });
await compileKernels();
await bundle();
