import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseText } from '../../src/expr/text-conversion.js';
import { BIGINT, DATE, decimal, INTEGER, TINYINT, VARCHAR } from '../../src/types/sql-type.js';
import { Scratch } from '../../src/wasm/scratch.js';
import { readValue, vectorOf } from '../../src/wasm/values.js';
import { testHeap } from '../support/heap.js';

const heap = testHeap();

function parseAll(texts, type, spelling?) {
  const scratch = new Scratch(heap, 0);
  const { vector } = parseText(vectorOf(scratch, VARCHAR, texts), texts.length, type, scratch, true, spelling);
  const values = texts.map((_, row) => readValue(heap, vector, row));
  scratch.release();
  return values;
}

const sample = (arbitrary) => fc.sample(arbitrary, { seed: 7, numRuns: 2000 });

test.each([TINYINT, INTEGER, BIGINT, decimal(4, 2), decimal(18, 10), decimal(18, 12)])(
  'a short number is the same %j as with spaces before it, which take it the long way',
  (type) => {
    const texts = sample(fc.string({ unit: fc.constantFrom(...'00112345678999..,-/:é\0'), maxLength: 9 }));
    const padded = texts.map((text) => ' '.repeat(9) + text);
    for (const decimalMark of ['.', ','])
      expect(parseAll(texts, type, { decimalMark })).toEqual(parseAll(padded, type, { decimalMark }));
  },
);

test('ten bytes are the date that JavaScript says, or none if one is spoilt', () => {
  const days = sample(fc.integer({ min: -700_000, max: 2_900_000 }));
  const texts = days.map((day) => new Date(day * 86_400_000).toISOString().slice(0, 10));
  expect(parseAll(texts, DATE)).toEqual(days);
  const spoilt = [...':,x'].flatMap((stray) =>
    Array.from({ length: 10 }, (_, at) => '2024-11-11'.slice(0, at) + stray + '2024-11-11'.slice(at + 1)),
  );
  expect(new Set(parseAll([...spoilt, '2023-02-29', '2024-13-01', '2024-00-10'], DATE))).toEqual(new Set([null]));
});
