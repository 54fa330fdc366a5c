import { tableRowsetOf } from '../../storage/coded-form.js';
import type { Steps } from '../../types/steps.js';
import type { Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import { Selection } from '../../wasm/selection.js';
import type { Vector } from '../../wasm/vector.js';
import { GroupDirectory } from './group-directory.js';
import type { GroupTable } from './group-table.js';
import { isIntegerKey } from './key-layout.js';
import type { Targets } from './records.js';

/** Takes a sink's rows to their groups by the cheapest way that their keys allow: order, a directory, or hashes. */
export class GroupFinder {
  /** Whether the last chunk's keys suited neither order nor the directory. */
  isHashing = false;
  rowsHashed = 0;
  private readonly directory: GroupDirectory;
  private mayAscend = true;

  constructor(
    private readonly table: GroupTable,
    private readonly scratch: Scratch,
    chunkRows: number,
    /** A table that outlives its query must have its own copies even of stored strings. */
    private readonly outlivesQuery = false,
  ) {
    // A directory pays only from the second chunk that it sees, which a short query does not have.
    this.directory = new GroupDirectory(scratch, table, chunkRows + 1);
  }

  *find(keys: readonly Vector[], count: number): Steps<Targets> {
    const { table, scratch } = this;
    if (keys.length === 0) return table.findGroups([], count, scratch);
    this.mayAscend &&= keys.length === 1 && isIntegerKey(keys[0].type);
    let groups = this.mayAscend ? table.appendAscending(keys[0].flat(), count, scratch) : 0;
    if (!groups) {
      this.mayAscend = false;
      const { directory } = this;
      const slots = directory.slotsOf(keys, count) || (directory.isDue ? yield* directory.refit(keys, count) : 0);
      this.isHashing = !slots;
      groups = yield* slots ? this.lookUp(keys, slots, count) : this.hash(keys, count);
    }
    return { groups, onlyRecord: 0, count };
  }

  private *lookUp(keys: readonly Vector[], slots: Pointer, count: number): Steps<Pointer> {
    const { scratch, directory } = this;
    const { kernels } = scratch.heap;
    const groups = scratch.allocate(count * 4);
    const missedRows = scratch.allocate(count * 4);
    kernels.gatherValues(4, directory.records, slots, count, groups);
    const missed = new Selection(missedRows, kernels.listMisses(groups, count, missedRows), scratch);
    if (missed.count === 0) return groups;
    if (directory.isComplete) {
      const values = keys.map((key) => key.flat());
      this.table.addByDirectory(values, directory.records, slots, missed, groups);
      return groups;
    }
    const records = yield* this.hash(
      keys.map((key) => key.select(missed)),
      missed.count,
    );
    kernels.scatterGroups(records, missedRows, missed.count, groups);
    kernels.scatterGroups(records, missed.pick(slots, 4), missed.count, directory.records);
    return groups;
  }

  private *hash(keys: readonly Vector[], count: number): Steps<Pointer> {
    this.rowsHashed += count;
    this.directory.isComplete = false;
    yield* this.table.reserve(count);
    const stringsOutliveTable = (key: number): boolean =>
      !this.outlivesQuery && tableRowsetOf(keys[key], this.scratch.heap) !== 0;
    const values = keys.map((key) => key.flat());
    return this.table.findGroups(values, count, this.scratch, { stringsOutliveTable }).groups;
  }
}
