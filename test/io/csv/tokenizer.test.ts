import { isUtf8 } from 'node:buffer';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { VARCHAR } from '../../../src/types/sql-type.js';
import { checkProperty } from '../../support/property.js';
import { heap, open, rowsOf } from './read-csv.js';

const field = fc.string({ unit: fc.constantFrom(...'ab1 ,;"\n\ré😀', 'a long run of plain text'), maxLength: 4 });

const file = fc
  .record({
    width: fc.integer({ min: 1, max: 4 }),
    delim: fc.constantFrom(',', ';', '\t'),
    newline: fc.constantFrom('\n', '\r\n', '\r'),
    start: fc.constantFrom('', '\ufeff'),
    endsLine: fc.boolean(),
    fields: fc.array(fc.tuple(field, fc.boolean()), { minLength: 4, maxLength: 16 }),
  })
  .map(({ width, delim, newline, start, endsLine, fields }) => {
    const written = fields.map(([text, alwaysQuoted]) =>
      alwaysQuoted || /[,;\n\r]|^ *"/.test(text) ? `"${text.replaceAll('"', '""')}"` : text,
    );
    const lines = Array.from({ length: Math.floor(fields.length / width) }, (_, row) =>
      written.slice(row * width, (row + 1) * width).join(delim),
    );
    return { width, delim, newline, bytes: Buffer.from(start + lines.join(newline) + (endsLine ? newline : '')) };
  });

test('fields are split as csv-parse splits them, wherever the input is cut', async () => {
  await checkProperty(
    fc.asyncProperty(file, fc.constantFrom(1, 2, 2048), async ({ width, delim, newline, bytes }, maxRows) => {
      const records = parse(bytes, { delimiter: delim, record_delimiter: newline, bom: true, relax_quotes: true });
      const expected = records.map((record) => record.map((text) => text || null));
      const declared = Array.from({ length: width }, (_, index) => ({ name: `c${index}`, type: VARCHAR }));
      const cuts = Array.from({ length: bytes.length + 1 }, (_, at) => [bytes.subarray(0, at), bytes.subarray(at)]);
      for (const pieces of [...cuts, Array.from(bytes, (byte) => Uint8Array.of(byte))]) {
        expect(await rowsOf(await open(pieces, { declared, delim, header: false }), { maxRows })).toEqual(expected);
      }
    }),
    80,
  );
}, 30_000);

test('UTF-8 is valid up to where Node says that it is', () => {
  const edge = fc.constantFrom(
    0x41,
    0x80,
    0x8f,
    0x90,
    0x9f,
    0xa0,
    0xbf,
    0xc1,
    0xc2,
    0xe0,
    0xed,
    0xef,
    0xf0,
    0xf4,
    0xf5,
    0xff,
  );
  const pointer = heap.allocate(0, 1024);
  checkProperty(
    fc.property(fc.string({ unit: 'binary' }), fc.nat(40), fc.array(edge, { maxLength: 4 }), (text, ascii, tail) => {
      const bytes = Buffer.concat([Buffer.from(text + 'x'.repeat(ascii)), Buffer.from(tail)]);
      let valid = bytes.length;
      while (!isUtf8(bytes.subarray(0, valid))) valid--;
      heap.u8.set(bytes, pointer);
      expect(heap.kernels.validUtf8Length(pointer, bytes.length)).toBe(valid);
    }),
    5000,
  );
  heap.free(pointer);
});
