import { JoinTableLayout, KEY_FIELD_STRIDE } from '../../bindings/generated.js';
import { openParcel } from '../../pipeline/parcel.js';
import type { QueryContext } from '../../pipeline/query-context.js';
import type { FetchCounters } from '../../storage/stored-rows.js';
import { physicalOf } from '../../types/sql-type.js';
import type { Chunk } from '../../wasm/chunk.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import type { FlatVector } from '../../wasm/vector.js';
import { hashVectors } from '../../wasm/vector-operations.js';
import { wordLayout } from '../../wasm/word-layout.js';
import type { HashTableSpec, KeySpec } from './join-spec.js';

/** What the threads of a hash join share. It is followed by the kernels' `JoinTable`. */
export const SharedTable = wordLayout(
  /** A list of each build driver's parcel of rows. */
  'parts',
  /** The parcel of all the rows, and then perhaps a row of NULLs. */
  'rows',
  'rowCount',
  /** A `KeyField` for each key, with its range. */
  'fields',
  'isPacked',
  /** A byte for each row, if the join keeps track of which have a match. */
  'matched',
  /** These two are for a range join: an `IndexRange` for each row, and a `ChainColumn` for each ordered column. */
  'rests',
  'chainColumns',
  /** A bit for each alternative that some row can match by. */
  'liveAlternatives',
  'finishedCollectors',
  'insertedSlices',
  'finishedProbers',
);

export const SHARED_TABLE_BYTES = SharedTable.byteLength + JoinTableLayout.byteLength;

export interface KeyWords {
  readonly words: Pointer;
  /** A bit for each row that can match at all. */
  readonly candidates: Pointer;
}

/** One thread's view of a join's hash table, once its rows have been collected. */
export class HashTable {
  readonly shared: Pointer;
  readonly chains: Pointer;
  readonly rowCount: number;
  readonly isPacked: boolean;
  private readonly heap: Heap;

  constructor(
    readonly spec: HashTableSpec,
    query: QueryContext,
  ) {
    this.heap = query.heap;
    this.shared = query.getSlot(spec.slot);
    this.chains = this.shared + SharedTable.byteLength;
    this.rowCount = this.heap.get(this.shared + SharedTable.rowCount);
    this.isPacked = this.heap.get(this.shared + SharedTable.isPacked) !== 0;
  }

  fieldOf(key: number): Pointer {
    return this.heap.get(this.shared + SharedTable.fields) + key * KEY_FIELD_STRIDE;
  }

  /** Keys are flat. There must be a row. */
  rows(scratch: Scratch, counters?: FetchCounters): Chunk {
    return openParcel(this.heap.get(this.shared + SharedTable.rows), this.spec.types, scratch, counters);
  }

  /**
   * The same words for equal keys of either side. The table's own keys are followed by those of one alternative, if it
   * has any. A row with a NULL in one of the `bounded` columns matches nothing. Gives nothing if no row can match.
   */
  encode(
    keys: readonly FlatVector[],
    bounded: readonly FlatVector[],
    alternative: number,
    count: number,
    scratch: Scratch,
  ): KeyWords | undefined {
    const { heap, isPacked } = this;
    const { kernels } = heap;
    const specs = this.keysOf(alternative);
    const candidates = scratch.allocateBitmap(count);
    kernels.copyBits(0, 0, count, candidates, 0);
    for (const [key, { validity }] of keys.entries())
      if (validity && (isPacked || !specs[key].matchesNull)) kernels.andBits(candidates, validity, count, candidates);
    for (const { validity } of bounded) if (validity) kernels.andBits(candidates, validity, count, candidates);
    if (kernels.countBits(candidates, count) === 0) return undefined;
    const words = isPacked ? scratch.allocateZeroed(count * 8) : scratch.allocate(count * 8);
    if (isPacked) {
      for (const [key, { type, data }] of keys.entries())
        kernels.addProbeDigits(this.fieldOf(key), physicalOf(type), data, count, words, candidates);
    } else {
      kernels.hashesToWords(hashVectors(keys, count, scratch.allocate(count * 4), heap), count, alternative, words);
    }
    return { words, candidates };
  }

  /** Writes the first row of each probe's chain, or 0, to `chains`. */
  find(probes: KeyWords | undefined, count: number, chains: Pointer, scratch: Scratch): void {
    const { kernels } = this.heap;
    if (probes)
      kernels.findChains(this.chains, probes.words, probes.candidates, count, chains, scratch.allocate(count * 8));
    else kernels.clearBytes(chains, count * 4);
  }

  keysOf(alternative: number): readonly KeySpec[] {
    const { keys, alternatives } = this.spec;
    return alternatives ? [...keys, ...alternatives[alternative]] : keys;
  }
}
