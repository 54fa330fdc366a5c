import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/hosts/*.check.ts'],
    globalSetup: 'test/hosts/install-hosts.ts',
    maxWorkers: 2,
    testTimeout: 300_000,
    hookTimeout: 300_000,
    expect: { poll: { timeout: 60_000 } },
    // None of the programs may report its use, or look for a newer version.
    env: {
      DO_NOT_TRACK: '1',
      DENO_NO_UPDATE_CHECK: '1',
      NEXT_TELEMETRY_DISABLED: '1',
      NEXT_IGNORE_INCORRECT_LOCKFILE: '1',
    },
  },
});
