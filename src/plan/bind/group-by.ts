import { type Expr, isRowIndependent } from '../../expr/expr.js';
import type { Expression, Select } from '../../sql/ast.js';
import { BIGINT } from '../../types/sql-type.js';
import type { ColumnId, LogicalNode } from '../logical.js';
import type { PlanContext } from '../plan-context.js';
import type { Clause } from './expression-binder.js';
import type { Grouping } from './grouping.js';
import { type GroupingMask, overGroupingSets } from './grouping-sets.js';
import type { Aggregates } from './scope.js';
import type { Call } from './select-calls.js';
import type { SelectList } from './select-list.js';
import type { Subqueries } from './subquery.js';

/** The bits of a BIGINT that is not negative. */
const MAX_MASK_KEYS = 63;

/** Ends the trial binding of an item that works on groups. */
const NOT_A_KEY = Symbol();

function notAKey(): never {
  throw NOT_A_KEY;
}

/** Gives a `Grouping` the keys of a `GROUP BY`, whatever its form. */
export class GroupBy {
  private readonly keyIds = new Map<Expression, ColumnId | undefined>();
  private readonly masks: GroupingMask[] = [];

  /** `clause` is that of the keys. */
  constructor(
    private readonly context: PlanContext,
    private readonly select: Select,
    private readonly list: SelectList,
    private readonly grouping: Grouping,
    private readonly clause: Clause,
  ) {}

  bindKeys(newSubqueries: (aggregates: Aggregates) => Subqueries): void {
    const { select, list, grouping, clause } = this;
    for (const key of select.groupBy) {
      const expr = list.bindGroupKey(key, clause);
      grouping.addKey(expr);
      this.keyIds.set(key, grouping.findKey(expr)?.id);
    }
    if (!select.groupsByAll) return;
    const aggregates = { add: notAKey, argumentClause: clause };
    const calls = { window: notAKey, unnest: notAKey, grouping: notAKey };
    const trial = list.withAliases({ name: 'SELECT', aggregates, subqueries: newSubqueries(aggregates), ...calls });
    for (const position of list.names.keys()) {
      try {
        if (!isRowIndependent(list.bindItem(position, trial))) grouping.addKey(list.bindItem(position, clause));
      } catch (error) {
        if (error !== NOT_A_KEY) throw error;
      }
    }
  }

  /** `grouping(...)`. Without arguments it is of all the keys. */
  addMask({ args, at }: Call, bind: (expression: Expression) => Expr): Expr {
    const { context, grouping, masks } = this;
    const named = args.map((arg) => grouping.findKey(bind(arg))?.id ?? -1);
    const keys = args.length > 0 ? named : grouping.keys.map(({ id }) => id);
    if (keys.length === 0 || keys.length > MAX_MASK_KEYS || keys.includes(-1)) {
      const message = `GROUPING takes from 1 to ${MAX_MASK_KEYS} of the keys of GROUP BY`;
      throw context.error('BINDER', message, args[keys.indexOf(-1)]?.at ?? at);
    }
    const mask =
      masks.find((other) => String(other.keys) === String(keys)) ??
      masks[masks.push({ id: context.addColumn({ name: 'grouping', type: BIGINT }), keys }) - 1];
    return context.exprOf(mask.id);
  }

  /** The key that an item is. Even a constant one is NULL outside its grouping sets. */
  keyFor(item: Expr): Expr | undefined {
    const key = this.select.groupingSets && this.grouping.findKey(item);
    return key && this.context.exprOf(key.id);
  }

  over(child: LogicalNode): LogicalNode {
    const node = this.grouping.over(child);
    const sets = this.select.groupingSets?.map((set) => set.flatMap((key) => this.keyIds.get(key) ?? []));
    if (!sets && this.masks.length === 0) return node;
    return overGroupingSets(this.context, node, sets ?? [node.keys.map(({ id }) => id)], this.masks);
  }
}
