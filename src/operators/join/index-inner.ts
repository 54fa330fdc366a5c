import { compileExpr } from '../../evaluation/evaluate.js';
import type { Evaluator } from '../../expr/evaluator.js';
import type { Expr } from '../../expr/expr.js';
import type { FileAccess } from '../../pipeline/caller.js';
import type { QueryContext } from '../../pipeline/query-context.js';
import { MatchCursor, type MatchOptions, type ProbedRun } from '../../storage/match-cursor.js';
import { type IndexLookup, mapLookup, ProbeBatch } from '../../storage/probe-batch.js';
import { captureRowset, entriesOf, type RowsetEntry, releaseRowset } from '../../storage/rowset.js';
import { StoredRows } from '../../storage/stored-rows.js';
import { routeToTablets } from '../../storage/tablet-router.js';
import type { Steps } from '../../types/steps.js';
import type { Chunk } from '../../wasm/chunk.js';
import type { Pointer } from '../../wasm/heap.js';
import { bitmapBytes, type Scratch } from '../../wasm/scratch.js';
import type { Selection } from '../../wasm/selection.js';
import type { FlatVector, Vector } from '../../wasm/vector.js';
import type { Candidates, InnerSide, JoinCounters } from './inner-side.js';
import type { IndexInnerSpec } from './join-spec.js';

function bitmapOf({ indices, count, scratch }: Selection, rowCount: number): Pointer {
  const bitmap = scratch.allocateZeroed(bitmapBytes(rowCount));
  scratch.heap.kernels.setBits(indices, count, bitmap);
  return bitmap;
}

/** What the outer rows look up, and in which tablets. */
export interface IndexSearch {
  readonly lookup: IndexLookup<Evaluator>;
  readonly tabletKey?: readonly Evaluator[];
}

export function compileSearch({ lookup, tabletKey }: IndexInnerSpec, query: QueryContext): IndexSearch {
  const compile = (expr: Expr): Evaluator => compileExpr(expr, query);
  return { lookup: mapLookup(lookup, compile), tabletKey: tabletKey?.map(compile) };
}

/** Whether a batch's keys tell which rowsets it needs. A merge join keeps a position in every one. */
export function canLoadForProbes({ method, lookup }: IndexInnerSpec): boolean {
  return method === 'index' && lookup.equalities.length > 0;
}

/** A table, reached through one of its indexes. */
export class IndexInner implements InnerSide {
  readonly isEmpty: boolean;
  readonly hasUniqueKeys: boolean = false;
  readonly conditions: readonly Expr[] = [];
  private readonly entries: readonly RowsetEntry[];
  /** How far a merge join has come in each rowset. */
  private readonly positions: Pointer;
  /** The ids of the rowsets that have been loaded for the batch, unless all are in memory. */
  private loaded?: ReadonlySet<number>;

  constructor(
    private readonly spec: IndexInnerSpec,
    private readonly search: IndexSearch,
    private readonly query: QueryContext,
    private readonly counters: JoinCounters,
  ) {
    this.entries = entriesOf(query.data.tables[spec.table]);
    this.isEmpty = this.entries.length === 0;
    this.positions = spec.method === 'merge' ? query.heap.allocateZeroed(query.arena, this.entries.length * 4) : 0;
    // A direct run ends before anything else can let go of a rowset.
    if (!query.data.isDirect) for (const { rowset } of this.entries) captureRowset(query.heap, rowset);
  }

  loadFor(outer: Chunk, scratch: Scratch): Steps | undefined {
    const file = this.query.data.threads === 1 ? this.query.caller.file : undefined;
    return file?.loadsForProbes && canLoadForProbes(this.spec) ? this.load(file, outer, scratch) : undefined;
  }

  locate(outer: Chunk, options: MatchOptions, scratch: Scratch): Candidates {
    const { spec, counters, loaded } = this;
    const { lookup, tabletKey } = this.search;
    const valuesOf = (evaluate: Evaluator): FlatVector => evaluate(outer, scratch).flat();
    const probes = new ProbeBatch(mapLookup(lookup, valuesOf), outer.rowCount, scratch);
    const tablets = this.query.data.tables[spec.table];
    const routed = tabletKey && routeToTablets(tabletKey.map(valuesOf), outer.rowCount, tablets.length, scratch);
    const runs: ProbedRun[] = [];
    let { positions } = this;
    counters.probeBatches++;
    for (let tablet = 0; tablet < tablets.length; tablet++) {
      const rows = routed?.[tablet];
      const among = rows && bitmapOf(rows, outer.rowCount);
      const entries = loaded ? tablets[tablet].filter(({ id }) => loaded.has(id)) : tablets[tablet];
      if (routed && !rows) counters.tabletsSkipped++;
      else counters.rowsetsSkipped += probes.searchAll(entries, spec.index, runs, among, positions);
      positions &&= positions + tablets[tablet].length * 4;
    }
    return new MatchCursor(runs, outer.rowCount, scratch, options);
  }

  columnsOf(refs: Pointer, count: number, scratch: Scratch): readonly Vector[] {
    return StoredRows.fromRefs(refs, count, scratch, this.counters).toChunk(this.spec.columns).columns;
  }

  close(): void {
    if (!this.query.data.isDirect) for (const { rowset } of this.entries) releaseRowset(this.query.heap, rowset);
  }

  private *load(file: FileAccess, outer: Chunk, scratch: Scratch): Steps {
    const { entries, spec } = this;
    const keys = this.search.lookup.equalities[0](outer, scratch).flat();
    const read = { entries, columns: spec.columns, indexes: [spec.index] };
    this.loaded = yield* file.loadForProbes(read, keys, outer.rowCount, this.query);
  }
}
