import type { DriverContext, OperatorFactory, OperatorSpec } from '../../pipeline/operator.js';
import { MAX_COMMIT_MERGE_ROWS, type MergeWindow, mayNeedMerge, nextMerge } from '../../storage/compaction-policy.js';
import { DeleteEditor } from '../../storage/delete-editor.js';
import { canStoreMergeOf, weigherOf } from '../../storage/memory-budget.js';
import { REF_BYTES } from '../../storage/row-ref.js';
import { entriesOf, type RowsetEntry, type Tablet } from '../../storage/rowset.js';
import { type TableSchema, tabletCountOf } from '../../storage/schema.js';
import { SmallRowsetWriter } from '../../storage/small-rowsets.js';
import { StoredRows } from '../../storage/stored-rows.js';
import { routeToTablets } from '../../storage/tablet-router.js';
import { withOneBuffer } from '../../storage/write-buffer.js';
import { MorselError } from '../../types/errors.js';
import type { Steps } from '../../types/steps.js';
import { Chunk } from '../../wasm/chunk.js';
import type { Pointer } from '../../wasm/heap.js';
import { Shortage } from '../../wasm/memory-errors.js';
import type { Scratch } from '../../wasm/scratch.js';
import { StreamingOperator } from '../streaming-operator.js';
import { checkNotNull, checkUnique, compileChecks, type Rules } from './constraints.js';
import { mergeWindow } from './merge-tablet.js';
import { rowsToAdd } from './merged-rows.js';
import { ReferenceCheck } from './references.js';
import { TabletLoader } from './tablet-loader.js';

/** Every write deletes some rows and adds others: an update does both. It runs on the calling thread. */
export interface WriteSpec extends OperatorSpec {
  readonly kind: 'write';
  readonly schema: TableSchema;
  /** The table's position among the query's tables. A table that the statement creates has none. */
  readonly table?: number;
  /** The column of the chunks that holds the refs of the rows to delete. */
  readonly deleted?: number;
  /** The columns of the chunks that hold each column of the rows to add. */
  readonly added?: readonly number[];
  /** The unique indexes that the added rows could break. */
  readonly checkedIndexes: readonly number[];
  readonly rules: Rules;
  /**
   * A `merge` may delete no row twice, and has two more columns in `added`, which `rowsToAdd` reads. A `rewrite` loads
   * a table anew, and counts as no change.
   */
  readonly mode?: 'merge' | 'rewrite';
}

/** Prepares the table's next version, which nothing sees before the commit. Its input goes on, for `RETURNING`. */
class Write extends StreamingOperator {
  override readonly counters = { rowsetsWritten: 0, merges: 0 };
  private tablets!: readonly Tablet[];
  private loaders!: (TabletLoader | undefined)[];
  private deletes!: DeleteEditor;
  private readonly check: (rows: Chunk, scratch: Scratch) => void;
  /** The deleted rows, while a foreign key may refer to them. */
  private removed!: { readonly refs: Pointer; readonly count: number }[];
  private changes = 0;

  constructor(
    private readonly spec: WriteSpec,
    driver: DriverContext,
  ) {
    super(driver);
    this.check = compileChecks(spec.rules, this.query);
  }

  override prepare(): void {
    const { spec } = this;
    this.loaders = [];
    this.removed = [];
    this.changes = 0;
    this.tablets =
      spec.table === undefined ? new Array(tabletCountOf(spec.schema)).fill([]) : this.query.data.tables[spec.table];
    this.deletes = new DeleteEditor(
      this.heap,
      this.query.arena,
      spec.deleted === undefined ? [] : entriesOf(this.tablets),
    );
  }

  override pushChunk(chunk: Chunk): void {
    const { deleted, added, mode } = this.spec;
    super.pushChunk(chunk);
    this.changes += chunk.rowCount;
    if (deleted !== undefined) this.delete(chunk.columns[deleted].flat().data, chunk.rowCount);
    const given =
      added &&
      new Chunk(
        added.map((position) => chunk.columns[position]),
        chunk.rowCount,
      );
    const rows = given && mode === 'merge' ? rowsToAdd(given, this.scratch) : given;
    if (rows) this.work = this.add(rows);
  }

  override setFinishing(): void {
    super.setFinishing();
    this.work = this.finish();
  }

  protected transform(chunk: Chunk): Chunk {
    return chunk;
  }

  private delete(refs: Pointer, count: number): void {
    const { heap, spec } = this;
    this.deletes.delete(refs, count, this.scratch);
    if (spec.mode === 'merge' && this.deletes.repeatCount > 0)
      throw new MorselError('CONSTRAINT', `Several rows of the source would change one row of "${spec.schema.name}"`);
    if (spec.rules.referrers.length === 0) return;
    const copy = heap.allocate(this.query.arena, count * REF_BYTES);
    heap.copy(copy, refs, count * REF_BYTES);
    this.removed.push({ refs: copy, count });
  }

  private *add(rows: Chunk): Steps {
    const { schema } = this.spec;
    checkNotNull(this.heap, schema, rows);
    if (this.spec.rules.checks.length > 0) this.check(rows, this.scratch);
    if (!schema.partitioning) return yield* this.loaderOf(0).append(rows, this.scratch);
    const values = schema.partitioning.columns.map((column) => rows.columns[column].flat());
    for (const [tablet, selection] of routeToTablets(
      values,
      rows.rowCount,
      this.tablets.length,
      this.scratch,
    ).entries()) {
      if (selection) yield* this.loaderOf(tablet).append(rows.select(selection), this.scratch);
    }
  }

  private loaderOf(tablet: number): TabletLoader {
    const { query } = this;
    const { schema, rules } = this.spec;
    const { file, nextVersion } = query.caller;
    // Foreign keys are checked on all the new rows at once, so the rows must stay in memory until then.
    const onFull =
      file && rules.references.length + rules.referrers.length === 0
        ? (entry: RowsetEntry): Steps => file.saveAhead(schema, entry, query)
        : undefined;
    this.loaders[tablet] ??= new TabletLoader(query, schema, nextVersion, onFull);
    return this.loaders[tablet];
  }

  /** Keys are checked after all the deletes, so that `SET id = id + 1` works. */
  private *finish(): Steps {
    if (this.changes === 0 && this.spec.table !== undefined) return;
    const unmerged: Tablet[] = [];
    const added: RowsetEntry[] = [];
    const { schema, checkedIndexes, rules } = this.spec;
    for (let position = 0; position < this.tablets.length; position++) {
      const entries = this.deletes.remainsOf(this.tablets[position]);
      const keptCount = entries.length;
      const loader = this.loaders[position];
      unmerged.push(entries);
      if (!loader) continue;
      const written = yield* loader.finish();
      for (let entry = 0; entry < written.length; entry++) {
        entries.push(written[entry]);
        added.push(written[entry]);
      }
      for (let index = 0; index < checkedIndexes.length; index++)
        yield* checkUnique(schema, checkedIndexes[index], entries, keptCount, this.query, this.scratch);
    }
    this.counters.rowsetsWritten = added.length;
    if (rules.references.length + rules.referrers.length > 0) yield* this.checkReferences(unmerged, added);
    const tablets: Tablet[] = [];
    for (let position = 0; position < unmerged.length; position++) {
      const tablet = this.loaders[position] ? this.buffered(unmerged[position]) : unmerged[position];
      tablets.push(mayNeedMerge(tablet) ? yield* this.mergeSmallRowsets(tablet) : tablet);
    }
    const { file } = this.query.caller;
    if (file) yield* file.spill(schema, entriesOf(tablets), this.query);
    this.query.caller.written = { tablets, unmerged, changes: this.spec.mode === 'rewrite' ? 0 : this.changes };
  }

  private *checkReferences(tablets: readonly Tablet[], added: readonly RowsetEntry[]): Steps {
    const { scratch, spec } = this;
    const check = new ReferenceCheck(this.query, spec.schema, tablets, scratch);
    for (const reference of spec.rules.references) yield* check.checkAdded(reference, added);
    for (const { refs, count } of this.removed) {
      scratch.reset();
      for (const reference of spec.rules.referrers)
        check.checkRemoved(reference, StoredRows.fromRefs(refs, count, scratch));
      yield;
    }
  }

  private buffered(tablet: Tablet): Tablet {
    const { arena, settings, caller } = this.query;
    const writer = new SmallRowsetWriter(this.spec.schema, arena, this.scratch);
    return withOneBuffer(tablet, settings.write_buffer_rows, caller.mayMerge, writer);
  }

  /** Merges small rowsets as part of the commit. This is optional, so running out of memory only skips it. */
  private *mergeSmallRowsets(entries: Tablet): Steps<Tablet> {
    const { mayMerge } = this.query.caller;
    const isBusy = (entry: RowsetEntry): boolean => !mayMerge(entry);
    let tablet = entries;
    const next = (): MergeWindow | undefined => nextMerge(tablet, MAX_COMMIT_MERGE_ROWS, isBusy, weigherOf(this.heap));
    try {
      for (let window = next(); window; window = next()) {
        if (!canStoreMergeOf(this.heap, tablet.slice(window.start, window.end))) break;
        tablet = yield* mergeWindow(this.query, this.spec.schema, tablet, window);
        this.counters.merges++;
      }
    } catch (error) {
      if (!(error instanceof Shortage)) throw error;
    }
    return tablet;
  }
}

export const writeFactory: OperatorFactory<WriteSpec> = {
  isReusable: true,
  create: (spec, driver) => new Write(spec, driver),
};
