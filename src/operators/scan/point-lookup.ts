import { constantValue } from '../../evaluation/evaluate.js';
import type { Expr } from '../../expr/expr.js';
import { type DriverContext, Operator, type OperatorFactory, type OperatorSpec } from '../../pipeline/operator.js';
import { MatchCursor } from '../../storage/match-cursor.js';
import { ProbeBatch, RANGE_BYTES } from '../../storage/probe-batch.js';
import { type StoredColumn, StoredRows } from '../../storage/stored-rows.js';
import type { Chunk } from '../../wasm/chunk.js';
import { vectorOf } from '../../wasm/values.js';

/** The row that has one value of a unique key. It needs none of a scan's preparation, which costs more than the search. */
export interface PointLookupSpec extends OperatorSpec {
  readonly kind: 'pointLookup';
  /** The table's position among those of the query. The table has one tablet. */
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

  override hasOutput(): boolean {
    return !this.isDone;
  }

  override isFinished(): boolean {
    return this.isDone;
  }

  override pullChunk(): Chunk | undefined {
    const { spec, query, scratch, counters } = this;
    const equalities = spec.key.map((value) => vectorOf(scratch, value.type, [constantValue(value, query)]));
    const probe = new ProbeBatch({ equalities }, 1, scratch);
    const ranges = scratch.allocate(RANGE_BYTES);
    this.isDone = true;
    for (const { rowset, deletes, indexes } of query.data.tables[spec.table][0]) {
      const index = indexes[spec.index];
      counters.rowsetsSearched++;
      if (probe.search(index, ranges) <= 0) continue;
      const { refs, count } = new MatchCursor([{ rowset, deletes, index, ranges }], 1, scratch).next(1, scratch);
      if (count > 0) return StoredRows.fromRefs(refs, 1, scratch, counters).toChunk(spec.columns);
    }
    return undefined;
  }
}

export const pointLookupFactory: OperatorFactory<PointLookupSpec> = {
  create: (spec, driver) => new PointLookup(spec, driver),
};
