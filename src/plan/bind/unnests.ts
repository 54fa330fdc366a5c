import { call, caseWhen, compare } from '../../expr/build.js';
import type { Expr } from '../../expr/expr.js';
import type { Expression } from '../../sql/ast.js';
import { BIGINT } from '../../types/sql-type.js';
import { columnFor } from '../computed.js';
import { type ColumnId, type Computed, extended, type LogicalNode } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import type { Call } from './select-calls.js';
import { isSeries, listOf, seriesOf, whole } from './series.js';

/** The `unnest` calls of one `SELECT`. Each row is repeated for the longest of their lists, and the others end in NULLs. */
export class Unnests {
  private readonly lengths: Expr[] = [];
  private readonly items: Computed[] = [];
  private position?: ColumnId;

  constructor(private readonly context: PlanContext) {}

  add({ args, at }: Call, bind: (expression: Expression) => Expr): Expr {
    const { context } = this;
    if (args.length !== 1) throw context.error('BINDER', 'unnest takes one list', at);
    const list = args[0].kind === 'null' ? { name: 'list_value', args: [] } : args[0];
    if (!('name' in list && 'args' in list) || (list.name !== 'list_value' && !isSeries(list.name))) {
      bind(args[0]);
      throw context.error('BINDER', 'unnest takes a list: [a, b], range(...) or generate_series(...)', args[0].at);
    }
    const bound = list.args.map(bind);
    const { length, itemAt } = isSeries(list.name) ? seriesOf(list.name, bound) : listOf(bound);
    this.position ??= context.addColumn({ name: 'position', type: BIGINT });
    const position = context.exprOf(this.position);
    this.lengths.push(length);
    const item = caseWhen([{ when: compare('<', position, length), result: itemAt(position) }]);
    return context.exprOf(columnFor(context, this.items, item));
  }

  over(child: LogicalNode, rewrite: (expr: Expr) => Expr): LogicalNode {
    const { context, position } = this;
    if (position === undefined) return child;
    const longest: Computed[] = [];
    const times = columnFor(context, longest, call('greatest', [...this.lengths.map(rewrite), whole(0)]));
    const countdown = context.addColumn({ name: 'countdown', type: BIGINT });
    const repeated = extended({ kind: 'repeat', child: extended(child, longest), times, countdown }, [
      { id: position, expr: call('-', [context.exprOf(times), context.exprOf(countdown)]) },
    ]);
    return extended(
      repeated,
      this.items.map(({ id, expr }) => ({ id, expr: rewrite(expr) })),
    );
  }
}
