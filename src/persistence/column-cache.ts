import { tableCapacityOf } from '../storage/memory-budget.js';
import type { RowsetEntry } from '../storage/rowset.js';
import { allStoredColumns, storedColumns, type TableSchema } from '../storage/schema.js';
import { collectSegments, SegmentImage, segmentsOf } from '../storage/segment-image.js';
import type { StoredRead } from '../storage/stored-read.js';
import { allFieldColumnsOf, segmentTypeOf } from '../storage/struct-columns.js';
import type { Heap, Pointer } from '../wasm/heap.js';
import { ColumnsTooLarge, shortage } from '../wasm/memory-errors.js';
import { type CachedBlock, RebuildableIndex, SavedSegment } from './cached-blocks.js';
import type { Place } from './changes-format.js';
import type { TableEntry } from './difference.js';
import type { ExtentReader } from './extent-reader.js';
import { allEnded } from './limiter.js';

/** Tables are kept within this share of the memory while any can be evicted, so that statements seldom find none. */
const CACHE_SHARE = 1 / 2;

/** Keeps blocks in memory until it is released. */
export interface Hold {
  /** This is there only if some of the columns must first be loaded. */
  readonly ready?: Promise<void>;
  release(): void;
}

function columnLabel(schema: TableSchema, column: number): string {
  const isOwner = (declared: number): boolean =>
    allFieldColumnsOf(allStoredColumns(schema)[declared]).some((field) => field.column === column);
  const { name } = schema.columns[column] ?? schema.columns.find((_, declared) => isOwner(declared));
  return `column "${name}" of table "${schema.name}"`;
}

/**
 * Knows which segments lie in the file, loads them and their indexes for statements, and evicts those that were used
 * longest ago. It has a reference to each, so that no address is given again while it is listed here.
 */
export class ColumnCache {
  private readonly blocks = new Map<Pointer, CachedBlock>();
  private readonly holds = new Set<{ readonly pointers: readonly Pointer[] }>();
  private clock = 0;

  constructor(
    readonly heap: Heap,
    readonly reader: ExtentReader,
  ) {}

  /** Whether more than the cache's share of the memory is in use. */
  get isCrowded(): boolean {
    return this.heap.kernels.usedBytes() > this.heap.limit * CACHE_SHARE;
  }

  get segments(): SavedSegment[] {
    return [...this.blocks.values()].filter((block) => block instanceof SavedSegment);
  }

  segmentAt(pointer: Pointer): SavedSegment | undefined {
    const block = this.blocks.get(pointer);
    return block instanceof SavedSegment ? block : undefined;
  }

  indexAt(pointer: Pointer): RebuildableIndex | undefined {
    const block = this.blocks.get(pointer);
    return block instanceof RebuildableIndex ? block : undefined;
  }

  /** Gives an image for each stored column. */
  imagesOf({ schema, entry }: TableEntry): SegmentImage[] {
    const columns = allStoredColumns(schema);
    return segmentsOf(this.heap, entry.rowset, columns).map(
      (segment, column) =>
        this.segmentAt(segment)?.image ?? SegmentImage.of(this.heap, segment, segmentTypeOf(columns[column])),
    );
  }

  /** Whether the file has any of its columns. One that has only been in the log since it was written has none. */
  knows({ rowset }: RowsetEntry): boolean {
    return segmentsOf(this.heap, rowset).some((segment) => this.blocks.has(segment));
  }

  /** About what the rowsets' columns take that have no extent. */
  unsavedBytesOf(entries: readonly TableEntry[]): number {
    let bytes = 0;
    for (const { entry } of entries) {
      for (const segment of segmentsOf(this.heap, entry.rowset)) {
        const saved = this.segmentAt(segment);
        if (!saved?.extent) bytes += saved?.byteLength ?? this.heap.kernels.ownedBytes(segment);
      }
    }
    return bytes;
  }

  /** The image must be safely at the place, since it may be evicted from now on. */
  addSegment(image: SegmentImage, place: Place, schema: TableSchema, column: number): void {
    const known = this.segmentAt(image.segment);
    if (known) known.place = place;
    else this.add(new SavedSegment(image, place, columnLabel(schema, column)));
  }

  addIndexes({ schema, entry }: TableEntry): void {
    const { heap } = this;
    for (const [position, { columns, isPrimary }] of schema.indexes.entries()) {
      if (this.blocks.has(entry.indexes[position])) continue;
      const key = storedColumns(schema, columns);
      const source = {
        types: key.map(({ type }) => type),
        segments: segmentsOf(heap, entry.rowset, key),
        rowCount: entry.rowCount,
        isPrimary,
      };
      this.add(new RebuildableIndex(heap, entry.indexes[position], source, `an index of table "${schema.name}"`));
    }
  }

  /** The segments and indexes that the reads come to. */
  pointersOf(reads: readonly StoredRead[]): Pointer[] {
    const pointers: Pointer[] = [];
    for (const { entries, columns = [], indexes = [], isOrdered } of reads) {
      for (const entry of entries) {
        for (const column of columns) collectSegments(this.heap, entry.rowset, column, pointers);
        for (const index of indexes) pointers.push(entry.indexes[index]);
        // Making the primary index checks the order.
        if (isOrdered && this.indexAt(entry.indexes[0])?.isChecked === false) pointers.push(entry.indexes[0]);
      }
    }
    return pointers;
  }

  /** Whether the blocks together are within the cache's share of the memory. */
  canKeep(pointers: readonly Pointer[]): boolean {
    return this.bytesOf(new Set(pointers)) <= this.heap.limit * CACHE_SHARE;
  }

  areLoaded(pointers: readonly Pointer[]): boolean {
    return !pointers.some((pointer) => this.blocks.get(pointer)?.isAbsent);
  }

  /** Keeps the blocks from being evicted, and loads none. Gives the function that ends this. */
  pin(pointers: readonly Pointer[]): () => void {
    const hold = { pointers };
    this.holds.add(hold);
    return () => void this.holds.delete(hold);
  }

  /** The blocks that the file lacks are in memory anyway, and are held too, in case they are saved meanwhile. */
  hold(pointers: readonly Pointer[]): Hold {
    const release = this.pin(pointers);
    let absent: Set<CachedBlock> | undefined;
    this.clock++;
    for (const pointer of pointers) {
      const block = this.blocks.get(pointer);
      if (block) block.usedAt = this.clock;
      if (block?.isAbsent) absent = (absent ?? new Set()).add(block);
    }
    if (absent) return { ready: this.load([...absent], pointers), release };
    this.trim();
    return { release };
  }

  /** Evicts until the tables and `incoming` more bytes are within the cache's share, as far as it can. */
  trim(incoming = 0): void {
    this.evictDownTo(this.heap.limit * CACHE_SHARE - incoming);
  }

  /** Evicts all that nobody holds. Returns whether that was anything. */
  evictAll(): boolean {
    const before = this.heap.kernels.storedBytes();
    this.evictDownTo(0);
    return this.heap.kernels.storedBytes() < before;
  }

  /** What could be evicted if no statement were running. */
  get heldBytes(): number {
    return this.bytesOf(this.heldPointers());
  }

  /** Frees the blocks that no version of any table has any more. */
  sweep(): void {
    const { kernels, isRetired } = this.heap;
    for (const [pointer, block] of isRetired ? [] : this.blocks) {
      if (block.loading || kernels.referenceCount(pointer) > 1) continue;
      this.blocks.delete(pointer);
      kernels.release(pointer);
    }
  }

  /** Resolves once no load is under way. */
  async afterLoads(): Promise<void> {
    await Promise.allSettled(Array.from(this.blocks.values(), ({ loading }) => loading));
  }

  private add(block: CachedBlock): void {
    this.heap.kernels.retain(block.pointer);
    block.usedAt = this.clock;
    this.blocks.set(block.pointer, block);
  }

  private bytesOf(pointers: ReadonlySet<Pointer>): number {
    let bytes = 0;
    for (const pointer of pointers) bytes += this.blocks.get(pointer)?.byteLength ?? 0;
    return bytes;
  }

  private heldPointers(): Set<Pointer> {
    return new Set([...this.holds].flatMap(({ pointers }) => pointers));
  }

  private evictDownTo(target: number): void {
    const { kernels, isRetired } = this.heap;
    if (isRetired || kernels.storedBytes() <= target) return;
    this.sweep();
    const held = this.heldPointers();
    const idle = [...this.blocks.values()].filter(({ pointer, isAbsent }) => !isAbsent && !held.has(pointer));
    for (const block of idle.sort((one, other) => one.usedAt - other.usedAt)) {
      if (kernels.storedBytes() <= target) return;
      block.evict();
    }
  }

  private async load(absent: readonly CachedBlock[], wanted: readonly Pointer[]): Promise<void> {
    const { heap } = this;
    const what = absent.length > 1 ? `${absent[0].label} and more` : absent[0].label;
    const total = this.bytesOf(new Set(wanted));
    if (total > tableCapacityOf(heap)) throw new ColumnsTooLarge(what, total, heap.limit);
    const bytes = absent.reduce((sum, { loading, byteLength }) => (loading ? sum : sum + byteLength), 0);
    this.trim(bytes);
    const stored = heap.kernels.storedBytes();
    if (stored + bytes > tableCapacityOf(heap))
      throw shortage(bytes, `${stored} in tables, to load ${what},`, heap.limit);
    for (const block of absent) block.loading ??= this.loadOne(block).finally(() => (block.loading = undefined));
    await allEnded(absent.map(({ loading }) => loading as Promise<void>));
  }

  private async loadOne(block: CachedBlock): Promise<void> {
    const { kernels } = this.heap;
    const sources = block instanceof RebuildableIndex ? block.source.segments : [];
    // The statement that asked may be cancelled, and its table dropped, while the load goes on.
    for (const segment of sources) kernels.retain(segment);
    const { ready, release } = this.hold(sources);
    try {
      if (ready) await ready;
      await block.load(this.reader);
    } catch (error) {
      block.evict();
      throw error;
    } finally {
      release();
      for (const segment of sources) kernels.release(segment);
    }
  }
}
