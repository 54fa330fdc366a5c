import { expect, inject, test } from 'vitest';
import { OPTIONS, workedOn } from './answers.js';
import { ISOLATION, POLICY, play, serve } from './support.js';

const DIST = '/node_modules/morseldb/dist';
const FIRST_ROWS = { rows: [{ answer: 42 }], faults: [] };

async function playPlain(headers, scenario, options = { threads: 2 }) {
  const { url, paths } = await serve(inject('project'), headers);
  return { outcome: await play(`${url}plain.html`, scenario, options), paths };
}

test.each([
  ['an isolated page', { ...ISOLATION, ...POLICY }, 2],
  ['an ordinary page', POLICY, 1],
])('%s, under a policy that forbids eval', async (_, headers, threads) => {
  for (const scenario of ['work', 'ownWorker'])
    expect((await playPlain(headers, scenario, OPTIONS)).outcome).toEqual(workedOn(threads));
});

test('one thread does the work when the policy lets no worker start', async () => {
  const policy = { 'Content-Security-Policy': `${POLICY['Content-Security-Policy']}; worker-src 'none'` };
  const { outcome } = await playPlain({ ...ISOLATION, ...policy }, 'work', OPTIONS);
  expect(outcome).toEqual({ ...workedOn(1), faults: [expect.stringContaining('worker-src')] });
});

test('first rows take only the files that the size check counts', async () => {
  const { outcome, paths } = await playPlain(ISOLATION, 'firstRows');
  expect(outcome).toEqual({ ...FIRST_ROWS, threads: 2 });
  expect([...new Set(paths.filter((path) => path.startsWith(DIST)))].sort()).toEqual(
    ['browser/core.wasm', 'browser/index.js', 'browser/parts/engine.js', 'browser/worker.js'].map(
      (file) => `${DIST}/${file}`,
    ),
  );
});

test.each([
  ['firstRows', 'kernels.wasm', 2],
  ['firstRows', 'kernels-unshared.wasm', 1],
  ['compiled', 'kernels.wasm', 2],
  ['compiled', 'kernels-unshared.wasm', 1],
])('the option wasm: %s with %s', async (scenario, file, threads) => {
  const { outcome, paths } = await playPlain(ISOLATION, scenario, { threads: 2, wasm: `${DIST}/${file}` });
  expect(outcome).toEqual({ ...FIRST_ROWS, threads });
  expect(paths.filter((path) => path.endsWith('.wasm'))).toEqual([`${DIST}/${file}`]);
});

test('kernels that cannot be loaded give the reason', async () => {
  expect((await playPlain({}, 'firstRows', { wasm: '/lost.wasm' })).outcome).toMatchObject({
    code: 'IO',
    message: expect.stringContaining('/lost.wasm was answered with status 404'),
  });
  const forbidding = { 'Content-Security-Policy': "script-src 'self'" };
  expect((await playPlain(forbidding, 'firstRows')).outcome).toMatchObject({
    code: 'IO',
    message: expect.stringContaining('Content Security'),
  });
});

test('frames keep coming during a long query on one thread, and cancel stops it within one', async () => {
  const { outcome } = await playPlain({}, 'cancel');
  expect(outcome).toMatchObject({ reason: 'enough', after: [{ n: 2_000_000 }], faults: [] });
  expect(outcome.framesAfterCancel).toBeLessThanOrEqual(1);
});

test.each([
  ['shared', ISOLATION],
  ['unshared', {}],
])('closed databases give their %s memory back', async (_, headers) => {
  expect((await playPlain(headers, 'reopen')).outcome).toEqual({ sum: (149 * 150) / 2, faults: [] });
});
