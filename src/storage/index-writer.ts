import { IndexRunLayout, KEYS_PER_BLOOM_WORD } from '../bindings/generated.js';
import type { Steps } from '../types/steps.js';
import { MAX_CHUNK_ROWS } from '../wasm/chunk.js';
import type { Heap, Pointer } from '../wasm/heap.js';
import { Scratch } from '../wasm/scratch.js';
import { addBuckets } from './buckets.js';
import { type ByteSpace, KeyCodec } from './key-codec.js';
import { REF_BYTES } from './row-ref.js';
import { rowCountOf } from './rowset.js';
import { RunMerger, type RunWindow, type SortedRun } from './run-merger.js';
import { RUN_ROWS, sortKeys } from './sort-keys.js';
import { type StoredColumn, StoredRows } from './stored-rows.js';

/**
 * Only small rowsets get a Bloom filter. Their scattered keys defeat pruning by minimum and maximum, while a large
 * rowset usually holds the key anyway.
 */
const MAX_BLOOM_KEYS = 2 ** 18;

class WholeRun implements SortedRun {
  isDone = false;

  constructor(private readonly window: RunWindow) {}

  nextWindow(): RunWindow {
    this.isDone = true;
    return this.window;
  }
}

/** Writes one index of one rowset: an `IndexRun`, which belongs to `owner` until something retains it. */
export class IndexWriter {
  private readonly index: Pointer;
  private readonly space: ByteSpace;
  private readonly codec: KeyCodec;
  private readonly rowCount: number;
  private readonly keys: Pointer;
  private readonly scratch: Scratch;

  constructor(
    private readonly heap: Heap,
    owner: Pointer,
    private readonly rowset: Pointer,
    private readonly key: readonly StoredColumn[],
  ) {
    this.index = heap.allocateZeroed(owner, IndexRunLayout.byteLength);
    this.space = { allocate: (bytes: number): Pointer => heap.allocate(this.index, bytes) };
    this.codec = KeyCodec.forRowsets(heap, this.space, key, [rowset]);
    this.rowCount = rowCountOf(heap, rowset);
    this.keys = this.space.allocate(this.rowCount * this.codec.keyBytes);
    this.scratch = new Scratch(heap, this.index);
    heap.set(this.index + IndexRunLayout.count, this.rowCount);
    heap.set(this.index + IndexRunLayout.isWide, Number(this.codec.isWide));
    heap.set(this.index + IndexRunLayout.fields, this.codec.fields);
    heap.set(this.index + IndexRunLayout.keys, this.keys);
  }

  /** The rowset is in the key's order already. Where that is in doubt, `checkOrder` sees the keys before they are used. */
  *writePrimary(checkOrder?: (index: Pointer) => Steps): Steps<Pointer> {
    yield* this.encode(this.keys);
    if (checkOrder) yield* checkOrder(this.index);
    if (!this.codec.isWide && this.rowCount <= MAX_BLOOM_KEYS) this.addBloomFilter();
    yield* addBuckets(this.heap, this.index);
    this.scratch.release();
    return this.index;
  }

  *writeSecondary(): Steps<Pointer> {
    const { heap, codec, rowCount, scratch } = this;
    const unmerged = heap.allocate(this.index, rowCount * codec.keyBytes);
    const workspace = new Scratch(heap, unmerged);
    yield* this.encode(unmerged);
    const runs: SortedRun[] = [];
    for (let first = 0; first < rowCount; first += RUN_ROWS) {
      const count = Math.min(RUN_ROWS, rowCount - first);
      const keys = unmerged + first * codec.keyBytes;
      const refs = heap.allocate(unmerged, count * REF_BYTES);
      scratch.reset();
      heap.kernels.makeRefs(this.rowset, first, sortKeys(scratch, codec.isWide, keys, count), count, refs);
      runs.push(new WholeRun({ keys, refs, count }));
      yield;
    }
    yield* this.mergeRuns(new RunMerger(heap, workspace, runs, codec.isWide), workspace);
    heap.free(unmerged);
    yield* addBuckets(heap, this.index);
    scratch.release();
    return this.index;
  }

  private addBloomFilter(): void {
    const { heap, index, rowCount } = this;
    const wordCount = Math.ceil(rowCount / KEYS_PER_BLOOM_WORD);
    const bloom = heap.allocateZeroed(index, wordCount * 8);
    heap.kernels.addToBloom(bloom, wordCount, this.keys, rowCount);
    heap.set(index + IndexRunLayout.bloom, bloom);
    heap.set(index + IndexRunLayout.bloomWords, wordCount);
  }

  private *encode(keys: Pointer): Steps {
    for (let first = 0; first < this.rowCount; first += MAX_CHUNK_ROWS) {
      this.scratch.reset();
      const rows = StoredRows.span(this.rowset, first, Math.min(MAX_CHUNK_ROWS, this.rowCount - first), this.scratch);
      const values = this.key.map((column) => rows.read(column));
      this.codec.encode(values, rows.count, keys + first * this.codec.keyBytes, this.space);
      yield;
    }
  }

  private *mergeRuns(merger: RunMerger, workspace: Scratch): Steps {
    const rows = this.space.allocate(this.rowCount * 4);
    this.heap.set(this.index + IndexRunLayout.rows, rows);
    const capacity = Math.min(MAX_CHUNK_ROWS, this.rowCount);
    const refs = workspace.allocate(capacity * REF_BYTES);
    for (let merged = 0; merged < this.rowCount; yield) {
      const count = merger.next(capacity, this.keys + merged * this.codec.keyBytes, refs);
      this.heap.kernels.rowNumbersOf(refs, count, rows + merged * 4);
      merged += count;
    }
  }
}
