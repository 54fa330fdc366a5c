// Vitest's own loader transforms and evaluates the engine's files one by one, which takes seconds in each process. This
// plugin gives the tests src/ as ordinary modules, without their types, which Node then loads by itself.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { buildSync } from 'esbuild';

const SOURCE = fileURLToPath(new URL('../src', import.meta.url));
const OUT = fileURLToPath(new URL('../build/modules/src', import.meta.url));

/** Another run of the tests may be reading it. */
function writeIfChanged({ path, text }) {
  mkdirSync(dirname(path), { recursive: true });
  if (readFileSync(path, { encoding: 'utf8', flag: 'a+' }) !== text) writeFileSync(path, text);
}

function compile() {
  const files = readdirSync(SOURCE, { recursive: true }).filter((file) => /(?<!\.d)\.ts$/.test(file));
  const { outputFiles } = buildSync({
    entryPoints: files.map((file) => join(SOURCE, file)),
    outbase: SOURCE,
    outdir: OUT,
    target: 'node20.10',
    sourcemap: true,
    sourcesContent: false,
    write: false,
    // The entry finds dist/ from its own place.
    define: { 'import.meta.url': JSON.stringify(pathToFileURL(join(SOURCE, 'index.ts'))) },
  });
  // The modules lie two folders deeper than their sources.
  for (const { path, text } of outputFiles)
    writeIfChanged({ path, text: text.replaceAll('../node_modules/', '../../../node_modules/') });
  // The command reads its version there.
  writeIfChanged({ path: join(OUT, '../package.json'), text: readFileSync(join(SOURCE, '../package.json'), 'utf8') });
}

export function nativeModules() {
  compile();
  return {
    name: 'native-modules',
    enforce: 'pre',
    config: () => ({ test: { server: { deps: { external: [/\/build\/modules\//] } } } }),
    resolveId(id, importer) {
      const path = importer && id.startsWith('.') ? resolve(dirname(importer), id) : '';
      return path.startsWith(SOURCE + sep) ? OUT + path.slice(SOURCE.length) : null;
    },
  };
}
