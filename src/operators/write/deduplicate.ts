import { ClaimsLayout, IS_TRUE } from '../../bindings/generated.js';
import { type DriverContext, Operator, type OperatorFactory, type OperatorSpec } from '../../pipeline/operator.js';
import { REF_BYTES } from '../../storage/row-ref.js';
import { ChainedReader, RowsetReader, type RowsReader } from '../../storage/rows-reader.js';
import type { RowsetEntry } from '../../storage/rowset.js';
import { storedColumns, type TableSchema } from '../../storage/schema.js';
import { LazyVector, StoredRows } from '../../storage/stored-rows.js';
import type { SqlType } from '../../types/sql-type.js';
import type { Steps } from '../../types/steps.js';
import { Chunk, MAX_CHUNK_ROWS } from '../../wasm/chunk.js';
import type { Pointer } from '../../wasm/heap.js';
import { bitmapBytes, Scratch } from '../../wasm/scratch.js';
import { Selection } from '../../wasm/selection.js';
import { type KeptRow, RepeatedKeys } from './repeated-keys.js';
import { TabletLoader } from './tablet-loader.js';

/** Columns that a kept row takes from another row with its key. */
export interface CarriedColumn {
  readonly columns: readonly number[];
  /**
   * The values come from the last row in which this BOOLEAN column is true. If there is no such row, they come from the
   * first.
   */
  readonly mark?: number;
}

/** Keeps one row for each key, in their order, so that an upsert changes no row twice. It needs all its input first. */
export interface DeduplicateSpec extends OperatorSpec {
  readonly kind: 'deduplicate';
  readonly types: readonly SqlType[];
  /** With several keys, a row is kept if no row that was kept before it shares any of them. */
  readonly uniqueKeys: readonly (readonly number[])[];
  readonly keptRow: KeptRow;
  /** Columns are carried only where there is one key. */
  readonly carried?: readonly CarriedColumn[];
}

/** Loads its input into a private table with an index on each key, and reads that back. */
class Deduplicate extends Operator {
  private readonly schema: TableSchema;
  private loader?: TabletLoader;
  private reader?: RowsReader;
  private entries: readonly RowsetEntry[] = [];
  /** With several keys, this holds the key values that kept rows have taken, in the form that `claimKeys` wants. */
  private claims: Pointer = 0;
  private ready?: Chunk;

  constructor(
    private readonly spec: DeduplicateSpec,
    driver: DriverContext,
  ) {
    super(driver);
    const columns = spec.types.map((type) => ({ name: '', type, notNull: false }));
    const indexes = spec.uniqueKeys.map((key) => ({ columns: key, isPrimary: false, isUnique: false }));
    this.schema = { id: 0, name: '', columns, indexes };
  }

  override pushChunk(chunk: Chunk): void {
    this.loader ??= new TabletLoader(this.query, this.schema, 0);
    this.scratch.reset();
    this.work = this.loader.append(chunk, this.scratch);
  }

  override setFinishing(): void {
    super.setFinishing();
    this.work = this.loader && this.finishLoading(this.loader);
  }

  override hasOutput(): boolean {
    return this.ready !== undefined || this.reader?.isDone === false;
  }

  override pullChunk(): Chunk | undefined {
    const { ready, scratch, spec } = this;
    this.ready = undefined;
    if (ready) return ready;
    scratch.reset();
    const rows = this.reader?.read(scratch, this.query.settings.chunk_rows);
    if (!rows) return undefined;
    const selection = this.claims ? this.claim(rows) : this.keysOf(0, spec.keptRow).select(rows, false, scratch);
    if (selection.count === 0) return undefined;
    const kept = selection.count === rows.count ? rows : rows.select(selection);
    if (!spec.carried?.length) return kept.toChunk(storedColumns(this.schema, [...spec.types.keys()]));
    this.work = this.carry(kept, spec.carried);
    return undefined;
  }

  private keysOf(index: number, keptRow: KeptRow): RepeatedKeys {
    return new RepeatedKeys(this.schema, index, this.entries, keptRow);
  }

  private claim(rows: StoredRows): Selection {
    const { scratch } = this;
    const keys = this.spec.uniqueKeys;
    const { count } = rows;
    const firstRefs = scratch.allocate(keys.length * count * REF_BYTES);
    for (const index of keys.keys())
      this.keysOf(index, 'first').writeKeepers(rows, firstRefs + index * count * REF_BYTES, scratch);
    const kept = scratch.allocate(count * 4);
    return new Selection(kept, this.heap.kernels.claimKeys(firstRefs, keys.length, count, this.claims, kept), scratch);
  }

  /** Each row is matched once, by the kept row of its key. One key may have any number, so this goes in steps. */
  private *carry(kept: StoredRows, carried: readonly CarriedColumn[]): Steps {
    const { heap, scratch } = this;
    const { types } = this.spec;
    const keys = this.keysOf(0, 'first');
    const sourceRows = carried.map(({ mark }) => {
      const refs = scratch.allocate(kept.count * REF_BYTES);
      if (mark === undefined) keys.writeKeepers(kept, refs, scratch);
      else heap.copy(refs, kept.refs, kept.count * REF_BYTES);
      return StoredRows.fromRefs(refs, kept.count, scratch);
    });
    const step = new Scratch(heap, this.query.arena);
    for (const cursor = keys.matchesOf(kept, scratch); !cursor.isDone; yield) {
      step.reset();
      const { lookups, refs, count } = cursor.next(MAX_CHUNK_ROWS, step);
      for (const [position, { mark }] of carried.entries()) {
        if (mark === undefined || count === 0) continue;
        const { data, validity } = StoredRows.fromRefs(refs, count, step).read({ column: mark, type: types[mark] });
        const indices = step.allocate(count * 4);
        const marked = new Selection(indices, heap.kernels.keepRows(IS_TRUE, data, validity, 0, count, indices), step);
        // A later match overwrites an earlier one.
        const [values, rows] = [marked.pick(refs, REF_BYTES), marked.pick(lookups, 4)];
        heap.kernels.scatterValues(REF_BYTES, values, 0, rows, marked.count, sourceRows[position].refs, 0);
      }
    }
    step.release();
    const sources = types.map(() => kept);
    for (const [position, { columns }] of carried.entries())
      for (const column of columns) sources[column] = sourceRows[position];
    this.ready = new Chunk(
      storedColumns(this.schema, [...types.keys()]).map((stored) => new LazyVector(sources[stored.column], stored)),
      kept.count,
    );
  }

  private *finishLoading(loader: TabletLoader): Steps {
    const { heap, query } = this;
    const keyCount = this.spec.uniqueKeys.length;
    this.entries = yield* loader.finish();
    if (keyCount > 1) {
      this.claims = heap.allocate(query.arena, this.entries.length * ClaimsLayout.byteLength);
      for (const [position, { rowset, rowCount }] of this.entries.entries()) {
        const claims = this.claims + position * ClaimsLayout.byteLength;
        heap.set(claims + ClaimsLayout.rowset, rowset);
        heap.set(claims + ClaimsLayout.bitmap, heap.allocateZeroed(query.arena, bitmapBytes(rowCount * keyCount)));
      }
    }
    this.reader = new ChainedReader(this.entries.map(({ rowset }) => new RowsetReader(heap, rowset)));
  }
}

export const deduplicateFactory: OperatorFactory<DeduplicateSpec> = {
  create: (spec, driver) => new Deduplicate(spec, driver),
};
