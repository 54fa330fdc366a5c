import { basename, resolve } from 'node:path';
import { parseAst } from 'rolldown/parseAst';
import { minifySync } from 'rolldown/utils';
import { memoryFlagsAt } from '../unshare.js';
import { bundle, TARGET } from './bundle.js';
import { KernelSplitter, pack } from './split-kernels.js';

/** The entries hold the one `MorselError`, since they export it before any part is loaded. */
const sharedErrors = {
  name: 'shared-errors',
  resolveId: (source, importer) =>
    importer && resolve(importer, '..', source) === resolve('src/types/errors.js')
      ? { id: 'errors', external: true }
      : null,
};

/** A part that is a library is named after it. */
const LIBRARY = /node_modules[/\\]([\w-]+)/;
const LOAD = '$loadPart';
const loadOf = (specifier) => `${LOAD}(${JSON.stringify(basename(specifier, '.js'))})`;

/** Imports become constants, so a part does not see later changes of another's `export let`. */
function rewriteStatement(node, code) {
  const pairs = (key, value) => node.specifiers.map((one) => `${one[key].name}: ${one[value].name}`).join(', ');
  if (node.type === 'ImportDeclaration')
    return `const { ${pairs('imported', 'local')} } = await ${loadOf(node.source.value)};`;
  if (node.type === 'ExportNamedDeclaration' && !node.declaration && !node.source)
    return `return { ${pairs('exported', 'local')} };`;
  if (node.type.startsWith('Export')) throw new Error(`A part cannot ${code.slice(node.start, node.start + 80)}`);
  return code.slice(node.start, node.end).replace(/\bimport\("([^"]+)"\)/g, (_, specifier) => loadOf(specifier));
}

/** From the body of an ES module to the function that src/browser/parts.ts describes. */
function toPart(body) {
  const part = `export default async function (${LOAD}) {\n${body}\n}`;
  const { code: minified, errors } = minifySync('part.js', part, { module: true, compress: { target: TARGET } });
  if (errors.length > 0) throw new Error(errors[0].message);
  return minified;
}

/** A part asks for all that it imports at once, so that it waits for the network once and not for each. */
function fetching(nodes) {
  const loads = nodes.flatMap(({ type, source }) => (type === 'ImportDeclaration' ? loadOf(source.value) : []));
  return loads.length > 1 ? `await Promise.all([${loads}]);` : '';
}

function bringing(wasm) {
  return `await (await ${loadOf('engine')}).bringKernels("${pack(wasm)}", ${memoryFlagsAt(wasm)});`;
}

/** The engine and its share of the kernels, and a part for whatever it imports on first use. */
export async function buildParts(kernels) {
  const chunks = await bundle(
    {
      input: { engine: 'src/browser/engine.ts', opfs: 'src/browser/opfs.ts' },
      external: ['apache-arrow'],
      plugins: [sharedErrors],
    },
    { minify: false, chunkFileNames: ({ facadeModuleId }) => `${facadeModuleId?.match(LIBRARY)?.[1] ?? '[name]'}.js` },
  );
  const plain = chunks.map(({ fileName, code, moduleIds }) => {
    const nodes = parseAst(code).body;
    const body = [fetching(nodes), ...nodes.map((node) => rewriteStatement(node, code))].join('\n');
    return { name: basename(fileName, '.js'), body, code: toPart(body), moduleIds };
  });
  const splitter = new KernelSplitter(kernels, plain.find(({ name }) => name === 'engine').code);
  const parts = plain.map(({ body, ...part }) => {
    const supplement = splitter.supplementFor(part.code);
    return supplement ? { ...part, code: toPart(bringing(supplement) + body) } : part;
  });
  return { parts, core: splitter.core() };
}
