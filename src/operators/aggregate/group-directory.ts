import { OrdinalRangeLayout as Range } from '../../bindings/generated.js';
import { codedFormOf } from '../../storage/coded-form.js';
import { INTEGER, physicalOf } from '../../types/sql-type.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import { FlatVector, type Vector } from '../../wasm/vector.js';
import { isIntegerKey } from './key-layout.js';

/**
 * The largest directory. It can be cleared in one step, and is smaller than the hash slots for a quarter as many
 * groups.
 */
const MAX_SLOTS = 2 ** 20;
/** Clearing this many slots costs about as much as hashing a row. */
const SLOTS_PER_ROW = 16;
/** After keys fail to fit, the wait before the next try doubles, up to this many rows. */
const MAX_ROWS_BETWEEN_TRIES = 2 ** 16;

/**
 * A key's offset is its value, or its dictionary code, minus `low`. There are `span` offsets, and the last is NULL's.
 * The keys' offsets choose a slot, as the indices of a multidimensional array do.
 */
interface KeyRange {
  readonly low: bigint;
  readonly span: number;
  readonly dictionary?: Pointer;
}

/**
 * Remembers the groups of keys that have few possible values, so that those need no hash and no comparison. It is only
 * a cache in front of the table: when keys leave its bounds it starts again, empty.
 */
export class GroupDirectory {
  /** The address of a record for each slot, or 0. */
  records: Pointer = 0;
  private ranges: readonly KeyRange[] = [];
  private readonly heap: Heap;
  private rowsSinceFit = 0;

  constructor(
    private readonly scratch: Scratch,
    private readonly owner: Pointer,
    /** The directory is not tried until `rowsSinceFit` reaches this. */
    private nextTry: number,
  ) {
    this.heap = scratch.heap;
  }

  /** Each row's slot in `records`, or 0 if these keys do not suit a directory. */
  slotsOf(keys: readonly Vector[], count: number): Pointer {
    this.rowsSinceFit += count;
    if (this.rowsSinceFit < this.nextTry) return 0;
    const slots = (this.records && this.encode(keys, count)) || (this.fit(keys, count) ? this.encode(keys, count) : 0);
    this.nextTry = slots ? 0 : this.rowsSinceFit + Math.min(this.rowsSinceFit, MAX_ROWS_BETWEEN_TRIES);
    return slots;
  }

  private encode(keys: readonly Vector[], count: number): Pointer {
    const { kernels } = this.heap;
    const slots = this.scratch.allocateZeroed(count * 4);
    const fits = this.ranges.every(({ low, span, dictionary }, index) => {
      const coded = dictionary && codedFormOf(keys[index], this.scratch);
      if (dictionary && (!coded || coded.dictionary !== dictionary)) return false;
      const { type, data, validity } = coded ? new FlatVector(INTEGER, coded.codes(), 0) : keys[index].flat();
      return kernels.addKeyOffsets(physicalOf(type), data, validity, count, low, span, slots);
    });
    return fits ? slots : 0;
  }

  /** Starts again with bounds that hold these keys, if that is worth it. */
  private fit(keys: readonly Vector[], count: number): boolean {
    const ranges: KeyRange[] = [];
    let size = 1;
    for (const [index, key] of keys.entries()) {
      const range = isIntegerKey(key.type) ? this.integerRange(key, count, this.ranges[index]) : this.codeRange(key);
      size *= range?.span ?? Infinity;
      if (!range || size > Math.min(MAX_SLOTS, this.rowsSinceFit * SLOTS_PER_ROW)) return false;
      ranges.push(range);
    }
    if (this.records) this.heap.free(this.records);
    this.records = this.heap.allocateZeroed(this.owner, size * 4);
    this.ranges = ranges;
    this.rowsSinceFit = 0;
    return true;
  }

  private integerRange(key: Vector, count: number, old: KeyRange | undefined): KeyRange {
    const { heap } = this;
    const { type, data, validity } = key.flat();
    const measured = this.scratch.allocate(Range.byteLength);
    heap.kernels.clearRange(measured);
    heap.kernels.measureValues(measured, physicalOf(type), data, validity, count);
    let low = heap.getInt64(measured + Range.low);
    let end = heap.getInt64(measured + Range.high) + 1n;
    if (low >= end) return old ?? { low: 0n, span: 1 };
    // An exceeded bound is widened by a margin, so that slowly growing keys seldom force a rebuild.
    let margin = (end - low) / 16n;
    if (old && old.span > 1) {
      const oldEnd = old.low + BigInt(old.span - 1);
      margin += BigInt(old.span >> 1);
      low = low < old.low ? low - margin : old.low;
      end = end > oldEnd ? end + margin : oldEnd;
    } else {
      low -= margin;
      end += margin;
    }
    return { low, span: Number(end - low) + 1 };
  }

  private codeRange(key: Vector): KeyRange | undefined {
    const coded = codedFormOf(key, this.scratch);
    return coded && { low: 0n, span: coded.codeCount + 1, dictionary: coded.dictionary };
  }
}
