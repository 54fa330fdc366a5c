import { caseWhen, compare } from '../../expr/conditions.js';
import type { Expr } from '../../expr/expr.js';
import { call } from '../../functions/scalar/call.js';
import { listOf, whole } from '../../functions/table/series.js';
import type { Sequence } from '../../functions/table/table-function.js';
import type { Call, Expression } from '../../sql/ast.js';
import { BIGINT } from '../../types/sql-type.js';
import { columnFor } from '../computed.js';
import { type ColumnId, type Computed, extended, type LogicalNode } from '../logical.js';
import type { PlanContext } from '../plan-context.js';

/** What makes the list that a call of this name stands for, if it stands for one. */
export function listMakerNamed(context: PlanContext, name: string): ((args: readonly Expr[]) => Sequence) | undefined {
  if (name === 'list_value') return listOf;
  const source = context.request.functions.find('table', name)?.source;
  return source?.kind === 'series' ? source.sequence : undefined;
}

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
    const sequenceOf = 'name' in list && 'args' in list ? listMakerNamed(context, list.name) : undefined;
    if (!('args' in list) || !sequenceOf) {
      bind(args[0]);
      throw context.error('BINDER', 'unnest takes a list: [a, b], range(...) or generate_series(...)', args[0].at);
    }
    const { length, itemAt } = sequenceOf(list.args.map(bind));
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
