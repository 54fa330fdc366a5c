// The two kinds of stored data that can be evicted, and brought back.

import { evictIndex, type IndexSource, isIndexAbsent, rebuildIndex } from '../storage/absent-index.js';
import { checkSegment } from '../storage/segment-check.js';
import type { SegmentImage } from '../storage/segment-image.js';
import type { Heap, Pointer } from '../wasm/heap.js';
import type { Place } from './changes-format.js';
import { areValues, isInRange } from './check-values.js';
import { corrupt } from './damage.js';
import type { ExtentReader } from './extent-reader.js';
import type { Extent } from './header.js';

/** About what an index run takes for each row, while it is being made. */
const INDEX_BYTES_PER_ROW = 16;

export abstract class CachedBlock {
  /** When a statement last asked for it. */
  usedAt = 0;
  loading?: Promise<void>;

  constructor(
    readonly pointer: Pointer,
    /** How messages name it. */
    readonly label: string,
    /** About what it takes in memory. */
    readonly byteLength: number,
  ) {}

  abstract get isAbsent(): boolean;
  abstract evict(): void;
  /** If loading fails, the block must be evicted. */
  abstract load(reader: ExtentReader): Promise<void>;
}

export class SavedSegment extends CachedBlock {
  constructor(
    readonly image: SegmentImage,
    public place: Place,
    label: string,
  ) {
    super(image.segment, label, image.byteLength);
  }

  /** A segment that was read from a record of the log has no extent. */
  get extent(): Extent | undefined {
    return this.place instanceof Uint8Array ? undefined : this.place;
  }

  get isAbsent(): boolean {
    return this.image.isAbsent;
  }

  evict(): void {
    this.image.evict();
  }

  async load(reader: ExtentReader): Promise<void> {
    const { image, place, label } = this;
    image.allocate();
    await reader.read(place, label, (piece, start) => image.write(start, piece));
    const arena = image.heap.createArena(0);
    const isSound = await reader.compute(checkSegment(image, areValues, arena)).finally(() => image.heap.free(arena));
    const where = this.extent ? `at byte ${this.extent.position}` : 'in a record';
    if (!isSound || !isInRange(image.type, image.shape))
      throw corrupt(reader.name, `${label}, ${where}, holds values that cannot be`);
    image.markLoaded();
  }
}

export class RebuildableIndex extends CachedBlock {
  /** Whether its rows are known to be in the order of the key, if that is the primary one. */
  isChecked: boolean;

  constructor(
    private readonly heap: Heap,
    index: Pointer,
    readonly source: IndexSource,
    label: string,
  ) {
    super(index, label, source.rowCount * INDEX_BYTES_PER_ROW);
    this.isChecked = !source.isPrimary || !this.isAbsent;
  }

  get isAbsent(): boolean {
    return isIndexAbsent(this.heap, this.pointer);
  }

  evict(): void {
    evictIndex(this.heap, this.pointer);
  }

  /** The segments of its source must be in memory. */
  async load(reader: ExtentReader): Promise<void> {
    const onDisorder = (): never => {
      throw corrupt(reader.name, `the rows under ${this.label} are out of order`);
    };
    await reader.compute(rebuildIndex(this.heap, this.pointer, this.source, onDisorder));
    this.isChecked = true;
  }
}
