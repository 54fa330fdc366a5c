import { defineConfig } from 'vitest/config';
import { nativeModules } from './scripts/native-modules.js';

/** They replace modules, or watch one being loaded for the first time, and so need Vitest's own loader. */
const ISOLATED = [
  'test/functions/library.test.ts',
  'test/functions/missing-names.test.ts',
  'test/io/arrow/load-arrow.test.ts',
];

/** The checked kernels are put in by replacing modules too. */
const isChecked = process.env.KERNELS === 'checked';

export default defineConfig({
  test: {
    maxWorkers: '100%',
    testTimeout: 120_000,
    hookTimeout: 120_000,
    setupFiles: ['test/support/use-built-ins.ts', ...(isChecked ? ['test/support/use-checked-kernels.ts'] : [])],
    projects: [
      // The other files share a process, so that the engine and DuckDB are loaded and warmed up once for each core.
      {
        extends: true,
        plugins: isChecked ? [] : [nativeModules()],
        test: { name: 'shared', include: ['test/**/*.test.ts'], exclude: ISOLATED, isolate: false },
      },
      { extends: true, test: { name: 'isolated', include: ISOLATED } },
    ],
  },
});
