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
const MAX_PLACES = 2 ** 20;
/** Clearing this many places costs about as much as hashing a row. */
const PLACES_PER_ROW = 16;
/** After keys fail to fit, the wait before the next try doubles, up to this many rows. */
const MAX_ROWS_BETWEEN_TRIES = 2 ** 16;

/** The keys form one mixed-radix array index. Each digit is a key's value, or its dictionary code, minus `low`. */
interface Axis {
  readonly low: bigint;
  readonly radix: number;
  readonly dictionary?: Pointer;
}

/**
 * Remembers the groups of keys that have few possible values, so that those need no hash and no comparison. It is only
 * a cache in front of the table: when keys leave its bounds it starts again, empty.
 */
export class GroupDirectory {
  /** The address of a record for each place, or 0. */
  records: Pointer = 0;
  private axes: readonly Axis[] = [];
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

  /** Each row's place in `records`, or 0 if these keys do not suit a directory. */
  placesOf(keys: readonly Vector[], count: number): Pointer {
    this.rowsSinceFit += count;
    if (this.rowsSinceFit < this.nextTry) return 0;
    const places = (this.records && this.encode(keys, count)) || (this.fit(keys, count) ? this.encode(keys, count) : 0);
    this.nextTry = places ? 0 : this.rowsSinceFit + Math.min(this.rowsSinceFit, MAX_ROWS_BETWEEN_TRIES);
    return places;
  }

  private encode(keys: readonly Vector[], count: number): Pointer {
    const { kernels } = this.heap;
    const places = this.scratch.allocateZeroed(count * 4);
    const fits = this.axes.every(({ low, radix, dictionary }, index) => {
      const coded = dictionary && codedFormOf(keys[index], this.scratch);
      if (dictionary && (!coded || coded.dictionary !== dictionary)) return false;
      const { type, data, validity } = coded ? new FlatVector(INTEGER, coded.codes(), 0) : keys[index].flat();
      return kernels.addIntegerDigits(physicalOf(type), data, validity, count, low, radix, places);
    });
    return fits ? places : 0;
  }

  /** Starts again with bounds that hold these keys, if that is worth it. */
  private fit(keys: readonly Vector[], count: number): boolean {
    const axes: Axis[] = [];
    let size = 1;
    for (const [index, key] of keys.entries()) {
      const axis = isIntegerKey(key.type) ? this.integerAxis(key, count, this.axes[index]) : this.codeAxis(key);
      size *= axis?.radix ?? Infinity;
      if (!axis || size > Math.min(MAX_PLACES, this.rowsSinceFit * PLACES_PER_ROW)) return false;
      axes.push(axis);
    }
    if (this.records) this.heap.free(this.records);
    this.records = this.heap.allocateZeroed(this.owner, size * 4);
    this.axes = axes;
    this.rowsSinceFit = 0;
    return true;
  }

  private integerAxis(key: Vector, count: number, old: Axis | undefined): Axis {
    const { heap } = this;
    const { type, data, validity } = key.flat();
    const range = this.scratch.allocate(Range.byteLength);
    heap.kernels.clearRange(range);
    heap.kernels.measureValues(range, physicalOf(type), data, validity, count);
    let low = heap.getInt64(range + Range.low);
    let end = heap.getInt64(range + Range.high) + 1n;
    if (low >= end) return old ?? { low: 0n, radix: 1 };
    // An exceeded bound is widened by a margin, so that slowly growing keys seldom force a rebuild.
    let margin = (end - low) / 16n;
    if (old && old.radix > 1) {
      const oldEnd = old.low + BigInt(old.radix - 1);
      margin += BigInt(old.radix >> 1);
      low = low < old.low ? low - margin : old.low;
      end = end > oldEnd ? end + margin : oldEnd;
    } else {
      low -= margin;
      end += margin;
    }
    return { low, radix: Number(end - low) + 1 };
  }

  private codeAxis(key: Vector): Axis | undefined {
    const coded = codedFormOf(key, this.scratch);
    return coded && { low: 0n, radix: coded.codeCount + 1, dictionary: coded.dictionary };
  }
}
