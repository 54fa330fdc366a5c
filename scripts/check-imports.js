// Fails when an import under src/ (or under the folder given as the argument) runs against the layers.
import { readdirSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join, posix, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Stands for the files directly in src/. */
const ENTRY = '.';

/** From the top. A folder may import from those in later layers. */
const LAYERS = [
  [ENTRY, 'cli', 'browser', 'connectors'],
  ['api'],
  ['plan'],
  ['operators'],
  ['pipeline', 'evaluation', 'io'],
  ['functions'],
  ['expr'],
  ['storage'],
  ['sql', 'wasm'],
  ['types'],
  ['bindings'],
];
const [TOP] = LAYERS;

const ALLOWED = new Map(LAYERS.flatMap((layer, i) => layer.map((folder) => [folder, LAYERS.slice(i + 1).flat()])));
ALLOWED.set('platform', ['types']);
for (const folder of TOP) ALLOWED.get(folder).push('platform', ...TOP);

const MAY_USE_NODE = [ENTRY, 'cli', 'platform'];

/** Comments and other strings are matched too, so that what they hold is never taken for an import. */
const IMPORT =
  /(?<![.\w])(?:from|import|(?:import|require)\s*\()\s*['"`]([^'"`\n]+)['"`]|\/\/.*|\/\*[\s\S]*?\*\/|(['"])(?:\\.|(?!\2)[^\\\n])*\2/g;

function folderOf(path) {
  return path.includes('/') ? path.split('/')[0] : ENTRY;
}

function faultOf(file, specifier) {
  const folder = folderOf(file);
  if (specifier.startsWith('node:') || isBuiltin(specifier)) {
    return MAY_USE_NODE.includes(folder) ? undefined : 'only platform, cli and the entry files may use Node modules';
  }
  if (!specifier.startsWith('.')) return undefined;
  const target = folderOf(posix.join(posix.dirname(file), specifier));
  if (target === folder || ALLOWED.get(folder).includes(target)) return undefined;
  if (target === '..') return TOP.includes(folder) ? undefined : 'it is outside the source tree';
  return `${folder} may not import from ${target === ENTRY ? 'an entry file' : target}`;
}

function faultsIn(root, file) {
  if (!ALLOWED.has(folderOf(file))) return [`${file}: the folder ${folderOf(file)} is in no layer`];
  return [...readFileSync(join(root, file), 'utf8').matchAll(IMPORT)].flatMap(([, specifier]) => {
    const fault = specifier && faultOf(file, specifier);
    return fault ? [`${file} imports '${specifier}': ${fault}`] : [];
  });
}

const root = process.argv[2] ?? fileURLToPath(new URL('../src', import.meta.url));
const files = readdirSync(root, { recursive: true })
  .map((path) => path.replaceAll(sep, '/'))
  .filter((path) => /\.[cm]?[jt]s$/.test(path));
const faults = files.length > 0 ? files.flatMap((file) => faultsIn(root, file)) : [`${root} holds no source files`];
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
