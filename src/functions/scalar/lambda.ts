import type { Evaluator } from '../../expr/evaluator.js';
import { columnExpr, type Expr, isVolatile, replaceColumns } from '../../expr/expr.js';
import { exprKey } from '../../expr/expr-key.js';
import type { Invocation } from '../../expr/invocation.js';
import type { SqlType } from '../../types/sql-type.js';
import { Chunk } from '../../wasm/chunk.js';
import type { Selection } from '../../wasm/selection.js';
import { FlatVector, type Vector } from '../../wasm/vector.js';
import { canFail } from '../properties.js';
import { newCallId } from './call.js';
import type { Lambda } from './scalar-function.js';

function holds(expr: Expr, test: (part: Expr) => boolean): boolean {
  return test(expr) || expr.args.some((arg) => holds(arg, test));
}

/**
 * A call with a lambda. What the body takes from around it is added to the arguments, so that the planner sees all that
 * the call reads. A part that is the same for all elements is computed there, once for each row, unless it could fail.
 */
export function lambdaCall(name: string, type: SqlType, own: readonly Expr[], { parameters, body }: Lambda): Expr {
  const parameterOf = (expr: Expr): number => (expr.kind === 'column' ? parameters.indexOf(expr.index) : -1);
  const args = [...own];
  const captured = new Map<string, number>();
  // The parameters come after all the arguments, so they have negative numbers until the arguments are counted.
  const capture = (expr: Expr): Expr => {
    if (parameterOf(expr) >= 0) return columnExpr(-1 - parameterOf(expr), expr.type);
    const isOuter =
      !holds(expr, (part) => parameterOf(part) >= 0) &&
      holds(expr, ({ kind }) => kind === 'column' || kind === 'parameter');
    if (!isOuter || isVolatile(expr) || canFail(expr)) return { ...expr, args: expr.args.map(capture) };
    const key = exprKey(expr);
    if (!captured.has(key)) captured.set(key, args.push(expr) - 1);
    return columnExpr(captured.get(key) as number, expr.type);
  };
  const closed = replaceColumns(capture(body), (index, type) =>
    columnExpr(index < 0 ? args.length - 1 - index : index, type),
  );
  return { kind: 'call', name, type, args, body: closed, ...(isVolatile(body) && { callId: newCallId() }) };
}

/** Computes the body once for each of `rows`, which pick the call's rows. The parameters have a value for each of those. */
export function applyLambda(
  { expr, args, scratch }: Invocation,
  body: Evaluator,
  rows: Selection,
  parameters: readonly Vector[],
): FlatVector {
  if (rows.count === 0) return new FlatVector((expr as { body: Expr }).body.type, rows.indices, 0);
  return body(new Chunk([...args.map((arg) => arg.select(rows)), ...parameters], rows.count), scratch).flat();
}
