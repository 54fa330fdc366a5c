import type { RowsetEntry } from '../storage/rowset.js';
import { MorselError } from '../types/errors.js';
import { CHANGES, type StoredEntry } from './changes-format.js';
import { encode } from './codec.js';
import type { ColumnCache } from './column-cache.js';
import type { Difference, TableEntry } from './difference.js';
import { describeEntry, ExtentWriter } from './extent-writer.js';
import { FIRST_FREE, FreeSpace } from './free-space.js';
import { encodeHeader, FIRST_HEADER, PAGE_BYTES } from './header.js';

/** Puts a closed file of one version together in JavaScript's memory. */
export class SavedCopy {
  private readonly pieces: { readonly position: number; readonly bytes: Uint8Array }[] = [];
  private readonly space = new FreeSpace([]);
  private readonly entries = new Map<RowsetEntry, StoredEntry>();

  constructor(
    private readonly cache: ColumnCache,
    private readonly pause: () => Promise<void>,
  ) {}

  /** `content` holds the entry's live rows. */
  async add({ schema, entry }: TableEntry, content: RowsetEntry): Promise<void> {
    const written = { schema, entry: content };
    const writer = this.newWriter();
    await writer.writeImages(this.cache.imagesOf(written));
    this.entries.set(entry, describeEntry(this.cache, written, writer.extents));
  }

  /** Each rowset of the difference must have been added. */
  async finish(whole: Difference): Promise<Uint8Array> {
    const manifest = await this.newWriter().writeManifest(
      encode(
        CHANGES,
        whole.changes(({ entry }) => this.entries.get(entry) as StoredEntry),
      ),
    );
    const header = encodeHeader({ ...FIRST_HEADER, generation: 1, manifest }, this.cache.reader.checksums);
    const copy = allocateCopy(manifest.position + manifest.length);
    for (const position of [0, PAGE_BYTES]) copy.set(header, position);
    for (let piece = this.pieces.pop(); piece; piece = this.pieces.pop()) {
      copy.set(piece.bytes, piece.position);
      await this.pause();
    }
    return copy;
  }

  private newWriter(): ExtentWriter {
    const write = (position: number, bytes: Uint8Array): Promise<void> => {
      this.pieces.push({ position, bytes: bytes.slice() });
      return this.pause();
    };
    return new ExtentWriter(this.cache, { write }, this.space, FIRST_FREE);
  }
}

function allocateCopy(length: number): Uint8Array {
  try {
    return new Uint8Array(length);
  } catch (cause) {
    throw new MorselError('OUT_OF_MEMORY', `The host has no room for a copy of ${length} bytes`, { cause });
  }
}
