import { DELETE_PAGE_ROWS } from '../bindings/generated.js';
import type { Heap, Pointer } from '../wasm/heap.js';
import { bitmapBytes, type Scratch } from '../wasm/scratch.js';
import { REF_BYTES, readRef } from './row-ref.js';
import { deletePageCountOf, type RowsetEntry, type Tablet, withDeletes } from './rowset.js';
import { sortKeys } from './sort-keys.js';

/** Marks rows as deleted, in copies of the pages that change, so that older versions keep theirs. */
export class DeleteEditor {
  /** How often a row was deleted that had been already. */
  repeatCount = 0;
  /** The entries that have lost rows, by their rowsets. */
  private readonly changed = new Map<Pointer, RowsetEntry>();
  /** Page arrays and pages that no version has seen, and that may be changed in place. */
  private readonly ownBlocks = new Set<Pointer>();

  /** The copies belong to `owner` until a commit retains them. */
  constructor(
    private readonly heap: Heap,
    private readonly owner: Pointer,
    private readonly entries: readonly RowsetEntry[],
  ) {}

  /** The entry with the deletes so far. */
  edited(entry: RowsetEntry): RowsetEntry {
    return this.changed.get(entry.rowset) ?? entry;
  }

  /** The tablet with the deletes so far, less the rowsets that they have emptied. */
  remainsOf(tablet: Tablet): RowsetEntry[] {
    const kept: RowsetEntry[] = [];
    for (let position = 0; position < tablet.length; position++) {
      const entry = this.edited(tablet[position]);
      if (entry.liveRows > 0) kept.push(entry);
    }
    return kept;
  }

  /** A ref of 0 stands for no row. */
  delete(refs: Pointer, count: number, scratch: Scratch): void {
    const { heap } = this;
    let sorted = refs;
    if (count > 1) {
      sorted = scratch.allocate(count * REF_BYTES);
      heap.copy(sorted, refs, count * REF_BYTES);
      sortKeys(scratch, false, sorted, count);
    }
    for (let done = 0; done < count; ) {
      const group = sorted + done * REF_BYTES;
      const length = heap.kernels.refsInPage(group, count - done);
      const { rowset } = readRef(heap, group, 0);
      const entry = this.changed.get(rowset) ?? this.entries.find((other) => other.rowset === rowset);
      if (entry) this.deleteInPage(entry, group, length);
      done += length;
    }
  }

  private deleteInPage(entry: RowsetEntry, refs: Pointer, count: number): void {
    const { heap } = this;
    const deletes = this.writable(entry.deletes, deletePageCountOf(entry) * 4);
    const place = deletes + Math.floor(readRef(heap, refs, 0).row / DELETE_PAGE_ROWS) * 4;
    const page = this.writable(heap.get(place), bitmapBytes(Math.min(DELETE_PAGE_ROWS, entry.rowCount)));
    heap.set(place, page);
    const marked = heap.kernels.markDeleted(page, refs, count);
    const liveRows = entry.liveRows - marked;
    this.repeatCount += count - marked;
    this.changed.set(entry.rowset, withDeletes(entry, deletes, liveRows));
  }

  private writable(block: Pointer, bytes: number): Pointer {
    if (this.ownBlocks.has(block)) return block;
    const copy = this.heap.allocate(this.owner, bytes);
    if (block) this.heap.copy(copy, block, bytes);
    else this.heap.kernels.clearBytes(copy, bytes);
    this.ownBlocks.add(copy);
    return copy;
  }
}
