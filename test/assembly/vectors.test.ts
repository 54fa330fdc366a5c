import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RowBuffer } from '../../src/storage/row-buffer.js';
import { physicalOf, VARCHAR } from '../../src/types/sql-type.js';
import { Chunk } from '../../src/wasm/chunk.js';
import { Scratch } from '../../src/wasm/scratch.js';
import { Selection } from '../../src/wasm/selection.js';
import { vectorOf } from '../../src/wasm/values.js';
import { ConstantVector } from '../../src/wasm/vector.js';
import { bitsAt, forAll, heap, kernels, longsAt, putBytes, putLongs, putWords, valuesOf, wordsAt } from './memory.js';
import { compareValues, domains, draw, HUGE, randoms, sequence, strings, withNulls } from './values.js';

const drawBitmap = (scratch, random) =>
  putBytes(
    scratch,
    sequence(64).map(() => random.below(256)),
  );

test('bits are copied between any two positions, and the earlier ones stay', () => {
  const position = fc.oneof(fc.nat(200), fc.constantFrom(0, 63, 64, 65, 128));
  forAll({ from: position, to: position, count: position, random: randoms }, ({ from, to, count, random }, scratch) => {
    const source = random() < 0.2 ? 0 : drawBitmap(scratch, random);
    const target = scratch.allocateBitmap(to + count);
    const before = bitsAt(target, to);
    kernels.copyBits(source, from, count, target, to);
    const copied = source ? bitsAt(source, from + count).slice(from) : new Array(count).fill(1);
    expect(bitsAt(target, to + count)).toEqual([...before, ...copied]);
  });
});

test('bits are counted, combined, gathered and put', () => {
  forAll({ count: fc.nat(300), random: randoms }, ({ count, random }, scratch) => {
    const bitmaps = [drawBitmap(scratch, random), drawBitmap(scratch, random)];
    const [left, right] = bitmaps.map((bitmap) => bitsAt(bitmap, 512));
    const out = scratch.allocateBitmap(count);
    expect(kernels.countBits(bitmaps[0], count)).toBe(left.slice(0, count).filter(Boolean).length);
    kernels.andBits(...bitmaps, count, out);
    expect(bitsAt(out, count)).toEqual(sequence(count).map((bit) => left[bit] & right[bit]));
    const indices = sequence(count).map(() => random.below(512));
    kernels.gatherBits(bitmaps[0], putWords(scratch, indices), count, out);
    expect(bitsAt(out, count)).toEqual(indices.map((bit) => left[bit]));
    kernels.putBit(bitmaps[0], count, 1 - left[count]);
    expect(bitsAt(bitmaps[0], 512)).toEqual(left.with(count, 1 - left[count]));
  });
});

test('a short string lies in its view, padded with zeros, and a long one is pointed at', () => {
  forAll({ bytes: fc.uint8Array({ maxLength: 20, size: 'max' }) }, ({ bytes }, scratch) => {
    const [source, view] = [putBytes(scratch, bytes), scratch.allocate(16)];
    kernels.makeString(view, source, bytes.length);
    const padded = new Uint32Array(Uint8Array.from(sequence(12), (at) => bytes[at] ?? 0).buffer);
    expect(wordsAt(view, 4)).toEqual([bytes.length, ...(bytes.length <= 12 ? padded : [padded[0], source, 0])]);
  });
});

test('moved strings outlive their source, in exactly the room that was measured', () => {
  forAll({ values: fc.array(strings) }, ({ values }, scratch) => {
    const source = new Scratch(heap, scratch.owner);
    const original = vectorOf(source, VARCHAR, values);
    const views = putBytes(scratch, heap.u8.slice(original.data, original.data + values.length * 16));
    const room = kernels.outOfLineBytes(views, values.length);
    expect(room).toBe(Buffer.byteLength(values.filter((value) => Buffer.byteLength(value) > 12).join('')));
    kernels.moveStrings(views, values.length, scratch.allocate(room));
    source.reset();
    source.allocateZeroed(4096);
    expect(valuesOf({ ...original, data: views }, values.length)).toEqual(values);
  });
});

test('ordinals keep the order of values, and tell apart all but strings and 128-bit decimals', () => {
  forAll({ domain: domains }, ({ domain: { type, pool } }, scratch) => {
    const values = pool.toSorted(compareValues);
    const { data } = vectorOf(scratch, type, values);
    const ordinals = values.map((_, row) => kernels.ordinalAt(physicalOf(type), data, row));
    const steps = (list) => list.slice(1).map((value, row) => compareValues(value, list[row]));
    if (type === VARCHAR || type === HUGE) expect(steps(ordinals)).not.toContain(-1);
    else expect(steps(ordinals)).toEqual(steps(values));
  });
});

test('selections compose, and constants repeat', () => {
  forAll({ domain: withNulls(domains), count: fc.integer({ min: 1, max: 140 }), random: randoms }, (drawn, scratch) => {
    const { domain, count, random } = drawn;
    let values = draw(domain, count, random);
    let vector = vectorOf(scratch, domain.type, values);
    expect(valuesOf(new ConstantVector(vector, count, scratch).flat(), count)).toEqual(values.map(() => values[0]));
    for (const _ of sequence(2)) {
      const indices = sequence(count).map(() => random.below(count));
      vector = vector.select(new Selection(putWords(scratch, indices), count, scratch));
      values = indices.map((row) => values[row]);
    }
    expect(valuesOf(vector.flat(), count)).toEqual(values);
  });
});

test('sequences and series count up, or down', () => {
  forAll({ first: fc.nat(), step: fc.bigInt(-(2n ** 40n), 2n ** 40n), count: fc.nat(40) }, (drawn, scratch) => {
    const { first, step, count } = drawn;
    const out = scratch.allocate(count * 8);
    kernels.fillSequence(first, count, out);
    expect(wordsAt(out, count)).toEqual(sequence(count, first));
    kernels.fillSeries(BigInt(first), step, count, out);
    const expected = sequence(count).map((row) => BigInt.asUintN(64, BigInt(first) + step * BigInt(row)));
    expect(longsAt(out, count)).toEqual(expected);
  });
});

test('rows are repeated as often as their counts say, in pieces of any size', () => {
  const counts = fc.array(fc.bigInt(-2n, 9n), { maxLength: 20 });
  forAll({ counts, capacity: fc.integer({ min: 1, max: 12 }) }, ({ counts, capacity }, scratch) => {
    const left = putLongs(scratch, counts);
    const out = scratch.allocate(capacity * 4);
    const expected = counts.flatMap((count, row) => new Array(Math.max(0, Number(count))).fill(row));
    const countdown = scratch.allocate(capacity * 8);
    const expectedCountdown = expected.map((row, index) => BigInt(expected.lastIndexOf(row) - index + 1));
    for (let taken = 0; taken <= expected.length; taken += capacity) {
      const count = kernels.takeRepeats(left, expected[taken - 1] ?? 0, counts.length, capacity, out, countdown);
      expect(longsAt(countdown, count)).toEqual(expectedCountdown.slice(taken, taken + capacity));
      expect(wordsAt(out, count)).toEqual(expected.slice(taken, taken + capacity));
    }
  });
});

test('a row buffer keeps pieces of chunks after their memory is reused', () => {
  forAll({ domain: domains, random: randoms }, ({ domain: { type, pool }, random }, scratch) => {
    const source = new Scratch(heap, scratch.owner);
    const buffer = new RowBuffer(heap, scratch.owner);
    const expected = [];
    for (const _ of sequence(5)) {
      const values = draw({ pool, nullShare: random.of([0, 0, 0.3]) }, 90, random);
      const first = random.below(90);
      const count = 1 + random.below(90 - first);
      source.reset();
      buffer.append(new Chunk([vectorOf(source, type, values)], 90), first, count);
      expected.push(...values.slice(first, first + count));
    }
    expect(valuesOf(buffer.view(scratch).columns[0].flat(), buffer.rowCount)).toEqual(expected);
  });
});

test('a window is selected from the rows of each group, over several calls', () => {
  const end = fc.oneof(fc.nat(12), fc.constant(Infinity));
  forAll({ chunks: fc.array(fc.array(fc.nat(4))), start: fc.nat(6), end }, ({ chunks, start, end }, scratch) => {
    const records = scratch.allocateZeroed(5 * 16);
    const seen = [0, 0, 0, 0, 0];
    for (const groups of chunks) {
      const addresses = groups.map((group) => records + group * 16);
      const out = scratch.allocate(groups.length * 4);
      const count = kernels.selectInWindow(putWords(scratch, addresses), 8, groups.length, start, end, out);
      const positions = groups.map((group) => seen[group]++);
      const rows = sequence(groups.length).filter((row) => positions[row] >= start && positions[row] < end);
      expect(wordsAt(out, count)).toEqual(rows);
    }
  });
});
