import { type DriverContext, Operator, type OperatorFactory, type OperatorSpec } from '../../pipeline/operator.js';
import { IndexWriter } from '../../storage/index-writer.js';
import type { RowsetEntry } from '../../storage/rowset.js';
import type { Steps } from '../../types/steps.js';
import type { StoredColumn } from '../../wasm/stored-rows.js';

/** Adds a run of a new secondary index to every rowset of a table. */
export interface IndexBuildSpec extends OperatorSpec {
  readonly kind: 'indexBuild';
  readonly table: number;
  readonly key: readonly StoredColumn[];
}

class IndexBuild extends Operator {
  constructor(
    private readonly spec: IndexBuildSpec,
    driver: DriverContext,
  ) {
    super(driver);
  }

  override prepare(): void {
    this.work = this.build();
  }

  override isFinished(): boolean {
    return this.query.caller.written !== undefined;
  }

  private *build(): Steps {
    const { heap, query, spec } = this;
    const tablets: RowsetEntry[][] = [];
    for (const tablet of query.data.tables[spec.table]) {
      const entries: RowsetEntry[] = [];
      for (const entry of tablet) {
        const index = yield* new IndexWriter(heap, query.arena, entry.rowset, spec.key).writeSecondary();
        entries.push({ ...entry, indexes: [...entry.indexes, index] });
      }
      tablets.push(entries);
    }
    query.caller.written = { tablets, changes: 0 };
  }
}

export const indexBuildFactory: OperatorFactory<IndexBuildSpec> = {
  create: (spec, driver) => new IndexBuild(spec, driver),
};
