import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { parquetMetadata } from 'hyparquet';
import { parquetHeader } from 'hyparquet/src/column.js';
import { describe, expect, test } from 'vitest';
import { arrays, openForTest } from '../../support/database.js';
import { folderWith } from '../../support/files.js';
import { checkProperty } from '../../support/property.js';
import { crc32, expand } from '../compression/support.js';
import { failure } from './support.js';

const TEXT = Buffer.from(Array.from({ length: 12 }, (_, row) => `row ${row * row} of the table;`).join(''));

/** `TEXT` as the commands `zstd`, `lz4 -BX --no-frame-crc --content-size` and `lz4` compress it. */
const FRAMES = [
  [
    'ZSTD',
    'content',
    'KLUv/STuPQIAlAJyb3cgMCBvZiB0aGUgdGFibGU7cm93IDE0OTE2MjUzNjQ5NjQ4MTEwMgsATTuRNDQGHgYeBh4GHr7p4a48BB4DnsC8OQYMCIiP',
  ],
  [
    'LZ4_FRAME',
    'blocks',
    'BCJNGHhA7gAAAAAAAAAJUQAAAPAEcm93IDAgb2YgdGhlIHRhYmxlOxMAHjETAB40EwAeORMALjE2FAAuMjUUAB8zKAAAHzRQAAAfNncAAB84ngAALzEwxgABFjIqAFBhYmxlO8xblSoAAAAA',
  ],
  [
    'LZ4_FRAME',
    'content',
    'BCJNGGRAp1EAAADwBHJvdyAwIG9mIHRoZSB0YWJsZTsTAB4xEwAeNBMAHjkTAC4xNhQALjI1FAAfMygAAB80UAAAHzZ3AAAfOJ4AAC8xMMYAARYyKgBQYWJsZTsAAAAAE0jY6A==',
  ],
];

describe.each(FRAMES)('%s with a checksum of its %s', (codec, _, base64) => {
  const frame = Buffer.from(base64, 'base64');

  test('is read, and so are two in a row', () => {
    expect(Buffer.from(expand(codec, frame, TEXT.length))).toEqual(TEXT);
    const twice = expand(codec, Buffer.concat([frame, frame]), 2 * TEXT.length);
    expect(Buffer.from(twice)).toEqual(Buffer.concat([TEXT, TEXT]));
  });

  test('never gives other bytes after one of its own has changed', () => {
    for (const [index, byte] of frame.entries()) {
      let content = TEXT;
      try {
        content = Buffer.from(expand(codec, frame.with(index, byte ^ 1), TEXT.length));
      } catch {}
      expect(content.toString()).toBe(TEXT.toString());
    }
  });
});

test("an LZ4 frame's header is verified", () => {
  const frame = Buffer.from(FRAMES[2][2], 'base64');
  expect(() => expand('LZ4_FRAME', frame.with(5, 0x50), TEXT.length)).toThrow('checksum');
});

describe('a ZSTD frame without a checksum', () => {
  const BLOCK_BYTES = 2 ** 17;
  /** Blocks of one repeated byte, under a window of so many bits. */
  function frameOf(windowBits, blockCount) {
    const size = blockCount * BLOCK_BYTES;
    const contentSize = new Uint8Array(Uint32Array.of(size).buffer);
    const blocks = Array.from({ length: blockCount }, (_, block) => [block === blockCount - 1 ? 3 : 2, 0, 0x10, 7]);
    return [
      Uint8Array.of(0x28, 0xb5, 0x2f, 0xfd, 0x80, (windowBits - 10) << 3, ...contentSize, ...blocks.flat()),
      size,
    ];
  }

  test.each([
    [25, 257],
    [27, 257],
  ])('is read with a window of %i bits and %i blocks', (windowBits, blockCount) => {
    expect(expand('ZSTD', ...frameOf(windowBits, blockCount)).at(-1)).toBe(7);
  });
});

test("CRC-32 agrees with that in gzip's trailer", () =>
  checkProperty(
    fc.property(
      fc.uint8Array({ minLength: 1, maxLength: 70 }),
      fc.oneof(fc.nat(70), fc.nat(40_000)),
      (seed, length) => {
        const bytes = Uint8Array.from({ length }, (_, at) => seed[at % seed.length] * (at >> 6) + at);
        expect(crc32(bytes)).toBe(gzipSync(bytes).subarray(-8).readInt32LE());
      },
    ),
  ));

test.each(['snappy', 'uncompressed'])('a changed byte in any of our %s Parquet pages is IO', async (codec) => {
  const [db, path] = [await openForTest(), `${folderWith()}/t.parquet`];
  const query = "SELECT nullif(range, 7) AS n, 'word ' || range % 3 AS word FROM range(40000)";
  await db.exec(`COPY (${query}) TO '${path}' (COMPRESSION ${codec})`);
  expect(await arrays(db, `SELECT sum(n) FROM '${path}'`)).toEqual([[20_000 * 39_999 - 7]]);
  const bytes = new Uint8Array(readFileSync(path));
  const kinds = [];
  for (const { meta_data: chunk } of parquetMetadata(bytes.buffer).row_groups[0].columns) {
    const offset = Number(chunk.dictionary_page_offset ?? chunk.data_page_offset);
    const reader = { view: new DataView(bytes.buffer), offset };
    while (reader.offset < offset + Number(chunk.total_compressed_size)) {
      const { type, compressed_page_size: size } = parquetHeader(reader);
      kinds.push(type);
      reader.offset += size;
      db.register('bad.parquet', bytes.with(reader.offset - 1, bytes[reader.offset - 1] ^ 1));
      await expect(db.exec("FROM 'bad.parquet'")).rejects.toMatchObject(failure('IO', 'checksum'));
    }
  }
  expect(kinds).toEqual(['DATA_PAGE_V2', 'DATA_PAGE_V2', 'DICTIONARY_PAGE', 'DATA_PAGE_V2']);
});
