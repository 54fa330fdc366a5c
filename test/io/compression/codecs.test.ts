import { brotliCompressSync, constants, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { snappyCompress } from 'hyparquet-writer/src/snappy.js';
import { beforeAll, describe, expect, test } from 'vitest';
import { brotliCodec, loadBrotliLibrary } from '../../../src/io/compression/brotli.js';
import { CODECS } from '../../../src/io/compression/codecs.js';
import { compressZstd } from '../../../src/io/compression/compress-zstd.js';
import { loadNodeBrotli } from '../../../src/platform/node-brotli.js';
import { checkProperty } from '../../support/property.js';
import { expand, heap } from './support.js';

const RUNS = Number(process.env.FILE_RUNS ?? 25);

/** Noise from alphabets of many sizes, and repeats from near and far, which may overlap their source. */
const content = fc
  .array(fc.tuple(fc.boolean(), fc.nat(14), fc.nat(17), fc.nat(2 ** 30)), { minLength: 1, maxLength: 40, size: 'max' })
  .map((pieces) => {
    const bytes = [];
    for (const [isRepeat, lengthLog, spanLog, seed] of pieces) {
      const distance = 1 + (seed % Math.min(2 ** spanLog, bytes.length));
      let state = seed;
      for (let left = 1 + (seed % 2 ** lengthLog); left > 0; left--) {
        state = (Math.imul(state, 1_103_515_245) + 12_345) >>> 0;
        bytes.push(isRepeat && distance ? bytes[bytes.length - distance] : (state >>> 16) % (1 + 15 * spanLog));
      }
    }
    return Buffer.from(bytes);
  });

/** Words at random, in which Snappy's copies follow each other. Beyond its first 64 KiB another loop decodes such text. */
function words(count, seed) {
  let state = seed;
  const next = () => {
    state = (Math.imul(state, 1_103_515_245) + 12_345) >>> 0;
    return state >>> 16;
  };
  return Buffer.from(
    Array.from({ length: count }, () => (next() % 300).toString(3).repeat(1 + (next() % 3))).join(' '),
  );
}

const longText = fc
  .tuple(content, fc.nat(), fc.nat(5000))
  .map(([middle, seed, count]) => Buffer.concat([words(8000, seed), middle.subarray(0, 4000), words(count, seed + 1)]));

const compressBrotli = (bytes) => brotliCompressSync(bytes, { params: { [constants.BROTLI_PARAM_QUALITY]: 4 } });

const FORMS = [
  ['SNAPPY', '', snappyCompress],
  ['SNAPPY', 'of long text', snappyCompress, undefined, longText],
  ['GZIP', '', (bytes) => gzipSync(bytes)],
  ['GZIP', 'in stored blocks', (bytes) => gzipSync(bytes, { level: 0 })],
  ['GZIP', 'with the fixed codes', (bytes) => gzipSync(bytes, { strategy: constants.Z_FIXED })],
  ['GZIP', 'in two members', (bytes) => Buffer.concat([gzipSync(bytes.subarray(0, 9)), gzipSync(bytes.subarray(9))])],
  ['ZSTD', '', (bytes) => compressZstd(bytes, heap)],
  ['BROTLI', 'by the library', compressBrotli, brotliCodec(loadBrotliLibrary)],
  ['BROTLI', 'by zlib', compressBrotli, brotliCodec(loadNodeBrotli)],
];

describe.each(
  FORMS.map(([name, form, compress, codec = CODECS[name], data = content]) => [name, form, compress, codec, data]),
)('%s %s', (name, _, compress, codec, data) => {
  beforeAll(() => codec.load?.());

  test('gives back what was compressed', () =>
    checkProperty(
      fc.property(data, (bytes) => bytes.equals(expand(codec, compress(bytes), bytes.length))),
      RUNS,
    ));

  test('with wrong bytes is read or refused, and stays within its memory', () => {
    const changes = fc.array(fc.tuple(fc.oneof(fc.nat(60), fc.noBias(fc.nat())), fc.nat(255)), { minLength: 1 });
    const used = heap.kernels.usedBytes();
    const property = fc.property(data, fc.array(changes, { minLength: 8 }), (bytes, attempts) => {
      const whole = compress(bytes);
      for (const attempt of attempts) {
        const damaged = Uint8Array.from(whole);
        for (const [at, byte] of attempt.slice(0, 3)) damaged[at % damaged.length] = byte;
        try {
          expand(codec, damaged, bytes.length);
        } catch (error) {
          expect(error.message).toMatch(/damaged|checksum|dictionary/);
        }
      }
      heap.kernels.verifyHeap();
      expect([heap.kernels.isHeapDamaged(), heap.kernels.usedBytes()]).toEqual([0, used]);
    });
    return checkProperty(property, RUNS);
  });

  test('is refused if it is not of its stated size, before it takes the memory of a great one', () => {
    const bytes = Buffer.from('a line of text, and a line of text that is longer'.repeat(20));
    for (const size of [bytes.length - 1, bytes.length + 1, name === 'BROTLI' ? 2 ** 20 : 2 ** 29 + 1])
      expect(() => expand(codec, compress(bytes), size)).toThrow('damaged');
  });
});

test('ZSTD makes a table of text shorter than Snappy does, and noise hardly longer', () => {
  const text = Buffer.from(Array.from({ length: 20_000 }, (_, row) => `${(row * row) % 9973},item ${row % 97}`).join());
  const noise = gzipSync(text);
  expect(compressZstd(text, heap).length).toBeLessThan(snappyCompress(text).length * 0.7);
  expect(compressZstd(noise, heap).length).toBeLessThan(noise.length + 20);
  expect(expand('ZSTD', compressZstd(new Uint8Array(0), heap), 0)).toHaveLength(0);
});
