import {
  GroupPageLayout as Page,
  GroupSlotLayout as Slot,
  GroupTableLayout as Table,
} from '../../bindings/generated.js';
import { physicalOf } from '../../types/sql-type.js';
import type { Steps } from '../../types/steps.js';
import { MAX_CHUNK_ROWS } from '../../wasm/chunk.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import { Scratch } from '../../wasm/scratch.js';
import { Selection } from '../../wasm/selection.js';
import type { FlatVector } from '../../wasm/vector.js';
import type { KeyLayout } from './key-layout.js';
import type { Records, Targets } from './records.js';

/** This many slots are cleared or moved in well under a millisecond. */
const SLOTS_PER_STEP = 2 ** 16;
/** A table has at least one whole bucket. */
const MIN_SLOTS = 4;
/** Up to a chunk's worth of records is left unused at the end of a page, which at this size hardly matters. */
const MAX_PAGE_RECORDS = 32 * MAX_CHUNK_ROWS;

export interface RecordLayout {
  readonly keys: KeyLayout;
  readonly stride: number;
}

/** What a caller may know about its keys. */
export interface KeyHints {
  /** Whether the keys' long strings outlive the table, which then needs no copies of them. */
  readonly stringsOutliveTable?: (key: number) => boolean;
  readonly hashes?: Pointer;
}

/** A hash table of groups. It lives wholly in linear memory, under the block at `address`, so threads can hand it on. */
export class GroupTable {
  constructor(
    private readonly heap: Heap,
    readonly layout: RecordLayout,
    readonly address: Pointer,
  ) {}

  /** A table without keys holds its one group from the start. */
  static create(heap: Heap, layout: RecordLayout, owner: Pointer): GroupTable {
    const table = new GroupTable(heap, layout, heap.allocateZeroed(owner, Table.byteLength));
    if (layout.keys.bytes === 0) table.addOnlyGroup();
    return table;
  }

  get groupCount(): number {
    return this.get(Table.groupCount);
  }

  /** Whether all the groups came by `appendAscending`. Only a table with keys can be asked. */
  get isAscending(): boolean {
    return this.get(Table.slotCount) === 0 && this.get(Table.hasHadDirectory) === 0;
  }

  /** The key of a record in an ascending table. */
  integerKeyOf(record: Pointer): number | bigint {
    return this.layout.keys.firstWidth === 4 ? this.heap.i32[record >>> 2] : this.heap.getInt64(record);
  }

  /** Makes room in the slots for `count` more groups. The table is unusable until the steps end. */
  *reserve(count: number): Steps {
    if (this.layout.keys.bytes === 0 || 2 * (this.groupCount + count) <= this.get(Table.slotCount)) return;
    const { heap } = this;
    const oldSlots = this.get(Table.slots);
    const oldCount = this.get(Table.slotCount);
    const slotCount = Math.max(MIN_SLOTS, 2 ** (32 - Math.clz32(2 * (this.groupCount + count) - 1)));
    const slots = heap.allocate(this.address, slotCount * Slot.byteLength);
    for (let first = 0; first < slotCount; first += SLOTS_PER_STEP) {
      heap.kernels.clearSlots(slots + first * Slot.byteLength, Math.min(slotCount, SLOTS_PER_STEP));
      yield;
    }
    for (let first = 0; first < oldCount; first += SLOTS_PER_STEP) {
      heap.kernels.moveSlots(oldSlots + first * Slot.byteLength, Math.min(oldCount, SLOTS_PER_STEP), slots, slotCount);
      yield;
    }
    if (oldCount === 0 && this.groupCount > 0) yield* this.enterRecords(slots, slotCount);
    this.freeSlots();
    this.set(Table.slots, slots);
    this.set(Table.slotCount, slotCount);
  }

  /** Finds each row's group, and adds the groups that are new. `reserve` must have made room for them. */
  findGroups(keys: readonly FlatVector[], count: number, scratch: Scratch, hints: KeyHints = {}): Targets {
    if (keys.length === 0) return { groups: 0, onlyRecord: this.get(Table.firstPage) + Page.byteLength, count };
    this.reserveRecords(count);

    const { kernels } = this.heap;
    const hashes = hints.hashes ?? this.layout.keys.hash(keys, count, scratch);
    const countBefore = this.groupCount;
    const groups = this.probe(keys, hashes, count, scratch, hints);
    if (this.groupCount - countBefore === count) return { groups, onlyRecord: 0, count };
    // Now and then a hash belongs to another key. Those rows go round again with their next hash.
    let rows = this.layout.keys.mismatches(keys, groups, count, scratch);
    let rowHashes = rows.count && rows.pick(hashes, 4);
    while (rows.count > 0) {
      const rowKeys = keys.map((key) => key.select(rows).flat());
      kernels.advanceHashes(rowHashes, rows.count);
      const records = this.probe(rowKeys, rowHashes, rows.count, scratch, hints);
      const again = this.layout.keys.mismatches(rowKeys, records, rows.count, scratch);
      kernels.scatterGroups(records, rows.indices, rows.count, groups);
      rowHashes = again.pick(rowHashes, 4);
      rows = new Selection(again.pick(rows.indices, 4), again.count, scratch);
    }
    return { groups, onlyRecord: 0, count };
  }

  /**
   * Each row's group, in a table whose one integer key has only come this way. Gives 0, and adds nothing, if a key is
   * NULL or less than the one before it.
   */
  appendAscending(key: FlatVector, count: number, scratch: Scratch): Pointer {
    const { kernels } = this.heap;
    if (key.validity && kernels.countBits(key.validity, count) < count) return 0;
    this.reserveRecords(count);
    const groups = scratch.allocate(count * 4);
    const addedRows = scratch.allocate(count * 4 + 4);
    const added = kernels.appendAscending(
      this.address,
      this.layout.stride,
      physicalOf(key.type),
      key.data,
      count,
      groups,
      addedRows,
    );
    this.writeKeys([key], new Selection(addedRows, added, scratch));
    return added < 0 ? 0 : groups;
  }

  /** From now on groups come by `addByDirectory`, until `reserve` gives them all slots again. */
  leaveToDirectory(): void {
    this.freeSlots();
    this.set(Table.slotCount, 0);
    this.set(Table.hasHadDirectory, 1);
  }

  /**
   * Makes groups for the rows whose slots are empty, in a directory that has all the others. It writes over the list in
   * `missed`, so the caller cannot use that again.
   */
  addByDirectory(
    keys: readonly FlatVector[],
    directory: Pointer,
    slots: Pointer,
    missed: Selection,
    groups: Pointer,
  ): void {
    const { indices, count, scratch } = missed;
    this.reserveRecords(count);
    const added = this.heap.kernels.probeDirectory(
      this.address,
      this.layout.stride,
      directory,
      slots,
      indices,
      count,
      groups,
    );
    this.writeKeys(keys, new Selection(indices, added, scratch));
  }

  /** Every group, in the order of arrival. */
  *scan(maxCount: number): Generator<Records, void> {
    const { heap } = this;
    const { stride } = this.layout;
    for (let page = this.get(Table.firstPage); page !== 0; page = heap.get(page + Page.next)) {
      const end = heap.get(page + Page.end);
      for (let first = page + Page.byteLength; first < end; first += maxCount * stride) {
        yield { first, stride, count: Math.min(maxCount, (end - first) / stride) };
      }
    }
  }

  /** Shows the keys of every group, a chunk's worth in each step. */
  *visitKeys(visit: (keys: readonly FlatVector[], records: Records, scratch: Scratch) => void): Steps {
    const scratch = new Scratch(this.heap, this.address);
    for (const records of this.scan(MAX_CHUNK_ROWS)) {
      scratch.reset();
      visit(this.layout.keys.read(records, scratch), records, scratch);
      yield;
    }
    scratch.release();
  }

  /** The newest groups. One call must have added them all. */
  lastRecords(count: number): Records {
    const { stride } = this.layout;
    return { first: this.endOfRecords - count * stride, stride, count };
  }

  /** Frees the slots of a table that will only be scanned from now on. */
  freeSlots(): void {
    if (this.get(Table.slots) !== 0) this.heap.free(this.get(Table.slots));
    this.set(Table.slots, 0);
  }

  private probe(
    keys: readonly FlatVector[],
    hashes: Pointer,
    count: number,
    scratch: Scratch,
    hints: KeyHints,
  ): Pointer {
    const { stride } = this.layout;
    const groups = scratch.allocate(count * 4);
    const addedRows = scratch.allocate(count * 4);
    const added = this.heap.kernels.probeGroups(this.address, stride, hashes, count, groups, addedRows);
    this.writeKeys(keys, new Selection(addedRows, added, scratch), hints);
    return groups;
  }

  private writeKeys(keys: readonly FlatVector[], added: Selection, { stringsOutliveTable }: KeyHints = {}): void {
    const ownerOf = (key: number): Pointer => (stringsOutliveTable?.(key) ? 0 : this.address);
    if (added.count > 0) this.layout.keys.write(keys, added, this.lastRecords(added.count), ownerOf);
  }

  /** Gives slots to the groups that came without. */
  private enterRecords(slots: Pointer, slotCount: number): Steps {
    return this.visitKeys((keys, { first, stride, count }, scratch) => {
      const hashes = this.layout.keys.hash(keys, count, scratch);
      this.heap.kernels.enterRecords(slots, slotCount, hashes, count, first, stride);
    });
  }

  private get endOfRecords(): Pointer {
    return this.heap.get(this.get(Table.lastPage) + Page.end);
  }

  private reserveRecords(count: number): void {
    const { heap } = this;
    const { stride } = this.layout;
    const lastPage = this.get(Table.lastPage);
    if (lastPage !== 0 && this.endOfRecords + count * stride <= heap.get(lastPage + Page.limit)) return;
    const bytes = Page.byteLength + Math.max(2 * count, Math.min(this.groupCount, MAX_PAGE_RECORDS)) * stride;
    const page = heap.allocate(this.address, bytes);
    heap.set(page + Page.next, 0);
    heap.set(page + Page.end, page + Page.byteLength);
    heap.set(page + Page.limit, page + bytes);
    heap.set(lastPage === 0 ? this.address + Table.firstPage : lastPage + Page.next, page);
    this.set(Table.lastPage, page);
  }

  private addOnlyGroup(): void {
    const bytes = Page.byteLength + this.layout.stride;
    const page = this.heap.allocateZeroed(this.address, bytes);
    this.heap.set(page + Page.end, page + bytes);
    this.set(Table.firstPage, page);
    this.set(Table.groupCount, 1);
  }

  private get(field: number): number {
    return this.heap.get(this.address + field);
  }

  private set(field: number, value: number): void {
    this.heap.set(this.address + field, value);
  }
}
