import { damagedMemory } from '../wasm/memory-errors.js';
import type { SavedSegment } from './cached-blocks.js';
import { CHANGES } from './changes-format.js';
import { encode } from './codec.js';
import { Difference } from './difference.js';
import { bytesIn, type ExtentStore } from './extent-store.js';
import type { ExtentWriter } from './extent-writer.js';
import type { FileState } from './file-state.js';
import { FIRST_FREE } from './free-space.js';
import { encodeHeader, type Header, type NewestHeader, NO_RANGE, PAGE_BYTES, type Range } from './header.js';
import { isLogSuitable, logBytesFor, MAX_FRUGAL_BYTES, RESERVE_END } from './space-policy.js';

/** A frugal checkpoint takes no room but for its manifest, which then holds the rows that were in the log. */
type Manner = 'withLog' | 'withoutLog' | 'frugal';

/** Writes manifests and headers. docs/storage.md says why each flush is there. No two calls may overlap. */
export class Checkpointer {
  /** The newest that is known to have been flushed. */
  header: Header;
  /** Whether a later header may be on the disk, since its write or its flush has failed. */
  isInDoubt = false;
  /** The generation counts attempts, so that the next header is also newer than one that is in doubt. */
  private generation: number;
  /** Where the next header goes first, so that a sound copy remains if that is torn. */
  private firstCopy: number;

  constructor(
    private readonly store: ExtentStore,
    { header, staleCopy = 0 }: NewestHeader,
  ) {
    this.header = header;
    this.generation = header.generation;
    this.firstCopy = staleCopy;
  }

  /** When the disk is full it tries again frugally, so that rows and tables can still be deleted. */
  async write(state: FileState, manner: Exclude<Manner, 'frugal'>): Promise<void> {
    const { store } = this;
    const { cache, disk } = store;
    const { failedFlushCount } = disk;
    const whole = Difference.whole(cache.heap, state);
    await store
      .withWriter(async (writer, flush) => {
        // The reserve is of use only if the disk has really given it.
        if (this.generation === 0) await disk.write(FIRST_FREE, new Uint8Array(RESERVE_END - FIRST_FREE));
        await writer.writeUnsaved(whole.added);
        await this.finish(whole, manner, writer, flush);
      })
      .catch((error: unknown) => {
        const lacksOnlyRoom = !this.isInDoubt && disk.failedFlushCount === failedFlushCount;
        if (!lacksOnlyRoom || cache.unsavedBytesOf(whole.added) > MAX_FRUGAL_BYTES) throw error;
        return store.withWriter((writer, flush) => this.finish(whole, 'frugal', writer, flush));
      });
  }

  /** Copies the segments to earlier gaps or to the end, and records that. Resolves to whether anything had room. */
  async move(
    state: FileState,
    segments: readonly SavedSegment[],
    to: 'gaps' | 'end',
    isManifestBehind = false,
  ): Promise<boolean> {
    const { store } = this;
    const { heap, reader } = store.cache;
    // A segment that only a snapshot has could be freed meanwhile.
    for (const { pointer } of segments) heap.kernels.retain(pointer);
    try {
      return await store.withWriter(async (writer, flush) => {
        await (to === 'gaps' ? writer.moveDown(segments) : writer.moveToEnd(segments));
        if (writer.extents.size === 0 && !isManifestBehind) return false;
        await this.finish(Difference.whole(heap, state), 'withoutLog', writer, flush);
        for (const segment of segments) segment.place = writer.extents.get(segment.pointer) ?? segment.place;
        await reader.afterReads();
        return true;
      });
    } finally {
      for (const { pointer } of segments) heap.kernels.release(pointer);
    }
  }

  private async finish(
    whole: Difference,
    manner: Manner,
    writer: ExtentWriter,
    flush: () => Promise<void>,
  ): Promise<void> {
    const { store } = this;
    const { changes, extents } = store.describe(whole, writer.extents);
    const bytes = encode(CHANGES, changes);
    const manifest = await writer.writeManifest(bytes);
    const log = await this.logFor(manner, logBytesFor(bytesIn(extents), bytes.length, store.cache.heap.limit), writer);
    await flush();
    if (store.cache.heap.isRetired) throw damagedMemory();
    const ranges = [manifest, log, ...extents];
    store.adopt(whole.added, writer.extents);
    store.addReferences(ranges);
    const [salt] = crypto.getRandomValues(new BigInt64Array(1));
    await this.writeHeader({ generation: ++this.generation, manifest, log, salt }, flush);
    store.replaceReferences(ranges);
  }

  /** The old log's pages serve again, since its records have another salt. */
  private async logFor(manner: Manner, wantedBytes: number, writer: ExtentWriter): Promise<Range> {
    const { log } = this.header;
    if (manner === 'withoutLog') return NO_RANGE;
    return manner === 'frugal' || isLogSuitable(log.length, wantedBytes) ? log : writer.writeZeros(wantedBytes);
  }

  private async writeHeader(header: Header, flush: () => Promise<void>): Promise<void> {
    const { cache, disk } = this.store;
    const bytes = encodeHeader(header, cache.reader.checksums);
    this.isInDoubt = true;
    await disk.write(this.firstCopy, bytes);
    await flush();
    this.isInDoubt = false;
    this.header = header;
    // The second copy needs no flush of its own. Should it be lost or fail, it is the one to be written first next time.
    this.firstCopy = PAGE_BYTES - this.firstCopy;
    await disk.write(this.firstCopy, bytes).catch(() => {});
  }
}
