import { basename, resolve } from 'node:path';
import { parseAst } from 'rolldown/parseAst';
import { minifySync } from 'rolldown/utils';
import { bundle, TARGET } from './bundle.js';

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

/** From an ES module to the function that src/browser/parts.ts describes. */
function toPart(code) {
  const body = parseAst(code).body.map((node) => rewriteStatement(node, code));
  const part = `export default async function (${LOAD}) {\n${body.join('\n')}\n}`;
  const { code: minified, errors } = minifySync('part.js', part, { module: true, compress: { target: TARGET } });
  if (errors.length > 0) throw new Error(errors[0].message);
  return minified;
}

/** The engine, and a part for whatever it imports on first use. */
export async function buildParts() {
  const chunks = await bundle(
    { input: { engine: 'src/browser/engine.ts' }, external: ['apache-arrow'], plugins: [sharedErrors] },
    { minify: false, chunkFileNames: ({ facadeModuleId }) => `${facadeModuleId?.match(LIBRARY)?.[1] ?? '[name]'}.js` },
  );
  return chunks.map(({ fileName, code, moduleIds }) => ({
    name: basename(fileName, '.js'),
    code: toPart(code),
    moduleIds,
  }));
}
