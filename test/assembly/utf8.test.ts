import { isUtf8 } from 'node:buffer';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { StringViewLayout } from '../../src/bindings/generated.js';
import { forAll, heap, inScratch, kernels, putBytes } from './memory.js';

/** Both sides of each border that the standard draws. */
const EDGES = [
  0, 0x7f, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf, 0xc0, 0xc1, 0xc2, 0xdf, 0xe0, 0xe1, 0xec, 0xed, 0xee, 0xef, 0xf0, 0xf1,
  0xf3, 0xf4, 0xf5, 0xf8, 0xfd, 0xff,
];

function isAccepted(start, length, view) {
  kernels.viewPlainStrings(start, length, length, 1, view);
  return kernels.findMalformedString(view, 0, 1) < 0;
}

test('any four bytes from the edges are judged as Node does, across two lanes and at the end of a text', () =>
  inScratch((scratch) => {
    const view = scratch.allocate(StringViewLayout.byteLength);
    const start = putBytes(scratch, Buffer.alloc(18, 'x'));
    const text = heap.u8.subarray(start, start + 18);
    const wrong = [];
    for (let number = 0; number < EDGES.length ** 4; number++) {
      for (let at = 0; at < 4; at++) text[14 + at] = EDGES[Math.floor(number / EDGES.length ** at) % EDGES.length];
      if (isAccepted(start, text.length, view) !== isUtf8(text)) wrong.push([...text.subarray(14)]);
    }
    expect(wrong).toEqual([]);
  }));

test('so are texts of any length, whatever follows them', () => {
  const ascii = fc.nat(200).map((length) => Buffer.alloc(length, 'x'));
  const text = fc.string({ unit: 'binary' }).map((string) => Buffer.from(string));
  const edges = fc.array(fc.constantFrom(...EDGES), { maxLength: 2 }).map((bytes) => Buffer.from(bytes));
  const pieces = fc.array(fc.oneof(ascii, ascii, text, text, edges), { maxLength: 6 });
  forAll(
    { pieces, cut: fc.nat(3) },
    ({ pieces, cut }, scratch) => {
      const bytes = Buffer.concat([...pieces, Buffer.from('é€')]);
      const view = scratch.allocate(StringViewLayout.byteLength);
      const length = bytes.length - cut;
      expect(isAccepted(putBytes(scratch, bytes), length, view)).toBe(isUtf8(bytes.subarray(0, length)));
    },
    3000,
  );
});
