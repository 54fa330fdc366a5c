// Moves test data into and out of linear memory.

import fc from 'fast-check';
import { expect } from 'vitest';
import { DELETE_PAGE_ROWS } from '../../src/bindings/generated.js';
import { RowsetWriter } from '../../src/storage/rowset-writer.js';
import { Chunk } from '../../src/wasm/chunk.js';
import { Scratch } from '../../src/wasm/scratch.js';
import { Selection } from '../../src/wasm/selection.js';
import { readValue, vectorOf } from '../../src/wasm/values.js';
import { testHeap } from '../support/heap.js';
import { checkProperty } from '../support/property.js';
import { sequence } from './values.js';

export const heap = testHeap();
export const { kernels } = heap;

const LITTER = 0xa5;
const FENCE_BYTES = 32;

/** Gives out dirty memory with a fence after each piece, which shows up reliance on zeros, and overruns. */
class FencedScratch extends Scratch {
  fences = [];

  allocate(bytes) {
    const size = Math.ceil(bytes / 16) * 16;
    const pointer = super.allocate(size + FENCE_BYTES);
    heap.u8.fill(LITTER, pointer, pointer + size + FENCE_BYTES);
    this.fences.push(pointer + size);
    return pointer;
  }

  get isIntact() {
    return this.fences.every((fence) => heap.u8.subarray(fence, fence + FENCE_BYTES).every((byte) => byte === LITTER));
  }
}

export function inScratch(run) {
  const scratch = new FencedScratch(heap, heap.createArena(0));
  try {
    run(scratch);
    expect(scratch.isIntact, 'no write passed the end of its room').toBe(true);
  } finally {
    heap.free(scratch.owner);
  }
}

/** Checks a property of a record of arbitraries. One named `random` arrives started. */
export function forAll(arbitraries, check, runs = 200) {
  const run = (drawn) => inScratch((scratch) => check({ ...drawn, random: drawn.random?.start() }, scratch));
  checkProperty(fc.property(fc.record(arbitraries), run), runs);
}

export function putBytes(scratch, bytes) {
  const pointer = scratch.allocate(bytes.length);
  heap.u8.set(bytes, pointer);
  return pointer;
}

export function putWords(scratch, words) {
  return putBytes(scratch, new Uint8Array(Uint32Array.from(words).buffer));
}

export function putLongs(scratch, longs) {
  return putBytes(scratch, new Uint8Array(BigUint64Array.from(longs, BigInt).buffer));
}

/** The pages of a delete bitmap, for a rowset of up to four. */
export function putDeletes(scratch, rows) {
  const pages = [0, 0, 0, 0];
  for (const row of rows) {
    const page = Math.floor(row / DELETE_PAGE_ROWS);
    pages[page] ||= scratch.allocateZeroed(DELETE_PAGE_ROWS / 8);
    heap.u8[pages[page] + ((row % DELETE_PAGE_ROWS) >> 3)] |= 1 << (row & 7);
  }
  return putWords(scratch, pages);
}

export function wordsAt(pointer, count) {
  return Array.from(new Uint32Array(heap.u8.buffer, pointer, count));
}

export function longsAt(pointer, count) {
  return Array.from(new BigUint64Array(heap.u8.buffer, pointer, count));
}

export function valuesOf(vector, count) {
  return sequence(count).map((row) => readValue(heap, vector, row));
}

export function refOf(rowset, row) {
  return (BigInt(rowset) << 32n) + BigInt(row);
}

export function finish(steps) {
  for (;;) {
    const { done, value } = steps.next();
    if (done) return value;
  }
}

/** A rowset of the columns' rows, in the order given. It is freed with the scratch space. */
export function writeRowset(scratch, types, columns) {
  const count = columns[0].length;
  const source = new Scratch(heap, scratch.owner);
  const vectors = columns.map((values, column) => vectorOf(source, types[column], values));
  const writer = new RowsetWriter(heap, scratch.owner, { types, key: [], isInTable: true });
  const rowset = finish(writer.writeSelected(new Chunk(vectors, count), Selection.range(0, count, source)));
  source.release();
  return rowset;
}

export function bitsAt(bitmap, count) {
  return sequence(count).map((bit) => (heap.u8[bitmap + (bit >> 3)] >> (bit & 7)) & 1);
}
