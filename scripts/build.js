import { createHash } from 'node:crypto';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import asc from 'assemblyscript/asc';
import { describeBindings } from './bindings.js';
import { bundleForServers } from './servers.js';
import { unshare } from './unshare.js';
import { marked } from './wasm-mark.js';

async function compileKernels() {
  let program;
  const transform = {
    afterInitialize(initialized) {
      program = initialized;
    },
  };
  const { error } = await asc.main(['--config', 'asconfig.json'], { stderr: process.stderr, transforms: [transform] });
  if (error) throw error;
  // Kernels of another build may lay memory out differently, so the engine takes only those with this mark.
  const compiled = await readFile('dist/kernels.wasm');
  const mark = `morseldb-${createHash('sha256').update(compiled).digest('hex').slice(0, 16)}`;
  const kernels = marked(compiled, mark);
  await mkdir('src/bindings', { recursive: true });
  await writeFile(
    'src/bindings/generated.ts',
    `${describeBindings(program)}\nexport const KERNELS_MARK = '${mark}';\n`,
  );
  await writeFile('dist/kernels.wasm', kernels);
  await writeFile('dist/kernels-unshared.wasm', unshare(kernels));
}

await rm('dist', { recursive: true, force: true });
await compileKernels();
await bundleForServers();
