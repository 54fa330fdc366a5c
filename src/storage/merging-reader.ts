import type { Heap, Pointer } from '../wasm/heap.js';
import { Scratch } from '../wasm/scratch.js';
import { KeyCodec, type KeyColumn } from './key-codec.js';
import { REF_BYTES } from './row-ref.js';
import { ChainedReader, type RowsReader } from './rows-reader.js';
import { RunMerger, type RunWindow, type SortedRun } from './run-merger.js';
import { type FetchCounters, StoredRows } from './stored-rows.js';

/** Rows of one rowset that come in key order. */
export interface MergeInput {
  readonly rowset: Pointer;
  readonly reader: RowsReader;
}

export interface MergeRequest {
  readonly heap: Heap;
  /** Owns the merge's working memory. */
  readonly arena: Pointer;
  readonly inputs: readonly MergeInput[];
  readonly key: readonly KeyColumn[];
  readonly windowRows: number;
  readonly counters?: FetchCounters;
}

/** The merge stops whenever a window runs out, and a short chunk costs a pipeline nearly as much as a full one. */
const MAX_WINDOWS_PER_CHUNK = 8;

/** Each rowset packs its keys for itself, so a merge encodes them anew, in a form that all its inputs fit. */
class EncodedRun implements SortedRun {
  private readonly scratch: Scratch;

  constructor(
    private readonly reader: RowsReader,
    private readonly codec: KeyCodec,
    private readonly request: MergeRequest,
  ) {
    this.scratch = new Scratch(request.heap, request.arena);
  }

  get isDone(): boolean {
    return this.reader.isDone;
  }

  nextWindow(): RunWindow | undefined {
    const { scratch, codec, request } = this;
    scratch.reset();
    const rows = this.reader.read(scratch, request.windowRows);
    if (!rows) return undefined;
    const keys = scratch.allocate(rows.count * codec.keyBytes);
    const values = request.key.map((column) => rows.read(column));
    codec.encode(values, rows.count, keys, scratch);
    return { keys, refs: rows.refs, count: rows.count };
  }
}

class MergingReader implements RowsReader {
  private readonly codec: KeyCodec;
  private readonly merger: RunMerger;

  constructor(private readonly request: MergeRequest) {
    const { heap, arena, inputs, key } = request;
    const space = new Scratch(heap, arena);
    const rowsets = inputs.map(({ rowset }) => rowset);
    this.codec = KeyCodec.forRowsets(heap, space, key, rowsets);
    const runs = inputs.map(({ reader }) => new EncodedRun(reader, this.codec, request));
    this.merger = new RunMerger(heap, space, runs, this.codec.isWide);
  }

  get isDone(): boolean {
    return this.merger.isDone;
  }

  read(scratch: Scratch, maxRows: number): StoredRows | undefined {
    const refs = scratch.allocate(maxRows * REF_BYTES);
    const keys = scratch.allocate(maxRows * this.codec.keyBytes);
    let count = 0;
    for (let windows = 0; windows < MAX_WINDOWS_PER_CHUNK && count * 2 < maxRows && !this.isDone; windows++)
      count += this.merger.next(maxRows - count, keys, refs + count * REF_BYTES);
    return count > 0 ? StoredRows.fromRefs(refs, count, scratch, this.request.counters) : undefined;
  }
}

/** The rows of all the inputs in key order or, with an empty key, in the order of the inputs. */
export function mergeInputs(request: MergeRequest): RowsReader {
  if (request.inputs.length > 1 && request.key.length > 0) return new MergingReader(request);
  return new ChainedReader(request.inputs.map(({ reader }) => reader));
}
