import { expect, test, vi } from 'vitest';
import { loadArrow } from '../../../src/io/arrow/load-arrow.js';

vi.mock('apache-arrow', () => {
  throw new Error('Cannot find package');
});

test('without apache-arrow, only the calls that need it fail, and say what to install', async () => {
  const { openData } = await import('../../../src/io/data-input.js');
  await import('../../../src/io/rows/rows-writer.js');
  await import('../../../src/io/arrow/arrow-writer.js');
  expect((await openData({ a: Int8Array.of(1) })).estimatedRows).toBe(1);
  await expect(loadArrow()).rejects.toMatchObject({
    code: 'UNSUPPORTED',
    message: expect.stringContaining('npm install apache-arrow'),
  });
});
