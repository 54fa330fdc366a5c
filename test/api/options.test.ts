import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { open } from '../../src/index.js';
import { arrays, openForTest } from '../support/database.js';

const WRITE = 'INSERT INTO t VALUES (1)';
const refusal = (text) => ({ code: 'BINDER', message: expect.stringContaining(text) });
const refused = (call, text) => expect((async () => call())()).rejects.toMatchObject(refusal(text));
const settle = (result) => (result.next ? result.next() : result);

/** Each way to run SQL, as a function of its parameters and options. */
async function callsOf(db, tx) {
  const [snapshot, statement] = [db.snapshot(), await tx.prepare(WRITE)];
  return ['query', 'rows', 'run', 'ipc', 'stream', 'exec'].flatMap((name) => [
    (...rest) => settle(statement[name](...rest)),
    ...[db, tx, snapshot]
      .filter((owner) => owner[name])
      .map(
        (owner) =>
          (...rest) =>
            settle(owner[name](WRITE, ...rest)),
      ),
  ]);
}

test('every call that runs SQL refuses bad options before it writes', async () => {
  const db = await openForTest({}, 'CREATE TABLE t (n INTEGER)');
  await db.transaction(async (tx) => {
    const insert = (_, options) => tx.insert('t', [{ n: 1 }], options);
    const calls = await callsOf(db, tx);
    for (const call of [...calls, insert]) {
      await refused(() => call([], { singal: undefined }), 'Did you mean "signal"?');
      await refused(() => call([], { timeuot: 1 }), 'Unknown option "timeuot"');
      await refused(() => call([], { constructor: 1 }), 'Unknown option "constructor"');
      await refused(() => call([], { signal: new AbortController() }), 'signal must be an AbortSignal');
      await refused(() => call([], Object.create({ onProgress: true })), 'onProgress must be a function');
      for (const options of ['array', [1], new Map(), AbortSignal.abort(), () => {}])
        await refused(() => call([], options), 'must be an object');
    }
    for (const call of calls) await refused(() => call({ signal: undefined }), 'options come after them');
  });
  expect(await arrays(db, 'FROM t')).toEqual([]);
});

test('the options of rows are checked, and belong to rows alone', async () => {
  const db = await openForTest();
  for (const option of ['bigints', 'decimals', 'timestamps', 'rowMode']) {
    for (const value of ['text', true, null])
      await refused(() => db.rows('SELECT 1', [], { [option]: value }), `${option} must be`);
    const refusal = option === 'decimals' ? "decimals must be 'double'" : `"${option}" of query`;
    await refused(() => db.query('SELECT 1', [], { [option]: 'string' }), refusal);
  }
  await refused(() => db.rows('SELECT 1', [], { rowmode: 'array' }), 'Did you mean "rowMode"?');
  for (const options of [null, { signal: null, rowMode: undefined }, Object.create(null)])
    expect(await db.rows('SELECT 1 AS n', [], options)).toEqual([{ n: 1 }]);
});

test('open, insert and watch check their own options', async () => {
  await refused(() => open({ pth: 'shop.db' }), 'Unknown option "pth" of open. Did you mean');
  await refused(() => open({ memorylimit: 2 ** 30 }), 'Did you mean "memoryLimit"?');
  await refused(() => open(4), 'must be an object, not 4');
  await refused(() => open({ files: 'false' }), 'files must be true or false');
  await refused(() => open({ wasm: new Uint8Array() }), 'wasm must be');
  const db = await openForTest();
  const insert = (options) => db.insert('t', [{ n: 1 }], options);
  await refused(() => insert({ onconflict: 'replace' }), 'Did you mean "onConflict"?');
  await refused(() => insert({ create: true, onConflict: 'update' }), 'onConflict must be');
  await refused(() => insert({ create: 'no' }), 'create must be true or false');
  const watch = (options) => db.watch('SELECT ?', () => {}, options);
  await refused(() => watch({ param: [1] }), 'Did you mean "params"?');
  await refused(() => watch({ params: 1 }), 'params must be an array');
  await refused(() => watch([1]), 'must be an object');
  await refused(() => db.watch('SELECT ?', [1], () => {}), 'needs a function');
});

test('a call that takes no options refuses any', async () => {
  const db = await openForTest();
  const options = { readOnly: true };
  await refused(() => db.prepare('SELECT 1', options), '"readOnly" of prepare');
  await refused(() => db.snapshot(options), '"readOnly" of snapshot');
  await refused(() => db.transaction(() => {}, options), '"readOnly" of transaction');
  await refused(() => db.register('a.csv', new Uint8Array(), options), '"readOnly" of register');
});

test('open refuses the kernels of another build', async () => {
  const bytes = readFileSync(new URL('../../dist/kernels.wasm', import.meta.url));
  // The file ends with the hash of its build.
  bytes[bytes.length - 1] ^= 1;
  await refused(() => open({ wasm: new WebAssembly.Module(bytes) }), 'this version');
});
