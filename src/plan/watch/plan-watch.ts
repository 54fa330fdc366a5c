import type { Query } from '../../sql/ast.js';
import type { TableSchema } from '../../storage/schema.js';
import { bindQuery } from '../bind/bind-query.js';
import { type Branch, type ColumnId, childrenOf, exprsOf, type LogicalNode } from '../logical.js';
import { countReaders } from '../passes/shared-plans.js';
import type { PipelinePlan } from '../plan.js';
import type { PlanContext } from '../plan-context.js';
import { planResult } from '../plan-into.js';
import { readBy } from '../properties/columns.js';
import { checkPlanSize } from '../size-limits.js';
import { ChangePlan } from './change-plan.js';
import { ChangeSources } from './change-sources.js';
import { leadingRowsOf, totalsOf } from './first-rows.js';
import type { KeptPart, KeptShape } from './kept-part.js';
import { scansIn, unsteadyPartOf } from './linear.js';
import { preparePlan } from './prepare-plan.js';
import { PlanSplitter } from './split-plan.js';

/** A state may always have this many plain rows, and beyond them this share of the rows that it scans. */
const ALWAYS_KEPT_ROWS = 2 ** 16;
const MAX_KEPT_SHARE = 1 / 8;

/** What one source's change means for a state. Its input is the changed rows, and its last column is the sign. */
export interface ChangeStep {
  /** A table, or the position of a state that counts matches. */
  readonly source: TableSchema | number;
  readonly plan: PipelinePlan;
  /** The positions, among the plan's tables, of the tables that it reads as they were before the change. */
  readonly oldTables: readonly number[];
}

/** The plans that build one state, and keep it up to date. */
export interface StatePlan {
  readonly shape: KeptShape;
  /** Reads the tables, and gives the rows from which the state is built. */
  readonly load: PipelinePlan;
  /** Whether `load` does the grouping itself, and so gives one row of totals for each group. */
  readonly loadsTotals: boolean;
  /** Reads a top-N's own state and gives its first rows, from which a smaller state is built when it has grown too large. */
  readonly reload?: PipelinePlan;
  readonly steps: readonly ChangeStep[];
  /** How many rows the tables under the state have together. */
  readonly scannedRows: number;
  /** More plain rows than this cost little more to compute again than to read from a state. */
  readonly maxRows: number;
}

/** How a watch follows its query. Without states it runs whole. */
export interface WatchPlan {
  readonly states: readonly StatePlan[];
  /** Gives the result. Its inputs are the states. */
  readonly result?: PipelinePlan;
  /** Says in words why the result must read tables, if it must. */
  readonly obstacle?: string;
  /** Whether the result can change only with the states. */
  readonly followsStates: boolean;
  /** Whether two results with the same rows in another order differ. */
  readonly isOrdered: boolean;
}

/** The nodes of the plan and of its shared plans. */
function nodesOf(root: LogicalNode): LogicalNode[] {
  const under = (node: LogicalNode): LogicalNode[] => [node, ...childrenOf(node).flatMap(under)];
  return [root, ...[...countReaders(root).keys()].map(({ node }) => node)].flatMap(under);
}

function planRows(context: PlanContext, { node, ids }: Branch): PipelinePlan {
  return planResult(context, { node, columns: ids.map((id) => ({ id, name: context.columns[id].name })) });
}

/** Makes the plans of each part. */
class StatePlanner {
  private readonly sources: ChangeSources;
  private readonly oldOffset: number;

  /** `parts` gains the parts that count matches. */
  constructor(
    private readonly context: PlanContext,
    parts: KeptPart[],
    private readonly depth: number,
  ) {
    this.sources = new ChangeSources(context, parts);
    this.oldOffset = context.tables.length;
    context.tables.push(...context.tables);
  }

  plan({ shape, rows, reader }: KeptPart): StatePlan {
    const { context, depth } = this;
    const totals = shape.kind === 'groups' ? totalsOf(context, rows, shape.layout) : undefined;
    const isTop = shape.kind === 'top';
    const scannedRows = scansIn(rows.node).reduce((sum, { table }) => sum + table.rowCount, 0);
    return {
      shape,
      load: planRows(context, isTop ? leadingRowsOf(rows, shape, depth) : (totals ?? rows)),
      loadsTotals: totals !== undefined,
      reload: isTop && reader ? planRows(context, leadingRowsOf({ ...rows, node: reader }, shape, depth)) : undefined,
      steps: this.planSteps(rows),
      scannedRows,
      maxRows: Math.max(ALWAYS_KEPT_ROWS, Math.floor(scannedRows * MAX_KEPT_SHARE)),
    };
  }

  private planSteps({ node, ids }: Branch): ChangeStep[] {
    const { context, sources, oldOffset } = this;
    const read = new Set<ColumnId>(ids);
    for (const part of nodesOf(node)) readBy(part, read);
    return sources.of(node).map((source) => {
      const change = new ChangePlan(context, source, sources.counted, (id) => read.has(id), oldOffset);
      return {
        source: source.kind === 'scan' ? source.table.schema : (sources.counted.get(source) as number),
        plan: planRows(context, { node: change.changeOf(node), ids: [...ids, change.sign] }),
        oldTables: [...change.oldTables].map((position) => position + oldOffset),
      };
    });
  }
}

/** `depth` is that of src/operators/watch/depth.ts. */
export function planWatch(context: PlanContext, query: Query, depth: number): WatchPlan | undefined {
  const rows = bindQuery(context, query);
  if (!rows) return undefined;
  const { node, columns } = rows;
  const ids = columns.map(({ id }) => id);
  checkPlanSize(node);
  const isOrdered = nodesOf(node).some(({ kind }) => kind === 'sort');
  const whole = (obstacle: string): WatchPlan => ({ states: [], obstacle, followsStates: false, isOrdered });
  if (context.hasSealedView) return whole('a view that hides rows from its reader');
  if (context.inputs.length > 0) return whole('a file or a table function');
  if (context.readsCatalog) return whole('the catalog, a variable or a value that was computed for its plan');

  const splitter = new PlanSplitter(context);
  const rest = splitter.splitQuery(preparePlan(context, node, ids), ids);
  const { parts, obstacle } = splitter;
  if (parts.length === 0) return whole(obstacle ?? 'no table');
  const planner = new StatePlanner(context, parts, depth);
  const states: StatePlan[] = [];
  for (const part of parts) states.push(planner.plan(part));
  return {
    states,
    result: planResult(context, { node: rest, columns }),
    obstacle,
    followsStates: !obstacle && !nodesOf(rest).flatMap(exprsOf).some(unsteadyPartOf),
    isOrdered,
  };
}
