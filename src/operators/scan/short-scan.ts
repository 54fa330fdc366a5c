import { compilePredicate, type Predicate } from '../../evaluation/evaluate.js';
import { type DriverContext, Operator } from '../../pipeline/operator.js';
import { REF_BYTES } from '../../storage/row-ref.js';
import { ChainedReader, RowsetReader, type RowsReader } from '../../storage/rows-reader.js';
import { entriesOf, type RowsetEntry } from '../../storage/rowset.js';
import { type StoredColumn, StoredRows } from '../../storage/stored-rows.js';
import { type Chunk, MAX_CHUNK_ROWS } from '../../wasm/chunk.js';
import type { Pointer } from '../../wasm/heap.js';
import { KeyRangeFinder } from './key-ranges.js';
import type { KeyRanges, TableAccess } from './table-access.js';
import type { TableScanSpec } from './table-scan.js';

/** Testing this many rows plainly costs about as much as preparing a scan's filters and morsels. */
const MAX_SHORT_ROWS = 2 * MAX_CHUNK_ROWS;

/**
 * In a direct run, this stands in for both pipelines of a scan that has few rows to look at, and gives them in the same
 * order. It tests every conjunct itself. Runtime filters and cutoffs only save work, so it does without them.
 */
export class ShortScan extends Operator {
  private readonly access: TableAccess;
  private readonly output: readonly StoredColumn[];
  private readonly predicate?: Predicate;
  /** A scan without key ranges reads its whole table by this. */
  private reader?: RowsReader;
  /** A scan with key ranges has listed its rows, and these refs are left of that list. */
  private refs: Pointer = 0;
  private refCount = 0;

  constructor({ access, types }: TableScanSpec, driver: DriverContext) {
    super(driver);
    this.access = access;
    this.output = access.columns.slice(0, types.length);
    this.predicate = access.conjuncts.length > 0 ? compilePredicate(access.conjuncts, this.query) : undefined;
  }

  /** Comes before `prepare`. Returns false if the rows are many, or would have to be merged. */
  findRows(): boolean {
    const { keyRanges, order, table } = this.access;
    const entries = this.query.toRead(entriesOf(this.query.data.tables[table]));
    this.reader = undefined;
    this.refCount = 0;
    if (keyRanges) return this.listRows(keyRanges, entries);
    if (order && entries.length > 1) return false;
    if (entries.reduce((rows, { rowCount }) => rows + rowCount, 0) > MAX_SHORT_ROWS) return false;
    this.reader = new ChainedReader(entries.map(({ rowset, deletes }) => new RowsetReader(this.heap, rowset, deletes)));
    return true;
  }

  override hasOutput(): boolean {
    return true;
  }

  override isFinished(): boolean {
    return this.reader ? this.reader.isDone : this.refCount === 0;
  }

  /** The chunks are so few that the scratch space, which holds the refs, need not be reused. */
  override pullChunk(): Chunk | undefined {
    const { scratch, reader, predicate } = this;
    const maxRows = this.query.settings.chunk_rows;
    const rows = reader ? reader.read(scratch, maxRows) : this.takeListed(maxRows);
    const passing = rows && predicate?.(rows.toChunk(this.access.columns), scratch);
    if (passing?.count === 0) return undefined;
    return (passing ? rows?.select(passing) : rows)?.toChunk(this.output);
  }

  private listRows(keyRanges: KeyRanges, entries: readonly RowsetEntry[]): boolean {
    const finder = new KeyRangeFinder(keyRanges, this.query, this.scratch);
    this.refs = this.scratch.allocate(MAX_SHORT_ROWS * REF_BYTES);
    for (let entry = 0; entry < entries.length; entry++) {
      const { refs, refCount } = this;
      const count = finder.list(entries[entry], refs + refCount * REF_BYTES, MAX_SHORT_ROWS - refCount);
      if (count === undefined || (this.access.order && count > 0 && refCount > 0)) return false;
      this.refCount += count;
    }
    return true;
  }

  private takeListed(maxRows: number): StoredRows {
    const rows = StoredRows.fromRefs(this.refs, Math.min(maxRows, this.refCount), this.scratch);
    this.refs += rows.count * REF_BYTES;
    this.refCount -= rows.count;
    return rows;
  }
}
