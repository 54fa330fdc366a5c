import { expect, test } from 'vitest';
import { INTEGER, VARCHAR } from '../../../src/types/sql-type.js';
import { chunksOf, fileOf, heap, open, piecesOf, readCsv, rowsOf } from './read-csv.js';

const declared = [
  { name: 'n', type: INTEGER },
  { name: 'word', type: VARCHAR },
];
const ROW = '12345,some words to fill the line\n';
const ROWS = 200_000;
const pieces = piecesOf(`n,word\n${ROW.repeat(ROWS)}`);

test('declared columns need only the start of the file, and the reader is one piece ahead', async () => {
  const file = fileOf(pieces);
  const input = await open('', { declared, file });
  expect(file.piecesRead).toBeLessThanOrEqual(2);
  expect(input.estimatedRows).toBe(ROWS);
  file.piecesRead = 0;
  for await (const _ of chunksOf(input)) {
    await new Promise((resolve) => setTimeout(resolve));
    break;
  }
  expect(file.piecesRead).toBe(2);
  await expect.poll(() => file.openFiles, { interval: 1 }).toBe(0);
});

test('memory follows the chunk, and progress the pieces', async () => {
  const before = heap.kernels.usedBytes();
  const input = await open(pieces);
  expect([heap.kernels.usedBytes(), input.estimatedRows]).toEqual([before, ROWS]);
  const reports = [];
  let rows = 0;
  for await (const chunk of chunksOf(input, { onProgress: (progress) => reports.push(progress) })) {
    rows += chunk.rowCount;
    expect(heap.kernels.usedBytes() - before).toBeLessThan(1 << 20);
  }
  const size = ROW.length * ROWS + 7;
  expect([rows, reports.length]).toEqual([ROWS, pieces.length]);
  expect(reports.at(-1)).toEqual({ file: 'data.csv', bytesRead: size, totalBytes: size });
});

test('only the requested columns are converted, in their order', async () => {
  const input = await open('n,word\n1,a\nbad,b\n', { declared });
  expect(await rowsOf(input, { columns: [1] })).toEqual([['a'], ['b']]);
  expect(await rowsOf(input, { columns: [] })).toEqual([[], []]);
  expect(await rowsOf(await open('n,word\n1,a\n'), { columns: [1, 0] })).toEqual([['a', '1']]);
});

test('lines may be longer than a piece', async () => {
  const long = 'a "quoted"\nline '.repeat(100_000);
  const { rows } = await readCsv(`n,word\n1,"${long.replaceAll('"', '""')}"\n2,x\n`);
  expect(rows).toEqual([
    ['1', long],
    ['2', 'x'],
  ]);
});

test('skip passes physical lines, quotes and pieces notwithstanding', async () => {
  expect((await readCsv(piecesOf(`${'"\r\n'.repeat(100)}n\r\n7`, 5), { skip: 100 })).rows).toEqual([['7']]);
});

test('a failure of the progress callback or of the file comes out of read', async () => {
  const failure = new Error('no more');
  const fail = () => {
    throw failure;
  };
  const file = fileOf(pieces);
  const input = await open('', { declared, file });
  await expect(rowsOf(input, { onProgress: fail })).rejects.toBe(failure);
  file.pieces = fail;
  await expect(rowsOf(input)).rejects.toMatchObject({ code: 'IO', cause: failure });
});

test.each(['endless', 'stalled'])('inference of an %s file obeys the signal and frees its memory', async (kind) => {
  const before = heap.kernels.usedBytes();
  const controller = new AbortController();
  async function* read() {
    const rows = Buffer.from(ROW.repeat(100));
    do yield rows;
    while (kind === 'endless');
    await new Promise(() => {});
  }
  const opening = open('', { file: { size: 2 ** 40, pieces: read }, signal: controller.signal });
  setTimeout(() => controller.abort('enough'), 20);
  await expect(opening).rejects.toBe('enough');
  expect(heap.kernels.usedBytes()).toBe(before);
});
