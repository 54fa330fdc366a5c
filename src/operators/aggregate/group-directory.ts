import { codedFormOf } from '../../storage/coded-form.js';
import { INTEGER, physicalOf } from '../../types/sql-type.js';
import type { Steps } from '../../types/steps.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import { FlatVector, type Vector } from '../../wasm/vector.js';
import type { GroupTable } from './group-table.js';
import { isIntegerKey } from './key-layout.js';
import { type Extent, extentOf, integerRange, joinExtents, type KeyRange } from './key-range.js';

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
 * Remembers the groups of keys that have few possible values, so that those need no hash and no comparison. For
 * integers it takes the place of the table's slots. For codes it is only a cache in front of them, since two codes may
 * stand for one value, and with another dictionary it starts again, empty.
 */
export class GroupDirectory {
  /** The address of a record for each slot, or 0. */
  records: Pointer = 0;
  /** Whether it has all the table's groups, so that a row with an empty slot is in a new one. */
  isComplete = false;
  private ranges: readonly KeyRange[] = [];
  private readonly heap: Heap;
  /** The rows that count towards the cost of the next directory. */
  private rowCount = 0;

  constructor(
    private readonly scratch: Scratch,
    private readonly table: GroupTable,
    /** The directory is not tried until `rowCount` reaches this. */
    private nextTry: number,
  ) {
    this.heap = scratch.heap;
  }

  get isDue(): boolean {
    return this.rowCount >= this.nextTry;
  }

  /** Each row's slot in `records`, or 0 if these keys are out of its bounds or it is not due. */
  slotsOf(keys: readonly Vector[], count: number): Pointer {
    this.rowCount += count;
    return this.records && this.isDue ? this.encode(keys, count, this.scratch) : 0;
  }

  /** Starts again with bounds that hold these keys, and gives their slots. Gives 0 if that is not worth it. */
  *refit(keys: readonly Vector[], count: number): Steps<Pointer> {
    const { heap, scratch, table } = this;
    let extents = this.measure(keys, count, scratch);
    let ranges = this.rangesOf(keys, extents);
    if (!ranges) {
      this.nextTry = this.rowCount + Math.min(this.rowCount, MAX_ROWS_BETWEEN_TRIES);
      return 0;
    }
    const hasCodes = ranges.some(({ dictionary }) => dictionary);
    if (!hasCodes && !this.isComplete) {
      yield* table.visitKeys((known, records, room) => {
        extents = this.measure(known, records.count, room).map((extent, index) => joinExtents(extent, extents[index]));
      });
      const rangesOfAll = this.rangesOf(keys, extents);
      this.isComplete = rangesOfAll !== undefined;
      ranges = rangesOfAll ?? ranges;
    }
    if (this.records) heap.free(this.records);
    this.records = heap.allocateZeroed(table.address, sizeOf(ranges) * 4);
    this.ranges = ranges;
    // The bounds of integers only grow, and by half each time, so the last directory costs about as much as all.
    if (hasCodes) this.rowCount = 0;
    this.nextTry = 0;
    if (this.isComplete) yield* this.enterGroups();
    return this.encode(keys, count, scratch);
  }

  private enterGroups(): Steps {
    this.table.leaveToDirectory();
    return this.table.visitKeys((keys, { first, stride, count }, scratch) =>
      this.heap.kernels.enterInDirectory(this.records, this.encode(keys, count, scratch), count, first, stride),
    );
  }

  private encode(keys: readonly Vector[], count: number, scratch: Scratch): Pointer {
    const { kernels } = this.heap;
    const slots = scratch.allocateZeroed(count * 4);
    const fits = this.ranges.every(({ span, extent, dictionary }, index) => {
      const coded = dictionary && codedFormOf(keys[index], scratch);
      if (dictionary && (!coded || coded.dictionary !== dictionary)) return false;
      const { type, data, validity } = coded ? new FlatVector(INTEGER, coded.codes(), 0) : keys[index].flat();
      return kernels.addKeyOffsets(
        physicalOf(type),
        data,
        validity,
        count,
        extent?.low ?? 0n,
        extent?.step ?? 1n,
        span,
        slots,
      );
    });
    return fits ? slots : 0;
  }

  private measure(keys: readonly Vector[], count: number, scratch: Scratch): (Extent | undefined)[] {
    return keys.map((key) => (isIntegerKey(key.type) ? extentOf(key.flat(), count, scratch) : undefined));
  }

  /** Gives nothing if a key has no codes, or the directory would be too large. */
  private rangesOf(keys: readonly Vector[], extents: readonly (Extent | undefined)[]): KeyRange[] | undefined {
    const ranges = keys.flatMap(
      (key, index) =>
        (isIntegerKey(key.type) ? integerRange(extents[index], this.ranges.at(index)?.extent) : this.codeRange(key)) ??
        [],
    );
    const isSmall = sizeOf(ranges) <= Math.min(MAX_SLOTS, this.rowCount * SLOTS_PER_ROW);
    return ranges.length === keys.length && isSmall ? ranges : undefined;
  }

  private codeRange(key: Vector): KeyRange | undefined {
    const coded = codedFormOf(key, this.scratch);
    return coded && { span: coded.codeCount + 1, dictionary: coded.dictionary };
  }
}

function sizeOf(ranges: readonly KeyRange[]): number {
  return ranges.reduce((size, { span }) => size * span, 1);
}
