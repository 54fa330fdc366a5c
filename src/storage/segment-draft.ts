import { BLOCK_ROWS, SegmentLayout, SPILL_BYTES } from '../bindings/generated.js';
import { isString, type SqlType } from '../types/sql-type.js';
import type { Steps } from '../types/steps.js';
import type { Heap, Pointer } from '../wasm/heap.js';
import { bitmapBytes, type Scratch } from '../wasm/scratch.js';
import type { Selection } from '../wasm/selection.js';
import type { FlatVector } from '../wasm/vector.js';
import type { OrdinalInterval } from './column-facts.js';

/** A block of numbers takes hardly longer than a turn of its driver. */
export const NUMBERS_PER_STEP: number = 16 * BLOCK_ROWS;

export interface SegmentRequest {
  /** Owns the segment, until something retains that. */
  readonly owner: Pointer;
  readonly type: SqlType;
  readonly rowCount: number;
  /** Dictionaries and statistics pay only for rows that a table keeps. */
  readonly isInTable: boolean;
  /** The rowset is one of several runs of a load, so the planner will never see it. */
  readonly willBeMerged?: boolean;
  /** The exact range of the numbers, if it is known beforehand. They are then read only once. */
  readonly range?: OrdinalInterval;
  /** Each block is asked for several times. The bytes of long strings must stay where they are meanwhile. */
  read(first: number, count: number, scratch: Scratch): FlatVector;
  /** Where the block is stored already, if that is in one piece of a segment whose rows are all being written. */
  storedAt?(first: number, count: number): { readonly segment: Pointer; readonly first: number } | undefined;
  /** Reads some rows, in any order, if that is as cheap as reading a block. */
  pick?(rows: Selection): FlatVector;
}

/** A segment that is being written, and what its encodings have in common. */
export class SegmentDraft {
  protected readonly heap: Heap;

  constructor(
    protected readonly request: SegmentRequest,
    protected readonly scratch: Scratch,
    protected readonly segment: Pointer = scratch.heap.allocateZeroed(request.owner, SegmentLayout.byteLength),
  ) {
    this.heap = scratch.heap;
  }

  protected measure(values: FlatVector, first: number, count: number): void {
    const { kernels } = this.heap;
    const { segment } = this;
    const { type, willBeMerged } = this.request;
    // A merge needs the range of numbers, to pack its keys, but not that of strings.
    const nullCount =
      willBeMerged && isString(type)
        ? values.validity && count - kernels.countBits(values.validity, count)
        : kernels.measureBlock(segment, first, values.data, values.validity, count);
    this.keepValidity(nullCount && values.validity, 0, first, count);
  }

  /** `source` is 0 where the block has no NULL. */
  protected keepValidity(source: Pointer, sourceRow: number, first: number, count: number): void {
    const { heap, segment } = this;
    const { rowCount } = this.request;
    let validity = heap.get(segment + SegmentLayout.validity);
    if (source && !validity) {
      validity = this.allocate(SegmentLayout.validity, bitmapBytes(rowCount));
      heap.kernels.copyBits(0, 0, first, validity, 0);
    }
    if (validity) heap.kernels.copyBits(source, sourceRow, count, validity, first);
  }

  protected forEachBlock(visit: (values: FlatVector, first: number, count: number) => void): Steps {
    const { rowCount, type } = this.request;
    const visitBlock = (first: number, count: number): void => {
      this.scratch.reset();
      visit(this.request.read(first, count, this.scratch), first, count);
    };
    return inBlocks(rowCount, visitBlock, isString(type) ? BLOCK_ROWS : NUMBERS_PER_STEP);
  }

  protected allocateData(): void {
    const width = this.heap.get(this.segment + SegmentLayout.width);
    this.allocate(SegmentLayout.data, this.request.rowCount * width + SPILL_BYTES);
  }

  protected allocateEntries(count: number, bytes: number): void {
    this.allocate(SegmentLayout.entryOffsets, (count + 1) * 4);
    this.allocate(SegmentLayout.entryBytes, bytes + SPILL_BYTES);
  }

  protected allocate(field: number, bytes: number): Pointer {
    const pointer = this.heap.allocate(this.segment, bytes);
    this.heap.set(this.segment + field, pointer);
    return pointer;
  }
}

export function* inBlocks(
  total: number,
  visit: (first: number, count: number) => void,
  rowsPerStep = BLOCK_ROWS,
): Steps {
  for (let first = 0; first < total; first += BLOCK_ROWS) {
    if (first > 0 && first % rowsPerStep === 0) yield;
    visit(first, Math.min(BLOCK_ROWS, total - first));
  }
}
