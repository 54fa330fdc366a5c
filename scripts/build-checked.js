// The kernels with assertions, guards and poison, for tests only: see assembly/memory/guards.ts.
import { readFile, writeFile } from 'node:fs/promises';
import asc from 'assemblyscript/asc';
import { marked } from './wasm-mark.js';

const OUT_FILE = 'build/kernels-checked.wasm';

// The first level compiles in a fraction of the time, and names make a trap's stack readable.
const options = ['--use', 'ASC_CHECKED=1', '--optimizeLevel', '1', '--debug', '--outFile', OUT_FILE];
const { error } = await asc.main(['--config', 'asconfig.json', ...options], { stderr: process.stderr });
if (error) throw error;

// They stand in for the kernels of the last build, and so get their mark.
const [, mark] = (await readFile('src/bindings/generated.ts', 'utf8')).match(/KERNELS_MARK = '(.+)'/);
await writeFile(OUT_FILE, marked(await readFile(OUT_FILE), mark));
