import type { SegmentImage } from '../storage/segment-image.js';
import { MorselError } from '../types/errors.js';
import type { Disk } from '../types/platform.js';
import type { Pointer } from '../wasm/heap.js';
import type { SavedSegment } from './cached-blocks.js';
import type { Place, StoredEntry } from './changes-format.js';
import { isInRange } from './check-values.js';
import { ByteWriter } from './codec.js';
import type { ColumnCache } from './column-cache.js';
import { storedEntryOf, type TableEntry } from './difference.js';
import { PIECE_BYTES, type PieceVisitor } from './extent-reader.js';
import type { FreeSpace } from './free-space.js';
import type { Extent, Range } from './header.js';
import { allEnded, Limiter } from './limiter.js';

/** Smaller images share their pages, in runs of about this size. */
const RUN_BYTES = 2 ** 16;
/** While the disk takes some pieces, the next are prepared. */
const MAX_IMAGES_AT_ONCE = 4;

function inRuns(images: readonly SegmentImage[]): SegmentImage[][] {
  const runs: SegmentImage[][] = [];
  let bytes = Infinity;
  for (const image of images) {
    bytes += image.byteLength;
    if (bytes > RUN_BYTES) {
      runs.push([]);
      bytes = image.byteLength;
    }
    runs[runs.length - 1].push(image);
  }
  return runs;
}

/** One batch of writes to free pages, which nothing in the file refers to yet. */
export class ExtentWriter {
  /** Where it has written each segment. */
  readonly extents: Map<Pointer, Extent> = new Map();
  /** All the pages that this writer has taken. */
  readonly ranges: Range[] = [];
  private readonly limiter = new Limiter(MAX_IMAGES_AT_ONCE);
  /** The first touch of a new buffer's pages costs more than filling them. */
  private readonly spareBuffers: Uint8Array[] = [];

  /** No image is written before `start`. */
  constructor(
    private readonly cache: ColumnCache,
    private readonly disk: Pick<Disk, 'write'>,
    private readonly space: FreeSpace,
    private readonly start: number,
  ) {}

  /** A run of images is left out if there is no room for it before `limitOf` its first. */
  async writeImages(
    images: readonly SegmentImage[],
    limitOf = (_: SegmentImage): number => Infinity,
    start: number = this.start,
  ): Promise<void> {
    const unpin = this.cache.pin(images.map(({ segment }) => segment));
    const writes = inRuns(images).flatMap((run) => {
      const range = this.space.take(
        run.reduce((bytes, { byteLength }) => bytes + byteLength, 0),
        start,
        limitOf(run[0]),
      );
      if (!range) return [];
      this.ranges.push(range);
      let end = range.position;
      return run.map((image) => {
        const position = end;
        end += image.byteLength;
        return this.limiter.run(() => this.writeImage(image, position));
      });
    });
    await allEnded(writes).finally(unpin);
  }

  /** Writes the rowsets' columns that have no extent yet. */
  writeUnsaved(entries: readonly TableEntry[]): Promise<void> {
    const { cache } = this;
    const images = entries.flatMap((added) => cache.imagesOf(added));
    return this.writeImages(images.filter(({ segment }) => !cache.segmentAt(segment)?.extent));
  }

  /** Copies the segments to gaps before their present places. One for which there is none stays. */
  moveDown(segments: readonly SavedSegment[]): Promise<void> {
    const positions = new Map(segments.map(({ image, extent }) => [image, extent?.position ?? 0]));
    return this.writeImages([...positions.keys()], (image) => positions.get(image) ?? 0);
  }

  /** Copies the segments behind all else. */
  moveToEnd(segments: readonly SavedSegment[]): Promise<void> {
    return this.writeImages(
      segments.map(({ image }) => image),
      undefined,
      this.space.end,
    );
  }

  async writeManifest(bytes: Uint8Array): Promise<Extent> {
    const range = this.take(bytes.length, 0);
    await this.disk.write(range.position, bytes);
    return { ...range, checksum: this.cache.reader.checksums.of(bytes) };
  }

  /** A flush is much quicker where it need not also record that the file has grown. */
  async writeZeros(length: number): Promise<Range> {
    const range = this.take(length, this.start);
    await this.disk.write(range.position, new Uint8Array(length));
    return range;
  }

  private take(length: number, from: number): Range {
    const range = this.space.take(length, from);
    this.ranges.push(range);
    return range;
  }

  private async writeImage(image: SegmentImage, position: number): Promise<void> {
    const { reader } = this.cache;
    const { segment, byteLength: length } = image;
    const addPiece = reader.checksums.start();
    let checksum = 0n;
    const write: PieceVisitor = (piece, start) => {
      checksum = addPiece(piece);
      return this.disk.write(position + start, piece);
    };
    const saved = image.isAbsent && this.cache.segmentAt(segment);
    if (saved) await reader.read(saved.place, saved.label, write);
    else await this.readInPieces(image, write);
    this.extents.set(segment, { position, length, checksum });
  }

  private async readInPieces(image: SegmentImage, visit: PieceVisitor): Promise<void> {
    const { byteLength } = image;
    const pieceBytes = Math.min(byteLength, PIECE_BYTES);
    const spare = this.spareBuffers.pop();
    const buffer = spare && spare.length >= pieceBytes ? spare : new Uint8Array(pieceBytes);
    for (let start = 0; start < byteLength; start += PIECE_BYTES)
      await visit(image.read(start, buffer.subarray(0, Math.min(byteLength - start, PIECE_BYTES))), start);
    this.spareBuffers.push(buffer);
  }
}

/** A segment that has no extent, new or old, goes into the record itself. Its image is copied to `room`. */
export function describeEntry(
  cache: ColumnCache,
  added: TableEntry,
  written: ReadonlyMap<Pointer, Extent> | undefined,
  room: ByteWriter = new ByteWriter(),
): StoredEntry {
  const placeOf = (image: SegmentImage): Place =>
    written?.get(image.segment) ??
    cache.segmentAt(image.segment)?.place ??
    image.read(0, room.reserve(image.byteLength));
  const images = cache.imagesOf(added);
  // No reader would accept a column with values out of range, so it is better that its commit fails.
  if (!images.every(({ segment, type, shape }) => cache.segmentAt(segment) || isInRange(type, shape)))
    throw new MorselError('INTERNAL', `Table "${added.schema.name}" was given a value that its type does not have`);
  const segments = images.map((image) => ({ shape: image.shape, place: placeOf(image) }));
  return storedEntryOf(cache.heap, added.entry, segments);
}
