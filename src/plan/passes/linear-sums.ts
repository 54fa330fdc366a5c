import { castCanFail } from '../../expr/cast.js';
import { bitsOf } from '../../expr/exact-type.js';
import type { Expr } from '../../expr/expr.js';
import { constantExpr } from '../../expr/expr.js';
import { aggregateCall, aggregateNamed } from '../../functions/aggregate/bind-call.js';
import { call } from '../../functions/scalar/call.js';
import { BIGINT, isInteger, isUnsigned } from '../../types/sql-type.js';
import { sameExpr } from '../computed.js';
import { Grouping } from '../grouping.js';
import type { AggregateNode, Computed, LogicalNode } from '../logical.js';
import { extended, mapNodes } from '../logical.js';
import type { PlanContext } from '../plan-context.js';

/** The expression `column * factor + offset`. */
interface Linear {
  readonly column: Expr;
  readonly factor: bigint;
  readonly offset: bigint;
}

/** Values and constants of at most this many bits leave the rewritten sums far from the limits of their type. */
const MAX_BITS = 32;
const MAX_CONSTANT = 2n ** 31n;

function constantOf(expr: Expr): bigint | undefined {
  return expr.kind === 'constant' && expr.value !== null ? BigInt(expr.value as number | bigint) : undefined;
}

/** Sees through widening casts, and through adding, subtracting and multiplying by integer constants. */
function asLinear(expr: Expr): Linear | undefined {
  if (!isInteger(expr.type) || isUnsigned(expr.type) || bitsOf(expr.type) > bitsOf(BIGINT)) return undefined;
  if (expr.kind === 'column')
    return bitsOf(expr.type) <= MAX_BITS ? { column: expr, factor: 1n, offset: 0n } : undefined;
  if (expr.kind === 'cast') return castCanFail(expr.args[0].type, expr.type) ? undefined : asLinear(expr.args[0]);
  if (expr.kind !== 'call' || expr.args.length !== 2 || !expr.args.every(({ type }) => isInteger(type)))
    return undefined;
  const [left, right] = expr.args.map(constantOf);
  const constant = right ?? left;
  const inner = asLinear(expr.args[right === undefined ? 1 : 0]);
  if (constant === undefined || !inner) return undefined;
  const { column, factor, offset } = inner;
  const forms: Partial<Record<string, Linear>> = {
    '+': { column, factor, offset: offset + constant },
    '-':
      right === undefined
        ? { column, factor: -factor, offset: constant - offset }
        : { column, factor, offset: offset - constant },
    '*': { column, factor: factor * constant, offset: offset * constant },
  };
  const form = forms[expr.name];
  return form && [form.factor, form.offset].every((number) => number < MAX_CONSTANT && number > -MAX_CONSTANT)
    ? form
    : undefined;
}

function shareSums(context: PlanContext, node: AggregateNode): LogicalNode {
  const forms = node.aggregates.map(({ call }) =>
    aggregateNamed(call.name).fromSumAndCount && !call.distinct ? asLinear(call.args[0]) : undefined,
  );
  const isShared = (form: Linear): boolean =>
    forms.some((other) => other && other !== form && sameExpr(other.column, form.column));
  const grouping = new Grouping(context);
  const computed: Computed[] = [];
  const changed = forms.map((form, position) =>
    form && form.column !== node.aggregates[position].call.args[0] && isShared(form) ? form : undefined,
  );
  grouping.aggregates.push(...node.aggregates.filter((_, position) => !changed[position]));
  for (const [position, form] of changed.entries()) {
    if (!form) continue;
    const { id, call: original } = node.aggregates[position];
    const [sum, count] = ['sum', 'count'].map((name) =>
      grouping.addAggregate(aggregateCall(name, [form.column], false)),
    );
    const times = (total: Expr, number: bigint): Expr => call('*', [total, constantExpr(number, BIGINT)]);
    const total = call('+', [times(sum, form.factor), times(count, form.offset)]);
    computed.push({ id, expr: aggregateNamed(original.name).fromSumAndCount?.(total, count) ?? total });
  }
  return computed.length === 0 ? node : extended({ ...node, aggregates: grouping.aggregates }, computed);
}

/** Makes sums and averages such as `sum(x + 1)` and `avg(2 * x)` from one sum and one count of their column. */
export function shareLinearSums(context: PlanContext, root: LogicalNode): LogicalNode {
  return mapNodes(root, 'aggregate', (node) => (node.aggregates.length > 1 ? shareSums(context, node) : node));
}
