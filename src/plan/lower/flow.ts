import { columnExpr, columnsOfAll, type Expr, replaceColumns } from '../../expr/expr.js';
import type { HashTableSpec } from '../../operators/join/join-spec.js';
import type { AnySpec } from '../../operators/registry.js';
import type { ScanUse } from '../../operators/scan/scan-operator.js';
import type { PipelineSpec, QuerySpec } from '../../pipeline/pipeline-spec.js';
import type { SqlType } from '../../types/sql-type.js';
import { describeAll } from '../describe.js';
import type { ColumnId, Computed, RuntimeFilter, ScanCutoff, WorkingTable } from '../logical.js';
import type { PlanContext } from '../plan-context.js';

/** The pipelines of a recursion's step. */
export interface Loop {
  readonly number: number;
  readonly table: WorkingTable;
  readonly workingSlot: number;
  readonly recurringSlot?: number;
  /** The loop that the recursion itself is in. */
  readonly parent?: Loop;
  /** What the recursion's own pipeline waits for. */
  readonly after: number[];
}

/** The pipelines of a query, as they are completed. */
export class SpecBuilder {
  readonly pipelines: (PipelineSpec & { readonly after: number[] })[] = [];
  /** For each filter of the joins lowered so far, the hash table that has its keys, and the pipeline that fills it. */
  readonly runtimeFilters: Map<RuntimeFilter, { readonly table: HashTableSpec; readonly built: number }> = new Map();
  readonly loops: Loop[] = [];
  /** The loop that new flows belong to. */
  loop?: Loop;
  private readonly cutoffSlots = new Map<ScanCutoff, number>();
  private slotCount = 0;

  /** An outline is for `EXPLAIN` alone, and leaves out what is inside sealed views. */
  constructor(
    readonly context: PlanContext,
    readonly isOutline: boolean = false,
  ) {}

  newSlot(): number {
    return this.slotCount++;
  }

  /** The slot that a top-N and its scan share. */
  slotOf(cutoff: ScanCutoff): number {
    const slot = this.cutoffSlots.get(cutoff) ?? this.newSlot();
    this.cutoffSlots.set(cutoff, slot);
    return slot;
  }

  typesOf(ids: readonly ColumnId[]): SqlType[] {
    return ids.map((id) => this.context.columns[id].type);
  }

  within<Result>(loop: Loop | undefined, lower: () => Result): Result {
    const outer = this.loop;
    this.loop = loop;
    const result = lower();
    this.loop = outer;
    return result;
  }

  /** The loop of the recursion whose step is being lowered. */
  loopOf(table: WorkingTable): Loop {
    return this.loops.findLast((loop) => loop.table === table) as Loop;
  }

  build(): QuerySpec {
    if (this.loops.length > 0) this.keepWaitsInLoops();
    return { pipelines: this.pipelines, slotCount: this.slotCount };
  }

  /** Where a loop needs a pipeline from outside it, its recursion waits for that. Nothing outside waits for a loop. */
  private keepWaitsInLoops(): void {
    const { pipelines, loops } = this;
    for (const { after, loop } of pipelines) {
      for (const earlier of after.splice(0)) {
        const home = pipelines[earlier].loop;
        let inner = loop === undefined ? undefined : loops[loop];
        while (inner && inner.parent?.number !== home) inner = inner.parent;
        const waits = home === loop ? after : inner?.after;
        if (!waits?.includes(earlier)) waits?.push(earlier);
      }
    }
  }
}

/** The expression, for a chunk that holds these columns. */
export function inLayout(expr: Expr, layout: readonly ColumnId[]): Expr {
  return replaceColumns(expr, (id, type) => {
    if (!layout.includes(id)) throw new Error(`column ${id} is missing from its chunk`);
    return columnExpr(layout.indexOf(id), type);
  });
}

/** A pipeline that has its source, and no sink yet. */
export class Flow {
  private readonly parallel: AnySpec[] = [];
  feedsCostlyJoin = false;
  /** Whether the source gives its last morsel first. */
  isBackward = false;
  private readonly loop?: Loop;
  private tail?: { readonly operators: AnySpec[]; readonly types: readonly SqlType[] };

  /** The source is made last, when it is known what it feeds. `layout` is the columns of the chunks at the open end. */
  constructor(
    private readonly builder: SpecBuilder,
    private source: (use: ScanUse) => AnySpec,
    public layout: readonly ColumnId[],
    readonly after: number[] = [],
  ) {
    this.loop = builder.loop;
  }

  add(operator: AnySpec, layout: readonly ColumnId[] = this.layout): Flow {
    (this.tail?.operators ?? this.parallel).push(operator);
    this.layout = layout;
    return this;
  }

  /** Replaces each operator so far. `map` is given the function that makes it, since the source is made last. */
  mapOperators(map: (make: () => AnySpec) => AnySpec): Flow {
    const { source } = this;
    this.source = (use): AnySpec => map(() => source(use));
    for (const operators of [this.parallel, this.tail?.operators ?? []])
      for (const [position, operator] of operators.entries()) operators[position] = map(() => operator);
    return this;
  }

  /** From here on one driver, on the calling thread, sees all the rows in order. */
  gather(): Flow {
    this.tail ??= { operators: [], types: this.builder.typesOf(this.layout) };
    return this;
  }

  filter(conjuncts: readonly Expr[]): Flow {
    if (conjuncts.length === 0) return this;
    const title = `Filter ${describeAll(this.builder.context, conjuncts, ' AND ')}`;
    const placed = conjuncts.map((conjunct) => inLayout(conjunct, this.layout));
    return this.add({ kind: 'filter', title, conjuncts: placed });
  }

  /** Leaves exactly these columns, in this order. Those in `computed` are worked out here. */
  project(ids: readonly ColumnId[], computed: readonly Computed[] = []): Flow {
    const { layout } = this;
    const { context } = this.builder;
    if (ids.length === layout.length && ids.every((id, position) => id === layout[position])) return this;
    const exprs = ids.map((id) => computed.find((column) => column.id === id)?.expr ?? context.exprOf(id));
    const title = `Project ${describeAll(context, exprs)}`;
    return this.add({ kind: 'project', title, exprs: exprs.map((expr) => inLayout(expr, layout)) }, ids);
  }

  /** Returns the pipeline's position. With `keepsOrder`, the sink learns which morsel each row is from. */
  end(sink: AnySpec, keepsOrder = false): number {
    const { builder, parallel, after, feedsCostlyJoin } = this.add(sink);
    const use = { mayReorder: !this.tail && !keepsOrder, feedsCostlyJoin };
    const operators = [builder.within(this.loop, () => this.source(use)), ...parallel];
    const loop = this.loop?.number;
    if (!this.tail)
      return builder.pipelines.push({ operators, after, loop, keepsOrder, isBackward: this.isBackward }) - 1;
    const slot = builder.newSlot();
    const gatherSink: AnySpec = { kind: 'gatherSink', title: 'GatherSink', slot };
    const gatherSource: AnySpec = {
      kind: 'gatherSource',
      title: 'GatherSource, in morsel order',
      slot,
      types: this.tail.types,
    };
    return (
      builder.pipelines.push({
        operators,
        tail: { operators: this.tail.operators, gatherSink, gatherSource },
        after,
        loop,
      }) - 1
    );
  }
}

export function withColumnsOf(ids: ReadonlySet<ColumnId>, exprs: readonly Expr[]): Set<ColumnId> {
  return columnsOfAll(exprs, new Set(ids));
}
