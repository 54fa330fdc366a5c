import { releaseEntry, retainEntry } from '../storage/rowset.js';
import type { SavedSegment } from './cached-blocks.js';
import type { Changes } from './changes-format.js';
import { ByteWriter } from './codec.js';
import type { ColumnCache } from './column-cache.js';
import type { Difference, TableEntry } from './difference.js';
import { describeEntry, ExtentWriter } from './extent-writer.js';
import { FreeSpace, pagesOf } from './free-space.js';
import type { GuardedDisk } from './guarded-disk.js';
import type { Extent, Range } from './header.js';
import { RESERVE_END } from './space-policy.js';

/** `flush` makes the writer's writes last. */
export type Writing<Result> = (writer: ExtentWriter, flush: () => Promise<void>) => Promise<Result>;

export interface DescribedChanges {
  readonly changes: Changes;
  /** The extents that they name. */
  readonly extents: readonly Extent[];
}

export function bytesIn(ranges: readonly Range[]): number {
  return ranges.reduce((bytes, { length }) => bytes + length, 0);
}

/** Keeps the pages of a file: it writes segments to free pages, and frees the pages that nothing needs any more. */
export class ExtentStore {
  /** What opening the file could come to read. None of it may be written over. */
  private referenced: Set<Range>;
  private readonly space: FreeSpace;
  private readonly saves = new Set<Promise<void>>();
  /** The images that go into a record itself are copied here. */
  private readonly images = new ByteWriter();

  constructor(
    readonly cache: ColumnCache,
    readonly disk: GuardedDisk,
    referenced: readonly Range[],
  ) {
    this.referenced = new Set([...referenced, ...this.liveExtents]);
    this.space = new FreeSpace(this.usedRanges);
  }

  /** The extents of all versions, since a snapshot may yet load a column that the newest has dropped. */
  get liveExtents(): Extent[] {
    return this.cache.segments.flatMap(({ extent }) => extent ?? []);
  }

  /** The bytes that are kept only because the header or the log names them. */
  get deadBytes(): number {
    const live = new Set<Range>(this.liveExtents);
    return bytesIn([...this.referenced].filter((range) => !live.has(range)));
  }

  /** Where the file ends, and where it would without gaps. */
  get ends(): { readonly actual: number; readonly ideal: number } {
    return { actual: this.space.end, ideal: RESERVE_END + pagesOf(bytesIn(this.usedRanges)) };
  }

  /** Call this before a record or a header that names the ranges is written, since even one that fails may last. */
  addReferences(ranges: readonly Range[]): void {
    for (const range of ranges) this.referenced.add(range);
  }

  /** Call this once a header has been flushed. */
  replaceReferences(ranges: readonly Range[]): void {
    this.referenced = new Set(ranges);
  }

  /** Whatever pages have been neither referenced nor adopted by the end are free again. */
  async withWriter<Result>(write: Writing<Result>): Promise<Result> {
    const { disk, space } = this;
    const writer = new ExtentWriter(this.cache, disk, space, RESERVE_END);
    const { failedFlushCount } = disk;
    try {
      return await write(writer, () => disk.flush(failedFlushCount)).finally(() => space.endWriting(writer.ranges));
    } catch (error) {
      await this.reclaim();
      throw error;
    }
  }

  /** Writes the columns that the rowsets have in memory only, which can then be evicted. It may run beside anything. */
  save(entries: readonly TableEntry[]): Promise<void> {
    const { heap } = this.cache;
    for (const { entry } of entries) retainEntry(heap, entry);
    const saving = this.withWriter(async (writer, flush) => {
      await writer.writeUnsaved(entries);
      await flush();
      this.adopt(entries, writer.extents);
    }).finally(() => {
      for (const { entry } of heap.isRetired ? [] : entries) releaseEntry(heap, entry);
      this.saves.delete(saving);
    });
    this.saves.add(saving);
    return saving;
  }

  async afterSaves(): Promise<void> {
    await Promise.allSettled(this.saves);
  }

  /** Tells the cache of the rowsets' new extents, which must have been flushed, and of their indexes. */
  adopt(entries: readonly TableEntry[], written?: ExtentWriter['extents']): void {
    const { cache } = this;
    for (const added of entries) {
      for (const [column, image] of cache.imagesOf(added).entries()) {
        const extent = written?.get(image.segment);
        // Another task may have saved it meanwhile.
        if (extent && !cache.segmentAt(image.segment)?.extent) cache.addSegment(image, extent, added.schema, column);
      }
      if (cache.knows(added.entry)) cache.addIndexes(added);
    }
  }

  /** The changes hold until the next call. */
  describe(difference: Difference, written?: ExtentWriter['extents']): DescribedChanges {
    this.images.clear();
    const extents: Extent[] = [];
    const changes = difference.changes((added) => {
      const stored = describeEntry(this.cache, added, written, this.images);
      for (const { place } of stored.rowset?.segments ?? []) if (!(place instanceof Uint8Array)) extents.push(place);
      return stored;
    });
    return { changes, extents };
  }

  /** The segments that end behind the position, the last first. */
  segmentsBehind(position: number): SavedSegment[] {
    const endOf = ({ extent }: SavedSegment): number => (extent ? extent.position + extent.length : 0);
    return this.cache.segments
      .filter((segment) => endOf(segment) > position)
      .sort((one, other) => endOf(other) - endOf(one));
  }

  get segmentsBehindFirstGap(): SavedSegment[] {
    return this.segmentsBehind(this.space.firstFree(RESERVE_END));
  }

  /** Frees the pages that are no longer needed, and cuts free pages off the file's end. */
  async reclaim(): Promise<void> {
    this.cache.sweep();
    this.space.settle(this.usedRanges);
    await this.disk.truncate(Math.max(this.space.end, RESERVE_END));
  }

  private get usedRanges(): Range[] {
    return [...new Set([...this.referenced, ...this.liveExtents])];
  }
}
