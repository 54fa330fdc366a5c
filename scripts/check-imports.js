// Fails when an import under src/ (or under the folder given as the argument) runs against the layers, closes a cycle
// between files, or takes the layout of stored data outside storage/. It also fails when a file tests a type's name.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join, posix, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Stands for the files directly in src/. */
const ENTRY = '.';

/** From the top. A folder may import from those in later layers. */
const LAYERS = [
  [ENTRY, 'cli', 'browser', 'connectors'],
  ['api'],
  ['engine'],
  ['plan'],
  ['operators'],
  ['persistence'],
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

/** Whoever names one of these knows how a segment, a rowset, an index or a row's ref lies in memory. */
const STORED_LAYOUT = /\b(?:(?:Segment|SegmentFilter|Rowset|IndexRun|RowRef)Layout|Encoding|FilterKind|segmentOf)\b/;
const MAY_KNOW_LAYOUT = ['storage', 'bindings'];

/** What a type is and does is asked of the predicates in types/, so that a new one needs no edit elsewhere. */
const TYPE_NAME_TEST =
  /\.name [!=]== [A-Z_]+\.name|\.name [!=]== '(?:[A-Z]*INT|INTEGER|DECIMAL|FLOAT|DOUBLE|BOOLEAN|VARCHAR|JSON|BLOB|BIT|DATE|TIME\w*|INTERVAL|ENUM|UUID|LIST|ARRAY|MAP|STRUCT|TUPLE)'/;
const MAY_TEST_TYPE_NAMES = ['types', 'sql'];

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
  // A path into node_modules names a file that its package does not export.
  if (!specifier.startsWith('.') || specifier.includes('/node_modules/')) return undefined;
  const target = folderOf(posix.join(posix.dirname(file), specifier));
  if (target === folder || ALLOWED.get(folder).includes(target)) return undefined;
  if (target === '..') return TOP.includes(folder) ? undefined : 'it is outside the source tree';
  return `${folder} may not import from ${target === ENTRY ? 'an entry file' : target}`;
}

function importsOf(source) {
  return [...source.matchAll(IMPORT)].flatMap(([, specifier]) => specifier ?? []);
}

function layoutFaultsIn(file, source) {
  if (MAY_KNOW_LAYOUT.includes(folderOf(file))) return [];
  return [...source.matchAll(/^(?:import|export)\b[^;'"]*\bfrom '\./gm)].flatMap(([clause]) => {
    const [name] = clause.match(STORED_LAYOUT) ?? [];
    return name ? [`${file} imports ${name}: only storage may know how stored data lies`] : [];
  });
}

function faultsIn(file, source) {
  if (!ALLOWED.has(folderOf(file))) return [`${file}: the folder ${folderOf(file)} is in no layer`];
  const againstLayers = importsOf(source).flatMap((specifier) => {
    const fault = faultOf(file, specifier);
    return fault ? [`${file} imports '${specifier}': ${fault}`] : [];
  });
  const [nameTest] = MAY_TEST_TYPE_NAMES.includes(folderOf(file)) ? [] : (source.match(TYPE_NAME_TEST) ?? []);
  const ofTypes = nameTest ? [`${file} tests ${nameTest}: ask a predicate of types/sql-type.ts`] : [];
  return [...againstLayers, ...layoutFaultsIn(file, source), ...ofTypes];
}

/** An import of a type counts too: a reader still cannot understand either file without the other. */
function cyclesIn(sources) {
  const cycles = [];
  const done = new Set();
  const visit = (file, path) => {
    if (path.includes(file)) cycles.push(`a cycle: ${[...path.slice(path.indexOf(file)), file].join(' -> ')}`);
    if (path.includes(file) || done.has(file) || !sources.has(file)) return;
    for (const specifier of importsOf(sources.get(file)).filter((name) => name.startsWith('.')))
      visit(posix.join(posix.dirname(file), specifier).replace(/\.js$/, '.ts'), [...path, file]);
    done.add(file);
  };
  for (const file of sources.keys()) visit(file, []);
  return cycles;
}

/** Other kernels may make a row's ref, but only these read a segment. */
const KERNELS_OF_STORAGE = /^(storage|scan)\//;

function kernelFaultsIn(folder) {
  const kernels = existsSync(folder) ? filesIn(folder).filter((file) => !KERNELS_OF_STORAGE.test(file)) : [];
  return kernels
    .filter((file) => /^import \{[^}]*\b(Segment|Encoding)\b/m.test(readFileSync(join(folder, file), 'utf8')))
    .map((file) => `assembly/${file} imports a segment's layout: only storage and the scan may know it`);
}

function filesIn(folder) {
  return readdirSync(folder, { recursive: true })
    .map((path) => path.replaceAll(sep, '/'))
    .filter((path) => /\.[cm]?[jt]s$/.test(path));
}

const root = process.argv[2] ?? fileURLToPath(new URL('../src', import.meta.url));
const files = filesIn(root);
const sources = new Map(files.map((file) => [file, readFileSync(join(root, file), 'utf8')]));
const faults = [
  ...kernelFaultsIn(join(root, '../assembly')),
  ...[...sources].flatMap(([file, source]) => faultsIn(file, source)),
  ...cyclesIn(sources),
];
if (files.length === 0) faults.push(`${root} holds no source files`);
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
