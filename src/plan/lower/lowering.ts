import { type Expr, isRowIndependent } from '../../expr/expr.js';
import type { RowWindow } from '../../operators/limit.js';
import { describeIn } from '../describe.js';
import type { ColumnId, Computed, LogicalNode, SortNode } from '../logical.js';
import { partition } from '../partition.js';
import { definedBy } from '../properties/columns.js';
import { type Flow, type SpecBuilder, withColumnsOf } from './flow.js';
import { lowerAggregate } from './lower-aggregate.js';
import { lowerGroupLimit } from './lower-group-limit.js';
import { lowerHashJoin } from './lower-hash-join.js';
import { lowerIndexJoin } from './lower-index-join.js';
import { lowerRecursion, lowerWorkingTable } from './lower-recursion.js';
import { lowerOtherSource, lowerParquetScan, lowerTableScan } from './lower-scan.js';
import { SharedLowering } from './lower-shared.js';
import { lowerUnion } from './lower-union.js';
import { lowerWindow } from './lower-window.js';
import { lowerDeduplicate, lowerWrite } from './lower-write.js';
import { sortFlow } from './sort-flow.js';

/**
 * Turns an optimised plan into pipelines, cut wherever an operator needs all its input, and leaves out the columns that
 * nothing reads. It weighs no costs: the passes have noted their choices on the nodes.
 */
export class Lowering {
  private readonly shared: SharedLowering;

  constructor(private readonly builder: SpecBuilder) {
    this.shared = new SharedLowering(builder);
  }

  /** Comes last, when every reader under the root has said which columns it needs. */
  lowerSharedPlans(root: LogicalNode): void {
    this.shared.lowerPlans(root, (node, ids) => this.lower(node, ids));
  }

  /** The flow has every needed column that the node can give, and perhaps others. */
  lower(node: LogicalNode, needed: ReadonlySet<ColumnId>): Flow {
    switch (node.kind) {
      case 'scan':
      case 'input':
        return this.lowerFilter(node, [], needed);
      case 'filter':
        return this.lowerFilter(node.child, node.conjuncts, needed);
      case 'extend':
        return this.lowerExtend(node.child, node.computed, needed);
      case 'join':
        return (node.probe ? lowerIndexJoin : lowerHashJoin)(this.builder, node, needed, (child, ids) =>
          this.lower(child, ids),
        );
      case 'shared':
        return this.shared.lowerReader(node, needed);
      case 'repeat': {
        const flow = this.lower(node.child, new Set(needed).add(node.times));
        const title = `Repeat ${this.builder.context.columns[node.times].name} times`;
        const added = definedBy(node);
        const times = flow.layout.indexOf(node.times);
        return flow.add({ kind: 'repeat', title, times, countsDown: added.length > 0 }, [...flow.layout, ...added]);
      }
      case 'window':
        return lowerWindow(this.builder, node, needed, (child, ids) => this.lower(child, ids));
      case 'union':
        return lowerUnion(this.builder, node, needed, (child, ids) => this.lower(child, ids));
      case 'recursion':
        return lowerRecursion(this.builder, node, (child, ids) => this.lower(child, ids));
      case 'working':
        return lowerWorkingTable(this.builder, node, needed);
      case 'aggregate':
        return lowerAggregate(this.builder, node, (child, ids) => this.lower(child, ids));
      case 'sort':
        return this.lowerSort(node, needed);
      case 'write':
        return lowerWrite(node, needed, (child, ids) => this.lower(child, ids));
      case 'groupLimit':
        return lowerGroupLimit(this.builder, node, needed, (child, ids) => this.lower(child, ids));
      case 'deduplicate':
        return lowerDeduplicate(this.builder, node, needed, (child, ids) => this.lower(child, ids));
      case 'limit':
        return this.lowerLimit(node.child, { limit: node.limit, offset: node.offset }, needed);
      case 'range':
      case 'values':
        return lowerOtherSource(this.builder, node, needed);
    }
  }

  private lowerFilter(child: LogicalNode, all: readonly Expr[], needed: ReadonlySet<ColumnId>): Flow {
    const { builder } = this;
    const isParquet = child.kind === 'input' && child.isParquet === true;
    const testsRows = child.kind === 'scan' || (isParquet && child.terms !== undefined);
    const [inScan, others] = partition(all, (conjunct) => testsRows && !isRowIndependent(conjunct));
    const read = withColumnsOf(needed, others);
    const flow =
      child.kind === 'scan'
        ? lowerTableScan(builder, child, inScan, needed)
        : child.kind !== 'input'
          ? this.lower(child, read)
          : isParquet
            ? lowerParquetScan(builder, child, inScan, read)
            : lowerOtherSource(builder, child, read, others);
    return flow.filter(others);
  }

  private lowerExtend(child: LogicalNode, computed: readonly Computed[], needed: ReadonlySet<ColumnId>): Flow {
    const wanted = computed.filter(({ id }) => needed.has(id));
    const flow = this.lower(
      child,
      withColumnsOf(
        needed,
        wanted.map(({ expr }) => expr),
      ),
    );
    if (wanted.length === 0) return flow;
    const ids = [...needed].filter((id) => flow.layout.includes(id) || wanted.some((column) => column.id === id));
    return flow.project(ids, wanted);
  }

  private lowerSort({ child, keys, wanted, cutoff }: SortNode, needed: ReadonlySet<ColumnId>): Flow {
    const kept = new Set([...needed, ...keys.map(({ id }) => id)]);
    return sortFlow(this.builder, this.lower(child, kept), keys, kept, { window: wanted, cutoff });
  }

  private lowerLimit(child: LogicalNode, window: RowWindow, needed: ReadonlySet<ColumnId>): Flow {
    const { context } = this.builder;
    const flow = this.lower(child, needed);
    const offset = window.offset ? ` offset ${describeIn(context, window.offset)}` : '';
    const title = `Limit ${window.limit ? describeIn(context, window.limit) : 'all'}${offset}`;
    return flow.gather().add({ kind: 'limit', title, ...window });
  }
}
