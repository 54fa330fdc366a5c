import { type Expr, isRowIndependent } from '../expr/expr.js';
import type { AggregateCall } from '../functions/aggregate/aggregate-call.js';
import { columnFor, sameExpr, sameExprs } from './computed.js';
import { describeIn } from './describe.js';
import type { AggregateNode, ColumnId, Computed, LogicalNode } from './logical.js';
import type { PlanContext } from './plan-context.js';

export function sameCall(left: AggregateCall, right: AggregateCall): boolean {
  if (left.name !== right.name || !sameExprs(left.args, right.args)) return false;
  const optionOf = ({ option }: AggregateCall): readonly Expr[] => (option ? [option] : []);
  const restOf = ({ distinct, direction, order }: AggregateCall): string =>
    JSON.stringify([distinct, direction, order]);
  return sameExprs(optionOf(left), optionOf(right)) && restOf(left) === restOf(right);
}

/** The keys and aggregates of one `GROUP BY` or `DISTINCT`. Each is computed once, however often it is written. */
export class Grouping {
  readonly keys: Computed[] = [];
  readonly aggregates: { id: ColumnId; call: AggregateCall }[] = [];

  constructor(private readonly context: PlanContext) {}

  addKey(expr: Expr): void {
    columnFor(this.context, this.keys, expr);
  }

  findKey(expr: Expr): Computed | undefined {
    return this.keys.find((key) => sameExpr(key.expr, expr));
  }

  addAggregate(call: AggregateCall): Expr {
    const { context } = this;
    let aggregate = this.aggregates.find((other) => sameCall(other.call, call));
    if (!aggregate) {
      const args = call.args.map((arg) => describeIn(context, arg)).join(', ') || '*';
      const name = `${call.name}(${call.distinct ? 'DISTINCT ' : ''}${args})`;
      aggregate = { id: context.addColumn({ name, type: call.type }), call };
      this.aggregates.push(aggregate);
    }
    return context.exprOf(aggregate.id);
  }

  /** The expression in terms of the keys. `check` hears of each column that is left. */
  rewrite(expr: Expr, check: (column: Expr & { kind: 'column' }) => void): Expr {
    if (isRowIndependent(expr)) return expr;
    const key = this.findKey(expr);
    if (key) return this.context.exprOf(key.id);
    if (expr.kind === 'column') check(expr);
    const args = expr.kind === 'and' || expr.kind === 'or' ? this.regroup(expr) : expr.args;
    return { ...expr, args: args.map((arg) => this.rewrite(arg, check)) };
  }

  /** A chain of AND or OR is flat, so a key such as `x BETWEEN 1 AND 2` may be just some of its operands. */
  private regroup({ kind, args }: Expr): Expr[] {
    const holds = (exprs: readonly Expr[], wanted: Expr): boolean => exprs.some((expr) => sameExpr(expr, wanted));
    const chains = this.keys
      .map(({ expr }) => expr)
      .filter((key) => key.kind === kind && key.args.every((operand) => holds(args, operand)));
    return [...chains, ...args.filter((arg) => !chains.some((chain) => holds(chain.args, arg)))];
  }

  over(child: LogicalNode): AggregateNode {
    return { kind: 'aggregate', child, keys: this.keys, aggregates: this.aggregates };
  }
}
