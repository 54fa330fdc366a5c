import { Encoding, SegmentLayout } from '../bindings/generated.js';
import type { SqlType } from '../types/sql-type.js';
import { BIGINT, physicalOf, widthOf } from '../types/sql-type.js';
import { Chunk } from '../wasm/chunk.js';
import type { Pointer } from '../wasm/heap.js';
import type { Scratch } from '../wasm/scratch.js';
import type { Selection } from '../wasm/selection.js';
import { packStructs } from '../wasm/structs.js';
import { FlatVector, type Vector } from '../wasm/vector.js';
import { REF_BYTES, readRef } from './row-ref.js';
import { segmentOf } from './rowset.js';
import { fieldColumnsOf, type StoredColumn, segmentTypeOf } from './struct-columns.js';

/**
 * This is no column of any rowset. It reads as each row's ref, a BIGINT. That is how a write names the rows it changes.
 */
export const ROW_REF_COLUMN = 2 ** 32 - 1;

export type { StoredColumn };

/** Charged to the operator that found the rows, whichever one asks for their values. */
export interface FetchCounters {
  multiGets: number;
  valuesFetched: number;
}

/** Neighbouring rows of a segment without NULLs. */
export interface DenseSpan {
  readonly segment: Pointer;
  readonly first: number;
}

/** Rows of one table, by their place in storage: a span of neighbours in one rowset, or a ref for each. */
export class StoredRows {
  private lastSelection?: Selection;
  private lastSelected?: StoredRows;
  /** Several expressions often test one column. */
  private lastCodes?: { readonly segment: Pointer; readonly codes: Pointer };

  private constructor(
    readonly count: number,
    /** This is 0 unless the rows are a span of one rowset. */
    private readonly rowset: Pointer,
    private readonly first: number,
    private knownRefs: Pointer,
    private readonly scratch: Scratch,
    readonly counters: FetchCounters | undefined,
  ) {}

  static span(rowset: Pointer, first: number, count: number, scratch: Scratch, counters?: FetchCounters): StoredRows {
    return new StoredRows(count, rowset, first, 0, scratch, counters);
  }

  static fromRefs(refs: Pointer, count: number, scratch: Scratch, counters?: FetchCounters): StoredRows {
    return new StoredRows(count, 0, 0, refs, scratch, counters);
  }

  get refs(): Pointer {
    this.knownRefs ||= this.makeRefs(0, this.count, this.scratch);
    return this.knownRefs;
  }

  /** The columns of a chunk ask one after another, and all get the same answer. */
  select(selection: Selection): StoredRows {
    if (this.lastSelected && selection === this.lastSelection) return this.lastSelected;
    const { indices, count, scratch } = selection;
    const refs = this.rowset ? this.makeRefs(indices, count, scratch) : selection.pick(this.knownRefs, REF_BYTES);
    this.lastSelection = selection;
    this.lastSelected = StoredRows.fromRefs(refs, count, scratch, this.counters);
    return this.lastSelected;
  }

  /** Gives nothing unless the column's values lie that way. */
  denseSpanOf({ column, firstField }: StoredColumn): DenseSpan | undefined {
    if (!this.rowset || column === ROW_REF_COLUMN || firstField) return undefined;
    const { heap } = this.scratch;
    const segment = segmentOf(heap, this.rowset, column);
    if (heap.get(segment + SegmentLayout.validity)) return undefined;
    return { segment, first: this.first };
  }

  read(source: StoredColumn): FlatVector {
    if (source.firstField) return this.readStruct(source);
    const { column, type } = source;
    const { count, scratch, counters } = this;
    const { heap } = scratch;
    const { kernels } = heap;
    const span = this.rowset && this.denseSpanOf(source);
    if (span && heap.get(span.segment + SegmentLayout.encoding) === Encoding.Raw) {
      // Such values are stored as a vector holds them, so they need no copy.
      if (counters) counters.valuesFetched += count;
      return new FlatVector(type, heap.get(span.segment + SegmentLayout.data) + span.first * widthOf(type), 0);
    }
    const validity = scratch.allocateBitmap(count);
    if (column === ROW_REF_COLUMN) {
      kernels.refValidity(this.refs, count, validity);
      return new FlatVector(type, this.refs, validity);
    }
    const data = scratch.allocate(count * widthOf(type));
    const hasNulls = this.rowset
      ? kernels.readRows(this.rowset, column, this.first, count, data, validity)
      : kernels.readRefs(this.knownRefs, column, physicalOf(type), count, data, validity);
    if (counters) {
      if (!this.rowset) counters.multiGets++;
      counters.valuesFetched += count;
    }
    return new FlatVector(type, data, hasNulls ? validity : 0);
  }

  /** The rowset that holds all the rows, or 0. */
  get soleRowset(): Pointer {
    const { heap } = this.scratch;
    if (this.rowset) return this.rowset;
    return heap.kernels.endOfRowset(this.knownRefs, 0, this.count) === this.count
      ? readRef(heap, this.knownRefs, 0).rowset
      : 0;
  }

  /** Each row's entry number in a segment of strings of `soleRowset`. */
  readCodes(segment: Pointer): Pointer {
    if (this.lastCodes?.segment === segment) return this.lastCodes.codes;
    const { count, scratch, counters } = this;
    const codes = scratch.allocate(count * 4);
    scratch.heap.kernels.readCodes(segment, this.rowset ? 0 : this.knownRefs, this.first, count, codes);
    if (counters) counters.valuesFetched += count;
    this.lastCodes = { segment, codes };
    return codes;
  }

  /** The lengths of a column's strings, as BIGINTs, if they can be told without reading the strings. */
  readLengths({ column }: StoredColumn, inCharacters: boolean): FlatVector | undefined {
    const { count, scratch, soleRowset } = this;
    const { heap } = scratch;
    const segment = soleRowset && segmentOf(heap, soleRowset, column);
    if (!segment || (inCharacters && heap.get(segment + SegmentLayout.hasWideCharacters))) return undefined;
    const [lengths, validity] = [scratch.allocate(count * 8), scratch.allocateBitmap(count)];
    const refs = this.rowset ? 0 : this.knownRefs;
    const hasNulls = heap.kernels.readLengths(segment, refs, this.first, count, lengths, validity);
    return new FlatVector(BIGINT, lengths, hasNulls ? validity : 0);
  }

  toChunk(columns: readonly StoredColumn[]): Chunk {
    const vectors: Vector[] = [];
    for (let position = 0; position < columns.length; position++) vectors.push(new LazyVector(this, columns[position]));
    return new Chunk(vectors, this.count);
  }

  private readStruct(source: StoredColumn): FlatVector {
    const { validity } = this.read({ column: source.column, type: segmentTypeOf(source) });
    const fields = fieldColumnsOf(source).map((field) => this.read(field));
    return packStructs(source.type, fields, validity, this.count, this.scratch);
  }

  private makeRefs(offsets: Pointer, count: number, scratch: Scratch): Pointer {
    const refs = scratch.allocate(count * REF_BYTES);
    scratch.heap.kernels.makeRefs(this.rowset, this.first, offsets, count, refs);
    return refs;
  }
}

/** A stored column that has not been read. It stays so through filters, joins, queues and top-N. */
export class LazyVector implements Vector {
  readonly type: SqlType;
  private flattened?: FlatVector;

  constructor(
    readonly rows: StoredRows,
    readonly source: StoredColumn,
  ) {
    this.type = source.type;
  }

  flat(): FlatVector {
    this.flattened ??= this.rows.read(this.source);
    return this.flattened;
  }

  select(selection: Selection): Vector {
    return new LazyVector(this.rows.select(selection), this.source);
  }
}

/** Where a vector's values lie, if they are neighbours in storage and none is NULL. */
export function denseSpanOf(vector: Vector): DenseSpan | undefined {
  return vector instanceof LazyVector ? vector.rows.denseSpanOf(vector.source) : undefined;
}
