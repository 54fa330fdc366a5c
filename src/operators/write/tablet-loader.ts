import type { QueryContext } from '../../pipeline/query-context.js';
import { formatOf } from '../../storage/entry-writer.js';
import type { RowsetEntry } from '../../storage/rowset.js';
import type { TableSchema } from '../../storage/schema.js';
import { allStoredColumns } from '../../storage/schema.js';
import { SmallRowsetWriter } from '../../storage/small-rowsets.js';
import { StoredRows } from '../../storage/stored-rows.js';
import { inSegmentOrder, segmentValuesOf } from '../../storage/struct-columns.js';
import { MAX_BUFFERED_ROWS } from '../../storage/write-buffer.js';
import { awaited, type Steps } from '../../types/steps.js';
import { Chunk } from '../../wasm/chunk.js';
import type { Scratch } from '../../wasm/scratch.js';
import type { Vector } from '../../wasm/vector.js';
import type { LongLoad } from './long-load.js';
import { RowsetLoad } from './rowset-load.js';

let longLoadPart: { readonly LongLoad: typeof LongLoad } | undefined;

/** Turns the chunks for one tablet into rowsets with their indexes, which belong to the query's arena. */
export class TabletLoader {
  private readonly entries: RowsetEntry[] = [];
  /** The rows so far are one short chunk, which has become a rowset at once. */
  private isShort = false;
  private load?: RowsetLoad;
  /** This is set once the rows have proved many. */
  private LongLoad?: typeof LongLoad;

  constructor(
    private readonly query: QueryContext,
    private readonly schema: TableSchema,
    private readonly version: number,
    /** Gets each full rowset, while more rows may follow. */
    private readonly onFull?: (entry: RowsetEntry) => Steps,
  ) {}

  *append({ columns, rowCount }: Chunk, scratch: Scratch): Steps {
    const hasStructs = allStoredColumns(this.schema).length > columns.length;
    const segments = hasStructs
      ? inSegmentOrder(columns.map((column) => segmentValuesOf(column, rowCount, scratch)))
      : columns;
    if (this.isShort) yield* this.takeBack(scratch);
    this.isShort = !this.load && this.entries.length === 0 && this.tryAtOnce(segments, rowCount, scratch);
    if (!this.isShort) yield* this.add(new Chunk(segments, rowCount), scratch);
  }

  *finish(): Steps<RowsetEntry[]> {
    if (this.load) this.entries.push(yield* this.load.finish(this.version));
    return this.entries;
  }

  private tryAtOnce(segments: readonly Vector[], count: number, scratch: Scratch): boolean {
    if (count > MAX_BUFFERED_ROWS) return false;
    const vectors = segments.map((vector) => vector.flat());
    const entry = new SmallRowsetWriter(this.schema, this.query.arena, scratch).fromValues(
      vectors,
      count,
      this.version,
    );
    if (entry) this.entries.push(entry);
    return entry !== undefined;
  }

  /** The first chunk has been written, and was not the last. */
  private *takeBack(scratch: Scratch): Steps {
    const { rowset, rowCount, indexes } = this.entries.pop() as RowsetEntry;
    const rows = StoredRows.span(rowset, 0, rowCount, scratch);
    const columns = formatOf(this.schema).types.map((type, column) => rows.read({ column, type }));
    yield* this.add(new Chunk(columns, rowCount), scratch);
    for (const block of [rowset, ...indexes]) this.query.heap.free(block);
  }

  private *add(rows: Chunk, scratch: Scratch): Steps {
    const { query, schema } = this;
    this.load ??= this.LongLoad ? new this.LongLoad(query, schema) : new RowsetLoad(query, schema);
    this.load.append(rows, scratch);
    const { isFull, runs } = this.load.collector;
    // Pools pay from the second run on, unless memory is so short that it ends the runs. A direct run cannot wait for their part.
    if (isFull && runs.length === 0 && !this.LongLoad && !query.data.isDirect) yield* this.lengthen(this.load, scratch);
    else yield* this.load.makeRoom();
    if (!this.load.isFull) return;
    const entry = yield* this.load.finish(this.version);
    this.load = undefined;
    this.entries.push(entry);
    if (this.onFull) yield* this.onFull(entry);
  }

  /** Goes on with a `LongLoad`, which takes over the rows so far. */
  private *lengthen({ collector: { buffer } }: RowsetLoad, scratch: Scratch): Steps {
    const { query } = this;
    longLoadPart ??= yield* awaited(import('./long-load.js'), (settled) =>
      query.outlast?.(settled.then(() => query.wake())),
    );
    this.LongLoad = longLoadPart.LongLoad;
    this.load = new this.LongLoad(query, this.schema);
    this.load.append(buffer.view(scratch), scratch);
    yield* this.load.makeRoom();
    buffer.free();
  }
}
