// The kernels with assertions, guards and poison, for tests only: see assembly/memory/guards.ts.
import asc from 'assemblyscript/asc';

// The first level compiles in a fraction of the time, and names make a trap's stack readable.
const options = [
  '--use',
  'ASC_CHECKED=1',
  '--optimizeLevel',
  '1',
  '--debug',
  '--outFile',
  'build/kernels-checked.wasm',
];
const { error } = await asc.main(['--config', 'asconfig.json', ...options], { stderr: process.stderr });
if (error) throw error;
