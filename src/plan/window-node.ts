import type { Expr } from '../expr/expr.js';
import { mapWindowCall, type WindowCall } from '../functions/window/window-call.js';

export interface WindowOrdering {
  readonly expr: Expr;
  readonly descending: boolean;
  readonly nullsFirst: boolean;
}

/** Calls that see the same partitions in the same order. Each gives the column `id`. */
export interface Window {
  readonly partitionBy: readonly Expr[];
  readonly orderBy: readonly WindowOrdering[];
  readonly calls: readonly { readonly id: number; readonly call: WindowCall }[];
  /**
   * A filter above keeps only the first `limit` rows of each partition, so most others can be dropped before the sort.
   * The first are found by the window's first sort key, or are those that arrive first.
   */
  readonly topN?: { readonly limit: number; readonly by: 'order' | 'arrival' };
}

export function mapWindow<Node extends Window>(window: Node, map: (expr: Expr) => Expr): Node {
  return {
    ...window,
    partitionBy: window.partitionBy.map((expr) => map(expr)),
    orderBy: window.orderBy.map((ordering) => ({ ...ordering, expr: map(ordering.expr) })),
    calls: window.calls.map(({ id, call }) => ({ id, call: mapWindowCall(call, map) })),
  };
}

export function windowExprs(window: Window): Expr[] {
  const exprs: Expr[] = [];
  mapWindow(window, (expr) => exprs[exprs.push(expr) - 1]);
  return exprs;
}

/** The order in which the calls need their rows. */
export function sortOrderOf({ partitionBy, orderBy }: Window): WindowOrdering[] {
  return [...partitionBy.map((expr) => ({ expr, descending: false, nullsFirst: false })), ...orderBy];
}
