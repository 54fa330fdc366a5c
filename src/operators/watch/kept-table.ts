import type { Steps } from '../../types/steps.js';
import { MAX_CHUNK_ROWS } from '../../wasm/chunk.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import type { Vector } from '../../wasm/vector.js';
import { GroupFinder } from '../aggregate/group-finder.js';
import { GroupTable, type RecordLayout } from '../aggregate/group-table.js';
import type { Records, Targets } from '../aggregate/records.js';
import type { SignedRows } from './kept.js';

/** A table of groups that outlives its queries. No record ever leaves it. */
export class KeptTable {
  private readonly table: GroupTable;
  private finder?: GroupFinder;

  constructor(heap: Heap, layout: RecordLayout, owner: Pointer) {
    this.table = GroupTable.create(heap, layout, owner);
  }

  scan(): Iterable<Records> {
    return this.table.scan(MAX_CHUNK_ROWS);
  }

  /** The first rows take the quick ways of a grouping. Those of a change are too few for that, and are hashed. */
  *find(keys: readonly Vector[], { signs, count, scratch }: SignedRows): Steps<Targets> {
    if (!signs) {
      this.finder ??= new GroupFinder(this.table, scratch, MAX_CHUNK_ROWS, true);
      return yield* this.finder.find(keys, count);
    }
    yield* this.table.reserve(count);
    const values = keys.map((key) => key.flat());
    return this.table.findGroups(values, count, scratch);
  }
}
