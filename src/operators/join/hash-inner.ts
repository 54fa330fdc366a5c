import { JoinTableLayout, KeyFieldLayout } from '../../bindings/generated.js';
import { compileExpr } from '../../evaluation/evaluate.js';
import type { Evaluator } from '../../expr/evaluator.js';
import type { Expr } from '../../expr/expr.js';
import type { QueryContext } from '../../pipeline/query-context.js';
import { MatchCursor, type MatchOptions } from '../../storage/match-cursor.js';
import type { Chunk } from '../../wasm/chunk.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import { Scratch } from '../../wasm/scratch.js';
import { Selection } from '../../wasm/selection.js';
import { nullVector } from '../../wasm/values.js';
import type { Vector } from '../../wasm/vector.js';
import { HashTable, type KeyWords, SharedTable } from './hash-table.js';
import type { Candidates, InnerSide, JoinCounters } from './inner-side.js';
import type { HashInnerSpec } from './join-spec.js';

/** Walks hash chains, where its parent walks ranges of an index. */
class ChainCursor extends MatchCursor {
  markUnknown?: (matched: Pointer) => void;
  private readonly chains: Pointer;

  constructor(
    private readonly table: HashTable,
    { words, candidates }: KeyWords,
    count: number,
    scratch: Scratch,
    options: MatchOptions,
  ) {
    super([], count, scratch, options);
    this.chains = scratch.allocate(count * 4);
    this.heap.kernels.findChains(table.chains, words, candidates, count, this.chains, scratch.allocate(count * 8));
  }

  protected override fill(capacity: number, lookups: Pointer, refs: Pointer): number {
    return this.heap.kernels.nextChainMatches(this.cursor, this.table.chains, this.chains, capacity, lookups, refs);
  }
}

/** The rows of a hash table that earlier pipelines have built. */
export class HashInner implements InnerSide {
  readonly isEmpty: boolean;
  readonly hasUniqueKeys: boolean;
  readonly conditions: readonly Expr[];
  readonly noteMatches?: (refs: Pointer, count: number) => void;
  private readonly heap: Heap;
  private readonly table: HashTable;
  private readonly keys: readonly Evaluator[];
  private readonly rows?: Chunk;
  private readonly matched: Pointer;

  constructor(
    private readonly spec: HashInnerSpec,
    query: QueryContext,
    counters: JoinCounters,
  ) {
    const { heap } = query;
    this.heap = heap;
    this.table = new HashTable(spec.table, query);
    this.isEmpty = this.table.rowCount === 0;
    this.hasUniqueKeys = heap.get(this.table.chains + JoinTableLayout.hasLongChains) === 0;
    this.conditions = this.table.isPacked ? [] : spec.keyConditions;
    this.keys = spec.keys.map((key) => compileExpr(key, query));
    this.rows = this.isEmpty ? undefined : this.table.rows(new Scratch(heap, query.arena), counters);
    this.matched = heap.get(this.table.shared + SharedTable.matched);
    if (this.matched) this.noteMatches = (refs, count) => heap.kernels.markBuildRows(refs, count, this.matched);
  }

  locate(outer: Chunk, options: MatchOptions, scratch: Scratch): Candidates {
    const { heap, table } = this;
    const { rowCount } = outer;
    if (this.isEmpty) return new MatchCursor([], rowCount, scratch, options);
    const keys = this.keys.map((evaluate) => evaluate(outer, scratch).flat());
    const cursor = new ChainCursor(table, table.encode(keys, rowCount, scratch), rowCount, scratch, options);
    if (!this.spec.isNullAware) return cursor;
    const holdsNull = heap.u8[table.fieldOf(0) + KeyFieldLayout.hasNulls] !== 0;
    cursor.markUnknown = (matched) => heap.kernels.markUnknown(matched, rowCount, keys[0].validity, holdsNull);
    return cursor;
  }

  columnsOf(refs: Pointer, count: number, scratch: Scratch): readonly Vector[] {
    const { rows, table } = this;
    if (!rows) return table.spec.types.map((type) => nullVector(scratch, type, count));
    const positions = scratch.allocate(count * 4);
    this.heap.kernels.buildPositionsOf(refs, count, table.rowCount, positions);
    return rows.select(new Selection(positions, count, scratch)).columns;
  }

  /** Each of the `dop` drivers calls this once, after its last outer row. The last gets the rows that are to follow. */
  finishProbing(dop: number): number {
    const isLast = this.heap.atomicAdd(this.table.shared + SharedTable.finishedProbers, 1) === dop - 1;
    return isLast ? this.table.rowCount : 0;
  }

  /** Of `count` rows from `first` on, those that the table's `afterwards` asks for. */
  rowsAfterwards(first: number, count: number, scratch: Scratch): Chunk | undefined {
    const offsets = scratch.allocate(count * 4);
    const wanted = this.heap.kernels.selectMatched(
      this.matched + first,
      count,
      this.spec.table.afterwards === 'matched',
      offsets,
    );
    return this.rows?.select(Selection.range(first, count, scratch)).select(new Selection(offsets, wanted, scratch));
  }

  close(): void {}
}
