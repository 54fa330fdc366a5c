// Writes dist/browser/. It needs the kernels, which scripts/build.js compiles.
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { unshare } from '../unshare.js';
import { bundle } from './bundle.js';
import { licensesOf } from './licenses.js';
import { buildParts } from './parts.js';
import { pack } from './split-kernels.js';

const write = (file, code) => writeFile(`dist/browser/${file}`, code);

/** Entries are small, and are not minified: that would drop the comments that they hold for bundlers. */
async function bundleEntry(name, builtModules = {}) {
  const plugin = {
    name: 'built-modules',
    resolveId: (id, importer) => (id in builtModules ? id : importer in builtModules ? false : null),
    load: (id) => builtModules[id],
  };
  const input = { input: `src/browser/${name}.ts`, external: ['apache-arrow'], plugins: [plugin] };
  const [{ code }] = await bundle(
    { ...input, experimental: { attachDebugInfo: 'none' } },
    { comments: { jsdoc: false } },
  );
  await write(`${name}.js`, code);
  return code;
}

/** Writes both forms of the core's kernels, and gives the code that imports the inlined one. */
async function writeKernels(name, wasm) {
  await write(`${name}.wasm`, wasm);
  await write(`${name}.js`, `export default "${pack(wasm)}";\n`);
  return `() => import('./${name}.js')`;
}

await rm('dist/browser', { recursive: true, force: true });
await mkdir('dist/browser/parts', { recursive: true });

const { parts, core } = await buildParts(await readFile('dist/kernels.wasm'));
for (const { name, code } of parts) await write(`parts/${name}.js`, code);
const tableOf = (value) => `{ ${parts.map(({ name }) => `'${name}': () => ${value(`./parts/${name}.js`)}`)} }`;

await bundleEntry('index', {
  // Vite would make a data: URL of a small part, which a Content Security Policy forbids.
  'morseldb:part-urls': `export const partUrls = ${tableOf((file) => `new URL('${file}?no-inline', import.meta.url)`)};`,
});
await bundleEntry('inline', {
  'morseldb:inlined': `
    export const partImports = ${tableOf((file) => `import('${file}')`)};
    export const sharedKernels = ${await writeKernels('core', core)};
    export const unsharedKernels = ${await writeKernels('core-unshared', unshare(core))};
    export const workerSource = ${JSON.stringify(await bundleEntry('worker'))};`,
});

const [arrow] = await bundle({ input: 'apache-arrow' }, { minify: true });
await write('apache-arrow.js', arrow.code);
await writeFile('dist/LICENSES.txt', licensesOf([...parts, arrow].flatMap(({ moduleIds }) => moduleIds)));
