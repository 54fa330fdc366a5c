import type { Pointer } from '../../wasm/heap.js';
import type { GroupTable } from './group-table.js';
import type { Records } from './records.js';

/**
 * Groups that lie side by side in one sink's table. Only the first of them can be in other sinks' tables too, and
 * `duplicates` are its records there.
 */
export interface GroupRange {
  readonly records: Records;
  readonly duplicates: readonly Pointer[];
}

/** What is left of a table, a batch at a time. */
class Cursor {
  private readonly batches: Iterator<Records, void>;
  batch: Records = { first: 0, stride: 0, count: 0 };

  constructor(
    private readonly table: GroupTable,
    batchRows: number,
  ) {
    this.batches = table.scan(batchRows);
    this.take(0);
  }

  /** Infinity once nothing is left. */
  keyAt(index: number): number | bigint {
    const { first, stride, count } = this.batch;
    return index < count ? this.table.integerKeyOf(first + index * stride) : Infinity;
  }

  countBelow(bound: number | bigint): number {
    let low = 0;
    for (let high = this.batch.count; low < high; ) {
      const middle = (low + high) >>> 1;
      if (this.keyAt(middle) < bound) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  take(count: number): Records {
    const { first, stride } = this.batch;
    this.batch = { first: first + count * stride, stride, count: this.batch.count - count };
    if (this.batch.count === 0) this.batch = this.batches.next().value ?? this.batch;
    return { first, stride, count };
  }
}

function lowestOf(cursors: readonly Cursor[]): Cursor {
  return cursors.reduce((lowest, cursor) => (cursor.keyAt(0) < lowest.keyAt(0) ? cursor : lowest));
}

/**
 * The groups of two or more ascending tables, in key order. Sinks that took turns at the morsels of an ordered input
 * share a group only where morsels meet. Gives nothing if the tables take turns more than `maxTurns` times.
 */
export function findGroupRanges(
  tables: readonly GroupTable[],
  batchRows: number,
  maxTurns: number,
): GroupRange[] | undefined {
  const cursors = tables.map((table) => new Cursor(table, batchRows));
  const ranges: GroupRange[] = [];
  let turns = 0;
  for (let lowest = lowestOf(cursors); lowest.batch.count > 0; lowest = lowestOf(cursors)) {
    const others = cursors.filter((cursor) => cursor !== lowest);
    const duplicates = others.filter((other) => other.keyAt(0) === lowest.keyAt(0)).map((other) => other.take(1).first);
    const count = lowest.countBelow(lowestOf(others).keyAt(0));
    if (count < lowest.batch.count && ++turns > maxTurns) return undefined;
    ranges.push({ records: lowest.take(count), duplicates });
  }
  return ranges;
}
