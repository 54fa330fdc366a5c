import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { open } from '../../src/index.js';
import { createHeap } from '../../src/wasm/create-heap.js';
import { arrays, engineOf, openForTest } from '../support/database.js';

const url = new URL('../../dist/kernels-unshared.wasm', import.meta.url);
const wasm = new WebAssembly.Module(readFileSync(url));
const MIB = 2 ** 20;

test('an unshared memory doubles up to its limit, and keeps its bytes', () => {
  const heap = createHeap(wasm, 11 * MIB);
  const sizes = [];
  const blocks = Array.from({ length: 10 }, (_, index) => {
    sizes.push(heap.u8.length / MIB);
    const block = heap.allocate(0, MIB);
    heap.set(block + MIB - 4, index);
    return block;
  });
  expect(sizes).toEqual([1, 2, 4, 4, 8, 8, 8, 8, 11, 11]);
  expect(blocks.map((block) => heap.get(block + MIB - 4))).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8, 9]);
  expect(() => heap.allocate(0, MIB)).toThrow(expect.objectContaining({ code: 'OUT_OF_MEMORY' }));
});

test('it takes what the host still gives', () => {
  const heap = createHeap(wasm, 64 * MIB);
  const grow = heap.memory.grow.bind(heap.memory);
  heap.memory.grow = (pages) => grow(heap.u8.length + pages * 65536 > 7 * MIB ? 65536 : pages);
  heap.allocate(0, 6.5 * MIB);
  expect(heap.u8.length).toBeGreaterThan(6.5 * MIB);
  expect(() => heap.allocate(0, MIB)).toThrow(expect.objectContaining({ code: 'OUT_OF_MEMORY' }));
});

test('no view is held across an allocation', async () => {
  const databases = await Promise.all([openForTest(), openForTest({ wasm })]);
  const { heap } = engineOf(databases[1]);
  const allocate = heap.allocate.bind(heap);
  heap.allocate = (owner, bytes) => {
    // Even this empties every view.
    heap.memory.grow(0);
    heap.renewViews();
    return allocate(owner, bytes);
  };
  const answers = [];
  for (const db of databases) {
    const rows = [1, 2, 3].map((id) => ({
      id,
      big: 2n ** 60n,
      text: `a longer text, é ${id}`,
      moment: new Date(id),
      no: null,
    }));
    await db.insert('t', rows, { create: true });
    db.register('t.csv', new TextEncoder().encode('id,x,day\n1,0.5,31.01.2024\n2,,\n'));
    db.register('t.json', new TextEncoder().encode('{"id":1,"y":"a text from a JSON file"}'));
    db.register('t.arrow', await db.ipc('FROM t'));
    const sql = `
      SELECT *, upper(text), regexp_extract(text, '\\d'), x::VARCHAR, '1.25'::DECIMAL(20, 2) + id, strftime(moment, '%Y'), ?
      FROM 't.arrow' LEFT JOIN read_csv('t.csv', dateformat = '%d.%m.%Y') USING (id)
      LEFT JOIN 't.json' USING (id) ORDER BY id`;
    answers.push(await arrays(db, sql, ['a parameter of some length']));
  }
  expect(answers[0]).toHaveLength(3);
  expect(answers[1]).toEqual(answers[0]);
});

test('the option wasm takes a module, a URL or a path, and unshared kernels run on one thread', async () => {
  for (const given of [wasm, url, url.href, 'dist/kernels-unshared.wasm']) {
    const db = await openForTest({ wasm: given, threads: 2 });
    expect([db.threads, await arrays(db, 'SELECT 6 * 7')]).toEqual([1, [[42]]]);
  }
  const empty = new WebAssembly.Module(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0));
  for (const given of [empty, 7, null]) await expect(open({ wasm: given })).rejects.toMatchObject({ code: 'BINDER' });
  await expect(open({ wasm: 'lost.wasm' })).rejects.toMatchObject({
    code: 'IO',
    message: expect.stringContaining('lost.wasm'),
  });
});
