// A segment that comes from a file is checked before any other kernel reads it, since kernels check no bounds.

import { BLOCK_ROWS, Encoding, OrdinalRangeLayout, Physical, SegmentLayout } from '../bindings/generated.js';
import { physicalOf } from '../types/sql-type.js';
import type { Steps } from '../types/steps.js';
import type { Pointer } from '../wasm/heap.js';
import { Scratch } from '../wasm/scratch.js';
import { Selection } from '../wasm/selection.js';
import type { FlatVector } from '../wasm/vector.js';
import { readOrdinalRange } from './column-facts.js';
import { Dictionary } from './dictionary.js';
import { rowsetOf, type SegmentImage, stringCountOf } from './segment-image.js';
import { StoredRows } from './stored-rows.js';

/** Tells whether these are values of their type. Strings are said to be ASCII where that is known. */
export type ValueCheck = (values: FlatVector, count: number, scratch: Scratch, isAscii: boolean) => boolean;

const ASCII_STEP_BYTES = 2 ** 22;

/** Whether `holds` is true of each block, among `total` items. */
function* inEveryBlock(total: number, holds: (first: number, count: number) => boolean): Steps<boolean> {
  for (let first = 0; first < total; first += BLOCK_ROWS, yield)
    if (!holds(first, Math.min(BLOCK_ROWS, total - first))) return false;
  return true;
}

/** Whether the segment has the encoding and the width that its type and its range call for. */
export function hasSoundShape({ heap, segment, type, shape, rowCount, byteLength }: SegmentImage): boolean {
  const { encoding, width, entryCount } = shape;
  if (byteLength >= 2 ** 32 || entryCount > rowCount) return false;
  if (physicalOf(type) !== Physical.String) heap.kernels.chooseNumberEncoding(segment);
  else if (encoding === Encoding.Dictionary) heap.kernels.chooseDictionaryEncoding(segment, entryCount);
  else return encoding === Encoding.Strings && width === 0;
  return heap.get(segment + SegmentLayout.encoding) === encoding && heap.get(segment + SegmentLayout.width) === width;
}

function* hasSoundStrings({ heap, segment, shape, rowCount }: SegmentImage): Steps<boolean> {
  const { encoding, entryCount, stringBytes } = shape;
  const { kernels } = heap;
  const stringCount = stringCountOf(encoding, entryCount, rowCount);
  const offsets = heap.get(segment + SegmentLayout.entryOffsets);
  if (heap.get(offsets) !== 0 || heap.get(offsets + stringCount * 4) !== stringBytes) return false;
  if (!(yield* inEveryBlock(stringCount, (first, count) => !!kernels.neverFalls(offsets + first * 4, count))))
    return false;
  const bytes = heap.get(segment + SegmentLayout.entryBytes);
  let isAscii = true;
  for (let start = 0; isAscii && start < stringBytes; start += ASCII_STEP_BYTES, yield)
    isAscii = !!kernels.isAscii(bytes + start, Math.min(ASCII_STEP_BYTES, stringBytes - start));
  heap.set(segment + SegmentLayout.hasWideCharacters, Number(!isAscii));
  if (encoding !== Encoding.Dictionary) return true;
  if (heap.get(offsets + entryCount * 4) !== stringBytes) return false;
  return yield* inEveryBlock(rowCount, (first, count) => !!kernels.areCodesSound(segment, first, count));
}

/** Tells whether a segment that has been written from its image is sound. It records the blocks' ranges on the way. */
export function* checkSegment(image: SegmentImage, areValues: ValueCheck, arena: Pointer): Steps<boolean> {
  const { heap, segment, type, shape, rowCount } = image;
  const { kernels } = heap;
  const scratch = new Scratch(heap, arena);
  const physical = physicalOf(type);
  if (physical === Physical.String && !(yield* hasSoundStrings(image))) return false;
  const isAscii = !heap.get(segment + SegmentLayout.hasWideCharacters);
  const isCoded = shape.encoding === Encoding.Dictionary;
  const areEntriesValues = yield* inEveryBlock(isCoded ? shape.entryCount : 0, (first, count) => {
    scratch.reset();
    const entries = new Dictionary(heap, segment, type).read(Selection.range(first, count, scratch));
    return areValues(entries, count, scratch, isAscii);
  });
  if (!areEntriesValues) return false;

  const rowset = rowsetOf(heap, arena, [segment], rowCount);
  let [low, high] = [2n ** 63n - 1n, -(2n ** 63n)];
  const areRowsValues = yield* inEveryBlock(rowCount, (first, count) => {
    scratch.reset();
    const values = StoredRows.span(rowset, first, count, scratch).read({ column: 0, type });
    const block = heap.get(segment + SegmentLayout.blocks) + (first / BLOCK_ROWS) * OrdinalRangeLayout.byteLength;
    kernels.clearRange(block);
    kernels.measureValues(block, physical, values.data, values.validity, count);
    const range = readOrdinalRange(heap, block);
    if (range.low < low) low = range.low;
    if (range.high > high) high = range.high;
    return isCoded || areValues(values, count, scratch, isAscii);
  });
  return areRowsValues && low === shape.low && high === shape.high;
}
