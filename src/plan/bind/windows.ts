import type { Expr } from '../../expr/expr.js';
import { orderingOf } from '../../functions/aggregate/bind-call.js';
import { windowFunctionNamed } from '../../functions/window/bind-call.js';
import { isWholePartition, type WindowCall } from '../../functions/window/window-call.js';
import { directionOf } from '../../pipeline/settings.js';
import type { Expression, NamedWindow, WindowDefinition, WindowExpression } from '../../sql/ast.js';
import { MorselError } from '../../types/errors.js';
import { didYouMean } from '../../types/nearest-match.js';
import { describeAll } from '../describe.js';
import type { LogicalNode } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import { mapWindow, sortOrderOf, type Window } from '../window-node.js';
import { sameName } from './scope.js';
import { bindFrame, bindWindowCall, DEFAULT_FRAME, WHOLE_PARTITION } from './window-calls.js';

type Bind = (expression: Expression) => Expr;

function sameData(left: unknown, right: unknown): boolean {
  if (typeof left !== 'object' || typeof right !== 'object' || !left || !right) return Object.is(left, right);
  return Object.keys({ ...left, ...right }).every((key) => sameData(Reflect.get(left, key), Reflect.get(right, key)));
}

/** The window functions of one `SELECT`. Each is computed once, and those with one partition and order together. */
export class Windows {
  private readonly windows: (Window & { calls: Window['calls'][number][] })[] = [];
  private readonly named: NamedWindow[] = [];

  constructor(
    private readonly context: PlanContext,
    named: readonly NamedWindow[] = [],
  ) {
    for (const { name, definition } of named) {
      if (this.named.some((other) => sameName(other.name.text, name.text)))
        throw context.error('BINDER', `The window "${name.text}" is defined twice`, name.at);
      this.named.push({ name, definition: this.resolve(definition) });
    }
  }

  get isEmpty(): boolean {
    return this.windows.length === 0;
  }

  add({ call: node, over }: WindowExpression, bind: Bind): Expr {
    const definition = this.resolve(over);
    const partitionBy = definition.partitionBy.map(bind);
    const orderBy = definition.orderBy.map((key) => ({
      expr: bind(key.expression),
      ...directionOf(this.context.request.settings, key),
    }));
    const frame = bindFrame(definition.frame ?? DEFAULT_FRAME, orderBy, bind);
    const isOverFrames = orderBy.length > 0 || definition.frame !== undefined;
    return bindWindowCall(this.context, node, bind, isOverFrames, (call) => {
      const { aggregate } = call;
      if (!aggregate) return this.addFunction(partitionBy, orderBy, { ...call, frame });
      const order = orderingOf(aggregate);
      if (order.length === 0) return this.columnFor(partitionBy, orderBy, { ...call, frame });
      const sorted = { ...call, aggregate: { ...aggregate, args: aggregate.args.slice(0, -order.length), order: [] } };
      // Where the frames do not depend on the window's order, or that begins with the aggregate's own, one sort serves both.
      if (isWholePartition(frame, orderBy.length > 0))
        return this.columnFor(partitionBy, [...order, ...orderBy], { ...sorted, frame: WHOLE_PARTITION });
      const isInOrder = sameData(order, orderBy.slice(0, order.length));
      return this.columnFor(partitionBy, orderBy, { ...sorted, frame, order: isInOrder ? undefined : order });
    });
  }

  /** Windows without keys see the rows as they came. Then longer orders come first, which may serve the shorter too. */
  over(child: LogicalNode, rewrite: (expr: Expr) => Expr): LogicalNode {
    const lengthOf = (window: Window): number => sortOrderOf(window).length || Number.MAX_VALUE;
    return this.windows
      .toSorted((left, right) => lengthOf(right) - lengthOf(left))
      .reduce<LogicalNode>((below, window) => ({ kind: 'window', child: below, ...mapWindow(window, rewrite) }), child);
  }

  private addFunction(partitionBy: Window['partitionBy'], orderBy: Window['orderBy'], given: WindowCall): Expr {
    const { ownOrder, check } = windowFunctionNamed(given.name);
    const axis = ownOrder === 'axis' ? (given.order ?? orderBy) : undefined;
    const call = axis ? { ...given, order: axis, frame: WHOLE_PARTITION } : given;
    check?.(call);
    if (call.order && given.frame.exclude && ownOrder !== 'frame')
      throw new MorselError(
        'BINDER',
        `${call.name} cannot take EXCLUDE here, since it needs the row's own place in its frame`,
      );
    return this.columnFor(partitionBy, axis ?? orderBy, call);
  }

  private columnFor(partitionBy: Window['partitionBy'], orderBy: Window['orderBy'], call: WindowCall): Expr {
    const { context, windows } = this;
    const { calls } =
      windows.find((other) => sameData([other.partitionBy, other.orderBy], [partitionBy, orderBy])) ??
      windows[windows.push({ partitionBy, orderBy, calls: [] }) - 1];
    const known = calls.find((other) => sameData(other.call, call));
    if (known) return context.exprOf(known.id);
    const args = call.aggregate?.args ?? (call.operand ? [call.operand] : call.args);
    const id = context.addColumn({ name: `${call.name}(${describeAll(context, args)})`, type: call.type });
    calls.push({ id, call });
    return context.exprOf(id);
  }

  /** Completes a window with the parts that it takes from the window it names. */
  private resolve(own: WindowDefinition): WindowDefinition {
    if (!own.base) return own;
    const { text, at } = own.base;
    const base = this.named.find(({ name }) => sameName(name.text, text))?.definition;
    if (!base) {
      const names = this.named.map(({ name }) => name.text);
      throw this.context.unknownName(`Unknown window "${text}".${didYouMean(text, names)}`, at);
    }
    const overridden =
      (own.partitionBy.length > 0 && base.partitionBy.length > 0 && 'PARTITION BY') ||
      (own.orderBy.length > 0 && base.orderBy.length > 0 && 'ORDER BY') ||
      (own.frame && base.frame && 'frame');
    if (overridden) throw this.context.error('BINDER', `The window "${text}" has its own ${overridden}`, at);
    return {
      partitionBy: [...base.partitionBy, ...own.partitionBy],
      orderBy: [...base.orderBy, ...own.orderBy],
      frame: own.frame ?? base.frame,
      at: own.at,
    };
  }
}
