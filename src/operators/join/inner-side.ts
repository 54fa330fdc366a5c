import { compileExpr, type Evaluator } from '../../expr/evaluate.js';
import type { QueryContext } from '../../pipeline/query-context.js';
import type { ProbedRun } from '../../storage/match-cursor.js';
import { type IndexLookup, mapLookup, ProbeBatch, RANGE_BYTES } from '../../storage/probe-batch.js';
import { captureRowset, type RowsetEntry, releaseRowset, rowCountOf } from '../../storage/rowset.js';
import { routeToTablets } from '../../storage/tablet-router.js';
import type { Chunk } from '../../wasm/chunk.js';
import type { Pointer } from '../../wasm/heap.js';
import { bitmapBytes, type Scratch } from '../../wasm/scratch.js';
import type { Selection } from '../../wasm/selection.js';
import type { FlatVector } from '../../wasm/vector.js';
import { publishedRuns } from '../sort/shared-runs.js';
import type { BlockInnerSpec, IndexInnerSpec } from './join-spec.js';

export interface ProbeCounters {
  probeBatches: number;
  tabletsSkipped: number;
  rowsetsSkipped: number;
}

/** Where a nested-loop join finds the candidates for a batch of outer rows. */
export interface InnerSide {
  locate(outer: Chunk, scratch: Scratch): ProbedRun[];
  close(): void;
}

function bitmapOf({ indices, count, scratch }: Selection, rowCount: number): Pointer {
  const bitmap = scratch.allocateZeroed(bitmapBytes(rowCount));
  scratch.heap.kernels.setBits(indices, count, bitmap);
  return bitmap;
}

class IndexInner implements InnerSide {
  private readonly entries: readonly RowsetEntry[];
  private readonly lookup: IndexLookup<Evaluator>;
  private readonly tabletKey?: readonly Evaluator[];

  constructor(
    private readonly spec: IndexInnerSpec,
    private readonly query: QueryContext,
    private readonly counters: ProbeCounters,
  ) {
    this.lookup = mapLookup(spec.lookup, (expr) => compileExpr(expr, query));
    this.tabletKey = spec.tabletKey?.map((expr) => compileExpr(expr, query));
    this.entries = query.data.tables[spec.table].flat();
    for (const { rowset } of this.entries) captureRowset(query.heap, rowset);
  }

  locate(outer: Chunk, scratch: Scratch): ProbedRun[] {
    const { spec, counters, tabletKey } = this;
    const valuesOf = (evaluate: Evaluator): FlatVector => evaluate(outer, scratch).flat();
    const probes = new ProbeBatch(mapLookup(this.lookup, valuesOf), outer.rowCount, scratch);
    const tablets = this.query.data.tables[spec.table];
    const routed = tabletKey && routeToTablets(tabletKey.map(valuesOf), outer.rowCount, tablets.length, scratch);
    const runs: ProbedRun[] = [];
    counters.probeBatches++;
    for (let tablet = 0; tablet < tablets.length; tablet++) {
      const rows = routed?.[tablet];
      if (routed && !rows) counters.tabletsSkipped++;
      else
        counters.rowsetsSkipped += probes.searchAll(
          tablets[tablet],
          spec.index,
          runs,
          rows && bitmapOf(rows, outer.rowCount),
        );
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
      return { rowset, deletes: 0, index: 0, ranges };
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
