import { type DriverContext, Operator, type OperatorFactory, type OperatorSpec } from '../../pipeline/operator.js';
import { ChainedReader, RowsetReader, type RowsReader } from '../../storage/rows-reader.js';
import { storedColumns, type TableSchema } from '../../storage/schema.js';
import type { SqlType } from '../../types/sql-type.js';
import type { Steps } from '../../types/steps.js';
import type { Chunk } from '../../wasm/chunk.js';
import { type Keeper, RepeatedKeys } from './repeated-keys.js';
import { TabletLoader } from './tablet-loader.js';

/** Keeps one row for each key, in their order, so that an upsert changes no row twice. It needs all its input first. */
export interface DeduplicateSpec extends OperatorSpec {
  readonly kind: 'deduplicate';
  readonly types: readonly SqlType[];
  readonly key: readonly number[];
  readonly keeper: Keeper;
}

/** Loads its input into a private table with an index on the key, and reads that back. */
class Deduplicate extends Operator {
  private readonly schema: TableSchema;
  private loader?: TabletLoader;
  private loaded?: { readonly reader: RowsReader; readonly keys: RepeatedKeys };

  constructor(
    private readonly spec: DeduplicateSpec,
    driver: DriverContext,
  ) {
    super(driver);
    const columns = spec.types.map((type) => ({ name: '', type, notNull: false }));
    this.schema = { name: '', columns, indexes: [{ columns: spec.key, isPrimary: false, isUnique: false }] };
  }

  override pushChunk(chunk: Chunk): void {
    this.loader ??= new TabletLoader(this.heap, this.query.arena, this.schema, 0);
    this.work = this.loader.append(chunk);
  }

  override setFinishing(): void {
    super.setFinishing();
    this.work = this.loader && this.finishLoading(this.loader);
  }

  override hasOutput(): boolean {
    return this.loaded?.reader.isDone === false;
  }

  override pullChunk(): Chunk | undefined {
    const { loaded, scratch, schema } = this;
    scratch.reset();
    const rows = loaded?.reader.read(scratch, this.query.settings.chunk_rows);
    if (!loaded || !rows) return undefined;
    const kept = loaded.keys.select(rows, false, scratch);
    return (kept.count === rows.count ? rows : rows.select(kept)).toChunk(
      storedColumns(schema, [...schema.columns.keys()]),
    );
  }

  private *finishLoading(loader: TabletLoader): Steps {
    const entries = yield* loader.finish();
    const reader = new ChainedReader(entries.map(({ rowset }) => new RowsetReader(this.heap, rowset)));
    this.loaded = { reader, keys: new RepeatedKeys(this.schema, 0, entries, this.spec.keeper) };
  }
}

export const deduplicateFactory: OperatorFactory<DeduplicateSpec> = {
  create: (spec, driver) => new Deduplicate(spec, driver),
};
