import { INTEGER } from '../../types/sql-type.js';
import type { Steps } from '../../types/steps.js';
import { Chunk, MAX_CHUNK_ROWS } from '../../wasm/chunk.js';
import { StateKind } from '../../wasm/generated.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import { widthOf } from '../../wasm/physical.js';
import type { Scratch } from '../../wasm/scratch.js';
import { FlatVector, type Vector } from '../../wasm/vector.js';
import type { AggregateLayout, Feed, Output } from './aggregate-layout.js';
import { GroupTable } from './group-table.js';
import type { Records, Targets } from './records.js';

/**
 * The groups of the rows that one driver has seen. All of it is in linear memory: the block at `address` lists the
 * table of groups, then a table for each DISTINCT column, and owns them and the strings in their states.
 */
export class Aggregation {
  readonly groups: GroupTable;
  private readonly heap: Heap;
  private readonly tables: readonly GroupTable[];

  /** Each method resets `scratch` before it uses it. */
  constructor(
    private readonly layout: AggregateLayout,
    readonly address: Pointer,
    private readonly scratch: Scratch,
  ) {
    const { heap } = scratch;
    this.heap = heap;
    this.tables = [layout, ...layout.distinctFeeds].map(
      (records, index) => new GroupTable(heap, records, heap.get(address + index * 4)),
    );
    this.groups = this.tables[0];
  }

  static create(layout: AggregateLayout, owner: Pointer, scratch: Scratch): Aggregation {
    const { heap } = scratch;
    const address = heap.allocate(owner, (1 + layout.distinctFeeds.length) * 4);
    [layout, ...layout.distinctFeeds].forEach((records, index) => {
      heap.set(address + index * 4, GroupTable.create(heap, records, address).address);
    });
    return new Aggregation(layout, address, scratch);
  }

  get entryCount(): number {
    return this.tables.reduce((total, table) => total + table.groupCount, 0);
  }

  /** Returns steps that must run before the next chunk, if there are any. */
  add({ columns, rowCount }: Chunk): Steps | undefined {
    const { keyColumns, plainFeed, distinctFeeds } = this.layout;
    this.scratch.reset();
    const keys = keyColumns.map((column) => columns[column].flat());
    const targets = this.groups.findGroups(keys, rowCount, this.scratch);
    if (plainFeed) this.update(plainFeed, targets, (column) => columns[column]);
    distinctFeeds.forEach(({ column }, index) => {
      this.addDistinct(index, columns[column].flat(), targets);
    });
    return this.tables.some((table) => table.isDueToGrow) ? this.grow() : undefined;
  }

  /** Takes in the other's groups, and frees its tables. */
  *absorb(other: Aggregation): Steps {
    const { heap, layout, scratch } = this;
    const hasKeys = layout.keyColumns.length > 0;
    for (const records of other.groups.scan(MAX_CHUNK_ROWS)) {
      if (hasKeys) yield* this.groups.reserve(records.count);
      scratch.reset();
      const targets = this.groups.findGroups(layout.keys.read(records, scratch), records.count, scratch);
      if (layout.plainFeed) this.merge(layout.plainFeed, targets, records);
      // The old records now say where their groups went, for the pairs that point at them.
      if (hasKeys) heap.kernels.copyFields(4, targets.groups, 4, records.count, records.first, records.stride);
      yield;
    }
    // Both sides may have seen a value, so DISTINCT states cannot merge. The other's values are added afresh.
    for (const [index, feed] of layout.distinctFeeds.entries()) {
      for (const pairs of other.tables[index + 1].scan(MAX_CHUNK_ROWS)) {
        yield* this.tables[index + 1].reserve(pairs.count);
        scratch.reset();
        const [values, groups] = feed.keys.read(pairs, scratch);
        if (hasKeys) heap.kernels.followForwards(groups.data, pairs.count);
        this.addDistinct(index, values, this.targetsOf(groups, pairs.count));
        yield;
      }
    }
    for (const table of other.tables) heap.free(table.address);
  }

  /** No more rows will be added. */
  seal(): void {
    for (const table of this.tables) table.freeSlots();
  }

  /** The keys and the results of some of its groups. */
  read(records: Records): Chunk {
    this.scratch.reset();
    const columns = this.layout.keys.read(records, this.scratch);
    for (const output of this.layout.outputs) columns.push(this.readOutput(output, records));
    return new Chunk(columns, records.count);
  }

  private *grow(): Steps {
    for (const table of this.tables) if (table.isDueToGrow) yield* table.reserve(MAX_CHUNK_ROWS);
  }

  private targetsOf(groups: FlatVector | undefined, count: number): Targets {
    return groups ? { groups: groups.data, onlyRecord: 0, count } : this.groups.findGroups([], count, this.scratch);
  }

  private addDistinct(index: number, values: FlatVector, { groups, count }: Targets): void {
    const feed = this.layout.distinctFeeds[index];
    const pairs = groups ? [values, new FlatVector(INTEGER, groups, 0)] : [values];
    const added = this.tables[index + 1].addGroups(pairs, count, this.scratch);
    if (added.count === 0) return;
    const [newValues, newGroups] = feed.keys.read(added, this.scratch);
    this.update(feed, this.targetsOf(newGroups, added.count), () => newValues);
  }

  private update(feed: Feed, { groups, onlyRecord, count }: Targets, valuesOf: (column: number) => Vector): void {
    const { heap, scratch, address: owner } = this;
    heap.kernels.countRows(groups, onlyRecord + feed.rowsOffset, count);
    for (const { accumulator, column, offset } of feed.states) {
      accumulator.update({ heap, scratch, owner, groups, offset: onlyRecord + offset, count }, valuesOf(column));
    }
  }

  private merge(
    { rowsOffset, states }: Feed,
    { groups, onlyRecord }: Targets,
    { first, stride, count }: Records,
  ): void {
    const { kernels } = this.heap;
    kernels.mergeStates(groups, onlyRecord + rowsOffset, StateKind.Count, first + rowsOffset, stride, count);
    for (const { accumulator, offset } of states) {
      kernels.mergeStates(groups, onlyRecord + offset, accumulator.kind, first + offset, stride, count);
    }
  }

  private readOutput({ type, rowsOffset, nullsOffset, state }: Output, { first, stride, count }: Records): FlatVector {
    const { kernels } = this.heap;
    const counts = this.scratch.allocate(count * 8);
    const validity = this.scratch.allocateBitmap(count);
    const nullStates = nullsOffset === undefined ? 0 : first + nullsOffset;
    const hasNulls = kernels.readCounts(first + rowsOffset, nullStates, stride, count, counts, validity);
    if (!state) return new FlatVector(type, counts, 0);
    const out = this.scratch.allocate(count * widthOf(type));
    state.read({ kernels, argument: state.argument, states: first + state.offset, stride, count, counts, out });
    return new FlatVector(type, out, hasNulls ? validity : 0);
  }
}
