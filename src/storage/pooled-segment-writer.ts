import type { Steps } from '../types/steps.js';
import type { Heap, Pointer } from '../wasm/heap.js';
import { Scratch } from '../wasm/scratch.js';
import { entryAt, entryCountOf } from './dictionary-builder.js';
import { type MergedColumn, requestFor } from './merged-column.js';
import { setSegment } from './rowset.js';
import { inBlocks, NUMBERS_PER_STEP, type SegmentRequest } from './segment-draft.js';
import { SegmentWriter } from './segment-writer.js';
import { StringSegmentWriter } from './string-segment-writer.js';
import { TEXT_NUMBER, TextPool, validityOfCodes } from './text-pool.js';

/** A pool that has found all the repeats is the dictionary, or else shows that none would pay. */
class PooledSegmentWriter extends StringSegmentWriter {
  constructor(
    request: SegmentRequest,
    scratch: Scratch,
    segment: Pointer,
    private readonly pool: TextPool,
    private readonly numbers: SegmentRequest,
  ) {
    super(request, scratch, segment);
  }

  override *write(): Steps {
    const { heap, scratch, segment, pool } = this;
    const { kernels } = heap;
    const entryCount = entryCountOf(heap, pool.builder);
    if (!pool.findsRepeats || entryCount > this.maxEntries) return yield* super.write();
    const ordinals = heap.allocate(pool.address, entryCount * 8);
    yield* inBlocks(entryCount, (first, count) =>
      kernels.measureEntries(segment, entryAt(heap, pool.builder, 0), first, count, ordinals),
    );
    yield* this.writeDictionary(pool.builder);
    const writeBlock = (first: number, count: number): void => {
      scratch.reset();
      const codes = pool.codesOf(this.numbers.read(first, count, scratch).data, count, scratch);
      kernels.measureCodes(segment, first, ordinals, codes, count);
      this.keepValidity(validityOfCodes(codes, count, scratch), 0, first, count);
      kernels.writeCodes(segment, first, codes, count);
    };
    yield* inBlocks(this.request.rowCount, writeBlock, NUMBERS_PER_STEP);
  }

  protected override mayRepeat(): boolean {
    return this.pool.hasGuessed && super.mayRepeat();
  }
}

/** The merge's inputs hold the numbers of texts in this pool, which is used up. */
export function* writePooledColumn(heap: Heap, merged: MergedColumn, address: Pointer): Steps {
  const { rowset, column, type } = merged;
  const pool = new TextPool(heap, address);
  const numbers = requestFor(heap, { ...merged, type: TEXT_NUMBER });
  const texts: SegmentRequest = {
    ...numbers,
    type,
    read: (first, count, room) => pool.read(type, numbers.read(first, count, room).data, count, room),
    pick: (rows) => pool.read(type, numbers.pick(rows).data, rows.count, rows.scratch),
    storedAt: undefined,
  };
  const scratch = new Scratch(heap, address);
  const writerOf = (segment: Pointer): StringSegmentWriter =>
    new PooledSegmentWriter(texts, scratch, segment, pool, numbers);
  setSegment(heap, rowset, column, yield* new SegmentWriter(texts, scratch).write(writerOf));
  heap.free(address);
}
