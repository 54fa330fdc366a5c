import { columnExpr, replaceColumns } from '../../expr/expr.js';
import { exprKey } from '../../expr/expr-key.js';
import type { ColumnId, LogicalNode, SharedPlan } from '../logical.js';
import { childrenOf, exprsOf, mapChildren } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { definedBy, readBy } from '../properties/columns.js';

/** Writes plans as text in which columns are numbered as they appear, so that two which compute the same read the same. */
class Fingerprint {
  private readonly numbers = new Map<ColumnId, number>();

  constructor(private readonly plans: SharedPlan[]) {}

  of(node: LogicalNode): unknown[] {
    const children = childrenOf(node).map((child) => this.of(child));
    const read = [...readBy(node)].map((id) => this.numberOf(id));
    const exprs = exprsOf(node).map((expr) =>
      exprKey(replaceColumns(expr, (id, type) => columnExpr(this.numberOf(id), type))),
    );
    return [node.kind, children, read, exprs, definedBy(node).map((id) => this.numberOf(id)), this.restOf(node)];
  }

  /** What tells nodes of a kind apart, beside their children, columns and expressions. Some kinds equal no other node. */
  private restOf(node: LogicalNode): unknown {
    switch (node.kind) {
      case 'scan':
        return node.tablePosition;
      case 'shared':
        return this.plans.includes(node.plan) ? this.plans.indexOf(node.plan) : this.plans.push(node.plan) - 1;
      case 'join':
        return [node.type, node.conditions.length, node.wantedMethod, node.isAsOf];
      case 'union':
        return node.branches.map(({ ids }) => ids.map((id) => this.numberOf(id)));
      case 'aggregate':
        return node.aggregates.map(({ call }) => ({
          ...call,
          args: call.args.length,
          option: call.option && exprKey(call.option),
        }));
      case 'filter':
      case 'extend':
        return null;
      case 'input':
      case 'range':
      case 'recursion':
      case 'working':
      case 'values':
      case 'sort':
      case 'write':
      case 'deduplicate':
      case 'groupLimit':
      case 'window':
      case 'repeat':
      case 'limit':
        return `unique ${uniqueCount++}`;
    }
  }

  private numberOf(id: ColumnId): number {
    if (!this.numbers.has(id)) this.numbers.set(id, this.numbers.size);
    return this.numbers.get(id) ?? 0;
  }
}

let uniqueCount = 0;

/** Notes for each grouping what its equals share, and is cheap to tell. Gives the number of nodes. */
function noteShapes(node: LogicalNode, shapes: Map<LogicalNode, string>): number {
  const size = childrenOf(node).reduce((sum, child) => sum + noteShapes(child, shapes), 1);
  if (node.kind === 'aggregate')
    shapes.set(node, `${size} ${node.keys.length} ${node.aggregates.map(({ call }) => call.name)}`);
  return size;
}

function repeatedAmong(texts: Iterable<string>): Set<string> {
  const seen = new Set<string>();
  return new Set([...texts].filter((text) => seen.size === seen.add(text).size));
}

/** Computes a grouping that a statement has several times, such as a view's or a repeated subquery's, only once. */
export function shareGroupings(_: PlanContext, root: LogicalNode): LogicalNode {
  const shapes = new Map<LogicalNode, string>();
  noteShapes(root, shapes);
  const repeatedShapes = repeatedAmong(shapes.values());
  const candidates = [...shapes].flatMap(([node, shape]) => (repeatedShapes.has(shape) ? node : []));
  if (candidates.length === 0) return root;
  const read: SharedPlan[] = [];
  const texts = new Map<LogicalNode, string>(
    candidates.map((node) => [node, JSON.stringify(new Fingerprint(read).of(node))]),
  );
  const repeated = repeatedAmong(texts.values());
  const plans = new Map<string, SharedPlan>();
  const visit = (node: LogicalNode): LogicalNode => {
    const text = texts.get(node);
    if (text === undefined || !repeated.has(text)) return mapChildren(node, visit);
    const ids = definedBy(node);
    const plan = plans.get(text) ?? { name: 'repeated grouping', node, ids };
    plans.set(text, plan);
    return { kind: 'shared', plan, ids };
  };
  return visit(root);
}
