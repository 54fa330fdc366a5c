import {
  ChainSearchLayout,
  IndexRangeLayout,
  JoinTableLayout,
  KeyFieldLayout,
  SEARCHES_AT_ONCE,
} from '../../bindings/generated.js';
import { compileExpr } from '../../evaluation/evaluate.js';
import { perEntryEvaluator } from '../../evaluation/per-entry.js';
import type { Evaluator } from '../../expr/evaluator.js';
import type { Expr } from '../../expr/expr.js';
import type { QueryContext } from '../../pipeline/query-context.js';
import { MatchCursor, type MatchOptions } from '../../storage/match-cursor.js';
import { BOOLEAN, INTEGER, isString } from '../../types/sql-type.js';
import { Chunk } from '../../wasm/chunk.js';
import type { Heap, Pointer } from '../../wasm/heap.js';
import { Scratch } from '../../wasm/scratch.js';
import { Selection } from '../../wasm/selection.js';
import { nullVector } from '../../wasm/values.js';
import { FlatVector, type Vector } from '../../wasm/vector.js';
import { HashTable, SharedTable } from './hash-table.js';
import type { Candidates, InnerSide, JoinCounters } from './inner-side.js';
import type { BoundSpec, HashInnerSpec } from './join-spec.js';
import { chainColumnOf } from './sorted-chains.js';

/** Writes the next pairs, as the kernels that take a `MatchCursor` do, and returns how many. */
type Walk = (cursor: Pointer, capacity: number, lookups: Pointer, refs: Pointer) => number;

/** Walks hash chains, where its parent walks ranges of an index. */
class ChainCursor extends MatchCursor {
  markUnknown?: (matched: Pointer) => void;

  constructor(
    private readonly walk: Walk,
    count: number,
    scratch: Scratch,
    options: MatchOptions,
  ) {
    super([], count, scratch, options);
  }

  protected override fill(capacity: number, lookups: Pointer, refs: Pointer): number {
    return this.walk(this.cursor, capacity, lookups, refs);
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
  private readonly alternatives: readonly (readonly Evaluator[])[];
  /** The value of each bound, and then of the end. */
  private readonly boundValues: readonly Evaluator[];
  private readonly rows?: Chunk;
  private readonly matched: Pointer;
  /** Gives each outer row's chain, where the one key is a string. */
  private readonly lookUpString?: Evaluator;

  constructor(
    private readonly spec: HashInnerSpec,
    query: QueryContext,
    counters: JoinCounters,
  ) {
    const { heap } = query;
    this.heap = heap;
    this.table = new HashTable(spec.table, query);
    this.isEmpty = this.table.rowCount === 0;
    this.hasUniqueKeys = !spec.alternatives && heap.get(this.table.chains + JoinTableLayout.hasLongChains) === 0;
    this.keys = spec.keys.map((key) => compileExpr(key, query));
    this.alternatives = spec.alternatives?.map((keys) => keys.map((key) => compileExpr(key, query))) ?? [[]];
    this.boundValues = (spec.bounds ?? []).concat(spec.end ?? []).map(({ value }) => compileExpr(value, query));
    this.rows = this.isEmpty ? undefined : this.table.rows(new Scratch(heap, query.arena), counters);
    this.lookUpString = this.stringLookup(query);
    this.conditions = this.table.isPacked || (this.lookUpString && this.hasUniqueKeys) ? [] : spec.keyConditions;
    this.matched = heap.get(this.table.shared + SharedTable.matched);
    if (this.matched) this.noteMatches = (refs, count) => heap.kernels.markBuildRows(refs, count, this.matched);
  }

  locate(outer: Chunk, options: MatchOptions, scratch: Scratch): Candidates {
    const { heap, table } = this;
    const { rowCount } = outer;
    if (this.isEmpty) return new MatchCursor([], rowCount, scratch, options);
    const valuesOf = (evaluate: Evaluator): FlatVector => evaluate(outer, scratch).flat();
    if (this.lookUpString)
      return new ChainCursor(this.walkChains(valuesOf(this.lookUpString).data), rowCount, scratch, options);
    const keys = this.keys.map(valuesOf);
    const bounded = this.boundValues.map(valuesOf);
    const chains = scratch.allocate(this.alternatives.length * rowCount * 4);
    const live = heap.get(table.shared + SharedTable.liveAlternatives);
    for (const [alternative, own] of this.alternatives.entries()) {
      const isLive = (live & (1 << alternative)) !== 0;
      const probes = isLive
        ? table.encode([...keys, ...own.map(valuesOf)], bounded, alternative, rowCount, scratch)
        : undefined;
      table.find(probes, rowCount, chains + alternative * rowCount * 4, scratch);
    }
    const walk = this.spec.bounds ? this.walkRanges(chains, bounded, rowCount, scratch) : this.walkChains(chains);
    const cursor = new ChainCursor(walk, rowCount, scratch, options);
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

  /** The table's one row, if it has just that and every outer row meets it. */
  soleRow(): readonly FlatVector[] | undefined {
    const { keys, alternatives, bounds, table } = this.spec;
    const isSole = this.table.rowCount === 1 && keys.length === 0 && !alternatives && !bounds && !table.afterwards;
    return isSole ? this.rows?.columns.map((column) => column.flat()) : undefined;
  }

  /** Each of the `dop` drivers calls this once, after its last outer row. The last gets the rows that are to follow. */
  finishProbing(dop: number): number {
    const isLast = this.heap.atomicAdd(this.table.shared + SharedTable.finishedProbers, 1) === dop - 1;
    return isLast ? this.table.rowCount : 0;
  }

  /** The rows that the table's `afterwards` asks for, among `count` rows from `first` on. */
  rowsAfterwards(first: number, count: number, scratch: Scratch): Chunk | undefined {
    const { kernels } = this.heap;
    const { afterwards } = this.spec.table;
    const rows = this.rows?.select(Selection.range(first, count, scratch));
    const out = scratch.allocate(count * 4);
    if (afterwards === 'marked') {
      kernels.matchedAsBooleans(this.matched + first, count, out, scratch.allocateBitmap(count));
      return rows && new Chunk([...rows.columns, new FlatVector(BOOLEAN, out, 0)], count);
    }
    const wanted = kernels.selectMatched(this.matched + first, count, afterwards === 'matched', out);
    return rows?.select(new Selection(out, wanted, scratch));
  }

  close(): void {}

  /** A stored string is looked up once for each entry of its dictionary. A chain of one row is verified then too. */
  private stringLookup(query: QueryContext): Evaluator | undefined {
    const { heap, table, rows } = this;
    const { keys, alternatives, bounds, isNullAware } = this.spec;
    if (!rows || keys.length !== 1 || !isString(keys[0].type) || alternatives || bounds || isNullAware)
      return undefined;
    const [{ position, matchesNull }] = table.spec.keys;
    if (matchesNull) return undefined;
    const builtViews = rows.columns[position].flat().data;
    const lookUp: Evaluator = (chunk, scratch) => {
      const count = chunk.rowCount;
      const key = this.keys[0](chunk, scratch).flat();
      const chains = scratch.allocate(count * 4);
      table.find(table.encode([key], [], 0, count, scratch), count, chains, scratch);
      if (this.hasUniqueKeys) heap.kernels.dropOtherStrings(chains, count, builtViews, key.data);
      return new FlatVector(INTEGER, chains, 0);
    };
    return keys[0].kind === 'column'
      ? perEntryEvaluator(INTEGER, keys[0].index, lookUp, new Scratch(heap, query.arena))
      : lookUp;
  }

  private walkChains(chains: Pointer): Walk {
    const { kernels } = this.heap;
    const { table, matched } = this;
    const { alternatives, onlyFirstDecides, skipsMatched } = this.spec;
    if (alternatives) {
      const { length } = alternatives;
      const decisiveCount = onlyFirstDecides ? 1 : length;
      return (cursor, capacity, lookups, refs) =>
        kernels.nextMergedMatches(
          cursor,
          table.chains,
          chains,
          table.rowCount,
          length,
          decisiveCount,
          capacity,
          lookups,
          refs,
        );
    }
    return (cursor, capacity, lookups, refs) =>
      skipsMatched
        ? kernels.nextUnmatchedRows(cursor, table.chains, chains, matched, capacity, lookups, refs)
        : kernels.nextChainMatches(cursor, table.chains, chains, capacity, lookups, refs);
  }

  private walkRanges(chains: Pointer, values: readonly FlatVector[], count: number, scratch: Scratch): Walk {
    const { heap, table } = this;
    const { kernels } = heap;
    const { bounds = [], end } = this.spec;
    const [start, second] = bounds;
    const { byteLength } = IndexRangeLayout;
    const [wholes, ranges] = [scratch.allocate(count * byteLength), scratch.allocate(count * byteLength)];
    const searches = scratch.allocate(SEARCHES_AT_ONCE * ChainSearchLayout.byteLength);
    const sorted = chainColumnOf(table, 0, heap);
    kernels.gatherValues(byteLength, heap.get(table.shared + SharedTable.rests), chains, count, wholes);
    heap.copy(ranges, wholes, count * byteLength);
    const narrow = ({ data }: FlatVector, { isStrict }: BoundSpec, isEnd: boolean): void =>
      kernels.narrowChainRanges(sorted, data, count, isStrict, isEnd, wholes, ranges, searches);
    narrow(values[0], start, false);
    if (end) narrow(values[bounds.length], end, true);
    const [tree, treeValues] = second ? [chainColumnOf(table, 1, heap), values[1].data] : [0, 0];
    const isStrict = second?.isStrict ?? false;
    return (cursor, capacity, lookups, refs) =>
      kernels.nextRangeMatches(cursor, sorted, ranges, tree, treeValues, isStrict, capacity, lookups, refs);
  }
}
