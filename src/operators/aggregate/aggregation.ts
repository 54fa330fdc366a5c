import { StateKind } from '../../bindings/generated.js';
import type { EvaluationContext } from '../../expr/evaluator.js';
import { sampledRows } from '../../functions/aggregate/samples.js';
import { RepeatFilter } from '../../storage/repeat-filter.js';
import { BIGINT, INTEGER } from '../../types/sql-type.js';
import type { Steps } from '../../types/steps.js';
import { Chunk, MAX_CHUNK_ROWS } from '../../wasm/chunk.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import { FlatVector, type Vector } from '../../wasm/vector.js';
import type { AggregateInput, AggregateLayout } from './aggregate-layout.js';
import type { GroupFinder } from './group-finder.js';
import { GroupTable, type KeyHints } from './group-table.js';
import { readOutput } from './read-output.js';
import { gatherRecords, type HashedList, type Records, type Targets } from './records.js';

/** The rows of a chunk that may bring their group a new value. */
interface NewRows {
  readonly values: Vector;
  readonly groups: Pointer;
  readonly count: number;
}

/**
 * The groups of one sink, or of one partition. All of it is in linear memory: the block at `address` lists the
 * table of groups, then a table for each DISTINCT column, and owns them and the strings in their states.
 */
export class Aggregation {
  readonly groups: GroupTable;
  /** The table of groups, and then the DISTINCT tables. */
  readonly tables: readonly GroupTable[];
  /** The morsel from which the rows that are added next come. */
  morsel = 0;
  /**
   * There is a finder for each DISTINCT table. A sink sets them, since they pay only while one object sees many chunks.
   */
  pairFinders: readonly GroupFinder[] = [];
  private readonly heap: Heap;
  /** The filters are indexed by the input's column. */
  private readonly repeatFilters: (RepeatFilter | undefined)[] = [];

  /** Each method but `add` resets `scratch` before it uses it. */
  constructor(
    readonly layout: AggregateLayout,
    readonly address: Pointer,
    private readonly scratch: Scratch,
  ) {
    const { heap } = scratch;
    this.heap = heap;
    this.tables = [layout, ...layout.distinctInputs].map(
      (records, index) => new GroupTable(heap, records, heap.get(address + index * 4)),
    );
    this.groups = this.tables[0];
  }

  static create(layout: AggregateLayout, owner: Pointer, scratch: Scratch): Aggregation {
    const { heap } = scratch;
    const address = heap.allocate(owner, (1 + layout.distinctInputs.length) * 4);
    [layout, ...layout.distinctInputs].forEach((records, index) => {
      heap.set(address + index * 4, GroupTable.create(heap, records, address).address);
    });
    return new Aggregation(layout, address, scratch);
  }

  get entryCount(): number {
    return this.tables.reduce((total, table) => total + table.groupCount, 0);
  }

  /** Adds rows whose groups have been found. */
  *add(columns: readonly Vector[], targets: Targets): Steps {
    const { plainInput, distinctInputs } = this.layout;
    if (plainInput) this.update(plainInput, targets, columns);
    for (const [index, input] of distinctInputs.entries()) {
      const values = input.columns.map((column) => columns[column]);
      yield* this.addDistinct(index, values, targets);
    }
  }

  /** Takes in the other's groups, and frees its tables. */
  *absorb(other: Aggregation): Steps {
    const { heap, scratch } = this;
    for (const [table, entries] of other.tables.entries()) {
      for (const { first, stride, count } of entries.scan(MAX_CHUNK_ROWS)) {
        scratch.reset();
        const groups = yield* this.absorbRecords(table, { first, stride, count });
        if (groups) heap.kernels.copyFields(4, groups, 4, count, first, stride);
      }
    }
    for (const table of other.tables) heap.free(table.address);
  }

  /**
   * Merges one partition of another aggregation, which must outlive this one. It gives a list of records for each
   * table: its groups, then their DISTINCT pairs.
   */
  *absorbLists(lists: readonly HashedList[]): Steps {
    const { heap, scratch } = this;
    for (const [table, list] of lists.entries()) {
      for (let done = 0; done < list.count; done += MAX_CHUNK_ROWS) {
        scratch.reset();
        const part = { addresses: list.addresses + done * 4, count: Math.min(MAX_CHUNK_ROWS, list.count - done) };
        const records = gatherRecords(part, this.tables[table].layout.stride, scratch);
        const groups = yield* this.absorbRecords(table, records, {
          stringsOutliveTable: () => true,
          hashes: list.hashes + done * 4,
        });
        if (groups) heap.kernels.leaveForwards(part.addresses, part.count, groups);
      }
    }
  }

  /** Folds a group's other record into its first. There must be no DISTINCT aggregate. */
  mergeRecord(record: Pointer, other: Pointer): void {
    const { plainInput, stride } = this.layout;
    if (plainInput)
      this.merge(plainInput, { groups: 0, onlyRecord: record, count: 1 }, { first: other, stride, count: 1 });
  }

  /** No more rows will be added. */
  seal(): void {
    for (const table of this.tables) table.freeSlots();
  }

  /** The keys and the results of some of its groups. */
  *read(records: Records, query: EvaluationContext): Steps<Chunk> {
    this.scratch.reset();
    const columns = this.layout.keys.view(records, this.scratch);
    for (const output of this.layout.outputs) columns.push(yield* readOutput(output, records, this.scratch, query));
    return new Chunk(columns, records.count);
  }

  /**
   * Merges records into this aggregation. If DISTINCT pairs still point at the old records, it returns each group's new
   * address, which the caller must write at the start of the old record.
   */
  private *absorbRecords(table: number, records: Records, groupHints?: KeyHints): Steps<Pointer> {
    const { layout, scratch } = this;
    const { count } = records;
    const keys = this.tables[table].layout.keys.read(records, scratch);
    yield;
    if (table > 0) {
      const groups = layout.keyColumns.length > 0 ? keys.pop() : undefined;
      if (groups) this.heap.kernels.followForwards(groups.data, count);
      yield* this.addDistinct(table - 1, keys, this.targetsOf(groups, count));
      return 0;
    }
    yield* this.groups.reserve(count);
    const targets = this.groups.findGroups(keys, count, scratch, groupHints);
    if (layout.plainInput) this.merge(layout.plainInput, targets, records);
    return layout.distinctInputs.length > 0 ? targets.groups : 0;
  }

  private targetsOf(groups: FlatVector | undefined, count: number): Targets {
    return groups ? { groups: groups.data, onlyRecord: 0, count } : this.groups.findGroups([], count, this.scratch);
  }

  private *addDistinct(index: number, values: readonly Vector[], targets: Targets): Steps {
    const { scratch } = this;
    const { groups } = targets;
    const input = this.layout.distinctInputs[index];
    const table = this.tables[index + 1];
    const all = groups ? [...values, new FlatVector(INTEGER, groups, 0)] : values;
    const sample =
      input.repeats === 'sampled' &&
      sampledRows(values[0].flat(), groups, targets.onlyRecord + input.states[0].offset, targets.count, scratch);
    const pairs = sample ? all.map((vector) => vector.select(sample)) : all;
    const { count } = sample || targets;
    if (count === 0) return;
    const known = table.groupCount;
    const records = yield* this.findPairs(index, pairs, count);
    if (input.repeats === 'tallied') {
      const scores = scratch.allocate(count * 8);
      this.heap.kernels.tallyRows(records.groups, input.keys.bytes, count, known, scores);
      this.update(input, targets, [values[0], new FlatVector(BIGINT, scores, 0)]);
      return;
    }
    if (table.groupCount === known) return;
    const added = table.lastRecords(table.groupCount - known);
    const newPairs = input.keys.read(added, scratch);
    this.update(input, this.targetsOf(newPairs[values.length], added.count), newPairs);
  }

  private *findPairs(index: number, pairs: readonly Vector[], count: number): Steps<Targets> {
    const finder = this.pairFinders.at(index);
    if (finder) return yield* finder.find(pairs, count);
    const table = this.tables[index + 1];
    yield* table.reserve(count);
    const keys = pairs.map((vector) => vector.flat());
    return table.findGroups(keys, count, this.scratch);
  }

  private update(input: AggregateInput, { groups, onlyRecord, count }: Targets, vectors: readonly Vector[]): void {
    const { heap, scratch, address: owner, morsel } = this;
    if (input.rowsOffset !== undefined) heap.kernels.countRows(groups, onlyRecord + input.rowsOffset, count);
    const newRows: (NewRows | undefined)[] = [];
    for (const { accumulator, columns, offset } of input.states) {
      const update = { heap, scratch, owner, groups, offset: onlyRecord + offset, count, morsel };
      if (accumulator.skipsRepeats && input === this.layout.plainInput) {
        const [column] = columns;
        newRows[column] ??= this.withoutRepeats(column, vectors[column], groups, count);
        const { values, ...rows } = newRows[column];
        if (rows.count > 0) accumulator.update({ ...update, ...rows }, values);
      } else if (columns.length === 1) accumulator.update(update, vectors[columns[0]]);
      else accumulator.update(update, ...columns.map((column) => vectors[column]));
    }
  }

  private withoutRepeats(column: number, values: Vector, groups: Pointer, count: number): NewRows {
    this.repeatFilters[column] ??= new RepeatFilter(this.address);
    const rows = this.repeatFilters[column].newRows(values, groups, count, this.scratch);
    if (!rows) return { values, groups, count };
    return { values: values.select(rows), groups: groups && rows.pick(groups, 4), count: rows.count };
  }

  private merge(
    { rowsOffset, states }: AggregateInput,
    { groups, onlyRecord }: Targets,
    { first, stride, count }: Records,
  ): void {
    const { kernels } = this.heap;
    if (rowsOffset !== undefined)
      kernels.mergeStates(groups, onlyRecord + rowsOffset, StateKind.Count, first + rowsOffset, stride, count);
    for (const { accumulator, offset } of states) {
      kernels.mergeStates(groups, onlyRecord + offset, accumulator.kind, first + offset, stride, count);
    }
  }
}
