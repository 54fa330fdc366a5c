import { compileExpr, type Evaluator } from '../../expr/evaluate.js';
import type { QueryContext } from '../../pipeline/query-context.js';
import type { ProbedRun } from '../../storage/match-cursor.js';
import { type IndexLookup, mapLookup, ProbeBatch, RANGE_BYTES } from '../../storage/probe-batch.js';
import { captureRowset, type RowsetEntry, releaseRowset, rowCountOf } from '../../storage/rowset.js';
import type { Chunk } from '../../wasm/chunk.js';
import type { Pointer } from '../../wasm/heap.js';
import type { Scratch } from '../../wasm/scratch.js';
import { publishedRuns } from '../sort/shared-runs.js';
import type { BlockInnerSpec, IndexInnerSpec } from './join-spec.js';

export interface ProbeCounters {
  probeBatches: number;
  rowsetsSkipped: number;
}

/** Where a nested-loop join finds the candidates for a batch of outer rows. */
export interface InnerSide {
  locate(outer: Chunk, scratch: Scratch): ProbedRun[];
  close(): void;
}

class IndexInner implements InnerSide {
  private readonly entries: readonly RowsetEntry[];
  private readonly lookup: IndexLookup<Evaluator>;

  constructor(
    private readonly spec: IndexInnerSpec,
    private readonly query: QueryContext,
    private readonly counters: ProbeCounters,
  ) {
    this.lookup = mapLookup(spec.lookup, (expr) => compileExpr(expr, query));
    this.entries = query.data.tables[spec.table].flat();
    for (const { rowset } of this.entries) captureRowset(query.heap, rowset);
  }

  locate(outer: Chunk, scratch: Scratch): ProbedRun[] {
    const values = mapLookup(this.lookup, (evaluate) => evaluate(outer, scratch).flat());
    const probes = new ProbeBatch(values, outer.rowCount, scratch);
    this.counters.probeBatches++;
    const runs: ProbedRun[] = [];
    let ranges: Pointer = 0;
    for (const { rowset, indexes } of this.entries) {
      const index = indexes[this.spec.index];
      ranges ||= scratch.allocate(outer.rowCount * RANGE_BYTES);
      const hitCount = probes.search(index, ranges);
      if (hitCount < 0) this.counters.rowsetsSkipped++;
      if (hitCount <= 0) continue;
      runs.push({ rowset, index, ranges });
      ranges = 0;
    }
    return runs;
  }

  close(): void {
    for (const { rowset } of this.entries) releaseRowset(this.query.heap, rowset);
  }
}

class BlockInner implements InnerSide {
  private readonly rowsets: readonly Pointer[];

  constructor({ slot }: BlockInnerSpec, query: QueryContext) {
    this.rowsets = publishedRuns(query, slot);
  }

  locate({ rowCount }: Chunk, scratch: Scratch): ProbedRun[] {
    return this.rowsets.map((rowset) => {
      const ranges = scratch.allocate(rowCount * RANGE_BYTES);
      scratch.heap.kernels.fillRanges(rowCountOf(scratch.heap, rowset), rowCount, ranges);
      return { rowset, index: 0, ranges };
    });
  }

  close(): void {}
}

export function openInnerSide(
  spec: IndexInnerSpec | BlockInnerSpec,
  query: QueryContext,
  counters: ProbeCounters,
): InnerSide {
  return spec.method === 'index' ? new IndexInner(spec, query, counters) : new BlockInner(spec, query);
}
