import { defineConfig } from 'vitest/config';

/** They replace modules, or watch one being loaded for the first time. */
const ISOLATED = ['test/functions/library.test.ts', 'test/io/arrow/load-arrow.test.ts'];

export default defineConfig({
  test: {
    maxWorkers: '100%',
    testTimeout: 120_000,
    hookTimeout: 120_000,
    setupFiles: [
      'test/support/use-built-ins.ts',
      ...(process.env.KERNELS === 'checked' ? ['test/support/use-checked-kernels.ts'] : []),
    ],
    projects: [
      // The other files share a process, so that the engine and DuckDB are loaded and warmed up once for each core.
      { extends: true, test: { name: 'shared', include: ['test/**/*.test.ts'], exclude: ISOLATED, isolate: false } },
      { extends: true, test: { name: 'isolated', include: ISOLATED } },
    ],
  },
});
