import { constantValue } from '../../evaluation/evaluate.js';
import type { Expr } from '../../expr/expr.js';
import { type DriverContext, Operator, type OperatorFactory, type OperatorSpec } from '../../pipeline/operator.js';
import { ProbeBatch, RANGE_BYTES } from '../../storage/probe-batch.js';
import { REF_BYTES } from '../../storage/row-ref.js';
import { type StoredColumn, StoredRows } from '../../storage/stored-rows.js';
import type { Chunk } from '../../wasm/chunk.js';
import { vectorOf } from '../../wasm/values.js';
import type { FlatVector } from '../../wasm/vector.js';

/** The row that has one value of a unique key. It needs none of a scan's preparation, which costs more than the search. */
export interface PointLookupSpec extends OperatorSpec {
  readonly kind: 'pointLookup';
  /** The table's position among the query's tables. The table has one tablet. */
  readonly table: number;
  readonly index: number;
  /** Row-independent, and one for each column of the index. */
  readonly key: readonly Expr[];
  readonly columns: readonly StoredColumn[];
}

class PointLookup extends Operator {
  override readonly counters = { rowsetsSearched: 0, multiGets: 0, valuesFetched: 0 };
  private isDone = false;

  constructor(
    private readonly spec: PointLookupSpec,
    driver: DriverContext,
  ) {
    super(driver);
  }

  override prepare(): void {
    this.isDone = false;
  }

  override hasOutput(): boolean {
    return !this.isDone;
  }

  override isFinished(): boolean {
    return this.isDone;
  }

  override pullChunk(): Chunk | undefined {
    const { spec, query, scratch, counters } = this;
    const { key, table, columns } = spec;
    const equalities: FlatVector[] = [];
    for (let part = 0; part < key.length; part++)
      equalities.push(vectorOf(scratch, key[part].type, [constantValue(key[part], query)]));
    const probe = new ProbeBatch({ equalities }, 1, scratch);
    const range = scratch.allocate(RANGE_BYTES);
    const ref = scratch.allocate(REF_BYTES);
    const entries = query.toRead(query.data.tables[table][0]);
    this.isDone = true;
    for (let entry = 0; entry < entries.length; entry++) {
      const { rowset, deletes, indexes } = entries[entry];
      const index = indexes[spec.index];
      counters.rowsetsSearched++;
      if (probe.search(index, range) > 0 && this.heap.kernels.listMatches(index, range, 1, rowset, deletes, 1, ref) > 0)
        return StoredRows.fromRefs(ref, 1, scratch, counters).toChunk(columns);
    }
    return undefined;
  }
}

export const pointLookupFactory: OperatorFactory<PointLookupSpec> = {
  isReusable: true,
  create: (spec, driver) => new PointLookup(spec, driver),
};
